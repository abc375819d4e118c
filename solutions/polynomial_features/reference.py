import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]


def polynomial_features(x: Array, degree: int) -> Array:
    return np.column_stack([x**power for power in range(degree + 1)])


def quadratic_features(X: Array) -> Array:
    return np.column_stack([np.ones(len(X)), X, X**2])


def fit_polynomial(x: Array, y: Array, degree: int) -> Array:
    Phi = polynomial_features(x, degree)
    return np.linalg.solve(Phi.T @ Phi, Phi.T @ y)


def predict_polynomial(x: Array, w: Array) -> Array:
    return polynomial_features(x, len(w) - 1) @ w
