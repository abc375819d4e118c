# Made-up submission: no real student wrote this.
import numpy as np


def add_bias(X):
    return np.c_[np.ones(X.shape[0]), X]


def predict(X, w):
    return add_bias(X).dot(w)


def sse(y, y_hat):
    e = y - y_hat
    return e.dot(e) / (2 * len(e))


def mse(y, y_hat):
    e = y - y_hat
    return 1 / 2 * np.mean(e**2)


def sse_gradient(tx, y, w):
    e = y - tx.dot(w)
    return -tx.T.dot(e) / len(e)
