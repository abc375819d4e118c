format: 1
id: polynomial_features
title: Polynomial features
statement: |
  Few functions are straight lines. But least squares only needs the model to be linear in its
  *weights*, and we are free to choose what they multiply. Replace the input by a list of features
  computed from it, and the same normal equations fit curves.

  ## Powers of one input

  A polynomial of degree $p$ is an inner product of weights and powers:

  $$\hat y = w_0 + w_1 x + \dots + w_p x^p = (1, x, \dots, x^p) \cdot w.$$

  One such row for each example makes the design matrix, with $p + 1$ columns:

  $$\Phi = \begin{pmatrix} 1 & x_1 & \cdots & x_1^p \\ \vdots & \vdots & & \vdots \\
  1 & x_n & \cdots & x_n^p \end{pmatrix}.$$

  The column $x^0 = 1$ already supplies the bias. The predictions are $\Phi w$, as before, so the SSE
  is the same convex function of $w$, and the best weights solve $\Phi^\top\Phi\, w = \Phi^\top y$.

  Is that solution unique? If $\Phi v = 0$, the polynomial with the coefficients $v$ is zero at every
  $x_i$. Unless $v = 0$ it has at most $p$ roots. So with $p + 1$ or more distinct inputs, $\Phi$ has
  full column rank. With exactly $p + 1$ points it is square and invertible, and the curve passes
  through every one of them, noise and all.

  ## Several inputs

  The same idea bends a model of $d$ inputs. Giving each its own parabola takes $2d + 1$ features:

  $$(1,\ x_1, \dots, x_d,\ x_1^2, \dots, x_d^2).$$

  A full quadratic would also have the products $x_j x_k$, whose number grows like $d^2$. They are
  left out here.

  ## Worked example

  For $x = (0, 1, 2)$, $y = (1, 3, 2)$ and degree 2,

  $$\Phi = \begin{pmatrix} 1 & 0 & 0 \\ 1 & 1 & 1 \\ 1 & 2 & 4 \end{pmatrix}.$$

  It is square, so $\Phi w = y$ can hold exactly. The first row gives $w_0 = 1$. The others become
  $w_1 + w_2 = 2$ and $2w_1 + 4w_2 = 1$, so $w = (1, 3.5, -1.5)$. At the new input $x = 3$ the model
  predicts $1 + 10.5 - 13.5 = -2$, where the best line predicts 3. A perfect fit to the data says
  little about the next point.

  The quadratic features of the single example $(2, 3)$ are $(1, 2, 3, 4, 9)$.

  ## In NumPy

  The power is `**`, not `^`. `np.vander`, `np.polyfit` and `np.polyval` put the *highest* power
  first by default, the opposite of this course. High powers of an integer array overflow without
  warning, so work with floats, and keep the inputs near $[-1, 1]$, where the columns stay well apart.
conventions:
  - x, y and w are flat float arrays. X and every design matrix have one row per example.
  - "Powers ascend from 0: the column of ones comes first, and w[k] multiplies the power k."
  - A polynomial of degree p has p + 1 weights. The degree may be 0.
tasks:
  - id: polynomial_features
    points: 3
    summary: Return the design matrix whose columns are 1, x, …, x to the power of degree.
    args:
      x: &x {type: "float[n]", range: [-2, 2], doc: The inputs.}
      degree: &degree {type: int, doc: "The highest power, at least 0."}
    returns: "float[n, degree+1]"
    groups:
      - {id: ordinary, title: ordinary inputs, cases: 4, weight: 2}
      - {id: extremes, title: very low and high degrees, cases: 2, sizes: {n: [2, 4], degree: [6, 7]}}
    hints:
      - Column k is x to the power k. What is the first k, and what is the last?
      - "`range(m)` stops before m. `np.column_stack` turns a list of flat arrays into columns."

  - id: quadratic_features
    points: 2
    summary: Return the design matrix with the columns 1, then x₁ … x_d, then x₁² … x_d².
    details: There are no cross terms such as x₁x₂.
    args:
      X: {type: "float[n, d]", doc: One row per example.}
    returns: "float[n, 2*d+1]"
    hints:
      - The result is three blocks side by side, of 1, d and d columns.
      - "`**` works on each entry of a matrix."

  - id: fit_polynomial
    points: 3
    summary: Return the weights of the polynomial of this degree with the least SSE.
    details: x has more than `degree` distinct values.
    args:
      x: *x
      y: {type: "float[n]", doc: The targets.}
      degree: *degree
    returns: {type: "float[degree+1]", doc: The constant term first.}
    uses: [polynomial_features, normal_equations.least_squares]
    groups:
      - {id: ordinary, title: ordinary inputs, cases: 4, weight: 2}
      - {id: extremes, title: the lowest and the highest degree that the points allow, cases: 2}
    hints:
      - Once x has become a design matrix, this is ordinary least squares.
      - The design matrix already has its column of ones. Do not add another.

  - id: predict_polynomial
    points: 2
    summary: Return the value of the polynomial with the weights w at each entry of x.
    args:
      x: *x
      w: {type: "float[p]", doc: "The weights, with the constant term first."}
    returns: "float[n]"
    sizes: {p: [3, 6]}
    uses: [polynomial_features]
    hints:
      - The degree is not an argument, but the length of w tells you what it is.
      - The predictions are a design matrix times w.
