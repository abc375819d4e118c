"""`grader export`"""

import sys
from contextlib import nullcontext
from pathlib import Path

import click

from grader._cli.common import PATH, reopen_course, say
from grader._errors import GraderFault, InputError
from grader._output.plain import first_few, listed, one_line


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
    from grader._files import replacing
    from grader._gradebook.book import Gradebook
    from grader._gradebook.database import FILE
    from grader._lms import exports, sheets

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
        sheet = None
        if template:
            if target == "canvas":
                sheet = sheets.read_canvas(template, everyone, book.scheme, column)
            else:
                sheet = sheets.read_moodle(template, everyone, column)
            say(*sheet.coverage(everyone))
        with replacing(out) if out else nullcontext(sys.stdout.buffer) as file:
            if target == "csv":
                exports.write_csv(book, everyone, file)
            elif target == "json":
                exports.write_json(book, everyone, file, staff)
            elif target == "feedback-zip":
                from grader._lms.feedback import write_zip

                write_zip(book, reopen_course(book.course_root), sheet, file)
            elif sheet:
                say(f"Column: {one_line(sheet.title)}, out of {sheet.maximum:g}")
                say(*listed("Cells that were not empty", sheet.fill()))
                file.write(sheet.table.encode())
    if out:
        say(f"Wrote {out}")
    if unscored := [marks.student for marks in everyone if marks.score is None]:
        raise GraderFault(
            f"no grade was written for {first_few(unscored, 10)}: they have no score. "
            "Run batch again, or set their marks with override."
        )
