"""From a plot's options to what it asks of its source."""

from typing import Any

import numpy as np

from motes.data.query import Query
from motes.plot.arguments import is_word
from motes.plot.coloring import HEIGHT, is_color
from motes.plot.options import Names, Options, declarations


def query_of(options: Options) -> Query:
    """`options` have been checked."""
    required: list[Any] = []
    optional: list[Any] = []
    per_row = []
    for name, _, declared in declarations(type(options)):
        value, kind = getattr(options, name), declared.names
        if value is None or kind in (Names.NOTHING, Names.AXIS):
            continue
        if _is_per_row(value, kind):
            per_row.append(name)
        elif kind is Names.COLUMNS:
            required += value
        elif kind is Names.COLUMN and isinstance(value, str) and not is_word(value, "auto"):
            required.append(value)
        elif kind is Names.COLUMN_OR_COLOR and isinstance(value, list | tuple):
            optional += [each for each in value if isinstance(each, str)]
        elif kind is Names.COLUMN_OR_COLOR and isinstance(value, str | int | np.integer):
            is_paint = isinstance(value, str) and (value == HEIGHT or is_color(value))
            (optional if is_paint else required).append(value)
    return Query(
        axes=(options.x, options.y, options.z),
        required=tuple(required),
        optional=tuple(optional),
        any_column=options.color is None,
        per_row=tuple(per_row),
        frame=options.frame,
        basis=options.basis,
        numbers_are_labels=options.palette is not None or options.order is not None,
        up=options.up if isinstance(options.up, tuple) else None,
    )


def _is_per_row(value: Any, kind: Names) -> bool:
    is_sequence = isinstance(value, list | tuple) or len(getattr(value, "shape", ())) > 0
    if not is_sequence or kind is Names.COLUMNS:
        return False
    if kind is Names.LABELS:
        first = value[0] if isinstance(value, list | tuple) and len(value) > 4 else None
        return "bool" in str(getattr(value, "dtype", type(first))).lower()
    # A colour has up to four numbers. A lazy array does not know its length.
    if kind is Names.COLUMN_OR_COLOR and isinstance(value, list | tuple | np.ndarray):
        return np.size(np.asarray(value[:5], object)) > 4
    return True
