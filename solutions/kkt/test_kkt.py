"""What the drawn cases leave to chance, or leave out."""

from itertools import combinations

import numpy as np
import pytest

from grader.authoring import assert_close, fail


def check_sets(student, cases, rng, sizes):
    for size in sizes:
        for broken in map(set, combinations(cases.CONDITIONS, size)):
            args = cases.breaking(rng, False, broken)
            assert_close(student.kkt_violations(*args.values()), broken)


@pytest.mark.task("kkt_violations", group="single")
def test_each_condition(student, cases, rng):
    """The optimum, and each condition broken alone"""
    check_sets(student, cases, rng, [0, 1])


@pytest.mark.task("kkt_violations", group="several")
def test_each_pair(student, cases, rng):
    """Each pair of conditions, and all four"""
    check_sets(student, cases, rng, [2, 4])


@pytest.mark.task("kkt_violations", group="tolerance")
def test_default_tolerance(student, cases, rng):
    """The default tol"""
    for broken in (set(), set(cases.CONDITIONS)):
        args = cases.blurred(rng, cases.breaking(rng, False, broken, by=2e-5))
        del args["tol"]
        assert_close(student.kkt_violations(*args.values()), broken)


@pytest.mark.task("kkt_cases", group="left_out")
def test_dependent_sets(student, reference, cases, rng):
    """Sets with dependent rows are left out"""
    args = cases.dependent(rng, small=False)
    found, wanted = student.kkt_cases(*args.values()), reference.kkt_cases(**args)
    if isinstance(found, dict) and found.keys() > wanted.keys():
        fail(
            "Some of your active sets have linearly dependent rows. Rounding often hides from "
            "solve that a system is singular. What can you test before solving?"
        )


@pytest.mark.task("kkt_cases", group="left_out")
def test_remaining_sets(student, reference, cases, rng):
    """Every other set is there, with the right x and λ"""
    args = cases.dependent(rng, small=False)
    found, wanted = student.kkt_cases(*args.values()), reference.kkt_cases(**args)
    assert_close(found, wanted, tolerance=0.01, absolute_tolerance=0.005)


def check_optimum(student, reference, *problem):
    answer, expected = student.solve_qp(*problem), reference.solve_qp(*problem)
    assert_close(answer, expected, tolerance=0.01, absolute_tolerance=0.005)


@pytest.mark.task("solve_qp", group="ordinary")
def test_interior(student, reference, cases, rng, draw):
    """An optimum at which no constraint is active"""
    check_optimum(student, reference, *cases.planted(rng, False, draw()["G"], []).values())


@pytest.mark.task("solve_qp", group="ordinary")
def test_feasible_is_not_enough(student, reference):
    """Feasible cases both before and after the optimum"""
    G, h = np.array([[-1.0, 0.0], [1.0, 1.0], [0.0, -1.0]]), np.array([3.0, 2.0, 1.0])
    check_optimum(student, reference, 2.3 * np.eye(2), np.array([-4.0, -6.0]), G, h)
