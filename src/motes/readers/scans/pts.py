"""Scans as bare rows of text: x y z, then any of intensity, colour and normal."""

import re
from pathlib import Path

import numpy as np
import pandas as pd

from motes.errors import MotesError, notice
from motes.readers.axes import counts_rows
from motes.readers.columns import XYZ, tidy
from motes.readers.dataset import Dataset
from motes.readers.options import ReadOptions
from motes.readers.scans.scan import scan
from motes.readers.streams import check_count, read_text
from motes.readers.tables import delimited

# A PTS file gives the number of points on a line of its own before each scan.
_COUNT = re.compile(r"\n[ \t]*([0-9]{1,18})[ \t]*(?=\n)")


def read(path: Path, options: ReadOptions) -> Dataset:
    text = f"\n{read_text(path, options.encoding)}\n"
    counts = _COUNT.findall(text) if _COUNT.match("\n" + text[:100].lstrip()) else []
    check_count(promised := sum(map(int, counts)))
    table = delimited.parse((_COUNT.sub("\n", text) if counts else text)[1:], options)
    if len(table) < promised:
        raise MotesError(f"It is cut short: it counts {promised:,} points and has {len(table):,}.")
    if counts and len(table) > promised:
        notice(f"The file counts {promised:,} points but has {len(table):,}. All were read.")
    headerless = list(table.columns[:3]) == ["0", "1", "2"]
    if headerless and table["0"].dtype.kind in "iuf":
        counted = table.shape[1] > 3 and counts_rows(table["0"])
        names = _names(table.iloc[:, int(counted) :], path.name.lower())
        table = tidy(table, ["id", *names] if counted else names)
    return scan(table)


def _names(table: pd.DataFrame, file_name: str) -> list[str]:
    """Name a scan's bare columns by their values, for programs differ in their order."""
    names = [*XYZ, *table.columns[3:]]
    unit_colors = ".xyzrgb" in file_name
    if len(names) == 7 and (fourth := _after_colors(table.iloc[:, 3:], ".pts" in file_name)):
        return [*XYZ, "red", "green", "blue", fourth]
    for triple, fits in (
        (["nx", "ny", "nz"], lambda values: not unit_colors and _are_normals(values)),
        (["red", "green", "blue"], _are_colors),
    ):
        for start in reversed(range(3, len(names) - 2)):
            columns = table.iloc[:, start : start + 3]
            free = all(map(str.isdecimal, names[start : start + 3]))
            numeric = all(dtype.kind in "iuf" for dtype in columns.dtypes)
            if free and numeric and fits(columns.to_numpy(float)):
                names[start : start + 3] = triple
                break
    if len(left := [name for name in names if name.isdecimal()]) == 1:
        names[names.index(left[0])] = "intensity"
    return names


def _after_colors(columns: pd.DataFrame, has_intensity_first: bool) -> str | None:
    """The name of the last of four columns, if the colours are the first three."""
    if any(dtype.kind not in "iuf" for dtype in columns.dtypes):
        return None
    values = columns.to_numpy(float)
    if not _are_colors(values) or has_intensity_first:
        return None
    last, top = values[:, 3], values.max()
    if np.ptp(last) == 0 < np.ptp(values[:, :3]) and (last[0] == top or np.ptp(values[:, 2])):
        return "alpha"
    if top in (1, 255, 65_535) and np.mean(last == top) > 0.5:
        return "alpha"
    # The channels of a photograph rise and fall together.
    with np.errstate(all="ignore"):
        alike = abs(np.corrcoef(values.T))[1:3].mean(axis=0) if len(values) > 20 else np.zeros(4)
    return "intensity" if alike[0] > alike[3] + 0.3 else None


def _are_normals(values: np.ndarray) -> bool:
    lengths = np.linalg.norm(values.clip(-2, 2), axis=1)
    return bool(np.mean(abs(lengths - 1) < 0.02) > 0.9)


def _are_colors(values: np.ndarray) -> bool:
    whole = (values == values.round()).all() and values.max() <= 65_535
    return bool(values.min() >= 0 and (whole or values.max() <= 1))
