"""What a task promises, and recorded calls of it."""

import json
from dataclasses import dataclass, field
from typing import Any

from .calling import Formula, Outcome
from .codec import CodecError, decode, encode
from .compare import Tolerance


@dataclass(frozen=True)
class Contract:
    id: str
    args: dict[str, str]  # each one's type, in the spec's notation
    returns: dict[str, str]
    tolerance: Tolerance
    in_place: bool = False
    usage: str | None = None
    mistakes: dict[str, str] = field(default_factory=dict)  # each one's message


@dataclass
class Case:
    args: dict[str, Any]
    expected: Any
    # A mistake is left out where its outcome says nothing, such as on a singular system.
    mistakes: dict[str, Outcome] = field(default_factory=dict)


@dataclass(frozen=True)
class Record:
    """A task's public cases."""

    contract: Contract
    cases: list[Case]

    def dumps(self) -> str:
        contract = {**vars(self.contract), "tolerance": vars(self.contract.tolerance)}
        # Frames and prints would show a mistake's source.
        cases = [
            (case.args, case.expected, {k: (o[:3], o.changed) for k, o in case.mistakes.items()})
            for case in self.cases
        ]
        return pack((contract, cases))

    @classmethod
    def loads(cls, text: str) -> "Record":
        contract, cases = unpack(text)
        contract["tolerance"] = Tolerance(**contract["tolerance"])
        return cls(
            Contract(**contract),
            [
                Case(
                    args, expected, {k: Outcome(*o)._replace(changed=c) for k, (o, c) in m.items()}
                )
                for args, expected, m in cases
            ],
        )


def pack(value: Any) -> str:
    sources: list[str] = []

    def to_handle(item: Any) -> int:
        if not isinstance(item, Formula):
            raise CodecError(
                f"a {type(item).__name__} cannot be recorded. Use Formula for callbacks"
            )
        sources.append(repr(item))
        return len(sources) - 1

    body = encode(value, to_handle).decode()
    return f"{json.dumps(sources)}\n{body}"


def unpack(text: str) -> Any:
    sources, _, body = text.partition("\n")
    formulas = [Formula(source) for source in json.loads(sources)]
    return decode(body.encode(), formulas.__getitem__)
