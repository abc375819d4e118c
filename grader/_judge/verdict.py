"""Turns an attempt's evidence into a score and words.

Students are shown values and their own text only from public cases, which ran before any hidden
input reached the child. Everything else goes into `staff`.
"""

import ast
import hashlib
from contextlib import suppress
from typing import Any

from grader._judge.attempt import Attempt, Trial
from grader._judge.children import Children
from grader._judge.guard import guarded
from grader._judge.key import Drawn
from grader._kit.calling import Outcome
from grader._kit.compare import as_numbers
from grader._kit.diagnose import describe, known_mistake, raised
from grader._kit.rules import general_rule, unused_arguments
from grader._kit.show import show
from grader._result import Diagnosis, Example, GroupResult, Location, StaffDetail, TaskResult
from grader._sandbox.watch import Stopped


def verdict(attempt: Attempt, children: Children, public_only: bool) -> TaskResult:
    task, stopped = attempt.task, attempt.stopped
    failures = [trial for trial in attempt.trials if _fails(attempt, trial)]
    public = [trial for trial in failures if trial.group is None]
    ran_public = not stopped or bool(attempt.passed)
    groups = [] if public_only else _groups(attempt)
    fields: dict[str, Any] = {"id": task.id, "max_score": task.points, "groups": groups}
    fields["public_passed"] = ran_public and not public
    if fields["public_passed"] if public_only else all(g.status == "passed" for g in groups):
        return TaskResult(status="passed", score=task.points, **fields)
    if stopped and stopped.status == "grader_error":
        return TaskResult(status="grader_error", score=None, message=stopped.message, **fields)

    test = next(iter(attempt.failed_tests.values()), None)
    outcome = failures[0].outcome if failures else test and test.raised
    if stopped:
        fields["status"], fields["message"], outcome = (
            stopped.status,
            stopped.message,
            stopped.outcome,
        )
    else:
        fields["status"] = "error" if outcome and outcome.error else "wrong"
        fields["message"] = _message(attempt, failures)
    # Whatever a student's values do to these steps, the score stands.
    with suppress(Exception, Stopped), guarded(task.time_limit):
        found = _diagnosis(attempt, children, failures)
        fields["diagnosis"] = found and Diagnosis(id=found[0], message=found[1])
        fields["example"] = _example(attempt, children, public, hidden=False)
        hidden = [trial for trial in failures if trial.group]
        fields["staff"] = StaffDetail(
            message=test.detail if test else "",
            example=_example(attempt, children, hidden, hidden=True),
            signature=_signature(hidden) if hidden and not task.by_hand else None,
        )
    frames = outcome.frames if outcome else []
    location = children.locate(*frames[-1][:2]) if frames else None
    score = round(sum(group.score for group in groups), 6)
    return TaskResult(score=score, location=location or definition(children, task.id), **fields)


def definition(children: Children, name: str) -> Location | None:
    program = children.found.programs[children.exercise.id]
    kinds = (ast.FunctionDef, ast.ClassDef)
    lines = [n.lineno for n in program.tree.body if isinstance(n, kinds) and n.name == name]
    return children.locate(program.filename, lines[-1]) if lines else None


def _fails(attempt: Attempt, trial: Trial) -> bool:
    return not trial.measure.passed or bool(trial.outcome.changed and not attempt.task.in_place)


def _groups(attempt: Attempt) -> list[GroupResult]:
    task = attempt.task
    weight = sum(group.weight for group in task.groups)
    results = []
    for group in task.groups:
        passed, test = attempt.passed.get(group.id), attempt.failed_tests.get(group.id)
        points = round(task.points * group.weight / weight, 6)
        results.append(
            GroupResult(
                title=group.title,
                status="not_run" if passed is None else "passed" if passed else "failed",
                score=points if passed else 0,
                max_score=points,
                failed_test=test.title if test else None,
            )
        )
    return results


def _message(attempt: Attempt, failures: list[Trial]) -> str:
    if not failures:
        test = next(iter(attempt.failed_tests.values()))
        return raised(test.raised) if test.raised else f"This does not hold: {test.title}."
    first, by_hand = failures[0], attempt.task.by_hand
    if by_hand and not first.outcome.error:
        if first.group is None:
            return f"The answer does not have the form {' '.join(by_hand.form.split())}."
        return "The answer is not right for the numbers of this STUDENT_ID."
    return describe(attempt.prepared.plan(attempt.task).key.contract, first.case, first.outcome)


def _diagnosis(
    attempt: Attempt, children: Children, failures: list[Trial]
) -> tuple[str, str] | None:
    plan, task = attempt.prepared.plan(attempt.task), attempt.task
    contract = plan.key.contract
    if task.by_hand:
        entries = [trial for trial in attempt.trials if trial.group]
        return known_mistake(contract, [t.case for t in entries], [t.outcome for t in entries])
    trials = [trial for trial in attempt.trials if trial.group is None or trial.group.unique]
    cases, outcomes = [trial.case for trial in trials], [trial.outcome for trial in trials]
    if failures and len(trials) >= len(plan.public):
        # Leaving the noisy outcomes out takes time, and is seldom needed.
        found = known_mistake(contract, cases, outcomes) or known_mistake(
            contract, [plan.steady(case) for case in cases], outcomes
        )
        found = found or next((t.measure.condition for t in failures if t.measure.condition), None)
        if not found and not attempt.stopped:
            unused = unused_arguments(children.found.programs[children.exercise.id].tree, contract)
            found = general_rule(contract, list(zip(cases, outcomes, strict=True)), unused)
        if found:
            return found
    feedback = [test.feedback for test in attempt.failed_tests.values() if test.feedback]
    return ("failed_test", feedback[0]) if feedback else None


def _example(
    attempt: Attempt, children: Children, trials: list[Trial], hidden: bool
) -> Example | None:
    case: Drawn
    if attempt.task.by_hand and not hidden:
        return None
    if attempt.stopped and attempt.unfinished and not hidden:
        case, outcome = attempt.unfinished, attempt.stopped.outcome or Outcome(error="")
    elif trials:
        smallest = min(trials, key=lambda trial: _size(trial.case.args))
        case, outcome = smallest.case, smallest.outcome
    else:
        return None
    return Example(
        inputs=case.shown[0],
        expected=case.shown[1],
        actual=show(outcome.value) if outcome.error is None else "",
        printed=outcome.printed,
        traceback=_traceback(children, outcome) if outcome.error else "",
    )


def _size(args: dict[str, Any]) -> int:
    return sum(getattr(value, "size", 1) for value in args.values())


def _traceback(children: Children, outcome: Outcome) -> str:
    texts = {program.filename: program.text for program in children.found.programs.values()}
    lines = []
    for filename, line, function in outcome.frames:
        if location := children.locate(filename, line):
            source = texts[filename].split("\n")[line - 1].strip()[:200]
            lines += [f"{location}, in {function}", f"    {source}"]
    return "\n".join([*lines, f"{outcome.error}: {outcome.text}".removesuffix(": ")])


def _signature(failures: list[Trial]) -> str | None:
    if all(trial.outcome.error for trial in failures):
        return None
    outputs = [(trial.outcome.error, _rounded(trial.outcome.value)) for trial in failures]
    return hashlib.sha256(ascii(outputs).encode()).hexdigest()[:16]


def _rounded(value: Any) -> Any:
    if (numbers := as_numbers(value)) is not None:
        return numbers.shape, [f"{round(x, 9) + 0.0:.4g}" for x in numbers.ravel()[:50].tolist()]
    return show(value)
