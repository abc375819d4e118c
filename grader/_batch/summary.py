"""What a batch tells the instructor when it ends."""

from collections.abc import Iterator, Mapping, Sequence

from grader._gradebook.standing import Marks
from grader._gradebook.writer import Move
from grader._output.plain import listed, one_line, points

MAX_TABLE_ROWS = 40


def work_done(graded: Mapping[str, Sequence[str]], submissions: int) -> str:
    names = dict.fromkeys(exercise for exercises in graded.values() for exercise in exercises)
    which = f" ({', '.join(names)})" if names else ""
    return f"Graded {len(graded)}{which}; {submissions - len(graded)} unchanged."


def lines(
    everyone: list[Marks], max_score: float, moves: list[Move], unassigned: list[tuple[str, str]]
) -> Iterator[str]:
    scores = [(_who(m), m.score) for m in everyone if m.submitted and m.score is not None]
    if len(scores) <= MAX_TABLE_ROWS:
        width = max((len(who) for who, _ in scores), default=0)
        yield from (f"{who:{width}}  {points(score):>6} / {max_score:g}" for who, score in scores)
    if scores:
        mean = sum(score for _, score in scores) / len(scores)
        yield f"Mean of {len(scores)}: {points(mean)} / {max_score:g}"
    moved = [f"{who}: {points(a, 'no score')} -> {points(b, 'no score')}" for who, a, b in moves]
    yield from listed("Scores that moved", moved, limit=len(moved))
    yield from listed("Submitted nothing", [_who(m) for m in everyone if not m.submitted])
    yield from listed("Flags", [f"{_who(m)}: {flag}" for m in everyone for flag in m.flags])
    yield from listed("Unassigned files", [f"{file}: {why}" for file, why in unassigned])


def _who(marks: Marks) -> str:
    return one_line(f"{marks.student} ({marks.name})" if marks.name else marks.student)
