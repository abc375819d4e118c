derivation:
  solution: |
    With $P$ the identity whose first entry is 0, $L(w) = \norm{Xw - y}^2 + \lambda w^T P w$. The
    chain rule gives $\nabla L = 2 X^T (Xw - y) + 2 \lambda P w$.
  items:
    - {id: squared_error, points: 2, text: Differentiates the squared error.}
    - {id: penalty, points: 2, text: 'Differentiates the penalty, and leaves the intercept out.'}
    - {id: sign, points: -1, text: A sign is wrong.}
residuals:
  solution: The residuals swing with the area, so a straight line is too stiff for these prices.
  items:
    - {id: plot, points: 1, text: Shows the residuals against the area.}
    - {id: pattern, points: 1, text: Reads the pattern as a sign of underfitting.}
