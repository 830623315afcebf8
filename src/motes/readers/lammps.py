"""LAMMPS text dumps, in the atom and custom styles."""

from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from motes.errors import MotesError
from motes.readers import records
from motes.readers.atoms import atoms, particles
from motes.readers.columns import XYZ
from motes.readers.dataset import Dataset
from motes.readers.files import Frames
from motes.readers.records import INTEGER, LABEL, NUMBER, Block, Field
from motes.readers.streams import open_text

_DTYPES = {
    **dict.fromkeys(["id", "mol", "proc", "procp1", "ix", "iy", "iz"], INTEGER),
    **{axis + style: NUMBER for axis in XYZ for style in ("", "u", "s", "su")},
    "radius": NUMBER,
    "diameter": NUMBER,
    "element": LABEL,
    "typelabel": LABEL,
}

Box = tuple[list[str], Block]
"""The words after BOX BOUNDS, and the three lines below."""


def frames(path: Path) -> Frames:
    with open_text(path) as stream:
        lines = records.Lines(stream)
        count, box = None, None
        while line := lines.next_filled():
            match line.split():
                case ["ITEM:", "NUMBER", "OF", "ATOMS"]:
                    count = records.point_count(lines.next_filled(), "the number of atoms")
                case ["ITEM:", "BOX", "BOUNDS", *style]:
                    box = style, lines.take(3)
                case ["ITEM:", "ATOMS", *names] if count is not None:
                    block = lines.take(count)
                    lines.mention_surplus(count, due="ITEM:")
                    yield partial(_frame, names, block, box)
                case ["ITEM:", "TIMESTEP" | "TIME" | "UNITS"]:
                    lines.take(1)
                case _:
                    raise MotesError(
                        f"Line {lines.number:,} has {line[:40]!r} where an ITEM of a dump of "
                        "atoms is due."
                    )


def _frame(names: list[str], block: Block, box: Box | None) -> Dataset:
    if not block.lines:
        return Dataset(pd.DataFrame())
    fields = [
        Field(name, INTEGER if (name, dtype) == ("type", NUMBER) else _DTYPES.get(name, dtype))
        for name, dtype in records.fields_like(names, block.lines[0])
    ]
    table = records.text_rows(block, fields)
    if "type" in table:
        table["type"] = table["type"].astype("category")
    style = next((s for s in ("", "u", "s", "su") if all(a + s in table for a in XYZ)), None)
    x, y, z = (axis + (style or "") for axis in XYZ)
    if style in ("s", "su"):
        origin, edges = _cell(box)
        with np.errstate(all="ignore"):
            table[list(XYZ)] = origin + table[[x, y, z]].to_numpy() @ edges
        x, y, z = XYZ
    return replace(_colored(table), coordinates=None if style is None else (x, y, z))


def _colored(table: pd.DataFrame) -> Dataset:
    # LAMMPS calls every type C until it is told the elements.
    if "element" in table and not ("type" in table and (table["element"] == "C").all()):
        return atoms(table)
    return particles(table, next((c for c in ("typelabel", "type") if c in table), None))


def _cell(box: Box | None) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Return the box's corner, and its three edges as rows."""
    if box is None:
        raise MotesError("Its coordinates are scaled, and it has no BOX BOUNDS to scale them by.")
    style, block = box
    width = 4 if "abc" in style else 3 if "xy" in style else 2
    rows = records.text_rows(block, records.vector("bound", NUMBER, width)).to_numpy()
    if width == 4:
        return rows[:, 3], rows[:, :3]
    xy, xz, yz = rows[:, 2].tolist() if width == 3 else (0, 0, 0)
    # The bounds of a tilted box are those of the upright box around it.
    with np.errstate(all="ignore"):
        low = rows[:, 0] - [min(0, xy, xz, xy + xz), min(0, yz), 0]
        a, b, c = rows[:, 1] - [max(0, xy, xz, xy + xz), max(0, yz), 0] - low
    return low, np.array([[a, 0, 0], [xy, b, 0], [xz, yz, c]])
