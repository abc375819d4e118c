"""A pure function that children may call. A class asks it the same things over and over."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

_MAX_REPLIES = 2000
_MAX_BYTES = 4096


@dataclass(frozen=True)
class Lent:
    function: Callable[..., Any]
    replies: dict[bytes, bytes]  # by the encoded arguments; it may outlive this child
    on_call: Callable[[], None]

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self.function(*args, **kwargs)

    def reply(self, arguments: bytes, work: Callable[[bytes], bytes]) -> bytes:
        self.on_call()
        if arguments in self.replies:
            return self.replies[arguments]
        reply = work(arguments)
        # A handle means something else in each child, and an error may be this moment's alone.
        lasting = b'"handle"' not in arguments + reply and b'"raised"' not in reply
        if lasting and len(arguments + reply) <= _MAX_BYTES and len(self.replies) < _MAX_REPLIES:
            self.replies[arguments] = reply
        return reply
