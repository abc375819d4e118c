import numpy as np
import pytest

from grader.authoring import assert_close


@pytest.mark.task("polynomial_features", group="extremes")
def test_lowest_degrees(student):
    """degree 0 gives one column and degree 1 gives two, also at x = 0"""
    x = np.array([2.5, 0.0, -1.5])
    assert_close(student.polynomial_features(x, 0), np.ones((3, 1)))
    assert_close(student.polynomial_features(x, 1), np.column_stack([np.ones(3), x]))


def test_quadratic_features_of_one_feature(student, rng):
    """one feature gives the columns of a parabola"""
    x = rng.standard_normal(4)
    assert_close(student.quadratic_features(x[:, None]), np.vander(x, 3, increasing=True))


def test_fit_polynomial_recovers_weights(student, reference, draw, rng):
    """points on a polynomial give back its weights"""
    x, _, degree = draw().values()
    w = rng.standard_normal(degree + 1)
    assert_close(student.fit_polynomial(x, reference.predict_polynomial(x, w), degree), w)


@pytest.mark.task("fit_polynomial", group="extremes")
def test_constant_fit(student, draw):
    """the best polynomial of degree 0 is the mean"""
    x, y, _ = draw().values()
    assert_close(student.fit_polynomial(x, y, 0), [y.mean()])


def test_predict_polynomial_with_one_weight(student, draw):
    """a single weight gives a constant"""
    x, w = draw().values()
    assert_close(student.predict_polynomial(x, w[:1]), np.full(len(x), w[0]))
