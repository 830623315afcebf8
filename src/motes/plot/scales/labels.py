"""What a figure calls its columns and their values."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from motes.checks import Array
from motes.data.chemistry.molecules import has_own_axes
from motes.data.cloud import Cloud
from motes.data.selection import AXIS_NAMES
from motes.data.values import distinct, label_text
from motes.data.vectors import with_prefix
from motes.errors import MotesError, notice, suggestion
from motes.plot.scales.categories import check_labels
from motes.plot.scales.coloring import HEIGHT
from motes.readers.axes import is_geographic
from motes.readers.units import unit_in, with_unit

MISSING = "missing"
# What `labels` may name besides columns.
_OF_MARKS = "arrows", "vectors", "edge_color", "edge_radius"
_ROLES = (*_OF_MARKS, *AXIS_NAMES, HEIGHT, "color", "size", "text")


@dataclass(frozen=True)
class Labels:
    """New `names` for columns, and for each column, for its `values`. Both go by text.

    A column that is not renamed is shown with its unit, if it is among `units`.
    """

    names: Mapping[str, str] = field(default_factory=dict)
    values: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    units: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def fit(cls, cloud: Cloud, given: Mapping[str, Any] | None, unit: str | None) -> "Labels":
        """The source's names for its codes, and its unit, under what the caller gave."""
        dataset, names = cloud.dataset, {}
        units = {name: own.name for name, own in dataset.units.items()}
        if dataset.unit and has_own_axes(dataset, cloud.axes):
            lengths = [*cloud.axes[2 * bool(dataset.axis_lengths) :], HEIGHT]
            units |= dict.fromkeys(lengths, dataset.unit)
        if unit:
            units |= dict.fromkeys(_lengths(cloud, unit), unit)
        if (upright := cloud.transform.scales[2].unit) and HEIGHT not in dataset.table:
            units[HEIGHT] = upright.name
        values = {
            column: {label_text(code): name for code, name in codes.items()}
            for column, codes in dataset.value_names.items()
        }
        for key, new in (given or {}).items():
            _check(cloud, key, new)
            column = cloud.axes[AXIS_NAMES.index(key)] if _is_axis(cloud, key) else key
            if isinstance(new, Mapping):
                by_code = {label_text(dataset.code(column, old)): new[old] for old in new}
                values[column] = {**values.get(column, {}), **by_code}
            else:
                names[column] = new
        return cls(names, values, units)

    def name(self, column: str, role: str | None = None) -> str:
        """What the figure calls a column.

        `role` is the option that shows the column, by which it can be renamed too.
        """
        own = with_unit(column, self.units.get(column))
        return self.names.get(role or column, self.names.get(column, own))

    def renames(self, column: str) -> bool:
        return column in self.names or column in self.values

    def named_numbers(self, column: str) -> list[tuple[float, str]]:
        """Those of a column's renamed values that are numbers, in order, with their names."""
        named = self.values.get(column, {})
        pairs = zip(_numbers(named).tolist(), named.values(), strict=True)
        return sorted(pair for pair in pairs if np.isfinite(pair[0]))

    def value(self, column: str, label: str | None, role: str | None = None) -> str:
        """What the figure calls a column's value. None is a missing one."""
        renamed = {**self.values.get(column, {}), **self.values.get(role or column, {})}
        label = MISSING if label is None else label
        return renamed.get(label, label.removesuffix(" 00:00:00"))


def _numbers(labels: Iterable[str]) -> Array:
    return np.asarray(pd.to_numeric(list(labels), errors="coerce"), np.float64)


def _lengths(cloud: Cloud, unit: str) -> list[str]:
    """The axes that `unit` is for, and the height if the last is among them."""
    dataset, transform = cloud.dataset, cloud.transform
    stated = [scale.unit.name for scale in transform.scales if scale.unit]
    if stated and unit not in stated:
        raise MotesError(
            f"unit is {unit!r}, and the coordinates are quantities in {stated[0]}.\n"
            "Only a scan's or a table's file is converted. If you have converted a table from "
            "read yourself, clear its attrs."
        )
    if not stated and dataset.unit not in (None, unit) and has_own_axes(dataset, cloud.axes):
        notice(f"The source is in {dataset.unit}. unit calls that {unit}, and converts nothing.")
    is_map = bool(dataset.axis_lengths) or is_geographic(cloud.axes)
    axes = [
        name
        for place, (name, scale) in enumerate(zip(cloud.axes, transform.scales, strict=False))
        if scale.kind == "numbers" and not unit_in(name)
        if (place == 2 if is_map else place != transform.odd_axis)
    ]
    return axes + [HEIGHT] * (cloud.axes[-1] in axes)


def _is_axis(cloud: Cloud, key: str) -> bool:
    """An axis goes by its own column's name first, and else by x, y or z."""
    return key in AXIS_NAMES[: len(cloud.axes)] and key not in cloud.axes


def _check(cloud: Cloud, key: str, new: Any) -> None:
    dataset = cloud.dataset
    if key in _ROLES or key in dataset.genes or with_prefix(dataset, key):
        return
    if not cloud.has_column(key):
        hint = suggestion(key, [*dataset.table, *_ROLES])
        raise MotesError(f"labels: there is no column {key!r}.{hint}")
    if isinstance(new, Mapping):
        asked = [label_text(dataset.code(key, old)) for old in new]
        kinds = dict(zip(cloud.axes, (n.kind for n in cloud.transform.scales), strict=False))
        if kinds.get(key) == "numbers" and not np.isnan(_numbers(asked)).any():
            return  # a tick needs no row
        check_labels(f"labels[{key!r}]", asked, distinct(dataset.column(key))[0])
