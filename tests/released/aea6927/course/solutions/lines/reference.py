import numpy as np


def centre(X):
    return X - X.mean(axis=0)


def fit_line(x, y):
    slope = (x - x.mean()) @ y / ((x - x.mean()) @ x)
    return slope, y.mean() - slope * x.mean()


def normal(v):
    return np.array([-v[1], v[0]]) / np.linalg.norm(v)
