import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]


def add_bias(X: Array) -> Array:
    return np.column_stack([np.ones(len(X)), X])


def predict(X: Array, w: Array) -> Array:
    return add_bias(X) @ w


def sse(y: Array, y_hat: Array) -> float:
    return float(np.sum((y - y_hat) ** 2))


def mse(y: Array, y_hat: Array) -> float:
    return sse(y, y_hat) / len(y)


def sse_gradient(Phi: Array, y: Array, w: Array) -> Array:
    return 2 * Phi.T @ (Phi @ w - y)
