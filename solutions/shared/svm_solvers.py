"""Ways that students solve the dual, for the other right answers and the mistakes.

Each solver maximises Σλ − ½(λ∘y)ᵀK(λ∘y) subject to 0 ≤ λ ≤ C and, by default, Σλy = 0.
"""

import numpy as np


def slsqp(K, y, C=None):
    """At its defaults, with numerical derivatives."""
    from scipy.optimize import minimize

    Q = np.outer(y, y) * K
    return minimize(
        lambda lam: lam @ Q @ lam / 2 - lam.sum(),
        np.zeros(len(y)),
        method="SLSQP",
        bounds=[(0, C)] * len(y),
        constraints={"type": "eq", "fun": lambda lam: lam @ y},
    ).x


def smo(K, y, C=np.inf, tolerance=1e-3):
    """Platt's update on the pair that breaks the KKT conditions most."""
    lam, errors = np.zeros(len(y)), -y
    for _ in range(5000):
        i = np.where(np.where(y > 0, lam < C, lam > 0), errors, np.inf).argmin()
        j = np.where(np.where(y > 0, lam > 0, lam < C), errors, -np.inf).argmax()
        if errors[j] - errors[i] < tolerance:
            break
        room = (C - lam[i] if y[i] > 0 else lam[i]), (lam[j] if y[j] > 0 else C - lam[j])
        step = min((errors[j] - errors[i]) / max(K[i, i] + K[j, j] - 2 * K[i, j], 1e-12), *room)
        lam[i] += y[i] * step
        lam[j] -= y[j] * step
        errors = errors + step * (K[i] - K[j])
    return lam


def projected_gradient(K, y, C=1e6, steps=1000):
    """Plain steps of 1/L. Stops early only once it has stopped moving."""
    Q = np.outer(y, y) * K
    rate = 1 / np.linalg.eigvalsh(Q)[-1]
    lam = np.zeros(len(y))
    for _ in range(steps):
        lam, before = _project(lam + rate * (1 - Q @ lam), y, C), lam
        if np.abs(lam - before).max() < 1e-4 * rate:
            break
    return lam


def _project(point, y, C):
    """The nearest feasible λ is clip(point + t·y), and its Σλy is piecewise linear in t."""
    knots = np.sort(np.concatenate([-point * y, (C - point) * y]))
    balance = (point + knots[:, None] * y).clip(0, C) @ y
    return (point + np.interp(0, balance, knots) * y).clip(0, C)


def without_equality(K, y, C=np.inf):
    """Only the bounds: exact steps along the coordinate that can gain most."""
    Q = np.outer(y, y) * K
    lam, curvature = np.zeros(len(y)), Q.diagonal()
    for _ in range(5000):
        moves = (lam + (1 - Q @ lam) / curvature).clip(0, C) - lam
        i = np.abs(moves).argmax()
        if abs(moves[i]) < 1e-4:
            break
        lam[i] += moves[i]
    return lam


def wolfe(Z):
    """Whether some v has Zv > 0. Exact, and quick however thin the set of such v is.

    Wolfe's method finds the point of the rows' convex hull that is nearest the origin. Either that
    point is such a v, or it is the origin and there is none.
    """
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


def _nearest_affine(points):
    share = np.linalg.solve(points @ points.T + 1, np.ones(len(points)))
    return share / share.sum()
