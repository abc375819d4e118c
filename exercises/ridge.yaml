format: 1
id: ridge
title: Ridge regression
statement: |
  Least squares has two weak spots. When the columns of $\Phi$ are dependent, or there are more
  columns than rows, $\Phi^\top\Phi$ is singular and many weight vectors fit equally well. When the
  columns are only nearly dependent, the fit follows the noise with huge weights that almost cancel.
  Ridge regression cures both by charging for large weights.

  ## The loss and its gradient

  For a strength $\lambda \ge 0$, the ridge loss is

  $$L(w) = \sum_{i=1}^{n} (y_i - \hat y_i)^2 + \lambda\, w^\top w, \qquad \hat y = \Phi w.$$

  There is no $\frac{1}{2}$ and no division by $n$, and every weight is penalised, the first too.
  Other texts choose otherwise, and the same $\lambda$ then means a different model.

  The squared error has the gradient $2\Phi^\top(\Phi w - y)$. The penalty is
  $\lambda(w_1^2 + \dots + w_d^2)$, whose derivative by $w_j$ is $2\lambda w_j$. Together,

  $$\nabla L(w) = 2\Phi^\top(\Phi w - y) + 2\lambda w.$$

  ## The minimum

  $L$ is convex, so it is least where the gradient is zero. Write $\lambda w$ as $\lambda I w$, with
  $I$ the $d \times d$ identity, and collect the terms in $w$:

  $$(\Phi^\top\Phi + \lambda I)\, w = \Phi^\top y.$$

  At $\lambda = 0$ these are the normal equations. For $\lambda > 0$ and any $v \ne 0$,

  $$v^\top(\Phi^\top\Phi + \lambda I)\, v = \|\Phi v\|^2 + \lambda \|v\|^2 > 0,$$

  so the matrix sends no such $v$ to zero. It has full rank whatever $\Phi$ is, and there is exactly
  one solution. As before, solve the system and do not invert the matrix.

  ## Choosing the strength

  Along an eigenvector of $\Phi^\top\Phi$ with eigenvalue $s > 0$, ridge multiplies the
  least-squares weight by $s / (s + \lambda)$. Directions that the data pin down well hardly move,
  and the doubtful ones shrink most. As $\lambda$ grows, $\|w\|$ falls towards zero and the training
  error rises: too small a $\lambda$ overfits and too large a one underfits.

  The training error therefore always votes for the smallest $\lambda$. Fit on the training set, and
  compare the plain MSE on a validation set. The penalty is a tool for fitting, and is no part of
  how well a model predicts.

  ## Worked example

  Take $\lambda = 2$ and

  $$\Phi = \begin{pmatrix} 1 & 0 \\ 1 & 1 \\ 1 & 2 \end{pmatrix}, \qquad
  y = \begin{pmatrix} 1 \\ 3 \\ 2 \end{pmatrix}.$$

  At $w = (1, 1)$ the errors are $\Phi w - y = (0, -1, 1)$. The loss is $2 + 2 \cdot 2 = 6$, and the
  gradient is $(0, 2) + (4, 4) = (4, 6)$. The minimum solves

  $$\begin{pmatrix} 3 + 2 & 3 \\ 3 & 5 + 2 \end{pmatrix} w = \begin{pmatrix} 6 \\ 7 \end{pmatrix},$$

  which gives $w = (21/26, 17/26) \approx (0.81, 0.65)$. Least squares gives $(1.5, 0.5)$. The vector
  as a whole has shrunk, although its second entry has grown.
conventions:
  - Phi is a design matrix with one row per example. Use it as given, and add no column of ones.
  - y and w are flat float arrays, not columns.
  - SSE = Σ(yᵢ − ŷᵢ)², with no ½. MSE = SSE / n.
  - The penalty is λwᵀw. It covers every weight, the first too, and is not scaled by n.
tasks:
  - id: ridge_loss
    points: 2
    summary: Return the ridge loss, SSE + λwᵀw, of the predictions Φw.
    args: &point
      Phi: &Phi {type: "float[n, d]", doc: The design matrix.}
      y: &y {type: "float[n]", doc: The targets.}
      w: {type: "float[d]", doc: The weights.}
      lam: &lam {type: float, range: [2, 6], doc: "The penalty's strength λ, at least 0."}
    returns: float
    groups: &ordinary
      - {id: ordinary, title: ordinary inputs, cases: 4}
    hints:
      - The loss has two terms. Work out the SSE first, then the penalty.
      - For a flat array v, `v @ v` is the sum of its squares.

  - id: ridge_gradient
    points: 2
    summary: Return the gradient of the ridge loss with respect to w.
    args: *point
    returns: "float[d]"
    groups: *ordinary
    hints:
      - The gradient of a sum is the sum of the gradients, and you know that of the SSE.
      - Differentiate λ(w₁² + … + w_d²) by one weight. What vector do these derivatives form?

  - id: ridge_fit
    points: 4
    summary: Return the weights that minimise the ridge loss.
    details: >-
      When λ > 0, the columns of Phi may be dependent and there may be more columns than rows.
      When λ = 0, the columns are independent.
    args: {Phi: *Phi, y: *y, lam: *lam}
    returns: "float[d]"
    groups:
      - {id: ordinary, title: ordinary inputs, cases: 4}
      - {id: strengths, title: weak and strong penalties, cases: 2}
      - {id: dependent, title: dependent columns, cases: 2}
      - {id: wide, title: more columns than rows, cases: 2}
    hints:
      - Set the gradient to zero, and collect the terms in w on one side.
      - To take w out of ΦᵀΦw + λw, write λw as a matrix times w. What size is that matrix?
      - "`np.eye(d)` is the d × d identity, and `np.linalg.solve(A, b)` solves Aw = b."

  - id: select_lambda
    points: 2
    summary: Return the value in lams whose ridge fit has the least validation MSE.
    details: >-
      Fit on the training set only. Return the value, not its index. The candidates come in any
      order, and there are no ties.
    args:
      Phi_train: {type: "float[n, d]", doc: The design matrix to fit on.}
      y_train: {type: "float[n]", doc: Its targets.}
      Phi_val: {type: "float[m, d]", doc: The design matrix to measure the error on.}
      y_val: {type: "float[m]", doc: Its targets.}
      lams: {type: "float[k]", doc: "The candidates for λ, all positive."}
    returns: float
    uses: [ridge_fit]
    groups:
      - {id: ordinary, title: a middling penalty is best, cases: 5}
      - {id: ends, title: the weakest or the strongest penalty is best, cases: 4}
      - {id: large, title: validation errors of any size, weight: 0.5, cases: 2}
    hints:
      - Each candidate needs a fit of its own, on the training set.
      - Score each fit by its MSE on the validation set, without the penalty.
      - "`np.argmin` gives a position. The answer is the candidate at that position."
