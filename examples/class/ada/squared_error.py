# Made-up submission: no real student wrote this.
import numpy as np


def add_bias(X):
    return np.hstack([np.ones((X.shape[0], 1)), X])


def predict(X, w):
    return w[0] + X @ w[1:]


def sse(y, y_hat):
    residual = y - y_hat
    return residual @ residual


def mse(y, y_hat):
    return sse(y, y_hat) / y.size


def sse_gradient(Phi, y, w):
    return -2 * (y - Phi @ w) @ Phi


if __name__ == "__main__":
    print(sse(np.array([1.0, 3, 2]), np.array([1.0, 2, 3])))
