"""`python check.py`"""

import argparse
import json
import sys
import time
from contextlib import suppress
from pathlib import Path

from . import pictures, report
from .console import spell_out_symbols
from .process import check_exercise
from .sheet import HandoutError, Sheet, Task, read_sheets
from .verdict import Verdict

HINTS_SEEN = ".hints.json"


def main(folder: Path) -> int:
    """The exit status: 0 when the public checks pass, 1 when some fail, 2 for bad usage."""
    spell_out_symbols()
    parser = argparse.ArgumentParser(
        prog="python check.py",
        description="Run the public checks. Your marks come from hidden tests.",
    )
    add = parser.add_argument
    add("names", nargs="*", metavar="NAME", help="an exercise or a task; default: all of them")
    add("--watch", action="store_true", help="check again whenever you save a file")
    add("--hint", action="store_true", help="one more hint for the first task that fails")
    add("--json", type=Path, metavar="FILE", help="also write the results to this file")
    options = parser.parse_intermixed_args()
    try:
        chosen = _select(read_sheets(folder), options.names)
        while True:
            saved = _stamps(folder)
            passed = _run(folder, chosen, options.hint, options.json)
            if not options.watch:
                return 0 if passed else 1
            options.hint = False  # saving a file must not use up the hints
            print("\nWaiting for you to save a file. Press Ctrl+C to stop.\n")
            while _stamps(folder) == saved:
                time.sleep(0.3)
    except (HandoutError, OSError) as error:
        print(f"Error: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130


def _select(sheets: list[Sheet], names: list[str]) -> list[tuple[Sheet, list[Task]]]:
    # Shells complete an exercise's name to ridge.py, or to .\ridge.py.
    wanted = {name.replace("\\", "/").rpartition("/")[2].removesuffix(".py") for name in names}
    known = {name for sheet in sheets for name in (sheet.id, *(task.id for task in sheet.tasks))}
    if unknown := sorted(wanted - known):
        there = ", ".join(sheet.id for sheet in sheets)
        raise HandoutError(f"There is no exercise or task {unknown[0]!r}. The exercises: {there}.")
    return [
        (sheet, tasks)
        for sheet in sheets
        if (tasks := [task for task in sheet.tasks if not wanted or {sheet.id, task.id} & wanted])
    ]


def _stamps(folder: Path) -> dict[Path, tuple[int, int]]:
    stamps = {}
    for path in folder.glob("*.py"):
        with suppress(OSError):  # editors save by replacing the file
            stamps[path] = path.stat().st_mtime_ns, path.stat().st_size
    return stamps


def _run(
    folder: Path, chosen: list[tuple[Sheet, list[Task]]], hint: bool, json_file: Path | None
) -> bool:
    rows: list[tuple[Sheet, Task, Verdict]] = []
    for sheet, tasks in chosen:
        verdicts, notes = check_exercise(folder, sheet, tasks, pictures.can_draw())
        print(report.exercise_text(sheet, verdicts, notes))
        for task, verdict in zip(tasks, verdicts, strict=True):
            rows.append((sheet, task, verdict))
            _save_picture(folder, sheet, task, verdict)
        print()
    failing = [(sheet, task) for sheet, task, verdict in rows if not verdict.passed]
    print(report.summary([verdict for _, _, verdict in rows]))
    if hint:
        sheet, task = failing[0] if failing else rows[0][:2]
        print(f"\n{report.hints_text(task, _count_hint(folder, f'{sheet.id}.{task.id}'))}")
    elif failing and failing[0][1].hints:
        print(f"For a hint: python check.py {failing[0][0].id} --hint")
    if json_file:
        json_file.parent.mkdir(parents=True, exist_ok=True)
        json_file.write_text(_json(rows), encoding="utf-8")
    return not failing


def _save_picture(folder: Path, sheet: Sheet, task: Task, verdict: Verdict) -> None:
    name = Path("pictures", f"{sheet.id}.{task.id}.png")
    with suppress(OSError):  # a read-only folder, or a viewer that holds the file
        if png := pictures.draw(sheet, task, verdict.picture):
            (folder / name).parent.mkdir(exist_ok=True)
            (folder / name).write_bytes(png)
            print(f"  A picture of your {task.id}: {name}")
        elif task.picture:
            (folder / name).unlink()  # it shows code that is no longer there


def _count_hint(folder: Path, key: str) -> int:
    seen = {}
    with suppress(OSError, ValueError, LookupError, TypeError, AttributeError):
        stored = json.loads((folder / HINTS_SEEN).read_bytes())["seen"]
        seen = {name: int(count) for name, count in stored.items()}
    seen[key] = seen.get(key, 0) + 1
    (folder / HINTS_SEEN).write_text(json.dumps({"format": 1, "seen": seen}), encoding="utf-8")
    return seen[key]


def _json(rows: list[tuple[Sheet, Task, Verdict]]) -> str:
    tasks = [
        {
            "exercise": sheet.id,
            "id": task.id,
            "points": task.points,
            "passed": verdict.passed,
            "message": verdict.message,
            "file": verdict.file or f"{sheet.id}.py",
            "line": verdict.line,
        }
        for sheet, task, verdict in rows
    ]
    return json.dumps({"format": 1, "tasks": tasks}, indent=1) + "\n"
