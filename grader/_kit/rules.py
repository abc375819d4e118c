"""The general rules of diagnosis, for mistakes that nobody listed. Each must fit every case."""

import ast
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from .calling import Outcome
from .cases import Case, Contract
from .compare import as_numbers, compare
from .shapes import parse_type, sizes_in

Tried = Sequence[tuple[Case, Outcome]]
Finding = tuple[str, str]
Change = Callable[[Any, Mapping[str, int]], Any]  # of the right answer, given the case's sizes

_WORDS = {"float": "a number", "int": "an integer", "bool": "True or False", "any": "a value"}


def general_rule(contract: Contract, tried: Tried, unused: Sequence[str] = ()) -> Finding | None:
    if not tried or any(outcome.error for _, outcome in tried):
        return None
    kinds = {compare(o.value, case.expected, contract.tolerance).kind for case, o in tried}
    if kinds == {"same"}:
        return _changed_argument(contract, tried)
    if all(outcome.value is None for _, outcome in tried):
        return "returns_nothing", "The function returns None. Does every path end in a `return`?"
    if "nan" in kinds:
        return "nan", "The result holds NaN. Look for 0/0, or a root or log of a negative number."
    if found := _rearranged(contract, tried) or _one_part(contract, tried):
        return found
    if kinds == {"type"}:
        return "wrong_type", f"The result has the wrong type. It should be {promised(contract)}."
    if "shape" in kinds:
        return "wrong_shape", f"The result has the wrong shape. It should be {promised(contract)}."
    if "keys" in kinds and (found := _keys(tried)):
        return found
    if unused:
        return "ignored_argument", f"The function never uses the `{unused[0]}` that it is given."
    return None


def promised(contract: Contract) -> str:
    parts = []
    for text in contract.returns.values():
        declared = parse_type(text)
        word = _WORDS.get(declared.base, f"a {declared.base}")
        parts.append(f"an array of shape {declared.shape_text()}" if declared.shape else word)
    if len(parts) > 1:
        return f"a tuple ({', '.join(contract.returns)}): {', then '.join(parts)}"
    return parts[0] if parts else "as the docstring shows"


def _keys(tried: Tried) -> Finding | None:
    dicts = [(o.value, case.expected) for case, o in tried]
    if not all(isinstance(each, dict) for pair in dicts for each in pair):
        return None
    if all(given.keys() >= wanted.keys() for given, wanted in dicts):
        return "extra_keys", "The result has every key that it should, and some that it should not."
    if all(given.keys() <= wanted.keys() for given, wanted in dicts):
        return "missing_keys", "The result lacks some of its keys. Which cases were left out?"
    return None


def _changed_argument(contract: Contract, tried: Tried) -> Finding | None:
    names = [name for name in contract.args if any(name in o.changed for _, o in tried)]
    if contract.in_place or not names:
        return None
    return "changed_argument", (
        f"The result is right, but the caller's `{names[0]}` was changed on the way. "
        "Operators such as -= and assignments to a slice work in place: work on a copy."
    )


def _rearranged(contract: Contract, tried: Tried, subject: str = "The result") -> Finding | None:
    """The one simple change of the right answer that gives the student's, if there is just one."""
    if any(isinstance(c.expected, tuple) or as_numbers(c.expected) is None for c, _ in tried):
        return None
    sizes = [_sizes(contract, case) for case, _ in tried]
    shared = [name for name in sizes[0] if all(name in each for each in sizes)]
    found = [
        (name, f"{subject} {message}")
        for name, message, change in _changes(np.asarray(tried[0][0].expected), shared)
        if all(
            compare(o.value, change(np.asarray(c.expected), size), contract.tolerance).passed
            for (c, o), size in zip(tried, sizes, strict=True)
        )
    ]
    return found[0] if len(found) == 1 else None


def _sizes(contract: Contract, case: Case) -> dict[str, int]:
    types = {name: text for name, text in contract.args.items() if name in case.args}
    return {name: size for name, size in sizes_in(types, case.args).items() if size > 0}


