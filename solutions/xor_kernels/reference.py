import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]


def is_separable(X: Array, y: Array) -> bool:
    # Wolfe's method finds v, the point nearest the origin in the convex hull of the yᵢ(xᵢ, 1).
    # Either v = (w, b) separates the classes, or v = 0 and their own hulls meet.
    Z = y[:, None] * np.column_stack([X, np.ones(len(y))])
    corners, share = Z[:1], np.ones(1)
    while np.linalg.norm(v := share @ corners) > 1e-6:
        if np.min(Z @ v) > 0:
            return True
        corners, share = np.vstack([corners, Z[np.argmin(Z @ v)]]), np.append(share, 0)
        # While the nearest point of their affine hull lies outside the corners, go towards it
        # until one corner's share runs out, and drop that corner.
        while np.min(target := _nearest_affine(corners)) < 0:
            falling = np.flatnonzero(target < 0)
            steps = share[falling] / (share - target)[falling]
            keep = np.arange(len(share)) != falling[steps.argmin()]
            corners, share = corners[keep], (share + steps.min() * (target - share))[keep]
        share = target
    return False


def _nearest_affine(points: Array) -> Array:
    share = np.linalg.solve(points @ points.T + 1, np.ones(len(points)))
    return share / share.sum()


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
