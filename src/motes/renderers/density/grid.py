"""A grid of extinction, and rays sent through it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from motes.checks import Array
from motes.kernels.density import build, march
from motes.kernels.simd.lanes import WIDTH
from motes.renderers.grid_layout import GridLayout
from motes.renderers.primitives import primitives_of
from motes.scene import Scene, Shapes, model
from motes.threads import run_jobs, spans

_CHUNK = 65_536  # points in hand at a time
_JOB = 4096  # points that a thread marches at a time
_BRICKS = 40  # a side, for sorting: their number fits 16 bits, which NumPy sorts in linear time
_HIT_STEP = 0.25  # cells


def deposit(layout: GridLayout, shapes: Shapes) -> Array:
    """Each cell's sum of cross-sections. Those of a cloud's partitions add up to its own."""
    sums = np.zeros(layout.shape, np.int64)
    for primitive in primitives_of(shapes):
        primitive.deposit(sums, layout)
    return sums


@dataclass(frozen=True, eq=False, repr=False)
class ExtinctionGrid:
    """A density grid. Each cell holds its shapes' cross-sections over its volume.

    That makes the grid's shadow the average of their hard shadows. Points are in data units.
    """

    layout: GridLayout
    values: Array  # float32; see `kernels.density.build.finish` for the negative ones

    @classmethod
    def of(cls, scene: Scene, layout: GridLayout | None = None) -> "ExtinctionGrid":
        layout = layout or GridLayout.of(scene)
        return cls.from_sums(layout, deposit(layout, scene.shapes))

    @classmethod
    def from_sums(cls, layout: GridLayout, sums: Array) -> "ExtinctionGrid":
        """The grid for what `deposit` returned, summed over any number of partitions."""
        values = np.empty(layout.shape, np.float32)
        build.finish(sums, values)
        return cls(layout, values)

    def transmittance(
        self,
        cones: Sequence[march.RayCone],
        points: Array,
        own: Array | None,
        threads: int | None,
    ) -> Array:
        """The mean transmittance of each cone of rays from each point: (N, cones).

        Each point ignores a sphere of the cross-section `own`, or else the largest that fits there.
        """
        layout, passed = self.layout, np.empty((len(points), len(cones)), np.float32)

        def work(rows: Array) -> None:
            origins = _in_lanes(layout.to_cells(points.take(rows, axis=0)).T)
            if own is None:
                ignored = np.full(origins.shape[1], layout.largest_cross_section, np.float32)
                march.fit_spheres(self._packed, origins, ignored)
            else:
                ignored = _in_lanes(own[rows])
            shares = np.empty_like(ignored)
            for column, cone in enumerate(cones):
                march.transmittance(self._packed, cone, origins, ignored, shares)
                passed[rows, column] = shares[: len(rows)]

        def brick_of(span: tuple[int, int]) -> Array:
            cells = layout.to_cells(points[slice(*span)]) * (_BRICKS / max(layout.shape))
            x, y, z = cells.clip(0, _BRICKS - 1).astype(np.uint16).T
            return np.asarray((x * _BRICKS + y) * _BRICKS + z)

        # Neighbours march together, since they read the same memory and stop at the same time.
        bricks = run_jobs(brick_of, spans(len(points), _CHUNK), threads)
        order = np.argsort(np.concatenate(bricks or [np.empty(0)]), kind="stable")
        run_jobs(work, [order[start:stop] for start, stop in spans(len(order), _JOB)], threads)
        return passed

    def first_hit(self, origins: Array, directions: Array) -> Array:
        """Where rays with unit directions first meet the fog: (N, 3), or NaN."""
        layout = self.layout
        starts = layout.to_cells(origins)
        # Single precision would lose the cells from far away, so go most of the way here.
        approach = -(starts * directions).sum(axis=1, keepdims=True) - 2 * max(layout.shape)
        starts = starts + approach.clip(0) * directions
        threshold = model.HIT_DENSITY * float(layout.cross_section(layout.radius))
        t_hit = _in_lanes(np.zeros(len(starts)))
        rays = _in_lanes(starts.T), _in_lanes(directions.T)
        march.first_hit(self._packed, *rays, _HIT_STEP, max(threshold, build.QUANTUM / 8), t_hit)
        distance = np.where(t_hit < np.inf, t_hit, np.nan)[: len(starts), None]
        return np.asarray(layout.origin + layout.cell * (starts + distance * directions))

    @property
    def _packed(self) -> march.PackedGrid:
        return march.PackedGrid(self.values.reshape(-1), self.layout.shape)


def _in_lanes(array: Array) -> Array:
    """A float32 copy, with the last axis filled up to whole packets by repeating its end."""
    count = array.shape[-1]
    padded = np.empty((*array.shape[:-1], count + -count % WIDTH), np.float32)
    padded[..., :count], padded[..., count:] = array, array[..., -1:]
    return padded
