import numpy as np

from grader.authoring import assert_close


def test_fit_line_through_two_points(student, rng):
    """the line through two points meets both"""
    x, w0, w1 = np.array([-1.0, 2.0]), *rng.uniform(1, 3, 2)
    assert_close(student.fit_line(x, w0 + w1 * x), (w0, w1))


def test_least_squares_residual(student, draw):
    """the residual is orthogonal to every column"""
    Phi, y = draw().values()
    w = np.asarray(student.least_squares(Phi, y))
    assert_close(Phi.T @ (Phi @ w), Phi.T @ y, tolerance=1e-4)


def test_least_squares_exact_fit(student, draw, rng):
    """targets without noise give back the weights that made them"""
    Phi, _ = draw().values()
    w = rng.standard_normal(Phi.shape[1])
    assert_close(student.least_squares(Phi, Phi @ w), w)


def test_fit_linear_shifted_targets(student, reference, draw):
    """adding a constant to the targets changes only the bias"""
    X, y = draw().values()
    w = reference.fit_linear(X, y)
    assert_close(student.fit_linear(X, y + 5), np.r_[w[0] + 5, w[1:]])
