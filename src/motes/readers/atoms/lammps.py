"""LAMMPS text dumps, in the atom and custom styles."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from motes.checks import Array
from motes.errors import MotesError
from motes.readers import records
from motes.readers.atoms.atom_order import ID, ordered_rows
from motes.readers.atoms.particles import ANGSTROM, atoms, particles
from motes.readers.axes import Axes
from motes.readers.cell import Cell
from motes.readers.columns import XYZ
from motes.readers.dataset import Dataset, Frames, Time
from motes.readers.records import INTEGER, LABEL, NUMBER, Field, LineRun
from motes.readers.streams import open_text

UNITS = {
    "real": ANGSTROM, "metal": ANGSTROM, "nano": "nm", "micro": "µm", "cgs": "cm", "si": "m",
    "electron": "bohr", "lj": "\N{GREEK SMALL LETTER SIGMA}",
}  # fmt: skip
"""The unit of length in each of LAMMPS's styles of units."""

_TIME_UNITS = {
    "real": "fs", "metal": "ps", "nano": "ns", "micro": "µs", "cgs": "s", "si": "s",
    "electron": "fs", "lj": "\N{GREEK SMALL LETTER TAU}",
}  # fmt: skip
_STYLES = ("", "u", "s", "su")
_DTYPES = {
    **dict.fromkeys(["id", "mol", "proc", "procp1", "ix", "iy", "iz"], INTEGER),
    **{axis + style: NUMBER for axis in XYZ for style in _STYLES},
    "radius": NUMBER,
    "diameter": NUMBER,
    "element": LABEL,
    "typelabel": LABEL,
}

Box = tuple[list[str], LineRun]
"""The words after BOX BOUNDS, and the three lines below."""
Order = Callable[[], pd.Index | None]
"""Gives the ids of the first step."""


def frames(path: Path) -> Frames:
    """A dump's steps, each with its atoms in the order that the first one lists them in."""
    order: Order | None = None
    with open_text(path) as stream:
        lines = records.NumberedLines(stream)
        count, box, units = None, None, ""
        facts: dict[str, Any] = {}
        while line := lines.next_filled():
            match line.split():
                case ["ITEM:", "NUMBER", "OF", "ATOMS"]:
                    count = records.point_count(lines.next_filled(), "the number of atoms")
                case ["ITEM:", "BOX", "BOUNDS", *style]:
                    box = style, lines.take(3)
                case ["ITEM:", "ATOMS", *names] if count is not None:
                    block = lines.take(count)
                    lines.mention_surplus(count, due="ITEM:")
                    yield partial(_frame, names, block, box, order, **facts)
                    order = order or cache(partial(_ids, names, block))
                case ["ITEM:", "TIMESTEP"]:
                    step = lines.take(1).lines[0].strip()
                    facts["step"] = int(step) if step.isdecimal() and len(step) < 20 else None
                case ["ITEM:", "UNITS"]:
                    facts["unit"] = UNITS.get(units := lines.take(1).lines[0].strip())
                case ["ITEM:", "TIME"]:
                    time = lines.take(1).lines[0].strip()
                    facts["time"] = Time.written(time, _TIME_UNITS.get(units))
                case _:
                    raise MotesError(
                        f"Line {lines.number:,} has {line[:40]!r} where an ITEM of a dump of "
                        "atoms is due."
                    )


def _ids(names: list[str], block: LineRun) -> pd.Index | None:
    """A step's ids alone, which are far quicker to read than the step."""
    if not block.lines:
        return pd.RangeIndex(0)
    with suppress(ValueError):  # It has none, or a fault that reading the step will name.
        ids = pd.Index(np.loadtxt(block.lines, np.int64, usecols=names.index(ID), ndmin=1))
        return ids if ids.is_unique else None
    return None


def _frame(
    names: list[str], block: LineRun, box: Box | None, order: Order | None, **facts: Any
) -> Dataset:
    if not block.lines:
        return Dataset(pd.DataFrame())
    fields = [
        Field(name, INTEGER if (name, dtype) == ("type", NUMBER) else _DTYPES.get(name, dtype))
        for name, dtype in records.fields_like(names, block.lines[0])
    ]
    columns = records.text_columns(block, fields)
    if order and ID in names:
        rows = ordered_rows(columns[names.index(ID)], order())
        columns = columns if rows is None else [column.take(rows) for column in columns]
    table = records.as_table(columns, fields)
    if "type" in table:
        table["type"] = table["type"].astype("category")
    cell = _cell(box) if box else None
    facts |= {"cell": cell, "coordinates": _coordinates(table, cell)}
    # LAMMPS calls every type C until it is told the elements.
    if "element" in table and not ("type" in table and (table["element"] == "C").all()):
        return atoms(table, **facts)
    return particles(table, next((c for c in ("typelabel", "type") if c in table), None), **facts)


def _coordinates(table: pd.DataFrame, cell: Cell | None) -> Axes | None:
    """The position's columns. An axis that is scaled to the box gains one of lengths."""
    shared = [style for style in _STYLES if all(axis + style in table for axis in XYZ)]
    found = [next((a + s for s in [*shared, *_STYLES] if a + s in table), "") for a in XYZ]
    if not all(found[:2]):
        return None
    names = [name for name in found if name]
    scaled = np.array(["s" in name for name in found])
    if not scaled.any():
        return tuple(names)
    if cell is None:
        raise MotesError("Its coordinates are scaled, and it has no BOX BOUNDS to scale them by.")
    given = np.column_stack([table[name] if name else np.zeros(len(table)) for name in found])
    # In a tilted box, a scaled x needs the shares along y and z too, which may be given as lengths.
    to_given = np.where(scaled, np.eye(3), cell.vectors)
    with np.errstate(all="ignore"):
        shares = (given - np.where(scaled, 0, cell.origin)) @ np.linalg.pinv(to_given)
        positions = cell.origin + shares @ cell.vectors
    for axis in np.flatnonzero(scaled):
        table[XYZ[axis]], names[axis] = positions[:, axis], XYZ[axis]
    return tuple(names)


def _cell(box: Box) -> Cell | None:
    style, block = box
    width = 4 if "abc" in style else 3 if "xy" in style else 2
    rows: Array = np.transpose(records.text_columns(block, records.vector("bound", NUMBER, width)))
    faces = [word for word in style if len(word) == 2 and set(word) <= set("pfsm")]
    periodic = [face == "pp" for face in faces] if len(faces) == 3 else [True] * 3
    if width == 4:
        return Cell.stored(rows[:, :3], rows[:, 3], periodic)
    xy, xz, yz = rows[:, 2].tolist() if width == 3 else (0, 0, 0)
    # The bounds of a tilted box are those of the upright box around it.
    with np.errstate(all="ignore"):
        low = rows[:, 0] - [min(0, xy, xz, xy + xz), min(0, yz), 0]
        a, b, c = rows[:, 1] - [max(0, xy, xz, xy + xz), max(0, yz), 0] - low
    return Cell.stored([[a, 0, 0], [xy, b, 0], [xz, yz, c]], low, periodic)
