"""Building the density grid. Points are in cell space, where cell (i, j, k) is centred there."""

import math

import numpy as np

from motes.checks import Array
from motes.kernels.jit import device, kernel
from motes.kernels.simd.memory import by_row, element, scratch

# Sums are whole numbers of this much extinction, so the order of adding cannot change them.
QUANTUM = 2.0**-28

# Filtering spans three cells, summed over the axes, and must never mix in a negative cell.
_FILTER_MARGIN = 5

# In cells: a triangle this small is binned as a point, and a larger one by samples this far apart.
_SMALL_TRIANGLE, _SAMPLE_SPACING = 1.0, 0.5

_BLOCK = 256  # points
_BLOCK_SIZE = 3 * _BLOCK


@kernel
def deposit(
    sums: Array, centers: Array, rows: Array, origin: Array, cell: float, cross_sections: Array
) -> None:
    """Share each of these rows' cross-section among the 27 cells round its centre, in int64.

    `centers` are in data space. `cross_sections` go with `rows`, or one serves all. Points that
    would touch the outermost cells are left out.
    """
    points = scratch(_BLOCK_SIZE, np.float64)
    for first in range(0, len(rows), _BLOCK):
        count = min(_BLOCK, len(rows) - first)
        for place in range(count):  # in a loop of their own, many can be on their way from memory
            for axis in range(3):
                coordinate = element(centers, (element(rows, first + place), axis))
                points[3 * place + axis] = (coordinate - origin[axis]) / cell
        for place in range(count):
            x, y, z = points[3 * place], points[3 * place + 1], points[3 * place + 2]
            _add(sums, x, y, z, by_row(cross_sections, first + place))


@kernel
def deposit_tubes(sums: Array, starts: Array, ends: Array, per_length: Array) -> None:
    """Add tubes to the grid, from `starts` to `ends`, cut into pieces of at most a cell."""
    for row in range(len(starts)):
        x, y, z = starts[row, 0], starts[row, 1], starts[row, 2]
        dx, dy, dz = ends[row, 0] - x, ends[row, 1] - y, ends[row, 2] - z
        # Only the part in the grid is walked, however long the rest is.
        enter, leave = 0.0, 1.0
        for axis in range(3):
            start, run = starts[row, axis], (ends[row, axis] - starts[row, axis]) or 1e-30
            low, high = -start / run, (sums.shape[axis] - start) / run
            enter, leave = max(enter, min(low, high)), min(leave, max(low, high))
        length = (leave - enter) * math.sqrt(dx * dx + dy * dy + dz * dz)
        pieces = math.ceil(max(length, 0.0))
        for piece in range(pieces):
            t = enter + (leave - enter) * (piece + 0.5) / pieces
            _add(sums, x + t * dx, y + t * dy, z + t * dz, per_length[row] * length / pieces)


@kernel
def deposit_triangles(sums: Array, corners: Array, per_area: Array) -> None:
    """Add triangles (N, 3, 3) to the grid. One that is wider than a cell is sampled all over."""
    normal, point = scratch(3, np.float64), scratch(3, np.float64)
    for row in range(len(corners)):
        a, b, c = corners[row, 0], corners[row, 1], corners[row, 2]
        extent, facing = 0.0, 0
        for axis in range(3):
            u, v = (axis + 1) % 3, (axis + 2) % 3
            normal[axis] = (b[u] - a[u]) * (c[v] - a[v]) - (b[v] - a[v]) * (c[u] - a[u])
            extent = max(extent, abs(b[axis] - a[axis]), abs(c[axis] - a[axis]))
            point[axis] = (a[axis] + b[axis] + c[axis]) / 3
            facing = axis if abs(normal[axis]) > abs(normal[facing]) else facing
        twice = math.sqrt(normal[0] ** 2 + normal[1] ** 2 + normal[2] ** 2) * per_area[row]
        if extent <= _SMALL_TRIANGLE or twice == 0:
            _add(sums, point[0], point[1], point[2], twice / 2)
            continue
        u, v = (facing + 1) % 3, (facing + 2) % 3
        first, last = _samples_within(min(a[u], b[u], c[u]), max(a[u], b[u], c[u]), sums.shape[u])
        for column in range(first, last):
            point[u] = (column + 0.5) * _SAMPLE_SPACING
            low, high = _column_of_triangle(corners[row], u, v, point[u])
            bottom, top = _samples_within(low, high, sums.shape[v])
            for sample in range(bottom, top):
                point[v] = (sample + 0.5) * _SAMPLE_SPACING
                rise = normal[u] * (point[u] - a[u]) + normal[v] * (point[v] - a[v])
                point[facing] = a[facing] - rise / normal[facing]
                share = twice / abs(normal[facing]) * _SAMPLE_SPACING**2
                _add(sums, point[0], point[1], point[2], share)


