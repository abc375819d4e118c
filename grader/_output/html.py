"""Feedback as one page that needs no other file, no network and no script."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from markupsafe import Markup, escape

from grader._course import templates
from grader._course.course import Course
from grader._output import pictures, words
from grader._result import Result

if TYPE_CHECKING:
    from grader._gradebook.standing import Standing


def render(result: Result, course: Course) -> str:
    staff = any(task.staff for _, task in result.tasks())
    return _feedback(course, result, None, staff=staff, draw=pictures.draw)


def feedback_page(standing: Standing, course: Course) -> str:
    """What one student may see, with the late penalty, manual marks and comments."""
    result = standing.result.for_student() if standing.result else None
    return _feedback(course, result, standing, staff=False, draw=pictures.draw)


def staff_page(standing: Standing, course: Course) -> str:
    """The same with flags and hidden cases, and without pictures."""
    return _feedback(course, standing.result, standing, staff=True, draw=lambda *_: None)


def page(course: Course, name: str, /, **context: Any) -> str:
    """Renders `templates/pages/<name>.html.j2`."""
    html = templates.render(
        course.root, f"pages/{name}.html.j2", course=course, words=words, prose=_prose, **context
    )
    return words.printable(html)


def _feedback(
    course: Course, result: Result | None, standing: Standing | None, **context: Any
) -> str:
    return page(course, "feedback", result=result, standing=standing, **context)


def _prose(text: str) -> Markup:
    """Escaped text in which `this` is set as code."""
    parts = text.split("`")
    if len(parts) % 2 == 0:
        return escape(text)
    code = Markup("<code>{}</code>")
    return Markup().join(code.format(part) if i % 2 else part for i, part in enumerate(parts))
