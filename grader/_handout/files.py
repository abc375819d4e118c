"""Every file of a handout."""

from collections.abc import Sequence

from grader._course.course import Course
from grader._course.spec import Exercise
from grader._course.templates import render
from grader._errors import InputError
from grader._handout.checks import kit_files, make_sheet
from grader._handout.notebook import render_notebook
from grader._handout.statement import render_statement
from grader._handout.stubs import render_stub
from grader._kit.local.sheet import sheet_name

_SUPPORT = ("README.md", "check.py", "test_public.py", "conftest.py", "pytest.ini")


def handout_files(
    course: Course, exercises: Sequence[Exercise], solved: bool = False, notebook: bool = False
) -> dict[str, str]:
    """By relative name. Notebooks come alone, so that a student has one file that is the answer."""
    if not exercises:
        raise InputError("The course has no exercise to hand out. Add one with `grader new`.")
    if notebook:
        return {f"{ex.id}.ipynb": render_notebook(course, ex, solved=solved) for ex in exercises}
    files = {}
    for exercise in exercises:
        files[f"{exercise.id}.py"] = render_stub(course, exercise, solved=solved)
        files[f"{exercise.id}.html"] = render_statement(course, exercise)
        files[sheet_name(exercise.id)] = make_sheet(course, exercise).dumps()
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
    return files | kit_files("_checks")
