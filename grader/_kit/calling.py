"""Callbacks that can be recorded."""

from functools import cached_property
from typing import Any

import numpy as np


class Formula:
    """A callback given as source, such as `"lambda x: x @ x"`, so a handout can carry it.

    The source is the course author's and runs as trusted. It sees NumPy as `np`.
    """

    def __init__(self, source: str) -> None:
        self._source = source

    @cached_property
    def _function(self) -> Any:
        return eval(self._source, {"np": np})

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self._function(*args, **kwargs)

    def __repr__(self) -> str:
        return self._source
