format: 1
id: svm_dual
title: The SVM and its dual
statement: |
  Many hyperplanes separate two separable classes. The support vector machine takes the one with
  the widest margin, because its points can move furthest before one of them changes side. Here
  you write that choice as a quadratic programme, and solve its dual.

  ## The primal problem

  The examples are $x_i \in \mathbb{R}^d$, with labels $y_i = \pm 1$. Scale $(w, b)$ so that the
  least functional margin $y_i (w^\top x_i + b)$ is 1. The margin is then $2 / \|w\|$ wide, and
  the widest one solves

  $$\min_{w, b} \frac{1}{2} w^\top w \quad \text{subject to} \quad y_i (w^\top x_i + b) \ge 1, \quad i = 1, \dots, n.$$

  In the unknowns $z = (w_1, \dots, w_d, b)$ the objective is quadratic and each constraint is
  linear. So this is a quadratic programme: minimise $\frac{1}{2} z^\top Q z + c^\top z$ subject to
  $Gz \le h$. The offset $b$ moves the hyperplane without changing its margin's width, so it
  appears in the constraints alone.

  ## From the primal to the dual

  Write each constraint as $1 - y_i (w^\top x_i + b) \le 0$, and give it a multiplier
  $\lambda_i \ge 0$:

  $$L(w, b, \lambda) = \frac{1}{2} w^\top w + \sum_i \lambda_i \left(1 - y_i (w^\top x_i + b)\right).$$

  The first KKT condition, stationarity, sets the derivatives by $w$ and by $b$ to zero:

  $$w = \sum_i \lambda_i y_i x_i, \qquad \sum_i \lambda_i y_i = 0.$$

  Put these back into $L$. The term in $b$ vanishes, and $\sum_i \lambda_i y_i w^\top x_i$ becomes
  $w^\top w$. What remains is $\sum_i \lambda_i - \frac{1}{2} w^\top w$, a function of $\lambda$
  alone:

  $$D(\lambda) = \sum_i \lambda_i - \frac{1}{2} \sum_i \sum_j \lambda_i \lambda_j y_i y_j \, x_i^\top x_j.$$

  $D(\lambda)$ is the least value of $L$ over $(w, b)$, and $L \le \frac{1}{2} w^\top w$ wherever
  the constraints hold. So every such $D(\lambda)$ is a lower bound on the primal optimum. The
  **dual problem** asks for the best bound:

  $$\max_\lambda D(\lambda) \quad \text{subject to} \quad \lambda_i \ge 0, \quad \sum_i \lambda_i y_i = 0.$$

  The primal is convex and its constraints are linear, so the two optima are equal. The data enter
  the dual only through the inner products $x_i^\top x_j$, the entries of the **Gram matrix**.

  ## Worked example

  | $i$ | $x_i$ | $y_i$ |
  |---|---|---|
  | 1 | $(0, 0)$ | $-1$ |
  | 2 | $(2, 0)$ | $+1$ |
  | 3 | $(0, 2)$ | $+1$ |
  | 4 | $(3, 3)$ | $+1$ |

  Guess that the far point does not matter, $\lambda_4 = 0$, and by symmetry that
  $\lambda_2 = \lambda_3 = t$. The equality constraint gives $\lambda_1 = 2t$. Then $w = (2t, 2t)$
  and $D = 4t - 4t^2$, which is largest at $t = \frac{1}{2}$:

  $$\lambda = \left(1, \frac{1}{2}, \frac{1}{2}, 0\right), \qquad w = (1, 1), \qquad D = 1.$$

  With $b = -1$ the functional margins are $1, 1, 1, 5$, so this $w$ is feasible. Its primal value
  $\frac{1}{2} w^\top w = 1$ meets the lower bound, which proves the guess right.

  ## Solving it by computer

  Any method that converges will do.

  - **A general solver.** Give $-D$, the bounds and the equality constraint to
    `scipy.optimize.minimize` with `method="SLSQP"`.
  - **Sequential minimal optimisation (SMO).** One multiplier cannot move alone without breaking
    $\sum_i \lambda_i y_i = 0$, but two can. Along that line $D$ is a parabola: go to its top, or
    as far as $\lambda \ge 0$ allows. Repeat until no pair can improve.
  - **Projected gradient.** Step uphill, then move to the nearest point that meets both
    constraints at once.

  The best $w$ is unique, but $\lambda$ need not be: two copies of one point can share their
  multiplier in any proportion. So your $\lambda$ is judged by what it achieves.
