"""The gradebook as CSV and as JSON."""

import codecs
import csv
from collections.abc import Iterable
from typing import IO, Any

from grader._files import replacing
from grader._gradebook.book import Gradebook
from grader._gradebook.standing import Marks
from grader._lms.tables import as_text
from grader._output.plain import json_text

GRADES = "grades.csv"
_FIGURES = ("score", "max_score", "raw_score", "late_penalty")


def save_grades(book: Gradebook, everyone: Iterable[Marks]) -> None:
    with replacing(book.folder / GRADES) as file:
        write_csv(book, everyone, file)


def write_csv(book: Gradebook, everyone: Iterable[Marks], file: IO[bytes]) -> None:
    writer = csv.writer(codecs.getwriter("utf-8")(file, "replace"))
    exercises = [f"{exercise} score" for exercise in book.scheme.parts]
    writer.writerow(["student", "name", *_FIGURES, "submitted", *exercises, "comments", "flags"])
    for marks in everyone:
        writer.writerow(
            [
                *map(as_text, [marks.student, marks.name]),
                *(_number(getattr(marks, name)) for name in _FIGURES),
                "yes" if marks.submitted else "no",
                *map(_number, marks.exercise_scores.values()),
                *(as_text(" ".join(texts)) for texts in (marks.comments, marks.flags)),
            ]
        )


def _number(value: float | None) -> str:
    return "" if value is None else f"{value:.12g}"


def write_json(book: Gradebook, everyone: Iterable[Marks], file: IO[bytes], staff: bool) -> None:
    """A list of results, one on each line. `standing` adds the overrides and the late penalty."""
    file.write(b"[")
    separator = b"\n"
    for marks in everyone:
        if (result := book.standing(marks).result) is None:
            continue
        entry: dict[str, Any] = (result if staff else result.for_student()).model_dump(mode="json")
        shown = ("name", *_FIGURES, "overrides", "comments", *(["flags"] if staff else []))
        entry["standing"] = {name: getattr(marks, name) for name in shown}
        file.write(separator + json_text(entry).encode())
        separator = b",\n"
    file.write(b"\n]\n")
