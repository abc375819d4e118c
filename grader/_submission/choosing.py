"""Which of a submission's files is the answer to an exercise."""

import ast
import re
from collections.abc import Collection
from dataclasses import dataclass, field
from posixpath import basename, dirname

from grader._course.spec import Exercise
from grader._kit import statements
from grader._kit.program import Program
from grader._submission.sources import Shelf

_DOCUMENTS = {"pdf": "a PDF", "doc": "a Word file", "docx": "a Word file", "rtf": "rich text"}
_DOCUMENTS |= dict.fromkeys(["odt", "pages", "txt"], "a text document")
_DOCUMENTS |= dict.fromkeys(["rar", "7z", "tar", "gz", "tgz"], "an archive other than a zip")


@dataclass
class Choice:
    file: str | None = None
    notes: list[str] = field(default_factory=list)
    problem: str | None = None


def choose(shelf: Shelf, exercise: Exercise) -> Choice:
    """By its exact name, else by a name that contains the id, else by what it defines."""
    expected = (f"{exercise.id}.py", f"{exercise.id}.ipynb")
    exact = [n for n in shelf.code if (basename(n) if shelf.tolerant else _unzipped(n)) in expected]
    owners = {n: _owners(n, shelf.course.exercises) for n in shelf.code if n not in exact}
    renamed = [n for n, ids in owners.items() if exercise.id in ids and shelf.tolerant]
    unclaimed = [n for n, ids in owners.items() if not ids and shelf.tolerant]
    tasks = {task.id for task in exercise.tasks}
    blank: list[str] = []
    for tier in (exact, renamed, unclaimed):
        names = tier if tier is exact else [n for n in tier if _may_define(shelf, n, tasks)]
        programs = {n: source.program for n in names if (source := shelf.source(n))}
        worked = {n: p for n, p in programs.items() if _is_worked(p, tasks, tier is exact)}
        if worked:
            return _settle(shelf, exercise, worked, [*exact, *renamed])
        blank += [n for n, program in programs.items() if tier is exact or program.stubs & tasks]
    # An unreadable file may hold the work, which an untouched stub beside it does not.
    if damaged := [name for name in (*exact, *renamed) if name in shelf.unreadable]:
        return Choice(problem=" ".join(map(shelf.complaint, damaged[:3])))
    others = [name for name in unclaimed if name.lower().endswith(".ipynb")]
    causes = [
        *(shelf.complaint(n) for n in others if not blank and not shelf.source(n)),
        *(shelf.complaint(n) for n in shelf.submission.refused if n not in others),
        *_documents(shelf, exercise),
    ][:3]
    if blank:
        return Choice(blank[0], causes)
    causes += [f"{name} defines none of its tasks. Keep their names." for name in renamed[:1]]
    where = "" if shelf.tolerant else " under exactly that name, outside any folder"
    return Choice(problem=" ".join([f"{expected[0]} was not handed in{where}.", *causes]))


def _settle(
    shelf: Shelf, exercise: Exercise, worked: dict[str, Program], rivals: list[str]
) -> Choice:
    # A copy in a subfolder, such as old/, gives way to the file of the same name above it.
    names = [name for name in worked if not any(_lies_below(name, other) for other in worked)]
    names.sort(key=lambda name: (not name.endswith(".py"), len(name), name))
    if len(names) > 1 and len({_essence(worked[name]) for name in names}) > 1:
        listed = f"{', '.join(names[:-1][:5])} and {names[-1]}"
        advice = f"Hand in only one of them, as {exercise.id}.py or {exercise.id}.ipynb."
        return Choice(problem=f"{listed} could each be the answer, and they differ. {advice}")
    file = names[0]
    as_asked = _unzipped(file) in (f"{exercise.id}.py", f"{exercise.id}.ipynb")
    notes = [] if as_asked else [f"{file} was graded as {exercise.id}.py."]
    tasks = {task.id for task in exercise.tasks}
    for name in list(dict.fromkeys([*worked, *rivals]))[:10]:
        if name in shelf.unreadable:
            notes.append(shelf.complaint(name))
        elif name != file and _may_define(shelf, name, tasks):
            notes.append(f"{name} was passed over for {file}.")
    return Choice(file, notes)


def _is_worked(program: Program, tasks: set[str], exact: bool) -> bool:
    if exact:  # under the right name, importing the tasks from another file will do
        if tasks & {*program.defines, *program.broken}:
            return bool(tasks & {*program.worked, *program.broken})
        return any("*" in statements.bound(node) for node in program.tree.body)
    own = (node for node in program.tree.body if not isinstance(node, statements.IMPORTS))
    defined = program.worked & {name for node in own for name in statements.bound(node)}
    return bool(tasks & {*defined, *program.broken})


def _may_define(shelf: Shelf, name: str, tasks: set[str]) -> bool:
    """A look at the bytes, which saves parsing most files."""
    data = shelf.submission.files.get(name)
    if data is None or b"\0" in data[:4] or data.startswith((b"%PDF", b"PK", b"\xd0\xcf")):
        return True
    if name.lower().endswith(".ipynb") and not data.rstrip().endswith(b"}"):
        return True
    names = "|".join(task for task in tasks if task.encode() in data)
    pattern = rf"(?:def|class) +(?:{names})\b|(?:{names}) *= *lambda"
    return bool(names and re.search(pattern.encode(), data))


def _essence(program: Program) -> tuple[str, ...]:
    """Equal for a notebook and its download as .py."""
    code = (node for node in program.tree.body if not isinstance(node, ast.Expr | ast.Pass))
    try:
        return (*map(ast.dump, code), *sorted(program.broken))
    except (RecursionError, ValueError):
        return (program.text,)


def _owners(name: str, exercise_ids: Collection[str]) -> list[str]:
    """The exercises that a file is named after: svm_dual_AB.py is svm_dual's, and not svm's."""
    lower = basename(name).lower()
    # It must start a word, or Aldridge's files would all be the exercise ridge's.
    patterns = {id_: "(?<![a-z])" + id_.lower().replace("_", r"[\W_]?") for id_ in exercise_ids}
    found = [id_ for id_, pattern in patterns.items() if re.search(pattern, lower)]
    return [id_ for id_ in found if not any(id_ != other and id_ in other for other in found)]


def _documents(shelf: Shelf, exercise: Exercise) -> list[str]:
    found = []
    for name in shelf.names:
        kind = _DOCUMENTS.get(name.rpartition(".")[2].lower())
        if kind and name not in shelf.code and (not shelf.code or _owners(name, [exercise.id])):
            found.append(f"{name} is {kind} and cannot be run. Hand in the .py or .ipynb file.")
    return found


def _unzipped(name: str) -> str:
    return re.sub(r"(?i)^[^/]*\.zip/", "", name)


def _lies_below(name: str, other: str) -> bool:
    above = f"{dirname(other)}/".lstrip("/")
    return basename(name) == basename(other) and name != other and name.startswith(above)
