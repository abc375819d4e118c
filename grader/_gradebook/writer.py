"""Changing a gradebook. Each method is one transaction."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping
from dataclasses import asdict
from typing import TYPE_CHECKING, NamedTuple

from grader._errors import InputError
from grader._gradebook import database
from grader._gradebook.book import Gradebook
from grader._gradebook.overrides import Override
from grader._gradebook.people import Enrolment
from grader._gradebook.scheme import Scheme
from grader._gradebook.standing import Marks

if TYPE_CHECKING:
    from grader._result import Result
    from grader._submission.files import Submission


class Move(NamedTuple):
    student: str
    before: float | None
    after: float | None


class Writer(Gradebook):
    _connect = staticmethod(database.writing)

    def begin(
        self,
        scheme: Scheme,
        students: Iterable[Enrolment],
        unassigned: Iterable[tuple[str, str]],
        dissolved: Iterable[str] = (),
    ) -> None:
        """Starts a batch. Whoever submitted before and is absent now keeps their results."""
        self.scheme = scheme
        rows = (
            (
                *(s.student, s.person.name, s.team),
                *(json.dumps([each.alias for each in s.person.ids]), s.digest),
                *(s.submitted_at and s.submitted_at.isoformat(), json.dumps(s.flags)),
            )
            for s in students
        )
        with self._db as db:
            meta = {"scheme": json.dumps(asdict(scheme)), "state": "running"}
            db.executemany("REPLACE INTO meta VALUES (?, ?)", meta.items())
            db.execute("UPDATE students SET listed = 0")
            db.executemany(
                """INSERT INTO students
                   (student, name, team, aliases, digest, submitted_at, flags, listed)
                   VALUES (?, ?, ?, ?, ?, ?, ?, 1) ON CONFLICT (student) DO UPDATE SET
                   name = excluded.name, aliases = excluded.aliases, digest = excluded.digest,
                   submitted_at = excluded.submitted_at, flags = excluded.flags,
                   team = excluded.team, listed = 1
                   WHERE excluded.digest IS NOT NULL OR digest IS NULL""",
                rows,
            )
            db.execute(
                """DELETE FROM students WHERE NOT listed AND digest IS NULL
                   AND student NOT IN (SELECT student FROM overrides)"""
            )
            db.executemany(
                """DELETE FROM students WHERE student = ?
                   AND student NOT IN (SELECT student FROM overrides)""",
                ((group,) for group in dissolved),
            )
            db.execute("DELETE FROM unassigned")
            db.executemany("INSERT INTO unassigned VALUES (?, ?)", unassigned)

    def outdated(self, student: str) -> tuple[str, ...]:
        """The exercises to grade: new, changed on either side, or failed by the grader."""
        results = self._results(student, "fingerprint, score")
        return tuple(
            exercise
            for exercise, part in self.scheme.parts.items()
            if not (row := results.get(exercise))
            or row["fingerprint"] != part.fingerprint
            or row["score"] is None
        )

    def record(self, student: str, submission: Submission, result: Result) -> None:
        head = result.model_dump_json(exclude={"exercises", "score", "max_score"})
        digest = submission.digest
        with self._db as db:
            for exercise in result.exercises:
                db.execute(
                    "UPDATE results SET current = 0 WHERE student = ? AND exercise = ? AND current",
                    (student, exercise.id),
                )
                db.execute(
                    """INSERT INTO results (student, exercise, digest, fingerprint, score,
                       task_scores, student_id, file, head, body)
                       VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)""",
                    (
                        *(student, exercise.id, digest, self.scheme.parts[exercise.id].fingerprint),
                        *(exercise.score, json.dumps({t.id: t.score for t in exercise.tasks})),
                        *(exercise.student_id, exercise.file, head, exercise.model_dump_json()),
                    ),
                )
            for name in submission.files.keys() & {ex.file for ex in result.exercises}:
                file = (student, name, submission.files[name])
                db.execute("REPLACE INTO files VALUES (?, ?, ?)", file)

    def student_ids(self) -> list[tuple[str, str]]:
        """Each student with each STUDENT_ID that their files set."""
        rows = self._db.execute(
            """SELECT student, exercise, student_id FROM results JOIN students
               USING (student, digest) WHERE current AND student_id != ''"""
        )
        return sorted({(student, value) for student, ex, value in rows if ex in self.scheme.parts})

    def finish(self, id_flags: Mapping[str, list[str]]) -> None:
        with self._db as db:
            db.execute("UPDATE students SET id_flags = '[]' WHERE id_flags != '[]'")
            rows = ((json.dumps(flags), student) for student, flags in id_flags.items())
            db.executemany("UPDATE students SET id_flags = ? WHERE student = ?", rows)
            db.execute("REPLACE INTO meta VALUES ('state', 'finished')")

    def announce(self, everyone: Iterable[Marks]) -> list[Move]:
        """Notes that these scores were shown, and returns those that differ from last time."""
        scores = {marks.student: marks.score for marks in everyone}
        shown = dict(self._db.execute("SELECT student, announced FROM students").fetchall())
        news = {s: text for s, score in scores.items() if (text := json.dumps(score)) != shown[s]}
        with self._db as db:
            rows = ((text, student) for student, text in news.items())
            db.executemany("UPDATE students SET announced = ? WHERE student = ?", rows)
        moves = (Move(s, json.loads(shown[s]), scores[s]) for s in news if shown[s])
        return [move for move in moves if move.before != move.after]

    def override(self, student: str, changes: Iterable[Override], reason: str) -> Marks:
        row = self._db.execute("SELECT * FROM students WHERE student = ?", (student,)).fetchone()
        if row is None:
            raise InputError(
                f"There is no student {student!r}. "
                f"Use an id from the first column of {self.folder / 'grades.csv'}."
            )
        with self._db as db:
            db.executemany(
                """INSERT INTO overrides (student, kind, task, value, reason, digest)
                   VALUES (?, ?, ?, ?, ?, ?)""",
                ((student, *change, reason, row["digest"]) for change in changes),
            )
        return self._marks(row)
