"""Draws the student's own answers on public data, where matplotlib is installed."""

import importlib.util
import io
import warnings
from typing import Any

import numpy as np

from ..cases import unpack
from ..compare import as_numbers
from .sheet import Sheet, Task


def can_draw() -> bool:
    return importlib.util.find_spec("matplotlib") is not None


def draw(sheet: Sheet, task: Task, packed_answers: str | None) -> bytes | None:
    """A PNG, or None where the answers are too far off to be drawn."""
    if not (task.picture and packed_answers):
        return None
    picture = unpack(task.picture)
    try:
        # Without pyplot there is no window to open and no backend to choose.
        from matplotlib.figure import Figure

        plots: dict[str, Any] = {"__name__": "plots"}
        figure = Figure(figsize=(6, 4.5), layout="constrained")
        png = io.BytesIO()
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            exec(compile(sheet.plots, "<plots>", "exec"), plots)
            answers = [_arrays(answer) for answer in unpack(packed_answers)]
            plots[task.id](figure.subplots(), answers, picture["data"])
            figure.suptitle(f"Your {task.id}. {picture['caption']}", fontsize=10, wrap=True)
            figure.savefig(png, format="png", dpi=100)
    except Exception:
        return None
    return png.getvalue()


def _arrays(value: Any) -> Any:
    """A list passes for an array, and plots are written for arrays."""
    if isinstance(value, dict):
        return {key: _arrays(item) for key, item in value.items()}
    if isinstance(value, list) and as_numbers(value) is not None:
        return np.array(value)
    return tuple(map(_arrays, value)) if isinstance(value, list | tuple) else value
