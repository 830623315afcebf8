"""Ray queries against spheres, for callers who bring their own rays."""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from motes import checks, limits
from motes.checks import Array
from motes.kernels.bvh import queries
from motes.kernels.bvh.batch import BATCH
from motes.kernels.bvh.layout import Accelerator
from motes.renderers.bvh import Space, build_sphere_bvh
from motes.scene.geometry import bulk
from motes.threads import run_jobs, spans, thread_count

_JOB_SIZES = 12_000, 2**17  # the fewest rays and the most


class RayQueries:
    """Callers' own rays, in data units, against a BVH."""

    def __init__(self, space: Space, bvh: Accelerator) -> None:
        self._space, self._bvh = space, bvh

    def closest_hit(
        self, origins: ArrayLike, directions: ArrayLike, threads: int | None = None
    ) -> tuple[Array, Array]:
        """The distance to each ray's nearest sphere, and its row. inf and -1 for a miss."""
        starts, headings = checks.ray_shapes(origins, directions)
        distance, index = np.empty(len(starts)), np.empty(len(starts), np.int64)

        def trace(part: slice, rays: queries.Rays) -> bool:
            return queries.closest_hits(self._bvh, rays, distance[part], index[part])

        self._query(trace, starts, headings, math.inf, threads)
        return distance, index

    def any_hit(
        self,
        origins: ArrayLike,
        directions: ArrayLike,
        max_distance: ArrayLike = math.inf,
        threads: int | None = None,
    ) -> Array:
        """Whether each ray hits a sphere before `max_distance`, which is one number or K."""
        starts, headings = checks.ray_shapes(origins, directions)
        occluded = np.empty(len(starts), bool)

        def trace(part: slice, rays: queries.Rays) -> bool:
            return queries.any_hits(self._bvh, rays, occluded[part])

        self._query(trace, starts, headings, max_distance, threads)
        return occluded

    def _query(
        self,
        trace: Callable[[slice, queries.Rays], bool],
        origins: Array,
        directions: Array,
        max_distance: ArrayLike,
        threads: int | None,
    ) -> None:
        t_max = checks.per_point("max_distance", max_distance, len(origins))
        if not checks.within(checks.compact(t_max), 0, math.inf):
            raise checks.refuse("max_distance", "0 or more", max_distance)
        precision = np.result_type(origins, directions)

        def work(span: tuple[int, int]) -> bool:
            part = slice(*span)
            given = _flat(origins[part], precision), _flat(directions[part], precision)
            space = self._space.middle, 1 / self._space.size
            return trace(
                part, queries.Rays(*given, _flat(checks.compact(t_max[part]), np.float64), *space)
            )

        # Each thread gets the same number of jobs, so that all end together.
        share, (fewest, most) = len(origins) / thread_count(threads), _JOB_SIZES
        jobs = np.clip(share // fewest, 1, 8)
        size = math.ceil(np.clip(share / jobs, fewest, most) / BATCH) * BATCH
        # The kernels notice a bad ray as they go, which is much faster than looking first.
        if not all(run_jobs(work, spans(len(origins), size), threads)):
            checks.rays(origins, directions, limits.MIN_DIRECTION)


class SphereTree(RayQueries):
    """A bounding volume hierarchy (BVH) over spheres with centres (N, 3), and one radius or N.

    Origins and directions are (K, 3), and one of either serves for all. Directions need not be
    unit: distances are in data units. A ray that starts inside a sphere hits it from within.
    """

    def __init__(self, centers: ArrayLike, radii: ArrayLike, threads: int | None = None) -> None:
        points = checks.points("centers", centers)
        sizes = checks.radii("radii", radii, len(points))
        space = Space(*bulk(points, sizes))
        super().__init__(space, build_sphere_bvh(points, sizes, space, threads))

    def __len__(self) -> int:
        return int(self._bvh.slots)


def _flat(array: Array, dtype: DTypeLike) -> Array:
    return np.require(array, dtype, ["C", "ALIGNED"]).reshape(-1)
