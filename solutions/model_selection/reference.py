from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]


def error_curves(
    x_train: Array, y_train: Array, x_val: Array, y_val: Array, max_degree: int
) -> tuple[Array, Array]:
    training, validation = [], []
    for degree in range(max_degree + 1):
        Phi_train = np.vander(x_train, degree + 1, increasing=True)
        Phi_val = np.vander(x_val, degree + 1, increasing=True)
        w = np.linalg.solve(Phi_train.T @ Phi_train, Phi_train.T @ y_train)
        training.append(np.mean((Phi_train @ w - y_train) ** 2))
        validation.append(np.mean((Phi_val @ w - y_val) ** 2))
    return np.array(training), np.array(validation)


def select_degree(
    x_train: Array, y_train: Array, x_val: Array, y_val: Array, max_degree: int
) -> int:
    _, validation = error_curves(x_train, y_train, x_val, y_val, max_degree)
    return int(np.argmin(validation))


def cross_validate(Phi: Array, y: Array, k: int, fit: Callable[[Array, Array], Array]) -> float:
    errors = []
    for fold in np.split(np.arange(len(y)), k):
        w = fit(np.delete(Phi, fold, axis=0), np.delete(y, fold))
        errors.append(np.mean((Phi[fold] @ w - y[fold]) ** 2))
    return float(np.mean(errors))
