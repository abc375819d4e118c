"""A task whose answer is a top-level variable, typed in or computed."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

from ..values.notation import fits, parse_type
from .function import ENTRY, Kind


@dataclass(frozen=True)
class Value(Kind):
    type: str = "any"

    name = "value"
    refuses: ClassVar[tuple[str, ...]] = ("args", "options", "usage", "class", "by_hand")
    is_drawn = is_callable = False
    is_variable = True

    @classmethod
    def from_spec(cls, task: Mapping[str, Any], edition: str) -> Kind:
        types = [part["type"] for part in task["returns"].values()]
        return cls(*types) if len(types) == 1 else cls()

    def obtain(self, defined: Any, args: Mapping[str, Any]) -> Any:
        return defined[args[ENTRY]] if ENTRY in args else defined

    def as_defined(self, code: Any, args: Mapping[str, Any]) -> Any:
        """A mistake is a function that returns the value. It is compared as the spec's type."""
        value, declared = code() if callable(code) else code, parse_type(self.type)
        if not fits(value, self.type):
            return value
        return set(value) if declared.base == "set" else declared.adapter.declared(value, *declared)

    def own_inputs(self, task: str, student_id: str, entry: Any = None) -> list[dict[str, Any]]:
        return [{} if entry is None else {ENTRY: entry}]
