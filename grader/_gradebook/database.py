"""The SQLite file: its schema, its version, its lock and its errors."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from grader._errors import InputError

FILE = "gradebook.sqlite"
LOCK = ".lock"
VERSION = 1

SCHEMA = f"""
BEGIN;
CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE students (
    student TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    team TEXT NOT NULL,
    aliases TEXT NOT NULL,
    digest TEXT,                -- of the submission; NULL if there is none
    submitted_at TEXT,
    flags TEXT NOT NULL,
    listed INTEGER NOT NULL,    -- whether the latest download held the submission
    id_flags TEXT NOT NULL DEFAULT '[]',
    announced TEXT              -- the score as last shown, to tell whose has moved
);
CREATE TABLE results (          -- one exercise of one student; rows are never deleted
    id INTEGER PRIMARY KEY,
    student TEXT NOT NULL,
    exercise TEXT NOT NULL,
    current INTEGER NOT NULL DEFAULT 1,
    graded_at TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
    digest TEXT NOT NULL,
    fingerprint TEXT NOT NULL,
    score REAL,                 -- NULL under grader_error
    task_scores TEXT NOT NULL,
    student_id TEXT,
    file TEXT,
    head TEXT NOT NULL,         -- the Result without its exercises
    body TEXT NOT NULL          -- the ExerciseResult
);
CREATE UNIQUE INDEX current_results ON results (student, exercise) WHERE current;
CREATE TABLE files (student TEXT, name TEXT, data BLOB NOT NULL, PRIMARY KEY (student, name));
CREATE TABLE overrides (        -- a log: later rows win
    id INTEGER PRIMARY KEY,
    made_at TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
    student TEXT NOT NULL,
    kind TEXT NOT NULL,         -- mark, comment, extension or clear
    task TEXT NOT NULL,
    value,
    reason TEXT NOT NULL,
    digest TEXT                 -- of the submission that was judged
);
CREATE INDEX overrides_of ON overrides (student);
CREATE TABLE unassigned (file TEXT NOT NULL, reason TEXT NOT NULL);
PRAGMA user_version = {VERSION};
COMMIT;
"""


@contextmanager
def reading(folder: Path) -> Iterator[sqlite3.Connection]:
    require(folder)
    with _connect(folder / FILE) as db:
        db.execute("PRAGMA query_only = ON")
        db.execute("BEGIN")  # one snapshot, even beside a running batch
        if not _has_schema(db, folder / FILE):
            raise absent(folder)
        yield db


@contextmanager
def writing(folder: Path) -> Iterator[sqlite3.Connection]:
    folder.mkdir(parents=True, exist_ok=True)
    with _locked(folder), _connect(folder / FILE) as db:
        ready = _has_schema(db, folder / FILE)
        # A commit then costs no flush to disk, and still survives the death of the process.
        db.execute("PRAGMA journal_mode = WAL")
        db.execute("PRAGMA synchronous = NORMAL")
        if not ready:
            db.executescript(SCHEMA)
        try:
            yield db
        finally:
            with suppress(sqlite3.Error):  # at rest it is one file, readable on a read-only disk
                db.execute("PRAGMA busy_timeout = 0")
                db.execute("PRAGMA journal_mode = DELETE")


def require(folder: Path) -> None:
    if not (folder / FILE).is_file():
        raise absent(folder)


def absent(folder: Path) -> InputError:
    return InputError(f"{folder} holds no gradebook. Make one: grader batch PATH --out {folder}")


def _has_schema(db: sqlite3.Connection, path: Path) -> bool:
    version: int = db.execute("PRAGMA user_version").fetchone()[0]
    if version > VERSION:
        raise InputError(
            f"{path} comes from a newer version (format {version}; this one reads {VERSION}). "
            "Upgrade mlgrader."
        )
    if version != VERSION and db.execute("SELECT 1 FROM sqlite_master").fetchone():
        raise InputError(f"{path} is another program's database. Choose another folder.")
    return version == VERSION


@contextmanager
def _connect(path: Path) -> Iterator[sqlite3.Connection]:
    try:
        with closing(sqlite3.connect(path)) as db:
            db.row_factory = sqlite3.Row
            db.text_factory = _decode
            yield db
    except sqlite3.OperationalError as error:
        raise InputError(
            f"{path}: {error}. Check that the disk has room, that the folder can be written and "
            "that no other program has the file open, then run this again. What was saved is kept."
        ) from None
    except sqlite3.DatabaseError as error:
        if type(error) is not sqlite3.DatabaseError:  # a subclass means a fault in our SQL
            raise
        raise InputError(
            f"{path} is damaged ({error}). Restore it from a copy, or grade into a new folder."
        ) from None


def _decode(data: bytes) -> str | bytes:
    """Damaged text stays bytes, so that the check of its row can say whose it is."""
    try:
        return data.decode()
    except UnicodeError:
        return data


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """SQLite's lock works on every system, dies with its process and is not inherited."""
    with _connect(folder / LOCK) as lock:
        lock.execute("PRAGMA busy_timeout = 0")
        try:
            lock.execute("PRAGMA journal_mode = OFF")
            lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.OperationalError as error:
            if "locked" not in str(error):
                raise
            raise InputError(
                f"Another batch or override is writing to {folder}. Wait until it ends."
            ) from None
        yield
