"""Binning shapes into a grid's cells, as whole-number sums that add up in any order."""

import numpy as np

from motes import checks
from motes.checks import Array
from motes.kernels.density import build
from motes.renderers.grid_layout import GridLayout
from motes.scene import Segments, Spheres
from motes.threads import spans

_CHUNK = 65_536  # shapes in hand at a time


def deposit(layout: GridLayout, *shapes: Spheres | Segments) -> Array:
    """Each cell's sum of cross-sections. Those of a cloud's partitions add up to its own."""
    sums = np.zeros(layout.shape, np.int64)
    for each in shapes:
        if isinstance(each, Spheres):
            add_spheres(sums, layout, each.centers, each.radii, each.opacity)
        else:
            _add_segments(sums, layout, each)
    return sums


def add_spheres(
    sums: Array,
    layout: GridLayout,
    centers: Array,
    radii: Array,
    opacity: Array,
    order: Array | None = None,
) -> None:
    """In an `order` that keeps neighbours together, the cells that they add to are in the cache."""
    origin = np.array(layout.origin, np.float64)
    radii, opacity = checks.compact(radii), checks.compact(opacity)
    for start, stop in spans(len(centers), _CHUNK):
        rows = np.arange(start, stop, dtype=np.int32) if order is None else order[start:stop]
        sizes, shares = (each[rows] if len(each) > 1 else each for each in (radii, opacity))
        build.deposit(
            sums, centers, rows, origin, layout.cell, layout.cross_section(sizes) * shares
        )


def _add_segments(sums: Array, layout: GridLayout, segments: Segments) -> None:
    """A capsule is a tube and half a sphere at each end.

    Where a line goes on from one segment to the next, the two halves lie inside it. They count
    only as far as it lets light through, or a line would darken with its number of points.
    """
    joints = (segments.starts[1:] == segments.ends[:-1]).all(axis=1)
    covered = np.zeros(len(segments) + 1, np.float32)
    covered[1:-1] = joints * np.minimum(segments.opacity[1:], segments.opacity[:-1])
    for tips, hidden in (segments.starts, covered[:-1]), (segments.ends, covered[1:]):
        add_spheres(sums, layout, tips, segments.radii, segments.opacity * (1 - hidden) / 2)

    for start, stop in spans(len(segments), _CHUNK):
        rows = slice(start, stop)
        starts = np.ascontiguousarray(layout.to_cells(segments.starts[rows]))
        ends = np.ascontiguousarray(layout.to_cells(segments.ends[rows]))
        per_length = layout.tube_cross_section(segments.radii[rows]) * segments.opacity[rows]
        build.deposit_tubes(sums, starts, ends, per_length)
