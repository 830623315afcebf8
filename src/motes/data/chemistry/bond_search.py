"""Bonds between atoms: finding them, and making molecules whole.

`positions` are (N, 3), one for each row of the data set, in its own coordinates. Rows that are not
finite have no bonds.
"""

from collections.abc import Callable

import numpy as np
import pandas as pd

from motes.checks import Array
from motes.data.chemistry.cell_list import Pairs, near_pairs
from motes.data.chemistry.species import BondLengths, species
from motes.errors import notice
from motes.readers import Cell, Dataset
from motes.readers.atoms.particles import ANGSTROM_IN
from motes.readers.atoms.periodic import centred, join_molecules, lattice
from motes.readers.elements import COVALENT_RADII, METALS, symbol_of

# In ångströms: how much longer than its covalent radii a bond may be, and the shortest there is.
_SLACK, _SHORTEST = 0.4, 0.4
# In typical spacings. The first is short of a square's diagonal, and the second of water's H to H.
_PACKED_REACH, _CHAIN_REACH = 1.25, 1.45
_PROBES = 64
_IMAGE_FLAGS = ["ix", "iy", "iz"]
# The elements that make anions, from the most electronegative down.
_ANIONS = ("F", "O", "Cl", "N", "Br", "I", "S", "Se")


def find_bonds(dataset: Dataset, positions: Array, cell: Cell | None) -> Array:
    """(M, 2) row numbers from distances, joined with the partial list that the file may have.

    In a small cell, a pair comes once for each image that it bonds to, and an atom may bond to its
    own. `bond_vectors` tells the repeats apart.
    """
    finite = np.asarray(np.isfinite(positions).all(axis=1))
    rows = np.flatnonzero(finite)
    rule = _covalent_bonds if dataset.element else _bead_bonds
    found = np.empty((0, 2), np.int64)
    if len(rows):
        found = rows[rule(dataset if finite.all() else dataset.take(rows), positions[rows], cell)]
    if (listed := dataset.partial_bonds) is not None:
        listed, key = np.sort(listed[finite[listed].all(axis=1)], axis=1), [len(positions), 1]
        found = np.concatenate([found, listed[~np.isin(listed @ key, found @ key)]])
    ordered: Array = found[np.argsort(found @ [len(positions), 1])]
    return ordered


def bonds_within(
    lengths: BondLengths, dataset: Dataset, positions: Array, cell: Cell | None
) -> Array:
    """Find bonds by their lengths. They join the pairs that `lengths` name, and no others."""
    codes, names = species(dataset)
    longest = np.zeros((len(names), len(names)))
    for *pair, length in lengths:
        one, other = ([label in own for own in names] for label in pair)
        longest[np.ix_(one, other)] = longest[np.ix_(other, one)] = length
    rows = np.flatnonzero(np.isfinite(positions).all(axis=1) & (longest.max(axis=1)[codes] > 0))
    if len(rows) == 0:
        return np.empty((0, 2), np.int64)
    codes, variants = codes[rows], _variants(dataset)[rows]

    def are_bonded(pairs: Pairs) -> Array:
        one, other, distance = pairs
        fits = (distance > 0) & (distance <= longest[codes[one], codes[other]])
        return np.asarray(fits & ~_are_rivals(variants[one], variants[other]))

    found = _search(positions[rows], longest.max(), cell, are_bonded)
    return np.asarray(rows[np.column_stack(found[:2])])


def unwrap(dataset: Dataset, positions: Array, cell: Cell | None) -> Array:
    """Positions in which no molecule is cut by the cell, and each has its middle inside it.

    A network that runs on from cell to cell, as a crystal does, stays as it is.
    """
    if cell is None or not any(cell.periodic):
        return positions
    molecules, whole = _molecules(dataset, mention=True), _by_flags(dataset, positions, cell)
    endless = np.zeros(len(positions), bool)
    if not _flags(dataset).any() and not all(_is_unwrapped(axis, dataset) for axis in "xyz"):
        bonds = find_bonds(dataset, positions, cell) if dataset.bonds is None else dataset.bonds
        molecules, moves, endless = join_molecules(positions, bonds, cell)
        whole = positions + moves
    elif molecules is None and dataset.bonds is not None:
        molecules = join_molecules(positions, dataset.bonds, cell)[0]
    if molecules is not None:
        whole = centred(whole, molecules, cell)
    return np.where(endless[:, None], positions, whole)


