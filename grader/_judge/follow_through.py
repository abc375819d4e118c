"""The references that a child may call in place of the student's failed prerequisites."""

import inspect
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from grader._course.spec import Exercise, Task
from grader._judge.prepared import Prepared
from grader._kit.shapes import parse_type
from grader._sandbox.lent import Lent


def bindings(
    prepared: Prepared, failed: Sequence[tuple[Exercise, Task]], called: set[str]
) -> dict[str, dict[str, Any]]:
    """By module and name. They run in the judge, so the child only ever sees their results."""
    modules: dict[str, dict[str, Any]] = {}
    for owner, task in failed:
        with prepared.authors_code(task):
            reference = getattr(prepared.solutions.load(owner.id, "reference"), task.id)
        replies = prepared.replies.setdefault((owner.id, task.id), {})
        lent = Lent(_on_arrays(reference, task), replies, partial(called.add, task.id))
        for module in (prepared.exercise.id, owner.id):
            modules.setdefault(module, {})[task.id] = lent
    return modules


def _on_arrays(reference: Callable[..., Any], task: Task) -> Callable[..., Any]:
    arrays = {name for name, arg in task.args.items() if parse_type(arg.type).shape}
    signature = inspect.signature(reference)

    def lent(*args: Any, **kwargs: Any) -> Any:
        given = signature.bind(*args, **kwargs).arguments
        with np.errstate(all="ignore"):
            return reference(**{n: np.asarray(v) if n in arrays else v for n, v in given.items()})

    return lent
