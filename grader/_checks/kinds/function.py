"""A task that is a function. Other kinds of task override what is different about them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

from ..findings import Finding

Fault = tuple[list[str], str]  # where in a task's spec, and what to do about it


@dataclass(frozen=True)
class Kind:
    """Its fields are those of its key in the spec that a check needs."""

    name: ClassVar[str] = "function"
    is_drawn: ClassVar[bool] = True  # it is tried on inputs that are drawn for the whole class
    is_callable: ClassVar[bool] = True  # its answer is what one call returns

    @classmethod
    def faults(cls, task: Mapping[str, Any]) -> Iterator[Fault]:
        """`task` is raw YAML, and may be malformed in ways that are reported elsewhere."""
        if "returns" not in task:
            yield ["returns"], "this is required. Add it"

    def obtain(self, defined: Any, args: Mapping[str, Any]) -> Any:
        """The answer on one case, from what the student's file defines under the task's name."""
        return defined(*args.values())

    def as_defined(self, code: Any, args: Mapping[str, Any]) -> Any:
        """The author's reference or mistake, as a student's file would define it."""
        return code

    def forms(self) -> list[Any]:
        """Values whose form, but not whose numbers, the answer must have."""
        return []

    def own_inputs(self, task: str, student_id: str, entry: Any = None) -> list[dict[str, Any]]:
        """This student's own hidden inputs, for the group that marks `entry`."""
        return []

    def objection(self, student_id: str) -> Finding | None:
        """Why the task cannot be tried for this student."""
        return None

    def problem_for(self, task: str, student_id: str) -> Finding | None:
        """What this student needs to know beyond the stub."""
        return None

    def wording(self, is_form: bool) -> Finding | None:
        """What to say of a wrong answer, where the general rules would not do."""
        return None
