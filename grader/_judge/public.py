"""What handouts and feedback pages may hold. None of it depends on the course's secret."""

from grader._course.course import Course
from grader._course.spec import Exercise
from grader._judge.modules import Solutions
from grader._judge.prepared import Picture, Prepared
from grader._kit.cases import Record

__all__ = ["Picture", "pictures", "record"]


def record(course: Course, exercise: Exercise) -> dict[str, Record]:
    prepared = Prepared(course, exercise, Solutions(course.solutions))
    records = {}
    for task in exercise.tasks:
        plan = prepared.public(task)
        with prepared.authors_code(task):
            cases = [] if task.by_hand else list(plan.steadied(plan.public).values())
            records[task.id] = Record(plan.key.contract, cases)
            records[task.id].dumps()  # here, a callback that is no Formula is blamed on its task
    return records


def pictures(course: Course, exercise: Exercise) -> dict[str, Picture]:
    prepared = Prepared(course, exercise, Solutions(course.solutions))
    return {task.id: found for task in exercise.tasks if (found := prepared.picture(task))}
