"""All that the judge holds for an exercise, built when first needed and proved on the reference."""

import contextlib
import io
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from grader._course.course import Course
from grader._course.spec import Exercise, Task
from grader._errors import GraderFault
from grader._judge.key import Drawn, Key
from grader._judge.modules import Solutions
from grader._judge.plan import Plan
from grader._marks import marked

if TYPE_CHECKING:
    from grader._judge.suite import Suite, Test


@dataclass(frozen=True)
class Picture:
    caption: str
    calls: list[dict[str, Any]]
    data: Any
    expected: list[Any]

    @cached_property
    def wire(self) -> list[Any]:
        return [Drawn(args, None).wire for args in self.calls]


class Prepared:
    """Where the course is wrong, each method raises GraderFault with the file and line."""

    def __init__(self, course: Course, exercise: Exercise, solutions: Solutions) -> None:
        self.course, self.exercise, self.solutions = course, exercise, solutions
        self.replies: dict[tuple[str, str], dict[bytes, bytes]] = {}  # of lent references
        self._plans: dict[str, Plan] = {}
        self._tests: dict[str, list[Test]] = {}
        self._pictures: dict[str, Picture | None] = {}
        self._faults: dict[str, GraderFault] = {}

    @contextlib.contextmanager
    def authors_code(self, task: Task) -> Iterator[None]:
        if task.id in self._faults:
            raise self._faults[task.id].with_traceback(None)
        try:
            with contextlib.redirect_stdout(io.StringIO()), warnings.catch_warnings():
                warnings.simplefilter("ignore")
                yield
        except (GraderFault, KeyboardInterrupt):
            raise
        except BaseException as error:  # pytest's skip and fail are no Exceptions
            cause = self.solutions.blame(error)
            if not cause.startswith(str(self.solutions.root)):
                cause = f"{self._place(task)}: {cause}"
            self._faults[task.id] = GraderFault(f"{self.exercise.id}.{task.id}: {cause}")
            raise self._faults[task.id] from error

    def plan(self, task: Task) -> Plan:
        if task.id not in self._plans:
            with self.authors_code(task):
                self._check_marks()
                key = Key(self.solutions, self.exercise, task)
                self._plans[task.id] = Plan(key, self.course.secret)
        return self._plans[task.id]

    def public(self, task: Task) -> Plan:
        """The plan, with its public cases drawn."""
        plan = self.plan(task)
        if "public" not in vars(plan) and not task.by_hand:
            with self.authors_code(task):
                _ = plan.public
        return plan

    def tests(self, task: Task) -> "list[Test]":
        """The task's tests, once its hidden cases are drawn and the reference has passed."""
        if task.id not in self._tests:
            plan = self.plan(task)
            with self.authors_code(task):
                tests = [test for test in self.suite.tests if test.task.id == task.id]
                for test in tests:
                    self.suite.run(test, plan.key, plan.key.reference)
                for group, cases in () if task.by_hand else plan.hidden:
                    if not cases and not any(test.group.id == group.id for test in tests):
                        raise ValueError(f"the group {group.id} has no case and no test")
            self._tests[task.id] = tests
        return self._tests[task.id]

    @cached_property
    def suite(self) -> "Suite":
        from grader._judge.suite import Suite  # pytest is slow to import

        return Suite(self.solutions, self.exercise, self.course.secret)

    def picture(self, task: Task) -> Picture | None:
        if task.id not in self._pictures:
            key, picture = self.plan(task).key, None
            with self.authors_code(task):
                for mark, code in key.marked("cases", "picture"):
                    calls, data = code()
                    calls = [{n: call[n] for n in task.args if n in call} for call in calls]
                    picture = Picture(mark.text, calls, data, list(map(key.answer, calls)))
            self._pictures[task.id] = picture
        return self._pictures[task.id]

    def _check_marks(self) -> None:
        groups = {task.id: [None, *(g.id for g in task.groups)] for task in self.exercise.tasks}
        for file in ("cases", "mistakes"):
            for mark, code in marked(self.solutions.load(self.exercise.id, file)):
                if mark.group not in groups.get(mark.task, ()):
                    name = f"{mark.task}, group {mark.group}" if mark.group else mark.task
                    raise ValueError(f"{place_of(code)}: the spec has no task {name}")

    def _place(self, task: Task) -> str:
        plan = self._plans.get(task.id)
        return place_of(plan.key.reference) if plan else str(self.solutions.root / self.exercise.id)


def place_of(code: Any) -> str:
    """The file and line of an author's function, or of a class's first method."""
    functions = [code, *getattr(code, "__dict__", {}).values()]
    found = next((each.__code__ for each in functions if hasattr(each, "__code__")), None)
    return f"{found.co_filename}:{found.co_firstlineno}" if found else repr(code)
