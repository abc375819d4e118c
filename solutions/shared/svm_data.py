"""Made-up separable data, built around a known optimum so that every fair solver reaches it.

On random clusters a point may lie just beyond the margin. Solvers then disagree on whether it is
a support vector, and slow ones miss w. Here each point is on the margin or well clear of it.
"""

import numpy as np

# Where the support vectors of the larger side lie along the margin, by dimension.
_SIMPLEX = {2: [[-1.0], [1.0]], 3: [[1.2, 0.0], [-0.6, 1.04], [-0.6, -1.04]]}


def separable(rng, d=2, small=False):
    """(X, y) with d + 1 support vectors, each multiplier above a quarter of the largest."""
    share = rng.uniform(0.85, 1.15, d)
    facing = np.array(_SIMPLEX[d]) * rng.uniform(0.8, 1.2, (d, 1))
    # The lone support vector faces this weighted mean, so the weights are the others' multipliers.
    lone = share @ facing / share.sum()
    return _around(rng, [lone], facing, small)


def many_optima(rng):
    """(X, y) in the plane for which λ is not unique: too many points on the margin, one twice."""
    near = rng.uniform(0.4, 0.7, (2, 1)) * [[-1], [1]]
    far = rng.uniform(1.0, 1.4, (2, 1)) * [[-1], [1]]
    return _around(rng, near, np.vstack([far, far[:1]]), small=False)


def _around(rng, first, second, small):
    """Adds other points to two classes' support vectors, given by their place along the margin."""
    d = len(first[0]) + 1
    counts = (1, 3) if small else (rng.integers(5, 8), rng.integers(12, 16))
    margins = [
        np.ones(len(first)),
        -np.ones(len(second)),
        rng.uniform(1.5, 2.5, counts[0]),
        -rng.uniform(1.5, 4.0, counts[1]),
    ]
    along = [
        first,
        second,
        rng.uniform(-0.8, 0.8, (counts[0], d - 1)),
        rng.uniform(-1.4, 1.4, (counts[1], d - 1)),
    ]
    decision = np.concatenate(margins) * rng.choice([-1, 1])
    half_width, b = rng.uniform(0.3, 0.4), rng.uniform(0.4, 0.7) * rng.choice([-1, 1])
    X = np.column_stack([(decision - b) * half_width, np.vstack(along)]) @ _rotation(rng, d)
    order = _order(rng, decision)
    return (X.round(2) if small else X)[order], np.sign(decision)[order]


def _rotation(rng, d):
    """Its first row is the direction of w, which stays clear of every axis."""
    normal = rng.uniform(0.5, 1, d) * rng.choice([-1, 1], d)
    basis, _ = np.linalg.qr(np.column_stack([normal, rng.normal(size=(d, d - 1))]))
    return basis.T * rng.choice([-1, 1])


def _order(rng, decision):
    """Row 0 is no support vector and differs in label from the first one, so misusing it shows."""
    while True:
        order = rng.permutation(len(decision))
        shuffled = decision[order]
        if abs(shuffled[0]) > 1 and shuffled[0] * shuffled[np.abs(shuffled) == 1][0] < 0:
            return order


def labelled(rng, small):
    """(X, y) with no structure, for formulas that hold for any data."""
    n, d = (4, 2) if small else (rng.integers(8, 15), rng.integers(2, 6))
    X = rng.normal(size=(n, d))
    return X.round(1) if small else X, rng.permutation(np.resize([1.0, -1.0, -1.0], n))
