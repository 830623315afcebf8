"""The one shape that every input takes."""

from collections.abc import Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from motes.errors import MotesError, suggestion
from motes.readers.axes import Axes, find_axes
from motes.readers.columns import INDEX, UNNAMED, listing
from motes.readers.numerals import is_float, is_number_or_missing, to_float
from motes.readers.rgb import find_rgb

Name = str | int


@dataclass(frozen=True, eq=False)
class Dataset:
    """A table of points, and what its source says about how to draw them."""

    table: pd.DataFrame
    """Has unique `str` column names and a `RangeIndex`."""
    kind: Literal["table", "scan", "atoms"] = "table"
    coordinates: Axes | None = None
    """The position's columns, where the format or the basis fixes them."""
    color: str | None = None
    """The column to colour by when the user names none."""
    palettes: Mapping[str, Mapping[Hashable, str]] = field(default_factory=dict)
    """Column -> label -> "#rrggbb"."""
    radii: NDArray[np.float64] | None = None
    """One for each row, in data units."""
    up: str | None = None
    row_labels: pd.Index | None = None
    """The index that a data frame came with."""
    genes: Collection[str] = ()
    """Names that could have been columns, had they been asked for."""

    def column(self, name: Name) -> pd.Series:
        """Return a column by name or by position, or the index that a data frame came with."""
        labels = self.row_labels
        if labels is not None and name not in self.table:
            if name in labels.names:
                return pd.Series(labels.get_level_values(name), name=name)
            if name == INDEX:
                return pd.Series(labels.to_flat_index(), name=name)
        return self.table[self._resolve(name)]

    def axes(self, x: Name | None = None, y: Name | None = None, z: Name | None = None) -> Axes:
        """Check the names that are given, and find the others."""
        given = [None if name is None else self._resolve(name) for name in (x, y, z)]
        return find_axes(self.table, given, self.coordinates)

    def positions(self, axes: Sequence[str]) -> NDArray[np.floating[Any]]:
        """Return (N, 3) positions, with NaN for missing cells. It may be a view of the input."""
        columns = [self.column(name) for name in axes]
        narrow = all(str(column.dtype).lower() == "float32" for column in columns)
        dtype = np.float32 if narrow else np.float64
        names = list(self.table.columns)
        start = names.index(axes[0]) if axes[0] in names else 0
        if names[start : start + 3] == list(axes) and all(c.dtype == dtype for c in columns):
            return self.table.iloc[:, start : start + 3].to_numpy()
        return np.column_stack([_numbers(c).to_numpy(dtype, na_value=np.nan) for c in columns])

    def rgb(self) -> NDArray[np.float32] | None:
        """Return the data's own colours as (N, 3) sRGB in 0..1, or None if it has none."""
        columns = find_rgb(self.table)
        return columns.decode(self.table) if columns else None

    def _resolve(self, name: Name) -> str:
        if not isinstance(name, str | int | np.integer):
            raise MotesError(f"A column is picked by its name, not by a {type(name).__name__}.")
        names, text = list(self.table.columns), str(name)
        if text in names:
            return text
        if text in UNNAMED and INDEX in names:
            return INDEX
        if text.isdecimal() and int(text) < len(names):
            return names[int(text)]
        hint = suggestion(text, [*names, *self.genes]) or f" The columns are {listing(names)}."
        raise MotesError(f"There is no column {name!r}.{hint}")


def _numbers(column: pd.Series) -> pd.Series:
    if column.dtype.kind in "biuf":
        return column
    if column.dtype.kind in "mMc":
        raise MotesError(f"Column {column.name!r} holds {column.dtype}, which is no coordinate.")
    cells = column.dropna().astype(str).str.strip()
    cells = cells[cells != ""]
    refused = cells[~cells.map(is_float).astype(bool)]
    if refused.empty:
        return cells.map(to_float).reindex(column.index)
    # One word keeps a whole column of decimal commas as text. Blame the word.
    words = (row for row, cell in refused.items() if not is_number_or_missing(cell))
    row = next(words, refused.index[0])
    raise MotesError(
        f"Column {column.name!r} has {refused.to_dict()[row][:40]!r} in row {row} "
        "(counting from 0), where a coordinate needs a number."
    )
