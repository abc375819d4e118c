import numpy as np
from numpy.typing import NDArray
from svm_dual.reference import solve_dual

Array = NDArray[np.float64]


def support_indices(lam: Array) -> NDArray[np.intp]:
    return np.flatnonzero(lam > 1e-3 * lam.max())


def weights(lam: Array, X: Array, y: Array) -> Array:
    return X.T @ (lam * y)


def bias(lam: Array, X: Array, y: Array) -> float:
    support = support_indices(lam)
    return float(np.mean(y[support] - X[support] @ weights(lam, X, y)))


def decision_function(X_new: Array, lam: Array, X: Array, y: Array, b: float) -> Array:
    return X_new @ weights(lam, X, y) + b


class HardMarginSVM:
    def fit(self, X: Array, y: Array) -> "HardMarginSVM":
        lam = solve_dual(X, y)
        self.w_ = weights(lam, X, y)
        self.b_ = bias(lam, X, y)
        self.support_ = support_indices(lam)
        return self

    def predict(self, X: Array) -> Array:
        return np.where(X @ self.w_ + self.b_ < 0, -1.0, 1.0)
