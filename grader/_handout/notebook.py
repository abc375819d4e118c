"""An exercise as one notebook that needs no other file."""

import ast
import base64
import hashlib
import io
import json
import zipfile
from collections.abc import Iterator
from typing import Any

from grader._course.course import Course
from grader._course.spec import Exercise
from grader._course.templates import render
from grader._handout.checks import engine_files, public_exercise
from grader._handout.statement import notebook_markdown
from grader._handout.stubs import render_stub

Cell = dict[str, Any]


def render_notebook(course: Course, exercise: Exercise, *, solved: bool = False) -> str:
    introduction = render(
        course.root,
        "handout/notebook_intro.md.j2",
        exercise=exercise,
        libraries=course.settings.libraries,
    )
    cells = [
        _markdown(
            notebook_markdown(course, exercise, f"# {exercise.title}\n\n{exercise.statement}")
        ),
        _markdown(introduction),
        _setup(course, exercise),
        *_borrowed(course, exercise, solved),
    ]
    tasks = {task.id for task in exercise.tasks}
    for name, source in _pieces(course, exercise, solved):
        if name in tasks:
            cells += [_markdown(f"### `{name}`"), _code(source), _code(f'check("{name}")')]
        else:
            cells.append(_code(source))
    cells += [_markdown("## Before you hand in\n\nRestart, and run all cells."), _code("check()")]
    notebook = {
        "nbformat": 4,
        "nbformat_minor": 5,
        "metadata": {
            "kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"},
            "language_info": {"name": "python"},
        },
        "cells": [{"id": f"cell-{number}", **cell} for number, cell in enumerate(cells, 1)],
    }
    return json.dumps(notebook, indent=1, ensure_ascii=False) + "\n"


def _pieces(course: Course, exercise: Exercise, solved: bool) -> list[tuple[str, str]]:
    """The student's file, cut before each definition. All but tasks come first, ready for use."""
    source = render_stub(course, exercise, solved=solved)
    lines, tree = source.split("\n"), ast.parse(source)
    start, tasks = 0, {task.id for task in exercise.tasks}
    head: list[str] = []
    pieces: list[tuple[str, str]] = []
    late = False
    for index, node in enumerate(tree.body):
        text, start = "\n".join(lines[start : node.end_lineno]), node.end_lineno or start
        if index == 0 and ast.get_docstring(tree) is not None:
            continue
        if isinstance(node, ast.ImportFrom) and node.module in course.exercises:
            aliases = [f"{alias.asname} = {alias.name}" for alias in node.names if alias.asname]
            text = "\n".join(aliases)  # the borrowed code is in the cells above
        name = getattr(node, "name", "")
        # A helper can move up, but another statement may need the tasks above it.
        late = late or bool(pieces and not isinstance(node, ast.FunctionDef) and name not in tasks)
        if name in tasks or late:
            pieces.append((name, text))
        elif text:
            head.append(text)
    return [("", "\n".join(head)), *pieces]


def _borrowed(course: Course, exercise: Exercise, solved: bool) -> Iterator[Cell]:
    """A notebook has no siblings, so the work that it builds on is copied in."""
    if solved:
        for used in course.with_used([exercise]):
            if used is not exercise:
                pieces = _pieces(course, used, solved)
                yield _code("\n\n\n".join(source.strip("\n") for _, source in pieces))
        return
    uses = dict.fromkeys(name.rpartition(".") for task in exercise.tasks for name in task.uses)
    for owner, _, name in uses:
        if owner not in ("", exercise.id):
            yield _code(f"# Paste your own {name} from {owner} here, with the helpers it calls.")


def _setup(course: Course, exercise: Exercise) -> Cell:
    recorded = public_exercise(course, exercise)
    # A name of its own, since one kernel may run several notebooks.
    package = f"_checks_{hashlib.sha256(recorded.encode()).hexdigest()[:8]}"
    files = {**engine_files(package), f"{package}/local/exercise.json": recorded}
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, text in files.items():
            archive.writestr(zipfile.ZipInfo(name), text, zipfile.ZIP_DEFLATED, 9)
    source = render(
        course.root,
        "handout/notebook_setup.py.j2",
        package=package,
        archive=base64.b64encode(packed.getvalue()).decode(),
    )
    return {**_code(source), "metadata": {"cellView": "form", "jupyter": {"source_hidden": True}}}


def _markdown(text: str) -> Cell:
    return {"cell_type": "markdown", "metadata": {}, "source": text.strip("\n").splitlines(True)}


def _code(text: str) -> Cell:
    return {**_markdown(text), "cell_type": "code", "execution_count": None, "outputs": []}
