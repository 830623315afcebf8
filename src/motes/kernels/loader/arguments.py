"""How a kernel takes its arguments: as one run of 64-bit words, with tuples spread out.

An array is its address, then its shape, then its strides. A number is an int64 or a float64.
"""

import struct
from typing import Any, NamedTuple, TypeAlias

import numpy as np

# The kind of a value: None, bool, int, float, an `ArrayKind`, or a tuple's class and then the
# kinds of its items. A signature is the kind of all the arguments.
Kind: TypeAlias = Any
Signature: TypeAlias = tuple[Kind, ...]

_NUMBERS = {bool: bool | np.bool_, int: int | np.integer, float: float | np.floating}
_FLOAT, _WORD = struct.Struct("d"), struct.Struct("q")


class ArrayKind(NamedTuple):
    dtype: np.dtype[Any]
    ndim: int
    contiguous: bool

    def __repr__(self) -> str:
        """Kernels are filed by this, and equal dtypes can print differently."""
        return repr((self.dtype.descr, self.ndim, self.contiguous))


def flatten(arguments: tuple[Any, ...]) -> tuple[Signature, bytes]:
    words: list[int] = []
    return _add(arguments, words), struct.pack(f"{len(words)}q", *words)


def _add(value: Any, words: list[int]) -> Kind:
    kind = type(value)
    if kind is int or kind is bool:
        words.append(value)
    elif kind is float:
        words += _WORD.unpack(_FLOAT.pack(value))
    elif isinstance(value, np.ndarray):
        words += (value.ctypes.data, *value.shape, *value.strides)
        return ArrayKind(value.dtype, value.ndim, value.flags.c_contiguous)
    elif isinstance(value, tuple):
        return kind, *[_add(item, words) for item in value]
    elif value is None:
        return None
    else:
        (plain,) = [plain for plain, kinds in _NUMBERS.items() if isinstance(value, kinds)]
        return _add(plain(value), words)
    return kind
