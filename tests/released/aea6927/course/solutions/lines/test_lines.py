import pytest

from grader.authoring import assert_close, fail


def test_centre_ignores_a_shift(student, draw, rng):
    """Moving every point alike changes nothing."""
    X = draw()["X"]
    assert_close(student.centre(X + rng.uniform(1, 2)), student.centre(X))


@pytest.mark.task("centre", group="wide")
def test_one_point(student, draw):
    """A single point keeps its shape."""
    X = draw()["X"][:1]
    if len(student.centre(X)) != 1:
        fail("One point gives one row.")
