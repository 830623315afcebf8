"""A ligand's CIF, from the chemical component dictionary or a refinement's monomer library."""

from typing import Any

import numpy as np
import pandas as pd

from motes.errors import MotesError
from motes.readers import graphs
from motes.readers.atoms.particles import ANGSTROM, atoms
from motes.readers.columns import XYZ
from motes.readers.dataset import Dataset

_ATOM = "_chem_comp_atom."
# As measured, which may leave atoms out; as computed; and as a monomer library has them.
_POSITIONS = ("model_Cartn_{}", "pdbx_model_Cartn_{}_ideal", "{}")


def is_component(block: Any) -> bool:
    return any(block.find_values(_ATOM + form.format("x")) for form in _POSITIONS)


def component(gemmi: Any, block: Any) -> Dataset:
    """A ligand's atoms and bonds, at the first set of positions that places the most."""

    def texts(tag: str) -> list[str]:
        return [gemmi.cif.as_string(cell) for cell in block.find_values(tag)]

    found = (block.find(_ATOM, [form.format(axis) for axis in XYZ]) for form in _POSITIONS)
    sets = [np.array([list(map(gemmi.cif.as_number, row)) for row in rows]) for rows in found]
    positions = max(sets, key=lambda each: np.isfinite(each).sum())
    names, symbols = texts(f"{_ATOM}atom_id"), texts(f"{_ATOM}type_symbol")
    if not len(positions) == len(names) == len(symbols) > 0:
        raise MotesError("Its atoms lack names, elements or positions.")
    table = pd.DataFrame(positions, columns=list(XYZ)).assign(
        element=[symbol.capitalize() for symbol in symbols],
        name=names,
        residue=texts(f"{_ATOM}comp_id") or block.name,
        id=np.arange(len(names)) + 1,
    )
    rows = {name: row for row, name in enumerate(names)}
    ends = zip(*(texts(f"_chem_comp_bond.atom_id_{end}") for end in (1, 2)), strict=False)
    pairs = [(rows[one], rows[other]) for one, other in ends if one in rows and other in rows]
    return atoms(table, unit=ANGSTROM, bonds=graphs.undirected(pairs) if pairs else None)
