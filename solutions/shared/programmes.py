"""Parts of small quadratic programmes: whole numbers in public cases, eighths in hidden ones.

Sums and products of eighths are exact, so a row built from others is exactly dependent on them.
"""

from itertools import combinations

import numpy as np


def grid(rng, small, low, high, shape=None):
    steps = 1 if small else 8
    return rng.integers(low * steps, high * steps, shape, endpoint=True) / steps


def nonzero(rng, small, shape=None):
    """Between 1 and 3 in size, with either sign."""
    return rng.choice([-1, 1], shape) * grid(rng, small, 1, 3, shape)


def curvature(rng, small, d):
    """A Q with no zero entry, and with eigenvalues of 2 or more by diagonal dominance.

    Its diagonal is off the grid. SLSQP stops as soon as two iterates have the same objective,
    which with whole numbers happens by accident in about one problem in a hundred.
    """
    upper = np.triu(rng.choice([-1.0, 1.0], (d, d)), 1)
    extra = rng.uniform(2, 4, d)
    return upper + upper.T + np.diag(d - 1 + (extra.round(2) if small else extra))


def normals(rng, small, m, d):
    """Rows of which any d or fewer are far from dependent."""
    while True:
        G = nonzero(rng, small, (m, d))
        if all(np.linalg.cond(G[list(rows)]) < 6 for rows in combinations(range(m), min(m, d))):
            return G
