"""Bonds in a space that repeats: their shortest images, and the molecules that they join."""

from itertools import product

import numpy as np
import pandas as pd

from motes.checks import Array
from motes.readers.cell import Cell


def lattice(cell: Cell | None) -> Array:
    """The cell's (K, 3) periodic edges, made as short and as square as the same lattice allows."""
    if cell is None:
        return np.empty((0, 3))
    edges: Array = cell.vectors[list(cell.periodic)]
    shortened = True
    while shortened:
        shortened = False
        for i, j in product(range(len(edges)), repeat=2):
            share = edges[i] @ edges[j] / (edges[j] @ edges[j])
            if i != j and abs(share) > 0.5 + 1e-9:
                edges[i] -= round(share) * edges[j]
                shortened = True
    return edges


def bond_vectors(positions: Array, bonds: Array, cell: Cell | None) -> Array:
    """(M, 3) from each bond's first atom to the nearest image of its second.

    A bond is drawn as two halves: from its first atom along half of this, and from its second
    against it. The repeats of a pair get its next nearest images in turn.
    """
    vectors: Array = positions[bonds[:, 1]].astype(np.float64) - positions[bonds[:, 0]]
    edges = lattice(cell)
    if len(edges) == 0 or len(bonds) == 0:
        return vectors
    dual = np.linalg.pinv(edges)
    vectors -= np.round(vectors @ dual) @ edges
    keys = pd.Series(bonds @ [len(positions), 1])
    turns = keys.groupby(keys).cumcount().to_numpy()
    own = bonds[:, 0] == bonds[:, 1]
    # What is shorter than half the cell's least width is the nearest image for certain. At just
    # half there are two, and the repeats of a pair must all rank them alike.
    long = np.linalg.norm(vectors, axis=1) * np.linalg.norm(dual, axis=0).max() > 0.499
    doubtful = np.flatnonzero(long | own | (turns > 0))
    shifts = np.array(list(product(range(-3, 4), repeat=len(edges)))) @ edges
    for batch in np.array_split(doubtful, len(doubtful) // 4096 + 1):
        lengths = 2 * vectors[batch] @ shifts.T + (shifts**2).sum(axis=1)
        lengths = (lengths / (edges**2).sum()).round(9)
        lengths[own[batch], : len(shifts) // 2 + 1] = np.inf  # Opposite images are one bond.
        ranked = np.argsort(lengths, axis=1, kind="stable")
        vectors[batch] += shifts[ranked[np.arange(len(batch)), turns[batch] % len(shifts)]]
    return vectors


def join_molecules(positions: Array, bonds: Array, cell: Cell) -> tuple[Array, Array, Array]:
    """Each atom's molecule, the move that joins it to that, and whether the molecule is endless.

    This is Shiloach and Vishkin's search for components, by hooking and pointer jumping, in which
    each pointer also carries the move of an atom relative to its parent.
    """
    bonds = bonds[np.isfinite(positions.sum(axis=1))[bonds].all(axis=1)]
    first, second = bonds.T
    jumps = bond_vectors(positions, bonds, cell) - (positions[second] - positions[first])
    roots, moves = np.arange(len(positions)), np.zeros((len(positions), 3))
    while len(apart := np.flatnonzero(roots[first] != roots[second])):
        one, other = roots[first[apart]], roots[second[apart]]
        gaps = jumps[apart] + moves[first[apart]] - moves[second[apart]]
        child, parent = np.maximum(one, other), np.minimum(one, other)
        np.minimum.at(roots, child, parent)
        hooked = roots[child] == parent
        moves[child[hooked]] = np.where((other > one)[:, None], gaps, -gaps)[hooked]
        while (roots[roots] != roots).any():
            moves, roots = moves + moves[roots], roots[roots]
    left = np.linalg.norm(jumps + moves[first] - moves[second], axis=1)
    broken = left > np.linalg.norm(lattice(cell), axis=1).min() / 2
    return roots, moves, np.isin(roots, roots[first[broken]])


def centred(positions: Array, molecules: Array, cell: Cell) -> Array:
    """Move each molecule by whole edges until its middle is inside the cell."""
    middles = pd.DataFrame(cell.fractional(positions)).groupby(molecules).transform("mean")
    moved: Array = positions - (np.floor(middles.to_numpy()) * cell.periodic) @ cell.vectors
    return moved
