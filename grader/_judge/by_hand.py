"""A task worked on paper: the answer against the reference's for this student's numbers."""

import ast
from typing import Any

from grader._judge.attempt import Attempt, Trial
from grader._judge.children import Children
from grader._judge.key import Drawn, Measure
from grader._kit.calling import Outcome
from grader._kit.numbers import draw_numbers, has_form

NO_ID = (
    'STUDENT_ID is not set. Write your id in STUDENT_ID = "" at the top: your numbers depend on it.'
)


def run(attempt: Attempt, children: Children, student_id: str, form_only: bool) -> None:
    """Each group is a trial on one entry of the answer. The answer's form is the public case."""
    task, outcomes = attempt.task, list[Outcome]()
    assert task.by_hand
    attempt.within_limits(
        children, lambda session: outcomes.extend(session.run(task.id, None, [{}]))
    )
    if attempt.stopped:
        return
    outcome, form = outcomes[0], ast.literal_eval(task.by_hand.form.strip())
    well_formed = not outcome.error and has_form(outcome.value, form)
    attempt.trials.append(Trial(Drawn({}, form), outcome, Measure(0 if well_formed else 2), None))
    if form_only:
        return
    key = attempt.prepared.plan(task).key
    with attempt.prepared.authors_code(task):
        whole = key.case(
            draw_numbers(student_id, task.id, task.by_hand.numbers, task.by_hand.where)
        )
        expected = [whole.expected if g.key is None else whole.expected[g.key] for g in task.groups]
    for group, right in zip(task.groups, expected, strict=True):
        mistakes = {name: _entry(each, group.key) for name, each in whole.mistakes.items()}
        case, part = Drawn(whole.args, right, mistakes), _entry(outcome, group.key)
        attempt.trials.append(trial := Trial(case, part, key.measure(case, part), group))
        attempt.passed[group.id] = trial.measure.passed


def _entry(outcome: Outcome, key: Any) -> Outcome:
    if key is None:
        return outcome
    value = outcome.value.get(key) if isinstance(outcome.value, dict) else None
    return outcome._replace(value=value)
