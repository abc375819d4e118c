import numpy as np
from reference import polynomial_kernel, rbf_kernel, solve_soft_dual
from shared import svm_certificate, svm_data

from grader.authoring import certificate, inputs, picture

CORNERS = np.array([[1.0, 1.0], [-1.0, -1.0], [1.0, -1.0], [-1.0, 1.0]])
XOR = np.array([-1.0, -1.0, 1.0, 1.0])
# Points keep their distance on this grid, so the RBF kernel matrix is well conditioned.
GRID = np.array([(a, b) for a in (-1.5, -0.5, 0.5, 1.5) for b in (-1.5, -0.5, 0.5, 1.5)])


@inputs("is_separable")
def either(rng, small):
    if rng.random() < 0.2:
        X, y = CORNERS + rng.uniform(-0.3, 0.3, (4, 2)) + rng.uniform(-1, 1, 2), XOR
    else:
        # One point, deep inside the larger class, decides. So no size or average tells the answer.
        X, y = _awkward(rng, small)
        larger = np.sign(y.sum()) or 1.0
        X = np.vstack([X, X[y == larger].mean(axis=0)])
        y = np.append(y, larger if rng.random() < 0.7 else -larger)
    order = rng.permutation(len(y))
    return {"X": X[order].round(2), "y": y[order]}


def _awkward(rng, small):
    """Separable data, often in a way that a shortcut misses."""
    X, y = svm_data.separable(rng, 2 if small else rng.integers(2, 4), small=True)
    towards = X[y > 0].mean(axis=0) - X[y < 0].mean(axis=0)
    if rng.random() < 0.5:  # a w without negative entries may do
        X, towards = X * np.sign(towards), np.abs(towards)
    if rng.random() < 0.5:  # the gap no longer passes the origin
        X = X + towards / np.linalg.norm(towards)
    if not small and rng.random() < 0.5:  # far points drag a boundary that is fitted to them all
        far = np.vstack([X[y > 0] + 2.5 * towards, X[y > 0] + 3.5 * towards])
        X, y = np.vstack([X, far]), np.append(y, np.ones(len(far)))
    return X, y


def _xor(rng, n):
    X = rng.permutation(GRID)[:n] + rng.uniform(-0.15, 0.15, (n, 2))
    return X, -np.sign(X[:, 0] * X[:, 1])


def _flipped(rng, n):
    """(K, y, C) where some multipliers stop at C, and at least two lie well inside the bounds."""
    while True:
        X, y = _xor(rng, n)
        y[: n // 6] *= -1
        if abs(y.sum()) > n / 3 or not y.sum():
            continue
        K = rbf_kernel(X, X, rng.uniform(0.6, 0.9))
        C = round(0.65 * solve_soft_dual(K, y, 100.0).max(), 1)
        lam = solve_soft_dual(K, y, C)
        if C > 1.4 and np.sum((lam > 0.1 * C) & (lam < 0.9 * C)) >= 2:
            return K, y, float(C)


@inputs("solve_soft_dual", group="overlap")
def overlap(rng, small):
    K, y, C = _flipped(rng, 6 if small else rng.integers(12, 16))
    return {"K": K.round(2) if small else K, "y": y, "C": C}


@inputs("solve_soft_dual", group="large_bound")
def large_bound(rng, small):
    return {**overlap(rng, small), "C": float(rng.integers(30, 60))}


@inputs("solve_soft_dual", group="many_optima")
def many_optima(rng):
    if rng.random() < 0.5:  # three examples occur twice
        K, y, C = _flipped(rng, 11)
        rows = rng.permutation(np.append(np.arange(11), np.argsort(solve_soft_dual(K, y, C))[5:8]))
        return {"K": K[np.ix_(rows, rows)], "y": y[rows], "C": C}
    # Eight points on the margins x₁x₂ = ±0.5, which is more than six features need, and two beyond.
    stretch = rng.uniform(0.9, 1.1, 2)
    corners = [CORNERS * [stretch[0], 0.5 / stretch[0]], CORNERS * [0.5 / stretch[1], stretch[1]]]
    X = rng.permutation(np.vstack([*corners, CORNERS[1:3] * rng.uniform(0.9, 1, (2, 2))]))
    return {"K": polynomial_kernel(X, X, 2), "y": -np.sign(X[:, 0] * X[:, 1]), "C": 2.5}


@certificate("solve_soft_dual")
def optimal(answer, expected, K, y, C):
    yield from svm_certificate.conditions(
        expected, K, y, bound=C, features=K, effect="the vector K(λ∘y)"
    )


def _pinwheel():
    """A quarter turn swaps the classes, so b = 0 and the plot need not compute it."""
    quadrant = np.array([[0.4, 0.6], [1.3, 0.4], [0.6, 1.5], [1.2, 1.1]])
    turned = quadrant[:, ::-1] * [-1, 1]
    return np.vstack([quadrant, -quadrant, turned, -turned]), np.repeat([-1.0, 1.0], 8)


@picture(
    "xor_features", "Made-up XOR data in the first and third features, where a line splits it."
)
def lifted():
    X, y = _pinwheel()
    return [{"X": X}], {"y": y}


@picture(
    "solve_soft_dual",
    "The boundary and margins from an RBF kernel, on made-up XOR data. A ring's area shows λ.",
)
def regions():
    X, y = _pinwheel()
    # The plot is public, so it gets the kernel's values and not the means to compute them.
    axis = np.linspace(-2.2, 2.2, 22)
    grid = np.stack(np.meshgrid(axis, axis), axis=-1).reshape(-1, 2)
    data = {"X": X, "y": y, "axis": axis, "kernel": rbf_kernel(grid, X, 0.5).round(3)}
    return [{"K": rbf_kernel(X, X, 0.5), "y": y, "C": 4.0}], data
