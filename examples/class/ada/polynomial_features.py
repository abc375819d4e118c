# Made-up submission: no real student wrote this.
import numpy as np

from normal_equations import least_squares


def polynomial_features(x, degree):
    return x[:, None] ** np.arange(degree + 1)


def quadratic_features(X):
    return np.hstack([np.ones((len(X), 1)), X, X * X])


def fit_polynomial(x, y, degree):
    return least_squares(polynomial_features(x, degree), y)


def predict_polynomial(x, w):
    return sum(weight * x**k for k, weight in enumerate(w))
