"""What a batch is marked out of. It is stored, so that reading marks needs no course."""

from __future__ import annotations

import json
import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from datetime import datetime, timedelta
from typing import TYPE_CHECKING
from zoneinfo import ZoneInfo

if TYPE_CHECKING:
    from grader._course.course import Course
    from grader._course.spec import Exercise


@dataclass(frozen=True)
class Deadline:
    due: str  # ISO 8601, with an offset unless there is a zone
    zone: str | None
    grace_minutes: float = 0
    penalty_per_day: float = 0
    cap: float = 100

    def days_late(self, submitted: datetime, extension: float) -> int:
        """Days begun since the due time. A time without an offset is in the course's zone."""
        due = datetime.fromisoformat(self.due)
        zone = ZoneInfo(self.zone) if self.zone else due.tzinfo
        # On the local clock, so that a change to summer time does not move a deadline by an hour.
        end, start = (t.astimezone(zone) if t.tzinfo else t for t in (submitted, due))
        late = end.replace(tzinfo=None) - start.replace(tzinfo=None) - timedelta(days=extension)
        within_grace = late <= timedelta(minutes=self.grace_minutes)
        return 0 if within_grace else math.ceil(late / timedelta(days=1))

    def share_lost(self, days: int) -> float:
        return min(self.cap, days * self.penalty_per_day) / 100


@dataclass(frozen=True)
class Part:
    """One exercise."""

    points: dict[str, float]  # by task
    fingerprint: str
    deadline: Deadline | None


@dataclass(frozen=True)
class Scheme:
    course_root: str
    parts: dict[str, Part]
    titles: list[str]  # the names and titles of the assignments that were graded
    other_titles: list[str]  # and of those that were not
    all_exercises: list[str] = field(default_factory=list)  # selected or not
    stamp: str = ""  # of the course's files and the selection
    notices: str = ""  # what was said as the course was loaded

    @property
    def max_score(self) -> float:
        return round(sum(sum(part.points.values()) for part in self.parts.values()), 6)

    def dumps(self) -> str:
        return json.dumps(asdict(self))

    @classmethod
    def loads(cls, text: str) -> Scheme:
        data = json.loads(text)
        for name, part in data["parts"].items():
            deadline = Deadline(**part["deadline"]) if part["deadline"] else None
            data["parts"][name] = Part(part["points"], part["fingerprint"], deadline)
        return cls(**data)

    @classmethod
    def of(cls, course: Course, exercises: list[Exercise], assignments: Sequence[str]) -> Scheme:
        parts = {
            exercise.id: Part(
                {task.id: task.points for task in exercise.tasks},
                course.fingerprint(exercise),
                _deadline(course, exercise, assignments),
            )
            for exercise in exercises
        }
        titles: list[str] = []
        others: list[str] = []
        for name, assignment in course.settings.assignments.items():
            graded = name in assignments if assignments else parts.keys() & assignment.exercises
            (titles if graded else others).extend(filter(None, [name, assignment.title]))
        return cls(str(course.root), parts, titles, others, list(course.exercises))


def _deadline(course: Course, exercise: Exercise, named: Sequence[str]) -> Deadline | None:
    """That of the assignment named on the command line, else of the first with this exercise."""
    settings = course.settings
    for name in [*named, *settings.assignments]:
        assignment = settings.assignments[name]
        if exercise.id in assignment.exercises:
            if assignment.due is None:
                return None
            policy = assignment.late or settings.late
            terms = policy.model_dump() if policy else {}
            return Deadline(assignment.due.isoformat(), settings.timezone, **terms)
    return None
