"""Finds a forbidden name in what a task's code can reach. It reads the code and runs none of it."""

import ast
import builtins
import math
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from . import statements
from .program import Program

_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_ASSIGNMENTS = (ast.Assign, ast.AnnAssign, ast.AugAssign)
_KNOWN = {"numpy": np, "numpy.linalg": np.linalg, "math": math}
_MAX_ALIASES = 20  # how many renamings of one name are followed


@dataclass
class _Scope:
    """Each name, with the dotted names that it may stand for. Most stand for none."""

    parent: "_Scope | None" = None
    names: dict[str, set[str]] = field(default_factory=dict)
    stars: list[str] = field(default_factory=list)


def breach(
    programs: Mapping[str, Program],
    module: str,
    task: str,
    forbidden: Sequence[str],
    other_tasks: Collection[str] = (),
) -> tuple[str, int, str] | None:
    """The first use of a forbidden name by the task or its helpers: file, line and message."""
    texts = [program.text for program in programs.values()]
    suspects = [name for name in forbidden if any(name.split(".")[-1] in text for text in texts)]
    if not suspects or module not in programs:
        return None
    reader = _Reader(programs)
    pending, seen = [(module, task)], {(module, task)}
    while pending:
        owner, name = pending.pop(0)
        for line, dotted in sorted(reader.uses(owner, name)):
            if helper := reader.own(dotted):
                if helper not in seen and (helper[1] == task or helper[1] not in other_tasks):
                    seen.add(helper)
                    pending.append(helper)
                continue
            for banned in suspects:
                if f"{dotted}.".startswith((f"{banned}.", f"builtins.{banned}.")):
                    message = f"{banned} may not be used in {task}. Write that step yourself."
                    return programs[owner].filename, line, message
    return None


def _is_experiment(node: ast.stmt, first: ast.stmt) -> bool:
    """`mse = np.mean(...)` below `def mse` tries something out, and is no part of the task."""
    if not (isinstance(first, statements.DEFINITIONS) and isinstance(node, _ASSIGNMENTS)):
        return False
    match node.value:
        case ast.Call(ast.Name(wrapper) | ast.Attribute(attr=wrapper)):
            return wrapper not in ("partial", "vectorize", "getattr", "staticmethod")
    return not isinstance(node.value, ast.Name | ast.Attribute | ast.Lambda)


