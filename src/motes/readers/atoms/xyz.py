"""Chemical and extended XYZ. Scanners write bare rows under the same suffix."""

import re
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from pathlib import Path

import numpy as np
import pandas as pd

from motes.errors import MotesError
from motes.readers import records
from motes.readers.atoms.atom_order import in_first_order
from motes.readers.atoms.particles import ANGSTROM, atoms, particles
from motes.readers.cell import Cell
from motes.readers.columns import XYZ, tidy
from motes.readers.dataset import Dataset, Frames, Time
from motes.readers.elements import SYMBOLS
from motes.readers.numerals import is_float, to_float
from motes.readers.options import ReadOptions
from motes.readers.records import INTEGER, LABEL, NUMBER, Field, LineRun
from motes.readers.scans import pts
from motes.readers.streams import check_width, open_text

_PROPERTIES = re.compile(r"""(?<!\S)"?properties"?\s*=\s*["']?([^\s"']+)""", re.IGNORECASE)
_LAMMPS_COMMENT = re.compile(r"\s*Atoms\. Timestep: *([0-9]{1,18})")
_TIME = re.compile(r"""(?i)(?:^|[\s,])"?time"?\s*[=:]\s*"?([^\s",]+)(?: +([fpn]s)\b(?! *=))?""")
_TRUE = ("t", "true", "1")
_TYPES = {"S": LABEL, "R": NUMBER, "I": INTEGER, "L": LABEL}
_POSITION = [Field(name, NUMBER) for name in XYZ]


def frames(path: Path, options: ReadOptions) -> Frames:
    if not _is_chemical(path):
        yield partial(pts.read, path, options)
        return
    options.check_suit(None)
    yield from in_first_order(_listed_frames(path))


def _listed_frames(path: Path) -> Frames:
    with open_text(path) as stream:
        lines = records.NumberedLines(stream)
        while first := lines.next_filled():
            count = records.point_count(first, f"the number of atoms on line {lines.number:,}")
            (comment,) = lines.take(1).lines
            block = lines.take(count)
            lines.mention_surplus(count, due="[0-9]+$")
            yield partial(_frame, comment, block)


def _is_chemical(path: Path) -> bool:
    """Whether a count and a comment start the file. A scan goes straight to its rows."""
    with open_text(path) as stream:
        count = records.NumberedLines(stream).next_filled()
        if not count.isdecimal():
            return False
        rows = [line.split() for line in islice(stream, 2)]
        if not rows or len(rows[0]) < 3 or not all(map(is_float, chain(*rows))):
            return True
        if len(rows) < 2 or len(rows[1]) < 4 or not rows[1][0].isdecimal():
            return False
        if len(rows[0]) != len(rows[1]):
            return True
        # A comment of numbers looks like a row, but makes the frame one line longer than a scan.
        atoms = records.point_count(count, "the number of atoms")
        following = chain(rows, map(str.split, stream))
        last, *after = list(islice(following, atoms, atoms + 2)) or [[]]
        return len(last) >= 4 and all(len(row) <= 1 for row in after)


def _frame(comment: str, block: LineRun) -> Dataset:
    if not block.lines:
        return Dataset(pd.DataFrame())
    declared = _PROPERTIES.search(comment)
    table = _extended(block, declared[1]) if declared else _plain(block)
    of_lammps = _LAMMPS_COMMENT.match(comment)
    step = int(of_lammps[1]) if of_lammps else None
    time = Time.written(*stated.groups()) if (stated := _TIME.search(comment)) else None
    dataset = replace(_colored(table, bool(of_lammps)), cell=_cell(comment), step=step, time=time)
    # The format has ångströms, but LAMMPS writes whatever unit the simulation had.
    return replace(dataset, unit=ANGSTROM) if dataset.element and not of_lammps else dataset


def _cell(comment: str) -> Cell | None:
    def words(key: str) -> list[str]:
        value = re.search(rf"""(?i)(?<!\S)"?{key}"?\s*=\s*(["'{{]|\[+)([^"'}}=]*)""", comment)
        return re.findall(r"[^\s,\[\]]+", value[2]) if value else []

    vectors, origin, periodic = words("lattice")[:9], words("origin")[:3], words("pbc")[:3]
    if not vectors:
        return None
    if len(vectors) < 9 or not all(map(is_float, vectors)):
        raise MotesError("Its Lattice is not nine numbers.")
    has_origin = len(origin) == 3 and all(map(is_float, origin))
    return Cell.stored(
        np.reshape(list(map(to_float, vectors)), (3, 3)),
        list(map(to_float, origin)) if has_origin else (0, 0, 0),
        [word.lower() in _TRUE for word in periodic] if len(periodic) == 3 else [True] * 3,
    )


def _colored(table: pd.DataFrame, of_lammps: bool) -> Dataset:
    if "element" not in table and "Z" in table:
        table["element"] = table["Z"]
    if "element" not in table:
        return particles(table, "type" if "type" in table else None)
    labels = [str(label) for label in table["element"].unique()]
    if all(re.fullmatch("[0-9]{1,9}", label) for label in labels):
        numbers = table["element"].astype(int)
        # Simulations number their types 1, 2, 3, which are not hydrogen, helium and lithium.
        are_types = (of_lammps or numbers.max() <= len(labels)) and "Z" not in table
        if are_types or not numbers.between(1, len(SYMBOLS)).all():
            table["element"] = numbers.astype("category")
            name = "species" if "type" in table else "type"
            table = tidy(table.rename(columns={"element": name}))
            return atoms(table, name)
        table["element"] = [SYMBOLS[number - 1] for number in numbers]
    return atoms(table)


def _plain(block: LineRun) -> pd.DataFrame:
    """Read plain XYZ rows. Further columns, such as velocities, stay if every row has them."""
    first = block.lines[0]
    width = min(map(len, map(str.split, block.lines))) if len(first.split()) > 4 else 4
    further = records.fields_like(map(str, range(width)), first)[4:]
    return records.text_rows(block, [Field("element", LABEL), *_POSITION, *further], ragged=True)


def _extended(block: LineRun, properties: str) -> pd.DataFrame:
    parts = properties.split(":")
    if len(parts) % 3 or not all(kind in _TYPES for kind in parts[1::3]):
        raise MotesError(f"The Properties on line {block.start - 1:,} are not name:type:count.")
    fields: list[Field] = []
    logical: list[int] = []
    for name, kind, count in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        length = records.whole_number(count, f"the number of columns of {name[:40]!r}")
        added = records.vector("element" if name == "species" else name, _TYPES[kind], length)
        if kind == "L":
            logical.extend(range(len(fields), len(fields) + length))
        fields.extend(_POSITION if (name, length) == ("pos", 3) else added)
        check_width(len(fields))
    table = records.text_rows(block, fields)
    for name in table.columns[logical]:
        table[name] = table[name].str.lower().isin(_TRUE)
    return table
