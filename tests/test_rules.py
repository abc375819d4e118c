"""The general rules on results that are not arrays."""

import numpy as np
import pytest

from grader._kit.calling import Outcome
from grader._kit.cases import Case, Contract
from grader._kit.compare import Tolerance
from grader._kit.diagnose import diagnose
from grader._kit.show import show

X = np.array([1.0, 2.0, 4.0])
PAIR = {"x": "float[d]", "lam": "float"}


@pytest.mark.parametrize(
    ("returns", "expected", "given", "found"),
    [
        ({"result": "dict"}, {"a": 1.0}, {"a": 1.0, "b": 2.0}, "extra_keys"),
        ({"result": "dict"}, {"a": 1.0, "b": 2.0}, {"a": 1.0}, "missing_keys"),
        ({"result": "dict"}, {"a": 1.0}, {"b": 1.0}, None),
        ({"result": "int"}, 3, 4, "off_by_one"),
        ({"result": "float"}, 3.0, np.array([3.0]), "wrong_shape"),
        (PAIR, (X, 3.0), (3.0, X), "reversed"),
        (PAIR, (X, 3.0), (X, -3.0), "opposite_sign"),
        (PAIR, (X, 3.0), (-X, 6.0), None),
        (PAIR, (X, 3.0), X, "wrong_shape"),
    ],
)
def test_a_rule_fits_or_none_is_given(returns, expected, given, found):
    contract = Contract("task", {}, returns, Tolerance())
    diagnosis = diagnose(contract, [Case({}, expected)], [Outcome(given)])
    assert (diagnosis and diagnosis[0]) == found


def test_a_factor_that_could_be_two_things_is_not_named():
    contract = Contract("task", {"x": "float[n]"}, {"result": "float"}, Tolerance())
    assert diagnose(contract, [Case({"x": X[:2]}, 5.0)], [Outcome(10.0)]) is None
    assert "times n" in diagnose(contract, [Case({"x": X}, 5.0)], [Outcome(15.0)])[1]


def test_a_small_entry_is_shown_and_rounding_noise_is_not():
    assert "1.e-07" in show(np.array([2.0, 1e-7]))
    assert show(np.array([2.0, 1e-16])) == "[2., 0.]"
