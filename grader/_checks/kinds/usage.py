"""A function or a class that is judged by what is done with it: the `result` of its `usage`."""

import builtins
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from .function import Kind

_compile = cache(compile)


@dataclass(frozen=True)
class Usage(Kind):
    task: str
    usage: str

    name = "usage"
    is_callable = False

    @classmethod
    def from_spec(cls, task: Mapping[str, Any], edition: str) -> Kind:
        return cls(task["id"], task.get("class", task)["usage"])

    def obtain(self, defined: Any, args: Mapping[str, Any]) -> Any:
        class Scope(dict[str, Any]):
            def __missing__(self, name: str) -> Any:
                """Gives the task under whichever name the usage knows it by."""
                return vars(builtins).get(name, defined)

        scope = Scope({self.task: defined, **args}, np=np)
        exec(_compile(self.usage, "<usage>", "exec"), scope)
        if "result" not in scope:
            raise NameError("the usage does not set `result`")
        return scope["result"]


class Class(Usage):
    name = "class"
    needs = ("class",)
    refuses = ("options", "usage")
