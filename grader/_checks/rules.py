"""Says why an answer is wrong. A rule must fit every case: a wrong diagnosis is worse than none.

No finding holds a value or the student's own text, so all of them suit hidden cases.
"""

import ast
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from .attempt import Attempt, CaseResult
from .check import Check
from .findings import Finding
from .measuring import alike, for_optimiser
from .messages import MESSAGES
from .values.base import compare
from .values.notation import parse_type, sizes_in
from .values.numbers import as_numbers

Change = Callable[[Any, Mapping[str, int]], Any]  # of the right answer, given the case's sizes


@dataclass(frozen=True)
class Evidence:
    """The cases that have one right answer and on which the code returned, side by side."""

    check: Check
    tree: ast.Module
    args: list[dict[str, Any]]
    actual: list[Any]
    expected: list[Any]
    changed: set[str]

    @cached_property
    def differences(self) -> set[str]:
        pairs = zip(self.actual, self.expected, strict=True)
        return {compare(*pair, self.check.tolerance).kind for pair in pairs}

    def part(self, index: int) -> "Evidence":
        actual, expected = ([each[index] for each in side] for side in (self.actual, self.expected))
        return replace(self, actual=actual, expected=expected)


def diagnose(attempt: Attempt, tree: ast.Module) -> Finding | None:
    check, failures = attempt.check, attempt.failures
    if not failures or attempt.unfinished:
        return None
    results = [each for each in attempt.results if each.case.is_unique and not each.case.is_form]
    found = _listed_mistake(attempt, results, False) or _listed_mistake(attempt, results, True)
    found = found or _included_mistakes(attempt, results)
    found = found or next((each.measure.broken for each in failures if each.measure.broken), None)
    returned = results and not (attempt.stopped or any(each.outcome.error for each in results))
    if found or not returned or check.kind.wording(is_form=False):
        return found
    evidence = Evidence(
        replace(check, tolerance=for_optimiser(check)) if check.uses_optimiser else check,
        tree,
        [each.case.args for each in results],
        [each.outcome.value for each in results],
        [each.case.expected for each in results],
        {name for each in results for name in each.outcome.changed},
    )
    if all(each.measure.passed for each in results):
        return _changed_argument(evidence)
    return next(filter(None, (rule(evidence) for rule in RULES)), None)


def _listed_mistake(attempt: Attempt, results: list[CaseResult], lenient: bool) -> Finding | None:
    """The one mistake that behaves like this on every case tried, and explains a failure.

    On a singular system, say, two spellings of one mistake give unrelated numbers. `lenient`
    leaves such cases out.
    """
    check, found = attempt.check, []
    tolerance = for_optimiser(check) if check.uses_optimiser else check.tolerance
    for name, text in check.mistakes.items():
        telling = [each for each in results if not (lenient and name in each.case.noisy())]
        matches = (alike(each.outcome, each.case.mistakes[name], tolerance) for each in telling)
        if all(matches) and any(map(attempt.fails, telling)):
            found.append(Finding("authors", label=name, text=text))
    return found[0] if len(found) == 1 else None


def _included_mistakes(attempt: Attempt, results: list[CaseResult]) -> Finding | None:
    """The listed mistakes that are parts of the answer, as each wrong option of several is."""
    includes = attempt.check.kind.includes
    found = [
        Finding("authors", label=name, text=text)
        for name, text in attempt.check.mistakes.items()
        if any(includes(o.value, c.mistakes[name].value, c.expected) for c, o, _ in results)
    ]
    return Finding("several", label=found[0].label, causes=found) if found else None


def promised(check: Check) -> Finding:
    """What the result should be."""
    parts = []
    for declared in map(parse_type, check.returns.values()):
        name = "type.array" if declared.shape else f"type.{declared.base}"
        facts = {"base": declared.base, "shape": declared.shape_text()}
        parts.append(Finding(name if name in MESSAGES else "type", **facts))
    if len(parts) > 1:
        return Finding("type.tuple", names=list(check.returns), parts=list(map(str, parts)))
    return parts[0] if parts else Finding("type.documented")


def _changed_argument(evidence: Evidence) -> Finding | None:
    names = [name for name in evidence.check.args if name in evidence.changed]
    is_fault = names and not evidence.check.in_place
    return Finding("changed_argument", name=names[0]) if is_fault else None


def _no_number(evidence: Evidence) -> Finding | None:
    if all(value is None for value in evidence.actual) and not evidence.check.kind.is_variable:
        return Finding("returns_nothing")
    return Finding("nan") if "nan" in evidence.differences else None


def _rearranged(evidence: Evidence) -> Finding | None:
    """The one simple change of the right answer that gives the student's, if there is just one."""
    if any(isinstance(each, tuple) or as_numbers(each) is None for each in evidence.expected):
        return None
    if evidence.check.kind.is_variable and isinstance(evidence.expected[0], int):
        return None  # a guess is next to it by chance, and to say so would give it away
    pairs = zip(evidence.actual, map(as_numbers, evidence.expected), strict=True)
    if all(compare(*pair, evidence.check.tolerance).passed for pair in pairs):
        return None  # only a table's labels are wrong
    sizes = [sizes_in(evidence.check.args, args) for args in evidence.args]
    shared = [name for name in sizes[0] if all(each.get(name, 0) > 0 for each in sizes)]
    found = [
        finding
        for finding, change in _changes(as_numbers(evidence.expected[0]), shared)
        if all(
            compare(actual, change(as_numbers(right), size), evidence.check.tolerance).passed
            for actual, right, size in zip(evidence.actual, evidence.expected, sizes, strict=True)
        )
    ]
    return found[0] if len(found) == 1 else None


