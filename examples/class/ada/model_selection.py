# Made-up submission: no real student wrote this.
import numpy as np

from polynomial_features import fit_polynomial, predict_polynomial
from squared_error import mse


def error_curves(x_train, y_train, x_val, y_val, max_degree):
    fits = [fit_polynomial(x_train, y_train, p) for p in range(max_degree + 1)]
    return (
        [mse(y_train, predict_polynomial(x_train, w)) for w in fits],
        [mse(y_val, predict_polynomial(x_val, w)) for w in fits],
    )


def select_degree(x_train, y_train, x_val, y_val, max_degree):
    return np.argmin(error_curves(x_train, y_train, x_val, y_val, max_degree)[1])


def cross_validate(Phi, y, k, fit):
    fold = np.repeat(np.arange(k), len(y) // k)
    total = 0
    for j in range(k):
        w = fit(Phi[fold != j], y[fold != j])
        total += mse(y[fold == j], Phi[fold == j] @ w)
    return total / k
