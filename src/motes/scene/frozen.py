"""Help for frozen dataclasses: cleaning their fields, freezing arrays, and keeping results."""

from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np

from motes import checks
from motes.checks import Array

Result = TypeVar("Result")


def settle(instance: object, **fields: object) -> None:
    """Set fields from `__post_init__`."""
    for name, value in fields.items():
        object.__setattr__(instance, name, value)


def frozen_copy(array: Array, dtype: type | None = None) -> Array:
    """A read-only array that later changes to `array` cannot reach. A broadcast stays one.

    What is frozen already is shared, and not copied again.
    """
    rows = checks.compact(array)
    if _is_frozen(array) and rows.flags.c_contiguous and array.dtype == (dtype or array.dtype):
        return array
    return np.broadcast_to(freeze(np.array(rows, dtype=dtype, order="C")), array.shape)


def freeze(array: Array) -> Array:
    """Make read-only an array that nothing else refers to."""
    array.flags.writeable = False
    return array


def _is_frozen(array: Array) -> bool:
    owner = array if array.base is None else array.base
    return isinstance(owner, np.ndarray) and owner.flags.owndata and not owner.flags.writeable


class Memo(dict[object, Any]):
    """What has been worked out from a frozen value, which keeps it. Pickling leaves it behind."""

    def once(self, key: object, work: Callable[[], Result]) -> Result:
        if key not in self:
            self[key] = work()
        result: Result = self[key]
        return result

    def __reduce__(self) -> tuple[Any, ...]:
        return Memo, ()
