"""Wrong answers whose mistake is known, each as the files that a student would hand in."""

import ast
import copy
import random
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from grader._checks.loading import statements
from grader._course.course import Course
from grader._course.spec import Exercise

Slip = Callable[[Any, list[str], random.Random], Any]  # of a node, given the parameters


class Wrong(NamedTuple):
    exercise: str
    task: str
    name: str
    source: str
    changed: frozenset[int] = frozenset()  # the lines, for a mutant


def written_out(course: Course, exercise: Exercise, role: str) -> Iterator[Wrong]:
    """Each mistake or alternative under its task's name, with all that it uses in the same file."""
    folder = course.solutions / exercise.id
    if not (path := folder / f"{role}s.py").is_file():
        return
    for node in ast.parse(path.read_bytes()).body:
        for mark in getattr(node, "decorator_list", ()):
            if getattr(getattr(mark, "func", None), "id", "") == role:
                task, name = mark.args[0].value, vars(node)["name"]
                yield Wrong(
                    exercise.id, task, name, _Merger(course, folder).source(path, name, task)
                )


class _Merger:
    """Copies what a function needs from the course's modules, with a prefix to each name."""

    def __init__(self, course: Course, folder: Path) -> None:
        self._root, self._folder = course.solutions, folder
        self._imports: dict[str, None] = {"import numpy as np": None}
        self._done: dict[tuple[Path, str], str] = {}
        self._parts: list[str] = []

    def source(self, path: Path, name: str, task: str) -> str:
        self._copy(path, name, task)
        return "\n".join(self._imports) + "\n\n\n" + "\n\n\n".join(self._parts) + "\n"

    def _module(self, dotted: str) -> Path | None:
        paths = (top / f"{dotted.replace('.', '/')}.py" for top in (self._folder, self._root))
        return next(filter(Path.is_file, paths), None)

    def _copy(self, path: Path, name: str, as_name: str = "") -> str | Path:
        """Returns its name in the merged file, or the module that it stands for."""
        body = ast.parse(path.read_bytes()).body
        node = next((n for n in body[::-1] if name in statements.bound(n)), None)
        if node is None or (path, name) in self._done:
            return self._done.get((path, name), name)
        if isinstance(node, ast.Import | ast.ImportFrom):
            alias = next(a for a in node.names if (a.asname or a.name) == name)
            parent = getattr(node, "module", "")
            if module := self._module(f"{parent}.{alias.name}".lstrip(".")):
                return module
            if module := self._module(parent):
                return self._copy(module, alias.name)
            node.names = [alias]
            self._imports[ast.unparse(node)] = None
            return name
        new = self._done[path, name] = as_name or f"{path.stem[:3]}_{name.lstrip('_')}"
        self._parts.append(ast.unparse(self._renamed(node, path, name, new)))
        return new

    def _renamed(self, top: ast.stmt, path: Path, old: str, new: str) -> ast.AST:
        merger = self
        local = {n.arg for n in ast.walk(top) if isinstance(n, ast.arg)}
        local |= {n.id for n in ast.walk(top) if type(n) is ast.Name and type(n.ctx) is ast.Store}
        local -= {old}

        class Renamer(ast.NodeTransformer):
            def visit_Attribute(self, node: ast.Attribute) -> Any:
                if isinstance(node.value, ast.Name) and node.value.id not in local:
                    module = merger._copy(path, node.value.id)
                    if isinstance(module, Path):
                        return ast.Name(str(merger._copy(module, node.attr)))
                return self.generic_visit(node)

            def visit_Name(self, node: ast.Name) -> Any:
                return node if node.id in local else ast.Name(str(merger._copy(path, node.id)))

        for node in ast.walk(top):
            if isinstance(node, ast.arg | ast.FunctionDef):
                vars(node).update(annotation=None, returns=None)
            if isinstance(node, ast.FunctionDef | ast.ClassDef) and ast.get_docstring(node):
                node.body = node.body[1:] or [ast.Pass()]
        if isinstance(top, statements.DEFINITIONS):
            top.name, top.decorator_list = new, []
        renamed: ast.AST = Renamer().visit(top)
        return renamed


