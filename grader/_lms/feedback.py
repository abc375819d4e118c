"""A zip of feedback pages, named as Moodle's "Upload multiple feedback files" needs."""

import re
import zipfile
from typing import IO

from grader._course.course import Course
from grader._gradebook.book import Gradebook
from grader._gradebook.standing import Marks
from grader._lms.columns import participant_number
from grader._lms.layouts import MOODLE_ID
from grader._lms.sheets import GradeSheet
from grader._lms.tables import cell_at
from grader._output.html import feedback_page


def write_zip(book: Gradebook, course: Course, sheet: GradeSheet | None, file: IO[bytes]) -> None:
    """With Moodle's worksheet, each member of a group gets a page."""
    if sheet:
        readers = [(participant_number(cell_at(row, sheet.ident)), m) for row, m in sheet.rows]
    else:
        readers = [(_participant(marks), marks) for marks in book.marks()]
    folders: set[str] = set()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for number, marks in readers:
            if not (marks.has_grade or marks.comments):
                continue
            folder = f"{_part(marks.name) or 'Participant'}_{_part(number)}_assignsubmission_file_"
            while folder.casefold() in folders:
                folder = folder.replace("_", "-_", 1)
            folders.add(folder.casefold())
            archive.writestr(f"{folder}/feedback.html", feedback_page(book.standing(marks), course))


def _participant(marks: Marks) -> str:
    """Their number in Moodle, or for a class from elsewhere their id."""
    numbers = [a.removeprefix(MOODLE_ID) for a in marks.aliases if a.startswith(MOODLE_ID)]
    return numbers[0] if numbers else marks.student


def _part(text: str) -> str:
    """Moodle splits at underscores, and passes over names that start with . or ~."""
    return re.sub(r'[\x00-\x1f_/\\:*?"<>|]', " ", text).lstrip(".~ ")[:80].rstrip()