def _changes(sample: Any, size_names: Sequence[str]) -> Iterator[tuple[Finding, Change]]:
    if sample.ndim == 2:
        yield Finding("transposed"), lambda a, _: a.T
        yield Finding("reversed.columns"), lambda a, _: a[..., ::-1]
    if sample.ndim == 1:
        yield Finding("wrong_shape.column"), lambda a, _: a[..., None]
        yield Finding("wrong_shape.row"), lambda a, _: a[None]
        yield Finding("reversed"), lambda a, _: np.flip(a)
    if sample.ndim == 0:
        yield Finding("wrong_shape.boxed"), lambda a, _: a[None]
        yield Finding("wrong_shape.boxed"), lambda a, _: a[None, None]
    if sample.dtype.kind == "i":
        yield Finding("off_by_one.large"), lambda a, _: a + 1
        yield Finding("off_by_one.small"), lambda a, _: a - 1
    if sample.dtype.kind == "f":
        yield Finding("opposite_sign"), _scale(-1)
        yield Finding("factor.twice"), _scale(2)
        yield Finding("factor.half"), _scale(0.5)
        for n in size_names:
            yield Finding("factor.times", factor=n), _scale(1, n, 1)
            yield Finding("factor.times", factor=f"2{n}"), _scale(2, n, 1)
            yield Finding("factor.times", factor=f"{n}/2"), _scale(0.5, n, 1)
            yield Finding("factor.times", factor=f"2/{n}"), _scale(2, n, -1)
            yield Finding("factor.divided", factor=n), _scale(1, n, -1)
            yield Finding("factor.divided", factor=f"2{n}"), _scale(0.5, n, -1)


def _scale(factor: float, size: str = "", power: int = 0) -> Change:
    return lambda array, sizes: array * factor * float(sizes.get(size, 1)) ** power


def _one_part(evidence: Evidence) -> Finding | None:
    """For a tuple: its parts are swapped, or all but one of them are right."""
    names = list(evidence.check.returns)
    values = [*evidence.actual, *evidence.expected]
    if len(names) < 2 or not all(type(v) in (tuple, list) and len(v) == len(names) for v in values):
        return None
    if replace(evidence, actual=[each[::-1] for each in evidence.actual]).differences == {"same"}:
        return Finding("reversed.parts", names=names)
    wrong = [index for index in range(len(names)) if evidence.part(index).differences != {"same"}]
    if len(wrong) == 1 and (cause := _cause(evidence.part(wrong[0]))):
        return Finding("one_part", label=cause.label, name=names[wrong[0]], cause=cause)
    return None


def _cause(evidence: Evidence) -> Finding | None:
    return _table(evidence) or _rearranged(evidence)


def _table(evidence: Evidence) -> Finding | None:
    """What differs about a table, if it is the same thing wherever the table is wrong."""
    pairs = zip(evidence.actual, evidence.expected, strict=True)
    found = (compare(*pair, evidence.check.tolerance) for pair in pairs)
    aspect, *others = {each.aspect for each in found if not each.passed} or {""}
    return Finding(aspect) if aspect and not others else None


def _wrong_form(evidence: Evidence) -> Finding | None:
    if evidence.differences == {"type"}:
        return Finding("wrong_type", type=promised(evidence.check))
    is_misshapen = "shape" in evidence.differences
    return Finding("wrong_shape", type=promised(evidence.check)) if is_misshapen else None


def _keys(evidence: Evidence) -> Finding | None:
    pairs = list(zip(evidence.actual, evidence.expected, strict=True))
    if "keys" not in evidence.differences or any(type(d) is not dict for p in pairs for d in p):
        return None
    if all(given.keys() >= wanted.keys() for given, wanted in pairs):
        return Finding("extra_keys")
    lacks = all(given.keys() <= wanted.keys() for given, wanted in pairs)
    return Finding("missing_keys") if lacks else None


def _ignored_argument(evidence: Evidence) -> Finding | None:
    """The function never reads an argument, or overwrites it before it does."""
    check, body = evidence.check, evidence.tree.body
    functions = [n for n in body if isinstance(n, ast.FunctionDef) and n.name == check.id]
    if not functions or (function := functions[-1]).decorator_list:
        return None
    parameters = [*function.args.posonlyargs, *function.args.args]
    for name, parameter in zip(check.args, parameters, strict=False):
        if not _reads(function.body, parameter.arg):
            return Finding("ignored_argument", name=name)
    return None


def _reads(body: Sequence[ast.stmt], name: str) -> bool:
    for statement in body:
        uses = [n for n in ast.walk(statement) if isinstance(n, ast.Name) and n.id == name]
        if uses:
            overwrites = all(isinstance(use.ctx, ast.Store) for use in uses)
            return not (overwrites and isinstance(statement, ast.Assign))
    return False


# The first that fits is the diagnosis.
RULES = (_no_number, _one_part, _table, _rearranged, _wrong_form, _keys, _ignored_argument)
