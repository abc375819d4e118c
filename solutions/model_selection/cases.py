import numpy as np
from reference import error_curves
from shared.regression import abscissae, clear_winner, design, noisy_wave, normal

from grader.authoring import Formula, inputs, picture

# Ridge, so that an answer which ignores `fit` and runs least squares is wrong. It takes lists too.
RIDGE = (
    "lambda Phi, y: np.linalg.solve("
    "np.transpose(Phi) @ Phi + {lam} * np.eye(len(Phi[0])), np.transpose(Phi) @ y)"
)


def _max_degree(rng, small):
    return 3 if small else int(rng.integers(4, 6))


def _split(rng, small, max_degree, true_degree, m=None):
    """Noisy points on a polynomial."""
    n = 5 if small else rng.integers(10, 15)
    m = m or (6 if small else rng.integers(7, 10))
    x = np.r_[abscissae(rng, n, max_degree, small), abscissae(rng, m, 0, small)]
    y = np.polyval(2 * rng.standard_normal(true_degree + 1), x) + 0.5 * rng.standard_normal(n + m)
    y = y.round(1) if small else y
    points = {"x_train": x[:n], "y_train": y[:n], "x_val": x[n:], "y_val": y[n:]}
    return {**points, "max_degree": max_degree}


@inputs("error_curves", group="ordinary")
def noisy_parabola(rng, small):
    return _split(rng, small, _max_degree(rng, small), 2)


@inputs("error_curves", group="few")
def two_validation_points(rng, small):
    return _split(rng, small, _max_degree(rng, small), 2, m=2)


def _won_by(rng, small, max_degree, winner):
    while True:
        args = _split(rng, small, max_degree, winner)
        if clear_winner(error_curves(**args)[1]) == winner:
            return args


@inputs("select_degree", group="ordinary")
def best_in_the_middle(rng, small):
    top = _max_degree(rng, small)
    return _won_by(rng, small, top, rng.integers(1, top))


@inputs("select_degree", group="ends")
def best_at_an_end(rng, small):
    top = _max_degree(rng, small)
    return _won_by(rng, small, top, rng.choice([0, top]))


@inputs("select_degree", group="large")
def large_targets(rng, small):
    args = best_in_the_middle(rng, small)
    return {**args, "y_train": 1e6 * args["y_train"], "y_val": 1e6 * args["y_val"]}


def _folds(rng, k, size, small):
    n, d = k * size, 2 if small else rng.integers(2, 5)
    fit = Formula(RIDGE.format(lam=rng.integers(1, 6)))
    return {"Phi": design(rng, n, d, small), "y": normal(rng, n, small), "k": int(k), "fit": fit}


@inputs("cross_validate", group="ordinary")
def several_in_a_fold(rng, small):
    k, size = (3, 2) if small else rng.choice([3, 4, 5], 2, replace=False)
    return _folds(rng, k, size, small)


@inputs("cross_validate", group="leave_one_out")
def one_in_a_fold(rng, small):
    return _folds(rng, 4 if small else rng.integers(6, 9), 1, small)


@picture("error_curves", "Training and validation error by degree, on made-up points")
def curves():
    (x_train, y_train), (x_val, y_val) = noisy_wave(10, seed=4), noisy_wave(25, seed=5)
    points = {"x_train": x_train, "y_train": y_train, "x_val": x_val, "y_val": y_val}
    return [{**points, "max_degree": 8}], {}