def _flags(dataset: Dataset) -> Array:
    """How many times each atom has gone through the walls, if the file says."""
    has_flags = all(name in dataset.table for name in _IMAGE_FLAGS)
    return dataset.table[_IMAGE_FLAGS].fillna(0).to_numpy(np.float64) if has_flags else np.zeros(3)


def _by_flags(dataset: Dataset, positions: Array, cell: Cell) -> Array:
    is_wrapped = [not _is_unwrapped(axis, dataset) for axis in "xyz"]
    return np.asarray(positions + (_flags(dataset) * is_wrapped) @ cell.vectors)


def _is_unwrapped(axis: str, dataset: Dataset) -> bool:
    """Whether LAMMPS has applied an axis's image flags, and so calls it xu or xsu."""
    only_scaled = f"{axis}su" in dataset.table and f"{axis}s" not in dataset.table
    return only_scaled or f"{axis}u" in (dataset.coordinates or ())


def _covalent_bonds(dataset: Dataset, positions: Array, cell: Cell | None) -> Array:
    codes, labels = pd.factorize(dataset.table[dataset.element], use_na_sentinel=False)
    symbols = [symbol_of(str(label)) for label in labels]
    angstrom = ANGSTROM_IN.get(dataset.unit, 1.0)
    radii = np.array([COVALENT_RADII.get(symbol, -np.inf) + _SLACK / 2 for symbol in symbols])
    radii = angstrom * radii[codes]
    variants = _variants(dataset)

    def are_bonded(pairs: Pairs) -> Array:
        one, other, distance = pairs
        fits = (distance > _SHORTEST * angstrom) & (distance <= radii[one] + radii[other])
        return np.asarray(fits & ~_are_rivals(variants[one], variants[other]))

    found = _search(positions, 2 * radii.max(initial=angstrom * _SHORTEST), cell, are_bonded)
    bonds = np.column_stack(found[:2])
    return np.asarray(bonds[~_join_cations(bonds, found.distance, symbols, codes)])


def _variants(dataset: Dataset) -> Array:
    """A number for each alternative position of a disordered group, and -1 for other atoms."""
    alternatives = dataset.table.get("altloc", pd.Series("", dataset.table.index))
    return pd.factorize(alternatives.mask(alternatives == ""))[0]


def _are_rivals(one: Array, other: Array) -> Array:
    """Two variants overlap, and are never there together."""
    return np.asarray((one != other) & (one >= 0) & (other >= 0))


def _join_cations(bonds: Array, lengths: Array, symbols: list[str], codes: Array) -> Array:
    """Which bonds are between cations. Those are far smaller than their atoms, and do not bond.

    A metal is one if it bonds to a non-metal. So is the middle of a group such as SiO4 or CO3, and
    the H of a hydroxide, to a metal that is nearer to an anion. A carbonyl's C is not.
    """
    is_metal = np.array([symbol in METALS for symbol in symbols])[codes]
    if not is_metal.any():
        return np.zeros(len(bonds), bool)
    ranks = np.array([(*_ANIONS, symbol).index(symbol) for symbol in symbols])[codes]
    is_hydrogen = np.array([symbol == "H" for symbol in symbols])[codes]
    one, other, lengths = bonds.T.ravel(), bonds.T[::-1].ravel(), np.tile(lengths, 2)
    is_cation, to_anion = np.zeros(len(codes), bool), ranks[other] < ranks[one]
    is_cation[one[is_metal[one] & ~is_metal[other]]] = True
    is_middle = ~is_metal & (np.bincount(one[to_anion], minlength=len(codes)) + is_hydrogen >= 2)
    nearest = np.full(len(codes), np.inf)
    np.minimum.at(nearest, one[to_anion], lengths[to_anion])
    repels = is_cation[one] & (is_cation[other] | (is_middle[other] & (lengths > nearest[one])))
    return np.asarray(repels.reshape(2, -1).any(axis=0))


