format: 1
id: squared_error
title: Linear models and squared error
statement: |
  Regression learns a function from examples. We suppose that each target is the value of an unknown
  function $f$, disturbed by noise:

  $$y_i = f(x_i) + \varepsilon_i,$$

  where the $\varepsilon_i$ are independent and Gaussian, with mean 0 and variance $\sigma^2$. This
  exercise builds the simplest model of $f$, and the measure of how well it fits.

  ## The model

  A linear model of $d$ features has $d + 1$ weights, with the bias $w_0$ first:

  $$\hat y = w_0 + w_1 x_1 + \dots + w_d x_d.$$

  The bias is just the weight of a feature that is always 1. Stack the $n$ examples as the rows of
  $X$ and put a column of ones in front. The result is the *design matrix* $\Phi = [1, X]$, and one
  product gives every prediction: $\hat y = \Phi w$.

  ## Why squares?

  With Gaussian noise, the density of the observed targets is proportional to

  $$\prod_{i=1}^{n} \exp\left(-\frac{(y_i - \hat y_i)^2}{2\sigma^2}\right)
  = \exp\left(-\frac{1}{2\sigma^2} \sum_{i=1}^{n} (y_i - \hat y_i)^2\right).$$

  The most likely weights are those that make the sum in the exponent least. It is the *sum of
  squared errors*, and its mean lets us compare data sets of different sizes:

  $$\mathrm{SSE} = \sum_{i=1}^{n} (y_i - \hat y_i)^2, \qquad \mathrm{MSE} = \frac{\mathrm{SSE}}{n}.$$

  Many texts use $\mathrm{SSE} / (2n)$. It has the same best weights but other values and another
  gradient. This course has no $\frac{1}{2}$.

  ## The gradient

  Since $\hat y_i = \sum_j \Phi_{ij} w_j$, the derivative of $\hat y_i$ by $w_j$ is $\Phi_{ij}$. The
  chain rule gives

  $$\frac{\partial\, \mathrm{SSE}}{\partial w_j} = \sum_{i=1}^{n} 2 (\hat y_i - y_i)\, \Phi_{ij}.$$

  That is twice the inner product of column $j$ with the errors. For all the columns at once,

  $$\nabla \mathrm{SSE} = 2\Phi^\top(\Phi w - y).$$

  The gradient points uphill. Differentiating again gives the Hessian $2\Phi^\top\Phi$, and
  $v^\top\Phi^\top\Phi v = \|\Phi v\|^2 \ge 0$ for every $v$. So the SSE is convex: a bowl, with no
  false minimum to get stuck in.

  ## Worked example

  Take one feature with the values $0, 1, 2$, the targets $y = (1, 3, 2)$ and $w = (1, 1)$. Then

  $$\Phi = \begin{pmatrix} 1 & 0 \\ 1 & 1 \\ 1 & 2 \end{pmatrix}, \qquad
  \hat y = \begin{pmatrix} 1 \\ 2 \\ 3 \end{pmatrix}, \qquad
  \hat y - y = \begin{pmatrix} 0 \\ -1 \\ 1 \end{pmatrix}.$$

  The errors sum to zero, yet the fit is not perfect: that is why each is squared first. The SSE is
  2, the MSE is $2/3$, and the gradient is $2\,(0 - 1 + 1,\ 0 - 1 + 2) = (0, 2)$. A step of a tenth
  of the gradient downhill, to $w = (1, 0.8)$, lowers the SSE to 1.8.

  ## In NumPy

  `@` is the matrix product, and `*` multiplies entry by entry. Keep vectors flat: subtracting a
  column of shape `(n, 1)` from an array of shape `(n,)` raises no error, and gives an `(n, n)` table.
conventions:
  - X has one row per example. y, y_hat and w are flat float arrays, not columns.
  - "The bias comes first: w = (w₀, w₁, …)."
  - Phi is a design matrix. Use it as given, and add no column of ones.
  - SSE = Σ(yᵢ − ŷᵢ)², with no ½. MSE = SSE / n.
tasks:
  - id: add_bias
    points: 1
    summary: Return the design matrix [1, X], with a column of ones in front of the features.
    args:
      X: &X {type: "float[n, d]", doc: One row per example.}
    returns: "float[n, d+1]"
    hints:
      - The new column has one entry for each example. Which entry of `X.shape` counts those?
      - "`np.column_stack` joins flat arrays and matrices side by side."

  - id: predict
    points: 2
    summary: Return the prediction w₀ + Σwⱼxⱼ for each row of X.
    args:
      X: *X
      w: {type: "float[d+1]", doc: "The bias, then one weight for each feature."}
    returns: "float[n]"
    uses: [add_bias]
    groups:
      - {id: ordinary, title: ordinary inputs, cases: 4, weight: 3}
      - {id: square, title: as many examples as features, cases: 2, sizes: {n: [3, 3], d: [3, 3]}}
    hints:
      - w has one entry more than X has columns. Which feature does w₀ multiply?
      - With the design matrix, all the predictions are one matrix product.

  - id: sse
    points: 2
    summary: Return the sum of squared errors, Σ(yᵢ − ŷᵢ)².
    args: &errors
      y: &y {type: "float[n]", doc: The targets.}
      y_hat: {type: "float[n]", doc: The predictions.}
    returns: float
    hints:
      - "There are three steps, and their order matters: subtract, square, add up."
      - "`**` is the power in Python. `^` is something else."

  - id: mse
    points: 1
    summary: Return the mean squared error, SSE / n.
    args: *errors
    returns: float
    uses: [sse]
    hints:
      - n is the number of examples. Divide by nothing else.

  - id: sse_gradient
    points: 4
    summary: Return the gradient of the SSE of the predictions Φw, with respect to w.
    args:
      Phi: {type: "float[n, d]", doc: The design matrix.}
      y: *y
      w: {type: "float[d]", doc: The weights.}
    returns: "float[d]"
    groups:
      - {id: ordinary, title: ordinary inputs, cases: 4, weight: 3}
      - {id: square, title: a square design matrix, cases: 2, sizes: {n: [3, 3], d: [3, 3]}}
    hints:
      - Start from the errors, predictions minus targets. There are n of them.
      - Entry j of the gradient pairs the errors with column j of Φ. Which product does that for every column?
      - The derivative of a square brings a factor, and the SSE has no ½ to cancel it.
