# Made-up submission: no real student wrote this.
import numpy as np


def polynomial_features(x, degree):
    return np.array([x**d for d in range(1, degree + 1)]).T


def quadratic_features(X):
    return np.c_[X, X**2]


def fit_polynomial(x, y, degree):
    tx = polynomial_features(x, degree)
    return np.linalg.solve(tx.T.dot(tx), tx.T.dot(y))


def predict_polynomial(x, w):
    return polynomial_features(x, len(w) - 1).dot(w)
