"""Grades one exercise of one submission: which tasks run, in which order, and in which child."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from grader._course.spec import Exercise, Task
from grader._errors import GraderFault
from grader._judge import by_hand
from grader._judge.attempt import Attempt
from grader._judge.children import Children
from grader._judge.drawing import drawing
from grader._judge.follow_through import bindings
from grader._judge.options import Options
from grader._judge.prepared import Prepared
from grader._judge.verdict import definition, verdict
from grader._kit.forbidden import breach
from grader._result import Diagnosis, ExerciseResult, StaffDetail, Status, TaskResult
from grader._sandbox.watch import Stopped

OUR_FAULT = "The grader could not grade this task. That is not your fault, and it is not a zero."


@dataclass
class Grading:
    prepared: Prepared
    children: Children
    options: Options
    # Another exercise's result, for the tasks that this one uses. Its flag: grade it if need be.
    other: Callable[[Exercise, bool], ExerciseResult | None]
    results: dict[str, TaskResult] = field(default_factory=dict)
    attempts: dict[str, Attempt] = field(default_factory=dict)  # the evidence for each result
    _pictures: dict[str, str | None] = field(default_factory=dict)

    def run(self) -> ExerciseResult:
        exercise, found = self.prepared.exercise, self.children.found
        try:
            self._grade(exercise.tasks)
        except GraderFault as fault:
            for task in exercise.tasks:
                self.results.setdefault(task.id, grader_error(task, str(fault)))
        finally:
            self.children.close()
        loaded = self.children.loaded
        return ExerciseResult(
            id=exercise.id,
            title=exercise.title,
            file=found.file,
            student_id=(loaded and loaded.student_id) or None,
            notes=[*found.notes, *self.children.notes],
            tasks=[self.results[task.id] for task in exercise.tasks],
        )

    def _grade(self, tasks: Sequence[Task]) -> None:
        runnable = []
        for task in tasks:
            try:
                if refusal := self._refusal(task):
                    self.results[task.id] = refusal
                    continue
                self.prepared.public(task)
                if not self.options.public_only:
                    self.prepared.tests(task)
                runnable.append(task)
            except GraderFault as fault:
                self.results[task.id] = grader_error(task, str(fault))
        self._run_together(runnable)
        for task in runnable:
            if task.id not in self.results or not self.results[task.id].earned:
                self._follow_through(task)
        self._add_pictures(runnable)

    def _refusal(self, task: Task) -> TaskResult | None:
        """The result of a task that is not run at all."""
        course, exercise, children = self.prepared.course, self.prepared.exercise, self.children
        programs = children.found.programs
        if not children.found.file:
            return _zero(task, "missing", children.found.problem or "")
        if task.id in programs[exercise.id].stubs:
            where = definition(children, task.id)
            return _zero(task, "missing", "It is still the stub.", location=where)
        earlier = [each.id for _, each in course.prerequisites(exercise, task)]
        if found := breach(
            programs, exercise.id, task.id, course.forbidden(exercise, task), earlier
        ):
            diagnosis, where = (
                Diagnosis(id="forbidden", message=found[2]),
                children.locate(*found[:2]),
            )
            message = "It uses a shortcut that this task forbids."
            return _zero(task, "wrong", message, diagnosis=diagnosis, location=where)
        try:
            children.session()
        except Stopped as stopped:
            if stopped.status == "grader_error":
                return grader_error(task, stopped.message)
            return _zero(task, stopped.status, stopped.message)
        assert children.loaded
        if failure := children.loaded.failures.get(task.id):
            return _zero(task, "error", failure[2], location=children.locate(*failure[:2]))
        if task.id not in children.loaded.defined:
            return _zero(task, "missing", f"{children.found.file} does not define {task.id}.")
        if task.by_hand and not children.loaded.student_id:
            return _zero(task, "error", by_hand.NO_ID, location=definition(children, task.id))
        return None

    def _run_together(self, tasks: Sequence[Task]) -> None:
        """All public cases come first, so that nothing shown from them can hold a hidden value.

        A task whose prerequisite has timed out is left for follow-through, or it would wait too.
        """
        for task in tasks:
            if not self._awaits_timeout(task):
                self.attempts[task.id] = self._begin(Attempt(self.prepared, task))
        for begun in self.attempts.values() if self.options.pictures != "none" else ():
            if begun.is_plainly_wrong():  # drawing it now saves a child
                self._pictures[begun.task.id] = drawing(self.prepared, begun.task, self.children)
        for task in tasks:
            attempt = self.attempts.get(task.id)
            if attempt and (attempt.stopped or not self._awaits_timeout(task)):
                self.results[task.id] = self._finish(attempt)

    def _begin(self, attempt: Attempt) -> Attempt:
        if attempt.task.by_hand and self.children.loaded:
            student_id = self.children.loaded.student_id
            by_hand.run(attempt, self.children, student_id, self.options.public_only)
        else:
            attempt.run_public(self.children)
        return attempt

    def _finish(self, attempt: Attempt) -> TaskResult:
        if not (attempt.task.by_hand or self.options.public_only):
            attempt.run_hidden(self.children)
        return verdict(attempt, self.children, self.options.public_only)

    def _prerequisites(self, task: Task) -> list[tuple[Exercise, Task]]:
        if task.by_hand or not self.options.follow_through:
            return []
        return self.prepared.course.prerequisites(self.prepared.exercise, task)

    def _status(self, exercise: Exercise, task: Task, grade: bool) -> str | None:
        if exercise.id != self.prepared.exercise.id:
            result = self.other(exercise, grade)
            return next(t.status for t in result.tasks if t.id == task.id) if result else None
        attempt = self.attempts.get(task.id)
        if task.id in self.results:
            return self.results[task.id].status
        return attempt.stopped.status if attempt and attempt.stopped else None

    def _awaits_timeout(self, task: Task) -> bool:
        return any(self._status(*each, False) == "timeout" for each in self._prerequisites(task))

    def _follow_through(self, task: Task) -> None:
        """Runs the task again with the reference in place of each prerequisite that failed."""
        if any(owner.id != self.prepared.exercise.id for owner, _ in self._prerequisites(task)):
            self.children.close()  # grading another exercise needs the sandbox
        failed = [
            each for each in self._prerequisites(task) if self._status(*each, True) != "passed"
        ]
        if not failed:
            return
        attempt = Attempt(self.prepared, task)
        self.children.renew(bindings(self.prepared, failed, attempt.borrowed))
        second = self._finish(self._begin(attempt))
        if task.id not in self.results:
            self.results[task.id], self.attempts[task.id] = second, attempt
            if attempt.borrowed and not second.earned:  # it may do better with its own
                self.children.renew({})
                self.attempts[task.id] = self._begin(Attempt(self.prepared, task))
                self.results[task.id] = self._finish(self.attempts[task.id])
        first = self.results[task.id]
        if second.score is None or (attempt.borrowed and second.score >= (first.score or 0)):
            own = f"your {' and '.join(sorted(attempt.borrowed))}"
            update: dict[str, Any] = {
                "message": f"{second.message} It ran with a right version of {own}."
            }
            if second.earned:
                message = f"It is right, given a right version of {own}."
                update = {"status": "follow_through", "message": message}
            self.results[task.id] = second.model_copy(update=update) if attempt.borrowed else second
            self.attempts[task.id] = attempt

    def _add_pictures(self, tasks: Sequence[Task]) -> None:
        """Those not yet drawn need a fresh child: the last one has seen hidden inputs."""
        statuses = {"none": (), "failed": ("wrong",), "all": ("wrong", "passed")}
        self.children.renew({})
        for task in tasks:
            result = self.results[task.id]
            if result.status in statuses[self.options.pictures]:
                if task.id not in self._pictures:
                    self._pictures[task.id] = drawing(self.prepared, task, self.children)
                self.results[task.id] = result.model_copy(
                    update={"picture": self._pictures[task.id]}
                )


def grader_error(task: Task, cause: str) -> TaskResult:
    return TaskResult(
        id=task.id,
        status="grader_error",
        score=None,
        max_score=task.points,
        message=OUR_FAULT,
        staff=StaffDetail(message=cause),
    )


def _zero(task: Task, status: Status, message: str, **more: Any) -> TaskResult:
    return TaskResult(
        id=task.id, status=status, score=0, max_score=task.points, message=message, **more
    )
