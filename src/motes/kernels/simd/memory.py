"""Moving lanes to and from arrays of float32 or int32.

An index is a number or a tuple, as for one element, and never negative. The lanes lie along
the last axis from there, which must be contiguous. NUMBA_BOUNDSCHECK=1 checks all of these.
"""

from typing import Any

from numpy.typing import DTypeLike

from motes.checks import Array
from motes.kernels.jit import device
from motes.kernels.simd.lanes import Floats, Ints, Mask, Vec3

TILE = 4  # a tile is 4 x 4 lanes

Index = int | tuple[int, ...]


def load(array: Array, index: Index) -> Any: ...
def store(array: Array, index: Index, lanes: Any) -> None: ...
def store_packed(array: Array, index: Index, lanes: Floats, mask: Mask) -> None:
    """Store the lanes that a mask picks, side by side. There must be room for all 16."""


def load_tile(array: Array, index: Index) -> Any:
    """4 x 4 elements, down the first axis and along the last."""


def store_tile(array: Array, index: Index, lanes: Any) -> None: ...
def gather(array: Array, places: Ints) -> Any:
    """The elements of a one-dimensional array at 16 places."""


def gather_rows(array: Array, rows: Ints) -> Vec3:
    """16 rows of a float32 array (N, 3)."""


def gather_pairs(array: Array, places: Ints) -> Any:
    """The floats at 16 places and those just after them, in half the loads of two gathers."""


def scratch(size: int, dtype: DTypeLike) -> Any:
    """An uninitialised array on the stack. Its size is a constant, and it must not be returned."""


def copy_record(target: Array, to: int, source: Array, start: int) -> None:
    """Copy four elements in one move."""


def prefetch(array: Array, index: Index) -> None:
    """Start to bring an element into the cache."""


def add_atomically(array: Array, index: Index, value: int) -> None:
    """Add to an integer that other threads may be adding to."""


def element(array: Array, index: Index) -> Any:
    """array[index], without Python's test for a negative index."""


@device
def by_row(values: Array, row: int) -> Any:
    """A row's value, from an array with one for each row or one for all."""
    return element(values, min(row, len(values) - 1))
