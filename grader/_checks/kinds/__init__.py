"""The kinds of task. Each has a file here, and its stub's text in `templates/kinds/`."""

from collections.abc import Mapping
from typing import Any

from .by_hand import ByHand
from .choice import Choice
from .function import Kind
from .usage import Class, Usage
from .value import Value
from .written import Written

__all__ = ["KINDS", "ByHand", "Kind", "kind_of"]

KINDS: dict[str, type[Kind]] = {
    kind.name: kind for kind in (Kind, Usage, Class, ByHand, Value, Choice, Written)
}


def kind_of(task: Mapping[str, Any]) -> type[Kind]:
    """A task in a spec names its kind, or has a key that only one kind has."""
    if (named := KINDS.get(str(task.get("kind")), Kind)) is not Kind:
        return named
    return next((kind for kind in (ByHand, Class, Usage) if task.get(kind.name) is not None), Kind)
