"""Values as tagged JSON: numbers, strings, containers and numeric arrays. Nothing is executed.

Whatever else there is travels as a handle, whose meaning the two ends agree on.
"""

import json
from binascii import a2b_base64, b2a_base64
from collections.abc import Callable
from typing import Any, NoReturn

import numpy as np

MAX_BYTES = 16 << 20
MAX_DEPTH = 32
MAX_ITEMS = 500_000  # outside arrays; each costs far more to decode than to send

_CONTAINERS: dict[str, Any] = {"list": list, "tuple": tuple, "set": set, "frozenset": frozenset}
_DTYPES: dict[str, np.dtype[Any]] = {
    np.dtype(name).kind: np.dtype(name) for name in ("|b1", "<i8", "<u8", "<f8", "<c16")
}
_to_json = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode
_from_json = json.JSONDecoder().decode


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
        if isinstance(item, str):
            spend(len(item) + 2)
            return item
        if item is None or isinstance(item, (float, bool)):
            return item
        if isinstance(item, np.ndarray):
            if (kind := item.dtype.kind) in _DTYPES:
                spend(item.size * _DTYPES[kind].itemsize)
                data = b2a_base64(np.asarray(item, _DTYPES[kind]).tobytes(), newline=False)
                return ["array", kind, item.shape, data.decode()]
            if kind in "OU":
                return pack(item.tolist(), depth + 1)
        for tag, container in _CONTAINERS.items():
            if isinstance(item, container):
                spend(2 * len(item))
                return [tag, *[pack(part, depth + 1) for part in item]]
        if isinstance(item, dict):
            spend(4 * len(item))
            return ["dict", *[pack(part, depth + 1) for pair in item.items() for part in pair]]
        if isinstance(item, np.generic) and item.dtype.kind in _DTYPES:
            return pack(item.astype(_DTYPES[item.dtype.kind]).item(), depth)
        if isinstance(item, int):
            if item.bit_length() > 1023:
                raise CodecError("the integer is too large")
            return item
        if isinstance(item, complex):
            return ["complex", item.real, item.imag]
        return ["handle", to_handle(item)]

    return _within_size(_to_json(pack(value, 0)).encode())


def decode(data: bytes, from_handle: Callable[[int], Any] = _no_handles) -> Any:
    """Any bytes give a value or a CodecError."""
    try:
        return _unpack(_from_json(_within_size(data).decode()), 0, from_handle)
    except (ValueError, TypeError, OverflowError, RecursionError):
        raise CodecError("the message is malformed") from None


def _unpack(item: Any, depth: int, from_handle: Callable[[int], Any]) -> Any:
    _check_depth(depth)
    if not isinstance(item, (list, dict)):
        return item
    match item:
        case ["array", str(kind), list(shape), str(text)] if kind in _DTYPES:
            array = np.frombuffer(a2b_base64(text), _DTYPES[kind]).reshape(shape)
            # An empty array can claim any other size for free.
            if array.size or max(array.shape) <= MAX_BYTES:
                return array.copy()
        # These fill item by item: keys chosen to collide are slow, and a timer must get its turn.
        case ["dict", *parts]:
            flat = (_unpack(part, depth + 1, from_handle) for part in parts)
            return dict(zip(flat, flat, strict=True))
        case [str(tag), *parts] if tag in _CONTAINERS:
            return _CONTAINERS[tag](_unpack(part, depth + 1, from_handle) for part in parts)
        case ["handle", int(number)]:
            return from_handle(number)
        case ["complex", float(real), float(imaginary)]:
            return complex(real, imaginary)
    raise CodecError("the message is malformed")


def _check_depth(depth: int) -> None:
    if depth > MAX_DEPTH:
        raise CodecError(f"the value is nested more than {MAX_DEPTH} levels deep")


def _within_size(data: bytes) -> bytes:
    if len(data) > MAX_BYTES:
        raise CodecError(f"the value is larger than {MAX_BYTES >> 20} MB")
    if len(data) > MAX_ITEMS and data.count(b",") > MAX_ITEMS:
        raise CodecError(f"the value has more than {MAX_ITEMS} items")
    return data
