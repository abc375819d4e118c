"""Holds a child to its limits while the judge waits for it."""

import time
from typing import Literal

from grader._kit.calling import Outcome
from grader._sandbox.launch import Process
from grader._sandbox.limits import (
    MAX_SCRATCH_BYTES,
    MAX_SCRATCH_FILES,
    MAX_THREADS,
    TICK,
    wall_clock,
)
from grader._sandbox.scratch import Scratch

OUT_OF_MEMORY = "It ran out of memory."


class Stopped(BaseException):
    """The child is finished. It is no Exception, so that `pytest.raises` cannot swallow it."""

    def __init__(
        self,
        status: Literal["timeout", "memory", "error", "grader_error"],
        message: str,
        outcome: Outcome | None = None,
    ) -> None:
        super().__init__(message)
        self.status, self.message, self.outcome = status, message, outcome


class Watch:
    def __init__(self, process: Process, scratch: Scratch, deadline: float | None) -> None:
        self._process, self._scratch, self._deadline = process, scratch, deadline

    def allow(self, seconds: float, spent: float = 0.0) -> None:
        """Starts a new limit of CPU time, of which `spent` is already used."""
        self._limit, self._asleep = seconds, 0.0
        self._last_look, self._last_cpu = time.monotonic(), self._process.cpu_seconds()
        self._start_cpu = self._last_cpu - spent
        self._last_resort = self._last_look + wall_clock(seconds)

    def spent(self) -> float:
        return max(self._last_cpu, self._process.cpu_seconds()) - self._start_cpu

    def check(self, waited: bool) -> None:
        """`waited` says that the judge has just waited a whole tick for the child in vain."""
        now = time.monotonic()
        if now - self._last_look < TICK and not waited:
            return
        cpu = self._process.cpu_seconds()
        sleeps, threads, too_large = self._process.state()
        # A child that waits for a core is not asleep, so the machine's load does not count.
        if waited and sleeps and cpu - self._last_cpu < TICK / 4:
            self._asleep += TICK
        self._last_look, self._last_cpu = now, max(cpu, self._last_cpu)
        if cpu - self._start_cpu > self._limit:
            cause = "Is there a loop that never ends?"
            raise Stopped("timeout", f"It used up its {self._limit:g} s of CPU time. {cause}")
        if self._asleep > self._limit or now > self._last_resort:
            raise Stopped("timeout", f"It slept or waited for more than {self._limit:g} s.")
        if too_large:
            raise Stopped("memory", OUT_OF_MEMORY)
        if threads > MAX_THREADS:
            raise Stopped("error", f"It started more than {MAX_THREADS} threads.")
        if self._scratch.overfull():
            room = f"{MAX_SCRATCH_BYTES >> 20} MB or {MAX_SCRATCH_FILES} files"
            raise Stopped("error", f"It wrote more than {room}.")
        if self._deadline and now > self._deadline:
            raise out_of_time()


def out_of_time() -> Stopped:
    return Stopped("grader_error", "The time allowed for the whole submission ran out first.")
