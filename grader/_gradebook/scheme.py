"""What a batch is marked out of. It is stored, so that reading marks needs no course."""

import math
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo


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
class ExerciseScheme:
    points: dict[str, float]  # by task
    fingerprint: str
    deadline: Deadline | None


@dataclass(frozen=True)
class Scheme:
    course_root: str
    parts: dict[str, ExerciseScheme]
    titles: list[str]  # the names and titles of the assignments that were graded
    other_titles: list[str]  # and of those that were not
    all_exercises: list[str] = field(default_factory=list)  # selected or not
    stamp: str = ""  # of the course's files and the selection
    notices: str = ""  # what was said as the course was loaded

    @property
    def max_score(self) -> float:
        return round(sum(sum(part.points.values()) for part in self.parts.values()), 6)
