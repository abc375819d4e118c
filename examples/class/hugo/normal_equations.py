# Made-up submission: no real student wrote this.
import numpy as np


def fit_line(x, y):
    slope = np.cov(x, y)[0, 1] / np.var(x)
    return np.mean(y) - slope * np.mean(x), slope


def least_squares(Phi, y):
    w = np.zeros(Phi.shape[1])
    gradient = 2 * Phi.T @ (Phi @ w - y)
    while np.linalg.norm(gradient) > 1e-9:
        w = w - 0.001 * gradient
    return w


def fit_linear(X, y):
    Phi = np.insert(X, 0, 1.0, axis=1)
    return np.linalg.inv(Phi.T @ Phi) @ (Phi.T @ y)
