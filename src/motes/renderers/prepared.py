"""A scene with what renderers build from its shapes: a float32 space, a BVH and a density grid."""

import threading
from dataclasses import astuple, dataclass, field

import numpy as np

from motes import checks
from motes.checks import Array
from motes.kernels.bvh.layout import Accelerator
from motes.renderers.bvh import Space, build_sphere_bvh
from motes.renderers.density.grid import ExtinctionGrid
from motes.renderers.forest import build_forest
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
    """The BVH and the density grid of one geometry in one domain, once they are built."""

    geometry: dict[str, list[Array]]
    domain: Domain | None
    lock: threading.Lock = field(default_factory=threading.Lock)
    bvh: Accelerator = None
    grid: ExtinctionGrid | None = None
    order: Array | None = None  # of the same spheres in an earlier BVH, which spares sorting them


class PreparedScene:
    """A scene with its BVH and its density grid, which are built on first use.

    They stay with the scene's shapes, so that another camera or light costs no new build. A scene
    that is `like` this one lends its own if the geometry is equal, or its order if only the radii
    differ. `grid` stands in for the scene's own, where the scene is only a part of a cloud.
    """

    def __init__(
        self,
        scene: Scene,
        domain: Domain | None = None,
        like: "PreparedScene | None" = None,
        grid: ExtinctionGrid | None = None,
    ) -> None:
        self.scene, self.domain, self._grid = scene, domain, grid
        self.space = domain.space if domain else Space(*scene.bulk)
        fresh = _Accelerators({each.name(): each.geometry() for each in scene.shapes}, domain)
        kept = next((each.built for each in scene.shapes), {})
        known = [kept.setdefault("accelerators", fresh), *([like._built] if like else [])]
        built = next((each for each in known if each is not fresh and _equal(each, fresh)), fresh)
        if built is fresh and like and domain:
            fresh.order = _hand_over_order(like._built, fresh)
        self._built: _Accelerators = built
        kept["accelerators"] = built

    def bvh(self, threads: int | None) -> Accelerator:
        built, shapes, spheres = self._built, self.scene.shapes, self.scene.spheres
        with built.lock:
            if built.bvh is None and len(shapes) == len(spheres) and spheres.opaque:
                built.bvh = build_sphere_bvh(
                    spheres.centers, spheres.radii, self.space, threads, built.order
                )
            elif built.bvh is None:
                built.bvh = build_forest(shapes, self.space, threads, built.order)
            built.order = None
            return built.bvh

    def grid(self) -> ExtinctionGrid:
        """The density grid. Binning is bound by memory, so one thread does it."""
        if self._grid is not None:
            return self._grid
        built = self._built
        with built.lock:
            if built.grid is None:
                built.grid = ExtinctionGrid.of(
                    self.scene, self.domain.layout if self.domain else None
                )
            return built.grid


def _equal(one: _Accelerators, other: _Accelerators) -> bool:
    return (
        one.domain is other.domain
        and one.geometry.keys() == other.geometry.keys()
        and all(all(map(_same, one.geometry[name], other.geometry[name])) for name in one.geometry)
    )


def _same(one: Array, other: Array) -> bool:
    if one is other or one.shape != other.shape:
        return one is other
    return np.array_equal(checks.compact(one), checks.compact(other))


def _hand_over_order(earlier: _Accelerators, later: _Accelerators) -> Array | None:
    """The order of spheres with the same centres. Their BVH goes, or each panel would keep one."""
    centers = [
        each.geometry["spheres"][0] for each in (earlier, later) if "spheres" in each.geometry
    ]
    if earlier.domain is not later.domain or len(centers) < 2 or not _same(*centers):
        return None
    with earlier.lock:
        if earlier.bvh is not None:
            earlier.order, earlier.bvh = earlier.bvh.rows, None
        return earlier.order
