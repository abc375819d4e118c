"""A spec's types and prose, as Python annotations and docstrings."""

import re
import textwrap
from collections.abc import Collection, Mapping
from string import Formatter

from grader._course.spec import ByHand, Value
from grader._kit.shapes import ANY_SIZE, parse_type

INDENT = "    "
WIDTH = 100

_DTYPES = {"float": "np.float64", "int": "np.int64", "bool": "np.bool_"}
_ANNOTATIONS = {
    "set": "set[Any]",
    "dict": "dict[Any, Any]",
    "list": "list[Any]",
    "callable": "Callable[..., Any]",
    "callables": "list[Callable[..., Any]]",
    "any": "Any",
}
_WORDS = {"callable": "function", "callables": "list of functions", "any": "any value"}


def _has_default(value: Value) -> bool:
    return "default" in value.model_fields_set


def _annotation(value: Value) -> str:
    declared = parse_type(value.type)
    base = declared.base
    text = f"NDArray[{_DTYPES[base]}]" if declared.shape else _ANNOTATIONS.get(base, base)
    return f"{text} | None" if _has_default(value) and value.default is None else text


def _default(value: Value) -> str:
    default = value.default
    if value.type == "float" and isinstance(default, str):  # PyYAML reads 1e-6 as a string
        default = (
            float(default) if re.fullmatch(r"[-+]?\d+\.?\d*[eE][-+]?\d+", default) else default
        )
    return (
        f'float("{default}")'
        if isinstance(default, float) and "n" in repr(default)
        else repr(default)
    )


def signature(name: str, args: Mapping[str, Value], returns: Collection[Value], depth: int) -> str:
    """The `def` line of a function or, at a depth of 1, of a method."""
    parameters = ["self"] if depth else []
    for arg, value in args.items():
        default = f" = {_default(value)}" if _has_default(value) else ""
        parameters.append(f"{arg}: {_annotation(value)}{default}")
    result = ", ".join(map(_annotation, returns)) or "None"
    if len(returns) > 1:
        result = f"tuple[{result}]"
    line = f"def {name}({', '.join(parameters)}) -> {result}:"
    if len(INDENT * depth + line) > WIDTH:
        line = "\n".join(
            [f"def {name}(", *(f"{INDENT}{p}," for p in parameters), f") -> {result}:"]
        )
    return textwrap.indent(line, INDENT * depth)


def describe(value: Value) -> str:
    declared = parse_type(value.type)
    text = _WORDS.get(declared.base, declared.base)
    if declared.shape:
        text += f" array of shape {declared.shape_text()}"
    if ANY_SIZE in declared.shape:
        text += f", where {ANY_SIZE} is any length"
    if value.choices:
        text += f", one of {', '.join(map(repr, value.choices))}"
    return f"{text}. {' '.join(value.doc.split())}".rstrip()


def problem(by_hand: ByHand) -> str:
    """The problem with each number's name in its place: there is one handout for everyone."""
    return "".join(text + (name or "") for text, name, _, _ in Formatter().parse(by_hand.problem))


def docstring(text: str, depth: int) -> str:
    """An indented string literal that holds this text, whatever its characters."""
    margin = INDENT * depth
    lines = []
    for line in text.strip().split("\n"):
        hanging = INDENT * 2 if line.startswith(INDENT) else ""
        lines += textwrap.wrap(
            line,
            WIDTH - len(margin + 'r"""'),
            subsequent_indent=hanging,
            break_long_words=False,
            break_on_hyphens=False,
        ) or [""]
    text = "\n".join(lines)
    if '"""' not in text and text.replace("\n", "").isprintable():
        prefix = "r" if "\\" in text else ""  # raw, so that LaTeX reads as it was written
    else:
        prefix = ""
        text = "".join(c if c == "\n" else repr(c)[1:-1] for c in text).replace('"', '\\"')
    return textwrap.indent(f'{prefix}"""{text}\n"""', margin)
