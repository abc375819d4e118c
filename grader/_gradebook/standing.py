"""Where one student stands, after overrides and the late policy."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from grader._result import Result


@dataclass(frozen=True, kw_only=True)
class Marks:
    """The figures alone, which are quick to read. A score is None until every task has one."""

    student: str
    name: str = ""
    group: str = ""  # equal for students who handed in together
    submitted: bool = True
    raw_score: float | None  # with overrides, before the late penalty
    late_penalty: float = 0.0  # in points
    score: float | None
    max_score: float
    flags: list[str] = field(default_factory=list)  # for staff only
    comments: list[str] = field(default_factory=list)  # for the student
    overrides: dict[str, float] = field(default_factory=dict)  # by "exercise.task"
    exercise_scores: dict[str, float | None] = field(default_factory=dict)  # parts of raw_score
    aliases: list[str] = field(default_factory=list)  # other ids, logins and addresses

    @property
    def has_grade(self) -> bool:
        """Whether there is anything to enter in a grade sheet."""
        return self.submitted or bool(self.overrides)


@dataclass(frozen=True, kw_only=True)
class Standing(Marks):
    result: Result | None  # as the judge gave it: with staff details, without overrides
