"""The spec's notation for types, such as `float[n, d+1]`."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

NUMERIC = ("float", "int", "bool")
OTHER = ("str", "set", "dict", "list", "callable", "callables", "any")
ANY_SIZE = "*"

_TYPE = re.compile(r"(\w+)\s*(?:\[(.*)\])?")
_SIZE = re.compile(r"(?:(\d{1,4})\*)?([A-Za-z_]\w*)|(\d{1,7})", re.ASCII)


@dataclass(frozen=True)
class Type:
    base: str
    shape: tuple[str, ...] = ()

    def shape_text(self) -> str:
        return shape_text(self.shape)

    def size_names(self) -> set[str]:
        return {name for size in self.shape if size != ANY_SIZE for _, name in _terms(size) if name}


@cache
def parse_type(text: str) -> Type:
    match = _TYPE.fullmatch(text.strip())
    if not match or match[1] not in NUMERIC + OTHER:
        raise ValueError(
            f"{text!r} is not a type. Write one of {', '.join(NUMERIC + OTHER)}, "
            'or an array in quotes, such as "float[n, d+1]"'
        )
    if match[2] is None:
        return Type(match[1])
    if match[1] not in NUMERIC:
        raise ValueError(f"{text!r}: only {', '.join(NUMERIC)} can have a shape")
    shape = tuple(re.sub(r"\s*([-+*])\s*", r"\1", size.strip()) for size in match[2].split(","))
    for size in shape:
        if size != ANY_SIZE:
            _terms(size)
    return Type(match[1], shape)


@cache
def _terms(size: str) -> list[tuple[int, str]]:
    """A size as a sum of (factor, name) terms; a constant has no name."""
    terms = []
    parts = re.split(r"([-+])", f"+{size}")
    for sign, term in zip(parts[1::2], parts[2::2], strict=True):
        match = _SIZE.fullmatch(term)
        if not match:
            raise ValueError(
                f"{size!r} is not a size. Write a name, a number, a sum such as 2*d+1, or * for any"
            )
        terms.append((int(sign + (match[1] or match[3] or "1")), match[2] or ""))
    return terms


def evaluate(size: str, sizes: Mapping[str, int]) -> int:
    return sum(factor * (sizes[name] if name else 1) for factor, name in _terms(size))


def sizes_in(types: Mapping[str, str], args: Mapping[str, Any]) -> dict[str, int]:
    """The value of each named size in one call. An int argument is a size too."""
    sizes: dict[str, int] = {}
    for name, text in types.items():
        declared = parse_type(text)
        if declared == Type("int"):
            sizes[name] = int(args[name])
        for size, length in zip(declared.shape, getattr(args[name], "shape", ()), strict=False):
            if size.isidentifier():
                sizes.setdefault(size, length)
    return sizes


def shape_text(shape: tuple[object, ...]) -> str:
    return f"({', '.join(map(str, shape))}{',' if len(shape) == 1 else ''})"
