"""Keeps one child loaded with a student's file, and replaces it when it is lost."""

from dataclasses import dataclass, field
from typing import Any

from grader._course.spec import Exercise, Settings
from grader._result import Location, Note
from grader._sandbox.sandbox import Sandbox
from grader._sandbox.session import Loaded, Session
from grader._sandbox.watch import Stopped
from grader._submission.finding import Found

_ALL_CODE_SECONDS = 1  # for a file's top level, demonstrations included
_NEEDED_CODE_SECONDS = 4  # for what its tasks depend on
_MAX_SKIPPED = 3


@dataclass
class Children:
    sandbox: Sandbox
    settings: Settings
    exercise: Exercise
    found: Found
    deadline: float | None
    loaded: Loaded | None = None  # as the first child reported it, before any hidden input
    notes: list[Note] = field(default_factory=list)
    _session: Session | None = None
    _replace: dict[str, dict[str, Any]] = field(default_factory=dict)
    _only_needed: bool = False
    _skip: list[tuple[str, int]] = field(default_factory=list)
    _failure: Stopped | None = None

    def session(self) -> Session:
        """Raises Stopped if the file cannot be loaded."""
        if self._session and self._session.stopped:
            self.close()
        while not self._session:
            if self._failure:
                raise self._failure
            self._start()
        return self._session

    def renew(self, replace: dict[str, dict[str, Any]]) -> None:
        """The next child is a fresh one, with these names bound over the student's own."""
        self.close()
        self._replace = replace

    def close(self) -> None:
        if session := self._session:
            self._session = None
            session.close()

    def locate(self, filename: str, line: int) -> Location | None:
        """None unless it is a real line: the child could put anything in either."""
        for program in self.found.programs.values():
            if program.filename == filename and 0 < line <= program.text.count("\n") + 1:
                return self.found.locate(filename, line)
        return None

    def _start(self) -> None:
        programs, tolerant = self.found.programs, self.settings.tolerant
        heavy = self.sandbox.heavy_imports(program.text for program in programs.values())
        memory = self.exercise.memory_limit
        self._session = session = self.sandbox.start(memory, heavy, self.found.data, self.deadline)
        patient = self._only_needed or not tolerant or not self.sandbox.forks
        session.watch.allow(_NEEDED_CODE_SECONDS if patient else _ALL_CODE_SECONDS)
        how = {"libraries": self.settings.libraries, "tolerant": tolerant, "skip": self._skip}
        how |= {"only_needed": self._only_needed, "replace": self._replace}
        packed = {name: (program.filename, program.pack()) for name, program in programs.items()}
        try:
            loaded = session.load(
                self.exercise.id, [t.id for t in self.exercise.tasks], packed, how
            )
        except Stopped as stopped:
            self.close()
            self._plan_retry(stopped, session.statement)
            return
        if not self.loaded:
            self.loaded = loaded
            self.notes += [Note(message=m, location=self.locate(f, n)) for f, n, m in loaded.notes]

    def _plan_retry(self, stopped: Stopped, statement: tuple[str, int] | None) -> None:
        location = self.locate(*statement) if statement else None
        hopeless = stopped.status == "grader_error" or len(self._skip) == _MAX_SKIPPED
        if hopeless or not (self.settings.tolerant and statement and location):
            where = f" ({location})" if location else ""
            message = f"The file's top-level code could not be run{where}. {stopped.message}"
            self._failure = Stopped(stopped.status, message)
        elif self._only_needed:
            self._skip.append(statement)
        else:
            self._only_needed = True
            what = "did not finish in time" if stopped.status == "timeout" else "ended the program"
            self.notes.append(Note(message=f"This top-level code {what}.", location=location))
