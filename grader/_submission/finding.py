"""An exercise's answer in a submission, with the modules it imports and the data it names."""

import sys
from collections.abc import Iterable
from dataclasses import dataclass, field
from posixpath import basename, commonpath, dirname

from grader._course.course import Course
from grader._course.spec import Exercise
from grader._kit.program import Program
from grader._kit.statements import imported
from grader._result import Location, Note
from grader._submission.choosing import choose
from grader._submission.files import Submission
from grader._submission.sources import Shelf, Source, stem

MAX_NOTES = 50
MAX_IMPORTS = 500


@dataclass
class Found:
    programs: dict[str, Program] = field(default_factory=dict)  # by module; the answer's is its id
    file: str | None = None
    data: dict[str, bytes] = field(default_factory=dict)  # by the name that the code would open
    notes: list[Note] = field(default_factory=list)
    problem: str | None = None  # why there is no answer
    _sources: dict[str, Source] = field(default_factory=dict, repr=False)

    def locate(self, filename: str, line: int) -> Location:
        source = self._sources.get(filename)
        return source.locate(line) if source else Location(file=filename, line=line)

    def _add(self, module: str, source: Source) -> None:
        program = self.programs[module] = source.program
        if program.filename not in self._sources:
            self._sources[program.filename] = source
            for line, message in program.notes[:MAX_NOTES]:
                self.notes.append(Note(message=message, location=source.locate(line)))


def find(submission: Submission, exercise: Exercise, course: Course) -> Found:
    """Never raises on a student's files, and runs none of them."""
    if submission.problem:
        return Found(problem=submission.problem)
    shelf = Shelf(submission, course)
    choice = choose(shelf, exercise)
    answer = shelf.source(choice.file) if choice.file else None
    if not answer:
        return Found(problem=choice.problem)
    found = Found(file=choice.file, notes=[Note(message=note) for note in choice.notes])
    found._add(exercise.id, answer)
    _add_siblings(found, shelf, answer.program)
    found.data = _data(found, shelf, dirname(answer.program.filename))
    del found.notes[MAX_NOTES:]
    return found


def _add_siblings(found: Found, shelf: Shelf, answer: Program) -> None:
    libraries = {"numpy", "__future__", *shelf.course.settings.libraries}
    pending = [answer] if len(shelf.code) > 1 else []
    tried = set(found.programs)
    while pending:
        importer = pending.pop()
        for module in imported(importer.tree.body):
            if module in tried or module.partition(".")[0] in libraries or len(tried) > MAX_IMPORTS:
                continue
            tried.add(module)
            if not (name := _sibling(found, shelf, module, dirname(importer.filename))):
                continue
            if not (source := shelf.source(name)):
                found.notes.append(Note(message=shelf.complaint(name)))
                continue
            if name not in found._sources:
                pending.append(source.program)
            found._add(module, source)


def _sibling(found: Found, shelf: Shelf, module: str, folder: str) -> str | None:
    # One reference imports another as `<id>.reference`, and has to be valid as a student's file.
    if exercise := shelf.course.exercises.get(module.removesuffix(".reference")):
        choice = choose(shelf, exercise)
        if choice.problem or stem(choice.file or "") != exercise.id:
            message = choice.problem or f"{choice.file} was imported as {exercise.id}."
            found.notes.append(Note(message=message))
        return choice.file
    path = module.replace(".", "/")
    endings = (f"/{path}.py", f"/{path}/__init__.py", f"/{path}.ipynb")
    beside = [f"{folder}{ending}".lstrip("/") for ending in endings]
    if name := next((name for name in beside if name in shelf.code), None):
        return name
    if module.partition(".")[0] in sys.stdlib_module_names:
        return None
    anywhere = [name for name in shelf.code if f"/{name}".endswith(endings)]
    if not anywhere and shelf.tolerant:  # "helpers (1).py", or "helpers-2.py" from Canvas
        copies = (name for name in shelf.code if stem(name).startswith(module))
        anywhere = [name for name in copies if stem(name)[len(module) :][:1] in " -("]
        found.notes += [Note(message=f"{n} was imported as {module}.") for n in anywhere[-1:]]
        return anywhere[-1] if anywhere else None
    return max(anywhere, key=lambda name: len(commonpath([folder, name])), default=None)


def _data(found: Found, shelf: Shelf, folder: str) -> dict[str, bytes]:
    """Relative to the answer's folder. A file from outside it is put beside the answer."""
    others = (shelf.submission.files.keys() & shelf.names) - set(shelf.code)
    text = "\n".join(source.program.text for source in found._sources.values())
    prefix = f"{folder}/".lstrip("/")
    data: dict[str, bytes] = {}
    for name in sorted(others, key=lambda name: (not name.startswith(prefix), name)):
        relative = name.removeprefix(prefix) if name.startswith(prefix) else basename(name)
        if basename(name) in text and _can_be_written(relative, data):
            data[relative] = shelf.submission.files[name]
    return data


def _can_be_written(name: str, taken: Iterable[str]) -> bool:
    """A zip can hold very long names, and both a and a/b. No folder can."""
    clashes = (f"{name}/".startswith(f"{t}/") or t.startswith(f"{name}/") for t in taken)
    return len(name.encode()) < 250 and not any(clashes)