@device
def _samples_within(low: float, high: float, cells: int) -> tuple[int, int]:
    low, high = min(max(low, 0.0), cells), min(max(high, 0.0), cells)
    return math.ceil(low / _SAMPLE_SPACING - 0.5), math.ceil(high / _SAMPLE_SPACING - 0.5)


@device
def _column_of_triangle(corners: Array, u: int, v: int, at: float) -> tuple[float, float]:
    """Its least and greatest on the axis `v`, where it is `at` on the axis `u`."""
    low, high = math.inf, -math.inf
    for corner in range(3):
        start, end = corners[corner], corners[(corner + 1) % 3]
        if (start[u] <= at) != (end[u] <= at):
            crossing = start[v] + (end[v] - start[v]) * (at - start[u]) / (end[u] - start[u])
            low, high = min(low, crossing), max(high, crossing)
    return low, high


@device
def _add(sums: Array, x: float, y: float, z: float, cross_section: float) -> None:
    nx, ny, nz = sums.shape
    if not (1.5 <= x < nx - 2.5 and 1.5 <= y < ny - 2.5 and 1.5 <= z < nz - 2.5):
        return
    (west, along_x), (south, along_y), (bottom, along_z) = _shares(x), _shares(y), _shares(z)
    quanta = cross_section / QUANTUM
    for i in range(3):
        for j in range(3):
            column = quanta * along_x[i] * along_y[j]
            for k in range(3):
                cell = np.uint64(west + i), np.uint64(south + j), np.uint64(bottom + k)
                sums[cell] += int(column * along_z[k] + 0.5)


@device
def _shares(place: float) -> tuple[int, tuple[float, float, float]]:
    """The first of three cells on an axis, and their weights on a quadratic B-spline.

    It spreads a point equally wide wherever in a cell it lies. Linear weights do not, and leave
    bands on a smooth surface.
    """
    nearest = int(place + 0.5)
    off = place - nearest
    return nearest - 1, (0.5 * (0.5 - off) ** 2, 0.75 - off**2, 0.5 * (0.5 + off) ** 2)


@kernel
def finish(sums: Array, values: Array) -> None:
    """Turn sums into float32 extinction, and write into empty cells how far a ray may skip.

    That is minus the distance to the nearest full cell, summed over the axes, less a margin. One
    sweep each way finds it, as any shortest path is a part that climbs and a part that falls.
    """
    nx, ny, nz = sums.shape
    for i in range(nx):
        for j in range(ny):
            west, south, last = values[max(i - 1, 0), j], values[i, max(j - 1, 0)], values[i, j]
            last[:] = nx + ny + nz
            for k in range(nz):
                nearest = min(west[k], south[k], last[max(k - 1, 0)]) + np.float32(1)
                last[k] = np.float32(0) if sums[i, j, k] else nearest
    for i in range(nx - 1, -1, -1):
        for j in range(ny - 1, -1, -1):
            east, north = values[min(i + 1, nx - 1), j], values[i, min(j + 1, ny - 1)]
            last = values[i, j]
            for k in range(nz - 1, -1, -1):
                nearest = min(east[k], north[k], last[min(k + 1, nz - 1)]) + np.float32(1)
                last[k] = min(last[k], nearest)
    for i in range(nx):
        for j in range(ny):
            for k in range(nz):
                values[i, j, k] = sums[i, j, k] * QUANTUM - max(values[i, j, k] - _FILTER_MARGIN, 0)
