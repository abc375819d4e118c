from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from grader._cli.common import PATH, open_course, say
from grader._course.location import is_course
from grader._errors import InputError

if TYPE_CHECKING:
    from grader._course.course import Course
    from grader._gradebook.book import Gradebook


@click.command("report")
@click.argument("folder", metavar="DIR", type=PATH)
def command(folder: Path) -> None:
    """Write the class report and a feedback page for each student.

    DIR is the --out folder of `grader batch`. Only DIR/feedback/ is meant for students.
    """
    from grader._gradebook.book import Gradebook
    from grader._report.site import write_site

    with Gradebook.open(folder) as book:
        summary = write_site(book, course_of(book), folder)
        if not book.finished:
            say("The batch has not finished, so some students have no score yet.")
    say(f"Feedback pages for students: {len(summary.rows)} in {folder / 'feedback'}")
    click.echo(f"Class report: {click.format_filename(folder / 'index.html')}")


def course_of(book: Gradebook) -> Course:
    """The course that is named, else the one that the batch used."""
    named: Path | None = click.get_current_context().find_root().params["course"]
    if not named and not is_course(book.course_root):
        raise InputError(
            f"The batch used the course at {book.course_root}, which is no longer there. "
            "Name it with --course."
        )
    return open_course(named or book.course_root)
