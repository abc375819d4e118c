"""A zip of feedback pages, named as Moodle's "Upload multiple feedback files" needs."""

import re
import zipfile
from collections.abc import Iterable
from typing import IO

from grader._gradebook.standing import Marks
from grader._lms.layouts import MOODLE_ID


def participant(marks: Marks) -> str:
    """Their number in Moodle, or for a class from elsewhere their id."""
    numbers = [a.removeprefix(MOODLE_ID) for a in marks.aliases if a.startswith(MOODLE_ID)]
    return numbers[0] if numbers else marks.student


def write_zip(pages: Iterable[tuple[str, str, str]], file: IO[bytes]) -> None:
    """Takes a name, a number and an HTML page for each student."""
    folders: set[str] = set()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, number, page in pages:
            folder = f"{_part(name) or 'Participant'}_{_part(number)}_assignsubmission_file_"
            while folder.casefold() in folders:
                folder = folder.replace("_", "-_", 1)
            folders.add(folder.casefold())
            archive.writestr(f"{folder}/feedback.html", page)


def _part(text: str) -> str:
    """Moodle splits at underscores, and passes over names that start with . or ~."""
    return re.sub(r'[\x00-\x1f_/\\:*?"<>|]', " ", text).lstrip(".~ ")[:80].rstrip()
