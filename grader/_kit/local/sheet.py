"""What a handout records of one exercise. All of it is public."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

FORMAT = 1


class HandoutError(Exception):
    """The handout or the command is at fault, not the student's answer."""


@dataclass(frozen=True)
class Task:
    id: str
    points: float
    time_limit: float
    hints: list[str]
    forbidden: list[str]
    builds_on: list[str]
    record: str | None  # a dumped cases.Record; by-hand tasks have none
    by_hand: dict[str, Any] | None  # problem, numbers, where and form, as in the spec
    picture: str | None  # the packed caption, calls and data


@dataclass(frozen=True)
class Sheet:
    id: str
    title: str
    position: int
    libraries: list[str]
    tolerant: bool
    plots: str  # source, kept as text so that a handed-in folder has no second <id>.py
    tasks: list[Task]

    def dumps(self) -> str:
        return json.dumps({"format": FORMAT, **asdict(self)}, indent=1) + "\n"

    @classmethod
    def loads(cls, text: str) -> "Sheet":
        fields = json.loads(text)
        if fields.pop("format") != FORMAT:
            raise ValueError("it is from another version")
        return cls(**{**fields, "tasks": [Task(**task) for task in fields["tasks"]]})


def sheet_name(exercise_id: str) -> str:
    return f"_checks/sheets/{exercise_id}.json"


def read_sheet(path: Path) -> Sheet:
    try:
        return Sheet.loads(path.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        raise HandoutError(
            f"{path} cannot be read. Copy the folder _checks from a fresh handout."
        ) from None


def read_sheets(folder: Path) -> list[Sheet]:
    sheets = [read_sheet(path) for path in folder.glob(sheet_name("[!.]*"))]
    if not sheets:
        raise HandoutError("There are no checks. Copy the folder _checks from a fresh handout.")
    return sorted(sheets, key=lambda sheet: sheet.position)
