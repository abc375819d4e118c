"""`grader export`"""

from __future__ import annotations

import sys
from contextlib import nullcontext
from pathlib import Path
from typing import IO, TYPE_CHECKING

import click

from grader._cli.common import PATH, say
from grader._errors import GraderFault, InputError

if TYPE_CHECKING:
    from grader._gradebook.book import Gradebook
    from grader._gradebook.standing import Marks
    from grader._lms.sheets import Sheet


@click.command("export")
@click.argument("folder", type=PATH, metavar="DIR")
@click.option(
    "--to",
    "target",
    type=click.Choice(["csv", "json", "canvas", "moodle", "feedback-zip"]),
    required=True,
)
@click.option("--template", type=PATH, metavar="FILE", help="The sheet downloaded from the LMS.")
@click.option("--column", metavar="TITLE", help="The sheet's column to fill, if that is unclear.")
@click.option("--out", type=PATH, metavar="FILE", help="Default: standard output.")
@click.option("--staff", is_flag=True, help="With json: add flags and the hidden cases' details.")
def command(
    folder: Path,
    target: str,
    template: Path | None,
    column: str | None,
    out: Path | None,
    staff: bool,
) -> None:
    """Write the grades or the feedback for upload.

    For canvas and moodle, it fills in the sheet that you downloaded. feedback-zip goes to
    DIR/feedback.zip by default, and needs Moodle's worksheet only for groups.
    """
    from grader._batch.summary import listed, printable
    from grader._gradebook.book import Gradebook
    from grader._gradebook.database import FILE
    from grader._lms import exports

    if target in ("canvas", "moodle") and not template:
        raise InputError(f"--to {target} fills in the sheet from the LMS. Add --template FILE.")
    if target in ("csv", "json") and (template or column):
        raise InputError(f"--to {target} takes no --template or --column.")
    if target == "feedback-zip":
        out = out or folder / "feedback.zip"
    if out and out.resolve() == (folder / FILE).resolve():
        raise InputError(f"{out} is the gradebook itself. Choose another --out.")
    with Gradebook.open(folder) as book:
        if not book.finished:
            raise InputError(f"The batch in {folder} has not finished. Run it again: it resumes.")
        everyone = list(book.marks())
        sheet = _read_sheet(book, everyone, target, template, column) if template else None
        with exports.replacing(out) if out else nullcontext(sys.stdout.buffer) as file:
            if target == "csv":
                exports.write_csv(book, everyone, file)
            elif target == "json":
                exports.write_json(book, everyone, file, staff)
            elif target == "feedback-zip":
                _write_feedback(book, everyone, sheet, file)
            elif sheet:
                say(printable(f"Column: {sheet.title}, out of {sheet.maximum:g}"))
                for line in listed("Cells that were not empty", sheet.fill()):
                    say(printable(line))
                file.write(sheet.table.encode())
    if out:
        say(f"Wrote {out}")
    if unscored := [marks.student for marks in everyone if marks.score is None]:
        names = ", ".join(unscored[:10]) + (
            f" and {len(unscored) - 10} more" * (len(unscored) > 10)
        )
        raise GraderFault(
            f"no grade was written for {printable(names)}: they have no score. "
            "Run batch again, or set their marks with override."
        )


def _read_sheet(
    book: Gradebook, everyone: list[Marks], target: str, template: Path, column: str | None
) -> Sheet:
    from grader._batch.summary import listed, printable
    from grader._lms.sheets import read_canvas, read_moodle

    if target == "canvas":
        sheet = read_canvas(template, everyone, book.scheme, column)
    else:
        sheet = read_moodle(template, everyone, column)
    placed = {marks.student for _, marks in sheet.rows}
    due = [marks for marks in everyone if marks.submitted or marks.overrides]
    missing = [f"{m.student} {m.name}" for m in due if m.student not in placed]
    say(f"Found {len(due) - len(missing)} of {len(due)} graded students in {template}.")
    if idle := sheet.size - sum(m.submitted or bool(m.overrides) for _, m in sheet.rows):
        say(f"No submission for {idle} of its {sheet.size} rows, which stay as they are.")
    for line in listed("Not in the sheet, so enter them by hand", missing, limit=len(missing)):
        say(printable(line))
    return sheet


def _write_feedback(
    book: Gradebook, everyone: list[Marks], sheet: Sheet | None, file: IO[bytes]
) -> None:
    from grader._cli.report import course_of
    from grader._lms.feedback import participant, write_zip
    from grader._lms.roster import participant_number
    from grader._lms.tables import cell_at
    from grader._output.html import feedback_page

    course = course_of(book)
    if sheet:
        readers = [(participant_number(cell_at(row, sheet.ident)), m) for row, m in sheet.rows]
    else:
        readers = [(participant(marks), marks) for marks in everyone]
    pages = (
        (marks.name, number, feedback_page(book.standing(marks), course))
        for number, marks in readers
        if marks.submitted or marks.overrides or marks.comments
    )
    write_zip(pages, file)
