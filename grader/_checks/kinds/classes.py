"""A task that is a class. Its answer is the `result` of the spec's `usage`."""

import builtins
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from .function import Fault, Kind

_compile = cache(compile)


@dataclass(frozen=True)
class Class(Kind):
    usage: str

    name = "class"
    is_callable = False

    @classmethod
    def faults(cls, task: Mapping[str, Any]) -> Iterator[Fault]:
        yield from ()

    def obtain(self, defined: Any, args: Mapping[str, Any]) -> Any:
        class Scope(dict[str, Any]):
            def __missing__(self, name: str) -> Any:
                """Gives the class under whichever name the usage knows it by."""
                return vars(builtins).get(name, defined)

        exec(_compile(self.usage, "<usage>", "exec"), scope := Scope(args, np=np))
        return scope["result"]
