"""What the class report says, gathered in one pass that keeps no result in memory."""

import math
import statistics
from collections import defaultdict
from dataclasses import dataclass, field

from grader._gradebook.standing import Standing
from grader._output.words import is_absent
from grader._result import Example, TaskResult

BINS = 10


@dataclass(frozen=True)
class Row:
    """A student's line in the table."""

    student: str
    name: str
    group: str
    page: str
    submitted: bool
    score: float | None
    max_score: float
    late_penalty: float
    remarks: list[str]

    @property
    def label(self) -> str:
        return self.name or self.student


@dataclass
class TaskFigures:
    max_score: float
    graded: int = 0
    passed: int = 0
    # For each student: the score on this task, and on all the others.
    scores: list[float] = field(default_factory=list)
    rests: list[float] = field(default_factory=list)

    @property
    def pass_rate(self) -> float | None:
        return self.passed / self.graded if self.graded else None

    @property
    def discrimination(self) -> float | None:
        """The corrected item-total correlation, where it is defined."""
        if len(self.scores) < 3 or len(set(self.scores)) < 2 or len(set(self.rests)) < 2:
            return None
        return statistics.correlation(self.scores, self.rests)


@dataclass
class Finding:
    """The students of whom one thing is true."""

    task: str
    message: str
    example: Example | None = None
    rows: list[Row] = field(default_factory=list)

    @property
    def submissions(self) -> int:
        """A group hands in one."""
        return len({row.group or (row.student,) for row in self.rows})


class Summary:
    def __init__(self) -> None:
        self.rows: list[Row] = []
        self.tasks: dict[str, TaskFigures] = {}
        self.unconfined = 0
        self._findings: dict[str, dict[tuple[str, str], Finding]] = defaultdict(dict)

    def add(self, standing: Standing, page: str) -> None:
        row = _row(standing, page)
        self.rows.append(row)
        for flag in standing.flags:
            self._note("flag", row, "", flag)
        if not (result := standing.result):
            return
        self.unconfined += result.isolation == "process"
        for note in result.notes:
            self._note("note", row, "", note.message)
        for exercise in result.exercises:
            for note in exercise.notes:
                self._note("note", row, exercise.id, note.message)
            if is_absent(exercise):  # the cause may be a PDF, or two files to choose from
                self._note("absent", row, exercise.id, exercise.tasks[0].message)
        total = result.score
        for exercise, task in result.tasks():
            name = f"{exercise.id}.{task.id}"
            self._count(name, task, total)
            self._examine(name, task, row, marked=name in standing.overrides)

    def findings(self, kind: str, least: int = 1) -> list[Finding]:
        found = (f for f in self._findings[kind].values() if f.submissions >= least)
        return sorted(found, key=lambda finding: -len(finding.rows))

    def percents(self) -> list[float]:
        """Of those who submitted. A score that the grader could not give is not a zero."""
        return [
            100 * row.score / row.max_score
            for row in self.rows
            if row.submitted and row.score is not None and row.max_score
        ]

    def histogram(self) -> list[int]:
        counts = [0] * BINS
        for percent in self.percents():
            counts[min(max(math.floor(round(percent * BINS / 100, 6)), 0), BINS - 1)] += 1
        return counts

    def averages(self) -> dict[str, float]:
        if not (percents := self.percents()):
            return {}
        return {"mean": statistics.fmean(percents), "median": statistics.median(percents)}

    def _count(self, name: str, task: TaskResult, total: float | None) -> None:
        figures = self.tasks.setdefault(name, TaskFigures(task.max_score))
        if task.score is not None:
            figures.graded += 1
            figures.passed += task.earned
            if total is not None:
                figures.scores.append(task.score)
                figures.rests.append(round(total - task.score, 6))

    def _examine(self, name: str, task: TaskResult, row: Row, marked: bool) -> None:
        staff = task.staff
        if task.status == "grader_error":
            if not marked:
                self._note("grader_error", row, name, (staff and staff.message) or task.message)
        elif task.status in ("timeout", "memory"):
            if not marked:
                self._note("limit", row, name, task.message)
        elif task.earned:
            return
        elif task.diagnosis:
            self._note("mistake", row, name, task.diagnosis.message, key=task.diagnosis.id)
        elif staff and staff.signature and task.status == "wrong":
            example = task.example or staff.example
            self._note("cluster", row, name, task.message, key=staff.signature, example=example)

    def _note(
        self,
        kind: str,
        row: Row,
        task: str,
        message: str,
        key: str | None = None,
        example: Example | None = None,
    ) -> None:
        new = Finding(task, message, example)
        rows = self._findings[kind].setdefault((task, key or message), new).rows
        if not rows or rows[-1] is not row:
            rows.append(row)


def _row(standing: Standing, page: str) -> Row:
    remarks = {
        "no submission": not standing.submitted,
        "not graded": standing.submitted and standing.score is None,
        "late": standing.late_penalty,
        "manual mark": standing.overrides,
        "flagged": standing.flags,
    }
    return Row(
        standing.student,
        standing.name,
        standing.group,
        page,
        standing.submitted,
        standing.score,
        standing.max_score,
        standing.late_penalty,
        [remark for remark, applies in remarks.items() if applies],
    )
