"""`grader handout`"""

from pathlib import Path

import click

from grader._cli.common import PATH, course_root, open_course, say, selection_options


@click.command("handout")
@click.option("--out", type=PATH, required=True, metavar="DIR", help="The folder to write to.")
@click.option("--notebook", is_flag=True, help="Write one self-contained notebook per exercise.")
@click.option("--solved", is_flag=True, help="Fill the files in with the model solutions.")
@selection_options
def command(
    out: Path,
    notebook: bool,
    solved: bool,
    exercise_ids: tuple[str, ...],
    assignments: tuple[str, ...],
) -> None:
    """Write the stubs, statements and public checks that students get.

    Each exercise becomes DIR/<id>.py and DIR/<id>.html, or DIR/<id>.ipynb. A second run refreshes
    the handout, and keeps every file that somebody has changed.
    """
    from grader._handout.files import handout_files
    from grader._handout.writing import read_manifest, write_files

    course = open_course(course_root())
    exercises = course.select(exercise_ids, assignments)
    kept = write_files(out, handout_files(course, exercises, solved, notebook, read_manifest(out)))
    for exercise in exercises:
        click.echo(out / f"{exercise.id}.{'ipynb' if notebook else 'py'}")
    for name in kept:
        say(f"Kept {out / name}, which has been changed. For a fresh one, move it away.")
    used = [f"{ex.id}.py" for ex in course.with_used(exercises)]
    if not notebook and (absent := [name for name in used if not (out / name).exists()]):
        say(f"These exercises build on files that are not in {out}: {', '.join(absent)}.")
