"""Tell apart the forms in which a caller may give an option."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np


class Pair(NamedTuple):
    """The errors below and above each point, each a name, a number or values."""

    below: Any
    above: Any


def has_rows(value: object) -> bool:
    """Whether it is a sequence or an array of any library's, and not one name or number."""
    is_column = hasattr(value, "dictionary_encode")  # Arrow's have no shape
    return isinstance(value, list | tuple | range) or is_column or bool(getattr(value, "shape", ()))


def is_word(value: object, word: str) -> bool:
    """`value == word`, safe for arrays."""
    return isinstance(value, str) and value == word


def listed(value: Any) -> tuple[Any, ...]:
    """One name or label, or several, as a tuple."""
    if isinstance(value, np.ndarray):
        return tuple(value.ravel())
    return tuple(value) if isinstance(value, Iterable) and not isinstance(value, str) else (value,)
