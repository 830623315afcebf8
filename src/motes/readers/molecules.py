"""Small molecules in SDF, MOL and MOL2 files. Each molecule of a file is a frame."""

import re
from functools import partial
from pathlib import Path

from motes.errors import MotesError
from motes.readers.atoms import ANGSTROM, atoms
from motes.readers.chemistry import cell_of, named_atoms, topology_of, using_chemfiles
from motes.readers.dataset import Dataset
from motes.readers.elements import RADII
from motes.readers.files import Frames
from motes.readers.formats import suffix_of
from motes.readers.streams import read_text

_MOLECULE = "@<TRIPOS>MOLECULE"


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
        found, bonds = topology_of(chemfiles.MemoryTrajectory(content, format="SDF").read())
    columns = found[["x", "y", "z", "type", "id"]].rename(columns={"type": "element"})
    return atoms(columns, unit=ANGSTROM, bonds=bonds)


def _mol2(record: str) -> Dataset:
    content = f"{_MOLECULE}{record.rstrip()}\n".encode()
    with using_chemfiles("MOL2") as chemfiles:
        frame = chemfiles.MemoryTrajectory(content, format="MOL2").read()
        table, bonds = topology_of(frame)
        facts = {"bonds": bonds, "cell": cell_of(frame)}
        rows = record.partition("@<TRIPOS>ATOM")[2].strip().split("\n")[: len(table)]
        # chemfiles replaces a type that it does not know by a guess from the name.
        table["type"] = [row.split()[5] for row in rows]
        counts = record.split("\n", 3)[2].split()
        if bonds is None and int(counts[1] if counts[1:] else 0):
            raise MotesError("It is cut short: it counts bonds, and lists none.")
    # Sybyl's types start with the element, as in C.ar. A force field's, such as ca, do not.
    symbols = table["type"].str.partition(".")[0]
    if not symbols.isin([*RADII, "Du", "LP"]).all():
        return named_atoms(table, **facts)
    table.insert(3, "element", symbols)
    return atoms(table, unit=ANGSTROM, **facts)
