"""IPython's additions to Python, and what Colab makes of them. Line numbers are kept."""

import ast
import re

# No valid statement starts like this: %magic, !command, ?name, x = %magic, x = !command, name?
LINE = re.compile(
    r"(?:[ \t]*(?:[%!?]|\w[\w, ]{0,200}= *[%!])(?:.*\\\n)*.*|[ \t]*[\w.]+\?\?? *(?=\n|\Z))\n?"
)
PYTHON_CELL = r"%%(?:time|timeit|capture|prun|python3?|(?:write)?file +(?:-a +)?\S+\.py)\b"

_TIMED = re.compile(r"(\s*(?:\w[\w, ]*= *)?)%time +(?=\S)")
_RUN = re.compile(r"%run +(?:-i +)?(?:\./)?([A-Za-z_]\w*)(?:\.py|\.ipynb)?\s*$")
_COLAB = "# Commented out IPython magic"
_COLAB_CELL = re.compile(rf"^{_COLAB}.*\n# {PYTHON_CELL}.*\n((?:#.*\n?)*)", re.MULTILINE)


def as_python(line: str) -> str:
    """What is left of a magic: the code that it runs, if any."""
    if timed := _TIMED.match(line):
        return timed[1] + line[timed.end() :]
    breaks = "\n" * line.count("\n")
    if run := _RUN.match(line):
        return f"from {run[1]} import *{breaks}"
    margin = line[: len(line) - len(line.lstrip())]
    return f"{margin}pass{breaks}" if margin else breaks


def note(line: str) -> str:
    if _TIMED.match(line) or _RUN.match(line):
        return "This notebook command was run as plain Python."
    return "This notebook or shell command was passed over."


def quoted_cell(node: ast.stmt) -> str | None:
    """The Python in `get_ipython().run_cell_magic("time", "", "...")`."""
    match node:
        case ast.Expr(
            ast.Call(
                ast.Attribute(attr="run_cell_magic"),
                [ast.Constant(str(name)), ast.Constant(str(line)), ast.Constant(str(source))],
            )
        ) if re.match(PYTHON_CELL, f"%%{name} {line}"):
            return source
    return None


def restore_colab_cells(text: str) -> tuple[str, list[tuple[int, str]]]:
    """Colab's .py download comments out a whole %%time cell, with the functions in it."""
    notes = []

    def restore(cell: re.Match[str]) -> str:
        line = text.count("\n", 0, cell.start()) + 2
        notes.append((line, "Colab commented this cell out. It was read as code."))
        return text[cell.start() : cell.start(1)] + re.sub(r"(?m)^# ?", "", cell[1])

    return (_COLAB_CELL.sub(restore, text) if _COLAB in text else text), notes


def restore_colab_lines(text: str) -> str:
    """Colab also comments out indented lines that start with %, which can break their block."""
    return re.sub(r"(?m)^# (?= {2,}%)", "", text) if _COLAB in text else text
