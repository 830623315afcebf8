"""Find the pairs of points that are near each other, in open or periodic space."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from motes.checks import Array
from motes.errors import MotesError
from motes.readers import Cell
from motes.readers.atoms.periodic import lattice

_PAIRS_AT_ONCE = 2**20
# Past these the points are in another unit than the distance, and nothing sensible would come.
_MOST_CANDIDATES, _MOST_IMAGES = 2_000, 6
_CROWDED = "The atoms are too crowded to find bonds. Are their positions in ångströms?"


class Pairs(NamedTuple):
    """Pairs of points by their places, with the distances between them."""

    first: Array
    second: Array
    distance: Array


def near_pairs(positions: Array, reach: float, cell: Cell | None) -> Iterator[Pairs]:
    """Yield, in batches, each pair of finite (N, 3) positions that are within `reach`.

    `first` is never above `second`. A pair comes once for each periodic image that is in reach.
    """
    points, sources, sides = _with_images(positions.astype(np.float64), reach, cell)
    for one, other in _in_adjacent_bins(points, reach):
        one, other = np.minimum(one, other), np.maximum(one, other)
        first, second = sources[one], sources[other]
        # A pair across a face is met twice, once from each of its real points.
        once = (sides[other] == 0) | (first < second) | ((first == second) & (sides[other] > 0))
        kept = np.flatnonzero(once & (sides[one] == 0))
        offsets = points[one[kept]] - points[other[kept]]
        distance = np.sqrt(np.einsum("ij,ij->i", offsets, offsets))
        near = distance <= reach
        yield Pairs(first[kept[near]], second[kept[near]], distance[near])


def _with_images(points: Array, reach: float, cell: Cell | None) -> tuple[Array, Array, Array]:
    """Wrap the points, and put after them their images that lie within reach of the cell.

    Also returns each one's source, and its side: 0 for a real point, and opposite signs for
    opposite images.
    """
    sources, sides = np.arange(len(points)), np.zeros(len(points), np.int8)
    edges = lattice(cell)
    if len(edges) == 0:
        return points, sources, sides
    dual = np.linalg.pinv(edges)
    points = points - np.floor(points @ dual) @ edges
    for edge, across in zip(edges, dual.T, strict=True):
        shares, margin = points @ across, reach * np.linalg.norm(across)
        if margin > _MOST_IMAGES:
            raise MotesError(_CROWDED)
        parts = [(points, sources, sides)]
        for step in (sign * n for n in range(1, int(margin) + 2) for sign in (1, -1)):
            near = np.abs(shares + step - 0.5) <= 0.5 + margin
            side = np.full(np.count_nonzero(near), np.sign(step), np.int8)
            parts.append((points[near] + step * edge, sources[near], side))
        points, sources, sides = map(np.concatenate, zip(*parts, strict=True))
    return points, sources, sides


def _in_adjacent_bins(points: Array, size: float) -> Iterator[tuple[Array, Array]]:
    """A cell list: yield each pair of points whose cubic bins are the same, or touch."""
    if len(points) == 0:
        return
    x, y, z = (_bin_numbers(values, size) for values in points.T)
    row, layer = z.max() + 2, (z.max() + 2) * (y.max() + 2)
    keys = x * layer + y * row + z
    order = np.argsort(keys)
    keys = keys[order]
    # Three bins in a row along z are one run of the sorted points. Five runs are half the shell.
    for offset in (0, row, layer - row, layer, layer + row):
        starts = np.searchsorted(keys, keys + offset - 1) if offset else np.arange(len(keys)) + 1
        counts = np.searchsorted(keys, keys + offset + 1, side="right") - starts
        ends = np.cumsum(counts)
        if ends[-1] > _MOST_CANDIDATES * len(keys):
            raise MotesError(_CROWDED)
        cuts = np.searchsorted(ends, np.arange(_PAIRS_AT_ONCE, ends[-1], _PAIRS_AT_ONCE))
        for batch in np.split(np.arange(len(keys)), cuts):
            count = counts[batch]
            others = np.repeat(starts[batch] - np.cumsum(count) + count, count)
            yield np.repeat(order[batch], count), order[others + np.arange(len(others))]


def _bin_numbers(values: Array, size: float) -> Array:
    """Each value's bin, from 1. Gaps are closed, so that an outlier overflows nothing."""
    bins = np.floor((values - values.min()) / size)
    if bins.max() < 2**20:
        return np.asarray(bins + 1, np.int64)
    filled, places = np.unique(np.floor(values / size), return_inverse=True)
    numbers: Array = np.cumsum(np.diff(filled, prepend=-np.inf).clip(1, 2).astype(np.int64))[places]
    return numbers
