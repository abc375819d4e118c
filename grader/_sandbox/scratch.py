"""The one folder that a child may write to. It is emptied before every child."""

import os
import tempfile
import uuid
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from grader._sandbox.limits import MAX_SCRATCH_BYTES, MAX_SCRATCH_FILES


class Scratch:
    def __init__(self) -> None:
        self.path = Path(tempfile.mkdtemp(prefix="grader-"))
        self._given_bytes = self._given_files = 0

    def fill(self, files: Mapping[str, bytes]) -> None:
        self._given_bytes = sum(map(len, files.values()))
        self._given_files = sum(name.count("/") + 1 for name in files)
        for name, content in files.items():
            # A name that this system cannot hold is a missing file to the student, no more.
            with suppress(OSError, ValueError):
                if (path := self.path / name).resolve().is_relative_to(self.path.resolve()):
                    path.parent.mkdir(parents=True, exist_ok=True)
                    path.write_bytes(content)

    def overfull(self) -> bool:
        size, count, pending = -self._given_bytes, -self._given_files, [str(self.path)]
        while pending:
            try:
                with os.scandir(pending.pop()) as entries:
                    for entry in entries:
                        count += 1
                        size += entry.stat(follow_symlinks=False).st_size
                        if size > MAX_SCRATCH_BYTES or count > MAX_SCRATCH_FILES:
                            return True
                        if entry.is_dir(follow_symlinks=False):
                            pending.append(entry.path)
            except (FileNotFoundError, NotADirectoryError):
                continue  # the child is still at work
            except OSError:
                return True  # a folder that cannot be measured could hold anything
        return False

    def empty(self) -> None:
        """Moves folders up instead of descending, so that no depth or mode can defeat it."""
        while entries := list(os.scandir(self.path)):
            for entry in entries:
                if not entry.is_dir(follow_symlinks=False):
                    os.unlink(entry)
                    continue
                os.chmod(entry, 0o700)
                for inner in list(os.scandir(entry)):
                    if inner.is_dir(follow_symlinks=False):
                        os.chmod(inner, 0o700)
                    os.rename(inner, self.path / uuid.uuid4().hex)
                os.rmdir(entry)

    def remove(self) -> None:
        self.empty()
        self.path.rmdir()
