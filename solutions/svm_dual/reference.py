import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]


def primal_qp(X: Array, y: Array) -> tuple[Array, Array, Array, Array]:
    n, d = X.shape
    Q = np.diag(np.append(np.ones(d), 0))
    G = -y[:, None] * np.column_stack([X, np.ones(n)])
    return Q, np.zeros(d + 1), G, -np.ones(n)


def gram_matrix(X: Array) -> Array:
    return X @ X.T


def dual_objective(lam: Array, X: Array, y: Array) -> float:
    signed = lam * y
    return float(lam.sum() - signed @ gram_matrix(X) @ signed / 2)


def solve_dual(X: Array, y: Array) -> Array:
    # SMO on a = λ∘y. Raising one entry and lowering another by as much keeps Σa = 0.
    K = gram_matrix(X)
    a = np.zeros(len(y))
    low, high = np.where(y > 0, 0, -np.inf), np.where(y > 0, np.inf, 0)
    for _ in range(100_000):
        slope = y - K @ a
        i = np.where(a < high, slope, -np.inf).argmax()
        j = np.where(a > low, slope, np.inf).argmin()
        gain = slope[i] - slope[j]
        if gain < 1e-12:  # no pair can improve: the KKT conditions hold
            break
        step = min(gain / np.sum((X[i] - X[j]) ** 2), high[i] - a[i], a[j] - low[j])
        a[i] += step
        a[j] -= step
    return np.abs(a)
