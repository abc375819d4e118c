"""The folder `_checks`: a copy of the kit, and what is recorded of each exercise."""

import tokenize

from grader._course.course import Course
from grader._course.location import PACKAGE
from grader._course.spec import Exercise
from grader._judge import public
from grader._kit.cases import pack
from grader._kit.local.sheet import Sheet, Task


def kit_files(package: str) -> dict[str, str]:
    kit = PACKAGE / "_kit"
    return {
        f"{package}/{path.relative_to(kit).as_posix()}": path.read_text(encoding="utf-8")
        for path in sorted(kit.rglob("*.py"))
    }


def make_sheet(course: Course, exercise: Exercise) -> Sheet:
    records = public.record(course, exercise)
    # Not the right answers: the local check draws only the student's own.
    pictures = {
        task_id: pack({"caption": picture.caption, "calls": picture.calls, "data": picture.data})
        for task_id, picture in public.pictures(course, exercise).items()
    }
    tasks = [
        Task(
            id=task.id,
            points=task.points,
            time_limit=task.time_limit,
            hints=task.hints,
            forbidden=course.forbidden(exercise, task),
            builds_on=[name.rpartition(".")[2] for name in task.uses],
            record=None if task.by_hand else records[task.id].dumps(),
            by_hand=task.by_hand.model_dump() if task.by_hand else None,
            picture=pictures.get(task.id),
        )
        for task in exercise.tasks
    ]
    plots, path = "", course.root / "exercises" / "plots" / f"{exercise.id}.py"
    if path.is_file():
        with tokenize.open(path) as file:
            plots = file.read()
    return Sheet(
        id=exercise.id,
        title=exercise.title,
        position=list(course.exercises).index(exercise.id),
        libraries=course.settings.libraries,
        tolerant=course.settings.tolerant,
        plots=plots,
        tasks=tasks,
    )
