import numpy as np
from shared import svm_solvers

from grader.authoring import alternative


@alternative("support_indices")
def as_a_list(lam):
    return [i for i, value in enumerate(lam) if value / max(lam) >= 0.001]


@alternative("weights")
def support_vectors_only(lam, X, y):
    return sum(lam[i] * y[i] * X[i] for i in range(len(y)) if lam[i] > 1e-5)


@alternative("bias")
def from_the_largest_multiplier(lam, X, y):
    k = np.argmax(lam)
    return y[k] - np.sum(lam * y * (X @ X[k]))


@alternative("bias")
def with_another_threshold(lam, X, y):
    keep = lam > 0.01 * lam.sum()
    w = (lam * y)[keep] @ X[keep]
    return (y[keep] - X[keep] @ w)[0]


@alternative("bias")
def midway_between_the_classes(lam, X, y):
    values = X @ X.T @ (lam * y)
    return -(values[y > 0].min() + values[y < 0].max()) / 2


@alternative("decision_function")
def by_inner_products(X_new, lam, X, y, b):
    return [np.sum(lam * y * (X @ x)) + b for x in X_new]


@alternative("HardMarginSVM")
class WithSlsqp:
    solve = staticmethod(svm_solvers.slsqp)

    def fit(self, X, y):
        lam = self.solve(X @ X.T, y)
        self.support_ = [i for i in range(len(y)) if lam[i] > 1e-3 * lam.max()]
        self.w_ = (lam * y) @ X
        self.b_ = y[self.support_[0]] - X[self.support_[0]] @ self.w_
        return self

    def predict(self, X):
        return [1 if x @ self.w_ + self.b_ >= 0 else -1 for x in X]


@alternative("HardMarginSVM")
class WithSmo(WithSlsqp):
    solve = staticmethod(svm_solvers.smo)
