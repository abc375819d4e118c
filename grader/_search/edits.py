"""The small edits to try at each place. An edit's cost is its size: the smallest repair wins."""

import ast
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import combinations, product
from typing import Any, NamedTuple

from grader._search import siblings
from grader._search.code import Site, Swap, but, fill
from grader._search.values import Value, Values

TOKEN, WORD, PHRASE, CLAUSE = 1.0, 1.5, 2.0, 3.0  # from one changed sign to a new expression

_ARITHMETIC = (ast.Add, ast.Sub, ast.Mult, ast.Div, ast.MatMult, ast.Pow, ast.FloorDiv)
_ORDERINGS = (ast.Lt, ast.Gt, ast.LtE, ast.GtE, ast.Eq, ast.NotEq)
_OPERATORS: list[tuple[Any, ...]] = [
    _ORDERINGS,
    (ast.And, ast.Or),
    (ast.BitAnd, ast.BitOr),
    (ast.In, ast.NotIn),
    (ast.Is, ast.IsNot),
    (*_ARITHMETIC, ast.Mod),
]
_KEYWORDS = {"axis": ("0", "1", "-1"), "keepdims": ("True",), "ddof": ("1",)}
_WRAPPERS = ("{np}.abs(_0)", "{np}.sqrt(_0)", "_0 ** 2", "1 / _0", "{np}.exp(_0)", "{np}.log(_0)")
_OF_ARRAYS = ("{np}.sum(_0)", "{np}.mean(_0)", "{np}.sign(_0)", "{np}.min(_0)", "{np}.max(_0)")
_OF_MATRICES = ("{np}.sum(_0, axis=0)", "{np}.sum(_0, axis=1)", "{np}.linalg.inv(_0)")


class Edit(NamedTuple):
    site: Site  # the place that the student is told
    kind: str  # what to look at. It ends the id of a message.
    cost: float
    swaps: Callable[[], Sequence[Swap]]  # most edits are never tried, so they are built late
    name: str = ""  # the variable that it brings in
    is_lead: bool = False  # the code looks wrong there, even if this edit alone does not help


def to(site: Site, kind: str, cost: float, template: str, *parts: Any, name: str = "") -> Edit:
    """In the template, `_0` is the site's own node unless other parts are given."""
    return Edit(site, kind, cost, partial(_filled, site, template, parts or (site.node,)), name)


def _filled(site: Site, template: str, parts: Sequence[Any]) -> list[Swap]:
    return [site.replaced(fill(template, *parts))]


def become(site: Site, kind: str, cost: float, node: Any) -> Edit:
    return Edit(site, kind, cost, lambda: [site.replaced(node)])


