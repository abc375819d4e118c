"""`grader override`"""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from grader._cli.common import PATH
from grader._errors import InputError

if TYPE_CHECKING:
    from grader._gradebook.scheme import Scheme

MAX_EXTENSION_DAYS = 3650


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
    from grader._batch.summary import points, printable
    from grader._gradebook import database
    from grader._gradebook.writer import Override, Writer
    from grader._lms.exports import GRADES, replacing, write_csv
    from grader._submission.files import clean_name

    student = student and clean_name(student)
    if not (marks or comment or clear or reason) and extension is None:
        _list(folder, student)
        return
    if not (student and reason and reason.strip()):
        raise InputError("An override needs a STUDENT and a --reason.")
    if extension is not None and not 0 <= extension <= MAX_EXTENSION_DAYS:
        raise InputError(f"--extension is a number of days from 0 to {MAX_EXTENSION_DAYS}.")
    database.require(folder)
    with Writer.open(folder) as book:
        changes = [Override("clear")] if clear else []
        changes += [Override("mark", *_read_mark(text, book.scheme)) for text in marks]
        changes += [Override("comment", value=clean_name(comment))] if comment else []
        changes += [Override("extension", value=extension)] if extension is not None else []
        if not changes:
            raise InputError("Say what to set: --mark, --comment, --extension or --clear.")
        after = book.override(student, changes, clean_name(reason))
        book.announce({student: after.score})
        with replacing(folder / GRADES) as file:
            write_csv(book, book.marks(), file)
    late = f", after a late penalty of {points(after.late_penalty)}" if after.late_penalty else ""
    click.echo(printable(f"{student}: {points(after.score)} / {after.max_score:g}{late}"))


def _read_mark(text: str, scheme: Scheme) -> tuple[str, float]:
    """A task's own name is enough where only one exercise has it."""
    name, _, number = map(str.strip, text.partition("="))
    tasks = {f"{ex}.{t}": p for ex, part in scheme.parts.items() for t, p in part.points.items()}
    found = [task for task in tasks if name in (task, task.partition(".")[2])]
    if len(found) != 1:
        raise InputError(f"--mark {text}: name one of {', '.join(found or tasks)}.")
    try:
        value = float(number.replace(",", "."))
    except ValueError:
        value = -1
    if not 0 <= value <= (most := tasks[found[0]]):
        raise InputError(f"--mark {text}: give points from 0 to {most:g}, as in {name}={most:g}.")
    return found[0], value


def _list(folder: Path, student: str | None) -> None:
    from grader._batch.summary import printable
    from grader._gradebook.book import Gradebook

    with Gradebook.open(folder) as book:
        rows = [row for row in book.overrides() if student in (None, row["student"])]
    for row in rows:
        what = " ".join(
            str(row[key]) for key in ("kind", "task", "value") if row[key] not in ("", None)
        )
        click.echo(printable(f"{row['made_at']} UTC  {row['student']}  {what}  ({row['reason']})"))
    if not rows:
        click.echo("No overrides.")
