"""Reading a gradebook, one student at a time."""

from __future__ import annotations

import json
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from grader._gradebook import damage, database
from grader._gradebook.scheme import Scheme
from grader._gradebook.scoring import marks_of
from grader._gradebook.standing import Marks, Standing

if TYPE_CHECKING:
    from grader._result import Result

_WEAKEST_FIRST = ["process", "user", "sandbox"]
Book = TypeVar("Book", bound="Gradebook")


class Gradebook:
    _connect = staticmethod(database.reading)

    def __init__(self, db: sqlite3.Connection, folder: Path) -> None:
        self._db = db
        self.folder = folder

    @classmethod
    @contextmanager
    def open(cls: type[Book], folder: Path) -> Iterator[Book]:
        with cls._connect(folder) as db:
            damage.check_rows(db, folder)
            yield cls(db, folder)

    @cached_property
    def scheme(self) -> Scheme:
        if (text := self._meta("scheme")) is None:
            raise database.absent(self.folder)
        with damage.reported(self.folder, "meta", "scheme"):
            return damage.load_scheme(text)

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

    def standing(self, marks: Marks) -> Standing:
        return Standing(**vars(marks), result=self._result(marks.student))

    def unassigned(self) -> list[tuple[str, str]]:
        return [(file, why) for file, why in self._db.execute("SELECT * FROM unassigned")]

    def override_log(self, student: str | None) -> Iterator[str]:
        """One student's or everyone's, oldest first."""
        for row in self._db.execute("SELECT * FROM overrides ORDER BY id"):
            parts = [row[key] for key in ("kind", "task", "value")]
            what = " ".join(str(part) for part in parts if part not in ("", None))
            if student in (None, row["student"]):
                yield f"{row['made_at']} UTC  {row['student']}  {what}  ({row['reason']})"

    def sources(self, student: str) -> dict[str, tuple[str, str]]:
        """For each exercise with an answer: its file's name, and its text as Python."""
        from grader._checks.loading.reading import Unreadable, read_code

        found = {}
        for exercise, result in self._results(student, "file").items():
            query = "SELECT data FROM files WHERE student = ? AND name = ?"
            if row := self._db.execute(query, (student, result["file"])).fetchone():
                with damage.reported(self.folder, "files", student):
                    data = damage.typed(row["data"], bytes)
                with suppress(Unreadable):
                    found[exercise] = (result["file"], read_code(result["file"], data).text)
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
        return marks_of(self.scheme, student, self._results(name, "fingerprint, task_scores"), log)

    def _result(self, student: str) -> Result | None:
        from grader._result import ExerciseResult, Result

        rows = self._results(student, "id, task_scores, head, body").values()
        if not rows:
            return None
        with damage.reported(self.folder, "results", student):
            heads = [
                Result.model_validate(json.loads(row["head"]) | {"exercises": []})
                for row in sorted(rows, key=lambda row: row["id"])
            ]
            exercises = [ExerciseResult.model_validate(json.loads(row["body"])) for row in rows]
            for row, exercise in zip(rows, exercises, strict=True):
                if json.loads(row["task_scores"]) != {t.id: t.score for t in exercise.tasks}:
                    raise ValueError
        isolation = min((head.isolation for head in heads), key=_WEAKEST_FIRST.index)
        notes = {note.model_dump_json(): note for head in heads for note in head.notes}
        merged = {"isolation": isolation, "notes": list(notes.values()), "exercises": exercises}
        return heads[-1].model_copy(update=merged)
