"""Knowing that a course is as it was, without loading it, which is most of a rerun's cost."""

import hashlib
import os
from contextlib import suppress
from pathlib import Path

from grader import __version__
from grader._errors import InputError
from grader._gradebook.book import Gradebook
from grader._gradebook.scheme import Scheme


def stamp(root: Path, selection: object) -> str:
    """Changes with any file of the course, with the grader's version and with what is selected."""
    digest = hashlib.sha256(ascii([__version__, root.resolve(), selection]).encode())
    for top in ("exercises", "solutions"):
        for folder, folders, names in os.walk(root / top, followlinks=True):
            folders[:] = sorted(set(folders) - {"__pycache__"})
            for path in (Path(folder, name) for name in sorted(names)):
                if path.is_file():
                    digest.update(os.fsencode(path) + hashlib.sha256(path.read_bytes()).digest())
    return digest.hexdigest()


def recall(out: Path, stamp: str) -> Scheme | None:
    """The scheme of the last batch in this folder, if it still holds."""
    with suppress(InputError), Gradebook.open(out) as book:
        return book.scheme if book.scheme.stamp == stamp else None
    return None
