"""What the drawn cases leave to chance, or leave out."""

import numpy as np
import pytest

from grader.authoring import assert_close


@pytest.mark.task("lagrangian", group="several")
def test_zero_multiplier(student, reference, draw):
    """A multiplier of zero"""
    args = draw()
    args["lam"][0] = 0
    assert_close(student.lagrangian(*args.values()), reference.lagrangian(**args))


@pytest.mark.task("minimize_on_sphere", group="sphere")
def test_zero_coefficient(student, reference, draw):
    """A c whose first entry is zero"""
    args = draw()
    args["c"][0] = 0
    answer = student.minimize_on_sphere(*args.values())
    assert_close(answer, reference.minimize_on_sphere(**args), tolerance=0.01)


@pytest.mark.task("minimize_on_sphere", group="circle")
def test_small_circle(student, reference):
    """A radius below 1"""
    args = np.array([-3.0, 2.0]), 0.75
    answer = student.minimize_on_sphere(*args)
    assert_close(answer, reference.minimize_on_sphere(*args), tolerance=0.01)


@pytest.mark.task("solve_equality_qp", group="several")
def test_one_feasible_point(student, reference, cases, rng):
    """As many constraints as variables"""
    args = cases.planted(rng, small=False, m=3, d=3)
    answer = student.solve_equality_qp(*args.values())
    assert_close(answer, reference.solve_equality_qp(**args), tolerance=0.01)
