"""The student's answers on a picture's public data. Reports draw them later."""

from contextlib import suppress

from grader._course.spec import Task
from grader._errors import GraderFault
from grader._judge.attempt import Attempt
from grader._judge.children import Children
from grader._judge.prepared import Prepared
from grader._kit.calling import Outcome
from grader._kit.cases import pack
from grader._kit.codec import CodecError

_MAX_CHARACTERS = 200_000


def drawing(prepared: Prepared, task: Task, children: Children) -> str | None:
    """It has a time limit of its own, and no failure here costs points."""
    with suppress(GraderFault, CodecError):
        if picture := prepared.picture(task):
            usage, outcomes = prepared.plan(task).key.contract.usage, list[Outcome]()
            attempt = Attempt(prepared, task)
            attempt.within_limits(
                children, lambda s: outcomes.extend(s.run(task.id, usage, picture.wire))
            )
            if not attempt.stopped and not any(outcome.error for outcome in outcomes):
                packed = pack([outcome.value for outcome in outcomes])
                return packed if len(packed) <= _MAX_CHARACTERS else None
    return None
