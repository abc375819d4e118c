"""Type, then shape, then values. The expected value's structure says what to look for."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

Kind = Literal["same", "type", "shape", "keys", "nan", "value"]
_NUMBER_KINDS = "biuf"
_MAX_DEPTH = 32


@dataclass(frozen=True)
class Tolerance:
    relative: float = 1e-6  # of the largest expected entry, so that zeros need not be exact
    absolute: float = 1e-9


@dataclass(frozen=True)
class Difference:
    kind: Kind
    error: float = np.inf  # in units of the tolerance, where values were compared

    @property
    def passed(self) -> bool:
        return self.kind == "same"


def compare(actual: Any, expected: Any, tolerance: Tolerance) -> Difference:
    if _are_like_floats(actual, expected) and (
        found := _compare_finite(actual, expected, tolerance)
    ):
        return found
    if isinstance(expected, dict):
        if not isinstance(actual, dict):
            return Difference("type")
        if actual.keys() != expected.keys():
            return Difference("keys")
        return _worst(compare(actual[key], expected[key], tolerance) for key in expected)
    if isinstance(expected, set | frozenset):
        return _compare_sets(actual, expected)
    if expected is None or isinstance(expected, str):
        if not isinstance(actual, str if isinstance(expected, str) else type(None)):
            return Difference("type")
        return _exactly(expected == actual)
    numbers = as_numbers(expected)
    # A tuple's parts are different quantities, so each is held to its own scale.
    if numbers is None or isinstance(expected, tuple):
        return _compare_parts(actual, expected, tolerance)
    return _compare_numbers(as_numbers(actual), numbers, tolerance)


def _are_like_floats(actual: Any, expected: Any) -> bool:
    if type(actual) is type(expected) is np.ndarray:
        same_form = actual.shape == expected.shape and actual.dtype == expected.dtype == float
        return bool(same_form and actual.size)
    return isinstance(actual, float) and isinstance(expected, float)


def _compare_finite(actual: Any, expected: Any, tolerance: Tolerance) -> Difference | None:
    """The usual case, quickly. None if a NaN, an infinity or a tolerance of 0 needs more care."""
    if isinstance(expected, float):
        gap, scale = abs(float(actual) - float(expected)), abs(float(expected))
    else:
        with np.errstate(all="ignore"):
            gap, scale = float(abs(actual - expected).max()), float(abs(expected).max())
    allowed = tolerance.absolute + tolerance.relative * scale
    if not (gap < np.inf and allowed > 0):
        return None
    return Difference("same" if gap <= allowed else "value", gap / allowed)


def as_numbers(value: Any) -> NDArray[Any] | None:
    """A plain array of real numbers, or None. Subclasses lose their own idea of equality."""
    if not _is_numeric(value, _MAX_DEPTH):
        return None
    try:
        array = np.asarray(value)
    except ValueError:  # ragged
        return None
    return array if array.dtype.kind in _NUMBER_KINDS else None


def _is_numeric(value: Any, depth: int) -> bool:
    if isinstance(value, list | tuple):
        return depth > 0 and all(_is_numeric(item, depth - 1) for item in value)
    return isinstance(value, int | float | np.generic | np.ndarray)


def _items(value: Any) -> list[Any] | None:
    if isinstance(value, np.ndarray):
        return list(np.asarray(value)) if value.ndim else None
    return list(value) if isinstance(value, list | tuple) else None


def _compare_parts(actual: Any, expected: Any, tolerance: Tolerance) -> Difference:
    parts, wanted = _items(actual), _items(expected)
    if wanted is None:
        raise TypeError(f"an expected value cannot be a {type(expected).__name__}")
    if parts is None:
        return Difference("type")
    if len(parts) != len(wanted):
        return Difference("shape")
    return _worst(compare(a, e, tolerance) for a, e in zip(parts, wanted, strict=True))


def is_set(value: Any) -> bool:
    """`{}` counts, since that is how the empty set is written on paper."""
    return isinstance(value, set | frozenset) or (isinstance(value, dict) and not value)


def _compare_sets(actual: Any, expected: set[Any] | frozenset[Any]) -> Difference:
    items = actual if is_set(actual) else _items(actual)
    if items is None:
        return Difference("type")
    try:
        # Strangers are turned away first: many of them could be chosen to collide.
        return _exactly(all(item in expected for item in items) and set(items) == expected)
    except TypeError:  # an item that no set can hold
        return Difference("type")


def _compare_numbers(
    actual: NDArray[Any] | None, expected: NDArray[Any], tolerance: Tolerance
) -> Difference:
    if actual is None:
        return Difference("type")
    if actual.shape != expected.shape:
        return Difference("shape")
    got, wanted = actual.astype(float), expected.astype(float)
    if np.isnan(got).any():
        return Difference("nan")
    finite = np.isfinite(wanted)
    if (got[~finite] != wanted[~finite]).any():
        return Difference("value")
    got, wanted = got[finite], wanted[finite]
    allowed = tolerance.absolute
    if expected.dtype.kind == "f":  # counts and indices get no share of their size
        allowed += tolerance.relative * float(np.abs(wanted).max(initial=0))
    with np.errstate(over="ignore"):
        gap = float(np.abs(got - wanted).max(initial=0))
    if allowed == 0:
        return _exactly(gap == 0)
    return Difference("same" if gap <= allowed else "value", gap / allowed)


def _exactly(equal: bool) -> Difference:
    return Difference("same", 0.0) if equal else Difference("value")


def _worst(differences: Iterable[Difference]) -> Difference:
    return max(differences, key=lambda d: (not d.passed, d.error), default=_exactly(True))
