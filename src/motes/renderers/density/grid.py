"""A cloud binned into cells, and rays sent through them."""

from dataclasses import dataclass
from importlib import import_module

import numpy as np
from numpy.typing import ArrayLike

from motes import checks, limits
from motes.checks import Array
from motes.errors import MotesError
from motes.kernels.density import build, march
from motes.kernels.simd.lanes import WIDTH
from motes.renderers.density.layout import SAMPLE, GridLayout
from motes.scene import model
from motes.scene.frozen import settle
from motes.scene.geometry import even_sample, unit
from motes.scene.settings import BACKENDS
from motes.threads import run_jobs, spans

_CHUNK = 65_536  # points in hand at a time
_JOB = 4096  # points that a thread marches at a time
_BLOCKS = 40  # a side, for sorting: their number fits 16 bits, which NumPy sorts in linear time
_HIT_STEP = 0.25  # cells


@dataclass(frozen=True, init=False, eq=False, repr=False)
class DensityGrid:
    """A cloud as a fog, binned once for every light and frame. Make one with `from_points`.

    A cell's extinction is its spheres' cross-sections over its volume, which makes the grid's
    shadow the average of their hard shadows.
    """

    _layout: GridLayout
    _values: Array  # float32; see `kernels.density.build.finish` for the negative ones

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
            _bounds(points),
            resolution,
        )
        if radii is None:
            radii = np.broadcast_to(layout.radius, len(points))
        return cls._from_sums(layout, deposit(layout, points, radii))

    @classmethod
    def _from_sums(cls, layout: GridLayout, sums: Array) -> "DensityGrid":
        """The grid for what `deposit` returned, summed over any number of parts of a cloud."""
        values = np.empty(layout.shape, np.float32)
        build.finish(sums, values)
        grid = object.__new__(cls)
        settle(grid, _layout=layout, _values=values)
        return grid

    @property
    def shape(self) -> tuple[int, int, int]:
        """The number of cells along x, y and z, with a margin of empty ones."""
        return self._layout.shape

    @property
    def cell_size(self) -> float:
        """A cell's side, in data units."""
        return self._layout.cell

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
        x, y, z = self._layout.to_cells(np.array(checks.vector("source", source))).tolist()
        step = 1.0 if step is None else checks.number("step", step, 0.01, 1000)
        beam = march.Beam((x, y, z), near=True, spread=0.0, step=step)
        if checks.choice("backend", backend, BACKENDS) == "gl":
            # The one import that points up a layer: the GL renderer is built on this class.
            passed = import_module("motes.renderers.gl.transmittance").transmittance(
                self, points, beam
            )
            if passed is not None:
                return np.asarray(passed)
        return self._shine([beam], points, None, threads)[:, 0]

    def first_hit(self, origin: ArrayLike, directions: ArrayLike) -> Array:
        """Where rays from `origin` first meet the cloud: (K, 3), with a row of NaN for a miss.

        A ray starts a few cells out, clear of whatever its origin stands in.
        """
        origins, directions = checks.rays(origin, directions)
        longest = np.abs(directions, dtype=np.float64).max(axis=1, keepdims=True)
        starts, headings = self._layout.to_cells(origins), unit(directions / longest)
        # Single precision would lose the cells from far away, so go most of the way here.
        approach = -(starts * headings).sum(axis=1, keepdims=True) - 2 * max(self.shape)
        starts = starts + approach.clip(0) * headings
        threshold = model.HIT_DENSITY * float(self._layout.cross_section(self._layout.radius))
        met = _in_lanes(np.zeros(len(starts)))
        rays = _in_lanes(starts.T), _in_lanes(headings.T)
        march.meet(self._field, *rays, _HIT_STEP, max(threshold, build.QUANTUM / 8), met)
        distance = np.where(met < np.inf, met, np.nan)[: len(starts), None]
        return np.asarray(self._layout.origin + self.cell_size * (starts + distance * headings))

    @property
    def _field(self) -> march.Field:
        return march.Field(self._values.reshape(-1), self.shape)

    def _shine(
        self, beams: list[march.Beam], points: Array, radii: Array | None, threads: int | None
    ) -> Array:
        """What passes of each beam from each point: (N, beams).

        Each point ignores a sphere of its radius, or without `radii` the largest that fits there.
        """
        layout, passed = self._layout, np.empty((len(points), len(beams)), np.float32)

        def work(rows: Array) -> None:
            origins = _in_lanes(layout.to_cells(points.take(rows, axis=0)).T)
            if radii is None:
                own = np.full(origins.shape[1], layout.largest_cross_section, np.float32)
                march.fit_spheres(self._field, origins, own)
            else:
                own = _in_lanes(layout.cross_section(radii[rows]))
            shares = np.empty_like(own)
            for column, beam in enumerate(beams):
                march.shine(self._field, beam, origins, own, shares)
                passed[rows, column] = shares[: len(rows)]

        def block_of(span: tuple[int, int]) -> Array:
            cells = layout.to_cells(points[slice(*span)]) * (_BLOCKS / max(self.shape))
            x, y, z = cells.clip(0, _BLOCKS - 1).astype(np.uint16).T
            return np.asarray((x * _BLOCKS + y) * _BLOCKS + z)

        # Neighbours march together, since they read the same memory and stop at the same time.
        blocks = run_jobs(block_of, spans(len(points), _CHUNK), threads)
        order = np.argsort(np.concatenate(blocks or [np.empty(0)]), kind="stable")
        run_jobs(work, [order[start:stop] for start, stop in spans(len(order), _JOB)], threads)
        return passed

    def __repr__(self) -> str:
        return "<DensityGrid {} x {} x {}, cells of {:.3g}>".format(*self.shape, self.cell_size)


def deposit(layout: GridLayout, points: Array, radii: Array) -> Array:
    """Bin spheres into whole-number sums. Those of a cloud's parts add up to the cloud's own."""
    sums = np.zeros(layout.shape, np.int64)
    for start, stop in spans(len(points), _CHUNK):
        cells = np.ascontiguousarray(layout.to_cells(points[start:stop]))
        build.deposit(sums, cells, layout.cross_section(radii[start:stop]))
    return sums


def _bounds(points: Array) -> tuple[Array, Array]:
    """Column by column, which NumPy does many times faster than along an axis."""
    low = [column.min(initial=np.inf) for column in points.T]
    return np.array(low), np.array([column.max(initial=-np.inf) for column in points.T])


def _in_lanes(array: Array) -> Array:
    """A float32 copy, with the last axis filled up to whole packets by repeating its end."""
    count = array.shape[-1]
    padded = np.empty((*array.shape[:-1], count + -count % WIDTH), np.float32)
    padded[..., :count], padded[..., count:] = array, array[..., -1:]
    return padded
