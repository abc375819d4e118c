"""From a student's rows to their marks: graded scores, then overrides, then the late policy."""

import json
from collections.abc import Iterable, Mapping
from datetime import datetime
from sqlite3 import Row

from grader._gradebook.overrides import replay
from grader._gradebook.scheme import Scheme
from grader._gradebook.standing import Marks


def marks_of(scheme: Scheme, student: Row, results: Mapping[str, Row], log: Iterable[Row]) -> Marks:
    flags: list[str] = json.loads(student["flags"]) + json.loads(student["id_flags"])
    submitted = student["digest"] is not None
    if submitted and not student["listed"]:
        flags.append("Not in the latest download: the earlier result stands.")
    manual = replay(log)
    overrides: dict[str, float] = {}
    scores: dict[str, float | None] = {}
    for exercise, part in scheme.parts.items():
        result = results.get(exercise)
        graded = json.loads(result["task_scores"]) if result else {}
        if result and result["fingerprint"] != part.fingerprint:
            flags.append(f"{exercise} was graded before the exercise last changed.")
        earned = []
        for task, points in part.points.items():
            if override := manual.marks.get(name := f"{exercise}.{task}"):
                overrides[name] = min(override["value"], points)
                if override["digest"] != student["digest"]:
                    flags.append(f"The submission changed after the mark for {name} was set.")
            earned.append(overrides.get(name, graded.get(task) if submitted else 0.0))
        scores[exercise] = _total(earned)
        if scores[exercise] is None:
            cause = "the grader failed" if None in graded.values() else "it is not graded yet"
            flags.append(f"No score for {exercise}: {cause}.")
    penalty = 0.0
    if student["submitted_at"]:
        time = datetime.fromisoformat(student["submitted_at"])
        for exercise, part in scheme.parts.items():
            if part.deadline and (days := part.deadline.days_late(time, manual.extension)):
                penalty += (scores[exercise] or 0.0) * part.deadline.share_lost(days)
                flags.append(f"Late by {days} day{'s' * (days > 1)}.")
    raw_score = _total(scores.values())
    return Marks(
        student=student["student"],
        name=student["name"],
        group=student["team"],
        submitted=submitted,
        raw_score=raw_score,
        late_penalty=round(penalty, 6),
        score=None if raw_score is None else max(0.0, round(raw_score - penalty, 6)),
        max_score=scheme.max_score,
        flags=list(dict.fromkeys(flags)),
        comments=manual.comments,
        overrides=overrides,
        exercise_scores=scores,
        aliases=json.loads(student["aliases"]),
    )


def _total(scores: Iterable[float | None]) -> float | None:
    parts = list(scores)
    return None if None in parts else round(sum(part or 0.0 for part in parts), 6)
