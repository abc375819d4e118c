"""Gradescope's results.json, for three audiences.

Students see the public checks at once, and the marks when $GRADER_VISIBILITY says. Staff details
go into one test that students never see.
"""

import os
from collections.abc import Iterator
from typing import Any

from grader._course.course import Course
from grader._errors import InputError
from grader._output import bounded, words
from grader._output.plain import json_text
from grader._result import Result, TaskResult

LIMIT = 1_000_000  # Gradescope states none
VISIBILITIES = {
    "after_published": "Your marks appear when the grades are published.",
    "after_due_date": "Your marks appear after the due date.",
    "visible": "",
}
NOT_FINAL = (
    "This is not a final mark. The grader could not grade everything, and the score counts only "
    "the tasks that it did grade. Tell the course staff."
)

Test = dict[str, Any]


def render(result: Result, course: Course) -> str:
    visibility = os.environ.get("GRADER_VISIBILITY") or "after_published"
    if visibility not in VISIBILITIES:
        raise InputError(
            f"GRADER_VISIBILITY is {visibility!r}. Use one of {', '.join(VISIBILITIES)}."
        )
    shown = "visible" if result.public_only else visibility
    return bounded.fit(lambda width: _document(result, shown, width), LIMIT)


def _document(result: Result, visibility: str, width: int) -> str:
    named = {f"{exercise.id}.{task.id}": task for exercise, task in result.tasks()}
    faults = [name for name, task in named.items() if task.score is None]
    score = round(sum(task.score or 0 for task in named.values()), 6)
    overview = bounded.paragraphs(
        NOT_FINAL if faults else "",
        *words.caveats(result) if result.public_only else [],
        # Gradescope withholds its own total from students while any test is hidden.
        VISIBILITIES[visibility] or f"Score: {words.fraction(score, result.max_score)}",
        "\n".join(bounded.notes(result, width)),
    )
    tests = []
    if faults:
        text = bounded.paragraphs(NOT_FINAL, f"Not graded: {', '.join(faults)}")
        tests.append(_test("Not a final mark", text, "visible", False, tags=["grader_error"]))
    if visibility != "visible":
        tests += [_public(name, task, width) for name, task in named.items() if name not in faults]
    tests += [_marked(name, task, visibility, width) for name, task in named.items()]
    staff = bounded.paragraphs(*_for_staff(result, width))
    document = {
        "score": score,
        "output": overview,
        "output_format": "text",
        "test_output_format": "text",
        "test_name_format": "text",
        "visibility": "visible",
        "stdout_visibility": "hidden",
        "extra_data": {"final": not faults, "grader_error": faults, "isolation": result.isolation},
        "tests": [*tests, _test("For staff", staff, "hidden", not faults)],
    }
    return json_text(document, ensure_ascii=False, indent=1) + "\n"


def _test(name: str, output: str, visibility: str, passed: bool, **more: Any) -> Test:
    status = "passed" if passed else "failed"
    return {"name": name, "status": status, "visibility": visibility, "output": output, **more}


def _public(name: str, task: TaskResult, width: int) -> Test:
    """Says the same of every answer that passes the public cases, right or wrong."""
    text = "The public checks pass. The marks come from hidden tests."
    if not task.public_passed:
        text = bounded.paragraphs(
            *bounded.explanation(task, width), *bounded.public_case(task, width)
        )
    return _test(f"{name}: public checks", text, "visible", task.public_passed)


def _marked(name: str, task: TaskResult, visibility: str, width: int) -> Test:
    text = bounded.paragraphs(
        words.outcome(task),
        *bounded.explanation(task, width),
        *bounded.public_case(task, width),
        *bounded.hidden_tests(task, width),
    )
    if task.score is None:
        return _test(name, text, visibility, False, tags=["grader_error"])
    return _test(name, text, visibility, task.earned, score=task.score, max_score=task.max_score)


def _for_staff(result: Result, width: int) -> Iterator[str]:
    yield f"mlgrader {result.grader_version}, isolation: {result.isolation}"
    for exercise in result.exercises:
        if exercise.student_id is not None:
            yield f"{exercise.id} sets STUDENT_ID to {bounded.line(exercise.student_id, width)}"
        for task in exercise.tasks:
            if details := bounded.for_staff(task, width):
                yield from [f"{exercise.id}.{task.id}: {words.outcome(task)}", *details]
