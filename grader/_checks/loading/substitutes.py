"""Follow-through: a right function takes the place of the student's, under all of its names."""

import inspect
from collections.abc import Callable
from contextlib import suppress
from types import FunctionType
from typing import Any


def substitute(names: dict[str, Any], name: str, right: Callable[..., Any]) -> None:
    own = names.get(name)
    if own is right or not isinstance(inner := inspect.unwrap(own or right), FunctionType):
        names[name] = right
    elif inner is not right and "_right" not in (inner.__kwdefaults__ or ()):
        # The function itself is changed, since aliases, defaults and tables may hold it too.
        inner.__kwdefaults__ = {"_right": _called_like(inspect.signature(inner), right)}
        inner.__code__ = _forward.__code__.replace(co_freevars=inner.__code__.co_freevars)


def _forward(*args: Any, _right: Callable[..., Any], **kwargs: Any) -> Any:
    return _right(*args, **kwargs)


def _called_like(signature: inspect.Signature, right: Callable[..., Any]) -> Callable[..., Any]:
    """The student's own names for the arguments become positions."""

    def call(*args: Any, **kwargs: Any) -> Any:
        with suppress(TypeError):
            bound = signature.bind(*args, **kwargs)
            bound.apply_defaults()
            args, kwargs = bound.args, bound.kwargs
        return right(*args, **kwargs)

    return call
