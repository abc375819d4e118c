"""A notebook's code cells as one text. Ids, metadata and outputs play no part."""

import json
import re
import textwrap
from dataclasses import dataclass, field
from typing import Any

from grader._kit.magics import PYTHON_CELL


class Unreadable(Exception):
    """Why a file cannot be read as code, and what to do about it."""


@dataclass
class Code:
    text: str
    cells: dict[int, int] = field(default_factory=dict)  # each cell's first line, and its number
    notes: list[tuple[int, str]] = field(default_factory=list)


def read_notebook(data: bytes) -> Code:
    """Cells are numbered from the top of the notebook, text cells included."""
    code = Code("")
    lines: list[str] = []
    for number, source in _code_cells(data):
        code.cells[len(lines) + 1] = number
        cell = re.split(r"\r\n?|\n", source.encode(errors="replace").decode())
        head = next((i for i, line in enumerate(cell) if line.strip()[:1] not in "#"), 0)
        if cell[head].lstrip().startswith("%%"):
            is_python = re.match(PYTHON_CELL, cell[head].lstrip())
            message = "This notebook command" if is_python else "This cell is not Python, and"
            code.notes.append((len(lines) + head + 1, f"{message} was passed over."))
            cell = [*cell[:head], "", *cell[head + 1 :]] if is_python else [""] * len(cell)
        lines += _as_typed(cell)
    code.text = "\n".join(lines) + "\n"
    return code


def _as_typed(cell: list[str]) -> list[str]:
    """Without the indentation and the prompts that come with pasting, as IPython reads it."""
    first = next((line for line in cell if line.strip()), "")
    margin = first[: len(first) - len(first.lstrip())]
    if margin and first.lstrip().startswith("#"):
        return textwrap.dedent("\n".join(cell)).split("\n")
    cell = [line.removeprefix(margin) for line in cell]
    if first.lstrip().startswith(">>>"):
        return [re.sub(r"^(>>>|\.\.\.)( |$)", "", line) for line in cell]
    return cell


def _code_cells(data: bytes) -> list[tuple[int, str]]:
    advice = "Open it in Jupyter or Colab, save it again and hand that in"
    try:
        notebook: Any = json.loads(data)
        old = "cells" not in notebook  # nbformat 3
        cells = notebook["worksheets"][0]["cells"] if old else notebook["cells"]
        return [
            (number, "".join(cell.get("input" if old else "source") or ""))
            for number, cell in enumerate(cells, start=1)
            if cell["cell_type"] == "code"
        ]
    except json.JSONDecodeError as error:
        cause = f"its JSON breaks at line {error.lineno}" if data.strip() else "it is empty"
    except (ValueError, RecursionError):
        cause = "it is not JSON text"
    except (LookupError, TypeError, AttributeError):
        cause = "it has no list of cells"
    raise Unreadable(f"the notebook is damaged: {cause}. {advice}")
