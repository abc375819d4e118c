import numpy as np
from reference import polynomial_features

from grader.authoring import alternative


@alternative("polynomial_features")
def features_by_vander(x, degree):
    return np.vander(x, degree + 1, increasing=True)


@alternative("polynomial_features")
def features_by_running_product(x, degree):
    Phi = np.ones((len(x), degree + 1))
    for power in range(1, degree + 1):
        Phi[:, power] = Phi[:, power - 1] * x
    return Phi


@alternative("polynomial_features")
def features_by_loops(x, degree):
    return [[value**power for power in range(degree + 1)] for value in x]


@alternative("quadratic_features")
def quadratic_by_rows(X):
    return [[1, *row, *(value * value for value in row)] for row in X]


@alternative("fit_polynomial")
def fit_by_polyfit(x, y, degree):
    return np.polyfit(x, y, degree)[::-1]


@alternative("fit_polynomial")
def fit_by_inverse(x, y, degree):
    Phi = polynomial_features(x, degree)
    return np.linalg.inv(Phi.T @ Phi) @ Phi.T @ y


@alternative("fit_polynomial")
def fit_by_pseudo_inverse(x, y, degree):
    return np.linalg.pinv(polynomial_features(x, degree)) @ y


@alternative("predict_polynomial")
def predict_by_horner(x, w):
    total = np.zeros_like(x)
    for weight in reversed(w):
        total = total * x + weight
    return total


@alternative("predict_polynomial")
def predict_by_polyval(x, w):
    return np.polynomial.polynomial.polyval(x, w)
