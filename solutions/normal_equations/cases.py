import numpy as np
from shared.regression import MAX_CONDITION, design, normal, squares

from grader.authoring import inputs, objective, picture


@inputs("fit_line")
def points_off_centre(rng, small):
    # With both means well away from 0, the intercept's every term shows.
    n = 4 if small else rng.integers(8, 15)
    x = rng.permutation(n) / 2 + 1 + (0 if small else rng.uniform(-0.2, 0.2, n))
    y = rng.choice([-3, 3]) + rng.choice([-2, -1, 2]) * x + normal(rng, n, small)
    return {"x": x, "y": y.round(1) if small else y}


@inputs("least_squares", group="correlated")
def correlated_columns(rng, small):
    n, d = (4, 2) if small else (rng.integers(8, 15), rng.integers(2, 6))
    while True:
        Phi = design(rng, n, d, small) + 5 * normal(rng, (n, 1), small)
        if np.linalg.cond(Phi) <= MAX_CONDITION:
            return {"Phi": Phi.round(1) if small else Phi, "y": normal(rng, n, small)}


def _features(rng, d, small):
    n = d + 2 if small else rng.integers(9, 15)
    while True:
        X = normal(rng, (n, d), small)
        if np.linalg.cond(np.column_stack([np.ones(n), X])) <= MAX_CONDITION:
            return {"X": X, "y": normal(rng, n, small)}


@inputs("fit_linear", group="ordinary")
def several_features(rng, small):
    return _features(rng, 2 if small else rng.integers(2, 6), small)


@inputs("fit_linear", group="single")
def one_feature(rng, small):
    return _features(rng, 1, small)


@objective("fit_line")
def error_of_line(x, y):
    return squares(np.vander(x, 2, increasing=True), y)


@objective("least_squares")
def error_of_weights(Phi, y):
    return squares(Phi, y)


@objective("fit_linear")
def error_with_bias(X, y):
    return squares(np.column_stack([np.ones(len(X)), X]), y)


@picture("fit_line", "The fitted line, on made-up points")
def line_through_points():
    x = np.arange(1.0, 11.0) / 2
    y = (2 + 0.8 * x + 0.6 * np.random.default_rng(1).standard_normal(10)).round(1)
    return [{"x": x, "y": y}], {"x": x, "y": y}
