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
from motes.renderers.density.layout import GridLayout
from motes.scene import Scene, Spheres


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
    """Built on first use, for one array of centres with these radii and in this domain."""

    radii: Array
    domain: Domain | None
    lock: threading.Lock = field(default_factory=threading.Lock)
    bvh: Bvh | None = None
    grid: ExtinctionGrid | None = None
    earlier: Bvh | None = None  # for other radii in the same space, and so fit to be refitted


# By the identity of the centres, which are frozen. An entry goes when its centres do.
_accelerators: dict[int, _Accelerators] = {}


class PreparedScene:
    """Cheap to make. `grid` stands in for the scene's own, where it holds only part of a cloud."""

    def __init__(
        self, scene: Scene, domain: Domain | None = None, grid: ExtinctionGrid | None = None
    ) -> None:
        self.scene, self._domain, self._grid = scene, domain, grid
        self.space = domain.space if domain else Space(*scene._bulk)
        self._built = _accelerators_of(scene.spheres, domain)

    def bvh(self, threads: int | None) -> Bvh:
        built, spheres = self._built, self.scene.spheres
        with built.lock:
            if built.bvh is None:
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


def _accelerators_of(spheres: Spheres, domain: Domain | None) -> _Accelerators:
    key, radii = id(spheres.centers), checks.compact(spheres.radii)
    fresh = _Accelerators(radii, domain)
    known = _accelerators.setdefault(key, fresh)
    if known is fresh:
        weakref.finalize(spheres.centers, _accelerators.pop, key, None)
    elif known.domain is not domain or not np.array_equal(known.radii, radii):
        if domain is not None and known.domain is domain:
            fresh.earlier = known.bvh or known.earlier
        known = _accelerators[key] = fresh
    return known
