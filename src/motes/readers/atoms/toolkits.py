"""Atoms in the objects of ASE and MDAnalysis, neither of which is imported here."""

from typing import Any

import numpy as np

from motes.errors import MotesError
from motes.readers import graphs
from motes.readers.atoms.by_chemfiles import named_atoms
from motes.readers.atoms.particles import ANGSTROM, atoms, particles
from motes.readers.cell import Cell
from motes.readers.columns import XYZ, named_columns, spread
from motes.readers.dataset import Dataset
from motes.readers.elements import symbol_of

# A column, and what MDAnalysis calls it.
_ATOM_COLUMNS = {
    "name": "names", "type": "types", "residue": "resnames", "residue_number": "resids",
    "segment": "segids", "chain": "chainIDs", "mass": "masses", "charge": "charges",
    "b_factor": "tempfactors",
}  # fmt: skip


def from_ase(system: Any) -> Dataset:
    columns = {
        **named_columns(XYZ, system.positions),
        "element": np.array(system.get_chemical_symbols(), object),
    }
    results = getattr(system.calc, "results", {})
    for name, values in {**results, **system.arrays}.items():
        per_atom = np.ndim(values) in (1, 2) and len(values) == len(system)
        if per_atom and name not in ("positions", "numbers", "stress", "dipole"):
            columns.setdefault(name, np.asarray(values))
    cell = Cell.stored(system.cell[:], system.get_celldisp().ravel(), system.pbc)
    return atoms(spread(columns), unit=ANGSTROM, cell=cell)


def from_mdanalysis(selection: Any) -> Dataset:
    """The atoms of a universe or a group, at the trajectory's present frame."""
    group = selection.atoms
    if not hasattr(group, "positions"):
        raise MotesError("These atoms have no positions. Load a trajectory into their Universe.")
    columns = {
        name: getattr(group, key) for name, key in _ATOM_COLUMNS.items() if hasattr(group, key)
    }
    table = spread({**named_columns(XYZ, group.positions), "id": group.indices, **columns})
    box = group.ts.triclinic_dimensions
    facts: dict[str, Any] = {"cell": None if box is None else Cell.stored(box)}
    if hasattr(group, "bonds") and len(every := group.universe.bonds.indices):
        pairs = graphs.among(every, group.indices, len(group.universe.atoms))
        # From a PDB file it has only the CONECT records, which leave most atoms out.
        is_whole = 2 * len(np.unique(every)) > len(group.universe.atoms)
        facts["bonds" if is_whole else "partial_bonds"] = pairs
    if hasattr(group, "elements") and all(map(symbol_of, set(group.elements))):
        return atoms(table.assign(element=group.elements), unit=ANGSTROM, **facts)
    if "name" in table:
        return named_atoms(table if "residue" in table else table.assign(residue=""), **facts)
    return particles(table, "type" if "type" in table else None, **facts)
