"""Values as short text for a report."""

from itertools import islice
from typing import Any

import numpy as np

MAX_TEXT = 1500
_MAX_ITEMS = 30
_MAX_DEPTH = 4


def show(value: Any) -> str:
    text = _text(value, 0)
    return text if len(text) <= MAX_TEXT else text[:MAX_TEXT] + " ..."


def _text(value: Any, depth: int) -> str:
    if isinstance(value, np.ndarray):
        if value.ndim > _MAX_DEPTH:
            return f"an array of shape {value.shape}"
        # Rounding noise reads best as 0, but a solver's 1e-7 may be the point of the case.
        tiny = value.dtype.kind == "f" and ((abs(value) > 1e-11) & (abs(value) < 1e-5)).any()
        return np.array2string(
            value, 72, precision=6, suppress_small=not tiny, separator=", ", threshold=120
        )
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, float):
        return repr(float(f"{value:.8g}"))
    if not isinstance(value, dict | list | tuple | set | frozenset):
        return repr(value[:MAX_TEXT] if isinstance(value, str) else value)
    if depth >= _MAX_DEPTH:
        return "..."
    parts = [_text(item, depth + 1) for item in islice(value, _MAX_ITEMS)]
    if isinstance(value, dict):
        parts = [f"{k}: {_text(v, depth + 1)}" for k, v in zip(parts, value.values(), strict=False)]
    if isinstance(value, set | frozenset):
        if not value:
            return "set()"
        parts.sort()
    parts += ["..."] * (len(value) > _MAX_ITEMS)
    line = ", ".join(parts) + "," * (isinstance(value, tuple) and len(value) == 1)
    if "\n" in line or (len(line) > 72 and max(map(len, parts)) > 16):
        line = ",\n".join(parts).replace("\n", "\n ")
    brackets = "[]" if isinstance(value, list) else "()" if isinstance(value, tuple) else "{}"
    return brackets[0] + line + brackets[1]
