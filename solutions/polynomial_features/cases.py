import numpy as np
from shared.regression import abscissae, noisy_wave, normal, squares

from grader.authoring import inputs, objective, picture


def _points(rng, n, degree, small):
    x = abscissae(rng, n, degree, small)
    return {"x": x, "y": normal(rng, n, small), "degree": int(degree)}


@inputs("fit_polynomial", group="ordinary")
def more_points_than_weights(rng, small):
    n, degree = (5, 2) if small else (rng.integers(8, 15), rng.integers(2, 6))
    return _points(rng, n, degree, small)


@inputs("fit_polynomial", group="extremes")
def as_many_points_as_weights(rng, small):
    degree = 2 if small else rng.integers(3, 5)
    return _points(rng, degree + 1, degree, small)


@objective("fit_polynomial")
def error_of_polynomial(x, y, degree):
    return squares(np.vander(x, degree + 1, increasing=True), y)


@picture("fit_polynomial", "Fits of three degrees to made-up points")
def fitted_curves():
    x, y = noisy_wave(10, seed=4)
    degrees, grid = [1, 3, 8], np.linspace(-1.05, 1.05, 71)
    basis = np.vander(grid, 10, increasing=True).round(5)
    data = {"x": x, "y": y, "degrees": degrees, "grid": grid, "basis": basis}
    return [{"x": x, "y": y, "degree": degree} for degree in degrees], data
