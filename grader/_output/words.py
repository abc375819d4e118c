"""What the terminal and the pages say alike."""

import re
import unicodedata
from collections.abc import Mapping

from grader._result import Example, ExerciseResult, GroupResult, Result, Status, TaskResult, total

STATUS: dict[Status, str] = {
    "passed": "passed",
    "follow_through": "passed by follow-through",
    "wrong": "wrong",
    "error": "error",
    "timeout": "out of time",
    "memory": "out of memory",
    "missing": "not answered",
    "grader_error": "not graded",
}
_UNUSUAL = re.compile(r"[^\t\n -~]")
_REORDERING = frozenset("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")


def printable(text: str) -> str:
    """Spells out the characters that would steer a terminal, reorder text or fail to encode."""

    def spell(match: re.Match[str]) -> str:
        char = match[0]
        unsafe = char in _REORDERING or unicodedata.category(char) in ("Cc", "Cs", "Zl", "Zp")
        return ascii(char)[1:-1] if unsafe else char

    return _UNUSUAL.sub(spell, text.replace("\r\n", "\n"))


def one_line(text: object) -> str:
    return printable(str(text)).replace("\n", "\\n")


def points(score: float | None) -> str:
    """A score that could not be given is never shown as a number."""
    return "?" if score is None else f"{score:.2f}".rstrip("0").rstrip(".")


def fraction(score: float | None, max_score: float) -> str:
    return f"{points(score)} / {points(max_score)}"


def caveats(result: Result) -> list[str]:
    """What a reader must know before trusting the total."""
    found = []
    if result.score is None:
        found.append("The grader failed on some tasks, so there is no total. This is not a zero.")
    if result.public_only:
        found.append("Only the public checks ran. The marks come from hidden tests.")
    return found


def is_absent(exercise: ExerciseResult) -> bool:
    """No file answers it, and each task's message says why."""
    return exercise.file is None and all(task.status == "missing" for task in exercise.tasks)


def marked_score(exercise: ExerciseResult, marks: Mapping[str, float]) -> float | None:
    """The score with manual marks in place of automatic ones."""
    return total(marks.get(f"{exercise.id}.{task.id}", task.score) for task in exercise.tasks)


def explanation(task: TaskResult) -> list[str]:
    """The diagnosis, then what happened, each said once."""
    if task.status == "wrong" and task.diagnosis and task.example:
        return [task.diagnosis.message]  # the example shows what differs
    parts = [task.diagnosis.message if task.diagnosis else "", task.message]
    return list(dict.fromkeys(filter(None, parts)))


def group_title(group: GroupResult) -> str:
    return f"{group.title}: {group.failed_test}" if group.failed_test else group.title


def telling_groups(task: TaskResult) -> list[GroupResult]:
    """The hidden groups, unless listing them would only repeat that the task failed."""
    telling = any(group.status == "passed" or group.failed_test for group in task.groups)
    return task.groups if not task.earned and (telling or task.public_passed) else []


def outcome_rows(example: Example) -> list[tuple[str, str]]:
    rows = {
        "expected": example.expected,
        "got": example.actual,
        "printed": example.printed,
        "traceback": example.traceback,
    }
    return [(label, text.rstrip()) for label, text in rows.items() if text.strip()]
