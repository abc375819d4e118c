"""What the two ways of starting a child have in common."""

import json
import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Protocol

import grader

# The grader itself is on the path only while it is imported: in a checkout, that is the course.
_BOOT = """\
import gc, sys
gc.disable()
sys.path[:] = {path!r}
import grader._sandbox.{module} as start
sys.path.pop()
gc.freeze()
gc.enable()
start.main()
"""
_PASSED_ON = ("OPENBLAS_", "NPY_", "LD_LIBRARY_PATH", "SYSTEMROOT")


class Process(Protocol):
    """A running child, as the judge sees it."""

    def send(self, data: memoryview, timeout: float) -> int:
        """How many bytes it took in this time."""

    def receive(self, timeout: float) -> bytes | None:
        """None if nothing came in this time, and no bytes once it has ended."""

    def cpu_seconds(self) -> float: ...

    def state(self) -> tuple[bool, int, bool]:
        """Whether it sleeps, how many threads it has, and whether it is past its memory limit."""

    def end(self) -> None:
        """Kills it if need be."""

    def status(self) -> int:
        """After `end`: its exit status, or minus the signal's number."""


def start_python(
    module: str, path: Sequence[str], scratch: Path, setup: Any, **streams: Any
) -> "subprocess.Popen[bytes]":
    environment = {name: text for name, text in os.environ.items() if name.startswith(_PASSED_ON)}
    environment |= dict.fromkeys(("HOME", "TMPDIR", "TEMP", "MPLCONFIGDIR"), str(scratch))
    environment |= {f"{name}_NUM_THREADS": "1" for name in ("OPENBLAS", "OMP", "MKL")}
    environment |= {"PYTHONHASHSEED": "0", "PYTHONUTF8": "1", "PYTHONBREAKPOINT": "0"}
    environment |= {"MALLOC_ARENA_MAX": "1", "MPLBACKEND": "agg"}
    boot = _BOOT.format(path=[*path, str(Path(grader.__file__).parent.parent)], module=module)
    return subprocess.Popen(
        [sys.executable, "-S", "-s", "-c", boot, json.dumps(setup)],
        cwd=scratch,
        env=environment,
        start_new_session=True,  # Ctrl-C is for the judge, which then ends its children
        **streams,
    )