def _changes(sample: Any, size_names: Sequence[str]) -> Iterator[tuple[str, str, Change]]:
    if sample.ndim == 2:
        yield "transposed", "is transposed: rows and columns are swapped.", lambda a, _: a.T
        yield "reversed", "has its columns in reverse order.", lambda a, _: a[..., ::-1]
    if sample.ndim == 1:
        flat = "holds the right numbers, but as a {} with two axes. It should be flat."
        yield "wrong_shape", flat.format("column"), lambda a, _: a[..., None]
        yield "wrong_shape", flat.format("row"), lambda a, _: a[None]
        yield "reversed", "is in reverse order.", lambda a, _: np.flip(a)
    if sample.ndim == 0:
        boxed = "is the right number, but inside an array. It should be the number itself."
        yield "wrong_shape", boxed, lambda a, _: a[None]
        yield "wrong_shape", boxed, lambda a, _: a[None, None]
    if sample.dtype.kind == "i":
        yield "off_by_one", "is too large by 1. Counting starts at 0.", lambda a, _: a + 1
        yield "off_by_one", "is too small by 1.", lambda a, _: a - 1
    if sample.dtype.kind != "f":
        return
    yield "opposite_sign", "has the opposite sign. Check the order of a difference.", _scale(-1)
    yield "factor", "is twice the right one. Compare constants with the definition.", _scale(2)
    yield "factor", "is half the right one. Compare constants with the definition.", _scale(0.5)
    for n in size_names:
        for factor, power, text in [
            (1, 1, f"times {n}"),
            (2, 1, f"times 2{n}"),
            (0.5, 1, f"times {n}/2"),
            (1, -1, f"divided by {n}"),
            (0.5, -1, f"divided by 2{n}"),
            (2, -1, f"times 2/{n}"),
        ]:
            message = f"is the right one {text}. Does the definition take a sum or a mean?"
            yield "factor", message, _scale(factor, n, power)


def _scale(factor: float, size: str = "", power: int = 0) -> Change:
    return lambda array, sizes: array * factor * float(sizes.get(size, 1)) ** power


def _one_part(contract: Contract, tried: Tried) -> Finding | None:
    """For a tuple: its parts are swapped, or all but one of them are right."""
    count = len(contract.returns)
    sequences = [value for case, o in tried for value in (case.expected, o.value)]
    if count < 2 or not all(isinstance(s, tuple | list) and len(s) == count for s in sequences):
        return None
    if all(compare(o.value[::-1], case.expected, contract.tolerance).passed for case, o in tried):
        return (
            "reversed",
            f"The parts are in reverse order. Return ({', '.join(contract.returns)}).",
        )
    wrong = {}
    for index, name in enumerate(contract.returns):
        part = [(replace(c, expected=c.expected[index]), Outcome(o.value[index])) for c, o in tried]
        if not all(compare(o.value, c.expected, contract.tolerance).passed for c, o in part):
            wrong[name] = part
    if len(wrong) != 1:
        return None
    name, part = wrong.popitem()
    return _rearranged(contract, part, f"Only `{name}` is wrong: it")


def unused_arguments(tree: ast.Module, contract: Contract) -> list[str]:
    """The arguments that the task's function never reads, or overwrites before it does."""
    functions = [n for n in tree.body if isinstance(n, ast.FunctionDef) and n.name == contract.id]
    if not functions or functions[-1].decorator_list:
        return []
    function = functions[-1]
    parameters = [*function.args.posonlyargs, *function.args.args]
    return [
        name
        for name, parameter in zip(contract.args, parameters, strict=False)
        if not _reads(function.body, parameter.arg)
    ]


def _reads(body: Sequence[ast.stmt], name: str) -> bool:
    for statement in body:
        uses = [n for n in ast.walk(statement) if isinstance(n, ast.Name) and n.id == name]
        if uses:
            overwrites = all(isinstance(use.ctx, ast.Store) for use in uses)
            return not (overwrites and isinstance(statement, ast.Assign))
    return False
