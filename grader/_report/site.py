"""Writes `index.html` and `staff/` for staff, and `feedback/` for students."""

import base64
import hashlib
import re
from collections.abc import Sequence
from pathlib import Path

from grader._course import templates
from grader._course.course import Course
from grader._gradebook.book import Gradebook
from grader._gradebook.finding import in_sections
from grader._output import html
from grader._output.plain import printable
from grader._report.figures import ClassFigures, StudentRow

# Lower case only, since some file systems ignore case. Windows reserves the devices' names.
_PLAIN = re.compile(r"(?!(con|prn|aux|nul|com\d|lpt\d)$)[a-z0-9][a-z0-9_-]{0,63}")
_OURS = b'<meta name="generator" content="mlgrader">'


def write_site(book: Gradebook, course: Course, sections: Sequence[str] = ()) -> ClassFigures:
    """Pages that an earlier run wrote for other sections stay."""
    folder, figures = book.folder, ClassFigures()
    everyone = list(book.marks())
    chosen = in_sections(everyone, sections)
    for subfolder in ("feedback", "staff"):
        (folder / subfolder).mkdir(exist_ok=True)
    for marks in chosen:
        standing, name = book.standing(marks), page_name(marks.student)
        figures.add(StudentRow(**vars(marks), page=name), standing.result)
        feedback = html.feedback_page(standing, course, folder)
        (folder / "feedback" / name).write_bytes(feedback.encode())
        staff = html.staff_page(standing, course, folder, book.override_log(marks.student))
        (folder / "staff" / name).write_bytes(staff.encode())
    for subfolder in ("feedback", "staff"):
        _remove_stale(folder / subfolder, {page_name(marks.student) for marks in everyone})
    # The page's security policy lets this one script run, and no other.
    script = printable(templates.render(course.root, "pages/tables.js"))
    index = html.page(
        course,
        "class",
        summary=figures,
        sections=sections,
        unassigned=book.unassigned(),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
    (folder / "index.html").write_bytes(index.encode())
    return figures


def page_name(student: str) -> str:
    """A file name that is this student's alone, is safe in a link, and is the same in every run."""
    if _PLAIN.fullmatch(student):
        return f"{student}.html"
    readable = "-".join(re.findall(r"\w+", student))[:48] or "student"
    digest = hashlib.sha256(student.encode(errors="surrogatepass")).hexdigest()[:12]
    return f"{readable}~{digest}.html"


def _remove_stale(subfolder: Path, current: set[str]) -> None:
    """The page of someone who has left the gradebook must not be sent out with the rest."""
    for path in subfolder.glob("*.html"):
        if path.name not in current and path.is_file() and _OURS in path.read_bytes()[:1000]:
            path.unlink()
