"""Crystals: a CIF's cell from its asymmetric unit, and what tells others from simulations."""

from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from motes.checks import Array
from motes.errors import MotesError
from motes.readers.atoms.particles import ANGSTROM, atoms
from motes.readers.atoms.periodic import centred, join_molecules
from motes.readers.cell import Cell
from motes.readers.columns import XYZ
from motes.readers.dataset import Dataset
from motes.readers.elements import COVALENT_RADII
from motes.readers.streams import library_errors

_SHIFTS = np.array(list(product((-1, 0, 1), repeat=3)))
# In ångströms: how far a listed length may be from the true one, and the longest bond to hydrogen.
_ROUNDING, _TO_HYDROGEN = 0.02, 1.3
_LEAST_LISTED = 0.9
# As a share of their covalent radii, atoms that are this far apart do not collide.
_CLEAR = 0.9
# A box with more atoms than this, or with one of these columns, is a simulation's.
_LARGEST_CELL = 200
_OF_SIMULATIONS = ("type", "vx", "ix", "mol")
_SOLVENTS = ("HOH", "SOL", "WAT", "TIP3")


def looks_like_crystal(dataset: Dataset) -> bool:
    """Whether a few atoms in a periodic cell show no sign of a simulation."""
    table, cell = dataset.table, dataset.cell
    if not (dataset.element and cell and any(cell.periodic) and len(table) <= _LARGEST_CELL):
        return False
    is_simulated = dataset.step is not None or any(name in table for name in _OF_SIMULATIONS)
    is_solvated = "residue" in table and table["residue"].isin(_SOLVENTS).any()
    return dataset.unit in (None, ANGSTROM) and not (is_simulated or is_solvated)


def crystal(gemmi: Any, block: Any) -> Dataset:
    """A crystal's unit cell. Atoms lie inside it, unless listed bonds make them molecules."""
    with library_errors("CIF"):
        unit = gemmi.make_small_structure_from_block(block)
        _settle_symmetry(gemmi, block, unit)
        sites = unit.get_all_unit_cell_sites()
        shares = np.array([site.fract.tolist() for site in sites]).reshape(-1, 3).round(9) % 1
        cell = Cell.stored(np.array(unit.cell.orth.mat).T)
        loop = block.find("_geom_bond_", ["atom_site_label_1", "atom_site_label_2", "distance"])
        listed = [(row.str(0), row.str(1), gemmi.cif.as_number(row[2])) for row in loop]
        columns = {
            "element": [site.element.name for site in sites],
            "name": [site.label for site in sites],
            "altloc": [str(site.disorder_group or "") for site in sites],
            "occupancy": [site.occ for site in sites],
        }
    if not sites:
        raise MotesError("It is cut short, or is no CIF file: its list of atoms is not whole.")
    if cell is None or not unit.cell.is_crystal():
        raise MotesError("Its positions are shares of a cell, and it gives no cell.")
    if not (unit.spacegroup or unit.symops) and (unit.spacegroup_hm or "P 1") != "P 1":
        raise MotesError(f"Its space group, {unit.spacegroup_hm[:40]!r}, is none that is known.")
    if not (unit.spacegroup or unit.symops) and unit.spacegroup_number > 1:
        raise MotesError(f"No space group with the number {unit.spacegroup_number} suits its cell.")
    for place in np.flatnonzero(~np.isfinite(shares).all(axis=1))[:1]:
        raise MotesError(
            f"It is cut short or damaged: {sites[place].label[:40]!r} has no position."
        )
    table, positions = pd.DataFrame(columns), shares @ cell.vectors
    if (bonds := _bonds(table, shares, cell, listed)) is not None:
        molecules, moves, endless = join_molecules(positions, bonds, cell)
        whole = centred(positions + moves, molecules, cell)
        positions = np.where(endless[:, None], positions, whole)
        table["id"] = np.arange(1, len(table) + 1)
    table = pd.DataFrame(positions, columns=list(XYZ)).join(table)
    return atoms(table, unit=ANGSTROM, cell=cell, bonds=bonds, is_crystal=True)


