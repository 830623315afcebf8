"""Where a grid's cells lie."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from motes.checks import Array
from motes.scene import Scene, model
from motes.scene.geometry import bulk, even_sample, pooled_sample

SAMPLE = 65_536  # points that are enough to lay a grid out

_SURFACE_POINTS = 30_000
_FARTHEST = 1e9  # cells; from beyond, only the direction matters


@dataclass(frozen=True)
class GridLayout:
    """Cubic cells. In cell space the centre of cell (i, j, k) is the point (i, j, k).

    The outermost cells stay empty, so extinction falls to zero at the box's faces.
    """

    origin: Array  # (3,), the centre of cell (0, 0, 0) in data units
    cell: float  # a cell's side in data units
    shape: tuple[int, int, int]
    radius: float  # the median sphere's, in data units
    largest_radius: float
    occlusion_distance: float  # how far a neighbour occludes ambient light, in data units

    @classmethod
    def of(cls, scene: Scene) -> "GridLayout":
        """Lay out a scene's shapes."""
        centers, radii = zip(*scene.shapes.balls(), strict=True)
        sampled = pooled_sample(radii, SAMPLE)
        if 0 < len(scene.spheres) < len(scene.shapes):
            # Many thin bonds must not make the cells too small for their atoms.
            sampled = np.maximum(sampled, np.median(even_sample(scene.spheres.radii, SAMPLE)))
        # A few triangles can make a wide surface, whose shadow needs as many cells as a cloud's.
        count = max(sum(map(len, centers)), _SURFACE_POINTS if len(scene.triangles) else 0)
        return cls.choose(count, pooled_sample(centers, SAMPLE), sampled, bounds_of(centers))

    @classmethod
    def choose(
        cls,
        count: int,
        sample: Array,
        radii: Array | None,
        bounds: tuple[Array, Array],
        resolution: int | None = None,
    ) -> "GridLayout":
        """Lay out `count` points from an even `sample` of them, its `radii`, and their bounds."""
        if len(sample) == 0:
            return cls(np.zeros(3), 1.0, (5, 5, 5), 0.1, 0.1, 1.0)
        low, high = _box_without_outliers(sample.astype(np.float64), *bounds)
        side = float((high - low).max())
        if radii is None:
            radii = np.full(len(sample), _default_radius(side or 1.0, count))
        radius = float(np.median(radii))
        # A sphere is binned as a point, so smaller cells would make its shadow too narrow.
        cell = max(side / (resolution or _automatic_resolution(count)), radius) or 1.0
        x, y, z = (np.ceil((high - low) / cell).astype(int) + 5).tolist()
        origin = (low + high) / 2 - cell * (np.array([x, y, z]) - 1) / 2
        occlusion_distance = model.OCCLUSION_DISTANCE * bulk(sample, radii)[1]
        return cls(origin, cell, (x, y, z), radius, float(radii.max()), occlusion_distance)

    @property
    def largest_cross_section(self) -> float:
        return float(self.cross_section(self.largest_radius))

    def to_cells(self, points: Array) -> Array:
        """Data points (..., 3) in cell space, as float64."""
        cells = np.subtract(points, self.origin, order="F")  # long columns are fastest
        cells /= self.cell
        if cells.size and max(cells.max(), -cells.min()) > _FARTHEST:
            cells /= np.maximum(np.abs(cells).max(axis=-1, keepdims=True) / _FARTHEST, 1)
        return np.asarray(cells)

    def cross_section(self, radii: Array | float) -> Array:
        """Spheres' cross-sections in square cells: the extinction that each adds."""
        cells = np.minimum(np.asarray(radii, dtype=np.float64) / self.cell, _FARTHEST)
        return np.asarray(np.minimum(np.pi * cells**2, model.MAX_CROSS_SECTION))

    def radius_of(self, cross_sections: Array) -> Array:
        """The inverse of `cross_section`."""
        return np.asarray(self.cell * np.sqrt(cross_sections / np.pi))

    def tube_cross_section(self, radii: Array) -> Array:
        """Tubes' cross-sections for each cell of their length.

        Averaged over all directions, a convex body's shadow is a quarter of its area (Cauchy).
        """
        return np.asarray(np.pi / 2 * self.radius_of(self.cross_section(radii)) / self.cell)


def bounds_of(arrays: Sequence[Array]) -> tuple[Array, Array]:
    """The box round points. NumPy is many times faster column by column than along an axis."""
    low = [[column.min(initial=np.inf) for column in points.T] for points in arrays]
    high = [[column.max(initial=-np.inf) for column in points.T] for points in arrays]
    return np.min(low, axis=0), np.max(high, axis=0)


def _automatic_resolution(count: int) -> int:
    """Cells along the longest side. More points fill more cells, but each lengthens every ray."""
    return min(max(round(48 * (count / 10_000) ** 0.25), 16), 192)


def _default_radius(side: float, count: int) -> float:
    """One neighbour of this radius barely dims a point, and a cluster of a thousand hides it."""
    return max(0.12 * side / float(max(count, 1000) ** (1 / 3)), 1e-100)


def _box_without_outliers(sample: Array, low: Array, high: Array) -> tuple[Array, Array]:
    """The bounds, pulled in on each side where a few points lie far from the rest."""
    distance = np.abs(sample - np.median(sample, axis=0)).max(axis=1)
    most = np.quantile(distance, 0.9, method="higher")
    near = sample[distance <= 4 * most] if most > 0 else sample
    inner_low = np.quantile(near, 0.002, axis=0, method="lower")
    inner_high = np.quantile(near, 0.998, axis=0, method="higher")
    margin = 0.25 * (inner_high - inner_low).max()
    fence_low, fence_high = inner_low - margin, inner_high + margin
    kept = near[((near >= fence_low) & (near <= fence_high)).all(axis=1)]
    return (
        np.where(low >= fence_low, low, kept.min(axis=0)),
        np.where(high <= fence_high, high, kept.max(axis=0)),
    )
