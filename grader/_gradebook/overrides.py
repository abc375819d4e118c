"""What staff set by hand: reading a request, and replaying the log of them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from sqlite3 import Row
from typing import NamedTuple

from grader._errors import InputError
from grader._gradebook.scheme import Scheme

MAX_EXTENSION_DAYS = 3650


class Override(NamedTuple):
    kind: str
    task: str = ""
    value: float | str | None = None


@dataclass
class InForce:
    """One student's overrides that no later one has replaced or withdrawn."""

    marks: dict[str, Row] = field(default_factory=dict)
    comments: list[str] = field(default_factory=list)
    extension: float = 0.0


def replay(log: Iterable[Row]) -> InForce:
    state = InForce()
    for row in log:
        if row["kind"] == "mark":
            state.marks[row["task"]] = row
        elif row["kind"] == "comment":
            state.comments.append(row["value"])
        elif row["kind"] == "extension":
            state.extension = row["value"]
        else:
            state = InForce()
    return state


def requested(
    scheme: Scheme, marks: Sequence[str], comment: str, extension: float | None, clear: bool
) -> list[Override]:
    if extension is not None and not 0 <= extension <= MAX_EXTENSION_DAYS:
        raise InputError(f"--extension is a number of days from 0 to {MAX_EXTENSION_DAYS}.")
    changes = [Override("clear")] if clear else []
    changes += [_read_mark(text, scheme) for text in marks]
    changes += [Override("comment", value=comment)] if comment else []
    changes += [Override("extension", value=extension)] if extension is not None else []
    if not changes:
        raise InputError("Say what to set: --mark, --comment, --extension or --clear.")
    return changes


def _read_mark(text: str, scheme: Scheme) -> Override:
    """A task's own name is enough where only one exercise has it."""
    name, _, number = map(str.strip, text.partition("="))
    tasks = {f"{ex}.{t}": p for ex, part in scheme.parts.items() for t, p in part.points.items()}
    found = [task for task in tasks if name in (task, task.partition(".")[2])]
    if len(found) != 1:
        raise InputError(f"--mark {text}: name one of {', '.join(found or tasks)}.")
    try:
        value = float(number.replace(",", "."))
    except ValueError:
        value = -1
    if not 0 <= value <= (most := tasks[found[0]]):
        raise InputError(f"--mark {text}: give points from 0 to {most:g}, as in {name}={most:g}.")
    return Override("mark", found[0], value)