class Edits:
    """`np` is how the student's code can name NumPy."""

    def __init__(self, values: Values, np: str, constants: Sequence[Any]) -> None:
        self._values, self._np, self._constants = values, np, constants

    def at(self, site: Site) -> Iterator[Edit]:
        yield from _operators(site)
        yield from _brackets(site)
        yield from _statements(site)
        yield from _slices(site)
        yield from self._calls(site)
        value = self._values.of(site)
        if site.is_value and value.kind != "code" and not isinstance(site.holder, ast.Expr):
            yield from self._numbers(site)
            yield from self._variables(site, value)
            if not isinstance(site.node, ast.Tuple | ast.List) and value.is_number:
                yield from self._axes(site, value)
                yield from self._factors(site, value)

    def _calls(self, site: Site) -> Iterator[Edit]:
        node = site.node
        if isinstance(node, ast.Attribute | ast.Name) and site.field not in ("targets", "target"):
            key = "attr" if isinstance(node, ast.Attribute) else "id"
            for other in siblings.of(getattr(node, key)):
                if key == "attr" or site.field == "func":
                    yield become(site, "function", TOKEN, but(node, **{key: other}))
        if not isinstance(node, ast.Call):
            return
        name = getattr(node.func, "attr", getattr(node.func, "id", ""))
        is_method = isinstance(node.func, ast.Attribute) and self._has_receiver(site)
        operands = [node.func.value] * is_method + node.args if is_method else node.args  # type: ignore[attr-defined]
        for operand in operands[:3]:
            yield become(site, "needless", TOKEN + 0.2, operand)
        if len(operands) == 2 and name in siblings.PRODUCTS:
            yield from (to(site, "operator", TOKEN, f"_0 {op} _1", *operands) for op in "*@")
        if len(operands) == 1 and name in siblings.REDUCTIONS:
            for other in siblings.REDUCTIONS:
                template = f"{self._np}.{other.replace('norm', 'linalg.norm')}(_0)"
                yield to(site, "function", WORD, template, *operands)
        for index, keyword in enumerate(node.keywords):
            rest = node.keywords[:index] + node.keywords[index + 1 :]
            yield become(site, _about(keyword.arg), TOKEN, but(node, keywords=rest))
        if len(node.args) > 1:
            yield become(site, "option", TOKEN + 0.2, but(node, args=node.args[:-1]))
        given = {keyword.arg for keyword in node.keywords}
        for option, settings in (_KEYWORDS | siblings.OPTIONS).items():
            if option not in given and siblings.takes(name, option):
                for setting in settings:
                    more = fill(f"f({option}={setting})").keywords
                    yield become(
                        site, _about(option), WORD, but(node, keywords=node.keywords + more)
                    )

    def _has_receiver(self, call: Site) -> bool:
        """Whether it is called on a value, and not on a module."""
        inner = call.children[0].children
        return bool(inner) and self._values.of(inner[0]).kind not in ("code", "")

    def _numbers(self, site: Site) -> Iterator[Edit]:
        node, kind = site.node, _role(site) or "number"
        if isinstance(node, ast.UnaryOp) and isinstance(node.operand, ast.Constant):
            yield from (to(site, kind, TOKEN, text) for text in ("0", f"-{self._np}.inf"))
        if isinstance(node, ast.Attribute) and node.attr == "inf":
            yield to(site, kind, TOKEN, "0")
        if not isinstance(node, ast.Constant):
            if self._values.of(site)[:2] == ("i", ()):
                yield from (to(site, _role(site) or "count", WORD, f"_0 {op} 1") for op in "+-")
            return
        if isinstance(number := node.value, bool):
            yield become(site, "option", TOKEN, but(node, value=not number))
        elif isinstance(number, int | float) and abs(number) < 1e300:
            near = [number + 1, number - 1, 0, 1, 2, -1, *self._constants_of(int | float)]
            far = [0.5, number * 2, number / 2, *(number * 10**k for k in (1, 2, -1, -2, -4, -8))]
            for other in dict.fromkeys(near + far):
                if other != number and (type(other) is int or kind == "number"):
                    yield to(site, kind, TOKEN if other in near else PHRASE, repr(other))
            for sign in ("", "-") if kind == "number" else ():
                yield to(site, kind, PHRASE, f"{sign}{self._np}.inf")
            if type(number) is int:
                yield from (to(site, "size", WORD, size) for size in self._sizes(site))
        elif isinstance(number, str):
            texts = (each for each in self._constants_of(str) if each != number)
            yield from (become(site, "text", TOKEN, but(node, value=text)) for text in texts)

    def _constants_of(self, kind: Any) -> list[Any]:
        return [each for each in self._constants if isinstance(each, kind)]

    def _sizes(self, site: Site) -> list[str]:
        """One way to write each length that is in reach."""
        found: dict[int, str] = {}
        for name, value in self._values.variables(site).items():
            for axis, length in enumerate(value.shape or ()):
                found.setdefault(length, f"{name}.shape[{axis}]" if axis else f"len({name})")
        return list(found.values())

    def _variables(self, site: Site, value: Value) -> Iterator[Edit]:
        variables = self._values.variables(site)
        is_name = isinstance(site.node, ast.Name) or site.text in variables
        inside = {getattr(node, "id", "") for node in ast.walk(site.node)}
        for name, other in variables.items():
            is_alike = other.ndim == value.ndim and (other.is_number or other.kind == value.kind)
            is_alike = is_alike or not value.kind
            if name == site.text:
                continue
            if is_name:
                cost = TOKEN if other[:2] == value[:2] else WORD if is_alike else PHRASE
                yield to(site, "variable", cost, name)
            elif name in inside and site.size <= 12:
                yield to(site, "needless_step", PHRASE, name)
            elif site.size == 1 or (site.size <= 4 and is_alike):
                cost = WORD if is_alike and site.size == 1 else PHRASE
                yield to(site, "omitted", cost, name, name=name)
        if value.shape == () and site.size <= 4 and not isinstance(site.node, ast.Constant):
            numbers = dict.fromkeys([0, 1, 2, *self._constants_of(int | float)])
            yield from (to(site, "expression", PHRASE, repr(number)) for number in numbers)
            if value.kind == "i":
                yield from (to(site, "size", PHRASE, size) for size in self._sizes(site))
        if isinstance(site.node, ast.List | ast.Tuple) and len(parts := site.node.elts) <= 4:
            for name, at in product(variables, range(len(parts) + 1)):
                longer = but(site.node, elts=[*parts[:at], fill(name), *parts[at:]])
                yield become(site, "omitted", PHRASE, longer)._replace(name=name)

    def _axes(self, site: Site, value: Value) -> Iterator[Edit]:
        if value.ndim == 2 and getattr(site.node, "attr", "") != "T":
            yield to(site, "transpose", TOKEN + 0.2, "_0.T")
            yield to(site, "axis", PHRASE, "_0.ravel()")
            yield to(site, "order", PHRASE, "_0[:, ::-1]")
        if value.ndim in (1, 2):
            yield to(site, "axis", WORD, "_0[:, None]")
            yield to(site, "order", PHRASE, "_0[::-1]")
            for index in ("0", "-1", "1:", ":-1"):
                yield to(site, "index", PHRASE + 0.5, f"_0[{index}]")

    def _factors(self, site: Site, value: Value) -> Iterator[Edit]:
        if _role(site) or isinstance(site.node, ast.Constant):
            return
        if value.kind == "b":
            yield to(site, "comparison", WORD, "~_0" if value.ndim else "not _0")
            yield to(site, "step", PHRASE, f"{self._np}.flatnonzero(_0)")
            return
        # A factor does the same anywhere in a product, so it is tried on the whole of one.
        is_inner = _is_product(site.holder) and (site.field == "left" or _is_plain(site.holder))
        if not is_inner:
            yield to(site, "sign", WORD, "-_0")
            yield from (to(site, "factor", WORD + 0.2, form) for form in ("2 * _0", "_0 / 2"))
            for size in self._sizes(site):
                yield from (to(site, "mean", PHRASE, f"_0 {op} {size}") for op in "*/")
        forms = [*_WRAPPERS, *_OF_ARRAYS * (value.ndim > 0), *_OF_MATRICES * (value.ndim == 2)]
        yield from (to(site, "step", PHRASE + 0.2, form.format(np=self._np)) for form in forms)
        yield from (to(site, "term", PHRASE + 0.4, f"_0 {op} 1") for op in "+-")
        for name, other in self._values.variables(site).items():
            forms = [f"_0 {op} {name}" for op in "*/+-"] if other.fits_into(value) else []
            if is_inner and not other.ndim:
                forms = forms[2:]
            if value.ndim == 2 and value.shape and other.shape == value.shape[:1]:
                forms.append(f"{name}[:, None] * _0")
                forms += [f"{self._np}.outer({name}, {name}) * _0"] * (
                    other.shape * 2 == value.shape
                )
            if other.ndim == 2 and other.shape and value.shape:
                sides = zip((f"{name}.T", name), other.shape, strict=True)
                forms += [f"{each} @ _0" for each, length in sides if length == value.shape[0]]
            if other.ndim == 1 and not is_inner:
                forms += [f"_0 + {name}[0]", f"_0 + {name}[-1]"]
            for form in forms:
                yield to(site, "omitted", PHRASE + 0.3 * ("*" not in form), form, name=name)


