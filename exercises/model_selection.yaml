format: 1
id: model_selection
title: Model selection
statement: |
  Which degree should a polynomial have? Too low, and it cannot follow the function behind the data:
  it *underfits*. Too high, and it follows the noise as well: it *overfits*.

  ## The training error cannot choose

  Every polynomial of degree $p$ is also one of degree $p + 1$, with a last weight of zero. So the
  best fit of the higher degree is at least as good on the training data. The training error never
  rises with the degree, and it always votes for the most complex model.

  What matters is the error on new data. Let $y = f(x) + \varepsilon$ be a fresh example, with
  Gaussian noise of mean 0 and variance $\sigma^2$. The prediction $\hat y$ depends on the training
  set, but not on this $\varepsilon$. Average over both, and write $\mu$ for the mean prediction:

  $$y - \hat y = \varepsilon + (f(x) - \mu) + (\mu - \hat y).$$

  The middle term is a constant. The other two are independent and have mean 0, so on squaring every
  cross term averages to zero:

  $$\mathrm{E}[(y - \hat y)^2] = \sigma^2 + (f(x) - \mu)^2 + \mathrm{E}[(\hat y - \mu)^2].$$

  These are the noise, the squared *bias* and the *variance*. A higher degree tends to lower the bias
  and raise the variance, so their sum is typically least somewhere in between.

  ## A validation set

  To estimate that error, keep some examples out of the fit. For each degree, fit on the training
  set, and measure the MSE of those same weights on the *validation* set. Choose the degree where it
  is least. The curve can have several dips, so look at all of it.

  ## Cross-validation

  With few examples, let each take a turn. Cut the rows into $k$ consecutive folds of equal size. For
  each fold, fit on all the other rows and measure the MSE on that fold. The estimate is the mean:

  $$\mathrm{CV} = \frac{1}{k} \sum_{j=1}^{k} \mathrm{MSE}_j.$$

  With $k = n$ this is *leave-one-out*. In practice one shuffles the rows first; here, take them as
  they come.

  ## Worked example

  Train on $x = (0, 1, 2)$, $y = (1, 3, 2)$ and validate on $x = (0.5, 3)$, $y = (2, 3)$.

  | Degree | Fit | Training MSE | Validation MSE |
  |---|---|---|---|
  | 0 | $2$ | 0.667 | 0.5 |
  | 1 | $1.5 + 0.5x$ | 0.5 | 0.031 |
  | 2 | $1 + 3.5x - 1.5x^2$ | 0 | 12.57 |

  The parabola is perfect in training and the worst on new data. Degree 1 wins.

  Now cross-validate a constant model on $y = (1, 3, 2, 6)$ with $k = 2$. Without the fold $(1, 3)$
  the fit is 4, and that fold's MSE is $(9 + 1)/2 = 5$. Without $(2, 6)$ the fit is 2, and the MSE is
  $(0 + 16)/2 = 8$. The estimate is 6.5.
conventions:
  - x and y are flat float arrays. Phi is a design matrix, one row per example, used as given.
  - MSE = Σ(yᵢ − ŷᵢ)² / n, with no ½, where n counts the examples that it is measured on.
  - Degrees run from 0 to max_degree, both included. Every fit is by least squares on the training set, unless a function to fit with is given.
tasks:
  - id: error_curves
    points: 4
    summary: Return the training and the validation MSE of the polynomial fit of each degree.
    args: &split
      x_train: {type: "float[n]", doc: The inputs to fit on.}
      y_train: {type: "float[n]", doc: Their targets.}
      x_val: {type: "float[m]", doc: The inputs that are held out.}
      y_val: {type: "float[m]", doc: Their targets.}
      max_degree: {type: int, doc: "The highest degree to try, less than n."}
    returns:
      training: {type: "float[max_degree+1]", doc: Entry p is the training MSE at degree p.}
      validation: {type: "float[max_degree+1]", doc: Entry p is the validation MSE at degree p.}
    uses:
      - squared_error.mse
      - normal_equations.least_squares
      - polynomial_features.polynomial_features
      - polynomial_features.fit_polynomial
      - polynomial_features.predict_polynomial
    groups:
      - {id: ordinary, title: ordinary inputs, cases: 3, weight: 3}
      - {id: few, title: fewer validation points than weights, cases: 2}
    hints:
      - Each degree needs one fit and two errors.
      - The validation set is only ever predicted. The weights come from the training set.
      - Degree 0, the best constant, is the first entry of both curves.

  - id: select_degree
    points: 2
    summary: Return the degree, from 0 to max_degree, with the least validation MSE.
    details: There are no ties.
    args: *split
    returns: int
    uses: [error_curves]
    groups:
      - {id: ordinary, title: a middling degree is best, cases: 6}
      - {id: ends, title: the lowest or the highest degree is best, cases: 4}
      - {id: large, title: targets in the millions, weight: 0.5, cases: 3}
    hints:
      - Only one of the two curves says anything about new data.
      - Entry p of a curve belongs to degree p, and `np.argmin` gives the position of the least entry.

  - id: cross_validate
    points: 4
    summary: Return the mean of the MSEs of k consecutive folds, each predicted by a fit to the rest.
    details: >-
      The first fold is the first n / k rows, and so on. Do not shuffle. Get the weights from `fit`,
      which need not be least squares, and predict with Φw.
    args:
      Phi: {type: "float[n, d]", doc: The design matrix.}
      y: {type: "float[n]", doc: The targets.}
      k: {type: int, doc: "The number of folds. It is at least 2, and divides n."}
      fit: {type: callable, doc: "fit(Phi, y) returns the weights for the rows that it is given."}
    returns: float
    groups:
      - {id: ordinary, title: ordinary inputs, cases: 4, weight: 3}
      - {id: leave_one_out, title: one example in each fold, cases: 2}
    hints:
      - Fold j starts at row j · (n // k). Where does it end?
      - A boolean mask picks a fold's rows, and `~mask` picks the rest.
      - Call `fit` on the rest, and measure the MSE on the fold alone.
