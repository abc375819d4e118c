"""The folder `_checks`: a copy of the engine, and what is recorded of each exercise."""

import tokenize

from grader._checks.local.handout import PublicExercise, PublicTask
from grader._course.course import Course
from grader._course.location import PACKAGE
from grader._course.spec import Exercise
from grader._files import read_tree
from grader._judge.fixtures import ExerciseFixtures


def engine_files(package: str) -> dict[str, str]:
    files = read_tree(PACKAGE / "_checks")
    return {f"{package}/{name}": data.decode() for name, data in files.items()}


def public_exercise(course: Course, exercise: Exercise) -> str:
    """None of it depends on the course's secret."""
    fixtures, tasks = ExerciseFixtures(course, exercise, public_only=True), []
    for task in exercise.tasks:
        made, shown = fixtures[task.id], None
        if picture := made.picture:  # without the right answers: the check draws the student's own
            calls = [case.args for case in picture.cases]
            shown = {"caption": picture.caption, "calls": calls, "data": picture.data}
        builds_on = [name.rpartition(".")[2] for name in task.uses]
        with made.solution.running():  # a callback that is no Formula is blamed on its task
            tasks.append(PublicTask(made.check, task.points, task.hints, builds_on, shown).dumps())
    plots, path = "", course.root / "exercises" / "plots" / f"{exercise.id}.py"
    if path.is_file():
        with tokenize.open(path) as file:
            plots = file.read()
    position = list(course.exercises).index(exercise.id)
    return PublicExercise(course.setup(exercise), exercise.title, position, plots, ()).dumps(tasks)
