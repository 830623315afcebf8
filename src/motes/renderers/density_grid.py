"""`motes.DensityGrid`: the renderers' grid, for a caller's own points and rays."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from motes import checks, limits
from motes.checks import Array
from motes.errors import MotesError
from motes.kernels.density.march import RayCone
from motes.renderers.binning import add_spheres
from motes.renderers.density.grid import ExtinctionGrid
from motes.renderers.gl.transmittance import gl_transmittance
from motes.renderers.grid_layout import SAMPLE, GridLayout, bounds_of
from motes.scene.frozen import settle
from motes.scene.geometry import even_sample, unit


@dataclass(frozen=True, init=False, eq=False, repr=False)
class DensityGrid:
    """A cloud as a fog, binned once for every light and frame. Make one with `from_points`.

    A cell's extinction is its spheres' cross-sections over its volume, which makes the grid's
    shadow the average of their hard shadows.
    """

    _grid: ExtinctionGrid

    def __init__(self, *arguments: object, **named: object) -> None:
        raise MotesError("Make a grid with DensityGrid.from_points(points).")

    @classmethod
    def from_points(
        cls, points: ArrayLike, radius: ArrayLike | None = None, resolution: int | None = None
    ) -> "DensityGrid":
        """Bin spheres with centres (N, 3) and one `radius`, or one each, in data units.

        `resolution` is the number of cells along the longest side. It follows the number of
        points by default, and a cell is never smaller than the median radius. The default radius
        is a fifth to a third of a default cell. Far outliers are left outside, and cast no shadow.
        """
        points = checks.points("points", points)
        radii = None if radius is None else checks.radii("radius", radius, len(points))
        if resolution is not None:
            resolution = checks.whole("resolution", resolution, 1, limits.MAX_GRID_RESOLUTION)
        layout = GridLayout.choose(
            len(points),
            even_sample(points, SAMPLE),
            None if radii is None else even_sample(radii, SAMPLE),
            bounds_of([points]),
            resolution,
        )
        if radii is None:
            radii = np.broadcast_to(layout.radius, len(points))
        sums = np.zeros(layout.shape, np.int64)
        add_spheres(sums, layout, points, radii, np.broadcast_to(1.0, len(points)))
        made = object.__new__(cls)
        settle(made, _grid=ExtinctionGrid.from_sums(layout, sums))
        return made

    @property
    def shape(self) -> tuple[int, int, int]:
        """The number of cells along x, y and z, with a margin of empty ones."""
        return self._grid.layout.shape

    @property
    def cell_size(self) -> float:
        """A cell's side, in data units."""
        return self._grid.layout.cell

    def transmittance(
        self,
        points: ArrayLike,
        source: ArrayLike,
        step: float | None = None,
        backend: str = "cpu",
        *,
        threads: int | None = None,
    ) -> Array:
        """The share of a light at `source` that reaches each of `points`: (N,) in 0..1.

        `step` is in cells, 1 by default. A point of the cloud does not shadow itself, and a light
        inside a cluster clears a space round itself. `backend="gl"` marches in a vertex shader.
        """
        points = checks.points("points", points)
        x, y, z = self._grid.layout.to_cells(np.array(checks.vector("source", source))).tolist()
        step = 1.0 if step is None else checks.number("step", step, 0.01, 1000)
        ray = RayCone((x, y, z), near=True, spread=0.0, step=step)
        if checks.choice("backend", backend, ("cpu", "gl")) == "gl":
            passed = gl_transmittance(self._grid, points, ray)
            if passed is not None:
                return passed
        return self._grid.transmittance([ray], points, None, threads)[:, 0]

    def first_hit(self, origin: ArrayLike, directions: ArrayLike) -> Array:
        """Where rays from `origin` first meet the cloud: (K, 3), with a row of NaN for a miss.

        A ray starts a few cells out, clear of whatever its origin stands in.
        """
        origins, directions = checks.rays(origin, directions)
        longest = np.abs(directions, dtype=np.float64).max(axis=1, keepdims=True)
        return self._grid.first_hit(origins, unit(directions / longest))

    def __repr__(self) -> str:
        return "<DensityGrid {} x {} x {}, cells of {:.3g}>".format(*self.shape, self.cell_size)
