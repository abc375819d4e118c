"""Runs prepared programs statement by statement, so that one that fails costs only itself."""

import builtins
import io
import marshal
import os
import sys
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import redirect_stderr, redirect_stdout
from types import ModuleType
from typing import Any, NamedTuple

from .inert import DEBUGGERS, PLOTTING, Inert, Library
from .steps import Step, needed

MAX_NOTES = 50
Remark = tuple[str, int, str]  # a file's name, a line and a message


class _File(NamedTuple):
    name: str
    broken: dict[str, tuple[int, str]]
    fatal: tuple[int, str] | None
    steps: list[Step]
    worked: Collection[str] = ()  # the names that it defines itself, stubs aside


class _Discard(io.RawIOBase):
    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        return len(data)


class Loader:
    """Loads the modules of one submission, and serves the imports that they make.

    `announce` is called before each statement that could hang. After a hang or a crash, a fresh
    process can load with `only_needed`, and if need be with the announced statement in `skip`.
    `replace` binds names in modules, over the student's own.
    """

    def __init__(
        self,
        programs: Mapping[str, bytes],
        libraries: Collection[str],
        tolerant: bool = True,
        only_needed: bool = False,
        skip: Collection[tuple[str, int]] = (),
        announce: Callable[[str, int], object] | None = None,
        replace: Mapping[str, Mapping[str, Any]] | None = None,
    ) -> None:
        self.notes: list[Remark] = []
        self.failures: dict[str, Remark] = {}
        self._replace = replace or {}
        self._files = {name: _File(f"{name}.py", {}, None, []) for name in self._replace}
        self._files |= {name: _unpack(packed) for name, packed in programs.items()}
        self._own = {name.partition(".")[0] for name in self._files}
        self._libraries = dict.fromkeys(["numpy", *libraries])
        self._tolerant, self._only_needed, self._announce = tolerant, only_needed, announce
        self._skip = {(filename, line) for filename, line in skip}
        self._modules: dict[str, ModuleType] = {}  # by file, which may go by several names
        self._lost: dict[tuple[str, str], Remark] = {}  # why a file's name was never bound
        self._running: tuple[str, int] | None = None
        self._stopped: Remark | None = None  # the first failure, where none is tolerated
        self._builtins = {**vars(builtins), "__import__": self._import}
        self._builtins |= {"exit": sys.exit, "quit": sys.exit, "input": self._input}
        self._builtins |= dict.fromkeys(["breakpoint", "display", "get_ipython"], Inert())
        if "matplotlib" in self._libraries:
            os.environ.setdefault("MPLBACKEND", "agg")

    def load(self, name: str, tasks: Collection[str]) -> ModuleType:
        """The module. Each of the tasks that it could not define is in `failures`."""
        module = self._module(name, tasks)
        file = self._files[name]
        for task in tasks:
            if self._stopped:
                self.failures[task] = self._stopped
            elif task in self._replacements(file):
                continue
            elif fault := file.fatal or file.broken.get(task):
                self.failures[task] = (file.name, *fault)
            elif task not in vars(module) and (file.name, task) in self._lost:
                self.failures[task] = self._lost[file.name, task]
        return module

    def _module(self, name: str, tasks: Collection[str] | None = None) -> ModuleType:
        file = self._files.get(name) or _File(f"{name}/", {}, None, [])  # a folder of modules
        if file.name not in self._modules:
            module = self._modules[file.name] = ModuleType(name)
            vars(module).update(__builtins__=self._builtins, __file__=os.path.basename(file.name))
            if name.partition(".")[0] not in {*sys.stdlib_module_names, *self._libraries}:
                sys.modules[name] = module  # dataclasses look their module up there
            if file.fatal and not self._tolerant:
                self._stopped = self._stopped or (file.name, *file.fatal)
            outer = self._running
            sink = io.TextIOWrapper(io.BufferedWriter(_Discard()), "utf-8", "replace")
            with redirect_stdout(sink), redirect_stderr(sink):
                self._run(file, vars(module), tasks)
            self._running = outer
        return self._modules[file.name]

    def _run(self, file: _File, namespace: dict[str, Any], tasks: Collection[str] | None) -> None:
        replacements = self._replacements(file)
        namespace.update(replacements)
        defined: dict[str, Any] = {}
        overwritten: dict[str, int] = {}
        for step in self._chosen(file, tasks):
            if self._stopped:
                return
            self._execute(file, step, namespace)
            namespace.update(replacements)
            for task in tasks if tasks and self._tolerant else ():
                value = namespace.get(task)
                if value is defined.get(task):
                    continue
                if callable(value) and (task in step.binds or task not in file.worked):
                    defined[task] = value
                    overwritten.pop(task, None)
                elif task in defined:
                    overwritten.setdefault(task, step.line)
        for task, line in overwritten.items():
            namespace[task] = defined[task]
            self._note(file.name, line, f"This overwrites {task}. Its definition was restored.")

    def _chosen(self, file: _File, tasks: Collection[str] | None) -> list[Step]:
        if not self._only_needed:
            return file.steps
        if tasks is None:  # a sibling: whatever the other files may take from it
            others = (s for f in self._files.values() if f.name != file.name for s in f.steps)
            operations = ("IMPORT_FROM", "LOAD_ATTR", "LOAD_METHOD", "LOAD_GLOBAL", "LOAD_NAME")
            tasks = {name for step in others for name in step.names(*operations)}
        wanted = needed(file.steps, tasks)
        chosen = []
        for index, step in enumerate(file.steps):
            if index in wanted or step.instant or step.kind == "import":
                chosen.append(step)
            elif len(chosen) == index:
                message = "From here on, top-level code that no task needs was passed over."
                self._note(file.name, step.line, message)
        return chosen

    def _execute(self, file: _File, step: Step, namespace: dict[str, Any]) -> None:
        self._running = place = (file.name, step.line)
        if not (step.instant or (step.imports and all(map(_is_loaded, step.imports)))):
            if place in self._skip:
                self._fail(file, step, "This statement did not finish")
                return
            if self._announce:
                self._announce(*place)
        try:
            exec(step.code, namespace)
        except BaseException as error:  # exit() and a raised KeyboardInterrupt too
            self._fail(file, step, _describe(error))

    def _fail(self, file: _File, step: Step, message: str) -> None:
        remark = (file.name, step.line, message)
        self._lost |= {(file.name, name): remark for name in step.binds}
        if self._tolerant:
            self._note(file.name, step.line, f"{message.rstrip('.')}. It was passed over.")
        else:
            self._stopped = self._stopped or remark

    def _note(self, filename: str, line: int, message: str) -> None:
        if len(self.notes) < MAX_NOTES and (filename, line, message) not in self.notes:
            self.notes.append((filename, line, message))

    def _replacements(self, file: _File) -> dict[str, Any]:
        mine = (new for name, new in self._replace.items() if self._files[name].name == file.name)
        return {name: value for new in mine for name, value in new.items()}

    def _input(self, prompt: object = "") -> str:
        # In a function it is a pause. At the top level, a menu that got "" might ask for ever.
        if self._running:
            raise EOFError("nobody answers input() during grading")
        return ""

    def _import(
        self,
        name: str,
        globals: Any = None,
        locals: Any = None,
        fromlist: Sequence[str] | None = (),
        level: int = 0,
    ) -> Any:
        """`__import__` for student code alone: libraries import what they like."""
        top = name.partition(".")[0]
        if level or (top in self._own and top not in self._libraries):
            return self._import_own(name, fromlist or ())
        if self._tolerant and top in PLOTTING | DEBUGGERS and top not in self._libraries:
            if self._running:
                self._note(*self._running, f"Calls to {top} do nothing during grading.")
            return Library()
        if top in self._libraries or top in sys.stdlib_module_names:
            return builtins.__import__(name, globals, locals, fromlist or (), 0)
        raise ModuleNotFoundError(
            f"{top} is neither a file that you handed in nor a library of this course "
            f"(the standard library, {', '.join(self._libraries)})",
            name=top,
        )

    def _import_own(self, name: str, fromlist: Sequence[str]) -> ModuleType:
        if name and not any(f"{known}.".startswith(f"{name}.") for known in self._files):
            raise ModuleNotFoundError(f"{name} is not among the files that you handed in")
        parts = name.split(".")
        first = module = self._module(parts[0])
        for depth, part in enumerate(parts[1:], start=2):
            module = vars(module).setdefault(part, self._module(".".join(parts[:depth])))
        for part in fromlist:
            if (child := f"{name}.{part}".lstrip(".")) in self._files:
                vars(module).setdefault(part, self._module(child))
        return module if fromlist else first


def _unpack(packed: bytes) -> _File:
    name, broken, fatal, steps, worked = marshal.loads(packed)
    return _File(name, broken, fatal, [Step.unpack(step) for step in steps], worked)


def _is_loaded(dotted: str) -> bool:
    parent, _, name = dotted.rpartition(".")
    return dotted in sys.modules or (parent in sys.modules and name in vars(sys.modules[parent]))


def _describe(error: BaseException) -> str:
    if isinstance(error, SystemExit):
        return "This statement calls exit()"
    try:
        text = str(error).partition("\n")[0][:200]
    except BaseException:  # the student wrote its __str__
        text = ""
    return f"{type(error).__name__}: {text}" if text else type(error).__name__
