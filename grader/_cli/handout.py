"""`grader handout`"""

from pathlib import Path

import click

from grader._cli.common import PATH, course_root, open_course, say, selection_options


@click.command("handout")
@click.option("--out", type=PATH, required=True, metavar="DIR", help="The folder to write to.")
@click.option("--solved", is_flag=True, help="Fill the files in with the model solutions.")
@selection_options
def command(
    out: Path, solved: bool, exercise_ids: tuple[str, ...], assignments: tuple[str, ...]
) -> None:
    """Write the files that students fill in.

    Each exercise becomes DIR/<id>.py. If one exists and differs, nothing is written.
    """
    from grader._handout.stubs import render_stub, write_files

    course = open_course(course_root())
    exercises = course.select(exercise_ids, assignments)
    files = {f"{ex.id}.py": render_stub(course, ex, solved=solved) for ex in exercises}
    write_files(out, files)
    for name in files:
        click.echo(out / name)
    by_hand = [f"{ex.id}.{task.id}" for ex in exercises for task in ex.tasks if task.by_hand]
    if solved and by_hand:
        say(f"Left as stubs, since their answers depend on STUDENT_ID: {', '.join(by_hand)}.")
    used = [f"{ex.id}.py" for ex in course.with_used(exercises)]
    if absent := [name for name in used if not (out / name).exists()]:
        say(f"These exercises build on files that are not in {out}: {', '.join(absent)}.")
