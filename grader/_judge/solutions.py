"""Imports the files under `solutions/`, without putting that folder on `sys.path`.

Every exercise has a `reference.py`, and one process may see several courses, so each module gets
an `__import__` of its own that knows its neighbours.
"""

import builtins
import contextlib
import hashlib
import io
import sys
import traceback
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import Any

from grader._checks.calling import seed
from grader._errors import GraderFault
from grader._judge.module_state import ModuleState


class Solutions:
    def __init__(self, root: Path) -> None:
        self.root = root
        self._modules: dict[tuple[str, str], ModuleType] = {}
        self._states: list[ModuleState] = []  # each after those that it imports

    def load(self, folder: str, name: str) -> ModuleType:
        """`solutions/<folder>/<name>.py`. A file that is not there is an empty module."""
        if (folder, name) not in self._modules:
            path = self.root / folder / f"{name}.py"
            module = self._modules[folder, name] = self._blank(path)
            try:
                if path.is_file():
                    code = compile(path.read_bytes(), path, "exec")
                    self._states.append(ModuleState(module, code, number_for(folder, name)))
            except BaseException:
                del self._modules[folder, name]
                raise
        return self._modules[folder, name]

    def reset(self, *labels: str) -> None:
        """From here on, the author's code does the same for these labels, whatever ran before."""
        if any(state.has_changed() for state in self._states):
            for state in self._states:
                state.run()
        seed(number_for(*labels))

    @contextlib.contextmanager
    def running(self, subject: str, place: str) -> Iterator[None]:
        """An error in here is the course's. `place` is blamed if no line of the author's is."""
        try:
            with contextlib.redirect_stdout(io.StringIO()):
                yield
        except (GraderFault, KeyboardInterrupt):
            raise
        except BaseException as error:  # pytest's skip and fail are no Exceptions
            cause = self.blame(error)
            cause = cause if cause.startswith(str(self.root)) else f"{place}: {cause}"
            raise GraderFault(f"{subject}: {cause}") from error

    def _blank(self, path: Path) -> ModuleType:
        """The module in which the file at `path` is to run."""
        module = ModuleType(f"_solutions_{id(self)}_{path.parent.name}_{path.stem}")
        module.__file__ = str(path)
        own_import = partial(self._import, path.parent.name)
        vars(module)["__builtins__"] = {**vars(builtins), "__import__": own_import}
        sys.modules[module.__name__] = module  # dataclasses look their module up
        return module

    def _import(
        self,
        folder: str,
        name: str,
        globals: Any = None,
        locals: Any = None,
        fromlist: Sequence[str] | None = (),
        level: int = 0,
    ) -> Any:
        first, _, rest = name.partition(".")
        if first not in sys.modules or first in ("reference", "cases", "shared"):
            if (self.root / folder / f"{first}.py").is_file():
                return self.load(folder, first)
            if (self.root / first).is_dir():
                return self._from_folder(first, rest, fromlist or ())
        return builtins.__import__(name, globals, locals, fromlist or (), level)

    def _from_folder(self, folder: str, name: str, fromlist: Sequence[str]) -> ModuleType:
        if name and fromlist:
            return self.load(folder, name)
        # An exercise's id alone names its reference, as it names the student's file.
        package = self.load(folder, "reference")
        for member in [name, *fromlist]:
            if (self.root / folder / f"{member}.py").is_file():
                setattr(package, member, self.load(folder, member))
        return package

    def blame(self, error: BaseException) -> str:
        """An author's error, with the last of the author's lines that it passed through."""
        places = [(f.filename, f.lineno) for f in traceback.extract_tb(error.__traceback__)]
        if isinstance(error, SyntaxError):
            places.append((error.filename or "", error.lineno))
        own = [f"{file}:{line}: " for file, line in places if Path(file).is_relative_to(self.root)]
        return f"{''.join(own[-1:])}{type(error).__name__}: {error}"


def number_for(*labels: str) -> int:
    return int(hashlib.sha256(ascii(labels).encode()).hexdigest(), 16)


def place_of(code: Any) -> str:
    """The file and line of an author's function, or of a class's first method."""
    functions = [code, *getattr(code, "__dict__", {}).values()]
    found = next((each.__code__ for each in functions if hasattr(each, "__code__")), None)
    return f"{found.co_filename}:{found.co_firstlineno}" if found else repr(code)
