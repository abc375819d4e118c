format: 1
id: support_vectors
title: Support vectors
statement: |
  Solving the dual gives one multiplier $\lambda_i$ for each example. Here you turn those numbers
  into a classifier, and see that most of the data plays no part in it.

  ## Only the support vectors matter

  Two of the KKT conditions are stationarity and complementary slackness:

  $$w = \sum_i \lambda_i y_i x_i, \qquad \lambda_i \left(1 - y_i (w^\top x_i + b)\right) = 0.$$

  By the second, an example beyond the margin has $\lambda_i = 0$. By the first, it then adds
  nothing to $w$. The examples with $\lambda_i > 0$ are the **support vectors**, and they lie
  exactly on the margin. Remove all the others and refit: the same $(w, b, \lambda)$ still meets
  every KKT condition, so nothing moves.

  Each class has at least one support vector, since $\sum_i \lambda_i y_i = 0$. There can be more
  than two: in $d$ dimensions it may take $d + 1$ of them to hold the hyperplane in place.

  ## Zero, as a solver sees it

  A numerical solver returns values such as $10^{-7}$ where the exact answer is 0, so the test
  $\lambda_i > 0$ lets in points that are far from the margin. No fixed threshold is safe either.
  Measure the data in units 1000 times smaller, and every $\lambda_i$ shrinks by $10^6$. So compare
  with the largest multiplier: we count example $i$ when $\lambda_i > 10^{-3} \max_j \lambda_j$.

  ## The bias

  The dual has no $b$, but slackness brings it back. A support vector $k$ has
  $y_k (w^\top x_k + b) = 1$. Multiply by $y_k$, and use $y_k^2 = 1$:

  $$b = y_k - w^\top x_k.$$

  Every support vector gives the same $b$, up to the solver's error, which their mean reduces.
  Any other point gives a wrong one.

  ## Deciding

  A new point $x$ gets the sign of its decision value

  $$f(x) = w^\top x + b = \sum_i \lambda_i y_i \, x_i^\top x + b.$$

  The second form needs only inner products with the support vectors.

  ## Worked example

  | $i$ | $x_i$ | $y_i$ | $\lambda_i$ |
  |---|---|---|---|
  | 0 | $(0, 0)$ | $-1$ | $1$ |
  | 1 | $(2, 0)$ | $+1$ | $0.5$ |
  | 2 | $(0, 2)$ | $+1$ | $0.5$ |
  | 3 | $(3, 3)$ | $+1$ | $0$ |

  Rows 0, 1 and 2 are the support vectors, and $w = -(0, 0) + 0.5 \, (2, 0) + 0.5 \, (0, 2) = (1, 1)$.
  Row 0 gives $b = -1 - 0 = -1$, and rows 1 and 2 agree: $b = 1 - 2 = -1$. Row 3 would give
  $1 - 6 = -5$, and a mean over all four rows $-2$. The new point $(1, 2)$ has $f = 3 - 1 = 2$, so
  its label is $+1$.
conventions:
  - X is (n, d), one row per example. y is flat, and its labels are -1.0 and +1.0.
  - The decision value is wᵀx + b, with a plus.
  - lam holds the multipliers λ as a solver returns them. They do not carry the sign of the label, and a zero may be a tiny number.
  - Indices count from 0.
tasks:
  - id: support_indices
    points: 2
    summary: Return the indices of the support vectors, in ascending order.
    details: A support vector has λᵢ above 10⁻³ times the largest multiplier.
    args: {lam: "float[n]"}
    returns: "int[*]"
    groups:
      - {id: ordinary, title: multipliers from a solver}
      - {id: any_scale, title: multipliers that are all tiny or all large, cases: 4}
    hints:
      - Work out the threshold from lam itself.
      - A comparison gives True or False for each entry. np.flatnonzero turns those into indices.
  - id: weights
    points: 2
    summary: Return w = Σλᵢyᵢxᵢ.
    args: {lam: "float[n]", X: "float[n, d]", y: "float[n]"}
    returns: "float[d]"
    tolerance: 0.001
    hints:
      - w is a weighted sum of the rows of X. What is the weight of row i?
  - id: bias
    points: 3
    summary: Return b = y_k − wᵀx_k for a support vector k, or the mean of that over all of them.
    details: lam solves the hard-margin dual for X and y. The data may be in any units.
    args: {lam: "float[n]", X: "float[n, d]", y: "float[n]"}
    returns: float
    uses: [support_indices, weights]
    tolerance: 0.01
    groups:
      - {id: ordinary, title: ordinary inputs, weight: 4, cases: 5}
      - {id: large, title: data with large coordinates, cases: 2}
      - {id: small, title: data with small coordinates, cases: 2}
    hints:
      - Only the support vectors lie on the margin, so only they have wᵀx + b = y.
      - Take the label and the row of X with the same index.
  - id: decision_function
    points: 2
    summary: Return the decision value Σλᵢyᵢxᵢᵀx + b for each row x of X_new.
    details: Return the values themselves, not their signs. Use b as it is given.
    args: {X_new: "float[m, d]", lam: "float[n]", X: "float[n, d]", y: "float[n]", b: float}
    returns: "float[m]"
    tolerance: 0.001
    hints:
      - The sum runs over the training examples. There is one result for each new point.
      - Take x out of the sum. What is left is a vector that you have already computed.
  - id: HardMarginSVM
    points: 5
    summary: The hard-margin support vector machine, as an estimator.
    details: |
      The data are separable. w_ and b_ must be within about 1% of the optimum. Import solve_dual from your own svm_dual.py, and submit both files.
    args: {X: "float[n, d]", y: "float[n]", X_new: "float[m, d]"}
    returns: {w_: "float[d]", b_: float, support_: "int[*]", labels: "float[m]"}
    class:
      methods:
        fit:
          summary: Learn w_, b_ and support_ from these data alone, and return self.
          args: {X: "float[n, d]", y: "float[n]"}
          returns: {type: any, doc: self}
        predict:
          summary: Return the label, -1 or +1, of each row of X.
          args: {X: "float[m, d]"}
          returns: "float[m]"
      attributes:
        w_: {type: "float[d]", doc: the weights}
        b_: {type: float, doc: the bias}
        support_: {type: "int[*]", doc: "the indices of the support vectors, ascending"}
      usage: |
        model = HardMarginSVM()
        model.fit(X, y)
        result = (model.w_, model.b_, model.support_, model.predict(X_new))
    uses: [svm_dual.solve_dual, support_indices, weights, bias]
    tolerance: 0.01
    absolute_tolerance: 0.006
    time_limit: 45
    groups:
      - {id: plane, title: points in the plane, cases: 2, weight: 3}
      - {id: space, title: points in three dimensions, cases: 1}
      - {id: estimator, title: use as an estimator, cases: 0}
    hints:
      - fit calls solve_dual once. The functions above turn its λ into the three attributes.
      - predict needs only w_ and b_. It returns signs, not decision values.
      - End fit with `return self`, so that HardMarginSVM().fit(X, y).predict(X) works.
