from pathlib import Path

import click

from grader._cli.common import PATH, open_course, say, warn_if_public


@click.command("init")
@click.argument("folder", type=PATH, metavar="DIR")
@click.option("--empty", is_flag=True, help="Start with no exercises, not with the bundled ones.")
def command(folder: Path, empty: bool) -> None:
    """Start a private course in DIR, with a secret of its own."""
    from grader._authoring.courses import start_course

    start_course(folder, empty)
    course = open_course(folder)
    warn_if_public(course, course.select())
    say("Keep that folder private. In it, add an exercise with: grader new ID")
