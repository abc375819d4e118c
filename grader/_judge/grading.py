"""Grades one exercise of one submission: which tasks run, in which child, and with whose help."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field

from grader._checks.findings import Finding
from grader._checks.runner import Runner
from grader._checks.values.codec import CodecError
from grader._checks.values.formulas import pack
from grader._course.spec import Exercise, Task
from grader._errors import GraderFault
from grader._judge import results
from grader._judge.attempt import GradedAttempt
from grader._judge.fixtures import ExerciseFixtures
from grader._judge.options import Options
from grader._judge.scoring import score
from grader._result import ExerciseResult, TaskResult

_MAX_PICTURE = 200_000  # characters
_PICTURED = {"none": (), "failed": ("wrong",), "all": ("wrong", "passed")}


@dataclass
class Grading:
    fixtures: ExerciseFixtures
    runner: Runner
    options: Options
    other: Callable[[Exercise], ExerciseResult]  # grades an exercise that this one builds on
    attempts: dict[str, GradedAttempt] = field(default_factory=dict)  # behind each result
    _results: dict[str, TaskResult] = field(default_factory=dict)

    def run(self) -> ExerciseResult:
        exercise, runner = self.fixtures.exercise, self.runner
        try:
            for task in exercise.tasks:
                try:
                    self._results[task.id] = self._grade(task)
                except GraderFault as fault:
                    runner.restart()
                    self._results[task.id] = results.grader_error(task, str(fault))
            runner.restart()  # pictures are shown, so their child must have seen no hidden input
            tasks = list(map(self._with_picture, self._results.values()))
        finally:
            runner.restart()
        return ExerciseResult(
            id=exercise.id,
            title=exercise.title,
            file=runner.answer.program.filename,
            student_id=(runner.loaded and runner.loaded.student_id) or None,
            notes=results.notes(runner.all_notes()),
            tasks=tasks,
        )

    def _grade(self, task: Task) -> TaskResult:
        """Tasks share a child while they pass. Feedback comes from a run in a fresh one."""
        runner, answer = self.runner, self.runner.answer
        if verdict := runner.screen(self.fixtures.checks[task.id]):
            return results.task_result(task, verdict)
        used = self._prerequisites(task)
        # A task whose prerequisite ran out of time would only wait as long again.
        nearby = [
            each
            for each in used
            if each[0] is self.fixtures.exercise or each[0].id in answer.modules
        ]
        own = None if any(self._status(*e) == "timeout" for e in nearby) else self._attempt(task)
        if own and (own.passed or (own.stopped and own.stopped.status == "grader_error")):
            return score(own, answer)
        failed = [each for each in used if self._status(*each) != "passed"]
        helped = self._follow_through(task, used if own and own.timed_out else failed, failed)
        if helped and (helped.earned or helped.score is None):
            return helped
        if not own or (own.is_quick and not own.is_final):
            runner.restart()
            own = self._attempt(task)
        result = score(own, answer)
        return (
            helped
            if helped and result.score is not None and (helped.score or 0) >= result.score
            else result
        )

    def _attempt(self, task: Task) -> GradedAttempt:
        assert self.runner.loaded
        attempt = self.attempts[task.id] = GradedAttempt(
            self.fixtures[task.id].check,
            exercise=self.fixtures,
            groups=[] if self.options.public_only else task.groups,
            student_id=self.runner.loaded.student_id,
            is_quick=not self.runner.is_fresh,
        )
        return self.runner.run(attempt)

    def _prerequisites(self, task: Task) -> list[tuple[Exercise, Task]]:
        """Those that the code names anywhere but at their own `def`."""
        if not (task.kind.is_drawn and self.options.follow_through):
            return []
        text = "\n".join(program.text for program in self.runner.answer.programs)
        found = self.fixtures.course.prerequisites(self.fixtures.exercise, task)
        return [each for each in found if re.search(rf"{each[1].id}\b(?<!def {each[1].id})", text)]

    def _status(self, exercise: Exercise, task: Task) -> str:
        if exercise is self.fixtures.exercise:
            return self._results[task.id].status
        return next(each.status for each in self.other(exercise).tasks if each.id == task.id)

    def _follow_through(
        self, task: Task, replaced: list[tuple[Exercise, Task]], failed: list[tuple[Exercise, Task]]
    ) -> TaskResult | None:
        """Runs the task with the reference in place of these prerequisites."""
        if not replaced:
            return None
        substitutes = {each.id: self.fixtures.substitute(owner, each) for owner, each in replaced}
        self.runner.restart(substitutes)
        attempt = self._attempt(task)
        self.runner.restart()
        called = sorted(name for name, substitute in substitutes.items() if substitute.was_called)
        wrong = [each.id for _, each in failed if each.id in called]
        help_given = Finding("followed" if wrong else "followed.slow", tasks=wrong or called)
        return score(attempt, self.runner.answer, help_given if called else None)

    def _with_picture(self, result: TaskResult) -> TaskResult:
        """Reports draw it later. No failure here costs points."""
        with suppress(GraderFault, CodecError):
            is_wanted = result.status in _PICTURED[self.options.pictures] and result.groups
            if is_wanted and (picture := (fixtures := self.fixtures[result.id]).picture):
                answers = self.runner.outcomes(fixtures.check, picture.cases)
                if answers is not None and len(packed := pack(answers)) <= _MAX_PICTURE:
                    return result.model_copy(
                        update={"picture": packed, "right_picture": picture.packed}
                    )
        return result
