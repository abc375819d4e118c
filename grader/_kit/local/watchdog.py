"""Stops an endless loop in this process, with a thread alone: Windows has no fork or SIGALRM."""

import ctypes
import sys
import threading
import time
from collections.abc import Callable
from types import FrameType
from typing import Any, TypeVar

_T = TypeVar("_T")
_KIT = __name__.removesuffix("local.watchdog")


class TimeUp(KeyboardInterrupt):
    """A KeyboardInterrupt, so that `except Exception` lets it through."""


class _Insistent(TimeUp):
    """For a loop whose bare `except` swallowed the first: this raises again inside the handler."""

    def __init__(self) -> None:
        # Python makes the instance in the interrupted thread, the only one that can trace it.
        frame: FrameType | None = sys._getframe(1)
        while frame and not frame.f_globals.get("__name__", "").startswith(_KIT):
            frame.f_trace = _raise_on_next_line
            frame = frame.f_back
        sys.settrace(lambda *event: None)


def _raise_on_next_line(frame: FrameType, event: str, arg: Any) -> Any:
    if event == "line":
        raise TimeUp
    return _raise_on_next_line


def wall_limit(cpu_seconds: float) -> float:
    """For code that waits. Generous, because a busy laptop must not fail a right answer."""
    return 3 * cpu_seconds + 5


def _clock() -> Callable[[], float]:
    # The process's clock would also count a notebook's BLAS threads, where the judge has one.
    if hasattr(time, "pthread_getcpuclockid"):
        clock = time.pthread_getcpuclockid(threading.get_ident())
        return lambda: time.clock_gettime(clock)
    return time.process_time


def within(cpu_seconds: float, work: Callable[[], _T]) -> _T:
    """Raises TimeUp inside `work`, again and again, since a bare `except` can swallow it."""
    thread = ctypes.c_ulong(threading.get_ident())
    throw = ctypes.pythonapi.PyThreadState_SetAsyncExc
    clock = _clock()
    cpu_end, wall_end = clock() + cpu_seconds, time.monotonic() + wall_limit(cpu_seconds)
    running, tracer = True, sys.gettrace()

    def watch() -> None:
        stop: type[TimeUp] = TimeUp
        while running:
            late = clock() > cpu_end or time.monotonic() > wall_end
            if late and running:
                throw(thread, ctypes.py_object(stop))
                stop = _Insistent
            time.sleep(0.05)

    threading.Thread(target=watch, daemon=True).start()
    try:
        return work()
    finally:
        running = False  # a plain assignment, which an exception on its way cannot get ahead of
        sys.settrace(tracer)
