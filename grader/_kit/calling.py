"""One call of a student's function, and everything that came of it."""

import builtins
import io
import sys
from collections.abc import Callable, Collection, Mapping
from decimal import Decimal
from functools import cache, cached_property
from numbers import Real
from types import CodeType, TracebackType
from typing import Any, NamedTuple

import numpy as np

MAX_PRINTED = 2000
MAX_FRAMES = 8
UNSENDABLE = "Unsendable"  # in place of an exception's name, for a result past the codec's limits
_MAX_DEPTH = 40
_SCALARS = {float, int, bool, str, type(None)}


class Formula:
    """A callback given as source, such as `"lambda x: x @ x"`, so a handout can carry it.

    The source is the course author's and runs as trusted. It sees NumPy as `np`.
    """

    def __init__(self, source: str) -> None:
        self._source = source

    @cached_property
    def _function(self) -> Any:
        return eval(self._source, {"np": np})

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self._function(*args, **kwargs)

    def __repr__(self) -> str:
        return self._source


class Outcome(NamedTuple):
    value: Any = None
    error: str | None = None  # the nearest built-in class of the exception, if one was raised
    text: str = ""  # the exception's message
    frames: list[tuple[str, int, str]] = []  # noqa: RUF012  (file, line, function), innermost last
    changed: tuple[str, ...] = ()  # the arguments that it changed in place
    printed: str = ""


class Printed(io.TextIOBase):
    """Stands in for standard output. It keeps the beginning and drops the rest."""

    encoding = "utf-8"
    text = ""

    def write(self, text: str) -> int:
        if len(self.text) <= MAX_PRINTED:
            self.text += text[: MAX_PRINTED + 1]
            if len(self.text) > MAX_PRINTED:
                self.text = self.text[:MAX_PRINTED] + "\n[cut short]"
        return len(text)


def call(
    target: Callable[..., Any],
    args: Mapping[str, Any],
    filenames: Collection[str] = (),
    usage: str | None = None,
) -> Outcome:
    """Calls `target` on copies of `args`. A class is put through its `usage` instead."""
    given = {name: plain(value) for name, value in args.items()}
    if usage:
        outcome = capture(lambda: use(target, usage, given), filenames)
    else:
        outcome = capture(lambda: target(*given.values()), filenames)
    changed = tuple(name for name in args if not identical(given[name], args[name]))
    return outcome._replace(changed=changed) if changed else outcome


def capture(run: Callable[[], Any], filenames: Collection[str]) -> Outcome:
    streams = sys.stdout, sys.stderr
    sys.stdout = sys.stderr = printed = Printed()
    try:
        with np.errstate(all="ignore"):
            return Outcome(plain(run()), printed=printed.text)
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        return failure(error, filenames)._replace(printed=printed.text)
    finally:
        sys.stdout, sys.stderr = streams


def failure(error: BaseException, filenames: Collection[str]) -> Outcome:
    name = next(c.__name__ for c in type(error).__mro__ if exception_class(c.__name__) is c)
    try:
        text = str(error)[:MAX_PRINTED]
    except Exception:
        text = ""
    return Outcome(None, name, text, _frames(error.__traceback__, filenames))


def exception_class(name: str) -> type[BaseException] | None:
    """The exceptions whose names may be shown: a student cannot hide a value in one."""
    found = np.linalg.LinAlgError if name == "LinAlgError" else vars(builtins).get(name)
    return found if isinstance(found, type) and issubclass(found, BaseException) else None


def _frames(trace: TracebackType | None, filenames: Collection[str]) -> list[tuple[str, int, str]]:
    frames: list[tuple[str, int, str]] = []
    while trace:
        code = trace.tb_frame.f_code
        frame = (code.co_filename, trace.tb_lineno or 0, code.co_name)
        if code.co_filename in filenames and [frame] != frames[-1:]:
            frames.append(frame)
        trace = trace.tb_next
    return frames[-MAX_FRAMES:]


@cache
def _compiled(usage: str) -> CodeType:
    return compile(usage, "<usage>", "exec")


class _Scope(dict[str, Any]):
    """Gives the class under whichever name the usage knows it by."""

    def __init__(self, target: Any, names: Mapping[str, Any]) -> None:
        super().__init__(names, np=np)
        self._target = target

    def __missing__(self, name: str) -> Any:
        return vars(builtins).get(name, self._target)


def use(target: Any, usage: str, args: Mapping[str, Any]) -> Any:
    scope = _Scope(target, args)
    exec(_compiled(usage), scope)
    return scope["result"]


def plain(value: Any, depth: int = 0) -> Any:
    """A copy made of built-in types and plain arrays, as far as the value allows."""
    if type(value) in _SCALARS or isinstance(value, np.generic) or depth > _MAX_DEPTH:
        return value
    if isinstance(value, np.ndarray):
        array = np.array(value)
        return plain(array.tolist(), depth + 1) if array.dtype.kind == "O" else array
    if isinstance(value, dict):
        return {plain(key, depth + 1): plain(item, depth + 1) for key, item in value.items()}
    for container in (tuple, list, set, frozenset):
        if isinstance(value, container):
            return container(plain(item, depth + 1) for item in value)
    if isinstance(value, range):
        return list(value)
    if isinstance(value, Real | Decimal):
        return float(value)
    return np.array(value) if hasattr(type(value), "__array__") else value


def identical(copy: Any, original: Any) -> bool:
    if isinstance(original, np.ndarray) and isinstance(copy, np.ndarray):
        return copy.shape == original.shape and copy.tobytes() == original.tobytes()
    if isinstance(original, dict) and isinstance(copy, dict):
        return identical(list(copy.items()), list(original.items()))
    if isinstance(original, list | tuple) and isinstance(copy, list | tuple):
        return len(copy) == len(original) and all(map(identical, copy, original))
    return copy is original or (copy == original) is True
