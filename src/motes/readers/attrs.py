"""Carry what a source says of its rows in `DataFrame.attrs`, through filtering and sorting.

All of it is plain JSON, so that it also survives a Parquet file. Nothing in it counts rows by
their place: radii are a rule on a column, and bonds name their atoms by the `id` column.
"""

import base64
import zlib
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, replace
from typing import Any

import numpy as np
import pandas as pd

from motes.checks import Array
from motes.errors import MotesError, notice
from motes.readers.axes import usual_axes
from motes.readers.cell import Cell
from motes.readers.dataset import Dataset
from motes.readers.radii import RadiusRule
from motes.readers.units import Unit

KEY = "motes"
ID = "id"
_VERSION = 1
_PLAIN = ("kind", "color", "up", "unit", "element", "step", "thins_out", "is_crystal")
_BY_LABEL = ("palettes", "value_names")
_PAIRS = ("bonds", "partial_bonds")


def with_attrs(dataset: Dataset) -> pd.DataFrame:
    """The table, with the rest of the data set in its attrs."""
    table, cell, rule = dataset.table.copy(deep=False), dataset.cell, dataset.radius_rule
    facts: dict[str, Any] = {name: getattr(dataset, name) for name in _PLAIN}
    for name in _BY_LABEL:
        facts[name] = {
            column: [[_plain(label), text] for label, text in entries.items()]
            for column, entries in getattr(dataset, name).items()
        }
    for name in _PAIRS:
        if (pairs := getattr(dataset, name)) is not None:
            facts[name] = _packed(table[ID].to_numpy()[pairs])
    if cell:
        facts["cell"] = [cell.vectors.tolist(), cell.origin.tolist(), list(cell.periodic)]
    if rule:
        facts["radius_rule"] = asdict(rule) | {"columns": list(rule.columns)}
    facts["coordinates"] = list(dataset.coordinates or ())
    facts["image_axes"] = list(dataset.image_axes or ())
    facts["axis_lengths"] = list(dataset.axis_lengths or ())
    facts["units"] = {
        name: [unit.name, list(map(list, unit.dimension)), unit.scale, unit.offset]
        for name, unit in dataset.units.items()
    }
    facts["embeddings"] = {key: list(names) for key, names in dataset.embeddings.items()}
    if not dataset.coordinates and not usual_axes(table.columns):
        with suppress(MotesError):  # A count of the rows is no longer one once they are filtered.
            facts["guessed"] = list(dataset.axes())
    table.attrs = {KEY: {"version": _VERSION} | {k: v for k, v in facts.items() if _is_stated(v)}}
    return table


def restore(dataset: Dataset, attrs: Mapping[Any, Any]) -> Dataset:
    """Give a table back what `with_attrs` stored, as far as its columns are still there."""
    facts = attrs.get(KEY)
    if facts is None:
        return dataset
    with suppress(AttributeError, KeyError, TypeError, ValueError, zlib.error):
        if facts["version"] == _VERSION:
            return replace(dataset, **_fields(facts, dataset.table))
    notice(f"This version of motes cannot read the table's attrs[{KEY!r}], and passes over them.")
    return dataset


def _fields(facts: Mapping[str, Any], table: pd.DataFrame) -> dict[str, Any]:
    def present(names: Any) -> tuple[str, ...] | None:
        return tuple(names) if names and all(name in table for name in names) else None

    found = {name: facts[name] for name in _PLAIN if name in facts}
    for name in ("color", "element"):
        found[name] = found[name] if found.get(name) in table else None
    for name in _BY_LABEL:
        found[name] = {column: dict(pairs) for column, pairs in facts.get(name, {}).items()}
    found["guessed_axes"] = None if usual_axes(table.columns) else present(facts.get("guessed"))
    found["coordinates"] = present(facts.get("coordinates"))
    found["image_axes"] = present(facts.get("image_axes"))
    found["embeddings"] = {k: tuple(v) for k, v in facts.get("embeddings", {}).items()}
    if "units" in facts:
        found["units"] = {
            name: Unit(symbol, tuple(map(tuple, dimension)), scale, offset)
            for name, (symbol, dimension, scale, offset) in facts["units"].items()
        }
    found["axis_lengths"] = tuple(map(float, facts.get("axis_lengths", ()))) or None
    if rule := facts.get("radius_rule"):
        found["radius_rule"] = RadiusRule(rule["meaning"], tuple(rule["columns"]), rule["scale"])
    if "cell" in facts:
        found["cell"] = Cell(*facts["cell"])
    for name in _PAIRS:
        if name in facts:
            found[name] = _rows_of(_unpacked(facts[name]), table)
    return found


def _rows_of(ids: Array, table: pd.DataFrame) -> Array | None:
    if ID not in table or not table[ID].is_unique:
        notice(f"The file's bonds are left out, for they need a column {ID!r} with no repeats.")
        return None
    rows = pd.Index(table[ID]).get_indexer(pd.Index(ids.ravel())).reshape(-1, 2)
    kept: Array = rows[(rows >= 0).all(axis=1)]
    return kept


def _is_stated(fact: object) -> bool:
    return bool(fact) or type(fact) is int


def _plain(label: object) -> object:
    return label.item() if isinstance(label, np.generic) else label


def _packed(ids: Array) -> str:
    """Ids as one compressed string, for pandas copies attrs deeply at every step."""
    return base64.b64encode(zlib.compress(ids.astype("<i8").tobytes(), 1)).decode()


def _unpacked(text: str) -> Array:
    return np.frombuffer(zlib.decompress(base64.b64decode(text)), "<i8").reshape(-1, 2)
