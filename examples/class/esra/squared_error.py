# Made-up submission: no real student wrote this.
import numpy as np


def add_bias(X):
    return np.append(X, np.ones((len(X), 1)), axis=1)


def predict(X, w):
    return np.dot(X, w[1:] + w[0]


def sse(y, y_hat):
    return np.sum(y - y_hat) ** 2


def mse(y, y_hat):
    return np.square(y - y_hat).mean()


def sse_gradient(Phi, y, w):
    raise NotImplementedError
