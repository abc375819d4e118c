# Made-up submission: no real student wrote this.
import numpy as np


def polynomial_features(x, degree):
    Phi = np.zeros((len(x), degree + 1))
    for i in range(len(x)):
        for j in range(degree + 1):
            Phi[i, j] = x[j] ^ i
    return Phi


def quadratic_features(X):
    ones = np.ones((len(X), 1), dtype=np.int)
    return np.concatenate([ones, X, X**2], axis=1)


def fit_polynomial(x, y, degree):
    # TODO
    raise NotImplementedError


def predict_polynomial(x, w):
    return np.polyval(w, x)
