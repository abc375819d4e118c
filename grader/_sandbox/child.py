"""The untrusted end: loads a submission and answers the judge's calls.

Student code can change anything here, so the judge believes nothing that it is sent.
"""

import os
import random
import sys
import warnings
from functools import partial
from typing import Any

import numpy as np

from grader._kit.calling import (
    UNSENDABLE,
    Outcome,
    call,
    capture,
    exception_class,
    identical,
    plain,
)
from grader._kit.codec import CodecError, decode, encode
from grader._kit.loading import Loader
from grader._sandbox.wire import HEADER_BYTES, Handles, frame, frame_length

_ENTROPY = random.Random()
_OUTBOX_BYTES = 1 << 16
_REHEARSALS = 20
_OPERATIONS: dict[str, Any] = {"get": getattr, "set": setattr}


def prepare() -> None:
    """What every child needs, done once before any is forked."""
    for name in ("numpy.linalg", "numpy.random", "numpy.typing", "__future__"):
        __import__(name)
    # This is where a bare default_rng() gets its seed.
    vars(np.random.bit_generator)["randbits"] = _ENTROPY.getrandbits
    for _ in range(_REHEARSALS):
        _rehearse()
    warnings.simplefilter("ignore")
    sys.argv[:] = [""]


def _rehearse() -> None:
    """BLAS, NumPy and Python set things up on first use, which no child should have to repeat."""

    def typical(A: Any, b: Any, c: float) -> Any:
        square = A.T @ A + c * np.eye(A.shape[1])
        x = np.linalg.solve(square, A.T.dot(b)) - np.linalg.inv(square) @ b / 2
        return x, np.mean(x**2) + np.sum(x) * np.linalg.norm(x), np.argmin([c, c])

    args = decode(encode({"A": np.eye(2), "b": np.ones(2), "c": 2.0}))
    encode(tuple(call(typical, args)))


def _seed() -> None:
    random.seed(0)
    np.random.seed(0)
    _ENTROPY.seed(0)


class Child:
    def __init__(self, incoming: int, outgoing: int) -> None:
        self._incoming = open(incoming, "rb", closefd=False)  # noqa: SIM115
        self._outgoing = outgoing
        self._outbox = bytearray()  # waking the judge costs more than most cases do
        self._handles = Handles(+1, self._callback)
        self._tasks: dict[str, Any] = {}
        self._filenames: list[str] = []

    def serve(self) -> Any:
        """Answers requests until a callback's result arrives."""
        while True:
            kind, *details = self._receive()
            if kind == "returned":
                return details[0]
            if kind == "raised":
                raise (exception_class(details[0]) or RuntimeError)(details[1])
            getattr(self, f"_{kind}")(*details)

    def _load(self, module: str, tasks: list[str], files: dict[str, str], how: Any) -> None:
        self._filenames = list(files.values())
        programs = {name: self._read() for name in files}
        _seed()
        loader = Loader(programs, announce=self._announce, **how)
        names = vars(loader.load(module, tasks))
        self._tasks = {task: names[task] for task in tasks if task in names}
        student_id = names.get("STUDENT_ID")
        student_id = str(student_id) if isinstance(student_id, str | int) else ""
        self._send("loaded", list(self._tasks), loader.notes, loader.failures, student_id)

    def _reseed(self) -> None:
        _seed()

    def _cases(self, task: str, usage: str | None, count: int, at_once: bool) -> None:
        for args in [self._receive() for _ in range(count)]:
            self._reply(call(self._tasks[task], args, self._filenames, usage))
            if at_once or len(self._outbox) > _OUTBOX_BYTES:
                self._flush()

    def _call(self, target: Any, args: Any, kwargs: Any) -> None:
        if isinstance(target, str):
            target = self._tasks[target]
        given = {**dict(enumerate(args)), **kwargs}
        before = plain(given)
        outcome = capture(lambda: target(*args, **kwargs), self._filenames)
        self._reply(outcome, {k: v for k, v in given.items() if not identical(v, before[k])})

    def _access(self, operation: str, *args: Any) -> None:
        self._reply(capture(lambda: _OPERATIONS[operation](*args), self._filenames))

    def _probe(self, canary: str) -> None:
        import socket

        def fork() -> None:
            if os.fork() == 0:
                os._exit(0)

        attempts: dict[str, Any] = {
            "files": partial(os.open, canary, os.O_RDONLY),
            "sockets": socket.socket,
        }
        attempts |= {"processes": fork, "signals": partial(os.kill, os.getppid(), 0)}
        if not hasattr(os, "fork"):  # Windows, where os.kill would end the parent
            attempts = {}
        self._send("stopped", [name for name, run in attempts.items() if capture(run, ()).error])

    def _callback(self, number: int) -> Any:
        head = frame(encode(("callback", number)))

        def callback(*args: Any, **kwargs: Any) -> Any:
            arguments = encode(plain((args, kwargs)), self._handles.number)
            self._outbox += head + frame(arguments)
            return self.serve()

        return callback

    def _reply(self, outcome: Outcome, changed: Any = None) -> None:
        try:
            if changed or any(outcome[1:]):
                self._send("outcome", changed, *outcome)
            else:
                self._send("value", outcome.value)
        except CodecError as error:
            self._send("outcome", None, *Outcome(None, UNSENDABLE, str(error)))

    def _send(self, *message: Any) -> None:
        self._outbox += frame(encode(message, self._handles.number))

    def _flush(self) -> None:
        while self._outbox:
            del self._outbox[: os.write(self._outgoing, self._outbox)]

    def _announce(self, filename: str, line: int) -> None:
        self._send("at", filename, line)
        self._flush()

    def _receive(self) -> Any:
        return decode(self._read(), self._handles.item)

    def _read(self) -> bytes:
        self._flush()
        header = self._incoming.read(HEADER_BYTES)
        if not header:
            os._exit(0)
        return self._incoming.read(frame_length(header))


def silence() -> None:
    """Standard input is empty from here on, and output goes nowhere."""
    nothing = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(nothing, stream)
    os.close(nothing)


def main() -> None:
    """A child that was started afresh, where there is no zygote."""
    child = Child(os.dup(0), os.dup(1))
    prepare()
    silence()
    child._send("ready")
    child.serve()
