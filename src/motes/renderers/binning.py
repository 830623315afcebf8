"""Binning shapes into a grid's cells, as whole-number sums that add up in any order."""

import numpy as np

from motes import checks
from motes.checks import Array
from motes.kernels.density import build
from motes.renderers.grid_layout import GridLayout
from motes.scene import model
from motes.threads import spans

_CHUNK = 65_536  # shapes in hand at a time


def add_spheres(
    sums: Array,
    layout: GridLayout,
    centers: Array,
    radii: Array,
    opacity: Array,
    order: Array | None = None,
) -> None:
    """Add spheres to a grid. An `order` that keeps neighbours together is faster."""
    origin = np.array(layout.origin, np.float64)
    radii, opacity = checks.compact(radii), checks.compact(opacity)
    for start, stop in spans(len(centers), _CHUNK):
        rows = np.arange(start, stop, dtype=np.int32) if order is None else order[start:stop]
        sizes, shares = (each[rows] if len(each) > 1 else each for each in (radii, opacity))
        build.deposit(
            sums, centers, rows, origin, layout.cell, layout.cross_section(sizes) * shares
        )


def add_capsules(
    sums: Array, layout: GridLayout, starts: Array, ends: Array, radii: Array, opacity: Array
) -> None:
    """Add capsules to a grid, each as a tube and half a sphere at each end.

    Where a line goes on from one segment to the next, the two halves lie inside it. They count
    only as far as it lets light through, or a line would darken with its number of points.
    """
    joints = (starts[1:] == ends[:-1]).all(axis=1) & (radii[1:] > 0) & (radii[:-1] > 0)
    covered = np.zeros(len(starts) + 1, np.float32)
    covered[1:-1] = joints * np.minimum(opacity[1:], opacity[:-1])
    for tips, hidden in (starts, covered[:-1]), (ends, covered[1:]):
        add_spheres(sums, layout, tips, radii, opacity * (1 - hidden) / 2)

    for start, stop in spans(len(starts), _CHUNK):
        rows = slice(start, stop)
        first, last = (np.ascontiguousarray(layout.to_cells(tips[rows])) for tips in (starts, ends))
        build.deposit_tubes(
            sums, first, last, layout.tube_cross_section(radii[rows]) * opacity[rows]
        )


def add_triangles(
    sums: Array, layout: GridLayout, vertices: Array, faces: Array, opacity: Array
) -> None:
    """Add triangles to a grid, with the optical depth that passes as much light as they do."""
    cells = np.ascontiguousarray(layout.to_cells(vertices))
    for start, stop in spans(len(faces), _CHUNK):
        passed = np.maximum(1.0 - opacity[start:stop].astype(float), np.exp(-model.SHEET_DEPTH))
        build.deposit_triangles(sums, cells.take(faces[start:stop], axis=0), -np.log(passed))
