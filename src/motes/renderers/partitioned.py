"""Rendering shapes that no process holds at once, with exact visibility.

A sphere that a ray hits first in the whole is also the first in its partition. So it survives when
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
from motes.renderers.cpu.session import RenderSession
from motes.renderers.density.binning import add_spheres, deposit
from motes.renderers.density.grid import ExtinctionGrid
from motes.renderers.grid_layout import GridLayout
from motes.renderers.prepared import Domain, PreparedScene
from motes.renderers.renderer import Renderer
from motes.scene import Frame, Scene, Segments, Spheres
from motes.scene.memory import FRAME_BYTES, check_memory
from motes.scene.settings import Settings

R = TypeVar("R")

_USE_VOLUME = 'Use shadows="volume", which sums a density grid over them.'


class ShapeSource(Protocol):
    """Spheres that come a partition at a time, with their rows numbered through the whole."""

    @property
    def threads_per_task(self) -> int | None: ...

    def fold(
        self, label: str, work: Callable[[Spheres], R], merge: Callable[[list[R]], R]
    ) -> R: ...


@dataclass(eq=False)
class PartitionedShapes:
    """The `grid` serves every view, and the `latest` view's survivors serve under every light."""

    sources: Sequence[ShapeSource]
    grid: ExtinctionGrid | None = None
    latest: tuple[object, Spheres | None] = None, None  # one value, as threads may share it


@dataclass(frozen=True, eq=False)
class PartitionedRenderer(Renderer):
    """Draws `shapes` together with each scene's own."""

    shapes: PartitionedShapes = field(kw_only=True)

    def render(self, scene: Scene, width: int, height: int, shadows: str) -> Frame:
        assert self.domain is not None
        check_splittable(shadows, scene.environment is not None)
        shapes, settings = self.shapes, self.options.settings(width, height, shadows, scene)
        check_memory(width, height, 4 * GUIDE + FRAME_BYTES)  # before any partition is read
        view, visible = shapes.latest
        if visible is None or view != (scene.camera, settings):
            visible, cells = self._find_visible(scene, settings)
            if cells:
                layout = self.domain.layout
                sums = _summed(layout, [cells]) + deposit(layout, scene.spheres, scene.segments)
                shapes.grid = ExtinctionGrid.from_sums(layout, sums)
            shapes.latest = (scene.camera, settings), visible
        if len(scene.spheres):
            visible = Spheres.concatenate([scene.spheres, visible])
            visible = visible.take(np.argsort(visible.layers, kind="stable"))  # as ties are won
        prepared = PreparedScene(replace(scene, spheres=visible), self.domain, shapes.grid)
        return RenderSession(prepared, settings, self.options.threads).finish()

    def fingerprint(self) -> bytes:
        sources = self.shapes.sources
        checksums = [source.fold("Checking", Spheres.checksum, b"".join) for source in sources]
        return b"".join([super().fingerprint(), *checksums])

    def _find_visible(self, scene: Scene, settings: Settings) -> "_Survivors":
        assert self.domain is not None
        with_grid = settings.shadows == "volume" and self.shapes.grid is None
        # The scene's own shapes take no part, for rays may pass them.
        bare = replace(scene, spheres=Spheres([], 1), segments=Segments([], [], 1))
        unlit = replace(settings, shadows="off")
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


_Survivors = tuple[Spheres, _SparseCells | None]


@dataclass(frozen=True, eq=False)
class _VisibilityPass:
    """Spheres stay in the order of their rows, for the earlier row wins a tie."""

    scene: Scene
    domain: Domain
    settings: Settings
    threads: int | None
    with_grid: bool

    def of_partition(self, spheres: Spheres) -> _Survivors:
        if not spheres.opaque:
            raise MotesError(
                "A cloud in partitions cannot be seen through, for each partition keeps only "
                "its nearest points.\nUse opacity=1, or pass a part that fits in memory."
            )
        visible = self._visible(spheres)
        if not self.with_grid:
            return visible, None
        layout, rows = self.domain.layout, self._prepared(spheres).bvh(self.threads).rows
        sums, order = np.zeros(layout.shape, np.int64), np.maximum(rows, ~rows)  # the hidden too
        add_spheres(sums, layout, spheres.centers, spheres.radii, spheres.opacity, order)
        return visible, _SparseCells.of(sums)

    def merge(self, found: list[_Survivors]) -> _Survivors:
        visible = self._visible(Spheres.concatenate([spheres for spheres, _ in found]))
        sums = [cells for _, cells in found if cells]
        return visible, _SparseCells.of(_summed(self.domain.layout, sums)) if sums else None

    def _visible(self, spheres: Spheres) -> Spheres:
        session = RenderSession(self._prepared(spheres), self.settings, self.threads)
        return spheres.take(session.visible())

    def _prepared(self, spheres: Spheres) -> PreparedScene:
        return PreparedScene(replace(self.scene, spheres=spheres), self.domain)


def _summed(layout: GridLayout, parts: list[_SparseCells]) -> Array:
    dense = np.zeros(layout.shape, np.int64)
    for cells, values in parts:
        dense.reshape(-1)[cells] += values
    return dense
