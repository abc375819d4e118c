import numpy as np

from grader.authoring import Condition, certificate, inputs, picture


@inputs("fit_line")
def noisy_line(rng, small):
    x = rng.uniform(1, 5, size=3 if small else 12).round(2)
    return {"x": x, "y": (2 * x + 3 + rng.normal(size=x.size)).round(2)}


@certificate("normal")
def at_right_angles(answer, expected, v):
    yield Condition("not_orthogonal", abs(answer @ v), 1e-6, "Its product with v is {size}.")
    yield Condition("not_unit", abs(answer @ answer - 1), 1e-6, "Its length is not 1.")
    yield Condition("clockwise", -(answer @ expected), 0, "It is turned clockwise.")


@picture("fit_line", "Your line through four points.")
def four_points():
    points = {"x": np.array([0.0, 1.0, 2.0, 3.0]), "y": np.array([3.0, 3.5, 5.0, 5.5])}
    return [points], points
