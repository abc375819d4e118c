import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]


def is_separable(X: Array, y: Array) -> bool:
    return has_solution(y[:, None] * np.column_stack([X, np.ones(len(y))]))


def has_solution(Z: Array) -> bool:
    """Whether some v has Zv ≥ 1, by the method of Ho and Kashyap."""
    # Project in turn onto the vectors ≥ 1 and onto the vectors Zv. Both sets are convex, so this
    # approaches a common point if there is one, and otherwise comes to rest where they are nearest.
    projection = Z @ np.linalg.pinv(Z)
    margins = np.zeros(len(Z))
    while margins.min() < 0.5:  # once all are positive, a multiple of v will do
        margins, before = projection @ np.maximum(margins, 1), margins
        # If there is a solution v, every step is at least 0.5 / ‖Zv‖ long.
        if np.linalg.norm(margins - before) < 1e-4:
            return False
    return True


def xor_features(X: Array) -> Array:
    return np.column_stack([X, X[:, 0] * X[:, 1]])


def polynomial_kernel(A: Array, B: Array, degree: int) -> Array:
    return (1 + A @ B.T) ** degree


def rbf_kernel(A: Array, B: Array, gamma: float) -> Array:
    return np.exp(-gamma * np.sum((A[:, None] - B) ** 2, axis=2))


def solve_soft_dual(K: Array, y: Array, C: float) -> Array:
    # SMO on a = λ∘y. Raising one entry and lowering another by as much keeps Σa = 0.
    a = np.zeros(len(y))
    low, high = np.minimum(C * y, 0), np.maximum(C * y, 0)
    for _ in range(100_000):
        slope = y - K @ a
        i = np.where(a < high, slope, -np.inf).argmax()
        j = np.where(a > low, slope, np.inf).argmin()
        gain = slope[i] - slope[j]
        if gain < 1e-12:  # no pair can improve: the KKT conditions hold
            break
        room = min(high[i] - a[i], a[j] - low[j])
        curvature = K[i, i] + K[j, j] - 2 * K[i, j]
        step = gain / curvature if gain < room * curvature else room
        a[i] += step
        a[j] -= step
    return np.abs(a)
