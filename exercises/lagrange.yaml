format: 1
id: lagrange
title: Lagrange multipliers
statement: |
  Least squares let the weights go anywhere. Now the answer must also satisfy an equation:

  $$\min_x f(x) \quad \text{subject to} \quad g(x) = 0.$$

  ## Why the gradients line up

  The points with $g(x) = 0$ form a curve or a surface, and $\nabla g$ is perpendicular to it.
  Stand on that surface and split $\nabla f$ into a part along the surface and a part across it.
  If the part along it is not zero, a small step against that part lowers $f$ and keeps you on
  the surface. So at a minimum only the part across is left: $\nabla f$ is a multiple of
  $\nabla g$, and a contour of $f$ just touches the surface. Call the multiple $-\lambda$:

  $$\nabla f(x) + \lambda \nabla g(x) = 0, \qquad g(x) = 0.$$

  With several constraints, $\nabla f$ must be a combination of their gradients, with one
  **multiplier** $\lambda_i$ for each. The argument needs those gradients to be linearly
  independent, as they are throughout this exercise. One function, the **Lagrangian**, holds all
  of the equations:

  $$L(x, \lambda) = f(x) + \sum_i \lambda_i g_i(x).$$

  Setting $\nabla_x L = 0$ lines up the gradients, and $\partial L / \partial \lambda_i = 0$ gives
  back $g_i(x) = 0$. Some books subtract the sum. They find the same $x$ and the opposite
  $\lambda$. This course always adds.

  The equations hold at a maximum too. Solving them gives candidates: compare $f$ at each.

  ## Worked example: a linear function on a circle

  Minimise $x + 2y$ on $x^2 + y^2 = 4$. The Lagrangian is
  $L = x + 2y + \lambda (x^2 + y^2 - 4)$, and its three derivatives give

  $$1 + 2\lambda x = 0, \qquad 2 + 2\lambda y = 0, \qquad x^2 + y^2 = 4.$$

  Each of the first two starts with its own coefficient of $f$. They say that
  $x = -1/(2\lambda)$ and $y = -1/\lambda$. Put these in the third: $5/(4\lambda^2) = 4$, so
  $\lambda = \pm\sqrt{5}/4$.

  | $\lambda$ | $(x, y)$ | $f$ | |
  |---|---|---|---|
  | $\sqrt{5}/4$ | $(-2/\sqrt{5}, -4/\sqrt{5})$ | $-2\sqrt{5}$ | minimum |
  | $-\sqrt{5}/4$ | $(2/\sqrt{5}, 4/\sqrt{5})$ | $2\sqrt{5}$ | maximum |

  The same three steps minimise $c^\top x$ on the sphere $x^\top x - r^2 = 0$ in any dimension:
  write $x$ in terms of $\lambda$, find $\lambda$ from the constraint, and choose its sign.

  The multiplier is a price. Change the constraint to $g(x) = \varepsilon$ and the least value of
  $f$ changes by about $-\lambda\varepsilon$. Here, on $x^2 + y^2 = 4.1$, it falls by $0.056$.

  ## A quadratic under linear constraints

  A **quadratic programme** with equality constraints is

  $$\min_x \frac{1}{2} x^\top Q x + c^\top x \quad \text{subject to} \quad Ax = b,$$

  where $Q$ is symmetric and positive definite, and each of the $m$ rows of $A$ is a constraint.
  With $g(x) = Ax - b$ the Lagrangian is
  $\frac{1}{2} x^\top Q x + c^\top x + \lambda^\top (Ax - b)$, and its derivatives give

  $$Qx + c + A^\top \lambda = 0, \qquad Ax - b = 0.$$

  These are $d + m$ linear equations in the $d + m$ unknowns $x$ and $\lambda$. They have exactly
  one solution when the rows of $A$ are independent, and it is the minimum, because $f$ is convex.

  For example, minimise $x^2 + y^2 + z^2$ subject to $x + y + z = 3$ and $x - z = 4$. Here
  $Q = 2I$, because of the half, and $c = 0$. The first three equations are

  $$2x + \lambda_1 + \lambda_2 = 0, \qquad 2y + \lambda_1 = 0, \qquad 2z + \lambda_1 - \lambda_2 = 0.$$

  Their sum is $6 + 3\lambda_1 = 0$, and the first minus the third is $8 + 2\lambda_2 = 0$. So
  $\lambda = (-2, -4)$ and $(x, y, z) = (3, 1, -1)$. An equality's multiplier can have either sign.
