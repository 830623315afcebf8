"""The values that are shown for a point under the pointer."""

from typing import Any

import numpy as np
import pandas as pd

from motes.data.cloud import Cloud
from motes.data.values import as_numbers, distinct, label_codes
from motes.plot.guides.legend import OTHER
from motes.plot.layer import DataLayer, Layer
from motes.plot.scales.coloring import HEIGHT
from motes.viewer.annotations import plain
from motes.viewer.wire import Message, narrowed

_MOST_COLUMNS = 12
_LONGEST_TEXT = 200
_COLOR = "colour"  # stands for the name of values that have none
_SHOWN_ERROR = 1e-4  # less than this changes no digit of a card
_EXACT = 2**53  # JavaScript has every whole number below this

Columns = dict[str, pd.Series]


def colors_of(layer: DataLayer, cloud: Cloud) -> Columns:
    """The values that a scale turns into the points' colours, unless they are only heights."""
    coloring = layer.style.coloring
    if coloring.scale and (coloring.about != HEIGHT or HEIGHT in cloud.dataset.table):
        return {coloring.about or _COLOR: coloring.read(cloud)}
    return {}


def asked_for(layer: Layer, cloud: Cloud | None) -> Columns:
    """The colour column and the `hover` columns, which are all that an HTML file holds.

    It works numbers along an axis out from the points' places, but not dates or labels.
    """
    if cloud is None or not isinstance(layer, DataLayer):
        return {}
    columns = colors_of(layer, cloud)
    scales = zip(cloud.axes, cloud.transform.scales, strict=False)
    for name in [*(layer.encodings.hover or ()), *(n for n, s in scales if s.kind != "numbers")]:
        values = cloud.column("hover", name)
        columns[str(values.name)] = values
    return columns


def shown(layer: Layer, cloud: Cloud | None) -> Columns:
    """A card's columns with Python at hand. With no `hover`, they include the table's first."""
    columns = asked_for(layer, cloud)
    if cloud is None or not isinstance(layer, DataLayer) or layer.encodings.hover is not None:
        return columns
    others = [name for name in map(str, cloud.dataset.table) if name not in cloud.axes]
    index = cloud.dataset.row_labels
    labels = ["index"] * (index is not None and not index.equals(pd.RangeIndex(len(index))))
    for name in (labels + others)[: _MOST_COLUMNS - len(cloud.axes)]:
        columns.setdefault(name, cloud.column("hover", name))
    return columns | {name: cloud.column("hover", name) for name in cloud.axes}


def as_labelled(layer: Layer, columns: Columns) -> list[tuple[str, pd.Series]]:
    """The columns under the names that the figure gives them and their values."""
    if not isinstance(layer, DataLayer):
        return list(columns.items())
    style, labels = layer.style, layer.style.labels
    roles = {
        style.sizing.areas and style.sizing.areas.title: "size",
        style.coloring.about or _COLOR: "color",
    }

    def labelled(column: str, values: pd.Series) -> tuple[str, pd.Series]:
        role = roles.get(column)
        name = plain(labels.names.get(role or column, labels.names.get(column, column)))
        # A legend with a highlight calls all the other categories by one name.
        chosen = role == "color" and style.highlight and style.highlight.labels
        chosen = () if column in (layer.encodings.hover or ()) else chosen
        if not (chosen or column in labels.values or role in labels.values):
            return name, values
        found = distinct(values)[0]
        shown = (OTHER if chosen and label not in chosen else label for label in found)
        texts = [plain(labels.value(column, label, role)) for label in shown]
        return name, pd.Series(np.array([*texts, None], object)[label_codes(values, list(found))])

    return [labelled(*column) for column in columns.items()]


def cell(value: Any, longest: int | None = _LONGEST_TEXT) -> float | str | None:
    """A number for the browser to format, text, or None where the value is missing."""
    if pd.api.types.is_scalar(value) and pd.isna(value):
        return None
    number = isinstance(value, int | float | np.integer | np.floating) and type(value) is not bool
    if number and abs(float(value)) < _EXACT:
        return float(value)
    text = value.decode(errors="replace") if isinstance(value, bytes) else str(value)
    return text if text[:longest] == text else f"{text[:longest]}\N{HORIZONTAL ELLIPSIS}"


def stored(name: str, values: pd.Series, exact: bool = False) -> Message:
    """A whole column, as numbers or as codes for `labels`, where 0 is a missing value."""
    if values.dtype.kind in "iuf":
        numbers = as_numbers(values)
        if not (np.abs(numbers, dtype=np.float64) >= _EXACT).any():
            if numbers.dtype.kind != "f":
                return {"name": name, "values": narrowed(numbers)}
            if numbers.dtype == np.float32:
                return {"name": name, "values": numbers}
            single = numbers.astype(np.float32)
            enough = not exact and not (np.abs(single - numbers) > _SHOWN_ERROR).any()
            return {"name": name, "values": single if enough else numbers.astype(np.float64)}
    codes, labels = pd.factorize(values.astype(object).map(lambda value: cell(value, None)))
    return {"name": name, "values": narrowed(codes + 1), "labels": [None, *labels.tolist()]}
