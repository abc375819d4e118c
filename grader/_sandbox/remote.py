"""What a hidden suite holds in place of the student's functions, classes and objects."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from typing import TYPE_CHECKING, Any

import numpy as np

from grader._kit.calling import Outcome, exception_class

if TYPE_CHECKING:
    from grader._sandbox.session import Session


class Caller:
    """Makes single calls, and keeps the outcome of the last."""

    def __init__(self, session: "Session") -> None:
        self._session = session
        self._undo: list[Callable[[], None]] = []
        self.last: Outcome | None = None
        self.raised: BaseException | None = None

    @contextmanager
    def test(self) -> Iterator[None]:
        self.last = self.raised = None
        try:
            with self._session.callbacks_expire():
                yield
        finally:
            # An argument may be a suite's constant, which the next student must get unharmed.
            while self._undo:
                self._undo.pop()()

    def call(self, target: Any, args: Any, kwargs: Any, keeps_callbacks: bool) -> Any:
        with nullcontext() if keeps_callbacks else self._session.callbacks_expire():
            outcome, after = self._session.request("call", target, args, kwargs)
        for key, argument in [*enumerate(args), *kwargs.items()]:
            if key in after:
                self._mirror(argument, after[key])
        return self._result(outcome)

    def access(self, operation: str, *args: Any) -> Any:
        return self._result(self._session.request("access", operation, *args)[0])

    def _result(self, outcome: Outcome) -> Any:
        self.last = outcome
        if not outcome.error:
            return outcome.value
        kind = exception_class(outcome.error) or RuntimeError
        try:
            self.raised = (kind if issubclass(kind, Exception) else RuntimeError)(outcome.text)
        except TypeError:  # a few built-in exceptions need more than a message
            self.raised = ValueError(outcome.text)
        raise self.raised

    def _mirror(self, argument: Any, value: Any) -> None:
        """Changes the suite's argument as the student changed the copy."""
        if isinstance(argument, np.ndarray | list):
            before = argument.copy()
            self._undo.append(lambda: argument.__setitem__(slice(None), before))
            argument[:] = np.reshape(value, argument.shape) if hasattr(argument, "shape") else value


class Remote:
    """An object in the child. It can be called, and its attributes read and set."""

    def __init__(self, caller: Caller) -> None:
        vars(self)["_caller"] = caller

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self._caller.call(self, args, kwargs, keeps_callbacks=True)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):  # NumPy and pytest look for protocols this way
            raise AttributeError(name)
        return self._caller.access("get", self, name)

    def __setattr__(self, name: str, value: Any) -> None:
        self._caller.access("set", self, name, value)

    def __bool__(self) -> bool:
        raise TypeError("the student's code gave an object that is neither true nor false")

    def __repr__(self) -> str:
        return "<an object that is no number, array or container>"
