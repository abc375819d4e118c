"""A new exercise that already passes `grader verify`, for its author to reshape."""

import keyword
import re
from pathlib import Path

from grader._authoring.writing import create
from grader._course.location import is_course
from grader._course.rules import RESERVED
from grader._course.templates import render
from grader._errors import InputError

# course.yaml holds the settings, and the new files use np.
_TAKEN = {*RESERVED, "course", "np"}


def add_exercise(root: Path, exercise_id: str, full: bool) -> list[str]:
    """Returns the names of the new files. Faults in the course's other specs do not stop it."""
    if not is_course(root):
        raise InputError(f"{root} is not a course. Start one with: grader init DIR")
    if not re.fullmatch(r"[A-Za-z]\w{0,63}", exercise_id, re.ASCII):
        raise InputError(
            f"{exercise_id!r} cannot be an exercise's id, which names a Python module. "
            "Start with a letter, and use at most 64 letters, digits and underscores."
        )
    if exercise_id.lower() in _TAKEN or keyword.iskeyword(exercise_id):
        raise InputError(f"{exercise_id!r} already has a meaning here. Choose another id.")
    # Case does not tell files apart on Windows and macOS.
    for path in [*root.glob("exercises/*.yaml"), *root.glob("solutions/*/reference.py")]:
        owner = path.stem if path.suffix == ".yaml" else path.parent.name
        if owner.lower() == exercise_id.lower():
            raise InputError(f"{path} already exists. Choose another id.")
    templates = {f"exercises/{exercise_id}.yaml": "exercise.yaml"}
    for name in ["reference", *(["cases", "mistakes", "alternatives"] if full else [])]:
        templates[f"solutions/{exercise_id}/{name}.py"] = f"{name}.py"
    if full:
        templates[f"solutions/{exercise_id}/test_{exercise_id}.py"] = "suite.py"
    context = {"id": exercise_id, "has_schema": (root / "schemas/exercise.json").is_file()}
    files = {
        name: render(root, f"authoring/{template}.j2", **context).encode()
        for name, template in templates.items()
    }
    create(root, files)
    return list(files)
