"""On macOS and Windows: a fresh, unconfined interpreter for each child, watched from outside."""

import queue
import subprocess
import threading
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO

import psutil

from grader._errors import GraderFault
from grader._kit.codec import encode
from grader._sandbox.launch import start_python
from grader._sandbox.wire import frame

_CHUNK = 1 << 16


class Spawned:
    """Windows cannot wait on a pipe with a timeout, so a thread serves each direction."""

    def __init__(self, path: Sequence[str], scratch: Path, memory: int) -> None:
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        self._process = start_python("child", path, scratch, None, bufsize=0, **pipes)
        self._root = psutil.Process(self._process.pid)
        self._inbox: queue.Queue[bytes] = queue.Queue(maxsize=64)
        self._outbox: queue.Queue[bytes] = queue.Queue()
        self._ended = False
        for pump, pipe in ((self._read, self._process.stdout), (self._write, self._process.stdin)):
            threading.Thread(target=pump, args=[pipe], daemon=True).start()
        if self._inbox.get() != frame(encode(("ready",))):
            self.end()
            raise GraderFault("The process for student code did not start.")
        # In a Windows venv the interpreter is a child of the process that was started.
        self._watched = (self._root.children() or [self._root])[0]
        self._memory_cap = self._watched.memory_info().rss + memory

    def _read(self, pipe: IO[bytes]) -> None:
        with pipe:
            while not self._ended:
                self._inbox.put(chunk := pipe.read(_CHUNK))
                if not chunk:
                    return

    def _write(self, pipe: IO[bytes]) -> None:
        with suppress(OSError), pipe:
            while data := memoryview(self._outbox.get()):
                while data:
                    data = data[pipe.write(data) :]

    def send(self, data: memoryview, timeout: float) -> int:
        self._outbox.put(bytes(data))
        return len(data)

    def receive(self, timeout: float) -> bytes | None:
        with suppress(queue.Empty):
            return self._inbox.get(timeout=timeout)
        return None

    def cpu_seconds(self) -> float:
        with suppress(psutil.Error):
            return float(sum(self._watched.cpu_times()[:2]))
        return 0.0

    def state(self) -> tuple[bool, int, bool]:
        # These systems call nearly every process running. Only its CPU time shows that it sleeps.
        with suppress(psutil.Error):
            too_large = self._watched.memory_info().rss > self._memory_cap
            return True, self._watched.num_threads(), too_large
        return False, 1, False

    def end(self) -> None:
        self._ended = True
        self._outbox.put(b"")
        with suppress(psutil.Error):
            for process in self._root.children(recursive=True):
                process.kill()
        self._process.kill()
        while self.receive(0):  # the reading thread may be waiting for room
            pass
        self._process.wait()

    def status(self) -> int:
        return self._process.returncode
