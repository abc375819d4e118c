"""A task's answer key: the author's code for it, and the measure of an answer."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from grader._course.spec import Exercise, Group, Task
from grader._judge import inputs
from grader._judge.modules import Solutions
from grader._kit.calling import Outcome, call, plain, use
from grader._kit.cases import Case, Contract
from grader._kit.codec import CodecError, encode
from grader._kit.compare import Tolerance, as_numbers, compare
from grader._kit.shapes import ANY_SIZE, NUMERIC, evaluate, parse_type, shape_text, sizes_in
from grader._kit.show import show
from grader._marks import Mark, marked

Code = Callable[..., Any]


class Drawn(Case):
    """A case that a whole class is graded on, so what is derived from it is kept."""

    @cached_property
    def wire(self) -> Any:
        try:
            return encode(self.args)
        except CodecError:  # callbacks get new handles in each child
            return self.args

    @cached_property
    def shown(self) -> tuple[dict[str, str], str]:
        return {name: show(value) for name, value in self.args.items()}, show(self.expected)


@dataclass(frozen=True)
class Measure:
    error: float  # in tolerances, so up to 1 passes
    condition: tuple[str, str] | None = None  # the id and message of a certificate's broken one

    @property
    def passed(self) -> bool:
        return self.error <= 1


class Key:
    def __init__(self, solutions: Solutions, exercise: Exercise, task: Task) -> None:
        self.solutions, self.exercise, self.task = solutions, exercise, task
        self.reference: Code = getattr(solutions.load(exercise.id, "reference"), task.id)
        self._generators = {mark.group: code for mark, code in self.marked("cases", "inputs")}
        self._certificate = next((code for _, code in self.marked("cases", "certificate")), None)
        mistakes = self.marked("mistakes", "mistake")
        self.mistakes = {code.__name__: code for _, code in mistakes}
        self.contract = Contract(
            task.id,
            {name: value.type for name, value in task.args.items()},
            {name: value.type for name, value in task.returns.items()},
            Tolerance(task.tolerance, task.absolute_tolerance),
            task.in_place,
            task.class_.usage if task.class_ else None,
            {code.__name__: mark.text for mark, code in mistakes},
        )

    def marked(self, file: str, role: str) -> list[tuple[Mark, Code]]:
        found = marked(self.solutions.load(self.exercise.id, file))
        return [
            (mark, code) for mark, code in found if (mark.role, mark.task) == (role, self.task.id)
        ]

    def draw(self, group: Group, rng: np.random.Generator, small: bool = False) -> dict[str, Any]:
        generator = self._generators.get(group.id) or self._generators.get(None)
        return inputs.draw(self.task, group, generator, rng, small)

    def answer(self, args: Mapping[str, Any]) -> Any:
        """The reference's. Its exceptions are the author's to see, so they pass through."""
        given = plain(args)
        if self.contract.usage:
            return plain(use(self.reference, self.contract.usage, given))
        return plain(
            self.reference(**given) if self.task.by_hand else self.reference(*given.values())
        )

    def mistaken(self, name: str, args: Mapping[str, Any]) -> Outcome:
        if self.task.by_hand:
            return call(lambda: self.mistakes[name](**args), {})
        return call(self.mistakes[name], args, (), self.contract.usage)

    def case(self, args: dict[str, Any]) -> Drawn:
        case = Drawn(
            args, self.answer(args), {name: self.mistaken(name, args) for name in self.mistakes}
        )
        if not self.task.by_hand:
            self._check_shapes(case)
        if not (own := self.measure(case, Outcome(case.expected))).passed:
            why = own.condition[1] if own.condition else "It holds NaN."
            raise ValueError(f"the reference's own answer does not pass. {why}")
        return case

    def measure(self, case: Case, outcome: Outcome) -> Measure:
        if outcome.error:
            return Measure(np.inf)
        difference = compare(outcome.value, case.expected, self.contract.tolerance)
        if not (self._certificate and difference.kind in ("same", "value")):
            return Measure(difference.error)
        try:
            with np.errstate(all="ignore"):
                answer = _like(outcome.value, case.expected)
                return _certify(self._certificate(answer, plain(case.expected), **plain(case.args)))
        except Exception:
            if outcome.value is case.expected:
                raise
            return Measure(np.inf)  # it holds on the reference, so the student's value broke it

    def _check_shapes(self, case: Case) -> None:
        returns = self.contract.returns
        parts = case.expected if len(returns) > 1 else [case.expected] * len(returns)
        if not isinstance(parts, tuple | list) or len(parts) != len(returns):
            raise ValueError(f"the reference must return the tuple ({', '.join(returns)})")
        given = {n: t for n, t in self.contract.args.items() if case.args.get(n) is not None}
        sizes = sizes_in(given, case.args)
        for (name, text), part in zip(returns.items(), parts, strict=True):
            declared, numbers = parse_type(text), as_numbers(part)
            if declared.base not in NUMERIC or not declared.size_names() <= sizes.keys():
                continue
            if numbers is None:
                raise ValueError(f"the reference's {name} is a {type(part).__name__}, not {text}")
            if numbers.ndim != len(declared.shape) or any(
                size != ANY_SIZE and evaluate(size, sizes) != length
                for size, length in zip(declared.shape, numbers.shape, strict=True)
            ):
                shape = shape_text(numbers.shape)
                raise ValueError(f"the reference's {name} has shape {shape}, not {text} at {sizes}")


def _certify(conditions: Any) -> Measure:
    worst = 0.0
    for condition in conditions:
        size, tolerance = float(condition.size), float(condition.tolerance)
        if not size <= tolerance:  # NaN fails
            message = " ".join(condition.message.split())
            message = message.format(size=_Rounded(size)) if "{size" in message else message
            error = size / tolerance if tolerance > 0 and size == size else np.inf
            return Measure(max(error, np.nextafter(1, 2)), (condition.id, message))
        worst = max(worst, size / tolerance if tolerance > 0 else 0.0)
    return Measure(worst)


class _Rounded(float):
    """Two digits of a size say how bad it is, and leave no room to smuggle a hidden value out."""

    def __format__(self, form: str) -> str:
        return format(float(f"{float(self):.2g}"), form or ".2g")


def _like(value: Any, expected: Any) -> Any:
    """The answer in the reference's own types. Raises unless it is finite."""
    if isinstance(expected, tuple):
        return tuple(_like(part, model) for part, model in zip(value, expected, strict=True))
    if as_numbers(expected) is None:
        return plain(value)
    array = np.asarray_chkfinite(value)
    if array.shape != np.shape(expected):
        raise ValueError("the shapes differ")
    return array.astype(float if np.asarray(expected).dtype.kind == "f" else array.dtype)[()]
