"""Compare a column with a value or with another column, as suits what the column holds.

A missing value equals nothing but None, and is neither above nor below anything.
"""

import ast
import operator
from collections.abc import Callable, Sequence
from functools import reduce
from typing import Any

import numpy as np
import pandas as pd

from motes.checks import Array
from motes.data.transform import AxisScale
from motes.data.values import factorize, label_codes, label_text, ordered_labels
from motes.errors import MotesError
from motes.readers.numerals import is_float, to_float

Operand = Any  # a column, an array that was worked out from columns, or a literal

COMPARISONS: dict[type[ast.cmpop], Callable[[Any, Any], Any]] = {
    ast.Eq: operator.eq,
    ast.Is: operator.eq,
    ast.NotEq: operator.ne,
    ast.IsNot: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}


def compare(left: Operand, kind: type[ast.cmpop], right: Operand) -> Array:
    test = COMPARISONS[kind]
    if test is operator.ne:
        return ~compare(left, ast.Eq, right)
    if left is None or right is None:
        if test is not operator.eq:
            raise MotesError("where: None has no order. Test for it with == or !=.")
        return np.asarray(pd.isna(right if left is None else left))
    columns = [side for side in (left, right) if isinstance(side, pd.Series)]
    holds = test(*map(_encoding(columns, test is operator.eq), (left, right)))
    return np.asarray(holds.fillna(False) if hasattr(holds, "fillna") else holds, bool)


def is_among(value: Operand, items: Sequence[Operand]) -> Array:
    if isinstance(value, pd.Series) and _holds_labels(value) and all(map(np.isscalar, items)):
        return label_codes(value, list(map(label_text, items))) >= 0
    return reduce(np.logical_or, (compare(value, ast.Eq, item) for item in items), np.array(False))


def is_whole(value: Operand) -> bool:
    """Whether it is one whole number that a column of them could hold."""
    return isinstance(value, int) and -(2**63) <= value < 2**64


def as_floats(value: Operand) -> Any:
    """An operand as floats, so that no power of a whole number can exhaust memory."""
    if isinstance(value, pd.Series):
        if (scale := AxisScale.of(value)).kind != "numbers":
            raise MotesError(f"where: {value.name!r} holds {scale.kind}, and not numbers.")
        return scale.encode(value)
    if isinstance(value, str) and is_float(value):
        return np.float64(to_float(value))
    if value is None or isinstance(value, str):
        raise MotesError(f"where: {value!r} stands where a number should.")
    try:
        return np.asarray(value, np.float64)
    except OverflowError:
        raise MotesError("where holds a number that is too large.") from None


def _holds_labels(column: pd.Series) -> bool:
    return column.dtype.kind == "O" and AxisScale.of(column).kind != "dates" and not _flags(column)


def _flags(column: pd.Series) -> bool:
    return pd.api.types.infer_dtype(column) == "boolean"


def _encoding(columns: list[pd.Series], only_equality: bool) -> Callable[[Operand], Any]:
    """The function that turns both sides of a comparison into numbers."""
    if not columns:
        return as_floats
    first, scale = columns[0], AxisScale.of(columns[0])
    if only_equality and all(map(_holds_labels, columns)):
        labels = [label_text(label) for column in columns for label in factorize(column)[1]]
        scale = AxisScale("categories", tuple(dict.fromkeys(labels)))
    elif _flags(first) or scale.kind == "numbers":
        return lambda side: _as_stored(side, first)
    elif scale.kind == "categories":
        if not getattr(first.dtype, "ordered", False):
            raise MotesError(f"where: {first.name!r} holds labels, which take ==, != and in.")
        scale = AxisScale("categories", tuple(ordered_labels(first)))

    def encode(side: Operand) -> Array:
        if isinstance(side, pd.Series):
            return scale.encode(side)
        numbers = np.array([scale.encode_one(each, "where") for each in np.ravel(side).tolist()])
        if np.isnan(numbers).any() and not (only_equality and scale.kind == "categories"):
            raise MotesError(f"where: {first.name!r} holds {scale.kind}, and {side!r} is not one.")
        return numbers

    return encode


def _as_stored(side: Operand, column: pd.Series) -> Any:
    """Numbers as the column rounds them: 0.1 equals a float32's 0.1, and long IDs stay exact."""
    if isinstance(side, pd.Series):
        if side.dtype.kind in "iu" or side.dtype == np.float32:
            return side.to_numpy() if isinstance(side.dtype, np.dtype) else side.array
        return as_floats(side.astype("Float64") if _flags(side) else side)
    if isinstance(side, str) and not is_float(side):
        raise MotesError(f"where: {column.name!r} holds numbers, and {side!r} is not one.")
    if is_whole(side):
        return side
    number = as_floats(side)
    return float(number) if np.ndim(number) == 0 else number
