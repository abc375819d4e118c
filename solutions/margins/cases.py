"""Inputs for the margins exercise."""

import numpy as np
from shared.programmes import grid, nonzero

from grader.authoring import inputs, picture


def _hyperplane(rng, small, d):
    """Points off the hyperplane, at least two of them on each side."""
    n = 4 if small else int(rng.integers(8, 13))
    while True:
        w, b = nonzero(rng, small, d), float(nonzero(rng, small))
        X = grid(rng, small, -4, 4, (n, d))
        values = X @ w + b
        if np.abs(values).min() >= 1 and 2 <= np.sum(values > 0) <= n - 2:
            return X, np.sign(values), w, b


def _dimension(rng, small):
    return 2 if small else int(rng.integers(2, 6))


@inputs("signed_distance", group="line")
def line(rng, small):
    X, _, w, b = _hyperplane(rng, small, 2)
    return {"X": X, "w": w, "b": b}


@inputs("signed_distance", group="hyperplane")
def hyperplane(rng, small):
    X, _, w, b = _hyperplane(rng, small, 3 if small else int(rng.integers(3, 6)))
    return {"X": X, "w": w, "b": b}


@inputs("functional_margins")
def one_misclassified(rng, small):
    X, y, w, b = _hyperplane(rng, small, _dimension(rng, small))
    y[rng.integers(len(y))] *= -1
    return {"X": X, "y": y, "w": w, "b": b}


@inputs("margin_width")
def weights(rng, small):
    return {"w": nonzero(rng, small, _dimension(rng, small)) * rng.choice([0.25, 1])}


def _separated(rng, small, high):
    """The least functional margin lies between half of `high` and `high`."""
    X, y, w, b = _hyperplane(rng, small, _dimension(rng, small))
    least = np.min(y * (X @ w + b))
    scale = 2.0 ** np.floor(np.log2(high / least))  # a power of two keeps the numbers readable
    return {"X": X, "y": y, "w": scale * w, "b": float(scale * b)}


@inputs("canonical_form", group="shrink")
def wide(rng, small):
    return _separated(rng, small, 6)


@inputs("canonical_form", group="grow")
def narrow(rng, small):
    return _separated(rng, small, 0.5)


def _margins(X, y, W, b):
    return np.min(y[:, None] * (X @ W.T + b), axis=0) / np.linalg.norm(W, axis=1)


def _candidates(rng, small, wrong):
    """Hyperplanes on very different scales, of which `wrong` misclassify an example."""
    n, k, d = (4, 4, 2) if small else (9, int(rng.integers(4, 7)), int(rng.integers(2, 4)))
    while True:
        w, centre = nonzero(rng, small, d), grid(rng, small, -2, 2, d)
        y = rng.permutation(np.resize([1.0, -1.0], n))
        X = centre + np.outer(y, np.sign(w)) * 2 + grid(rng, small, -1, 1, (n, d))
        W = w + grid(rng, small, -1, 1, (k, d)) / 2
        b = grid(rng, small, -3, 3, k) * (3 if wrong else 1) - W @ centre
        scales = rng.choice([1, 2, 4] if small else [0.125, 0.5, 2, 8], k)
        W, b = W * scales[:, None], b * scales
        if wrong:  # the best boundary with its sides exchanged, which unsigned distances prefer
            best = np.argmax(_margins(X, y, W, b))
            W[best], b[best] = 0 - W[best], 0 - b[best]
        margins = np.sort(_margins(X, y, W, b))
        clear = margins[-1] - margins[-2] > 0.05 and np.abs(margins).min() > 0.05
        if clear and np.sum(margins < 0) == wrong:
            return {"X": X, "y": y, "W": W, "b": b}


@inputs("best_separator", group="separating")
def separating(rng, small):
    return _candidates(rng, small, wrong=0)


@inputs("best_separator", group="mixed")
def mixed(rng, small):
    return _candidates(rng, small, wrong=1 if small else 2)


def _worked_example():
    X = np.array([[2.0, 2.0], [4.0, 2.0], [0.0, 1.0], [0.0, 0.0]])
    return {"X": X, "y": np.array([1.0, 1.0, -1.0, -1.0]), "w": np.array([3.0, 4.0]), "b": -10.0}


@picture("signed_distance", "Each distance as a circle's radius. It should just touch the line.")
def distance_picture():
    data = _worked_example()
    return [{name: data[name] for name in ("X", "w", "b")}], data


@picture("canonical_form", "The band between decision values ±1. It should just touch an example.")
def band_picture():
    return [_worked_example()], _worked_example()


@picture("best_separator", "Five candidates for the worked example, with the chosen one in bold.")
def candidates_picture():
    data = {name: _worked_example()[name] for name in ("X", "y")}
    data["W"] = np.array([[3.0, 4.0], [2.0, 1.0], [8.0, -1.0], [0.5, 0.0], [0.0, 2.0]])
    data["b"] = np.array([-10, -3.5, -5, -0.75, -8])
    return [data], data
