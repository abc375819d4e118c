"""The process that runs the student's files. It reports to `process.py`, one JSON line an event."""

import json
import os
import random
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from ..loading import Loader
from . import static
from .sheet import Sheet
from .verdict import Verdict, Work
from .watchdog import wall_limit

STATEMENT_SECONDS = 5


def main() -> None:
    request = json.loads(sys.stdin.buffer.read())
    sheet = Sheet.loads(request["sheet"])
    channel = os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)

    def send(**event: Any) -> None:
        channel.write(b"\n" + json.dumps(event).encode() + b"\n")
        channel.flush()

    tasks = [task for task in sheet.tasks if task.id in request["tasks"]]
    programs = static.read_programs(Path.cwd(), sheet)
    if sheet.id not in programs:
        message = f"There is no {sheet.id}.py beside check.py. Keep the file's name."
        for task in tasks:
            send(verdict=asdict(Verdict(task.id, "missing", message)))
        return
    for program in programs.values():
        static.preload(program, sheet)
        send(notes=[_note(program.filename, *note) for note in program.notes])
        send(notes=list(static.unlisted_libraries(program, sheet, programs)))

    loader = Loader(
        {module: program.pack() for module, program in programs.items()},
        sheet.libraries,
        sheet.tolerant,
        request["only_needed"],
        request["skip"],
        lambda *place: send(statement=place, seconds=STATEMENT_SECONDS),
    )
    _seed()
    module = loader.load(sheet.id, request["tasks"])
    send(notes=[_note(*note) for note in loader.notes])

    filenames = {program.filename: program.filename for program in programs.values()}
    work = Work(vars(module), programs[sheet.id], filenames)
    for task in tasks:
        # The watchdog comes first and knows the line. This is for what it cannot stop.
        begin = {"task": task.id, "seconds": wall_limit(task.time_limit) + 1}
        send(**begin)
        _seed()
        if failure := loader.failures.get(task.id):
            verdict = Verdict(task.id, "error", failure[2], failure[0], failure[1])
        else:
            verdict = static.forbidden_use(programs, sheet, task) or work.check(task)
        send(verdict=asdict(verdict))
        if request["pictures"] and task.picture:
            send(**begin)
            send(id=task.id, picture=work.answers_for_picture(task, verdict))
    os._exit(0)  # the student's threads may still be running


def _note(filename: str, line: int, message: str) -> str:
    return f"{filename}, line {line}: {message}"


def _seed() -> None:
    random.seed(0)
    np.random.seed(0)
