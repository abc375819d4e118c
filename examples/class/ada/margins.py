# Made-up submission: no real student wrote this.
import numpy as np


def signed_distance(X, w, b):
    return (X @ w + b) / np.sqrt(w @ w)


def functional_margins(X, y, w, b):
    return (X @ w + b) * y


def margin_width(w):
    return 2 / np.sqrt(w @ w)


def canonical_form(X, y, w, b):
    scale = 1 / min(functional_margins(X, y, w, b))
    return scale * w, scale * b


def best_separator(X, y, W, b):
    distances = y[:, None] * (X @ W.T + b) / np.linalg.norm(W, axis=1)
    return distances.min(axis=0).argmax()
