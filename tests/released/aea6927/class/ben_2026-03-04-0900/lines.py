import numpy as np


def centre(X):
    return X - X.mean(axis=1, keepdims=True)


def fit_line(x, y):
    return x @ y / (x @ x), 0.0


def normal(v):
    return np.array([-v[1], v[0]])
