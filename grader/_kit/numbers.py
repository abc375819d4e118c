"""By-hand tasks: each student's own numbers, and the form of an answer."""

import hashlib
import unicodedata
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from .compare import as_numbers, is_set

_MAX_DRAWS = 100_000


def draw_numbers(
    student_id: str, task_id: str, numbers: Mapping[str, Sequence[int]], where: str = "True"
) -> dict[str, int]:
    """The same on every machine and version, so it uses a hash and no random generator."""
    student = unicodedata.normalize("NFKC", str(student_id)).strip().casefold()
    condition = compile(where.strip(), "<where>", "eval")
    for attempt in range(_MAX_DRAWS):
        drawn = {}
        for name, choices in numbers.items():
            digest = hashlib.sha256(ascii((student, task_id, attempt, name)).encode()).digest()
            drawn[name] = choices[int.from_bytes(digest, "big") % len(choices)]
        if eval(condition, dict(drawn)):
            return drawn
    raise ValueError(f"no numbers of {task_id} meet its `where`")


def has_form(answer: Any, form: Any) -> bool:
    """Whether the answer has the structure of `form`, a literal, whatever its numbers."""
    if isinstance(form, dict):
        return (
            isinstance(answer, dict)
            and answer.keys() == form.keys()
            and all(has_form(answer[key], form[key]) for key in form)
        )
    if isinstance(form, set | frozenset):
        return is_set(answer) or isinstance(answer, list | tuple)
    if isinstance(form, list | tuple):
        items = answer.tolist() if isinstance(answer, np.ndarray) else answer
        return (
            isinstance(items, list | tuple)
            and len(items) == len(form)
            and all(map(has_form, items, form))
        )
    if isinstance(form, str):
        return isinstance(answer, str)
    number = as_numbers(answer)
    return number is not None and number.ndim == 0
