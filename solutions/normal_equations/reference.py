import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]


def fit_line(x: Array, y: Array) -> tuple[float, float]:
    deviations = x - x.mean()
    slope = deviations @ y / (deviations @ deviations)  # ȳ drops out: the deviations sum to 0
    return float(y.mean() - slope * x.mean()), float(slope)


def least_squares(Phi: Array, y: Array) -> Array:
    return np.linalg.solve(Phi.T @ Phi, Phi.T @ y)


def fit_linear(X: Array, y: Array) -> Array:
    return least_squares(np.column_stack([np.ones(len(X)), X]), y)
