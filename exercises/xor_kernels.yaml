format: 1
id: xor_kernels
title: XOR and kernels
statement: |
  ## No line solves XOR

  Label the corners of a square $+1$ where the two coordinates differ, and $-1$ where they agree:

  | $x$ | $(1, 1)$ | $(-1, -1)$ | $(1, -1)$ | $(-1, 1)$ |
  |---|---|---|---|---|
  | $y$ | $-1$ | $-1$ | $+1$ | $+1$ |

  Data are **linearly separable** when some $(w, b)$ has $y_i (w^\top x_i + b) \ge 1$ for every
  $i$. Add those inequalities for the first two corners: $-2b \ge 2$. Add them for the last two:
  $2b \ge 2$. No $b$ does both, so XOR is not separable.

  The reason is that the two diagonals cross. In general, two classes are separable exactly when
  their convex hulls do not meet. The inequalities are linear in $(w, b)$, so a linear programme
  can decide whether they have a solution.

  ## More features

  Map each point to $\phi(x) = (x_1, x_2, x_1 x_2)$. The third feature is $-y$ at every corner, so
  the plane with $w = (0, 0, -1)$ and $b = 0$ separates the classes. Seen in the original square,
  that boundary is the pair of axes.

  ## Kernels

  The dual and the decision function see the data only through inner products. To work with
  $\phi$, we therefore need only the **kernel** $k(a, b) = \phi(a)^\top \phi(b)$, and that is often
  far cheaper than $\phi$. In the plane,

  $$(1 + a^\top b)^2 = 1 + 2 a_1 b_1 + 2 a_2 b_2 + a_1^2 b_1^2 + a_2^2 b_2^2 + 2 a_1 a_2 b_1 b_2$$

  is the inner product of $\phi(x) = (1, \sqrt{2} x_1, \sqrt{2} x_2, x_1^2, x_2^2, \sqrt{2} x_1 x_2)$,
  which holds the product that XOR needs. The **polynomial kernel** $(1 + a^\top b)^p$ covers all
  monomials up to degree $p$. The **RBF kernel** $\exp(-\gamma \|a - b\|^2)$ stands for infinitely
  many features; the larger $\gamma$, the shorter the reach of each example.

  ## The soft margin

  Classes may overlap, whatever the features. So let example $i$ fall short of its margin by
  $\xi_i \ge 0$, at a price of $C$ for each unit:

  $$\min_{w, b, \xi} \frac{1}{2} w^\top w + C \sum_i \xi_i \quad \text{subject to} \quad y_i (w^\top \phi(x_i) + b) \ge 1 - \xi_i.$$

  Give $\xi_i \ge 0$ the multiplier $\mu_i \ge 0$. Stationarity in $\xi_i$ says
  $C - \lambda_i - \mu_i = 0$. That removes $\xi$ from the Lagrangian, and leaves $\lambda_i \le C$
  as its only trace. With $K_{ij} = k(x_i, x_j)$, the dual is

  $$\max_\lambda \sum_i \lambda_i - \frac{1}{2} \sum_i \sum_j \lambda_i \lambda_j y_i y_j K_{ij} \quad \text{subject to} \quad 0 \le \lambda_i \le C, \quad \sum_i \lambda_i y_i = 0.$$

  The decision value is $f(x) = \sum_i \lambda_i y_i k(x_i, x) + b$. An example with
  $0 < \lambda_i < C$ lies on the margin, and gives $b$. One with $\lambda_i = C$ may lie inside
  the margin, or on the wrong side.

  ## Worked example

  Take XOR with the kernel $(1 + a^\top b)^2$. Then $K$ has 9 on its diagonal and 1 elsewhere. By
  symmetry all four multipliers have one value $t$, which meets the equality constraint. The dual
  value is $4t - 16t^2$, and is largest at $t = \frac{1}{8}$. For $C \ge \frac{1}{8}$ that is the
  answer, and

  $$f(x) = \frac{1}{8} \sum_i y_i (1 + x_i^\top x)^2 = -x_1 x_2.$$

  The kernel has found the feature that we chose by hand. For a smaller $C$, every $\lambda_i$
  stops at $C$.
