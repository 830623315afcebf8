"""A scene with what renderers build from its shapes: a float32 space, a BVH and a density grid."""

import threading
import weakref
from dataclasses import astuple, dataclass, field

import numpy as np

from motes import checks
from motes.checks import Array
from motes.kernels.bvh.layout import Bvh
from motes.renderers.bvh import Space, build_sphere_bvh
from motes.renderers.density.grid import ExtinctionGrid
from motes.renderers.general_bvh import build_general_bvh
from motes.renderers.grid_layout import GridLayout
from motes.scene import Scene


@dataclass(frozen=True, eq=False)
class Domain:
    """The float32 space and the grid's cells, fixed for all the partitions or steps of a cloud.

    In a space of its own a partition would round differently, and grazing rays would go the other
    way. In a grid of its own, a step's shadows would flicker.
    """

    space: Space
    layout: GridLayout

    def fingerprint(self) -> str:
        space, layout = self.space, self.layout
        return repr([space.middle.tolist(), space.size, layout.origin.tolist(), *astuple(layout)])


@dataclass(eq=False)
class _Accelerators:
    """Built on first use, for shapes in one set of places, with these sizes, in this domain."""

    sizes: list[Array]  # the radii and opacities
    domain: Domain | None
    lock: threading.Lock = field(default_factory=threading.Lock)
    bvh: Bvh | None = None
    grid: ExtinctionGrid | None = None
    earlier: Bvh | None = None  # for other radii in the same space, and so fit to be refitted


# By the identities of the centres, starts and ends, which are frozen. An entry goes when they do.
_accelerators: dict[tuple[int, ...], _Accelerators] = {}


class PreparedScene:
    """Cheap to make. `grid` stands in for the scene's own, where it holds only part of a cloud."""

    def __init__(
        self, scene: Scene, domain: Domain | None = None, grid: ExtinctionGrid | None = None
    ) -> None:
        self.scene, self._domain, self._grid = scene, domain, grid
        self.space = domain.space if domain else Space(*scene.bulk)
        self._built = _accelerators_of(scene, domain)

    def bvh(self, threads: int | None) -> Bvh:
        built, spheres, segments = self._built, self.scene.spheres, self.scene.segments
        with built.lock:
            if built.bvh is None and (len(segments) or not spheres.opaque):
                built.bvh = build_general_bvh(spheres, segments, self.space, threads)
            elif built.bvh is None:
                built.bvh = build_sphere_bvh(
                    spheres.centers, spheres.radii, self.space, threads, built.earlier
                )
            built.earlier = None
            return built.bvh

    def grid(self) -> ExtinctionGrid:
        """Binning is bound by memory, so one thread does it."""
        if self._grid is not None:
            return self._grid
        built = self._built
        with built.lock:
            if built.grid is None:
                layout = self._domain.layout if self._domain else None
                built.grid = ExtinctionGrid.of(self.scene, layout)
            return built.grid


def _accelerators_of(scene: Scene, domain: Domain | None) -> _Accelerators:
    spheres, segments = scene.spheres, scene.segments
    places = [each for each in (spheres.centers, segments.starts, segments.ends) if len(each)]
    sizes = [checks.compact(a) for each in (spheres, segments) for a in (each.radii, each.opacity)]
    key, fresh = tuple(map(id, places)), _Accelerators(sizes, domain)
    known = _accelerators.setdefault(key, fresh)
    if known is fresh:
        for each in places:
            weakref.finalize(each, _accelerators.pop, key, None)
    elif known.domain is not domain or not all(map(np.array_equal, known.sizes, sizes)):
        earlier = known.bvh or known.earlier
        if domain is not None and known.domain is domain and earlier and earlier.extras is None:
            fresh.earlier = earlier
        known = _accelerators[key] = fresh
    return known
