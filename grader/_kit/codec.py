"""Values as tagged JSON: numbers, strings, containers and numeric arrays. Nothing is executed.

Whatever else there is travels as a handle, whose meaning the two ends agree on.
"""

import base64
import json
from collections.abc import Callable
from typing import Any, NoReturn

import numpy as np

MAX_BYTES = 16 << 20
MAX_DEPTH = 32
MAX_ITEMS = 500_000  # outside arrays; each costs far more to decode than to send

_CONTAINERS: dict[str, Any] = {"list": list, "tuple": tuple, "set": set, "frozenset": frozenset}
_DTYPES = {"b": "|b1", "i": "<i8", "u": "<u8", "f": "<f8", "c": "<c16"}


class CodecError(Exception):
    pass


def _no_handles(value: Any) -> NoReturn:
    raise CodecError("only numbers, strings, containers and numeric arrays can be sent here")


def encode(value: Any, to_handle: Callable[[Any], int] = _no_handles) -> bytes:
    room = MAX_BYTES

    def spend(size: int) -> None:
        # Counted on the way, because shared parts can make a small value expand without end.
        nonlocal room
        room -= size
        if room < 0:
            raise CodecError(f"the value is larger than {MAX_BYTES >> 20} MB")

    def pack(item: Any, depth: int) -> Any:
        _check_depth(depth)
        spend(len(item) if isinstance(item, str) else 2)
        if isinstance(item, np.generic) and item.dtype.kind in _DTYPES:
            item = item.astype(_DTYPES[item.dtype.kind]).item()
        if item is None or isinstance(item, bool | float | str):
            return item
        if isinstance(item, int):
            if item.bit_length() > 1023:
                raise CodecError("the integer is too large")
            return item
        if isinstance(item, complex):
            return ["complex", item.real, item.imag]
        if isinstance(item, np.ndarray) and item.dtype.kind in _DTYPES:
            dtype = np.dtype(_DTYPES[item.dtype.kind])
            spend(item.size * dtype.itemsize)
            data = base64.b64encode(np.asarray(item, dtype).tobytes()).decode()
            return ["array", dtype.kind, item.shape, data]
        if isinstance(item, np.ndarray) and item.dtype.kind in "OU":
            return pack(item.tolist(), depth + 1)
        if isinstance(item, dict):
            return ["dict", *(pack(part, depth + 1) for pair in item.items() for part in pair)]
        for tag, container in _CONTAINERS.items():
            if isinstance(item, container):
                return [tag, *(pack(part, depth + 1) for part in item)]
        return ["handle", to_handle(item)]

    return _within_size(json.dumps(pack(value, 0), separators=(",", ":")).encode())


def decode(data: bytes, from_handle: Callable[[int], Any] = _no_handles) -> Any:
    """Any bytes give a value or a CodecError."""

    def unpack(item: Any, depth: int) -> Any:
        _check_depth(depth)
        match item:
            case None | bool() | int() | float() | str():
                return item
            case ["complex", float(real), float(imaginary)]:
                return complex(real, imaginary)
            case ["array", str(kind), list(shape), str(text)] if kind in _DTYPES:
                raw = base64.b64decode(text, validate=True)
                array = np.frombuffer(raw, _DTYPES[kind]).reshape(shape)
                # An empty array can claim any other size for free.
                if max(array.shape, default=0) <= MAX_BYTES:
                    return array.copy()
            case ["dict", *parts]:
                flat = [unpack(part, depth + 1) for part in parts]
                return dict(zip(flat[::2], flat[1::2], strict=True))
            case ["handle", int(number)]:
                return from_handle(number)
            case [str(tag), *parts] if tag in _CONTAINERS:
                return _CONTAINERS[tag](unpack(part, depth + 1) for part in parts)
        raise CodecError("the message is malformed")

    try:
        return unpack(json.loads(_within_size(data)), 0)
    except (ValueError, TypeError, OverflowError, RecursionError):
        raise CodecError("the message is malformed") from None


def _check_depth(depth: int) -> None:
    if depth > MAX_DEPTH:
        raise CodecError(f"the value is nested more than {MAX_DEPTH} levels deep")


def _within_size(data: bytes) -> bytes:
    if len(data) > MAX_BYTES:
        raise CodecError(f"the value is larger than {MAX_BYTES >> 20} MB")
    if len(data) > MAX_ITEMS and data.count(b",") > MAX_ITEMS:
        raise CodecError(f"the value has more than {MAX_ITEMS} items")
    return data
