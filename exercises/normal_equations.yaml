format: 1
id: normal_equations
title: The normal equations
statement: |
  The SSE is a convex bowl, so its lowest point is wherever the gradient is zero. For a linear model
  that condition is a linear system, and the best weights take no search at all.

  ## A line

  For $\hat y = w_0 + w_1 x$, set both partial derivatives of the SSE to zero:

  $$\sum_i (w_0 + w_1 x_i - y_i) = 0, \qquad \sum_i (w_0 + w_1 x_i - y_i)\, x_i = 0.$$

  The first says that the line passes through the means $(\bar x, \bar y)$. Solve it for $w_0$ and
  put that into the second:

  $$w_0 = \bar y - w_1 \bar x, \qquad
  w_1 = \frac{\sum_i (x_i - \bar x)(y_i - \bar y)}{\sum_i (x_i - \bar x)^2}.$$

  ## Any design matrix

  Setting the gradient $2\Phi^\top(\Phi w - y)$ to zero gives the *normal equations*,

  $$\Phi^\top\Phi\, w = \Phi^\top y.$$

  They say that $\Phi^\top(y - \Phi w) = 0$: the residual is orthogonal, or *normal*, to every column
  of $\Phi$. So $\Phi w$ is the projection of $y$ onto the space that the columns span.

  To see that this is the minimum, move from such a $w$ by any $v$. The cross term vanishes by
  orthogonality, which leaves

  $$\mathrm{SSE}(w + v) = \mathrm{SSE}(w) + \|\Phi v\|^2.$$

  No move lowers the error, and a move costs nothing exactly when $\Phi v = 0$. The minimum is
  therefore unique only when $\Phi$ has full column rank. With a repeated feature, or fewer examples
  than weights, the bowl has a flat valley. Here the columns are always independent; ridge regression
  will deal with the rest.

  ## Solve, do not invert

  On paper, $w = (\Phi^\top\Phi)^{-1}\Phi^\top y$. In code, `np.linalg.solve(A, b)` does less work
  than forming the inverse and usually loses fewer digits. Forming $\Phi^\top\Phi$ itself squares the
  condition number, so for nearly dependent columns libraries factorise $\Phi$ directly, by QR or the
  SVD. Any of these methods is accurate enough here.

  ## Worked example

  For $x = (0, 1, 2)$ and $y = (1, 3, 2)$ the means are 1 and 2. The slope is
  $w_1 = (1 + 0 + 0) / (1 + 0 + 1) = 0.5$, and $w_0 = 2 - 0.5 = 1.5$. With $\Phi = [1, x]$ the normal
  equations are

  $$\begin{pmatrix} 3 & 3 \\ 3 & 5 \end{pmatrix} w = \begin{pmatrix} 6 \\ 7 \end{pmatrix},$$

  with the same solution. The residual $(-0.5, 1, -0.5)$ is orthogonal to both $(1, 1, 1)$ and
  $(0, 1, 2)$, and the SSE is 1.5.
conventions:
  - X and Phi have one row per example. x, y and the weights are flat float arrays, not columns.
  - The inputs come first and the targets second. Return the weights alone, without a loss.
  - "The bias comes first: w = (w₀, w₁, …)."
  - Phi is a design matrix, to be used as given. X holds only features, and has no column of ones.
tasks:
  - id: fit_line
    points: 3
    summary: Return the intercept and the slope of the line with the least SSE.
    args:
      x: {type: "float[n]", doc: "The inputs, not all equal."}
      y: &y {type: "float[n]", doc: The targets.}
    returns:
      w0: {type: float, doc: The intercept.}
      w1: {type: float, doc: The slope.}
    hints:
      - Find the slope first, from the deviations of x and y from their means.
      - The best line passes through the point of means. That fixes the intercept.

  - id: least_squares
    points: 4
    summary: Return the weights w that solve the normal equations ΦᵀΦw = Φᵀy.
    args:
      Phi: {type: "float[n, d]", doc: "The design matrix, with independent columns."}
      y: *y
    returns: "float[d]"
    groups:
      - {id: ordinary, title: ordinary inputs, cases: 4, weight: 3}
      - {id: correlated, title: correlated columns, cases: 3}
    hints:
      - The equations have the form Aw = b. What are A and b, and what are their shapes?
      - "`@` is the matrix product, and `np.linalg.solve(A, b)` solves Aw = b."

  - id: fit_linear
    points: 3
    summary: Return the weights of the linear model w₀ + Σwⱼxⱼ with the least SSE.
    details: The columns of X are independent of each other and of a constant column.
    args:
      X: {type: "float[n, d]", doc: "The features, one row per example."}
      y: *y
    returns: {type: "float[d+1]", doc: "The bias, then one weight for each feature."}
    uses: [least_squares, squared_error.add_bias]
    groups:
      - {id: ordinary, title: several features, cases: 4, weight: 2}
      - {id: single, title: one feature, cases: 2, sizes: {d: [1, 1]}}
    hints:
      - "`least_squares` returns one weight for each column. Which column would the bias belong to?"
      - Build the design matrix [1, X], and let `least_squares` do the rest.
