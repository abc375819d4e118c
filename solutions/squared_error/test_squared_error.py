import numpy as np
from shared.regression import finite_differences

from grader.authoring import assert_close


def test_add_bias_to_one_value(student, rng):
    """one example with one feature"""
    value = rng.standard_normal()
    assert_close(student.add_bias(np.array([[value]])), [[1.0, value]])


def test_predict_at_the_origin(student, draw):
    """where every feature is zero, the prediction is the bias"""
    X, w = draw().values()
    assert_close(student.predict(np.zeros_like(X), w), np.full(len(X), w[0]))


def test_sse_of_opposite_errors(student, rng):
    """errors of opposite sign do not cancel"""
    y = rng.standard_normal(2)
    assert_close(student.sse(y, y + np.array([3, -3])), 18.0)


def test_mse_of_repeated_data(student, reference, draw):
    """repeating every example leaves the mean unchanged"""
    y, y_hat = draw().values()
    assert_close(student.mse(np.tile(y, 3), np.tile(y_hat, 3)), reference.mse(y, y_hat))


def test_sse_gradient_is_the_slope(student, reference, draw):
    """the gradient agrees with finite differences of the SSE"""
    Phi, y, w = draw().values()
    slope = finite_differences(lambda v: reference.sse(y, Phi @ v), w)
    assert_close(student.sse_gradient(Phi, y, w), slope)


def test_sse_gradient_of_a_perfect_fit(student, draw):
    """the gradient is zero where the fit is perfect"""
    Phi, _, w = draw().values()
    assert_close(student.sse_gradient(Phi, Phi @ w, w), np.zeros_like(w), absolute_tolerance=1e-4)
