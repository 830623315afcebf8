"""GROMACS's GRO files. Their nanometres become ångströms, as in every other molecular format."""

import re
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from motes.errors import MotesError
from motes.readers import records
from motes.readers.atoms.by_chemfiles import cell_of, named_atoms, positions_of, using_chemfiles
from motes.readers.columns import labels_of
from motes.readers.dataset import Dataset, Frames, Time
from motes.readers.streams import open_text

_TIME = re.compile(r"(?<!\S)t= *(\S+)")


def frames(path: Path) -> Frames:
    with open_text(path) as stream:
        lines = records.NumberedLines(stream)
        title = lines.take(1).lines[0]
        while first := lines.next_filled():
            count = records.point_count(first, f"the number of atoms on line {lines.number:,}")
            *rows, box = lines.take(count + 1).lines
            yield partial(_frame, title, rows, box)
            title = lines.next_line()
        if title.strip("\x1a \t\n"):
            raise MotesError("It is cut short: a title has no atoms after it.")


def _frame(title: str, rows: list[str], box: str) -> Dataset:
    if not rows:
        return Dataset(pd.DataFrame())
    if len(box.split()) not in (3, 9):
        raise MotesError(f"It has {box.strip()[:40]!r} where its box is due.")
    # The decimals may be any number, and the gap between two points is the width of a column.
    width = np.diff([place for place, mark in enumerate(rows[0][20:]) if mark == "."][:2])
    content = f"\n{len(rows)}\n{''.join(_narrowed(rows, width))}{box.strip()}\n".encode()
    with using_chemfiles("GRO") as chemfiles:
        frame = chemfiles.MemoryTrajectory(content, format="GRO").read()
        table, cell = positions_of(frame), cell_of(frame)
        # chemfiles takes twenty times as long to hand over names, and merges residues whose
        # numbers have wrapped round.
        labels = np.array(rows, "S15").view("S5").reshape(-1, 3)
        numbers = labels[:, 0].astype(np.int64)
    names, residues = labels_of(labels[:, 2]), labels_of(labels[:, 1])
    time = Time.written(stated[1], "ps") if (stated := _TIME.search(title)) else None
    return named_atoms(
        table.assign(name=names, residue=residues, residue_number=numbers), cell=cell, time=time
    )


def _narrowed(rows: list[str], width: np.ndarray) -> list[str]:
    """Cut coordinates to eight characters, the only width that chemfiles knows."""
    if width.size == 0 or (step := int(width[0])) <= 8:
        return rows
    starts = range(20, 20 + 3 * step, step)
    return [
        row[:20] + "".join(row[at:][:step].strip()[:8].rjust(8) for at in starts) + "\n"
        for row in rows
    ]
