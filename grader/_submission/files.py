"""A submission's files, read into memory within limits. Links are never followed."""

import hashlib
import io
import lzma
import os
import re
import stat
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, Any

from grader._errors import InputError

MAX_FILE_BYTES = 50 << 20
MAX_TOTAL_BYTES = 200 << 20
MAX_FILES = 2000
MAX_ZIP_DEPTH = 2
MAX_FOLDER_DEPTH = 30

CODE_SUFFIXES = (".py", ".ipynb")
HANDOUT_SUPPORT = "_checks"
_DEBRIS = {"__MACOSX", "__pycache__", "node_modules", "site-packages", "venv", HANDOUT_SUPPORT}
_DEBRIS |= {"Thumbs.db", "desktop.ini"}
# All that zipfile raises on a damaged, encrypted or oddly compressed archive.
ZIP_ERRORS = (
    *(zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError),
    *(RuntimeError, ValueError, OverflowError),
)


@dataclass(frozen=True)
class Member:
    """A file in a folder or an archive, not yet read."""

    name: str  # relative, with forward slashes
    size: int
    open: Callable[[], IO[bytes]]
    refusal: str | None = None  # why it must not be opened


@dataclass
class Submission:
    files: dict[str, bytes] = field(default_factory=dict)
    refused: dict[str, str] = field(default_factory=dict)  # a file's name, and why it was not read
    problem: str | None = None  # why nothing at all can be graded
    # Several exercises may look at one file. It is parsed once.
    parsed: dict[Any, Any] = field(default_factory=dict, init=False, repr=False, compare=False)

    def digest(self) -> str:
        hashes = {name: hashlib.sha256(data).digest() for name, data in self.files.items()}
        state = (sorted(hashes.items()), sorted(self.refused.items()), self.problem)
        return hashlib.sha256(ascii(state).encode()).hexdigest()


class _TooMuch(Exception):
    pass


def is_debris(name: str) -> bool:
    return any(part in _DEBRIS or (part[:1] == "." and part != "..") for part in name.split("/"))


def clean_name(name: str) -> str:
    """One spelling for a name, whichever system wrote it, and one that UTF-8 can hold."""
    return unicodedata.normalize("NFC", name.encode(errors="replace").decode())


def file_member(path: str | Path, name: str) -> Member:
    status = os.lstat(path)
    refusal = None if stat.S_ISREG(status.st_mode) else "it is a link or a device, not a file"
    return Member(clean_name(name), status.st_size, partial(_open_file, path), refusal)


def _open_file(path: str | Path) -> IO[bytes]:
    return open(path, "rb")


def folder_members(folder: str | Path, prefix: str = "") -> Iterator[Member]:
    try:
        with os.scandir(folder) as listing:
            entries = sorted(listing, key=lambda entry: entry.name)
    except OSError as error:
        yield Member(clean_name(prefix or "."), 0, io.BytesIO, error.strerror)
        return
    for entry in entries:
        name = prefix + entry.name
        if is_debris(entry.name):
            continue
        if not entry.is_dir(follow_symlinks=False):
            yield file_member(entry.path, name)
        elif name.count("/") >= MAX_FOLDER_DEPTH:
            yield Member(clean_name(name), 0, io.BytesIO, "its folders are nested too deeply")
        elif not os.path.exists(os.path.join(entry.path, "pyvenv.cfg")):
            yield from folder_members(entry.path, name + "/")


def zip_members(archive: zipfile.ZipFile, prefix: str = "") -> Iterator[Member]:
    for info in archive.infolist():
        name = PurePosixPath(_zip_name(info).replace("\\", "/"))
        if info.filename.endswith(("/", "\\")) or is_debris(str(name)):
            continue
        refusal = None
        if name.is_absolute() or ".." in name.parts or re.match(r"[A-Za-z]:/", str(name)):
            refusal = "its path leaves the archive"
        elif stat.S_ISLNK(info.external_attr >> 16):
            refusal = "it is a link, not a file"
        elif info.flag_bits & 1:
            refusal = "it is encrypted. Make the zip again without a password"
        elif info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            # zipfile expands the other methods without a bound, whatever size they declare.
            refusal = "it is compressed in an unusual way. Make the zip again with Deflate"
        opener = partial(archive.open, info)
        yield Member(clean_name(prefix + str(name)), info.file_size, opener, refusal)


def _zip_name(info: zipfile.ZipInfo) -> str:
    if not info.flag_bits & 0x800:  # macOS writes UTF-8 names without saying so
        with suppress(UnicodeError):
            return info.filename.encode("cp437").decode()
    return info.filename


def read_members(members: Iterable[Member]) -> Submission:
    """Never raises on a student's files: what cannot be read is recorded in the submission."""
    reader = _Reader()
    try:
        reader.add_all(members, depth=0)
    except _TooMuch as error:
        return Submission(problem=f"The submission {error}. Hand in only the exercise files.")
    return reader.submission


class _Reader:
    def __init__(self) -> None:
        self.submission = Submission()
        self._count = self._bytes = 0

    def add_all(self, members: Iterable[Member], depth: int) -> None:
        wanted = []
        for member in members:  # all sizes first, so that a bomb is refused before it is expanded
            self._count += 1
            if self._count > MAX_FILES:
                raise _TooMuch(f"has more than {MAX_FILES} files")
            if member.refusal or member.size > MAX_FILE_BYTES:
                too_large = f"it is larger than {MAX_FILE_BYTES >> 20} MB"
                self.submission.refused[member.name] = member.refusal or too_large
                continue
            self._bytes += member.size
            if self._bytes > MAX_TOTAL_BYTES:
                raise _TooMuch(f"holds more than {MAX_TOTAL_BYTES >> 20} MB")
            wanted.append(member)
        for member in wanted:
            self._add(member, depth)

    def _add(self, member: Member, depth: int) -> None:
        try:
            with member.open() as file:
                data = file.read(member.size)
            if not member.name.lower().endswith(".zip"):
                self.submission.files[member.name] = data
            elif depth >= MAX_ZIP_DEPTH:
                self.submission.refused[member.name] = "its zips are nested too deeply"
            else:
                with zipfile.ZipFile(io.BytesIO(data)) as archive:
                    self.add_all(zip_members(archive, member.name + "/"), depth + 1)
        except ZIP_ERRORS as error:
            cause = getattr(error, "strerror", None) or "it is damaged"
            self.submission.refused[member.name] = f"{cause}. Hand it in again"


def read_path(path: Path) -> Submission:
    """A folder, a zip, or one file with the modules beside it that it imports."""
    if path.is_dir():
        return read_members(folder_members(path))
    if not path.exists():
        raise InputError(f"{path} does not exist.")
    submission = read_members([file_member(path, path.name)])
    pending = [data for name, data in submission.files.items() if name == clean_name(path.name)]
    while pending and path.suffix.lower() in CODE_SUFFIXES:
        lines = re.findall(rb"\b(?:from|import) +([\w, ]+)", pending.pop())
        for name in set(re.findall(r"\w+", b" ".join(lines).decode())):
            for sibling in (path.with_name(name[:200] + suffix) for suffix in CODE_SUFFIXES):
                if sibling.name not in submission.files and sibling.is_file():
                    found = read_members([file_member(sibling, sibling.name)])
                    submission.files |= found.files
                    pending += found.files.values()
    return submission
