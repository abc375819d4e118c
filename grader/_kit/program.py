"""A student's file, parsed and compiled statement by statement. Nothing here runs it."""

import __future__

import ast
import copy
import marshal
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from . import magics, statements, syntax
from .steps import Step

MAX_CHARACTERS = 300_000
MAX_LINES = 10_000


@dataclass
class Program:
    filename: str
    text: str
    tree: ast.Module = field(default_factory=lambda: ast.Module([], []))  # all that will be loaded
    notes: list[tuple[int, str]] = field(default_factory=list)
    broken: dict[str, tuple[int, str]] = field(default_factory=dict)  # lost to a syntax error
    stubs: set[str] = field(default_factory=set)
    defines: set[str] = field(default_factory=set)  # every top-level name, stubs included
    worked: set[str] = field(default_factory=set)  # those of them that it gives a real definition
    fatal: tuple[int, str] | None = None  # why none of it can be loaded
    _steps: list[bytes] = field(default_factory=list, repr=False)

    def pack(self) -> bytes:
        """For a `Loader` under the same Python. It only ever travels towards the student's code."""
        return marshal.dumps((self.filename, self.broken, self.fatal, self._steps, self.worked))


def prepare(filename: str, text: str, tolerant: bool = True, cells: Sequence[int] = ()) -> Program:
    """Never raises. `cells` holds the first line of each cell, if the text is a notebook's."""
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    if excess := too_long(text):
        return refused(filename, text, excess)
    program = Program(filename, text)
    if tolerant:
        program.text, program.notes = magics.restore_colab_cells(text)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        parsed = syntax.parse(program.text, cells, tolerant)
        _compile(program, parsed, tolerant)
    if parsed.errors and not tolerant:
        line, message, _ = min(parsed.errors)
        return refused(filename, text, message, line)
    for line, message, names in parsed.errors:
        lost = [name for name in names if name not in program.worked]
        program.broken |= dict.fromkeys(lost, (line, message))
        what = f"This definition of {names[0]}" if len(names) == 1 else "This code"
        program.notes.append((line, f"{message.rstrip('.')}. {what} was passed over."))
    program.stubs -= program.broken.keys()
    program.defines -= program.broken.keys()
    program.notes = sorted(program.notes + parsed.notes)
    return program


def too_long(text: str) -> str | None:
    if len(text) <= MAX_CHARACTERS and text.count("\n") <= MAX_LINES:
        return None
    return (
        f"The code is longer than {MAX_LINES:,} lines or {MAX_CHARACTERS:,} characters. "
        "Remove pasted data and unused code."
    )


def refused(filename: str, text: str, message: str, line: int = 1) -> Program:
    """A program none of which can be loaded."""
    broken = dict.fromkeys(syntax.defined_names(text[:MAX_CHARACTERS]), (line, message))
    return Program(filename, text, notes=[(line, message)], broken=broken, fatal=(line, message))


def _compile(program: Program, parsed: syntax.Parsed, tolerant: bool) -> None:
    worked = program.worked
    for node in _single_imports(parsed.body):
        binds = set() if statements.is_main_guard(node) else statements.bound(node)
        is_stub = statements.is_stub(node)
        if tolerant and is_stub and binds <= worked:
            message = f"This empty {min(binds)} was passed over for the one above."
            program.notes.append((node.lineno, message))
            continue
        try:
            program._steps.append(_step(program.filename, node, binds).pack())
        except syntax.REFUSALS as error:
            names = [node.name] if isinstance(node, statements.DEFINITIONS) else []
            parsed.errors.append((*syntax.explain(error, node.lineno), names))
            continue
        if isinstance(node, statements.DEFINITIONS) and node.name in worked:
            message = f"{node.name} is defined again here. The last definition counts."
            program.notes.append((node.lineno, message))
        program.tree.body.append(node)
        program.defines |= binds - {"*"}
        if is_stub:
            program.stubs |= binds
            worked -= binds
        elif "*" in binds:
            program.stubs.clear()  # it may supply any of them
        else:
            program.stubs -= binds
            worked |= binds


def _single_imports(body: list[ast.stmt]) -> Iterator[ast.stmt]:
    """Splits `import pandas, numpy`, so that the first cannot take the second with it."""
    for node in body:
        if isinstance(node, statements.IMPORTS) and len(node.names) > 1:
            for alias in node.names:
                single = copy.copy(node)
                single.names = [alias]
                yield single
        else:
            yield node


def _step(filename: str, node: ast.stmt, binds: set[str]) -> Step:
    # Annotations stay unevaluated, so that a lost import of NDArray costs no function.
    flags = __future__.annotations.compiler_flag
    code = compile(ast.Module([node], []), filename, "exec", flags, dont_inherit=True, optimize=0)
    if isinstance(node, statements.IMPORTS):
        return Step(node.lineno, code, "import", False, binds, imports=statements.imported([node]))
    if isinstance(node, statements.DEFINITIONS):
        return Step(node.lineno, code, "definition", statements.is_instant(node), binds)
    if statements.is_main_guard(node):
        return Step(node.lineno, code, "code", True, binds)
    changes, touches = statements.changed(node), statements.touched(node)
    return Step(node.lineno, code, "code", statements.is_instant(node), binds, changes, touches)
