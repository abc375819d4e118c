"""A package in memory, and its way to a zip or a folder."""

import io
import os
import zipfile
from pathlib import Path

from grader._errors import InputError

Files = dict[str, bytes]  # by relative name, with forward slashes


def read_tree(folder: Path, skip: str = "") -> Files:
    files = {}
    for parent, folders, names in os.walk(folder, followlinks=True):
        folders[:] = [f for f in folders if f not in ("__pycache__", skip) and f[0] != "."]
        for path in (Path(parent, name) for name in names if name[0] != "."):
            files[path.relative_to(folder).as_posix()] = path.read_bytes()
    return dict(sorted(files.items()))


def under(folder: str, files: Files) -> Files:
    return {f"{folder}/{name}": data for name, data in files.items()}


def zipped(files: Files) -> bytes:
    """Without dates, so that the same files give the same zip."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in files.items():
            entry = zipfile.ZipInfo(name)
            entry.create_system = 3  # Unix, or the mode is ignored
            entry.external_attr = (0o100755 if data.startswith(b"#!") else 0o100644) << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def require_zip_name(out: Path) -> None:
    if out.suffix.lower() != ".zip" or out.is_dir():
        raise InputError(f"{out} cannot be the zip. Give --out a file name that ends in .zip.")


def require_empty(out: Path) -> None:
    """A file left from before could otherwise reach students along with the new ones."""
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise InputError(f"{out} exists and is not an empty folder. Remove it, or name another.")


def write_tree(folder: Path, files: Files) -> None:
    for name, data in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
