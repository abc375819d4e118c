"""The marking scheme of a batch, from its course."""

from collections.abc import Callable, Sequence
from pathlib import Path

from grader._course.course import Course, load_course
from grader._course.spec import Exercise
from grader._gradebook.scheme import Deadline, ExerciseScheme, Scheme
from grader._output.notices import public_answers, which_course


def make_scheme(
    root: Path, exercise_ids: Sequence[str], assignments: Sequence[str], stamp: Callable[[], str]
) -> Scheme:
    course = load_course(root)
    exercises = course.select(exercise_ids, assignments)
    parts = {
        exercise.id: ExerciseScheme(
            {task.id: task.points for task in exercise.tasks},
            course.fingerprint(exercise),
            _deadline(course, exercise, assignments),
        )
        for exercise in exercises
    }
    titles: list[str] = []
    others: list[str] = []
    for name, assignment in course.settings.assignments.items():
        graded = name in assignments if assignments else parts.keys() & assignment.exercises
        (titles if graded else others).extend(filter(None, [name, assignment.title]))
    notices = "\n".join([which_course(course), *public_answers(course, exercises), ""])
    scheme = Scheme(
        str(course.root), parts, titles, others, list(course.exercises), stamp(), notices
    )
    course.require_unchanged(course.stamps)
    return scheme


def _deadline(course: Course, exercise: Exercise, named: Sequence[str]) -> Deadline | None:
    """That of the assignment named on the command line, else of the first with this exercise."""
    settings = course.settings
    for name in [*named, *settings.assignments]:
        assignment = settings.assignments[name]
        if exercise.id in assignment.exercises:
            if assignment.due is None:
                return None
            policy = assignment.late or settings.late
            terms = policy.model_dump() if policy else {}
            return Deadline(assignment.due.isoformat(), settings.timezone, **terms)
    return None
