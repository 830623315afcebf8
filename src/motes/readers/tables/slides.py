"""Tissue slides. Their positions are an image's pixels, in which y grows downwards."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import pandas as pd

from motes.readers.axes import Axes
from motes.readers.dataset import Dataset
from motes.readers.radii import RadiusRule

_DIAMETER = "spot_diameter"
_SPOT_COLUMNS = [
    *("barcode", "in_tissue", "array_row", "array_col"),
    *("pxl_row_in_fullres", "pxl_col_in_fullres"),
]
_BARCODE = re.compile(r"[ACGT]{16}-\d+")


def of_spots(table: pd.DataFrame) -> Dataset | None:
    """Recognise Space Ranger's tissue positions, which had no header before version 2."""
    if list(table) == list("012345") and _BARCODE.fullmatch(str(table.iat[0, 0])):
        table = table.set_axis(_SPOT_COLUMNS, axis="columns")
    row, column = _SPOT_COLUMNS[-2:]
    if row not in table or column not in table:
        return None
    return Dataset(table, coordinates=(column, row), image_axes=(column, row))


def as_slide(dataset: Dataset, axes: Axes, libraries: Any) -> Dataset:
    """Mark an AnnData's `axes` as pixels, and size its spots by its `uns["spatial"]`."""
    dataset, diameters = replace(dataset, image_axes=axes[:2]), _diameters(libraries)
    table = dataset.table
    if not diameters or _DIAMETER in table:
        return dataset
    each: Any = min(diameters.values())
    if len(set(diameters.values())) > 1:
        labelled = (table[name].astype(object) for name in table if table[name].dtype.kind == "O")
        each = next((v.map(diameters) for v in labelled if v.isin(diameters).all()), each)
    rule = RadiusRule("length", (_DIAMETER,), 0.5)
    return replace(dataset, table=table.assign(**{_DIAMETER: each}), radius_rule=rule)


def _diameters(libraries: Any) -> dict[str, float]:
    factors = {
        name: entry.get("scalefactors", {})
        for name, entry in (libraries.items() if isinstance(libraries, Mapping) else ())
        if isinstance(entry, Mapping)
    }
    key = "spot_diameter_fullres"
    return {name: float(each[key]) for name, each in factors.items() if each.get(key, 0) > 0}
