"""From a plot's options to what it asks of its source."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from motes.data.chemistry.supercell import Supercell
from motes.data.condition import Condition
from motes.data.query import Query
from motes.data.selection import AXIS_NAMES, Selection
from motes.plot.given import Pair, has_rows, is_word
from motes.plot.marks.bonds import bond_lengths
from motes.plot.options import READING, Names, Options, PlotOptions, declarations
from motes.plot.scales.coloring import HEIGHT, is_color, names_in
from motes.readers import Cell, ReadOptions


def query_of(options: PlotOptions) -> Query:
    """The columns, rows and copies that checked `options` call for."""
    required: list[Any] = []
    optional: list[Any] = list(options.labels or ())
    per_row, reading, has_prefix = list[str](), {}, False
    for name, default, declared in declarations(type(options)):
        value, kind = getattr(options, name), declared.names
        if declared.group == READING and value is not None and value != default:
            reading[name] = value
        elif value is None or kind is Names.NOTHING:
            continue
        else:
            for part in value if isinstance(value, Pair) else [value]:
                per_row += [name] * _is_per_row(part, kind)
                for column, must_exist in () if _is_per_row(part, kind) else _named(part, kind):
                    (required if must_exist else optional).append(column)
            has_prefix |= kind is Names.VECTORS and isinstance(value, str)
    ReadOptions(**reading)
    asked = options.where.columns if isinstance(options.where, Condition) else ()
    limits = options.xlim, options.ylim, options.zlim
    by_label = any(isinstance(value, Mapping) for value in (options.radius, options.opacity))
    query = Query(
        axes=(options.x, options.y, options.z),
        required=tuple(required),
        optional=tuple(optional),
        any_column=has_prefix or by_label or not (options.color is not None or options.panels),
        per_row=tuple(dict.fromkeys(per_row)),
        reading=reading,
        selection=Selection(options.where, limits, options.log or "", asked),
        numbers_are_labels=any(
            v is not None for v in (options.palette, options.order, options.facet)
        ),
        up=options.up,
    )
    if not isinstance(options, Options):
        return query
    cell = options.cell if isinstance(options.cell, Cell) else None
    supercell = Supercell(options.repeat, options.polyhedra or (), bond_lengths(options))
    return replace(query, cell=cell, unwrap=options.unwrap, supercell=supercell)


def _named(value: Any, kind: Names) -> list[tuple[Any, bool]]:
    """What may be columns, each with whether it must be one."""
    if kind is Names.CONDITION:
        return [(name, name not in AXIS_NAMES) for name in value.columns]
    if kind is Names.COLUMNS:
        return [(name, name != HEIGHT) for name in value]
    if kind is Names.VECTORS and isinstance(value, tuple):
        return [(name, True) for name in value if isinstance(name, str)]
    if (
        kind in (Names.COLUMN, Names.ERRORS)
        and isinstance(value, str)
        and not is_word(value, "auto")
    ):
        return [(value, True)]
    if kind is Names.COLUMN_OR_COLOR and isinstance(value, list | tuple):
        return [(each, False) for each in value if isinstance(each, str)]
    if kind is Names.COLUMN_OR_COLOR and isinstance(value, str) and "," in value:
        return [(each, False) for each in (value, *names_in(value))]
    if kind is Names.COLUMN_OR_COLOR and isinstance(value, str | int | np.integer):
        return [(value, not (isinstance(value, str) and (value == HEIGHT or is_color(value))))]
    return []


def _is_per_row(value: Any, kind: Names) -> bool:
    if not has_rows(value) or kind is Names.COLUMNS:
        return False
    if kind is Names.VECTORS:
        return not isinstance(value, tuple)
    if kind is Names.LABELS:
        first = value[0] if isinstance(value, list | tuple) and len(value) > 4 else None
        return "bool" in str(getattr(value, "dtype", type(first))).lower()
    # A colour has up to four numbers. A lazy array does not know its length.
    if kind is Names.COLUMN_OR_COLOR and isinstance(value, list | tuple | np.ndarray):
        return np.size(np.asarray(value[:5], object)) > 4
    return True
