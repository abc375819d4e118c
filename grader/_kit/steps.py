"""Compiled top-level statements, and which of them a set of names depends on."""

import dis
import marshal
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from types import CodeType
from typing import Any, Literal, NamedTuple


class Step(NamedTuple):
    line: int
    code: CodeType
    kind: Literal["import", "definition", "code"]
    instant: bool  # it can neither hang nor crash
    binds: Collection[str]
    changes: Collection[str] = ()  # assigns into them
    touches: Collection[str] = ()  # hands them to a call whose result it drops
    imports: Sequence[str] = ()

    def pack(self) -> bytes:
        return marshal.dumps(tuple[Any, ...](self))

    @classmethod
    def unpack(cls, packed: bytes) -> "Step":
        return cls(*marshal.loads(packed))

    def names(self, *operations: str) -> set[str]:
        """The names that these bytecode operations act on, in nested functions too."""
        instructions = (i for code in _codes(self.code) for i in dis.get_instructions(code))
        return {i.argval for i in instructions if i.opname in operations}


def needed(steps: Sequence[Step], roots: Iterable[str]) -> set[int]:
    """The indices of the steps that may give these names their values, directly or not."""
    not_data = {name for step in steps if step.kind != "code" for name in step.binds}
    sets_globals: dict[str, set[str]] = {}
    suppliers = defaultdict(list)
    uses = [step.names("LOAD_GLOBAL", "LOAD_NAME") for step in steps]
    for index, step in enumerate(steps):
        supplied = {*step.binds, *step.changes, *(set(step.touches) - not_data)}
        if step.kind == "definition":
            sets_globals |= dict.fromkeys(step.binds, step.names("STORE_GLOBAL"))
        else:
            supplied.update(*(sets_globals.get(name, ()) for name in uses[index]))
        for name in supplied:
            suppliers[name].append(index)
    chosen: set[int] = set()
    pending = list(roots)
    while pending:
        for index in suppliers.pop(pending.pop(), ()):
            chosen.add(index)
            pending += uses[index]
    return chosen


def _codes(code: CodeType) -> Iterator[CodeType]:
    pending = [code]
    while pending:
        yield (code := pending.pop())
        pending += [constant for constant in code.co_consts if isinstance(constant, CodeType)]
