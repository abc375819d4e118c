"""`grader batch`"""

from __future__ import annotations

import io
from contextlib import redirect_stderr
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from grader._cli import common
from grader._cli.common import PATH, say
from grader._errors import GraderFault

if TYPE_CHECKING:
    from grader._gradebook.scheme import Scheme

LAYOUTS = ("canvas", "moodle", "gradescope", "blackboard", "brightspace", "ilias")


@click.command("batch")
@click.argument("path", type=PATH)
@click.option("--out", type=PATH, required=True, metavar="DIR", help="The gradebook's folder.")
@click.option("--roster", type=PATH, metavar="FILE", help="The class list, as CSV or xlsx.")
@click.option(
    "--layout",
    type=click.Choice([*LAYOUTS, "folders", "files"]),
    help="How the files are named. Default: detected.",
)
@click.option(
    "--pattern",
    metavar="REGEX",
    help="Any other naming, with the groups student and perhaps file, name, time and attempt.",
)
@click.option("--cluster", metavar="ADDRESS", help="Grade on this Dask scheduler's workers.")
@common.jobs_option
@common.selection_options
@common.unconfined_option
def command(
    path: Path,
    out: Path,
    roster: Path | None,
    layout: str | None,
    pattern: str | None,
    cluster: str | None,
    jobs: int,
    exercise_ids: tuple[str, ...],
    assignments: tuple[str, ...],
    unconfined: bool,
) -> None:
    """Grade a class into a gradebook.

    PATH is an LMS download, zipped or not, or has a folder or a file for each student. Writes
    DIR/gradebook.sqlite and DIR/grades.csv. A rerun grades only what is new or has changed.
    """
    from grader._batch import run, summary
    from grader._batch.enrolment import enrol
    from grader._gradebook.writer import Writer
    from grader._lms.download import open_download
    from grader._lms.exports import GRADES, replacing, write_csv
    from grader._lms.roster import read_roster

    if layout and pattern:
        raise click.UsageError("Give --layout or --pattern, not both.")
    scheme = _scheme(common.course_root(path), out, exercise_ids, assignments)
    click.echo(scheme.notices, err=True, nl=False)
    people = read_roster(roster) if roster else None
    hidden = tuple(place.resolve() for place in (path, out, roster) if place)
    seen = summary.Summary()
    with open_download(path, out, scheme.all_exercises, layout, pattern) as download:
        say(f"Submissions: {len(download.entries)} (layout: {download.layout})")
        if download.may_be_wrapped():
            say("If that one folder holds the whole class, give it as PATH, with a new --out.")
        cohort = enrol(download, people)
        students = run.survey(cohort)
        with Writer.open(out) as book:
            book.begin(scheme, students, download.unassigned, cohort.dissolved)
            plan = run.grade_outdated(book, cohort, run.Means(jobs, cluster, unconfined, hidden))
            say(summary.describe(plan, len(cohort.entries)))
            with replacing(out / GRADES) as file:
                write_csv(book, map(seen.see, book.marks()), file)
            lines = seen.lines(scheme.max_score, book.announce(seen.scores), download.unassigned)
    click.echo("\n".join([*map(summary.printable, lines), f"Grades: {out / GRADES}"]))
    if failed := [student for student in seen.unscored if student in cohort.entries]:
        raise GraderFault(
            f"the grader failed on {len(failed)} of the submissions, which have no score. "
            f"`grader report {out}` shows why. Running this again retries them."
        )


def _scheme(
    root: Path, out: Path, exercise_ids: tuple[str, ...], assignments: tuple[str, ...]
) -> Scheme:
    from grader._batch import recall
    from grader._gradebook.scheme import Scheme

    stamp = recall.stamp(root, (exercise_ids, assignments))
    if known := recall.recall(out, stamp):
        return known
    with redirect_stderr(io.StringIO()) as notices:
        course = common.open_course(root)
        exercises = course.select(exercise_ids, assignments)
        common.warn_if_public(course, exercises)
    scheme = Scheme.of(course, exercises, assignments)
    return replace(scheme, stamp=stamp, notices=notices.getvalue())