conventions:
  - X is (n, d), one row per example. y is flat, and its labels are -1.0 and +1.0.
  - The decision value is wᵀx + b, with a plus.
  - A quadratic programme minimises ½zᵀQz + cᵀz subject to Gz ≤ h.
  - The multipliers λ are never negative. They do not carry the sign of the label.
tasks:
  - id: primal_qp
    points: 3
    summary: Write the hard-margin SVM as a quadratic programme. Do not solve it.
    details: |
      The problem is to minimise ½wᵀw subject to yᵢ(wᵀxᵢ + b) ≥ 1. The unknowns are z = (w₁, …, w_d, b), with b last. G has one row per example, in order, and every entry of h is -1.
    args: {X: "float[n, d]", y: "float[n]"}
    returns: {Q: "float[d+1, d+1]", c: "float[d+1]", G: "float[n, d+1]", h: "float[n]"}
    hints:
      - Which entries of z appear in ½wᵀw? The ½ is already part of ½zᵀQz.
      - Multiply a constraint by -1 to turn its ≥ into ≤.
      - Row i of G holds the coefficients of w₁, …, w_d and b. The label multiplies all of them.
  - id: gram_matrix
    points: 1
    summary: Return the matrix of inner products between the examples.
    details: Entry (i, j) is xᵢᵀxⱼ.
    args: {X: "float[n, d]"}
    returns: "float[n, n]"
    hints:
      - The examples are the rows of X. One matrix product gives every inner product at once.
  - id: dual_objective
    points: 2
    summary: Return the dual value Σλᵢ − ½ΣΣλᵢλⱼyᵢyⱼxᵢᵀxⱼ.
    details: This is the value to maximise. Evaluate it for any λ, feasible or not.
    args: {lam: "float[n]", X: "float[n, d]", y: "float[n]"}
    returns: float
    hints:
      - The double sum runs over all pairs (i, j), those with i = j too.
      - With aᵢ = λᵢyᵢ, the double sum is a quadratic form in a. What is its matrix?
  - id: solve_dual
    points: 6
    summary: Return a λ that maximises the dual value subject to λ ≥ 0 and Σλᵢyᵢ = 0.
    details: |
      The data are separable. Use any solver. Where several λ are best, any of them passes.

      Your λ must be feasible: no entry below zero by more than 0.1% of the largest, and |Σλᵢyᵢ| within 0.1% of Σλᵢ. Its dual value, and the w = Σλᵢyᵢxᵢ that it gives, must each be within 1% of the optimum.
    args: {X: "float[n, d]", y: "float[n]"}
    returns: "float[n]"
    uses: [gram_matrix, dual_objective]
    tolerance: 0.01
    time_limit: 45
    groups:
      - {id: plane, title: points in the plane, cases: 2, weight: 3}
      - {id: space, title: points in three dimensions, cases: 1}
      - {id: many_optima, title: data for which λ is not unique, cases: 2, weight: 2, unique: false}
    hints:
      - Solvers minimise. Which function has its minimum where the dual value has its maximum?
      - There are two kinds of constraint, a lower bound on each λᵢ and one equality. A hard margin has no upper bound.
      - 'scipy.optimize.minimize(..., method="SLSQP") takes bounds= and constraints={"type": "eq", "fun": ...}. The answer is the x of its result.'
