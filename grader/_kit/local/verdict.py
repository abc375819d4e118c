"""Tries one task on its public cases, in this process."""

import ast
import linecache
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from types import TracebackType
from typing import Any, Literal

from ..calling import Outcome, call
from ..cases import Case, Record, pack, unpack
from ..diagnose import describe, diagnose, passes
from ..numbers import draw_numbers, has_form
from ..program import Program
from ..rules import unused_arguments
from ..show import show
from .sheet import Task
from .watchdog import TimeUp, within

_Frames = Sequence[tuple[str, int, str]]


@dataclass(frozen=True)
class Verdict:
    id: str
    status: Literal["passed", "wrong", "error", "timeout", "missing"]
    message: str = ""
    file: str | None = None
    line: int | None = None
    details: str = ""
    untouched: bool = False  # still the stub, which needs no explaining
    picture: str | None = None  # the packed answers on the picture's data

    @property
    def passed(self) -> bool:
        return self.status == "passed"


def too_slow(task: Task, frames: _Frames = ()) -> Verdict:
    message = f"It did not finish within {task.time_limit:g} s. Is there a loop that never ends?"
    return Verdict(task.id, "timeout", message, *_place(frames))


@dataclass(frozen=True)
class Work:
    """A student's definitions, and the files or cells that hold them."""

    names: Mapping[str, Any]
    program: Program
    filenames: Mapping[str, str]  # as compiled, and as shown

    def check(self, task: Task) -> Verdict:
        if task.id not in self.names:
            return Verdict(task.id, "missing", f"{task.id} is not defined. Keep the stub's name.")
        try:
            return within(task.time_limit, lambda: self._try(task))
        except TimeUp as stop:
            return too_slow(task, self._frames(stop.__traceback__))

    def answers_for_picture(self, task: Task, verdict: Verdict) -> str | None:
        if not task.picture or verdict.status not in ("passed", "wrong"):
            return None
        calls = unpack(task.picture)["calls"]
        usage = Record.loads(task.record).contract.usage if task.record else None
        try:
            outcomes = within(task.time_limit, lambda: [self._call(task, a, usage) for a in calls])
            return None if any(o.error for o in outcomes) else pack([o.value for o in outcomes])
        except (TimeUp, Exception):  # the student's values need not be ones that can be packed
            return None

    def _try(self, task: Task) -> Verdict:
        if task.by_hand:
            return self._by_hand(task, task.by_hand)
        record = Record.loads(task.record or "")
        contract, cases = record.contract, record.cases
        if not cases:
            unchecked = Verdict(task.id, "passed", "It has no public case, so it was not tried.")
            return _stub(task) if task.id in self.program.stubs else unchecked
        outcomes = [self._call(task, case.args, contract.usage) for case in cases]
        failures = [
            (c, o) for c, o in zip(cases, outcomes, strict=True) if not passes(contract, c, o)
        ]
        if not failures:
            return Verdict(task.id, "passed")
        if all(map(_is_stub, outcomes)):
            return _stub(task)
        case, outcome = min(failures, key=lambda failure: len(pack(failure[0].args)))
        found = diagnose(contract, cases, outcomes, unused_arguments(self.program.tree, contract))
        return Verdict(
            task.id,
            "error" if outcome.error else "wrong",
            found[1] if found else describe(contract, case, outcome),
            *_place(self._shown(outcome.frames)),
            details=self._example(case, outcome),
        )

    def _by_hand(self, task: Task, spec: Mapping[str, Any]) -> Verdict:
        student_id = self.names.get("STUDENT_ID")
        if type(student_id) not in (str, int) or not str(student_id).strip():
            message = "Set STUDENT_ID, above the tasks, to see your own numbers."
            return Verdict(task.id, "missing", message)
        numbers = draw_numbers(str(student_id), task.id, spec["numbers"], spec["where"])
        drawn = ", ".join(f"{name} = {number}" for name, number in numbers.items())
        problem = f"Your numbers: {drawn}\n{spec['problem'].format(**numbers).strip()}"
        outcome = self._call(task, {}, None)
        if _is_stub(outcome):
            return replace(_stub(task), details=problem)
        if outcome.error:
            place = _place(self._shown(outcome.frames))
            details = f"{self._traceback(outcome)}\n{problem}"
            return Verdict(task.id, "error", f"It raised {outcome.error}.", *place, details=details)
        if not has_form(outcome.value, ast.literal_eval(spec["form"].strip())):
            message = f"Return your answer in this form: {' '.join(spec['form'].split())}"
            return Verdict(task.id, "wrong", message, details=problem)
        message = "The form is right. Only the hidden tests look at the values."
        return Verdict(task.id, "passed", message, details=problem)

    def _call(self, task: Task, args: dict[str, Any], usage: str | None) -> Outcome:
        return call(self.names[task.id], args, list(self.filenames), usage)

    def _example(self, case: Case, outcome: Outcome) -> str:
        rows = [(f"{name} = ", show(value)) for name, value in case.args.items()]
        rows.append(("expected: ", show(case.expected)))
        if not outcome.error:
            rows.append(("returned: ", show(outcome.value)))
        if printed := outcome.printed.splitlines():
            cut = [line[:200] for line in printed[:20]] + ["..."] * (len(printed) > 20)
            rows.append(("printed:  ", "\n".join(cut)))
        lines = [
            f"  {label}" + text.replace("\n", "\n  " + " " * len(label)) for label, text in rows
        ]
        traceback = [self._traceback(outcome)] if outcome.error else []
        return "\n".join(["On this public case:", *lines, *traceback])

    def _traceback(self, outcome: Outcome) -> str:
        lines = []
        for filename, line, function in outcome.frames[-6:]:
            lines.append(f"{self.filenames.get(filename, filename)}, line {line}, in {function}")
            lines.append(f"    {linecache.getline(filename, line).strip()}")
        return "\n".join([*lines, f"{outcome.error}: {outcome.text}".rstrip(": ")])

    def _frames(self, traceback: TracebackType | None) -> _Frames:
        frames = []
        while traceback:
            code = traceback.tb_frame.f_code
            # A jump back to the top of a loop may have no line of its own.
            line = traceback.tb_lineno or code.co_firstlineno
            frames.append((code.co_filename, line, code.co_name))
            traceback = traceback.tb_next
        return self._shown(frames)

    def _shown(self, frames: _Frames) -> _Frames:
        return [(self.filenames[f], line, name) for f, line, name in frames if f in self.filenames]


def _is_stub(outcome: Outcome) -> bool:
    """Not so where it calls another function that is one."""
    return outcome.error == "NotImplementedError" and len(outcome.frames) <= 1


def _stub(task: Task) -> Verdict:
    message = f"{task.id} is not written yet: it raises NotImplementedError."
    return Verdict(task.id, "missing", message, untouched=True)


def _place(frames: _Frames) -> tuple[str | None, int | None]:
    return frames[-1][:2] if frames else (None, None)
