format: 1
id: margins
title: Distances and margins
statement: |
  A linear classifier labels a point $x$ by the sign of its **decision value** $w^\top x + b$. The
  boundary $w^\top x + b = 0$ is a line in two dimensions, a plane in three, and a *hyperplane* in
  general. If one boundary separates two classes, many do. This exercise is about choosing one.

  ## The distance from a point to the boundary

  For two points $u$ and $v$ on the boundary, $w^\top (u - v) = 0$. So $w$ is perpendicular to the
  boundary, and $w / \|w\|$ is a unit normal. Any point $x$ can be reached from its nearest point
  $u$ on the boundary by walking some distance $t$ along that normal: $x = u + t \, w / \|w\|$.
  Put this in the decision value, and use $w^\top u + b = 0$:

  $$w^\top x + b = t \, \frac{w^\top w}{\|w\|} = t \, \|w\|, \qquad t = \frac{w^\top x + b}{\|w\|}.$$

  This is the **signed distance**. It is positive on the side that $w$ points to. Nothing here
  depends on the dimension: it is the school formula for a point and a line, and the one for a
  point and a plane.

  ## Two kinds of margin

  With labels $y_i = \pm 1$, the **functional margin** of an example is $y_i (w^\top x_i + b)$. It
  is positive exactly when the example is classified correctly. Its size means little, because
  doubling $w$ and $b$ doubles it and leaves the boundary where it was. Dividing by $\|w\|$ gives a
  true distance, and the least of those is the classifier's **geometric margin**:

  $$\gamma = \min_i \frac{y_i (w^\top x_i + b)}{\|w\|}.$$

  It is negative if any example is on the wrong side.

  Why prefer the largest $\gamma$? New examples fall near the old ones, not on them. Every training
  example can move by anything less than $\gamma$, in any direction, and keep its predicted label.
  The widest margin tolerates the most noise.

  ## The canonical form

  Since the scale of $(w, b)$ is free, fix it: scale a separating $(w, b)$ so that the least
  functional margin is exactly 1. Then $\gamma = 1 / \|w\|$, and no example lies inside the band
  between $w^\top x + b = -1$ and $w^\top x + b = 1$. The band reaches $1 / \|w\|$ to each side of
  the boundary, so its **width** is $2 / \|w\|$. The widest band has the shortest $w$:

  $$\min_{w, b} \frac{1}{2} w^\top w \quad \text{subject to} \quad y_i (w^\top x_i + b) \ge 1.$$

  This quadratic programme is the support vector machine, which the next exercise solves.

  ## Worked example

  Take $w = (3, 4)$ and $b = -10$, so that $\|w\| = 5$.

  | $x_i$ | $y_i$ | Decision value | Signed distance | Functional margin |
  |---|---|---|---|---|
  | $(2, 2)$ | $+1$ | $4$ | $0.8$ | $4$ |
  | $(4, 2)$ | $+1$ | $10$ | $2$ | $10$ |
  | $(0, 1)$ | $-1$ | $-6$ | $-1.2$ | $6$ |
  | $(0, 0)$ | $-1$ | $-10$ | $-2$ | $10$ |

  The least functional margin is 4, so $\gamma = 0.8$. The canonical form is $w = (0.75, 1)$ and
  $b = -2.5$, and its band is $2 / 1.25 = 1.6$ wide.

  Now try $w = (2, 1)$ and $b = -3.5$. Its least functional margin is only $2.5$, yet it is the
  better separator: $\gamma = 2.5 / \sqrt{5} \approx 1.118$.
conventions:
  - X has one row for each example. Labels are +1 and −1. Vectors are flat float arrays.
  - The decision value is wᵀx + b. The bias b is not part of w, and w is never all zero.
  - ‖w‖ is the Euclidean length of w.
tasks:
  - id: signed_distance
    points: 2
    summary: Return the signed distance from each row of X to the hyperplane wᵀx + b = 0.
    details: It is positive on the side that w points to, and negative on the other.
    args: {X: "float[n, d]", w: "float[d]", b: float}
    returns: "float[n]"
    groups:
      - {id: line, title: points and a line}
      - {id: hyperplane, title: three or more dimensions}
    hints:
      - Start with the decision values of all the rows at once.
      - Doubling w and b does not move the hyperplane, so it must not change your answer.

  - id: functional_margins
    points: 1
    summary: Return the functional margin of each example.
    details: It is negative for an example on the wrong side. Use w and b as given, unscaled.
    args: {X: "float[n, d]", y: "float[n]", w: "float[d]", b: float}
    returns: "float[n]"
    hints:
      - An example is classified correctly when its label and its decision value agree in sign.
      - The label applies to the whole decision value, the bias included.

  - id: margin_width
    points: 1
    summary: Return the full width of the band between wᵀx + b = −1 and wᵀx + b = +1.
    args: {w: "float[d]"}
    returns: float
    hints:
      - What is the signed distance of a point whose decision value is 1? And of one with −1?

  - id: canonical_form
    points: 3
    summary: Scale (w, b) so that the least functional margin is 1.
    details: The given hyperplane separates the two classes, and it must not move.
    args: {X: "float[n, d]", y: "float[n]", w: "float[d]", b: float}
    returns: {w: "float[d]", b: float}
    uses: [functional_margins]
    groups:
      - {id: shrink, title: a least margin above 1, cases: 4}
      - {id: grow, title: a least margin below 1, cases: 4}
    hints:
      - If w and b are both multiplied by the same number, what happens to each functional margin?
      - Which number takes the least of them to 1? Return new values, and leave w as it was.

  - id: best_separator
    points: 3
    summary: Return the index of the candidate with the largest geometric margin.
    details: >-
      Candidate j is the hyperplane with weights W[j] and bias b[j], counted from 0. One that puts
      an example on the wrong side has a negative margin. At least one separates the classes, and
      there are no ties.
    args: {X: "float[n, d]", y: "float[n]", W: "float[k, d]", b: "float[k]"}
    returns: int
    uses: [signed_distance]
    groups:
      - {id: separating, title: candidates that all separate the classes, cases: 8}
      - {id: mixed, title: some candidates that misclassify, cases: 8}
    hints:
      - A candidate is only as good as its worst example.
      - The rows of W have different lengths, so compare distances and not decision values.
      - Use the labels to give each distance its sign. An absolute value would hide an error.
