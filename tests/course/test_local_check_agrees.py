"""On the bundled course, the local check passes every right answer and misnames no mistake."""

import pytest
import scipy.optimize  # noqa: F401  (loaded ahead, as the local check does)
from support import ROOT, solution

from grader._course.course import load_course
from grader._handout.checks import make_sheet
from grader._kit.local.verdict import Work
from grader._kit.program import prepare
from grader._marks import marked

COURSE = load_course(ROOT)


@pytest.mark.parametrize("exercise", COURSE.exercises)
def test_alternatives_and_mistakes(exercise):
    sheet = make_sheet(COURSE, COURSE.exercises[exercise])
    tasks = {task.id: task for task in sheet.tasks if not task.by_hand}

    def verdicts(module):
        return [
            (mark, Work({mark.task: code}, prepare("", ""), {}).check(tasks[mark.task]))
            for mark, code in marked(solution(exercise, module))
            if mark.task in tasks
        ]

    assert {verdict.status for _, verdict in verdicts("alternatives")} == {"passed"}
    mistakes = verdicts("mistakes")
    messages = {mark.text for mark, _ in mistakes}
    named = [
        (mark.text, verdict.message) for mark, verdict in mistakes if verdict.message in messages
    ]
    assert len(named) > len(mistakes) / 2
    assert all(meant == said for meant, said in named)