conventions:
  - X, A and B have one row per example. y is flat, and its labels are -1.0 and +1.0.
  - The decision value is wᵀx + b, with a plus.
  - The multipliers λ are never negative. They do not carry the sign of the label.
tasks:
  - id: is_separable
    points: 3
    summary: Return True if some hyperplane wᵀx + b = 0 separates the two classes, and False if none does.
    details: |
      Both classes are present. Either a clear gap lies between them, or their convex hulls clearly overlap. The hyperplane need not pass through the origin.
    args: {X: "float[n, d]", y: "float[n]"}
    returns: bool
    time_limit: 45
    groups:
      - {id: ordinary, title: "separable and overlapping classes, XOR among them", cases: 10}
    hints:
      - You need to know whether the inequalities yᵢ(wᵀxᵢ + b) ≥ 1 have any solution, not which is best.
      - scipy.optimize.linprog with an objective of zeros answers that. Its result says whether it succeeded.
      - linprog keeps every unknown at 0 or above unless you pass bounds=(None, None).
  - id: xor_features
    points: 1
    summary: Return the features that make XOR separable.
    details: The columns are x₁, x₂ and x₁x₂, in that order. There is no column of ones.
    args: {X: "float[n, 2]"}
    returns: "float[n, 3]"
    hints:
      - The new column is the entrywise product of the two that you have. np.column_stack joins them.
  - id: polynomial_kernel
    points: 2
    summary: Return (1 + aᵀb)^degree for each row a of A and each row b of B.
    args: {A: "float[n, d]", B: "float[m, d]", degree: int}
    returns: "float[n, m]"
    hints:
      - One matrix product gives every aᵀb. The rest is done entry by entry.
      - In Python a power is written **.
  - id: rbf_kernel
    points: 2
    summary: Return exp(−γ‖a − b‖²) for each row a of A and each row b of B.
    details: gamma is γ. It multiplies the squared distance, and is not a width σ.
    args:
      A: {type: "float[n, d]", range: [-1.5, 1.5]}
      B: {type: "float[m, d]", range: [-1.5, 1.5]}
      gamma: {type: float, range: [0.2, 0.6]}
    returns: "float[n, m]"
    hints:
      - First build the (n, m) matrix of squared distances.
      - "A[:, None, :] - B[None, :, :] holds every difference a − b. Or expand ‖a − b‖² into inner products."
  - id: solve_soft_dual
    points: 6
    summary: Return a λ that maximises Σλᵢ − ½ΣΣλᵢλⱼyᵢyⱼKᵢⱼ subject to 0 ≤ λ ≤ C and Σλᵢyᵢ = 0.
    details: |
      K is the kernel matrix of the examples, without the labels. It may be singular. Use any solver. Where several λ are best, any of them passes.

      Your λ must be feasible: within 0.1% of C of its bounds, and |Σλᵢyᵢ| within 0.1% of Σλᵢ. Its dual value, and the vector K(λ∘y) of decision values without b, must each be within 1% of the optimum.
    args: {K: "float[n, n]", y: "float[n]", C: float}
    returns: "float[n]"
    tolerance: 0.01
    time_limit: 45
    groups:
      - {id: overlap, title: XOR with some labels flipped, cases: 2, weight: 3}
      - {id: large_bound, title: a bound C that no multiplier reaches, cases: 1}
      - {id: many_optima, title: kernels for which λ is not unique, cases: 2, weight: 2, unique: false}
    hints:
      - Start from your solve_dual. K takes the place of the Gram matrix, and is used as it is given.
      - The upper bound must be part of the problem. Clipping the answer afterwards breaks Σλᵢyᵢ = 0.
      - In SMO, two copies of one point give Kᵢᵢ + Kⱼⱼ − 2Kᵢⱼ = 0. Do not divide by that.
