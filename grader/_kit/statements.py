"""What a statement binds, changes and imports. Expressions are not walked: that is slow."""

import ast
from collections.abc import Iterable, Iterator

DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
IMPORTS = (ast.Import, ast.ImportFrom)
_BLOCKS = ("body", "handlers", "cases", "orelse", "finalbody")


def nested(body: Iterable[ast.AST], into_definitions: bool = False) -> Iterator[ast.AST]:
    """These statements and those in their blocks."""
    pending = list(body)[::-1]
    while pending:
        yield (node := pending.pop())
        compound = hasattr(node, "body") or isinstance(node, ast.Match)
        if compound and (into_definitions or not isinstance(node, DEFINITIONS)):
            pending += [child for name in _BLOCKS for child in getattr(node, name, ())][::-1]


def bound(statement: ast.stmt) -> set[str]:
    """The names that it binds; "*" for a star import."""
    names = set()
    for node in nested([statement]):
        if isinstance(node, DEFINITIONS):
            names.add(node.name)
        elif isinstance(node, IMPORTS):
            names |= {alias.asname or alias.name.partition(".")[0] for alias in node.names}
        else:
            names |= {target.id for target in _targets(node) if isinstance(target, ast.Name)}
    return names


def changed(statement: ast.stmt) -> set[str]:
    """The names that it assigns into: `a` in `a[i] = x` or `a.b = x`."""
    targets = (target for node in nested([statement]) for target in _targets(node))
    return {_root(target) for target in targets if not isinstance(target, ast.Name)} - {""}


def touched(statement: ast.stmt) -> set[str]:
    """The names that a bare call may change: `a` in `a.append(x)` or `fill(a)`."""
    values = (node.value for node in nested([statement]) if isinstance(node, ast.Expr))
    calls = (v for v in values if isinstance(v, ast.Call) and _root(v.func) != "print")
    return {_root(part) for call in calls for part in (call.func, *call.args)} - {""}


def imported(body: Iterable[ast.stmt]) -> list[str]:
    """Every dotted name that may be a module: `from a import b` gives a and a.b."""
    names = []
    for node in nested(body, into_definitions=True):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            names += [node.module] if node.module else []
            names += [f"{node.module or ''}.{alias.name}".lstrip(".") for alias in node.names]
    return names


def is_stub(node: ast.AST) -> bool:
    """A function with no work in it, or a class with nothing but such methods."""
    if isinstance(node, ast.ClassDef):
        return not node.bases and all(_is_filler(part) or is_stub(part) for part in node.body)
    return isinstance(node, ast.FunctionDef) and all(map(_is_filler, node.body))


def is_main_guard(node: ast.stmt) -> bool:
    match node:
        case ast.If(
            ast.Compare(ast.Name("__name__"), [ast.Eq()], [ast.Constant("__main__")]), orelse=[]
        ):
            return True
    return False


def is_instant(node: ast.stmt) -> bool:
    """Whether running it can neither hang nor crash."""
    if isinstance(node, ast.FunctionDef):
        defaults = [*node.args.defaults, *filter(None, node.args.kw_defaults)]
        return not node.decorator_list and all(map(_is_plain, defaults))
    if isinstance(node, ast.ClassDef):
        plain = not (node.decorator_list or node.bases or node.keywords)
        return plain and all(map(is_instant, node.body))
    if isinstance(node, ast.Assign):
        return _is_plain(node.value) and all(map(_is_plain, node.targets))
    return isinstance(node, ast.Pass) or (isinstance(node, ast.Expr) and _is_plain(node.value))


def _is_plain(node: ast.expr) -> bool:
    return isinstance(node, ast.Constant | ast.Name)


def _is_filler(node: ast.stmt) -> bool:
    if isinstance(node, ast.Raise):
        error = node.exc.func if isinstance(node.exc, ast.Call) else node.exc
        return isinstance(error, ast.Name) and error.id == "NotImplementedError"
    return isinstance(node, ast.Pass) or (
        isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    )


def _targets(node: ast.AST) -> Iterator[ast.expr]:
    pending: list[ast.expr] = []
    if isinstance(node, ast.Assign):
        pending += node.targets
    elif isinstance(node, ast.AugAssign | ast.For) or (
        isinstance(node, ast.AnnAssign) and node.value
    ):
        pending.append(node.target)
    elif isinstance(node, ast.With):
        pending += [item.optional_vars for item in node.items if item.optional_vars]
    while pending:
        target = pending.pop()
        if isinstance(target, ast.Tuple | ast.List):
            pending += target.elts
        else:
            yield target.value if isinstance(target, ast.Starred) else target


def _root(node: ast.expr) -> str:
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""
