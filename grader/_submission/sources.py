"""From a file's bytes to a prepared program, or to the reason why there is none."""

import codecs
import io
import re
import tokenize
from bisect import bisect_right
from dataclasses import dataclass

from grader._kit.program import Program, prepare, too_long
from grader._result import Location
from grader._submission.notebooks import Code, Unreadable, read_notebook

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


def read_source(name: str, data: bytes, tolerant: bool) -> Source:
    """Raises Unreadable."""
    code = read_code(name, data)
    program = prepare(name, code.text, tolerant, list(code.cells))
    program.notes = sorted(program.notes + code.notes)
    return Source(program, code.cells)


def read_code(name: str, data: bytes) -> Code:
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
