"""Call chemfiles safely, and turn its frames into tables."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import pandas as pd

from motes.checks import Array
from motes.errors import ignoring, import_extra
from motes.readers.atoms.atom_names import elements_of
from motes.readers.atoms.particles import ANGSTROM, atoms, particles
from motes.readers.cell import Cell
from motes.readers.columns import XYZ
from motes.readers.dataset import Dataset
from motes.readers.streams import library_errors


@contextmanager
def using_chemfiles(format_name: str) -> Iterator[Any]:
    """Import chemfiles for a block, silence its warnings, and translate its errors."""
    chemfiles = import_extra("chemfiles", "md", f"Reading {format_name}")
    with library_errors(format_name), ignoring(chemfiles.misc.ChemfilesWarning):
        # It can warn while it holds the lock that freeing one of its objects needs.
        was_collecting = gc.isenabled()
        gc.disable()
        try:
            yield chemfiles
        finally:
            if was_collecting:
                gc.enable()


def positions_of(frame: Any) -> pd.DataFrame:
    return pd.DataFrame(np.array(frame.positions).reshape(-1, 3), columns=list(XYZ))


def cell_of(frame: Any) -> Cell | None:
    return Cell.stored(np.array(frame.cell.matrix).T.round(9))


def named_atoms(table: pd.DataFrame, **facts: Any) -> Dataset:
    """A table as atoms in ångströms, whose elements are told from `name` and `residue`."""
    symbols = elements_of(table["name"], table["residue"])
    if symbols is None:
        color = "residue" if table["residue"].nunique() > 1 else "name"
        return particles(table, color, unit=ANGSTROM, **facts)
    table.insert(3, "element", symbols)
    return atoms(table, unit=ANGSTROM, **facts)


def topology_of(frame: Any) -> tuple[pd.DataFrame, Any]:
    """The table of a frame's atoms, and its bonds or None."""
    topology, table = frame.topology, positions_of(frame)
    listed = [(atom.name, atom.type, atom.charge) for atom in frame.atoms]
    table[["name", "type", "charge"]] = pd.DataFrame(listed, columns=["name", "type", "charge"])
    residues, numbers = np.full(len(table), "", object), np.zeros(len(table), np.int64)
    for residue in topology.residues:
        members = np.array(list(residue.atoms), np.int64)
        residues[members], numbers[members] = residue.name, residue.id
    table = table.assign(residue=residues, residue_number=numbers, id=np.arange(len(table)) + 1)
    return table, bonds_of(frame)


def bonds_of(frame: Any) -> Array | None:
    bonds = np.array(frame.topology.bonds, np.int64).reshape(-1, 2)
    return bonds if len(bonds) else None
