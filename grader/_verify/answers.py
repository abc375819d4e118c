"""An author's references, alternatives and mistakes, dressed up as a student's submission."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from grader._course.course import SHARED
from grader._course.spec import Task
from grader._judge import junk
from grader._judge.prepared import Prepared, place_of
from grader._kit.numbers import draw_numbers
from grader._marks import marked
from grader._submission.files import Submission

# The grader is not there for student code to import, so the decorators get a stand-in.
_AUTHORING = b"def mistake(*args, **kwargs):\n    return lambda code: code\nalternative = mistake\n"
_FORM = """\
import junk, reference
def {task}(*args):
    return junk.kinds({count})[{name!r}](args, {form})
"""


@dataclass(frozen=True)
class Answer:
    kind: Literal["right", "mistake", "junk"]
    name: str
    source: str  # defines the task
    place: str


class Answers:
    def __init__(self, prepared: Prepared, student_id: str) -> None:
        self._prepared, self._student_id = prepared, student_id
        course, exercise = prepared.course, prepared.exercise
        folder = course.solutions / exercise.id
        own = [p for p in folder.glob("*.py") if not p.name.startswith(("test_", "conftest"))]
        paths = {path.name: path for path in own} | {"junk.py": Path(junk.__file__)}
        paths |= {f"{SHARED}/{p.name}": p for p in (course.solutions / SHARED).glob("*.py")}
        for used in course.with_used([exercise]):
            paths[f"{used.id}.py"] = course.solutions / used.id / "reference.py"
        self._files = {name: path.read_bytes() for name, path in paths.items()}
        self._files["grader/authoring.py"] = _AUTHORING

    def submission(self, source: str) -> Submission:
        answer = f"{source}\nSTUDENT_ID = {self._student_id!r}\n".encode()
        return Submission({**self._files, f"{self._prepared.exercise.id}.py": answer})

    def known(self, task: Task) -> list[Answer]:
        key = self._prepared.plan(task).key
        with self._prepared.authors_code(task):
            self._check_alternatives()
            code = [("right", "reference", task.id, key.reference)]
            for kind, role in (("right", "alternative"), ("mistake", "mistake")):
                code += [(kind, f"{role}s", c.__name__, c) for _, c in key.marked(f"{role}s", role)]
        return [
            Answer(
                "right" if kind == "right" else "mistake",
                "the reference" if module == "reference" else name,
                f"from {module} import {name} as {task.id}\n{self.fill_in(task)}",
                place_of(function),
            )
            for kind, module, name, function in code
        ]

    def junk(self, task: Task) -> list[Answer]:
        place = place_of(self._prepared.plan(task).key.reference)
        if task.class_:
            sources = {
                f"methods that return {text}": _junk_class(task, text) for text in _JUNK_RESULTS
            }
        else:
            form = task.by_hand.form.strip() if task.by_hand else f"reference.{task.id}(*args)"
            count = len(task.args)
            sources = {
                name: _FORM.format(task=task.id, count=count, name=name, form=form)
                for name in junk.kinds(count)
            }
        return [Answer("junk", name, source, place) for name, source in sources.items()]

    def fill_in(self, task: Task) -> str:
        """Code that gives a by-hand task's function this student's numbers."""
        if not (by_hand := task.by_hand):
            return ""
        with self._prepared.authors_code(task):
            numbers: Mapping[str, int] = draw_numbers(
                self._student_id, task.id, by_hand.numbers, by_hand.where
            )
        return f"{task.id} = lambda general={task.id}: general(**{numbers!r})\n"

    def _check_alternatives(self) -> None:
        exercise = self._prepared.exercise
        for mark, code in marked(self._prepared.solutions.load(exercise.id, "alternatives")):
            if not any(task.id == mark.task for task in exercise.tasks):
                raise ValueError(f"{place_of(code)}: the spec has no task {mark.task}")


_JUNK_RESULTS = ("None", "self", "0", "args[0]")


def _junk_class(task: Task, result: str) -> str:
    assert task.class_
    lines = [f"class {task.id}:", *(f"    {name} = 0" for name in task.class_.attributes)]
    for name in task.class_.methods:
        lines += [f"    def {name}(self, *args, **kwargs):"]
        lines += [f"        return {None if name == '__init__' else result}"]
    return "\n".join(lines) + "\n"
