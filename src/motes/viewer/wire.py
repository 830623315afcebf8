"""Python's messages as bytes, for `static/wire.js` to read.

A message is a 32-bit length, that much JSON, and then the arrays that the JSON points to, each
on an 8-byte boundary so that the browser can use it where it lies.
"""

import json
from typing import Any

import numpy as np

from motes.checks import Array

Message = dict[str, Any]


def pack(message: Message) -> bytes:
    parts: list[bytes] = []
    offsets: dict[bytes, int] = {}  # panels and steps often hold the same array

    def point_to(array: Array) -> Message:
        data = array.astype(array.dtype.newbyteorder("<"), copy=False).tobytes()
        if data not in offsets:
            offsets[data] = sum(map(len, parts))
            parts.extend([data, bytes(-len(data) % 8)])
        return {"$array": array.dtype.name, "at": offsets[data], "length": array.size}

    header = json.dumps(message, default=point_to, allow_nan=False).encode()
    header += b" " * (-(len(header) + 4) % 8)
    return b"".join([len(header).to_bytes(4, "little"), header, *parts])


def narrowed(whole: Array) -> Array:
    """Whole numbers in the smallest type that holds them, and that JavaScript has."""
    low, high = int(whole.min(initial=0)), int(whole.max(initial=0))
    for kind in (np.uint8, np.int8, np.uint16, np.int16, np.uint32, np.int32):
        if np.iinfo(kind).min <= low and high <= np.iinfo(kind).max:
            return whole.astype(kind)
    return whole.astype(np.float64)


def listed(values: Message) -> Message:
    """A few numbers under each name, as flat lists that go in the JSON itself."""
    return {name: np.ravel(value).tolist() for name, value in values.items()}
