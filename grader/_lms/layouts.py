"""Whose file is this? One parser for each way in which a download names its files.

A parser takes a path inside the download, and gives a claim or None. An empty folder's path ends
with a slash.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from os.path import commonprefix
from pathlib import PurePosixPath

from grader._errors import InputError

WORK_SUFFIXES = (".py", ".ipynb", ".zip")
# An LMS's own number has a prefix in a student's aliases, so it is never taken for another id.
CANVAS_ID, MOODLE_ID = "canvas:", "moodle:"


@dataclass(frozen=True, slots=True)
class Claim:
    student: str
    file: str  # its name within the submission; empty for a folder
    name: str = ""
    login: str = ""
    time: datetime | None = None  # of the attempt
    attempt: int = 0  # tells attempts apart where there is no time
    version: int = 0  # tells files of one name apart
    team: str = ""
    flag: str = ""


Parser = Callable[[str], Claim | None]

_CANVAS_IDS = re.compile(r"(?:^|_)(LATE_)?(?=(\d{1,18})_(\d{1,18})_(.+))", re.S)
_CANVAS_ANONYMOUS = re.compile(r"(LATE_)?(anon_[A-Za-z0-9]{5})_(\d{1,18})_(.+)", re.S)
_CANVAS_TEXT = re.compile(r"(?:(.*?)_)??(LATE_)?((?:anon_\w{5})|\d+)_((?:text|link)\.html)")
_CANVAS_REPEAT = re.compile(r"-(?:\d{1,3}|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})(?=\.\w+$)")
_MARKED_LATE = "Marked late by Canvas. The download gives no time, so no penalty was applied."


def canvas(path: str) -> Claim | None:
    if "/" in path:
        return None
    name, doubt = "", ""
    if match := _CANVAS_ANONYMOUS.fullmatch(path):
        late, student, version, file = match.groups()
    elif matches := list(_CANVAS_IDS.finditer(path)):
        match = matches[0]
        # In team_3_4101_88001_hw.py the short number belongs to the name.
        later = [m for m in matches if min(len(m[2]), len(m[3])) > 2]
        if len(match[2]) <= 2 and later:
            match, doubt = later[0], f"The id was read from the ambiguous name {path}."
        name, (late, student, version, file) = path[: match.start()], match.groups()
    elif match := _CANVAS_TEXT.fullmatch(path):
        (name, late, student, file), version = match.groups(""), "0"
    else:
        return None
    flag = " ".join(filter(None, [late and _MARKED_LATE, doubt]))
    return Claim(student, _CANVAS_REPEAT.sub("", file), name, version=int(version), flag=flag)


_MOODLE = re.compile(
    r"([^/]*?)_(?:(\d*)_)?assignsubmission_[a-z0-9]+(?:_?/|_|(?=\.html$))(.*)", re.S
)


def moodle(path: str) -> Claim | None:
    if not (match := _MOODLE.fullmatch(path)) or not (match[2] or match[1]):
        return None
    # The default group has no id.
    return Claim(match[2] or match[1], match[3], match[1])


def gradescope(path: str) -> Claim | None:
    match = re.fullmatch(r"(submission_\d+)/(.*)", path, re.S)
    return Claim(match[1], match[2]) if match else None


_BLACKBOARD = re.compile(r"([^/]+?)_attempt_(\d{4}(?:-\d\d){5})(?:\.txt|_(.+))", re.S)


def blackboard(paths: Sequence[str]) -> Parser:
    """Titles and user names may both hold underscores: the title is what all files share."""
    heads = [match[1] for path in paths if (match := _BLACKBOARD.fullmatch(path))]
    title = _shared_start(heads, "_")

    def parse(path: str) -> Claim | None:
        match = _BLACKBOARD.fullmatch(path)
        if not match or not (time := _time(*match[2].split("-"))):
            return None
        return Claim(match[1].removeprefix(title) or match[1], match[3] or "receipt.txt", time=time)

    return parse


_BRIGHTSPACE = re.compile(
    r"(\d+)-\d+ - ([^/]+?) - ([A-Z][a-z]{2})[a-z]*\.? (\d\d?), (\d{4}) (\d\d?)[_:]?(\d\d)\s?([AP])M"
    r"(?:/| - )(.*)",
    re.S,
)
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")


def brightspace(path: str) -> Claim | None:
    if not (match := _BRIGHTSPACE.fullmatch(path)) or match[3] not in _MONTHS:
        return None
    student, name, month, day, year, hour, minute, half, file = match.groups()
    hours = int(hour) % 12 + 12 * (half == "P")
    time = _time(year, _MONTHS.index(month) + 1, day, hours, minute)
    return Claim(student, file, name, time=time) if time else None


_ILIAS = re.compile(
    r"(?:Abgaben|Submissions)/(?:(Team[ _]\d+)/)?([^/_]+_[^/_]+)_([^/]+)_(\d+)/(.*)", re.S
)


def ilias(path: str) -> Claim | None:
    if not (match := _ILIAS.fullmatch(path)):
        return None
    team, name, login, student, file = match.groups("")
    return Claim(student, file, name.replace("_", " "), login, team=team)


def folders(paths: Sequence[str]) -> Parser:
    """A folder or a zip for each student. Git clones are named <assignment>-<login>."""
    prefix = _shared_start([path.partition("/")[0] for path in paths if "/" in path], "-")

    def parse(path: str) -> Claim | None:
        folder, slash, file = path.partition("/")
        if slash and folder:
            return Claim(folder, file, login=folder.removeprefix(prefix))
        return files(path) if path.lower().endswith(".zip") else None

    return parse


def files(path: str) -> Claim | None:
    """A file for each student, and a folder for the odd one who has several."""
    folder, slash, file = path.partition("/")
    if slash:
        return Claim(folder, file) if folder else None
    return Claim(PurePosixPath(path).stem, path) if path.lower().endswith(WORK_SUFFIXES) else None


def custom(pattern: str) -> Parser:
    example = r"For example: '(?P<student>\d+)_(?P<file>.+)'"
    try:
        compiled = re.compile(pattern)
    except (re.error, OverflowError, RecursionError) as error:
        raise InputError(f"--pattern is not a regular expression: {error}. {example}") from None
    groups = set(compiled.groupindex)
    if "student" not in groups or groups - {"student", "file", "name", "time", "attempt"}:
        raise InputError(
            "--pattern needs the group student, and may have file, name, time and attempt. "
            + example
        )

    def parse(path: str) -> Claim | None:
        if not (match := compiled.match(path)) or not match["student"]:
            return None
        found = match.groupdict("")
        time = read_time(found["time"]) if found.get("time") else None
        if (found.get("time") and not time) or not re.fullmatch(
            r"\d{0,18}", found.get("attempt", "")
        ):
            return None
        whole = "" if path.endswith("/") else path.partition("/")[2] or path
        file = found["file"] if found.get("file") and not path[match.end() :] else whole
        attempt = int(found.get("attempt") or 0)
        return Claim(found["student"], file, found.get("name", ""), time=time, attempt=attempt)

    return parse


_TIME = re.compile(
    r"(\d{4})\D?(\d\d)\D?(\d\d)\D?(\d\d)\D?(\d\d)(?:[-:._]?(\d\d))??(?:\.\d+)??"
    r" ?(Z|UTC|[-+]\d\d:?\d\d)?"
)


def read_time(text: str) -> datetime | None:
    """Year first, down to minutes or seconds, with any separators and perhaps an offset."""
    if not (match := _TIME.fullmatch(text)) or not (time := _time(*match.groups("0")[:6])):
        return None
    try:
        zone = match[7] and datetime.strptime(match[7].replace("UTC", "Z"), "%z").tzinfo
    except ValueError:
        return None
    return time.replace(tzinfo=zone or None)


def _time(*parts: str | int) -> datetime | None:
    year, month, day, hour, minute, second = [*map(int, parts), 0][:6]
    try:
        return datetime(year, month, day, hour, minute, second) if 1970 < year < 3000 else None
    except ValueError:
        return None


def _shared_start(names: Sequence[str], separator: str) -> str:
    shared = commonprefix(names)  # noqa: RUF071 (these are names, not paths)
    return shared[: shared.rfind(separator) + 1]


# Each makes its parser from all the paths. The most distinctive come first.
PLATFORMS: dict[str, Callable[[Sequence[str]], Parser]] = {
    "moodle": lambda _: moodle,
    "blackboard": blackboard,
    "brightspace": lambda _: brightspace,
    "ilias": lambda _: ilias,
    "gradescope": lambda _: gradescope,
    "canvas": lambda _: canvas,
}
LAYOUTS = PLATFORMS | {"folders": folders, "files": lambda _: files}
