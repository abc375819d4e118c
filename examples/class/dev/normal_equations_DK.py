# Made-up submission: no real student wrote this.
import numpy as np


def fit_line(x, y):
    n = len(x)
    w1 = (n * sum(x * y) - sum(x) * sum(y)) / (n * sum(x * x) - sum(x) ** 2)
    return (sum(y) - w1 * sum(x)) / n, w1


def least_squares(Phi, y):
    return np.dot(np.linalg.pinv(Phi), y)


def fit_linear(X, y):
    return least_squares(np.array([[1] + list(row) for row in X]), y)


print(fit_line(np.array([0, 1, 2]), np.array([1, 3, 2])))
exit()
