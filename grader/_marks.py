"""What `grader.authoring` leaves on an author's functions for the judge to find."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from types import ModuleType
from typing import Any, TypeVar

Code = TypeVar("Code", bound=Callable[..., Any])
_ATTRIBUTE = "_grader_marks"


@dataclass(frozen=True)
class Mark:
    role: str
    task: str
    group: str | None = None
    text: str = ""


class Feedback(AssertionError):
    """A test's failure whose message is meant for the student."""


def mark(*marks: Mark) -> Callable[[Code], Code]:
    def decorate(code: Code) -> Code:
        setattr(code, _ATTRIBUTE, (*vars(code).get(_ATTRIBUTE, ()), *marks))
        return code

    return decorate


def marked(module: ModuleType) -> Iterator[tuple[Mark, Callable[..., Any]]]:
    for code in vars(module).values():
        if callable(code) and getattr(code, "__module__", None) == module.__name__:
            for found in getattr(code, "__dict__", {}).get(_ATTRIBUTE, ()):
                yield found, code
