"""Which layout a download has, and below which wrapping folders."""

from collections.abc import Collection, Iterator, Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

from grader._lms import layouts
from grader._lms.layouts import Parser
from grader._submission.files import CODE_SUFFIXES

MAX_WRAPPERS = 4


class Layout(NamedTuple):
    name: str
    prefix: str  # the folders round the whole class
    parse: Parser


def detect(
    paths: Sequence[str], exercise_ids: Collection[str], zipped: bool, forced: str | None = None
) -> Layout:
    levels = list(_levels(paths))
    for prefix, inner in levels:
        for name, make in layouts.PLATFORMS.items():
            if forced in (None, name) and _fits(parse := make(inner), inner, bool(forced)):
                return Layout(name, prefix, parse)
    # Zipping a folder wraps the class in it. But the only folder may also be the only student.
    prefix, inner = levels[0]
    for deeper in levels[1:] if zipped else []:
        if any("/" not in p and PurePosixPath(p).stem in exercise_ids for p in deeper[1]):
            break
        prefix, inner = deeper
    loose = sum("/" not in path and path.lower().endswith(CODE_SUFFIXES) for path in inner)
    name = forced or ("files" if loose > len(_tops([p for p in inner if "/" in p])) else "folders")
    return Layout(name, prefix, layouts.LAYOUTS[name](inner))


def _levels(paths: Sequence[str]) -> Iterator[tuple[str, Sequence[str]]]:
    """The paths as they are, and then from inside each folder that holds all the work."""
    prefix = ""
    for _ in range(MAX_WRAPPERS):
        yield prefix, paths
        tops = _tops([path for path in paths if "/" in path or _is_work(path)])
        if len(tops) != 1 or not (top := tops.pop()).endswith("/"):
            return
        prefix += top
        paths = [path[len(top) :] for path in paths if path.startswith(top) and path != top]


def _fits(parse: Parser, paths: Sequence[str], forced: bool) -> bool:
    """By majority, so that one oddly named file does not decide for the class."""
    claimed = _tops([path for path in paths if parse(path)])
    others = _tops([path for path in paths if _is_work(path)]) - claimed if claimed else set()
    return bool(claimed) and (forced or len(claimed) >= len(others))


def _is_work(path: str) -> bool:
    return path.lower().endswith(layouts.WORK_SUFFIXES)


def _tops(paths: Sequence[str]) -> set[str]:
    return {"".join(path.partition("/")[:2]) for path in paths}
