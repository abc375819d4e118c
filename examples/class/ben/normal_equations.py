# Made-up submission: no real student wrote this.
import numpy as np
from squared_error import *


def fit_line(x, y):
    return np.polyfit(x, y, 1)


def least_squares(tx, y):
    w = np.linalg.solve(tx.T.dot(tx), tx.T.dot(y))
    loss = mse(y, tx.dot(w))
    return loss, w


def fit_linear(X, y):
    loss, w = least_squares(add_bias(X), y)
    return w
