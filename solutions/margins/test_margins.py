"""What the drawn cases leave to chance, or leave out."""

import numpy as np
import pytest

from grader.authoring import assert_close


@pytest.mark.task("signed_distance", group="line")
def test_upright_line(student):
    """A vertical line, with a point on it"""
    X = np.array([[1.5, 7.0], [4.0, -1.0], [-2.0, 0.0]])
    assert_close(student.signed_distance(X, np.array([-2.0, 0.0]), 3.0), [0.0, -2.5, 3.5])


@pytest.mark.task("canonical_form", group="shrink")
def test_either_class(student, reference, draw):
    """The nearest example in either class"""
    X, y, w, b = draw().values()
    for args in ((X, y, w, b), (X, -y, -w, -b)):
        assert_close(student.canonical_form(*args), reference.canonical_form(*args))


@pytest.mark.task("best_separator", group="separating")
def test_first_and_last(student, reference, draw):
    """The best candidate first, and last"""
    X, y, W, b = draw().values()
    best = reference.best_separator(X, y, W, b)
    for place in (0, len(b) - 1):
        order = np.roll(np.arange(len(b)), place - best)
        assert_close(student.best_separator(X, y, W[order], b[order]), place)
