import numpy as np
import pytest

from grader.authoring import assert_close


def test_error_curves_training_falls(student, draw):
    """the training error starts at the variance of y, and never rises with the degree"""
    args = draw()
    training = np.asarray(student.error_curves(*args.values())[0])
    assert_close(training[0], args["y_train"].var())
    assert np.all(np.diff(training) <= 1e-6 * training[0])


@pytest.mark.task("select_degree", group="ends")
def test_either_end(student, draw):
    """degree 0 and max_degree can each win"""
    x, y, *_ = draw().values()
    # Degree 0 predicts the mean, and only the cubic can follow x³.
    assert_close(student.select_degree(x, y, x[:5], np.full(5, y.mean()), 3), 0)
    assert_close(student.select_degree(x, x**3, x[:5], x[:5] ** 3, 3), 3)


def test_cross_validate_uses_the_given_fit(student, draw, rng):
    """if fit always returns the same weights, the result is their MSE on all the rows"""
    Phi, y, k, _ = draw().values()
    w = rng.standard_normal(Phi.shape[1])
    assert_close(student.cross_validate(Phi, y, k, lambda Phi, y: w), np.mean((Phi @ w - y) ** 2))
