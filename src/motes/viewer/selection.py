"""The rows that are selected in a figure, and their values in its source."""

from dataclasses import dataclass, field
from functools import reduce

import numpy as np
import pandas as pd

from motes import readers
from motes.checks import Array
from motes.data.roster import point_ids
from motes.plot.layer import DataLayer, Layer
from motes.plot.marks.lines import Lines
from motes.plot.plot import Plot
from motes.readers import Dataset
from motes.viewer import details
from motes.viewer.wire import Message, narrowed


def table_numbers(plot: Plot) -> list[int]:
    """For each panel, the first panel whose first layer is drawn from the same table."""
    layers = [panel.layers[0] for panel in plot.panels]
    numbers: list[int] = []
    for own, layer in enumerate(layers):
        same = (n for n in dict.fromkeys(numbers) if _share_rows(layers[n], layer))
        numbers.append(next(same, own))
    return numbers


def sources_message(plot: Plot) -> list[Message]:
    """For each panel, its table's number, and which layers have a shape for each row."""
    return [
        {
            "table": table,
            "pointLayers": [
                number
                for number, layer in enumerate(panel.layers)
                if not isinstance(layer, DataLayer) or not isinstance(layer.marks[0], Lines)
            ],
        }
        for panel, table in zip(plot.panels, table_numbers(plot), strict=True)
    ]


@dataclass(frozen=True, eq=False)
class SelectedRows:
    """Rows of one table, in the order in which they were picked.

    `rows` are row numbers, or atoms' ids where a trajectory has them. `panels` show that table.
    """

    panels: tuple[int, ...] = (0,)
    rows: Array = field(default_factory=lambda: np.empty(0, int))

    def message(self) -> Message:
        return {"table": self.panels[0], "rows": narrowed(self.rows)}

    def shown_in(self, plot: Plot) -> Array:
        """The row numbers, at the plot's step, of those that it shows."""
        layers, rows = self._layers(plot), self.rows
        if not len(rows):
            return rows
        first = layers[0]
        if isinstance(first, DataLayer):
            ids = point_ids(first.cloud.dataset, first.path)
            rows = rows if ids is None else pd.Index(ids).get_indexer(pd.Index(rows))
        shown = (np.isin(rows, _shown_rows(layer)) for layer in layers)
        return np.asarray(rows[reduce(np.logical_or, shown)])

    def columns(self, plot: Plot) -> list[Message]:
        """Their row numbers, their index if it says more, and every column of the source."""
        rows, columns = self.shown_in(plot), dict[str, pd.Series]()
        for layer in self._layers(plot):
            if isinstance(layer, DataLayer):
                columns |= {n: v for n, v in _source_columns(layer).items() if n not in columns}
        name = "row"
        while name in columns:
            name += "_number"
        stored = (details.stored(n, values.iloc[rows], exact=True) for n, values in columns.items())
        return [{"name": name, "values": narrowed(rows)}, *stored]

    def _layers(self, plot: Plot) -> list[Layer]:
        return [plot.panels[number].layers[0] for number in self.panels]


def _share_rows(one: Layer, other: Layer) -> bool:
    """Figures that were made apart, of one file or one data frame, hold copies of it."""
    if not (isinstance(one, DataLayer) and isinstance(other, DataLayer)):
        return one is other
    ours, theirs = one.cloud.dataset.table, other.cloud.dataset.table
    if ours is theirs:
        return True
    common = list(ours.columns.intersection(theirs.columns))
    return set(one.cloud.axes) <= set(common) and ours[common].equals(theirs[common])


def _shown_rows(layer: Layer) -> Array:
    if isinstance(layer, DataLayer):
        cloud = layer.style.shown(layer.cloud)
        rows, count = cloud.row_numbers(), len(cloud)
    else:
        rows, count = layer.shapes.spheres.rows, len(layer.shapes.spheres)
    return np.arange(count) if rows is None else rows


def _source_columns(layer: DataLayer) -> details.Columns:
    """With a value for every row, drawn or not. Colours that came as an array are among them."""
    dataset, coloring = _as_read(layer), layer.style.coloring
    columns = {str(name): values for name, values in dataset.table.items()}
    index = dataset.row_labels
    if index is not None and not index.equals(pd.RangeIndex(len(index))):
        for number, level in enumerate(index.names):
            name = "index" + f"_{number}" * (index.nlevels > 1) if level is None else str(level)
            columns = {name: pd.Series(index.get_level_values(number))} | columns
    if coloring.scale and coloring.about not in columns:
        for name, values in details.colors_of(layer, layer.cloud).items():
            if (rows := layer.cloud.rows) is not None:
                once = values.set_axis(rows)[~pd.Index(rows).duplicated()]  # a row may have copies
                values = once.reindex(dataset.table.index)
            columns[name] = values
    return columns


def _as_read(layer: DataLayer) -> Dataset:
    """Unwrapping moves atoms, so their file is read again."""
    query = layer.query
    if query.unwrap and layer.path:
        return readers.load(layer.path, **query.reading)
    return layer.cloud.dataset