def _bead_bonds(dataset: Dataset, positions: Array, cell: Cell | None) -> Array:
    """Bonds between beads that touch.

    In a numbered molecule each bead bonds to one earlier one: to the one before it if that is near,
    which gives a chain, and else to the nearest.
    """
    molecules = _molecules(dataset)
    spacing = _typical_spacing(positions, molecules, cell)
    if not 0 < spacing < np.inf:
        return np.empty((0, 2), np.int64)
    if molecules is None:
        found = _search(positions, _PACKED_REACH * spacing, cell, lambda p: p.distance > 0)
        return np.column_stack(found[:2])

    def are_akin(pairs: Pairs) -> Array:
        return np.asarray(
            (molecules[pairs.first] == molecules[pairs.second]) & (pairs.first != pairs.second)
        )

    found = _search(positions, _CHAIN_REACH * spacing, cell, are_akin)
    bonds = np.column_stack(found[:2])
    ids = dataset.table.get("id", pd.Series(np.arange(len(positions))))
    places = np.argsort(np.lexsort([pd.factorize(ids, sort=True)[0], molecules]))
    earlier, later = np.sort(places[bonds], axis=1).T
    order = np.lexsort([found.distance, later - earlier != 1, later])
    return np.asarray(bonds[order[np.diff(later[order], prepend=-1) != 0]])


def _search(
    positions: Array, reach: float, cell: Cell | None, test: Callable[[Pairs], Array]
) -> Pairs:
    kept = []
    for pairs in near_pairs(positions, reach, cell):
        passed = test(pairs)
        kept.append([part[passed] for part in pairs])
    return Pairs(*map(np.concatenate, zip(*kept, strict=True)))


def _molecules(dataset: Dataset, mention: bool = False) -> Array | None:
    """A number for each row's molecule. LAMMPS gives 0 to the atoms that are in none."""
    name = next((name for name in ("mol", "molecule") if name in dataset.table), None)
    if name is None or (alone := dataset.table[name].fillna(0).to_numpy() == 0).all():
        return None
    molecules = pd.factorize(dataset.table[name])[0]
    scattered = _scattered(dataset, molecules) & ~alone
    if mention and scattered.any():
        notice(
            f"{scattered.sum():,} atoms lie more than half a box from others with the same "
            f"{name!r}, and are taken to be in no molecule."
        )
    return np.where(alone | scattered, -1 - np.arange(len(alone)), molecules)


def _scattered(dataset: Dataset, molecules: Array) -> Array:
    """Which rows share a number with atoms that have drifted apart, as a solvent's may.

    A simulation has no bond that is longer than half its box.
    """
    table, cell, axes = dataset.table, dataset.cell, dataset.coordinates
    if not (cell and axes and all(name in table for name in ["id", *_IMAGE_FLAGS])):
        return np.zeros(len(table), bool)
    order = np.lexsort([table["id"].to_numpy(), molecules])
    whole = pd.DataFrame(_by_flags(dataset, dataset.positions(axes), cell)[order])
    steps = whole.groupby(molecules[order]).diff().pow(2).sum(axis=1, min_count=1) ** 0.5
    usual = steps.groupby(molecules[order]).median().reindex(molecules).to_numpy()
    return np.asarray(usual > np.linalg.norm(lattice(cell), axis=1).min(initial=np.inf) / 2)


def _typical_spacing(positions: Array, molecules: Array | None, cell: Cell | None) -> float:
    """The median distance from a bead to the nearest other one of its molecule."""
    groups = np.zeros(len(positions), int) if molecules is None else molecules
    accompanied = np.flatnonzero(pd.Series(groups).duplicated(keep=False))
    nearest = []
    for probe in accompanied[:: len(accompanied) // _PROBES + 1]:
        others = positions if molecules is None else positions[groups == groups[probe]]
        offsets = others - positions[probe]
        squares = np.einsum("ij,ij->i", offsets, offsets)
        nearest.append(np.sqrt(squares.min(where=squares > 0, initial=np.inf)))
    period = np.linalg.norm(lattice(cell), axis=1).min(initial=np.inf)
    return float(min(np.median(nearest) if nearest else np.inf, period))
