"""Functions that a handout can carry, and trusted values as text, with such functions in them."""

import json
from functools import cached_property
from typing import Any

import numpy as np

from .codec import CodecError, decode, encode


class Formula:
    """A callback given as source, such as `"lambda x: x @ x"`, so a handout can carry it.

    The source is the course author's and runs as trusted. It sees NumPy as `np`, and the `values`.
    """

    def __init__(self, source: str, **values: Any) -> None:
        self._source, self._values = source, values

    @cached_property
    def _function(self) -> Any:
        return eval(self._source, {"np": np, **self._values})

    @cached_property
    def is_pure(self) -> bool:
        """Whether the same arguments always give the same result."""
        are_numbers = all(isinstance(v, float | int | np.ndarray) for v in self._values.values())
        return are_numbers and "random" not in self._source

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self._function(*args, **kwargs)

    def __repr__(self) -> str:
        return self._source


def pack(value: Any) -> str:
    """A line that lists the formulas, then the value in the codec."""
    formulas: list[tuple[str, str]] = []

    def to_handle(item: Any) -> int:
        if not isinstance(item, Formula):
            kind = type(item).__name__
            raise CodecError(f"a {kind} cannot be recorded. Use Formula for callbacks")
        formulas.append((item._source, pack(item._values)))
        return len(formulas) - 1

    body = encode(value, to_handle).decode()
    return f"{json.dumps(formulas)}\n{body}"


def unpack(text: str) -> Any:
    listed, _, body = text.partition("\n")
    formulas = [Formula(source, **unpack(values)) for source, values in json.loads(listed)]
    return decode(body.encode(), formulas.__getitem__)