def _operators(site: Site) -> Iterator[Edit]:
    node = site.node
    match node:
        case ast.BinOp(left, op, right):
            yield from (become(site, "operator", TOKEN, but(node, op=o)) for o in _others(op))
            if not isinstance(op, ast.Add | ast.Mult):
                kind = "sign" if isinstance(op, ast.Sub) else "order"
                yield become(site, kind, TOKEN, but(node, left=right, right=left))
            for form in ("_0 @ _1.T", "_0.T @ _1") if isinstance(op, ast.Mult) else ():
                yield to(site, "operator", PHRASE, form, left, right)
            for kept, dropped in ((left, right), (right, left)):
                kind = "extra_term" if isinstance(op, ast.Add | ast.Sub) else "extra_factor"
                kind = "power" if isinstance(op, ast.Pow) else kind
                yield become(site, kind, TOKEN + 0.2 * (type(dropped) is not ast.Constant), kept)
        case ast.Compare(ops=[op, *rest]):
            for other in _others(op):
                yield become(site, "comparison", TOKEN, but(node, ops=[other, *rest]))
        case ast.BoolOp(op, operands):
            yield from (become(site, "comparison", TOKEN, but(node, op=o)) for o in _others(op))
            yield from (become(site, "comparison", WORD, operand) for operand in operands)
        case ast.UnaryOp(op, operand):
            yield become(site, "sign" if type(op) is ast.USub else "comparison", TOKEN, operand)
        case ast.Attribute(inner, "T", ast.Load()):
            yield become(site, "transpose", TOKEN, inner)
        case ast.Subscript(inner, _, ast.Load()):
            yield become(site, "index", WORD, inner)
        case ast.IfExp(_, body, otherwise):
            yield become(site, "order", TOKEN, but(node, body=otherwise, orelse=body))
    if site.field == "test":
        yield to(site, "comparison", WORD, "not _0")
    name = "args" if isinstance(node, ast.Call) else "elts"
    parts = getattr(node, name, [])
    for i, j in combinations(range(len(parts)), 2) if len(parts) <= 6 else ():
        order = list(parts)
        order[i], order[j] = parts[j], parts[i]
        yield become(site, "order", TOKEN + 0.1, but(node, **{name: order}))
    for i in range(len(parts)) if site.is_value and name == "elts" and 1 < len(parts) <= 6 else ():
        rest = parts[:i] + parts[i + 1 :]
        yield become(site, "extra_part", WORD, but(node, elts=rest) if rest[1:] else rest[0])


