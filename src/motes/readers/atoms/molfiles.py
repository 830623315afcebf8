"""Small molecules in SDF, MOL and MOL2 files. Each molecule of a file is a frame."""

import re
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from motes.errors import MotesError
from motes.readers.atoms.by_chemfiles import (
    bonds_of,
    cell_of,
    named_atoms,
    positions_of,
    using_chemfiles,
)
from motes.readers.atoms.particles import ANGSTROM, atoms
from motes.readers.dataset import Dataset, Frames
from motes.readers.elements import RADII
from motes.readers.streams import read_text, suffix_of

_MOLECULE = "@<TRIPOS>MOLECULE"
_OPTIONAL_CELLS = ["1", "UNL", "0"]  # an atom's residue, by number and by name, and its charge


def frames(path: Path) -> Frames:
    text = read_text(path)
    if suffix_of(path) == ".mol2":
        yield from (partial(_mol2, record) for record in text.split(_MOLECULE)[1:])
    else:
        records = re.split(r"(?m)^\$\$\$\$.*\n?", text)
        yield from (partial(_sdf, record) for record in records if record.strip())


def _sdf(record: str) -> Dataset:
    if "V3000" in "".join(record.split("\n", 4)[3:4]):
        raise MotesError("It is a V3000 molfile, which chemfiles cannot read. Save it as V2000.")
    table, end, _ = record.partition("\nM  END")
    if not end:
        raise MotesError('It is cut short, or is no molfile: a molecule has no line "M  END".')
    content = f"{table}{end}\n$$$$\n".encode()
    with using_chemfiles("SDF") as chemfiles:
        frame = chemfiles.MemoryTrajectory(content, format="SDF").read()
        columns = {"element": [atom.type for atom in frame.atoms]}
        found = positions_of(frame).assign(**columns, id=np.arange(len(frame.atoms)) + 1)
        return atoms(found, unit=ANGSTROM, bonds=bonds_of(frame))


def _mol2(record: str) -> Dataset:
    content, rows = _checked(record)
    with using_chemfiles("MOL2") as chemfiles:
        frame = chemfiles.MemoryTrajectory(content, format="MOL2").read()
        facts: dict[str, Any] = {"bonds": bonds_of(frame), "cell": cell_of(frame)}
        # chemfiles is slow to hand over labels, and replaces a type that it does not know.
        _, names, _, _, _, types, numbers, residues, charges = zip(*rows, strict=True)
        table = positions_of(frame).assign(
            name=names,
            type=types,
            charge=np.array(charges, np.float64),
            residue=residues,
            residue_number=np.array(numbers, np.int64),
            id=np.arange(len(rows)) + 1,
        )
    # Sybyl's types start with the element, as in C.ar. A force field's, such as ca, do not.
    symbols = table["type"].map({kind: kind.partition(".")[0] for kind in set(types)})
    if not symbols.isin([*RADII, "Du", "LP"]).all():
        return named_atoms(table, **facts)
    table.insert(3, "element", symbols)
    return atoms(table, unit=ANGSTROM, **facts)


def _checked(record: str) -> tuple[bytes, list[list[str]]]:
    """A molecule as chemfiles needs it, and its atoms' cells.

    chemfiles reads past the end of a short row, takes an atom's number for its place, and needs
    the columns that the format leaves optional.
    """
    head, *parts = re.split(r"(?m)^@<TRIPOS>(\w+).*", re.sub(r"(?m)^#.*\n", "", record))
    sections = {
        name: list(filter(None, map(str.split, body.split("\n"))))
        for name, body in zip(parts[::2], parts[1::2], strict=True)
    }
    rows, bonds, box = (sections.get(name, []) for name in ("ATOM", "BOND", "CRYSIN"))
    counts = re.match(r".*\n.*\n[ \t]*([0-9]{1,18})[ \t]*([0-9]{0,18})", head)
    if not counts or not rows or int(counts[1]) != len(rows) or int(counts[2] or 0) > len(bonds):
        raise MotesError("It is cut short or damaged: it lacks atoms or bonds that it counts.")
    places = {row[0]: str(place) for place, row in enumerate(rows, start=1)}
    short = [row for row in rows + box[:1] if len(row) < 6]
    for row in short + [row for row in bonds if len(row) < 4 or not set(row[1:3]) <= places.keys()]:
        raise MotesError(f"It is cut short or damaged, at the row {' '.join(row)[:60]!r}.")
    rows = [(row + _OPTIONAL_CELLS[len(row) - 6 :])[:9] for row in rows]
    lines = [
        *(_MOLECULE, "", f"{len(rows)} {len(bonds)}", "SMALL", "USER_CHARGES", "@<TRIPOS>ATOM"),
        *map(" ".join, rows),
        "@<TRIPOS>BOND",
        *(f"{row[0]} {places[row[1]]} {places[row[2]]} {row[3]}" for row in bonds),
        *(f"@<TRIPOS>CRYSIN\n{' '.join(row)}" for row in box[:1]),
    ]
    return "\n".join([*lines, ""]).encode(), rows
