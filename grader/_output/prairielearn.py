"""PrairieLearn's results.json. The student sees all of it."""

from typing import Any

from grader._course.course import Course
from grader._output import bounded, words
from grader._output.plain import json_text
from grader._result import Result

LIMIT = 1_000_000


def render(result: Result, course: Course) -> str:
    return bounded.fit(lambda width: _document(result, width), LIMIT)


def _document(result: Result, width: int) -> str:
    tests = [
        {
            "name": f"{exercise.id}.{task.id}",
            "description": words.STATUS[task.status],
            "points": task.score,
            "max_points": task.max_score,
            "message": bounded.paragraphs(*bounded.explanation(task, width)),
            "output": bounded.paragraphs(*bounded.evidence(task, width)),
        }
        for exercise, task in result.tasks()
        if task.score is not None
    ]
    head: dict[str, Any]
    if result.score is None:  # this costs the student no attempt
        head = {"gradable": False, "format_errors": words.caveats(result)}
    else:
        head = {"gradable": True, "score": result.score / (result.max_score or 1)}
    message = [bounded.total_line(result), *words.caveats(result), *bounded.notes(result, width)]
    document = {**head, "message": "\n".join(message), "tests": tests}
    return json_text(document, ensure_ascii=False, indent=1) + "\n"
