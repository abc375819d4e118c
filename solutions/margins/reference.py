"""Distances and margins."""

import numpy as np
from numpy.typing import NDArray


def signed_distance(
    X: NDArray[np.float64], w: NDArray[np.float64], b: float
) -> NDArray[np.float64]:
    return (X @ w + b) / float(np.linalg.norm(w))


def functional_margins(
    X: NDArray[np.float64], y: NDArray[np.float64], w: NDArray[np.float64], b: float
) -> NDArray[np.float64]:
    return y * (X @ w + b)


def margin_width(w: NDArray[np.float64]) -> float:
    return 2 / float(np.linalg.norm(w))


def canonical_form(
    X: NDArray[np.float64], y: NDArray[np.float64], w: NDArray[np.float64], b: float
) -> tuple[NDArray[np.float64], float]:
    least = float(functional_margins(X, y, w, b).min())
    return w / least, b / least


def best_separator(
    X: NDArray[np.float64], y: NDArray[np.float64], W: NDArray[np.float64], b: NDArray[np.float64]
) -> int:
    margins = [np.min(y * signed_distance(X, W[j], b[j])) for j in range(len(W))]
    return int(np.argmax(margins))
