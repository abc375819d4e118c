import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]


def ridge_loss(Phi: Array, y: Array, w: Array, lam: float) -> float:
    errors = Phi @ w - y
    return float(errors @ errors + lam * (w @ w))


def ridge_gradient(Phi: Array, y: Array, w: Array, lam: float) -> Array:
    return 2 * Phi.T @ (Phi @ w - y) + 2 * lam * w


def ridge_fit(Phi: Array, y: Array, lam: float) -> Array:
    return np.linalg.solve(Phi.T @ Phi + lam * np.eye(Phi.shape[1]), Phi.T @ y)


def select_lambda(
    Phi_train: Array, y_train: Array, Phi_val: Array, y_val: Array, lams: Array
) -> float:
    errors = [np.mean((Phi_val @ ridge_fit(Phi_train, y_train, lam) - y_val) ** 2) for lam in lams]
    return float(lams[np.argmin(errors)])
