import numpy as np
import pytest
from shared.regression import finite_differences

from grader.authoring import assert_close


def test_ridge_gradient_is_the_slope_of_the_loss(student, reference, draw):
    """the gradient agrees with finite differences of the loss"""
    args = draw()
    slope = finite_differences(lambda w: reference.ridge_loss(**{**args, "w": w}), args["w"])
    assert_close(student.ridge_gradient(*args.values()), slope)


def test_ridge_fit_is_stationary(student, draw):
    """the gradient of the ridge loss is zero at the fitted weights"""
    Phi, y, lam = draw().values()
    w = np.asarray(student.ridge_fit(Phi, y, lam))
    assert_close(Phi.T @ (Phi @ w) + lam * w, Phi.T @ y, tolerance=1e-4)


@pytest.mark.task("ridge_fit", group="strengths")
def test_no_penalty(student, draw):
    """at λ = 0 the weights are those of least squares"""
    Phi, y, _ = draw().values()
    assert_close(student.ridge_fit(Phi, y, 0.0), np.linalg.lstsq(Phi, y, rcond=None)[0])


@pytest.mark.task("ridge_fit", group="strengths")
def test_shrinkage(student, draw):
    """the weights shrink as λ grows"""
    Phi, y, _ = draw().values()
    weak, strong = (np.linalg.norm(student.ridge_fit(Phi, y, lam)) for lam in (0.5, 5000.0))
    assert 0 < strong < weak / 10


@pytest.mark.task("ridge_fit", group="dependent")
def test_repeated_column(student, reference, draw):
    """two equal columns get equal weights"""
    Phi, y, lam = draw().values()
    Phi[:, -1] = Phi[:, 0]
    assert_close(student.ridge_fit(Phi, y, lam), reference.ridge_fit(Phi, y, lam))


@pytest.mark.task("select_lambda", group="ends")
def test_either_end(student, rng):
    """the first and the last candidate can each win"""
    Phi, y, lams = rng.standard_normal((8, 3)), rng.standard_normal(8), np.array([0.2, 3.0, 40.0])
    # The training targets are best met by the weakest penalty, and zeros by the strongest.
    assert_close(student.select_lambda(Phi, y, Phi, y, lams), 0.2)
    assert_close(student.select_lambda(Phi, y, Phi, np.zeros(8), lams), 40.0)
