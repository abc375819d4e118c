"""The student's file for an exercise: empty, or filled in from the reference."""

import ast
import pprint
import re
import sys
import textwrap
import tokenize
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from grader._checks.values.base import map_leaves
from grader._course.course import Course
from grader._course.spec import Exercise, Method, Task, Value
from grader._course.templates import macros, render
from grader._errors import InputError
from grader._handout import text
from grader._judge.solutions import Solutions

SOLVED_ID = "example"

_IMPORTS = {
    "Callable[": "from collections.abc import Callable",
    "Any": "from typing import Any",
    "NDArray[": "from numpy.typing import NDArray",
    "pd.": "import pandas as pd",
    "scipy.sparse.": "import scipy.sparse",
}


@dataclass(frozen=True)
class Definition:
    """A function, a class or a method. With no body and no members it is a stub."""

    name: str
    header: str
    spec: Task | Method
    returns: Mapping[str, Value]
    members: Sequence["Definition | str"] = ()
    body: str = ""

    @property
    def task(self) -> Task | None:
        return self.spec if isinstance(self.spec, Task) else None


def render_stub(course: Course, exercise: Exercise, *, solved: bool = False) -> str:
    stubs = [_define(course, task) for task in exercise.tasks]
    imports = _annotation_imports(stubs)
    parts: Sequence[Definition | str] = stubs
    if solved:
        reference = _Reference(course.solutions / exercise.id / "reference.py")
        imports += reference.imports
        answered = [_answer(course, exercise, stub) for stub in stubs]
        parts = reference.fill(answered, reference.code, depth=0)
    imports = sorted(dict.fromkeys(imports), key=lambda line: (line.startswith("from"), line))
    used = dict.fromkeys(name.rpartition(".")[::2] for t in exercise.tasks for name in t.uses)
    return render(
        course.root,
        "stub.py.j2",
        exercise=exercise,
        solved=solved,
        student_id=SOLVED_ID if solved else "",
        libraries=course.settings.libraries,
        imports=[[line for line in imports if _section(line) == rank] for rank in range(3)],
        borrowed=[(owner, name) for owner, name in used if owner not in ("", exercise.id)],
        parts=parts,
        forbidden=partial(course.forbidden, exercise),
        kind=partial(macros, course.root),
        describe=text.describe,
        rules=text.rules,
        docstring=text.docstring,
        problem=text.problem,
    )


def _answer(course: Course, exercise: Exercise, stub: Definition) -> Definition:
    """Where each student has inputs of their own: one student's answer, as if from paper."""
    kind, solutions = exercise.task(stub.name).kind, Solutions(course.solutions)
    try:
        if not (own := kind.own_inputs(stub.name, SOLVED_ID)):
            return stub
        reference = getattr(solutions.load(exercise.id, "reference"), stub.name)
        answer = kind.obtain(kind.as_defined(reference, own[0]), own[0])
    except Exception as error:
        raise InputError(f"{stub.name} cannot be solved: {solutions.blame(error)}") from None
    drawn = ", ".join(f"{name} = {number}" for name, number in own[0].items())
    literal = pprint.pformat(map_leaves(answer, _literal), width=88, sort_dicts=False)
    body = f"# For {drawn}.\nreturn " + literal.replace("\n", "\n" + " " * len("return "))
    return replace(stub, body=textwrap.indent(body, text.INDENT))


class _Set(list[Any]):
    def __repr__(self) -> str:
        """In one order, where a set's own differs from run to run."""
        return f"{{{', '.join(sorted(map(repr, self)))}}}" if self else "set()"


