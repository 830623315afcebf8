"""Building the density grid. Points are in cell space, where cell (i, j, k) is centred there."""

import numpy as np

from motes.checks import Array
from motes.kernels.jit import device, kernel

# Sums are whole numbers of this much extinction, so the order of adding cannot change them.
QUANTUM = 2.0**-28

# Filtering reaches three cells, summed over the axes, and must never mix in a negative cell.
_FILTER_MARGIN = 5


@kernel
def deposit(sums: Array, points: Array, cross_sections: Array) -> None:
    """Share each cross-section (N,) among the 27 cells round its point (N, 3), in int64.

    Points that would touch the outermost cells are left out.
    """
    nx, ny, nz = sums.shape
    for row in range(len(points)):
        x, y, z = points[row, 0], points[row, 1], points[row, 2]
        if not (1.5 <= x < nx - 2.5 and 1.5 <= y < ny - 2.5 and 1.5 <= z < nz - 2.5):
            continue
        (west, along_x), (south, along_y), (bottom, along_z) = _shares(x), _shares(y), _shares(z)
        quanta = cross_sections[row] / QUANTUM
        for i in range(3):
            for j in range(3):
                column = quanta * along_x[i] * along_y[j]
                for k in range(3):
                    sums[west + i, south + j, bottom + k] += int(column * along_z[k] + 0.5)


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
def finish(sums: Array, field: Array) -> None:
    """Turn sums into float32 extinction, and write into empty cells how far a ray may skip.

    That is minus the distance to the nearest full cell, summed over the axes, less a margin. One
    sweep each way finds it, as any shortest path is a part that climbs and a part that falls.
    """
    nx, ny, nz = sums.shape
    for i in range(nx):
        for j in range(ny):
            west, south, last = field[max(i - 1, 0), j], field[i, max(j - 1, 0)], field[i, j]
            last[:] = nx + ny + nz
            for k in range(nz):
                nearest = min(west[k], south[k], last[max(k - 1, 0)]) + np.float32(1)
                last[k] = np.float32(0) if sums[i, j, k] else nearest
    for i in range(nx - 1, -1, -1):
        for j in range(ny - 1, -1, -1):
            east, north = field[min(i + 1, nx - 1), j], field[i, min(j + 1, ny - 1)]
            last = field[i, j]
            for k in range(nz - 1, -1, -1):
                nearest = min(east[k], north[k], last[min(k + 1, nz - 1)]) + np.float32(1)
                last[k] = min(last[k], nearest)
    for i in range(nx):
        for j in range(ny):
            for k in range(nz):
                field[i, j, k] = sums[i, j, k] * QUANTUM - max(field[i, j, k] - _FILTER_MARGIN, 0)
