"""The judge's end of the line to one child. Whatever arrives is checked before it is used."""

import signal
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any

from grader._kit.calling import (
    MAX_FRAMES,
    MAX_PRINTED,
    UNSENDABLE,
    Outcome,
    exception_class,
    failure,
)
from grader._kit.codec import MAX_BYTES, CodecError, decode, encode
from grader._sandbox.launch import Process
from grader._sandbox.lent import Lent
from grader._sandbox.limits import TICK
from grader._sandbox.remote import Caller, Remote
from grader._sandbox.scratch import Scratch
from grader._sandbox.watch import OUT_OF_MEMORY, Stopped, Watch
from grader._sandbox.wire import HEADER_BYTES, Handles, frame, frame_length

Remark = tuple[str, int, str]  # a file, a line and a text
_MAX_NOTES = 20
_MAX_NOTE = 400
_MAX_NESTING = 20
_RESEED = frame(encode(("reseed",)))


@dataclass(frozen=True)
class Loaded:
    defined: list[str]
    notes: list[Remark]
    failures: dict[str, Remark]
    student_id: str


class Session:
    def __init__(self, process: Process, scratch: Scratch, deadline: float | None) -> None:
        self._process = process
        self._buffer = bytearray()
        self._queued = b""  # goes with the next message
        self._nesting = 0
        self._closed = False
        self.watch = Watch(process, scratch, deadline)
        self.caller = Caller(self)
        self.handles = Handles(-1, lambda number: Remote(self.caller))
        self.statement: tuple[str, int] | None = None  # the top-level one that was begun last
        self.stopped: Stopped | None = None

    def close(self) -> None:
        if not self._closed:
            self._closed = True
            self._process.end()

    def probe(self, canary: str) -> list[str]:
        """Which of files, sockets, processes and signals the child finds closed to it."""
        self._send("probe", canary)
        return list(self._answer()[1])

    def load(
        self, module: str, tasks: list[str], programs: Mapping[str, tuple[str, bytes]], how: Any
    ) -> Loaded:
        """`programs` has each module's file name and compiled statements."""
        files = {name: filename for name, (filename, _) in programs.items()}
        self._send("load", module, tasks, files, how, frames=[p for _, p in programs.values()])
        while True:
            match self._answer():
                case ("at", str(filename), int(line)):
                    self.statement = filename, line
                case ("loaded", list(defined), list(notes), dict(failures), str(student_id)):
                    return Loaded(
                        [task for task in tasks if task in filter(_is_text, defined)],
                        [self._remark(note) for note in notes[:_MAX_NOTES]],
                        {task: self._remark(failures[task]) for task in tasks if task in failures},
                        _clean(student_id, 100).strip(),
                    )
                case _:
                    raise self._malformed()

    def reseed(self) -> None:
        """So that a task's random numbers do not depend on what ran before it."""
        self._queued = _RESEED

    def run(
        self, task: str, usage: str | None, cases: Sequence[Any], at_once: bool = False
    ) -> Iterator[Outcome]:
        """Calls the task on each case: a dict of arguments, or that dict already encoded.

        `at_once` has each outcome sent as it comes, which shows the case on which a child stops.
        """
        # A case with callbacks goes alone, so that they last for one call.
        batches = [cases] if all(isinstance(c, bytes) for c in cases) else [[c] for c in cases]
        number = self.handles.number
        for batch in batches:
            with self.callbacks_expire():
                frames = [c if isinstance(c, bytes) else encode(c, number) for c in batch]
                self._send("cases", task, usage, len(batch), at_once, frames=frames)
                for _ in batch:
                    yield self._outcome()[0]

    def request(self, *message: Any) -> tuple[Outcome, Any]:
        """The outcome, and the new values of the arguments that were changed."""
        self._send(*message)
        return self._outcome()

    @contextmanager
    def callbacks_expire(self) -> Iterator[None]:
        since = self.handles.issued
        try:
            yield
        finally:
            self.handles.expire(since)

    def _stop(self, stopped: Stopped) -> Stopped:
        """Remembered, so that a suite which catches it cannot go on."""
        self.stopped = self.stopped or stopped
        return self.stopped

    def _outcome(self) -> tuple[Outcome, Any]:
        match self._answer():
            case ("value", value):
                return Outcome(value), {}
            case (
                "outcome", dict() | None as after, value, str() | None as error, str(text),
                list(frames), tuple(changed), str(printed),
            ) if error is None or error == UNSENDABLE or exception_class(error):  # fmt: skip
                outcome = Outcome(
                    value,
                    error,
                    _clean(text, MAX_PRINTED),
                    [self._remark(each) for each in frames[-MAX_FRAMES:]],
                    tuple(filter(_is_text, changed)),
                    _clean(printed, MAX_PRINTED + 20),
                )
                if error == "MemoryError":  # what it still holds would starve the next task
                    raise self._stop(Stopped("memory", OUT_OF_MEMORY, outcome))
                return outcome, after or {}
            case _:
                raise self._malformed()

    def _remark(self, remark: Any) -> Remark:
        match remark:
            case (str(filename), int(line), str(text)) if 0 <= line < 1 << 31:
                return filename, line, _clean(text, _MAX_NOTE)
            case _:
                raise self._malformed()

    def _answer(self) -> Any:
        """The child's next message that is not a call of one of the judge's callbacks."""
        while True:
            match message := self._decode(self._receive()):
                case ("callback", int(number)) if number < 0:
                    self._serve(self.handles.item(number), self._receive())
                case _:
                    return message

    def _serve(self, callback: Any, arguments: bytes) -> None:
        if self._nesting >= _MAX_NESTING:
            raise self._malformed()
        self._nesting += 1
        try:
            work = partial(self._call_back, callback)
            reply = (
                callback.reply(arguments, work) if isinstance(callback, Lent) else work(arguments)
            )
        finally:
            self._nesting -= 1
        self._write(frame(reply))

    def _call_back(self, callback: Any, arguments: bytes) -> bytes:
        try:
            args, kwargs = self._decode(arguments)
            return encode(("returned", callback(*args, **kwargs)), self.handles.number)
        except Exception as error:
            return encode(("raised", *failure(error, ())[1:3]))

    def _send(self, *message: Any, frames: Sequence[bytes] = ()) -> None:
        self._write(b"".join(map(frame, [encode(message, self.handles.number), *frames])))

    def _write(self, data: bytes) -> None:
        rest, self._queued = memoryview(self._queued + data), b""
        while rest:
            if self.stopped:
                raise self.stopped
            if rest := rest[(sent := self._process.send(rest, TICK)) :]:
                self._check(waited=not sent)

    def _receive(self) -> bytes:
        length = frame_length(self._read(HEADER_BYTES))
        if length > MAX_BYTES:
            raise self._malformed()
        return bytes(self._read(length))

    def _decode(self, data: bytes) -> Any:
        try:
            return decode(data, self.handles.item)
        except CodecError:
            raise self._malformed() from None

    def _read(self, count: int) -> bytearray:
        while len(self._buffer) < count:
            chunk = self._process.receive(TICK)
            if chunk == b"":
                raise self._crashed()
            self._buffer += chunk or b""
            self._check(waited=chunk is None)
        data = self._buffer[:count]
        del self._buffer[:count]
        return data

    def _check(self, waited: bool) -> None:
        try:
            self.watch.check(waited)
        except Stopped as stopped:
            raise self._stop(stopped) from None

    def _crashed(self) -> Stopped:
        # The status is not shown: a student could put a hidden value in it.
        self.close()
        if -self._process.status() in (
            signal.SIGSEGV,
            signal.SIGABRT,
            signal.SIGILL,
            signal.SIGFPE,
        ):
            return self._stop(Stopped("error", "It crashed the interpreter."))
        return self._stop(
            Stopped("error", "It exited, or was ended, before it returned an answer.")
        )

    def _malformed(self) -> Stopped:
        return self._stop(Stopped("error", "It interfered with the line to the grader."))


def _is_text(value: Any) -> bool:
    return isinstance(value, str)


def _clean(text: str, limit: int) -> str:
    """JSON can carry lone surrogates, which no file can."""
    return text[:limit].encode(errors="replace").decode() if text else ""
