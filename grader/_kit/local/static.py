"""What can be said about the student's code without running it."""

import importlib
import sys
import tokenize
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from ..forbidden import breach
from ..inert import DEBUGGERS, PLOTTING
from ..program import Program, prepare, refused
from ..statements import imported
from .sheet import Sheet, Task
from .verdict import Verdict


def read_programs(folder: Path, sheet: Sheet) -> dict[str, Program]:
    """The answer and the files beside it that it imports, by module."""
    programs: dict[str, Program] = {}
    pending = [sheet.id]
    while pending:
        module = pending.pop()
        path = module.replace(".", "/")
        names = [
            name for name in (f"{path}.py", f"{path}/__init__.py") if (folder / name).is_file()
        ]
        if names and module not in programs:
            programs[module] = _read(folder, names[0], sheet.tolerant)
            pending += imported(programs[module].tree.body)
    return programs


def _read(folder: Path, name: str, tolerant: bool) -> Program:
    try:
        with tokenize.open(folder / name) as file:
            return prepare(name, file.read(), tolerant)
    except (SyntaxError, ValueError, LookupError):
        return refused(name, "", f"Python cannot decode {name}. Save it as UTF-8.")


def forbidden_use(programs: Mapping[str, Program], sheet: Sheet, task: Task) -> Verdict | None:
    others = [other.id for other in sheet.tasks if other.id != task.id]
    found = breach(programs, sheet.id, task.id, task.forbidden, others)
    return Verdict(task.id, "wrong", found[2], found[0], found[1]) if found else None


def unlisted_libraries(program: Program, sheet: Sheet, own: Collection[str]) -> Iterator[str]:
    known = {"numpy", *sheet.libraries, *sys.stdlib_module_names}
    known |= {module.partition(".")[0] for module in own}
    if sheet.tolerant:
        known |= PLOTTING | DEBUGGERS
    for name in dict.fromkeys(module.partition(".")[0] for module in imported(program.tree.body)):
        if name not in known:
            yield f"{name} is not available during grading, so a task that needs it will fail."


def preload(program: Program, sheet: Sheet) -> None:
    """Imports the listed libraries ahead, so that a slow disk uses up no task's time."""
    for module in imported(program.tree.body):
        if module.partition(".")[0] in sheet.libraries:
            with suppress(Exception):
                importlib.import_module(module)
