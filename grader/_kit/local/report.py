"""Verdicts as text."""

import textwrap
from collections.abc import Sequence

from .sheet import Sheet, Task
from .verdict import Verdict

_LABELS = {"passed": "ok", "missing": "to do", "timeout": "TOO SLOW", "error": "ERROR"}


def explain(verdict: Verdict) -> str:
    place = [f"At {verdict.file}, line {verdict.line}."] if verdict.line else []
    return "\n".join(filter(None, [verdict.message, *place, verdict.details]))


def exercise_text(sheet: Sheet, verdicts: Sequence[Verdict], notes: Sequence[str]) -> str:
    lines = [f"{sheet.id}: {sheet.title}", *(f"  Note: {note}" for note in notes)]
    failing = {verdict.id for verdict in verdicts if not verdict.passed}
    for verdict in verdicts:
        task = next(task for task in sheet.tasks if task.id == verdict.id)
        label = "form ok" if task.by_hand and verdict.passed else _LABELS.get(verdict.status)
        lines.append(f"  {label or 'WRONG':<9}{task.id}")
        text = verdict.details if verdict.untouched else explain(verdict)
        first = [name for name in task.builds_on if name in failing]
        if first and verdict.status in ("wrong", "error"):
            text += f"\nIt may build on {', '.join(first)}, so look there first."
        if text:
            lines.append(textwrap.indent(text, " " * 6))
    return "\n".join(lines)


def summary(verdicts: Sequence[Verdict]) -> str:
    passed = sum(verdict.passed for verdict in verdicts)
    return (
        f"Tasks that pass the public checks: {passed} of {len(verdicts)}.\n"
        "Your marks come from hidden tests, which try other inputs."
    )


def hints_text(task: Task, count: int) -> str:
    """The first `count` hints."""
    if not task.hints:
        return f"There is no hint for {task.id}. Look at the statement's worked example."
    return "\n".join(
        f"Hint {number} of {len(task.hints)} for {task.id}: {' '.join(hint.split())}"
        for number, hint in enumerate(task.hints[:count], 1)
    )
