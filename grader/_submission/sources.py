"""From a file's bytes to a prepared program, or to the reason why there is none."""

import codecs
import io
import re
import tokenize
from bisect import bisect_right
from dataclasses import dataclass
from posixpath import basename, dirname

from grader._course.course import Course
from grader._kit.program import Program, prepare, too_long
from grader._result import Location
from grader._submission import trial
from grader._submission.files import Submission
from grader._submission.notebooks import Code, Unreadable, read_notebook

MAX_CODE_FILES = 40  # read for one exercise
RISKY_FILE = 8  # how many of them a file counts as if it needs a trial

# Browsers and Notepad add the second suffix.
_CODE = re.compile(r"\.(py|ipynb)(\.txt|\.json)?$", re.IGNORECASE)
_SIGNATURES = {
    b"%PDF-": "a PDF",
    b"PK\x03\x04": "a Word file or a zip",
    b"\xd0\xcf\x11\xe0": "a Word file",
    b"{\\rtf": "rich text",
    b"<!DOCTYPE": "a web page",
    b"<!doctype": "a web page",
}
_NOTEBOOK = re.compile(rb'\s*\{\s*"(?:cells|metadata|nbformat)"')
_SAVE = "Save it as UTF-8 and hand it in again"


@dataclass(frozen=True)
class Source:
    program: Program
    cells: dict[int, int]  # in a notebook: each cell's first line, and its number

    def locate(self, line: int) -> Location:
        starts = list(self.cells)
        if not (index := bisect_right(starts, line)):
            return Location(file=self.program.filename, line=line)
        first = starts[index - 1]
        return Location(file=self.program.filename, line=line - first + 1, cell=self.cells[first])


class Shelf:
    """A submission's code files, read as one exercise needs them and within a limit."""

    def __init__(self, submission: Submission, course: Course) -> None:
        self.submission, self.course = submission, course
        self.tolerant = course.settings.tolerant
        self.unreadable = dict(submission.refused)
        self.names = _without_course_files([*submission.files, *submission.refused])
        self.code = [name for name in self.names if _CODE.search(name)]
        self._sources: dict[str, Source] = {}
        self._effort = 0

    def source(self, name: str) -> Source | None:
        """None if it cannot be read; `complaint` then says why."""
        if name not in self._sources and name not in self.unreadable:
            outcome = self._read(name)
            if isinstance(outcome, str):
                self.unreadable[name] = outcome
            else:
                self._sources[name] = outcome
        return self._sources.get(name)

    def complaint(self, name: str) -> str:
        return f"{name} cannot be read: {self.unreadable[name]}."

    def _read(self, name: str) -> Source | str:
        if self._effort >= MAX_CODE_FILES:
            return "too many other code files had to be read. Hand in only the exercise files"
        key = (name, self.submission.files[name], self.tolerant)
        if key not in self.submission.parsed:
            self.submission.parsed[key] = _read_source(*key)
        known: tuple[Source | str, int] = self.submission.parsed[key]
        outcome, effort = known
        self._effort += effort
        return outcome


def stem(name: str) -> str:
    return _CODE.sub("", basename(name))


def _without_course_files(names: list[str]) -> list[str]:
    """A clone of a course holds references and plots under the tasks' names. They are no answer."""
    references = (re.fullmatch(r"((?:.*/)?solutions/)[^/]+/reference\.py", name) for name in names)
    folders = tuple({match[1] for match in references if match})

    def is_the_courses(name: str) -> bool:
        own = f"{dirname(name)}/" in folders and _CODE.search(name) and stem(name) != "conftest"
        return (name.startswith(folders) and not own) or "/exercises/plots/" in f"/{name}"

    return sorted(name for name in names if not is_the_courses(name))


def _read_source(name: str, data: bytes, tolerant: bool) -> tuple[Source | str, int]:
    """The source or why there is none, and how many files it counts as."""
    try:
        code = read_code(name, data)
    except Unreadable as error:
        return str(error), 1
    risky = trial.is_risky(code.text)
    effort = RISKY_FILE if risky else 1
    if risky and not trial.survives(code.text, tolerant, list(code.cells)):
        return "Python takes too long to compile it. Simplify its largest statements", effort
    program = prepare(name, code.text, tolerant, list(code.cells))
    program.notes = sorted(program.notes + code.notes)
    return Source(program, code.cells), effort


def read_code(name: str, data: bytes) -> Code:
    """A file's Python text, not yet parsed. Raises Unreadable."""
    for signature, kind in _SIGNATURES.items():
        if data[:100].lstrip().startswith(signature):
            raise Unreadable(f"it is {kind}, not code. Hand in the .py or .ipynb file itself")
    is_notebook = name.lower().endswith(".ipynb") or _NOTEBOOK.match(data)
    code = read_notebook(data) if is_notebook else Code(_decode(data))
    if excess := too_long(code.text):
        raise Unreadable(excess[0].lower() + excess[1:-1])
    return code


def _decode(data: bytes) -> str:
    """As Python itself would."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) or b"\0" in data[:2]:
        raise Unreadable(f"it is saved as UTF-16, which Python cannot read. {_SAVE}")
    try:
        encoding, _ = tokenize.detect_encoding(io.BytesIO(data).readline)
        if codecs.lookup(encoding).name in ("punycode", "idna"):  # these take quadratic time
            raise LookupError
        return data.decode(encoding).encode(errors="replace").decode()
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        cause = f"line {line} is not {error.encoding.upper()} text"
    except (SyntaxError, LookupError, ValueError):
        cause = "its first lines are not UTF-8 text, or name an unknown encoding"
    raise Unreadable(f"Python cannot decode it: {cause}. {_SAVE}")
