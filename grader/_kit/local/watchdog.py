"""Stops an endless loop in this process, with a thread alone: Windows has no fork or SIGALRM."""

import ctypes
import threading
import time
from collections.abc import Callable
from typing import TypeVar

_T = TypeVar("_T")


class TimeUp(KeyboardInterrupt):
    """A KeyboardInterrupt, so that `except Exception` lets it through."""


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
    running = True

    def watch() -> None:
        while running:
            late = clock() > cpu_end or time.monotonic() > wall_end
            if late and running:
                throw(thread, ctypes.py_object(TimeUp))
            time.sleep(0.05)

    threading.Thread(target=watch, daemon=True).start()
    try:
        return work()
    finally:
        running = False  # a plain assignment, which an exception on its way cannot get ahead of