def _others(op: ast.AST) -> list[Any]:
    family = next((each for each in _OPERATORS if type(op) in each), _ARITHMETIC)
    return [other() for other in family if other is not type(op) and other is not ast.Mod]


def _brackets(site: Site) -> Iterator[Edit]:
    """The same operations, done in another order."""
    node, found = site.node, []
    if isinstance(node, ast.BinOp):
        left, right = node.left, node.right
        if isinstance(left, ast.BinOp):
            found.append(but(left, right=but(node, left=left.right)))
            found.append(but(left, left=but(node, left=left.left)))
        if isinstance(right, ast.BinOp):
            found.append(but(right, left=but(node, right=right.left)))
            found.append(but(right, right=but(node, right=right.right)))
        for side in ("left", "right"):
            if inside := _inside(getattr(node, side)):
                found.append(inside[1](but(node, **{side: inside[0]})))
    elif (inside := _inside(node)) and isinstance(inner := inside[0], ast.BinOp):
        found += [but(inner, **{s: inside[1](getattr(inner, s))}) for s in ("left", "right")]
    elif inside and (deeper := _inside(inside[0])):
        found.append(deeper[1](inside[1](deeper[0])))
    yield from (become(site, "brackets", TOKEN + 0.1, each) for each in found)


def _inside(node: Any) -> tuple[Any, Callable[[Any], Any]] | None:
    """What a sign or a function is applied to, and how to apply it to something else."""
    match node:
        case ast.UnaryOp(_, operand):
            return operand, lambda new: but(node, operand=new)
        case ast.Call(_, [first, *rest]):
            return first, lambda new: but(node, args=[new, *rest])
        case ast.Call(ast.Attribute(receiver) as method, []):
            return receiver, lambda new: but(node, func=but(method, value=new))
    return None


def _slices(site: Site) -> Iterator[Edit]:
    if isinstance(node := site.node, ast.Slice):
        for end, usual in (("lower", "1"), ("upper", "-1"), ("step", "-1")):
            other = None if getattr(node, end) else fill(usual)
            yield become(site, "index", TOKEN, but(node, **{end: other}))
        yield become(site, "index", TOKEN, but(node, lower=node.upper, upper=node.lower))
    elif isinstance(node, ast.Call) and getattr(node.func, "id", "") in ("range",):
        yield become(site, "count", WORD, but(node, args=[fill("1"), *node.args[-1:]]))
        yield become(site, "count", TOKEN, but(node, args=node.args[-1:]))


