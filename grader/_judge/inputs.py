"""Draws a task's arguments: from the author's generator, or else from the spec's shapes."""

import hashlib
import inspect
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from numpy.random import Generator

from grader._course.spec import Group, Task, Value
from grader._kit.shapes import ANY_SIZE, NUMERIC, Type, evaluate, parse_type

MAX_CONDITION = 100
_ATTEMPTS = 100
_DTYPES = {"float": float, "int": int, "bool": bool}


def seeded(*labels: str) -> Generator:
    return np.random.default_rng(int(hashlib.sha256(ascii(labels).encode()).hexdigest(), 16))


def draw(
    task: Task, group: Group, generator: Callable[..., Any] | None, rng: Generator, small: bool
) -> dict[str, Any]:
    """The arguments in the spec's order, as the student's code will get them."""
    if generator is None:
        given = _from_shapes(task, {**task.sizes, **group.sizes}, rng, small)
    elif "small" in inspect.unwrap(generator).__code__.co_varnames[:2]:
        given = generator(rng, small=small)
    else:
        given = generator(rng)
    required = {name for name, arg in task.args.items() if "default" not in arg.model_fields_set}
    if not (isinstance(given, dict) and required <= given.keys() <= task.args.keys()):
        raise ValueError(f"its inputs must be a dict with the keys {', '.join(task.args)}")
    names = list(task.args)
    while names and names[-1] not in given:
        names.pop()
    return {n: _as_declared(given.get(n, task.args[n].default), task.args[n]) for n in names}


def _as_declared(value: Any, spec: Value) -> Any:
    declared = parse_type(spec.type)
    if declared.base not in NUMERIC or value is None:
        return value
    array: Any = np.array(value, _DTYPES[declared.base], order="C")
    return array if declared.shape else array.item()


def _from_shapes(
    task: Task, ranges: Mapping[str, tuple[int, int]], rng: Generator, small: bool
) -> dict[str, Any]:
    types = {name: parse_type(arg.type) for name, arg in task.args.items()}
    choices: dict[str, list[int]] = {}
    for name, declared in types.items():
        for size in [name] if declared == Type("int") else sorted(declared.size_names()):
            choices[size] = _size_choices(size, task.args.get(size), ranges, small)
    # Sizes that differ expose swapped axes.
    for _ in range(_ATTEMPTS):
        sizes = {name: options[rng.integers(len(options))] for name, options in choices.items()}
        if len(set(sizes.values())) == len(sizes):
            break
    return {
        name: sizes[name] if name in sizes else _value(name, task.args[name], sizes, rng, small)
        for name in types
    }


def _size_choices(
    name: str, spec: Value | None, ranges: Mapping[str, tuple[int, int]], small: bool
) -> list[int]:
    if spec and spec.choices:
        return spec.choices
    default = ((3, 5) if small else (8, 14)) if name == "n" else (2, 5)
    low, high = map(int, ranges.get(name) or (spec and spec.range) or default)
    return list(range(low, (min(high, low + 2) if small else high) + 1))


def _value(name: str, spec: Value, sizes: Mapping[str, int], rng: Generator, small: bool) -> Any:
    declared = parse_type(spec.type)
    shape = tuple(
        int(rng.integers(2, 6)) if size == ANY_SIZE else evaluate(size, sizes)
        for size in declared.shape
    )
    if spec.choices:
        picks = rng.integers(len(spec.choices), size=shape)
        return np.array(spec.choices)[picks] if shape else spec.choices[int(picks)]
    if "default" in spec.model_fields_set and not spec.range:
        return spec.default
    if declared.base == "bool":
        return rng.random(shape) < 0.5
    if declared.base == "int":
        low, high = spec.range or (0, 9)
        return rng.integers(int(low), int(high), shape, endpoint=True)
    if declared.base != "float":
        raise ValueError(f"{name} cannot be drawn from its type. Give it `choices`, or use @inputs")
    for _ in range(_ATTEMPTS):
        value = rng.uniform(*spec.range, shape) if spec.range else rng.standard_normal(shape)
        if small:  # students read these
            width = spec.range[1] - spec.range[0] if spec.range else 1
            value = value.round(1 - min(0, int(np.floor(np.log10(width or 1)))))
            value = np.clip(value, *spec.range) if spec.range else value
        if value.all() and (value.ndim != 2 or not value.size or _is_well_conditioned(value)):
            break
    return value


def _is_well_conditioned(matrix: Any) -> bool:
    return bool(np.linalg.cond(matrix) <= MAX_CONDITION)
