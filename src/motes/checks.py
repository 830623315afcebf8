"""Turning what callers pass into clean values, or into an error that names the argument."""

import math
import reprlib
from collections.abc import Collection, Sequence
from numbers import Integral, Real
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from motes import limits
from motes.errors import MotesError, suggestion

Array = NDArray[Any]
Vector = tuple[float, float, float]
T = TypeVar("T")


def refuse(name: str, expected: str, value: object) -> MotesError:
    shown = " ".join(reprlib.repr(value).split())
    return MotesError(f"{name} must be {expected}, not {shown}.")


def number(name: str, value: object, low: float = -math.inf, high: float = math.inf) -> float:
    if isinstance(value, Real) and not isinstance(value, bool):
        exact = int(value) if isinstance(value, Integral) else float(value)  # not float32
        if abs(exact) <= limits.MAX_MAGNITUDE and low <= float(value) <= high:
            return float(value)
    if high < math.inf:
        raise refuse(name, f"a number from {low:g} to {high:g}", value)
    raise refuse(name, "a finite number" + (f", {low:g} or more" if low > -math.inf else ""), value)


def positive(name: str, value: object) -> float:
    if number(name, value) < 1 / limits.MAX_MAGNITUDE:
        raise refuse(name, "more than 0", value)
    return number(name, value)


def whole(name: str, value: object, low: int, high: int) -> int:
    if isinstance(value, Integral) and not isinstance(value, bool) and low <= int(value) <= high:
        return int(value)
    raise refuse(name, f"a whole number from {low:,} to {high:,}", value)


def flag(name: str, value: object) -> bool:
    if isinstance(value, bool | np.bool_):
        return bool(value)
    raise refuse(name, "true or false", value)


def choice(name: str, value: object, options: Collection[str]) -> str:
    if isinstance(value, str) and value in options:
        return value
    error = refuse(name, "one of " + ", ".join(options), value)
    raise MotesError(f"{error}{suggestion(value, options)}")


def instance(name: str, value: object, kind: type[T]) -> T:
    if isinstance(value, kind):
        return value
    raise refuse(name, f"a motes.{kind.__name__}", value)


def floats(name: str, value: object) -> Array:
    """A float32 or float64 array of any shape; not a copy if `value` already is one."""
    try:
        array = np.asarray(value)
        if array.dtype.kind not in "iufO":
            raise TypeError(array.dtype)
        return array if array.dtype in (np.float32, np.float64) else array.astype(np.float64)
    except (TypeError, ValueError, OverflowError):
        raise refuse(name, "numbers", value) from None


def within(array: Array, low: float, high: float) -> bool:
    """Whether every element is in range, and so not NaN. It makes no temporary array."""
    return array.size == 0 or (low <= float(array.min()) and float(array.max()) <= high)


def row_count(name: str, value: object) -> None:
    """Refuse an array, a table or a sequence with too many rows, before anything copies it."""
    shape = getattr(value, "shape", (len(value),) if isinstance(value, Sequence) else ())
    sides = shape[:-1] or shape if isinstance(shape, tuple) else ()
    if all(isinstance(n, int) for n in sides) and (rows := math.prod(sides)) > limits.MAX_POINTS:
        raise MotesError(f"{name} has {rows:,} rows; the limit is {limits.MAX_POINTS:,}.")


def triples(name: str, value: object) -> Array:
    """Numbers, shaped (N, 3). One row may be given as three numbers."""
    row_count(name, value)
    array = floats(name, value)
    if array.shape in ((0,), (3,)):
        array = array.reshape(-1, 3)
    if array.ndim != 2 or array.shape[1] != 3:
        raise MotesError(f"{name} must have the shape (N, 3), not {array.shape}.")
    return array


def points(name: str, value: object) -> Array:
    """Finite coordinates, shaped (N, 3)."""
    array = triples(name, value)
    if not within(array, -limits.MAX_MAGNITUDE, limits.MAX_MAGNITUDE):
        row = np.argmin((np.abs(array, dtype=float) <= limits.MAX_MAGNITUDE).all(axis=1))
        raise refuse(
            f"{name}[{row}]", f"finite and within {limits.MAX_MAGNITUDE:g}", array[row].tolist()
        )
    return array


def per_point(name: str, value: object, count: int) -> Array:
    """One number for all, or one each, shaped (count,). One for all takes no memory."""
    array = floats(name, value)
    if array.shape not in ((), (1,), (count,)):
        raise MotesError(f"{name} must be one number or {count:,}, not an array of {array.shape}.")
    return np.broadcast_to(array, (count,))


def radii(name: str, value: object, count: int) -> Array:
    array = per_point(name, value, count)
    if not within(compact(array), 1 / limits.MAX_MAGNITUDE, limits.MAX_MAGNITUDE):
        raise refuse(name, "finite and more than 0", value)
    return array


def compact(array: Array) -> Array:
    """The one row of an array that was broadcast along its first axis; any other, whole."""
    return array[:1] if array.strides[0] == 0 else array


def vector(name: str, value: object) -> Vector:
    array = floats(name, value)
    if array.shape != (3,) or not within(array, -limits.MAX_MAGNITUDE, limits.MAX_MAGNITUDE):
        raise refuse(name, f"three finite numbers within {limits.MAX_MAGNITUDE:g}", value)
    x, y, z = array.tolist()
    return x, y, z


def direction(name: str, value: object) -> Vector:
    checked = vector(name, value)
    if math.hypot(*checked) < 1 / limits.MAX_MAGNITUDE:
        raise refuse(name, "a direction of some length", value)
    return checked


def rays(origins: object, directions: object, shortest: float = 0) -> tuple[Array, Array]:
    """Finite origins, and directions that are longer than `shortest`, each (N, 3)."""
    starts, headings = ray_shapes(points("origins", origins), points("directions", directions))
    aimless = np.abs(compact(headings)).max(axis=1) <= np.float64(shortest)
    if aimless.any():
        raise MotesError(f"directions[{aimless.argmax()}] has no length.")
    return starts, headings


def ray_shapes(origins: object, directions: object) -> tuple[Array, Array]:
    """Origins and directions, each (N, 3), with values unchecked. One of either serves for all."""
    starts, headings = triples("origins", origins), triples("directions", directions)
    try:
        starts, headings = np.broadcast_arrays(starts, headings)
    except ValueError:
        raise MotesError(
            f"There are {len(starts):,} origins for {len(headings):,} directions."
        ) from None
    return starts, headings


def picture_size(width: object, height: object) -> tuple[int, int]:
    size = whole("width", width, 1, limits.MAX_SIDE), whole("height", height, 1, limits.MAX_SIDE)
    if math.prod(size) > limits.MAX_PIXELS:
        raise MotesError(f"{width} x {height} is over the limit of {limits.MAX_PIXELS:,} pixels.")
    return size
