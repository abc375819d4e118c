# Made-up submission: no real student wrote this.
import numpy as np

from squared_error import add_bias


def fit_line(x, y):
    w0, w1 = fit_linear(x.reshape(-1, 1), y)
    return w0, w1


def least_squares(Phi, y):
    Q, R = np.linalg.qr(Phi)
    return np.linalg.solve(R, Q.T @ y)


def fit_linear(X, y):
    return least_squares(add_bias(X), y)
