"""Starts children, one at a time, as well confined as this machine allows."""

import importlib.util
import os
import re
import sys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from grader._errors import GraderFault
from grader._sandbox import paths
from grader._sandbox.scratch import Scratch

if TYPE_CHECKING:
    from grader._sandbox.forked import Zygote
    from grader._sandbox.launch import Process
    from grader._sandbox.session import Session

PROTECTIONS = ("files", "sockets", "processes", "signals")
_NOT_FOR_USE = re.compile(r"_|conftest$|tests?$|setup$")


@dataclass(frozen=True)
class Probe:
    level: Literal["sandbox", "user", "process"]
    stopped: list[str]  # those of PROTECTIONS that a real child was refused
    faults: dict[str, str]  # each guard that is missing here, and why


class Sandbox:
    """`canary` is a secret file, which the probe tries to read. It lies within `hidden`."""

    forks = sys.platform == "linux"

    def __init__(self, libraries: Sequence[str], hidden: Sequence[Path], canary: Path) -> None:
        if absent := [name for name in libraries if not importlib.util.find_spec(name)]:
            raise GraderFault(
                f"The course lists {', '.join(absent)} under `libraries`, but it is not installed "
                "where the grader runs. Install it beside the grader."
            )
        self._libraries, self._hidden, self._canary = libraries, hidden, canary
        self._path = paths.import_path(libraries)
        self._scratch = Scratch()
        self._zygotes: dict[bool, Zygote] = {}
        if self.forks:
            self._launch(heavy=False)

    def close(self) -> None:
        for zygote in self._zygotes.values():
            zygote.close()
        self._scratch.remove()

    @cached_property
    def probe(self) -> Probe:
        from grader._sandbox.watch import Stopped

        guards = {"faults": {"Linux": f"this is {sys.platform}"}, "user": None}
        if self.forks:
            guards = self._zygote(heavy=False).guards
        session = self.start(512)
        try:
            session.watch.allow(10)
            stopped = session.probe(str(self._canary))
        except Stopped as error:
            raise GraderFault(f"The sandbox's probe failed. {error.message}") from None
        finally:
            session.close()
        faults = dict(guards["faults"] or {})
        if not faults and set(stopped) == set(PROTECTIONS):
            return Probe("sandbox", stopped, faults)
        return Probe(
            "user" if guards["user"] and "files" in stopped else "process", stopped, faults
        )

    def start(
        self,
        memory_megabytes: int,
        modules: Sequence[str] = (),
        data: Mapping[str, bytes] | None = None,
        deadline: float | None = None,
    ) -> "Session":
        """`modules` are imported ahead, in a second zygote, which keeps the first quick."""
        from grader._sandbox.session import Session

        process: Process
        if self.forks:
            if (other := self._zygotes.get(not modules)) and other.alive:
                other.settle()
            process = self._zygote(heavy=bool(modules)).start(modules, memory_megabytes << 20)
        else:
            from grader._sandbox.spawned import Spawned

            process = Spawned(self._path, self._scratch.path, memory_megabytes << 20)
        self._scratch.empty()  # the last child is gone by now
        self._scratch.fill(data or {})
        return Session(process, self._scratch, deadline)

    def heavy_imports(self, sources: Iterable[str]) -> list[str]:
        """The parts of the course's libraries, other than NumPy, that this code seems to use."""
        modules: set[str] = set()
        for source in sources:
            for library in (name for name in self._libraries if name != "numpy" and name in source):
                if re.search(rf"(?m)^[ \t]*(from |import [\w ,.]{{0,200}}?\b){library}\b", source):
                    listed = re.findall(rf"\bfrom {library} import ([\w, ]+)", source)
                    parts = re.findall(rf"\b{library}\.(\w+)", source) + ",".join(listed).split(",")
                    names = [words[0] for part in parts[:50] if (words := part.split())]
                    modules |= {f"{library}.{n[:50]}" for n in names if not _NOT_FOR_USE.match(n)}
                    modules.add(library)
        return sorted(modules)[:100]

    def _launch(self, heavy: bool) -> None:
        from grader._sandbox.forked import Zygote

        readable, listable = paths.readable(self._path, self._hidden)
        setup = {"readable": readable, "listable": listable}
        self._zygotes[heavy] = Zygote(self._path, self._scratch.path, setup)

    def _zygote(self, heavy: bool) -> "Zygote":
        if heavy not in self._zygotes or not self._zygotes[heavy].alive:
            self._launch(heavy)
        zygote = self._zygotes[heavy]
        if user := zygote.guards["user"]:
            paths.close_to_others(self._hidden)
            os.chown(self._scratch.path, user, user)
        return zygote