def _statements(site: Site) -> Iterator[Edit]:
    node = site.node
    if not isinstance(node, ast.stmt) or site.position is None:
        return
    where = {name: getattr(node, name) for name in node._attributes}
    block, after = getattr(site.holder, site.field), site.position + 1
    match node:
        case ast.Assign([ast.Name() | ast.Subscript() | ast.Attribute() as target], value):
            for op in (ast.Add(), ast.Sub(), ast.Mult()):
                yield become(site, "assignment", TOKEN, ast.AugAssign(target, op, value, **where))
            yield from _accumulated(site, where)
        case ast.AugAssign(target, op, value):
            yield become(site, "assignment", TOKEN, ast.Assign([target], value, **where))
            yield from (become(site, "operator", TOKEN, but(node, op=o)) for o in _others(op))
        case ast.Expr(value):
            yield become(site, "return", WORD, ast.Return(value, **where))
        case ast.Break() | ast.Continue():
            other = ast.Continue if isinstance(node, ast.Break) else ast.Break
            yield become(site, "statement", TOKEN, other(**where))
    if not isinstance(node, ast.Return | ast.For | ast.While | ast.FunctionDef):
        yield become(site, "statement", WORD + 0.2, ast.Pass(**where))

    def moved(about: Site, *new: Any, replaces: int = 1) -> Edit:
        lines = [*block[: after - 1], *new, *block[after - 1 + replaces :]]
        return Edit(
            about, "indentation", WORD, lambda: [Swap(site.holder, site.field, None, lines)]
        )

    inner = [each for each in site.children if each.field == "body"]
    if isinstance(node, ast.For | ast.While | ast.If) and len(inner) > 1:
        yield moved(
            inner[-1],
            but(node, body=[n for n in node.body if n is not inner[-1].node]),
            inner[-1].node,
        )
        yield moved(
            inner[0],
            inner[0].node,
            but(node, body=[n for n in node.body if n is not inner[0].node]),
        )
    if isinstance(node, ast.For | ast.While | ast.If):
        return
    if site.position and isinstance(above := block[after - 2], ast.For | ast.While | ast.If):
        lines = [*block[: after - 2], but(above, body=[*above.body, node]), *block[after:]]
        yield Edit(site, "indentation", WORD, lambda: [Swap(site.holder, site.field, None, lines)])
    if block[after:] and isinstance(below := block[after], ast.For | ast.While):
        yield moved(site, but(below, body=[node, *below.body]), replaces=2)
    elif block[after:] and not isinstance(node, ast.Return):
        yield moved(site, block[after], node, replaces=2)._replace(kind="sequence", cost=PHRASE)


def _accumulated(site: Site, where: dict[str, Any]) -> Iterator[Edit]:
    """A value that each round of a loop overwrites unread may be meant as a sum from 0."""
    target, loop = site.node.targets[0], site.parent
    if not (loop and isinstance(loop.node, ast.For) and isinstance(target, ast.Name)):
        return
    if sum(getattr(node, "id", "") == target.id for node in ast.walk(loop.node)) == 1:
        block, start = getattr(loop.holder, loop.field), ast.Assign([target], fill("0"), **where)
        lines = [*block[: loop.position], start, *block[loop.position :]]
        added = site.replaced(ast.AugAssign(target, ast.Add(), site.node.value, **where))
        swaps = [added, Swap(loop.holder, loop.field, None, lines)]
        yield Edit(site, "assignment", WORD, lambda: swaps, is_lead=True)


def _role(site: Site) -> str:
    """ "axis" or "index", if the expression is one."""
    if isinstance(site.holder, ast.keyword):
        return "axis" if site.holder.arg == "axis" else ""
    if site.parent and isinstance(site.holder, ast.Tuple | ast.UnaryOp):
        return _role(site.parent)
    return "index" if site.field == "slice" or isinstance(site.holder, ast.Slice) else ""


def _about(option: str | None) -> str:
    return "axis" if option in ("axis", "keepdims") else "option"


def _is_product(node: Any) -> bool:
    return isinstance(getattr(node, "op", None), ast.Mult | ast.MatMult | ast.Div) and (
        isinstance(node, ast.BinOp)
    )


def _is_plain(product: ast.BinOp) -> bool:
    return not isinstance(product.op, ast.Div)
