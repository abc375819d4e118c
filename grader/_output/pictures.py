"""A student's answer beside the right one, drawn by the course's `exercises/plots/<id>.py`.

A class gives few different answers, so drawings are cached by what they show.
"""

import base64
import copy
import io
import logging
import runpy
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from grader._course.course import Course
from grader._kit.cases import pack, unpack
from grader._result import TaskResult

CACHED_DRAWINGS = 256  # for each task
_STYLE: Any = {"font.size": 9, "svg.fonttype": "none", "svg.hashsalt": "grader"}
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Pictures:
    """Images as data URIs. `student` is None for an answer that cannot be drawn."""

    caption: str
    right: str
    student: str | None


class _Easel:
    """Draws one task's answers."""

    def __init__(self, plot: Callable[..., Any], caption: str, data: Any, expected: Any) -> None:
        self.plot, self.caption, self.data, self.expected = plot, caption, data, expected
        self.size_limit = 10 * len(pack(expected)) + 10_000
        self.drawn = lru_cache(CACHED_DRAWINGS)(self._try_drawing)
        self.right_key = pack(_conform(expected, expected))
        self.limits: list[tuple[float, float]] = []  # of the right picture, drawn first
        self.right = self._draw(expected)

    def pictures(self, packed: Any) -> Pictures:
        student = None
        # The first line lists formulas, which unpacking would evaluate. An answer has none.
        if isinstance(packed, str) and packed.startswith("[]\n") and len(packed) <= self.size_limit:
            try:
                key = pack(_conform(unpack(packed), self.expected))
            except Exception:  # the submission chose this value, so it can fail in any way
                pass
            else:
                student = self.right if key == self.right_key else self.drawn(key)
        return Pictures(self.caption, self.right, student)

    def _try_drawing(self, packed: str) -> str | None:
        try:
            return self._draw(unpack(packed))
        except Exception:  # plots are written for sensible answers
            return None

    def _draw(self, answers: Any) -> str:
        import matplotlib
        from matplotlib.figure import Figure

        svg = io.BytesIO()
        with warnings.catch_warnings(), np.errstate(all="ignore"), matplotlib.rc_context(_STYLE):
            warnings.simplefilter("ignore")
            # Fixed margins line the two pictures up, and take half the time of a layout engine.
            figure = Figure(figsize=(4.4, 3.4))
            ax = figure.add_axes((0.15, 0.145, 0.81, 0.785))
            self.plot(ax, *copy.deepcopy((answers, self.data)))
            # Scaled to its own data, an answer of half the size would look right.
            self.limits = self.limits or [ax.get_xbound(), ax.get_ybound()]
            xs, ys = ax.get_xbound() + self.limits[0], ax.get_ybound() + self.limits[1]
            ax.set_xbound(min(xs), max(xs))
            ax.set_ybound(min(ys), max(ys))
            figure.savefig(svg, format="svg", metadata={"Date": None, "Creator": None})
        # Inside an <img>, nothing in an SVG can run or load.
        return f"data:image/svg+xml;base64,{base64.b64encode(svg.getvalue()).decode()}"


_easels: dict[tuple[Path, str], dict[str, _Easel]] = {}


def draw(course: Course, exercise_id: str, task: TaskResult) -> Pictures | None:
    """None where there is nothing to show. A picture is never worth failing the page for."""
    if task.picture is None:
        return None
    key = (course.root, exercise_id)
    if key not in _easels:
        _easels[key] = _set_up(course, exercise_id)
    easel = _easels[key].get(task.id)
    return easel.pictures(task.picture) if easel else None


def _set_up(course: Course, exercise_id: str) -> dict[str, _Easel]:
    from grader._judge.public import pictures

    path = course.root / "exercises" / "plots" / f"{exercise_id}.py"
    easels = {}
    try:
        plots = runpy.run_path(str(path))
        for name, found in pictures(course, course.exercises[exercise_id]).items():
            easels[name] = _Easel(plots[name], found.caption, found.data, found.expected)
    except Exception as error:
        _log.warning("Pictures are left out, because %s failed: %r", path, error)
    return easels


def _conform(answer: Any, model: Any) -> Any:
    """The answer in the right one's types, without rounding noise. Raises if it is unlike it."""
    if isinstance(model, np.ndarray | np.generic | int | float):
        numbers = _numbers(answer, np.asarray(model))
        return numbers if isinstance(model, np.ndarray) else numbers.item()
    if isinstance(model, dict) and model:
        usual = next(iter(model.values()))
        return {key: _conform(value, model.get(key, usual)) for key, value in answer.items()}
    if isinstance(model, list | tuple) and model:
        same_length = isinstance(model, tuple) or len(answer) == len(model)
        models = model if same_length else [model[0]] * len(answer)
        return type(model)(_conform(*pair) for pair in zip(answer, models, strict=True))
    return answer if model is None else type(model)(answer)


def _numbers(answer: Any, model: np.ndarray[Any, Any]) -> np.ndarray[Any, Any]:
    values = np.asarray(list(answer) if isinstance(answer, set) else answer)
    if values.dtype.kind not in "biuf":
        raise ValueError("not real numbers")
    if values.ndim != model.ndim:
        values = values.reshape(model.shape)
    values = values.astype(float)
    if values.size and not np.isfinite(values).any():
        raise ValueError("nothing to draw")
    if model.dtype.kind == "f":
        mantissa, exponent = np.frexp(values)
        return np.asarray(np.ldexp(np.round(mantissa * 2**24) / 2**24, exponent))
    # A plot may use an integer as a size or a count, so a huge one must not reach it.
    limit = 100 + 2 * np.abs(model.astype(float)).max(initial=0)
    if not np.all((values == np.round(values)) & (np.abs(values) <= limit)):
        raise ValueError("not small integers")
    return values.astype(model.dtype)
