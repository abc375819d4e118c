"""One run of one task: its public cases, and later its hidden groups. It only gathers evidence."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from grader._course.spec import Group, Task
from grader._judge.children import Children
from grader._judge.guard import guarded
from grader._judge.key import Drawn, Measure
from grader._judge.prepared import Prepared
from grader._kit.calling import Outcome
from grader._marks import Feedback
from grader._sandbox.session import Session
from grader._sandbox.watch import Stopped

if TYPE_CHECKING:
    from grader._judge.suite import Test


@dataclass(frozen=True)
class Trial:
    case: Drawn
    outcome: Outcome
    measure: Measure
    group: Group | None  # None for a public case


@dataclass(frozen=True)
class FailedTest:
    title: str
    detail: str  # for staff
    feedback: str | None  # the author's words for the student
    raised: Outcome | None  # the student's exception, if that is what failed it


@dataclass
class Attempt:
    prepared: Prepared
    task: Task
    trials: list[Trial] = field(default_factory=list)
    passed: dict[str, bool] = field(default_factory=dict)  # the groups that were begun
    failed_tests: dict[str, FailedTest] = field(default_factory=dict)
    stopped: Stopped | None = None
    unfinished: Drawn | None = None  # the public case on which it was stopped
    cpu_seconds: float = 0.0
    borrowed: set[str] = field(default_factory=set)  # the references that it called

    def run_public(self, children: Children) -> None:
        cases = self.prepared.public(self.task).public
        self.within_limits(children, lambda session: self._try(session, cases, None))

    def run_hidden(self, children: Children) -> None:
        if self.stopped:
            return
        tests = self.prepared.tests(self.task)

        def run_groups(session: Session) -> None:
            for group, cases in self.prepared.plan(self.task).hidden:
                self.passed[group.id] = False
                self.passed[group.id] = self._try(session, cases, group) and all(
                    self._test(session, test) for test in tests if test.group.id == group.id
                )

        self.within_limits(children, run_groups)
        # A side condition earns nothing alone, so it rides on the first group.
        if not self.task.in_place and any(t.outcome.changed for t in self.trials if t.group):
            self.passed[self.task.groups[0].id] = False

    def is_plainly_wrong(self) -> bool:
        """Whether it has answered every case so far, and some of them wrongly."""
        answered = not (self.stopped or any(trial.outcome.error for trial in self.trials))
        return answered and not all(trial.measure.passed for trial in self.trials)

    def within_limits(self, children: Children, work: Callable[[Session], object]) -> None:
        """If the child is stopped meanwhile, so is this attempt."""
        try:
            session = children.session()
            session.watch.allow(self.task.time_limit, self.cpu_seconds)
            session.reseed()
            with guarded(self.task.time_limit):
                work(session)
            self.cpu_seconds = session.watch.spent()
        except Stopped as stopped:
            self.stopped = stopped
            children.close()

    def _try(self, session: Session, cases: Sequence[Drawn], group: Group | None) -> bool:
        key = self.prepared.plan(self.task).key
        outcomes: list[Outcome] = []
        try:
            if cases:
                wire, usage = [case.wire for case in cases], key.contract.usage
                outcomes.extend(session.run(self.task.id, usage, wire, at_once=group is None))
        except Stopped:
            if group is None:
                self.unfinished = cases[min(len(outcomes), len(cases) - 1)]
            raise
        finally:
            trials = [
                Trial(case, outcome, key.measure(case, outcome), group)
                for case, outcome in zip(cases, outcomes, strict=False)
            ]
            self.trials += trials
        return all(trial.measure.passed for trial in trials)

    def _test(self, session: Session, test: "Test") -> bool:
        caller = session.caller

        def code(*args: Any, **kwargs: Any) -> Any:
            return caller.call(self.task.id, args, kwargs, keeps_callbacks=bool(self.task.class_))

        try:
            with caller.test():
                self.prepared.suite.run(test, self.prepared.plan(self.task).key, code)
        except (Stopped, KeyboardInterrupt):
            raise
        except BaseException as error:  # a skip too: points need an explicit pass
            self.failed_tests[test.group.id] = FailedTest(
                test.title,
                self.prepared.solutions.blame(error),
                str(error) if isinstance(error, Feedback) else None,
                caller.last if error is caller.raised else None,
            )
        if session.stopped:
            raise session.stopped
        return test.group.id not in self.failed_tests
