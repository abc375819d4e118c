"""`grader package`"""

from pathlib import Path

import click
from click.core import ParameterSource

from grader._cli.common import (
    PATH,
    course_root,
    open_course,
    say,
    selection_options,
    warn_if_public,
)

_NEXT = {
    "gradescope": "Upload {out} as the autograder, and set its points to {points:g}.",
    "classroom50": "{out}/student is the template repository. Copy what is in {out}/autograder to "
    "CLASSROOM/autograders/ASSIGNMENT/. Both hold public checks only.",
    "repositories": "{out}/student is the starter repository. What is in {out}/instructor, hidden "
    "folders too, goes in your private course repository.",
}


@click.command("package")
@click.argument("target", type=click.Choice(["gradescope", "github", "gitlab", "classroom50"]))
@click.option("--out", type=PATH, required=True, help="A zip for Gradescope, else a new folder.")
@selection_options
@click.option(
    "--time-limit",
    type=click.IntRange(90, 2400),
    default=600,
    show_default=True,
    metavar="SECONDS",
    help="Gradescope: the autograder's timeout there.",
)
@click.option(
    "--visibility",
    type=click.Choice(["after_published", "after_due_date", "visible"]),
    default="after_published",
    show_default=True,
    help="Gradescope: when students see their marks. They see the public checks at once.",
)
def command(
    target: str,
    out: Path,
    exercise_ids: tuple[str, ...],
    assignments: tuple[str, ...],
    time_limit: int,
    visibility: str,
) -> None:
    """Write an autograder for a platform.

    What goes to students holds public checks only.
    """
    from grader._package import files, targets

    if target == "gradescope":
        files.require_zip_name(out)
    else:
        _refuse_options("time_limit", "visibility")
        files.require_empty(out)
    course = open_course(course_root())
    if not (exercises := course.select(exercise_ids, assignments)):
        raise click.UsageError("The course has no exercises. Add one with `grader new`.")
    if target == "gradescope":
        archive = files.zipped(targets.gradescope(course, exercises, time_limit, visibility))
        files.write_tree(out.parent, {out.name: archive})
        for warning in targets.gradescope_warnings(exercises, time_limit):
            say(warning)
    elif target == "classroom50":
        files.write_tree(out, targets.classroom50(course, exercises))
    else:
        files.write_tree(out, targets.repositories(course, exercises, target))
    click.echo(out)
    points = sum(task.points for exercise in exercises for task in exercise.tasks)
    say(_NEXT.get(target, _NEXT["repositories"]).format(out=out, points=points))
    warn_if_public(course, exercises)


def _refuse_options(*names: str) -> None:
    for name in names:
        if click.get_current_context().get_parameter_source(name) != ParameterSource.DEFAULT:
            raise click.UsageError(f"--{name.replace('_', '-')} is for gradescope only.")