class _Reader:
    def __init__(self, programs: Mapping[str, Program]) -> None:
        self._programs = programs
        self._globals: dict[str, _Scope] = {}
        self._sources: dict[tuple[str, str], list[ast.stmt]] = defaultdict(list)
        self._read: set[ast.AST] = set()
        for module, program in programs.items():
            self._globals[module] = _Scope()
            for top in program.tree.body:
                if not statements.is_main_guard(top):
                    self._index(module, top)

    def _index(self, module: str, top: ast.stmt) -> None:
        scope = self._globals[module]
        if isinstance(top, statements.DEFINITIONS):  # it replaces all before it
            self._sources[module, top.name].clear()
            scope.names.pop(top.name, None)
        for node in statements.nested([top]):
            if not isinstance(node, (*statements.DEFINITIONS, *statements.IMPORTS, *_ASSIGNMENTS)):
                continue
            for name in statements.bound(node) | statements.changed(node):
                sources = self._sources[module, name]
                if sources and _is_experiment(node, sources[0]):
                    break
                sources.append(node)
                scope.names.setdefault(name, set()).add(f"{module}:{name}")
            else:
                self._bind_aliases([node], scope)

    def own(self, dotted: str) -> tuple[str, str] | None:
        """The module and the top-level name, if this is the student's own code."""
        module, colon, rest = dotted.partition(":")
        return (module, rest.partition(".")[0]) if colon else None

    def uses(self, module: str, name: str) -> Iterator[tuple[int, str]]:
        """Each line of a top-level name's code, with the dotted names that it refers to."""
        scope = self._globals[module]
        sources = self._sources[module, name]
        if all(isinstance(node, statements.IMPORTS) for node in sources):
            line = sources[-1].lineno if sources else 1
            yield from ((line, dotted) for dotted in self._expand(self._lookup(name, scope)))
        pending: list[tuple[ast.AST, _Scope]] = [(node, scope) for node in sources]
        while pending:
            node, scope = pending.pop()
            if node in self._read:
                continue
            self._read.add(node)
            if isinstance(node, ast.expr) and (found := self._resolve(node, scope)):
                yield from ((node.lineno, dotted) for dotted in self._expand(found))
                if not isinstance(node, ast.Call):
                    continue
            while isinstance(node, ast.Attribute) and isinstance(node.value, ast.Attribute):
                node = node.value
            inner = self._inner(node, scope)
            for part, value in ast.iter_fields(node):
                outside = part in ("args", "decorator_list")  # defaults see the outer names
                for child in value if isinstance(value, list) else [value]:
                    if isinstance(child, ast.AST) and part not in ("annotation", "returns"):
                        pending.append((child, scope if outside else inner))

    def _inner(self, node: ast.AST, outer: _Scope) -> _Scope:
        if isinstance(node, _COMPREHENSIONS):
            targets = (n for loop in node.generators for n in ast.walk(loop.target))
            return _Scope(outer, {n.id: set() for n in targets if isinstance(n, ast.Name)})
        if not isinstance(node, _FUNCTIONS):
            return outer
        body = [] if isinstance(node, ast.Lambda) else node.body
        local = {n.arg for n in ast.iter_child_nodes(node.args) if isinstance(n, ast.arg)}
        local.update(*map(statements.bound, body))
        shared = (n.names for n in statements.nested(body) if isinstance(n, ast.Global))
        scope = _Scope(outer, {name: set() for name in local.difference(*shared)})
        self._bind_aliases(body, scope)
        return scope

    def _bind_aliases(self, body: Sequence[ast.stmt], scope: _Scope) -> None:
        for node in statements.nested(body):
            pairs: list[tuple[str, set[str]]] = []
            if isinstance(node, ast.Import):
                names = ((a.asname, a.name, a.name.partition(".")[0]) for a in node.names)
                pairs = [(alias or top, {full if alias else top}) for alias, full, top in names]
            elif isinstance(node, ast.ImportFrom):
                prefix = f"{node.module}." if node.module else ""
                pairs = [(a.asname or a.name, {prefix + a.name}) for a in node.names]
                if node.names[0].name == "*":
                    scope.stars = [*dict.fromkeys([*scope.stars, node.module or ""])][
                        -_MAX_ALIASES:
                    ]
            elif isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name):
                pairs = [(node.targets[0].id, self._resolve(node.value, scope))]
            for name, dotted in pairs:
                known = scope.names.setdefault(name, set())
                known.update(sorted(dotted)[: max(_MAX_ALIASES - len(known), 0)])

    def _resolve(self, node: ast.expr, scope: _Scope) -> set[str]:
        """The dotted names that an expression may stand for."""
        path = ""
        while True:
            match node:
                case ast.Attribute(inner, name) | ast.Call(
                    ast.Name("getattr"), [inner, ast.Constant(str(name)), *_]
                ):
                    node, path = inner, f".{name}{path}"
                case ast.Call(
                    ast.Name("import_module") | ast.Attribute(attr="import_module"),
                    [ast.Constant(str(name))],
                ):
                    return {name + path}
                case ast.Call(ast.Name("__import__"), [ast.Constant(str(name))]):
                    return {name.partition(".")[0] + path}
                case ast.Name(name, ast.Load()):
                    return {dotted + path for dotted in self._lookup(name, scope)}
                case _:
                    return set()

    def _lookup(self, name: str, scope: _Scope) -> set[str]:
        while name not in scope.names and scope.parent:
            scope = scope.parent
        if name in scope.names:
            return scope.names[name]
        # A star import supplies it. Which one? Where that is in doubt, the student has the benefit.
        unknown = []
        for star in reversed(scope.stars):
            if star in self._programs:
                if name in self._globals.get(star, scope).names:
                    return {f"{star}.{name}"}
            elif star not in _KNOWN:
                unknown.append(f"{star}.{name}")
            elif name in getattr(_KNOWN[star], "__all__", vars(_KNOWN[star])):
                return {f"{star}.{name}"}
        if hasattr(builtins, name):
            return {f"builtins.{name}"}
        through = {f"{star}.{name}" for star in scope.stars if star in self._programs}
        return through | set(unknown if len(unknown) == 1 else ())

    def _expand(self, names: set[str]) -> set[str]:
        """Follows names into the student's other files: `helpers.la.inv` is `numpy.linalg.inv`."""
        found, pending = set(names), sorted(names)
        while pending and len(found) < 5 * _MAX_ALIASES:
            dotted = pending.pop()
            for module in self._programs:
                if dotted.startswith(f"{module}."):
                    name, dot, rest = dotted[len(module) + 1 :].partition(".")
                    new = {d + dot + rest for d in self._lookup(name, self._globals[module])}
                    pending += sorted(new - found)
                    found |= new
        return found
