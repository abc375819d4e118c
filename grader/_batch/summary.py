"""What a batch tells the instructor when it ends."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from grader._batch.run import Plan
from grader._gradebook.standing import Marks
from grader._gradebook.writer import Move

MAX_LINES = 20


@dataclass
class Summary:
    """Sees each student once, as the grades are written."""

    scores: dict[str, float | None] = field(default_factory=dict)
    table: list[tuple[str, str]] = field(default_factory=list)
    absent: list[str] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)
    submitted: list[float] = field(default_factory=list)

    def see(self, marks: Marks) -> Marks:
        self.scores[marks.student] = marks.score
        who = f"{marks.student} ({marks.name})" if marks.name else marks.student
        self.flags += [f"{who}: {flag}" for flag in marks.flags]
        if not marks.submitted:
            self.absent.append(who)
        elif marks.score is not None:
            self.submitted.append(marks.score)
            if len(self.table) <= 2 * MAX_LINES:
                self.table.append((who, points(marks.score)))
        return marks

    @property
    def unscored(self) -> list[str]:
        return [student for student, score in self.scores.items() if score is None]

    def lines(
        self, max_score: float, moves: list[Move], unassigned: list[tuple[str, str]]
    ) -> Iterator[str]:
        if len(self.table) <= 2 * MAX_LINES:
            width = max((len(who) for who, _ in self.table), default=0)
            yield from (f"{who:{width}}  {score:>6} / {max_score:g}" for who, score in self.table)
        if self.submitted:
            mean = sum(self.submitted) / len(self.submitted)
            yield f"Mean of {len(self.submitted)}: {points(mean)} / {max_score:g}"
        moved = [f"{move.student}: {points(move.before)} -> {points(move.after)}" for move in moves]
        yield from listed("Scores that moved", moved, limit=len(moved))
        yield from listed("Submitted nothing", self.absent)
        yield from listed("Flags", self.flags)
        yield from listed("Unassigned files", [f"{file}: {why}" for file, why in unassigned])


def describe(plan: Plan, submissions: int) -> str:
    counts = Counter(exercise for todo in plan.values() for exercise in todo)
    exercises = f" ({', '.join(counts)})" if counts else ""
    return f"Graded {len(plan)}{exercises}; {submissions - len(plan)} unchanged."


def listed(title: str, items: Sequence[str], limit: int = MAX_LINES) -> Iterator[str]:
    if items:
        yield f"{title} ({len(items)}):"
    yield from (f"  {item}" for item in items[:limit])
    if len(items) > limit:
        yield f"  and {len(items) - limit} more"


def points(score: float | None) -> str:
    return "no score" if score is None else f"{round(score, 2):g}"


def printable(line: str) -> str:
    """A file's name must not steer the terminal, or start a line of its own in a log."""
    return line if line.isprintable() else "".join(c if c.isprintable() else "?" for c in line)