def mutants(right: Wrong, slips: int, rng: random.Random) -> Iterator[Wrong]:
    """Without end. Each has so many slips, in the same lines as the right answer has its code."""
    tree, lines = ast.parse(right.source), ast.unparse(ast.parse(right.source)).split("\n")
    while True:
        changed, names = copy.deepcopy(tree), list[str]()
        while len(names) < slips:
            name, slip = rng.choice(list(SLIPS.items()))
            names += [name] * _apply(changed, slip, rng)
        new = ast.unparse(ast.fix_missing_locations(changed)).split("\n")
        differing = frozenset(i + 1 for i, line in enumerate(new) if line != lines[i])
        label = f"{right.name}: {', '.join(names)}"
        yield right._replace(name=label, source="\n".join(new) + "\n", changed=differing)


def _apply(tree: ast.Module, slip: Slip, rng: random.Random) -> bool:
    found = []
    for function in (n for n in ast.walk(tree) if isinstance(n, ast.FunctionDef)):
        parameters = [each.arg for each in function.args.args if each.arg != "self"]
        for holder in ast.walk(function):
            for field, value in ast.iter_fields(holder):
                for index, node in enumerate(value) if type(value) is list else [(None, value)]:
                    is_read = type(getattr(node, "ctx", ast.Load())) is ast.Load
                    is_open = isinstance(node, ast.expr) and is_read and field != "func"
                    if is_open and (new := slip(node, parameters, rng)):
                        found.append((holder, field, index, new))
    if not found:
        return False
    holder, field, index, new = rng.choice(found)
    if index is None:
        setattr(holder, field, new)
    else:
        getattr(holder, field)[index] = new
    return True


def _rewriting(applies: Callable[[Any], object], *forms: str) -> Slip:
    """In a form, {0} is the expression, {1} and {2} its operands and {p} any parameter."""

    def slip(node: Any, parameters: list[str], rng: random.Random) -> Any:
        if not (applies(node) and parameters):
            return None
        inner = (
            [node.left, node.right] if isinstance(node, ast.BinOp) else getattr(node, "args", [])
        )
        parts = [f"({ast.unparse(each)})" for each in [node, *inner, node, node]]
        return ast.parse(rng.choice(forms).format(*parts, p=rng.choice(parameters))).body[0].value  # type: ignore[attr-defined]

    return slip


def _has(*operators: type) -> Callable[[Any], bool]:
    return lambda node: isinstance(node, ast.BinOp) and isinstance(node.op, operators)


def _calls(*names: str) -> Callable[[Any], bool]:
    def applies(node: Any) -> bool:
        function = getattr(node, "func", None)
        return getattr(function, "attr", getattr(function, "id", "")) in names and bool(node.args)

    return applies


def _is_number(node: Any) -> bool:
    return isinstance(node, ast.Constant) and type(node.value) in (int, float)


_ARITHMETIC = _has(ast.Add, ast.Sub, ast.Mult, ast.Div, ast.MatMult)
# None swaps one operator, sign or axis for another, which the search would simply swap back.
# Each loses something that must be found again, or puts in something foreign.
SLIPS: dict[str, Slip] = {
    "term lost": _rewriting(_has(ast.Add, ast.Sub), "{1}", "{2}"),
    "factor lost": _rewriting(_has(ast.Mult, ast.Div, ast.MatMult), "{1}", "{2}"),
    "call lost": _rewriting(lambda node: isinstance(node, ast.Call) and node.args, "{1}"),
    "odd weight": _rewriting(_has(ast.Add, ast.Sub), "{1} + 0.3 * {2}", "3 * {1} - {2}"),
    "other formula": _rewriting(
        _has(ast.Mult, ast.MatMult), "({1} + {2}) / 2", "np.maximum({1}, {2})", "{1} ** 2 * {2}"
    ),
    "divisor guessed": _rewriting(_has(ast.Div), "{1} / (1 + {2})", "{1} / np.size({p})"),
    "other norm": _rewriting(_calls("norm"), "np.abs({1}).sum()", "np.abs({1}).max()"),
    "other summary": _rewriting(_calls("sum", "mean"), "np.median({1})", "np.ravel({1})[-1]"),
    "power guessed": _rewriting(_has(ast.Pow), "np.abs({1})", "{2} ** {1}", "{1} * {1} * {1}"),
    "trial value": _rewriting(lambda node: getattr(node, "id", "np") != "np", "0.1", "3"),
    "number guessed": _rewriting(_is_number, "7", "len({p})", "0.25"),
    "clipped": _rewriting(_ARITHMETIC, "np.clip({0}, 0, 1)", "{0} - np.mean({0})"),
}
