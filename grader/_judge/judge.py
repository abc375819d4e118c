"""Grades submissions, one after another, in this process's main thread."""

import os
import time
import traceback
import warnings
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from grader._course.course import Course
from grader._course.location import BUNDLED
from grader._course.spec import Exercise
from grader._errors import InputError
from grader._judge.children import Children
from grader._judge.grading import Grading, grader_error
from grader._judge.modules import Solutions
from grader._judge.options import Options
from grader._judge.prepared import Prepared
from grader._result import ExerciseResult, Isolation, Note, Result
from grader._sandbox.sandbox import Sandbox
from grader._sandbox.watch import out_of_time
from grader._submission.files import Submission
from grader._submission.finding import find

if TYPE_CHECKING:
    from grader._judge.attempt import Attempt


class Judge:
    def __init__(self, course: Course, options: Options, sandbox: Sandbox) -> None:
        self._options = options
        self._solutions = Solutions(course.solutions)
        self._use(course)
        self.sandbox = sandbox
        self.attempts: dict[str, dict[str, Attempt]] = {}  # behind the last result, for `verify`

    def __enter__(self) -> "Judge":
        return self

    def __exit__(self, *_: Any) -> None:
        self.sandbox.close()

    def _use(self, course: Course) -> None:
        self.course = course
        self.prepared = {
            name: Prepared(course, exercise, self._solutions)
            for name, exercise in course.exercises.items()
        }

    def reseed(self, secret: str) -> None:
        self._use(replace(self.course, secret=secret))

    @property
    def isolation(self) -> Isolation:
        """Raises InputError if student code would run unconfined without leave."""
        probe = self.sandbox.probe
        if probe.level == "process" and not self._options.unconfined:
            causes = "; ".join(f"no {guard} ({why})" for guard, why in probe.faults.items())
            raise InputError(
                f"Student code cannot be confined here: {causes or 'the probe read a solution'}. "
                "It could read the solutions and change your files. Run `grader doctor` to see "
                "what to do, or pass --unconfined if you trust the code."
            )
        return probe.level

    def grade(self, submission: Submission, exercise_ids: Sequence[str], student: str) -> Result:
        isolation, budget = self.isolation, self._options.budget
        deadline = None if budget is None else time.monotonic() + budget
        done: dict[str, ExerciseResult] = {}
        self.attempts = {}

        def result(exercise: Exercise, grade: bool) -> ExerciseResult | None:
            if grade and exercise.id not in done:
                done[exercise.id] = graded(exercise)
            return done.get(exercise.id)

        def graded(exercise: Exercise) -> ExerciseResult:
            try:
                found = find(submission, exercise, self.course)
                if found.file and deadline and time.monotonic() > deadline:
                    return _ungraded(exercise, out_of_time().message)
                children = Children(self.sandbox, self.course.settings, exercise, found, deadline)
                grading = Grading(self.prepared[exercise.id], children, self._options, result)
                self.attempts[exercise.id] = grading.attempts
                return grading.run()
            except Exception:  # our own fault must neither stop a class nor become a zero
                if os.environ.get("GRADER_DEBUG"):
                    raise
                return _ungraded(exercise, traceback.format_exc(limit=-3))

        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # a student's infinities make NumPy talkative
            for name in exercise_ids:
                result(self.course.exercises[name], True)
        return Result(
            student=student,
            course="bundled" if self.course.root == BUNDLED else str(self.course.root),
            isolation=isolation,
            public_only=self._options.public_only,
            notes=[
                Note(message=f"{name} was not read: {why}.")
                for name, why in list(submission.refused.items())[:50]
            ],
            exercises=[done[name] for name in exercise_ids],
        )


def _ungraded(exercise: Exercise, cause: str) -> ExerciseResult:
    tasks = [grader_error(task, cause) for task in exercise.tasks]
    return ExerciseResult(id=exercise.id, title=exercise.title, tasks=tasks)
