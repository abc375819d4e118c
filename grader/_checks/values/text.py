"""Strings."""

from collections.abc import Callable
from typing import Any, ClassVar

import numpy as np

from .base import MAX_TEXT, Adapter, Difference, Tolerance, exactly


class Strings(Adapter):
    classes = (str,)
    annotations: ClassVar = {"str": "str"}

    def plain(self, value: Any, inner: Any) -> Any:
        return value

    def compare(self, actual: Any, expected: Any, tolerance: Tolerance) -> Difference:
        return exactly(expected == actual) if isinstance(actual, str) else Difference("type")

    def show(self, value: Any, inner: Callable[[Any], str]) -> str:
        return repr(str(value[:MAX_TEXT]))

    def declared(self, value: Any, base: str, shape: tuple[str, ...]) -> Any:
        return np.array(value, str) if shape else value
