"""The kinds of task. Each has a file here, and its stub's text in `templates/kinds/`."""

from collections.abc import Mapping
from typing import Any

from .by_hand import ByHand
from .classes import Class
from .function import Kind

__all__ = ["KINDS", "ByHand", "Kind", "kind_of"]

KINDS: dict[str, type[Kind]] = {kind.name: kind for kind in (ByHand, Class, Kind)}


def kind_of(task: Mapping[str, Any]) -> type[Kind]:
    """A task in a spec has its kind's name as a key, unless it is a function."""
    return next((kind for name, kind in KINDS.items() if name in task), Kind)
