"""Checks an exercise in a process of its own, so that a hang or a crash costs one task."""

import json
import os
import queue
import subprocess
import sys
import tempfile
import threading
from collections.abc import Generator, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any

from .sheet import HandoutError, Sheet, Task
from .verdict import Verdict, too_slow

START_SECONDS = 120  # a first import of NumPy can be slow under a virus scanner
# The folder leaves the path again, so that a student's random.py cannot replace the library's.
_START = (
    "import sys; sys.path[:] = [p for p in sys.path if p] + [sys.argv[1]];"
    f"from {__package__}.child import main; sys.path.pop(); main()"
)


def check_exercise(
    folder: Path, sheet: Sheet, tasks: Sequence[Task], pictures: bool
) -> tuple[list[Verdict], list[str]]:
    """A verdict for each task, and notes on what was passed over."""
    verdicts: dict[str, Verdict] = {}
    notes: list[str] = []
    request: dict[str, Any] = {"sheet": sheet.dumps(), "pictures": pictures}
    request |= {"only_needed": False, "skip": []}
    while pending := {task.id: task for task in tasks if task.id not in verdicts}:
        doing: dict[str, Any] = {}
        with closing(_events(folder, {**request, "tasks": list(pending)})) as events:
            for event in events:
                if "notes" in event:
                    notes += event["notes"]
                elif "verdict" in event:
                    verdicts[event["verdict"]["id"]] = Verdict(**event["verdict"])
                elif "picture" in event:
                    verdicts[event["id"]] = replace(verdicts[event["id"]], picture=event["picture"])
                elif "ended" not in event:
                    doing = event
        hung = event["ended"] == "hung"
        if task := pending.get(doing.get("task", "")):
            crashed = Verdict(task.id, "error", "It ended the Python process.")
            verdicts.setdefault(task.id, too_slow(task) if hung else crashed)
        elif place := doing.get("statement"):
            cause = "takes too long" if hung else "ends the Python process"
            if not sheet.tolerant:
                message = f"Code outside your functions {cause}."
                verdicts |= {name: Verdict(name, "error", message, *place) for name in pending}
                continue
            notes.append(f"{place[0]}, line {place[1]}: This statement {cause}.")
            request["only_needed"] = True
            request["skip"].append(place)
        elif any(name not in verdicts for name in pending):
            raise HandoutError(f"The checks of {sheet.id} could not run.\n{event['output']}")
    return [verdicts[task.id] for task in tasks], list(dict.fromkeys(notes))


def _events(folder: Path, request: dict[str, Any]) -> Generator[dict[str, Any], None, None]:
    """What the child reports, and last how it ended. An event's `seconds` limits the next wait."""
    threads = dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"), "1")
    with tempfile.TemporaryFile() as stdin, tempfile.TemporaryFile() as stderr:
        stdin.write(json.dumps(request).encode())
        stdin.seek(0)
        child = subprocess.Popen(
            [sys.executable, "-c", _START, str(folder)],
            cwd=folder,
            env={**os.environ, **threads},
            stdin=stdin,
            stdout=subprocess.PIPE,
            stderr=stderr,
        )
        lines: queue.Queue[bytes] = queue.Queue()

        def read() -> None:  # in a thread, because Windows cannot wait on a pipe with a timeout
            assert child.stdout
            with child.stdout:
                for line in child.stdout:
                    lines.put(line)
            lines.put(b"")

        threading.Thread(target=read, daemon=True).start()
        ended, seconds = "exited", START_SECONDS
        try:
            while line := lines.get(timeout=seconds):
                if line.startswith(b"{") and line.endswith(b"}\n"):
                    event = json.loads(line)
                    seconds = event.get("seconds", START_SECONDS)
                    yield event
        except queue.Empty:
            ended = "hung"
        finally:
            child.kill()
            child.wait()
        stderr.seek(0)
        yield {"ended": ended, "output": stderr.read(4000).decode(errors="replace")}
