"""`check(...)` in a notebook. It tries the functions as they are in memory."""

import importlib
import pkgutil
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from types import FunctionType
from typing import Any

from ..program import Program, prepare
from . import pictures, report, static
from .sheet import Sheet
from .verdict import Work

_hints_seen: Counter[str] = Counter()


def check(names: Mapping[str, Any], chosen: Sequence[Any], hint: bool) -> None:
    """Prints and never raises, so that "Run all" reaches the end."""
    sheet = Sheet.loads((pkgutil.get_data(__name__, "sheet.json") or b"").decode())
    wanted = {str(getattr(task, "__name__", task)) for task in chosen} - {sheet.id}
    if unknown := wanted - {task.id for task in sheet.tasks}:
        there = ", ".join(task.id for task in sheet.tasks)
        print(f"There is no task {min(unknown)!r}. The tasks: {there}.")
        return
    tasks = [task for task in sheet.tasks if task.id in wanted or not wanted]
    program = _history(names)
    static.preload(program, sheet)
    work = Work(names, program, _cells(names))
    verdicts = []
    for task in tasks:
        breach = static.forbidden_use({sheet.id: program}, sheet, task)
        verdicts.append(replace(breach, file=None, line=None) if breach else work.check(task))
    own = [path.stem for path in Path.cwd().glob("*.py")]
    notes = list(static.unlisted_libraries(program, sheet, [*own, "google", "IPython"]))
    print(report.exercise_text(sheet, verdicts, notes))
    print(report.summary(verdicts))
    if hint:
        task = next((t for t, v in zip(tasks, verdicts, strict=True) if not v.passed), tasks[0])
        _hints_seen[task.id] += 1
        print(report.hints_text(task, _hints_seen[task.id]))
    for task, verdict in zip(tasks, verdicts, strict=True):
        answers = work.answers_for_picture(task, verdict) if pictures.can_draw() else None
        if png := pictures.draw(sheet, task, answers):
            ipython = importlib.import_module("IPython.display")
            ipython.display(ipython.Image(png))


def _history(names: Mapping[str, Any]) -> Program:
    """The cells in the order of their last run. A later definition replaces an earlier one."""
    cells = [cell for cell in names.get("_ih", ()) if "local.notebook" not in cell]
    latest = list(dict.fromkeys(reversed(cells)))[:200]
    return prepare("the notebook", "\n".join(reversed(latest)))


def _cells(names: Mapping[str, Any]) -> dict[str, str]:
    """Kernels compile each cell under a made-up file name. This finds what defines something."""
    cells: dict[str, str] = {}
    for value in list(names.values()):
        if isinstance(value, FunctionType | type) and value.__module__ == names.get("__name__"):
            for member in vars(value).values() if isinstance(value, type) else [value]:
                if isinstance(member, FunctionType):
                    cells.setdefault(member.__code__.co_filename, f"the cell of {value.__name__}")
    return cells
