"""`grader override`"""

from pathlib import Path

import click

from grader._cli.common import PATH, show
from grader._errors import InputError
from grader._output.plain import one_line, points


@click.command("override")
@click.argument("folder", type=PATH, metavar="DIR")
@click.argument("student", required=False)
@click.option(
    "--mark", "marks", multiple=True, metavar="TASK=POINTS", help="A task's mark. Repeatable."
)
@click.option("--comment", metavar="TEXT", help="A comment that the student sees.")
@click.option("--extension", type=float, metavar="DAYS", help="Days added to the due time.")
@click.option("--clear", is_flag=True, help="Withdraw the student's earlier overrides.")
@click.option("--reason", metavar="TEXT", help="Why. Required, and shown only to staff.")
def command(
    folder: Path,
    student: str | None,
    marks: tuple[str, ...],
    comment: str | None,
    extension: float | None,
    clear: bool,
    reason: str | None,
) -> None:
    """Set a mark, a comment or an extension.

    Overrides survive regrading. With nothing to set, it lists those that were made.
    """
    from grader._gradebook import database, overrides
    from grader._gradebook.book import Gradebook
    from grader._gradebook.writer import Writer
    from grader._lms.exports import save_grades
    from grader._submission.files import clean_name

    student = student and clean_name(student)
    if not (marks or comment or clear or reason) and extension is None:
        with Gradebook.open(folder) as reader:
            show(*[one_line(entry) for entry in reader.override_log(student)] or ["No overrides."])
        return
    if not (student and reason and reason.strip()):
        raise InputError("An override needs a STUDENT and a --reason.")
    database.require(folder)
    with Writer.open(folder) as book:
        comment = clean_name(comment or "")
        changes = overrides.requested(book.scheme, marks, comment, extension, clear)
        after = book.override(student, changes, clean_name(reason))
        book.announce([after])
        save_grades(book, book.marks())
    late = f", after a late penalty of {points(after.late_penalty)}" if after.late_penalty else ""
    show(f"{one_line(student)}: {points(after.score, 'no score')} / {after.max_score:g}{late}")
