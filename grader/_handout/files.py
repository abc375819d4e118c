"""Every file of a handout."""

from collections.abc import Collection, Sequence

from grader._checks.local.handout import FOLDER
from grader._course.course import Course
from grader._course.spec import Exercise
from grader._course.templates import render
from grader._errors import InputError
from grader._handout.checks import engine_files, public_exercise
from grader._handout.notebook import render_notebook
from grader._handout.statement import render_statement
from grader._handout.stubs import render_stub

_SUPPORT = ("README.md", "check.py", "test_public.py", "conftest.py", "pytest.ini")


def handout_files(
    course: Course,
    exercises: Sequence[Exercise],
    solved: bool = False,
    notebook: bool = False,
    earlier: Collection[str] = (),
) -> dict[str, str]:
    """By relative name. Notebooks come alone, so that a student has one file that is the answer.

    `earlier` names the files already handed out. Their checks are renewed with the engine.
    """
    if not exercises:
        raise InputError("The course has no exercise to hand out. Add one with `grader new`.")
    if notebook:
        return {f"{ex.id}.ipynb": render_notebook(course, ex, solved=solved) for ex in exercises}
    files = {}
    for exercise in exercises:
        files[f"{exercise.id}.py"] = render_stub(course, exercise, solved=solved)
        files[f"{exercise.id}.html"] = render_statement(course, exercise)
    for exercise in course.exercises.values():
        if exercise in exercises or f"{exercise.id}.py" in earlier:
            files[f"{FOLDER}/{exercise.id}.json"] = public_exercise(course, exercise)
    for name in _SUPPORT:
        if name in files:
            raise InputError(f"A handout needs the name {name} itself. Rename that exercise.")
        files[name] = render(
            course.root,
            f"handout/{name}.j2",
            title=course.settings.title,
            example=exercises[0].id,
            libraries=course.settings.libraries,
        )
    return files | engine_files("_checks")
