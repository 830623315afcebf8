"""Rendering shapes that no process holds at once, with exact visibility.

A shape that a ray hits first in the whole is also the first in its partition. So it survives when
each partition keeps what its own camera rays hit first, and again whenever survivors are pooled
and traced. The density grid is summed on the way, and shades the survivors.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Protocol, TypeVar

import numpy as np

from motes.checks import Array
from motes.errors import MotesError
from motes.kernels.film.sums import GUIDE
from motes.renderers.binning import add_spheres
from motes.renderers.cpu.session import CpuSession
from motes.renderers.density.grid import ExtinctionGrid, deposit
from motes.renderers.grid_layout import GridLayout
from motes.renderers.prepared import Domain, PreparedScene
from motes.renderers.renderer import Renderer
from motes.renderers.sampling import Sampling
from motes.scene import Scene, Shapes, Spheres
from motes.scene.memory import FRAME_BYTES, check_memory
from motes.scene.shapes import ShapeArrays

R = TypeVar("R")

_USE_VOLUME = 'Use shadows="volume", which sums a density grid over them.'


class ShapeSource(Protocol):
    """Shapes of one kind, a partition at a time, with their rows numbered through the whole."""

    @property
    def threads_per_task(self) -> int | None: ...

    def fold(
        self, label: str, work: Callable[[ShapeArrays], R], merge: Callable[[list[R]], R]
    ) -> R: ...


@dataclass(eq=False)
class PartitionedShapes:
    """The `grid` serves every view, and the `latest` view's survivors serve under every light."""

    sources: Sequence[ShapeSource]
    grid: ExtinctionGrid | None = None
    latest: tuple[object, Shapes | None] = None, None  # one value, as threads may share it


@dataclass(frozen=True, eq=False)
class PartitionedRenderer(Renderer):
    """Draws `shapes` together with each scene's own."""

    shapes: PartitionedShapes = field(kw_only=True)

    def start(self, prepared: PreparedScene, width: int, height: int, shadows: str) -> CpuSession:
        assert self.domain is not None
        scene, shapes = prepared.scene, self.shapes
        check_splittable(shadows, scene.environment is not None)
        sampling = self._sampling(scene, width, height, shadows)
        check_memory(width, height, 4 * GUIDE + FRAME_BYTES)  # before any partition is read
        view, visible = shapes.latest
        if visible is None or view != (scene.camera, sampling):
            visible, cells = self._find_visible(scene, sampling)
            if cells:
                layout = self.domain.layout
                sums = _summed(layout, [cells]) + deposit(layout, scene.shapes)
                shapes.grid = ExtinctionGrid.from_sums(layout, sums)
            shapes.latest = (scene.camera, sampling), visible
        if len(scene.shapes):
            visible = Shapes.join([scene.shapes, visible]).map(_layer_by_layer)
        whole = PreparedScene(scene.with_shapes(visible), self.domain, grid=shapes.grid)
        return CpuSession(whole, sampling, self.options.threads)

    def fingerprint(self) -> bytes:
        sources = self.shapes.sources
        checksums = [source.fold("Checking", ShapeArrays.checksum, b"".join) for source in sources]
        return b"".join([super().fingerprint(), *checksums])

    def _find_visible(self, scene: Scene, sampling: Sampling) -> "_Survivors":
        assert self.domain is not None
        with_grid = sampling.shadows == "volume" and self.shapes.grid is None
        # The scene's own shapes take no part, for rays may pass them.
        bare = scene.with_shapes(Shapes())
        unlit = replace(sampling, shadows="off")
        search = _VisibilityPass(bare, self.domain, unlit, self.options.threads, with_grid)
        found = []
        for source in self.shapes.sources:
            task = replace(search, threads=search.threads or source.threads_per_task)
            found.append(source.fold("Tracing partitions", task.of_partition, task.merge))
        return search.merge(found) if len(found) > 1 else found[0]


def check_splittable(shadows: str, reflective: bool) -> None:
    """Refuse light that would have to pass from one partition to another."""
    if shadows not in ("volume", "off"):
        raise MotesError(
            f'shadows="{shadows}" cannot be split over partitions: each shadow ray would '
            f"have to meet the spheres of all the others.\n{_USE_VOLUME}"
        )
    if shadows == "off" and reflective:
        raise MotesError(
            'A shiny finish with shadows="off" cannot be split over partitions: its reflections '
            f"show the spheres of all the others.\n{_USE_VOLUME}"
        )


class _SparseCells(NamedTuple):
    """The cells of a grid that hold something, which most do not."""

    cells: Array
    values: Array

    @classmethod
    def of(cls, dense: Array) -> "_SparseCells":
        cells = np.flatnonzero(dense != 0).astype(np.int32)
        return cls(cells, dense.take(cells))


_Survivors = tuple[Shapes, _SparseCells | None]


@dataclass(frozen=True, eq=False)
class _VisibilityPass:
    """Shapes stay in the order of their rows, for the earlier row wins a tie."""

    scene: Scene
    domain: Domain
    sampling: Sampling
    threads: int | None
    with_grid: bool

    def of_partition(self, part: ShapeArrays) -> _Survivors:
        if not part.opaque:
            raise MotesError(
                "A cloud in partitions cannot be seen through, for each partition keeps only "
                "its nearest points.\nUse opacity=1, or pass a part that fits in memory."
            )
        prepared, layout = self._prepared(Shapes.join([part])), self.domain.layout
        visible = self._visible(prepared)
        if not self.with_grid:
            return visible, None
        if not isinstance(part, Spheres):
            return visible, _SparseCells.of(deposit(layout, prepared.scene.shapes))
        rows = prepared.bvh(self.threads).rows
        sums, order = np.zeros(layout.shape, np.int64), np.maximum(rows, ~rows)  # the hidden too
        add_spheres(sums, layout, part.centers, part.radii, part.opacity, order)
        return visible, _SparseCells.of(sums)

    def merge(self, found: list[_Survivors]) -> _Survivors:
        visible = self._visible(self._prepared(Shapes.join([shapes for shapes, _ in found])))
        sums = [cells for _, cells in found if cells]
        return visible, _SparseCells.of(_summed(self.domain.layout, sums)) if sums else None

    def _visible(self, prepared: PreparedScene) -> Shapes:
        return prepared.scene.shapes.take(
            CpuSession(prepared, self.sampling, self.threads).visible()
        )

    def _prepared(self, shapes: Shapes) -> PreparedScene:
        return PreparedScene(self.scene.with_shapes(shapes), self.domain)


def _layer_by_layer(shapes: ShapeArrays) -> ShapeArrays:
    """In the order in which ties are won."""
    in_order = (np.diff(shapes.layers) >= 0).all()
    return shapes if in_order else shapes.take(np.argsort(shapes.layers, kind="stable"))


def _summed(layout: GridLayout, parts: list[_SparseCells]) -> Array:
    dense = np.zeros(layout.shape, np.int64)
    for cells, values in parts:
        dense.reshape(-1)[cells] += values
    return dense