def _literal(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    return _Set(value) if isinstance(value, set | frozenset) else value


def _define(course: Course, task: Task) -> Definition:
    returns = {"": task.returns["result"]} if list(task.returns) == ["result"] else task.returns
    signature = text.signature(task.id, task.args, returns.values() or [Value(type="any")], depth=0)
    methods = [_method(name, method) for name, method in task.methods.items()]
    header = macros(course.root, task).header(task, signature)
    return Definition(task.id, header, task, returns, methods)


def _method(name: str, method: Method) -> Definition:
    returns = {"": method.returns} if method.returns else {}
    return Definition(name, text.signature(name, method.args, returns.values(), 1), method, returns)


def _annotation_imports(stubs: Sequence[Definition]) -> list[str]:
    parts = [part for stub in stubs for part in (stub, *stub.members)]
    headers = "".join(part.header for part in parts if isinstance(part, Definition))
    return ["import numpy as np", *(line for name, line in _IMPORTS.items() if name in headers)]


def _section(statement: str) -> int:
    module = re.split(r"[ .]", statement)[1]
    return 0 if module == "__future__" else 1 if module in sys.stdlib_module_names else 2


class _Reference:
    """A reference's source. It is only read, never run."""

    def __init__(self, path: Path) -> None:
        try:
            with tokenize.open(path) as file:
                source = file.read()
            self.code = _statements(ast.parse(source, path.name))
        except (SyntaxError, ValueError) as error:
            raise InputError(f"{path} is not valid Python: {error}") from None
        self.lines = source.split("\n")
        self.imports: list[str] = []
        while self.code and isinstance(node := self.code[0], ast.Import | ast.ImportFrom):
            if isinstance(node, ast.ImportFrom) and node.module:
                # Another exercise's reference is handed out as <id>.py, beside this file.
                node.module, node.level = node.module.removesuffix(".reference"), 0
            self.imports.append(ast.unparse(self.code.pop(0)))

    def fill(
        self, stubs: Sequence[Definition | str], nodes: Sequence[ast.stmt], depth: int
    ) -> list[Definition | str]:
        """The code in its own order, with the spec's documentation on what the spec defines."""
        wanted = {stub.name: stub for stub in stubs if isinstance(stub, Definition)}
        parts: list[Definition | str] = []
        for node in nodes:
            if isinstance(node, ast.FunctionDef | ast.ClassDef) and node.name in wanted:
                parts.append(self._solve(wanted.pop(node.name), node, depth))
            else:
                parts.append(self._source([node], depth))
        return [*parts, *(stub for stub in wanted.values() if stub.body)]

    def _solve(
        self, stub: Definition, node: ast.FunctionDef | ast.ClassDef, depth: int
    ) -> Definition:
        if stub.body:
            return stub
        header = stub.header
        if isinstance(node, ast.ClassDef) or not _same_call(header, node):
            own = ast.unparse(node).split("\n")[: len(node.decorator_list) + 1]
            header = textwrap.indent("\n".join(own), text.INDENT * depth)
        body = _statements(node) or [ast.Pass()]
        if isinstance(node, ast.ClassDef):
            return replace(stub, header=header, members=self.fill(stub.members, body, depth + 1))
        return replace(stub, header=header, members=(), body=self._source(body, depth + 1))

    def _source(self, nodes: Sequence[ast.stmt], depth: int) -> str:
        """These statements as written, with their comments, if their layout allows it."""
        margin = text.INDENT * depth
        first, last = nodes[0], nodes[-1]
        if hasattr(first, "lineno") and first.col_offset == len(margin):
            start = min(n.lineno for n in [first, *getattr(first, "decorator_list", ())]) - 1
            rest = self.lines[(last.end_lineno or 0) - 1].encode()[last.end_col_offset :]
            if self.lines[start].startswith(margin) and not rest.strip().startswith(b";"):
                while start and self.lines[start - 1].startswith(f"{margin}#"):
                    start -= 1
                return "\n".join(self.lines[start : last.end_lineno])
        return textwrap.indent("\n".join(map(ast.unparse, nodes)), margin)


def _statements(node: ast.Module | ast.FunctionDef | ast.ClassDef) -> list[ast.stmt]:
    return node.body[ast.get_docstring(node) is not None :]


def _same_call(header: str, node: ast.FunctionDef) -> bool:
    """Whether the reference's body would work the same under the stub's header."""
    stub = ast.parse(f"{textwrap.dedent(header)} ...").body[0]
    if not isinstance(stub, ast.FunctionDef) or node.decorator_list:
        return False
    return _parameters(stub.args) == _parameters(node.args)


def _parameters(args: ast.arguments) -> list[str]:
    names = [node.arg for node in ast.walk(args) if isinstance(node, ast.arg)]
    return [*names, *map(ast.unparse, args.defaults)]