def _settle_symmetry(gemmi: Any, block: Any, unit: Any) -> None:
    """Choose among the settings of a space group that is given only by its number or its name.

    The cell's shape tells the axes. Of two origins, the wrong one makes atoms collide.
    """
    named = unit.spacegroup
    if unit.symops or unit.spacegroup_hall or (unit.spacegroup_hm and not named):
        return
    if named and (named.ext != "1" or not unit.spacegroup_hm.rstrip().endswith(named.hm[-1])):
        return
    fitting = [
        group
        for group in gemmi.spacegroup_table()
        if (group.hm == named.hm if named else group.number == unit.spacegroup_number)
        and unit.cell.is_compatible_with_spacegroup(group)
    ]
    origins = [group for group in fitting if group.hm == fitting[0].hm]
    code = gemmi.cif.as_string(block.find_value("_space_group_IT_coordinate_system_code") or "")
    origins = [group for group in origins if group.ext == code[:1].upper()] or origins

    def adopt(group: Any) -> Any:
        unit.spacegroup_hm = group.xhm()
        unit.determine_and_set_spacegroup("H1")
        return unit

    if len(origins) > 1:
        origins.sort(key=lambda group: -_clearance(adopt(group)))
    for group in origins[:1]:
        adopt(group)


def _clearance(unit: Any) -> float:
    """The least distance between two atoms, as a share of their covalent radii, up to `_CLEAR`."""
    sites = [site for site in unit.get_all_unit_cell_sites() if site.occ > 0.99]
    shares = np.array([site.fract.tolist() for site in sites])
    radii = np.array([COVALENT_RADII.get(site.element.name, 1.0) for site in sites])
    least = _CLEAR
    for place in {site.label: place for place, site in enumerate(sites)}.values():
        apart = shares - shares[place]
        lengths = np.linalg.norm((apart - apart.round()) @ np.array(unit.cell.orth.mat).T, axis=1)
        least = np.delete(lengths / (radii + radii[place]), place).min(initial=least)
    return least


def _bonds(
    table: pd.DataFrame, shares: Array, cell: Cell, listed: list[tuple[str, str, float]]
) -> Array | None:
    """Every copy of each listed bond, or None if the list is only a selection.

    Many lists leave out the hydrogens, each of which then goes to the atom beside it.
    """
    is_hydrogen = table["element"].isin(["H", "D"]).to_numpy()
    is_listed = table["name"].isin([label for bond in listed for label in bond[:2]]).to_numpy()
    if is_hydrogen.all() or is_listed[~is_hydrogen].mean() < _LEAST_LISTED:
        return None
    copies = table.groupby("name").indices
    found = [np.empty((0, 5), np.int64)]
    for *labels, length in listed:
        one, other = (np.asarray(copies.get(str(label), ()), np.int64) for label in labels)
        shifts, lengths = _images(shares[one], shares[other], cell)
        i, j, image = np.nonzero(abs(lengths - length) < _ROUNDING)
        found.append(np.column_stack([one[i], other[j], shifts[i, j, image]]))
    heavy = np.flatnonzero(~is_hydrogen)
    for hydrogen in np.flatnonzero(is_hydrogen & ~is_listed):
        shifts, lengths = _images(shares[[hydrogen]], shares[heavy], cell)
        nearest = np.unravel_index(lengths.argmin(), lengths.shape)
        if lengths[nearest] < _TO_HYDROGEN:
            found.append(np.array([[hydrogen, heavy[nearest[1]], *shifts[nearest]]]))
    # A bond may be met from both its ends, and a pair may bond through more than one face.
    rows = np.concatenate(found).tolist()
    distinct = {min((i, j, a, b, c), (j, i, -a, -b, -c)) for i, j, a, b, c in rows}
    return np.array(sorted(distinct), np.int64)[:, :2] if distinct else None


def _images(one: Array, other: Array, cell: Cell) -> tuple[Array, Array]:
    """The shifts (I, J, 27, 3) that bring each of `other` near each of `one`, and the distances."""
    apart = (other - one[:, None])[:, :, None]
    shifts = _SHIFTS - apart.round().astype(np.int64)
    return shifts, np.linalg.norm((apart + shifts) @ cell.vectors, axis=3)
