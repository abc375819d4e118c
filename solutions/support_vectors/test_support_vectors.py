import numpy as np
import pytest

from grader.authoring import assert_close, fail


def test_support_indices_with_negative_zeros(student):
    """zeros that a solver left slightly negative"""
    assert_close(
        student.support_indices(np.array([2.0, -1e-9, 0.0, 1.5, 0.5])), np.array([0, 3, 4])
    )


@pytest.mark.task("HardMarginSVM", group="estimator")
def test_refit(student, cases, rng):
    """fit returns self, and a second fit forgets the first"""
    first, second = cases.plane(rng, small=True), cases.plane(rng, small=False)
    model = student.HardMarginSVM()
    if model.fit(first["X"], first["y"]) is not model:
        fail("fit must return self, so that calls can be chained: fit(X, y).predict(X).")
    model.fit(second["X"], second["y"])
    new = student.HardMarginSVM()
    new.fit(second["X"], second["y"])
    assert_close((model.w_, model.b_), (new.w_, new.b_), 0.02, 0.012)


@pytest.mark.task("HardMarginSVM", group="estimator")
def test_values_after_a_refit(student, reference, cases, rng):
    """w_, b_, support_ and the labels are right on further data"""
    first, second = cases.plane(rng, small=True), cases.plane(rng, small=False)
    model = student.HardMarginSVM()
    model.fit(first["X"], first["y"])
    model.fit(second["X"], second["y"])
    right = reference.HardMarginSVM().fit(second["X"], second["y"])
    assert_close((model.w_, model.b_), (right.w_, right.b_), 0.01, 0.006)
    assert_close(model.support_, right.support_)
    assert_close(model.predict(second["X_new"]), right.predict(second["X_new"]))
