"""Feedback as one page that needs no other file, no network and no script."""

import re
from typing import Any

from markupsafe import Markup, escape

from grader._course import templates
from grader._course.course import Course
from grader._gradebook.standing import Standing
from grader._output import pictures, words
from grader._output.plain import XML_ESCAPE, defuse, printable
from grader._result import Result


def render(result: Result, course: Course) -> str:
    staff = any(task.staff for _, task in result.tasks())
    html = page(course, "feedback", result=result, standing=None, staff=staff)
    # A line of CSS may start with ::, and takes no entities.
    parts = re.split(r"(?s)(<style>.*?</style>)", html)
    return "".join(part if i % 2 else defuse(part, XML_ESCAPE) for i, part in enumerate(parts))


def feedback_page(standing: Standing, course: Course) -> str:
    """What one student may see, with the late penalty, manual marks and comments."""
    result = standing.result.for_student() if standing.result else None
    return page(course, "feedback", result=result, standing=standing, staff=False)


def staff_page(standing: Standing, course: Course) -> str:
    """The same with flags and hidden cases, and without pictures."""
    context = {"result": standing.result, "standing": standing, "staff": True}
    return page(course, "feedback", **context, draw=lambda *_: None)


def page(course: Course, name: str, /, **context: Any) -> str:
    """Renders `templates/pages/<name>.html.j2`."""
    shared = {"course": course, "words": words, "prose": _prose, "draw": pictures.draw}
    return printable(templates.render(course.root, f"pages/{name}.html.j2", **shared | context))


def _prose(text: str) -> Markup:
    """Escaped text in which `this` is set as code."""
    parts = text.split("`")
    if len(parts) % 2 == 0:
        return escape(text)
    code = Markup("<code>{}</code>")
    return Markup().join(code.format(part) if i % 2 else part for i, part in enumerate(parts))
