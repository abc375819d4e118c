# Made-up submission: no real student wrote this.
import numpy as np

X_train = np.load("toy_X.npy")
y_train = np.load("toy_y.npy")


def signed_distance(X, w, b):
    return (X.dot(w) + b) / w.dot(w)


def functional_margins(X, y, w, b):
    return y * (X.dot(w) + b)


def margin_width(w):
    return 1 / np.linalg.norm(w)


def canonical_form(X, y, w, b):
    m = functional_margins(X_train, y_train, w, b).min()
    return w / m, b / m


def best_separator(X, y, W, b):
    return np.argmax([functional_margins(X, y, w, c).min() for w, c in zip(W, b)])
