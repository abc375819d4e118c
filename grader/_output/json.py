"""The result itself, for programs."""

from grader._course.course import Course
from grader._output.plain import json_text
from grader._result import Result


def render(result: Result, course: Course) -> str:
    # ASCII with escapes survives any console, and any character in a file's name.
    return json_text(result.model_dump(), indent=2) + "\n"
