import numpy as np
from shared import svm_data
from svm_dual.reference import solve_dual

from grader.authoring import inputs, picture


def _noise(rng, size):
    """What an interior-point solver leaves for zero: above 1e-8, and below 1e-6."""
    return rng.integers(3, 20, size) * 1e-8


def _shuffled(rng, support, rest, small):
    """The support vectors are neither first, nor in order of size."""
    lam = np.concatenate([support.round(3) if small else support, rest])
    while True:
        lam = rng.permutation(lam)
        steps = np.diff(lam[lam > rest.max()])
        if lam[0] <= rest.max() and steps.min() < 0 < steps.max():
            return lam


@inputs("support_indices", group="ordinary")
def from_a_solver(rng, small):
    support = np.cumsum(rng.uniform(0.3, 1, 3 if small else rng.integers(3, 6)))
    rest = np.append(_noise(rng, 2 if small else rng.integers(5, 12)), 0)
    return {"lam": _shuffled(rng, support, rest, small)}


@inputs("support_indices", group="any_scale")
def any_scale(rng, small):
    # One entry on each side of the threshold, both clear of it.
    support = np.array(
        [1, rng.uniform(0.4, 0.9), rng.uniform(0.4, 0.9), rng.uniform(1.7, 1.9) / 1e3]
    )
    rest = np.append(rng.uniform(5.5e-4, 6e-4), np.zeros(1 if small else rng.integers(5, 12)))
    scale = 1e4 if small else rng.choice([1e-7, 1e4])
    return {"lam": _shuffled(rng, support, rest, small) * scale}


@inputs("weights")
def solved(rng, small):
    X, y = svm_data.separable(rng, 2 if small else rng.integers(2, 4), small)
    lam = solve_dual(X, y)
    return {"lam": np.where(lam > 1e-9, lam, _noise(rng, len(y))), "X": X, "y": y}


@inputs("bias")
def none_at_the_ends(rng, small):
    """Neither the first example nor the last is a support vector."""
    while True:
        args = solved(rng, small)
        if args["lam"][-1] < 1e-3:
            return args


@inputs("bias", group="large")
def large_coordinates(rng):
    """The multipliers are around 1e-4. The zeros stay above 1e-8, so they must be few."""
    lam, X, y = none_at_the_ends(rng, small=True).values()
    noise = rng.integers(11, 14, len(y)) * 1e-9
    return {"lam": np.where(lam > 1e-3, lam / 150**2, noise), "X": 150 * X, "y": y}


@inputs("bias", group="small")
def small_coordinates(rng, small):
    """What a solver leaves for zero grows with the multipliers, to around 1e-3."""
    lam, X, y = none_at_the_ends(rng, small).values()
    return {"lam": lam * 100**2, "X": X / 100, "y": y}


@inputs("decision_function")
def new_points(rng, small):
    model = solved(rng, small)
    X_new = rng.normal(size=(4 if small else 5, model["X"].shape[1])).round(1 if small else 6)
    b = round(rng.uniform(0.5, 2) * rng.choice([-1, 1]), 2)
    return {"X_new": X_new, **model, "b": float(b)}


def fit_and_predict(rng, d, small=False):
    X, y = svm_data.separable(rng, d, small)
    lam = solve_dual(X, y)
    w, k = X.T @ (lam * y), lam.argmax()
    b = y[k] - X[k] @ w
    # Two of these lie between the boundary and wᵀx = 0, where forgetting b changes the label.
    wanted = rng.permutation([0.4 * b, 0.6 * b, -0.5 * b, *rng.uniform(1, 3, 2) * [-1, 1]])
    X_new = rng.normal(size=(len(wanted), d))
    X_new += np.outer(wanted - X_new @ w - b, w) / (w @ w)
    return {"X": X, "y": y, "X_new": X_new.round(2) if small else X_new}


@inputs("HardMarginSVM")
def plane(rng, small):
    return fit_and_predict(rng, 2, small)


@inputs("HardMarginSVM", group="space")
def space(rng, small):
    return fit_and_predict(rng, 3, small)


@picture("HardMarginSVM", "The boundary, its margins and the support vectors, on made-up data.")
def boundary():
    data = plane(np.random.default_rng(3), small=False)
    return [data], {"X": data["X"], "y": data["y"]}