conventions:
  - "The Lagrangian adds: L = f + Σ λᵢgᵢ, for constraints gᵢ(x) = 0."
  - A quadratic programme minimises ½xᵀQx + cᵀx. Q is symmetric and positive definite.
  - Vectors are flat float arrays.
tasks:
  - id: lagrangian
    points: 2
    summary: Return the value of the Lagrangian, L(x, λ).
    details: x is any point. It need not satisfy the constraints.
    args:
      f: {type: callable, doc: "The objective: f(x) is a number."}
      constraints: {type: callables, doc: "For each g of these m, g(x) is a number."}
      x: "float[d]"
      lam: {type: "float[m]", doc: One multiplier for each constraint.}
    returns: float
    groups:
      - {id: one, title: one constraint}
      - {id: several, title: several constraints}
    hints:
      - f and the constraints are functions. Call each of them with the whole vector x.
      - Each constraint's value is weighted by its own multiplier. zip pairs up two sequences.

  - id: minimize_on_sphere
    points: 3
    summary: Minimise cᵀx subject to xᵀx − r² = 0.
    details: λ belongs to the constraint as written here, so L = cᵀx + λ(xᵀx − r²).
    args:
      c: {type: "float[d]", doc: Not all zero.}
      r: {type: float, doc: "The radius, above 0."}
    returns:
      x: {type: "float[d]", doc: The minimiser.}
      lam: {type: float, doc: Its multiplier.}
    groups:
      - {id: circle, title: a circle}
      - {id: sphere, title: three or more dimensions}
    # A general solver at its default settings is a right answer too.
    tolerance: 0.01
    time_limit: 10
    hints:
      - Set the gradient of L with respect to x to zero, and write x in terms of c and λ.
      - Put that x into the constraint. This gives λ², in terms of r and the length of c.
      - One sign of λ gives the maximum. At the minimum, does x point along c or against it?

  - id: solve_equality_qp
    points: 3
    summary: Minimise ½xᵀQx + cᵀx subject to Ax = b.
    details: The constraints are g(x) = Ax − b, so L = ½xᵀQx + cᵀx + λᵀ(Ax − b).
    args:
      Q: "float[d, d]"
      c: "float[d]"
      A: {type: "float[m, d]", doc: One row for each constraint. The rows are independent.}
      b: "float[m]"
    returns:
      x: {type: "float[d]", doc: The minimiser.}
      lam: {type: "float[m]", doc: "Its multipliers, in the order of the rows."}
    groups:
      - {id: one, title: one constraint}
      - {id: several, title: several constraints, weight: 2, cases: 4}
    tolerance: 0.01
    time_limit: 10
    hints:
      - Differentiate L with respect to x, and then λ. Both sets of equations are linear.
      - Stack x and λ into one vector of d + m unknowns, and move the constants to the right.
      - np.block builds a matrix from four smaller ones. Which of the four is all zeros?

  - id: circle_by_hand
    points: 2
    summary: Find the minimum and the maximum of a linear function on a circle.
    details: >-
      Give each as (x, y, λ), with L = f + λ(x² + y² − r²). Three correct decimals are enough,
      and you may write an expression such as -2 / 5 ** 0.5.
    by_hand:
      problem: Find the extremes of f(x, y) = {a}·x + {b}·y on the circle x² + y² = {r}².
      numbers:
        a: [2, 3, 4, 5, 6, 7, 8, 9]
        b: [2, 3, 4, 5, 6, 7, 8, 9]
        r: [2, 3, 4, 5, 6, 7]
      # With a = b, or with a multiplier of ½ or 1, a slip can give the right answer.
      where: a != b and a * a + b * b not in (r * r, 4 * r * r)
      form: '{"minimum": (0.0, 0.0, 0.0), "maximum": (0.0, 0.0, 0.0)}'
    groups:
      - {id: minimum, title: the minimum, key: minimum}
      - {id: maximum, title: the maximum, key: maximum}
    tolerance: 0
    absolute_tolerance: 0.001
    hints:
      - Follow the worked example. Each derivative of L starts with its own coefficient of f.
      - Keep the square root until the end, since rounding λ early spoils the third decimal.
      - Check that both points lie on the circle, and work out f at each to tell them apart.
