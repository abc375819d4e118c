"""Reading a gradebook, one student at a time."""

from __future__ import annotations

import json
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from grader._gradebook import database
from grader._gradebook.marking import mark
from grader._gradebook.scheme import Scheme
from grader._gradebook.standing import Marks, Standing

if TYPE_CHECKING:
    from grader._result import Result

_WEAKEST_FIRST = ["process", "user", "sandbox"]


class Gradebook:
    def __init__(self, db: sqlite3.Connection, folder: Path) -> None:
        self._db = db
        self.folder = folder

    @classmethod
    @contextmanager
    def open(cls, folder: Path) -> Iterator[Gradebook]:
        with database.reading(folder) as db:
            yield cls(db, folder)

    @cached_property
    def scheme(self) -> Scheme:
        if (text := self._meta("scheme")) is None:
            raise database.absent(self.folder)
        return Scheme.loads(text)

    @property
    def course_root(self) -> Path:
        return Path(self.scheme.course_root)

    @property
    def finished(self) -> bool:
        """Whether the latest batch ran to its end."""
        return self._meta("state") == "finished"

    def marks(self) -> Iterator[Marks]:
        """Everyone, by id, without the cost of parsing results."""
        for student in self._db.execute("SELECT * FROM students ORDER BY student"):
            yield self._marks(student)

    def students(self) -> Iterator[Standing]:
        return map(self.standing, self.marks())

    def standing(self, marks: Marks) -> Standing:
        return Standing(**vars(marks), result=self._result(marks.student))

    def unassigned(self) -> list[tuple[str, str]]:
        return [(file, why) for file, why in self._db.execute("SELECT * FROM unassigned")]

    def overrides(self) -> list[sqlite3.Row]:
        """The whole log, oldest first."""
        return self._db.execute("SELECT * FROM overrides ORDER BY id").fetchall()

    def sources(self, student: str) -> dict[str, tuple[str, str]]:
        """For each exercise with an answer: its file's name, and its text as Python."""
        from grader._submission.notebooks import Unreadable
        from grader._submission.sources import read_code

        found = {}
        for exercise, result in self._results(student, "file").items():
            query = "SELECT data FROM files WHERE student = ? AND name = ?"
            if row := self._db.execute(query, (student, result["file"])).fetchone():
                with suppress(Unreadable):
                    found[exercise] = (result["file"], read_code(result["file"], row["data"]).text)
        return found

    def _meta(self, key: str) -> str | None:
        row = self._db.execute("SELECT value FROM meta WHERE key = ?", (key,)).fetchone()
        return row["value"] if row else None

    def _results(self, student: str, columns: str) -> dict[str, sqlite3.Row]:
        """The results of the submission as it now is, in the order of the exercises."""
        query = f"""SELECT exercise, {columns} FROM results JOIN students USING (student, digest)
                    WHERE student = ? AND current"""
        rows = {row["exercise"]: row for row in self._db.execute(query, (student,))}
        return {exercise: rows[exercise] for exercise in self.scheme.parts if exercise in rows}

    def _marks(self, student: sqlite3.Row) -> Marks:
        name = student["student"]
        log = self._db.execute("SELECT * FROM overrides WHERE student = ? ORDER BY id", (name,))
        return mark(self.scheme, student, self._results(name, "fingerprint, task_scores"), log)

    def _result(self, student: str) -> Result | None:
        from grader._result import Result

        rows = self._results(student, "id, head, body").values()
        if not rows:
            return None
        heads = [json.loads(row["head"]) for row in sorted(rows, key=lambda row: row["id"])]
        isolation = min((head["isolation"] for head in heads), key=_WEAKEST_FIRST.index)
        notes = {json.dumps(note): note for head in heads for note in head["notes"]}
        exercises = [json.loads(row["body"]) for row in rows]
        merged = {"isolation": isolation, "notes": list(notes.values()), "exercises": exercises}
        return Result.model_validate(heads[-1] | merged)
