"""The value that a figure is: panels of layers, seen in one view, on a page."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from motes.errors import MotesError
from motes.executor import Executor
from motes.plot.layer import DataLayer, Layer, SceneLayer
from motes.plot.page import Page
from motes.plot.view import View
from motes.scene import Frame, Scene, Spheres
from motes.scene.settings import RenderOptions

if TYPE_CHECKING:
    from motes.renderers.partitioned import PartitionedShapes
    from motes.renderers.prepared import Domain
    from motes.renderers.renderer import Renderer


@dataclass(frozen=True, eq=False)
class Panel:
    """One picture, whose layers shade and hide each other."""

    layers: tuple[Layer, ...]

    @property
    def data_layers(self) -> list[DataLayer]:
        return [layer for layer in self.layers if isinstance(layer, DataLayer)]

    @cached_property
    def spheres(self) -> Spheres:
        """Those that this process holds."""
        return join_layers([layer.spheres for layer in self.layers])

    @cached_property
    def partitioned(self) -> "PartitionedShapes | None":
        """Those that it does not."""
        from motes.renderers.partitioned import PartitionedShapes

        sources = [
            source
            for number, layer in enumerate(self.layers)
            if isinstance(layer, DataLayer) and (source := layer.partitions(number))
        ]
        return PartitionedShapes(sources) if sources else None


@dataclass(frozen=True, eq=False)
class Plot:
    """Nothing changes one. Stills, movies and the viewer all derive theirs with `replace`.

    A `domain` keeps partitions, panels or steps in one float32 space and one density grid.
    `inputs` are the files that it was read from, which no output may replace.
    """

    panels: tuple[Panel, ...]
    view: View
    page: Page
    domain: "Domain | None" = None
    inputs: tuple[Path, ...] = ()

    @classmethod
    def of_scene(cls, scene: Scene, shadows: str) -> "Plot":
        return cls((Panel((SceneLayer(scene.spheres),)),), View.of(scene, shadows), Page())

    @property
    def data_layers(self) -> list[DataLayer]:
        return [layer for panel in self.panels for layer in panel.data_layers]

    @property
    def count(self) -> int:
        """The spheres of the first panel."""
        layers = self.panels[0].data_layers
        elsewhere = sum(layer.cloud.count for layer in layers if not layer.cloud.in_memory)
        return len(self.panels[0].spheres) + elsewhere

    def with_view(self, view: View) -> "Plot":
        return replace(self, view=view)

    def with_layers(self, change: Callable[[Layer], Layer]) -> "Plot":
        """A panel whose layers stay the same objects keeps what it has worked out."""

        def changed(panel: Panel) -> Panel:
            layers = tuple(map(change, panel.layers))
            return panel if layers == panel.layers else replace(panel, layers=layers)

        return replace(self, panels=tuple(map(changed, self.panels)))

    def on(self, executor: Executor) -> "Plot":
        """With its partitions read by other workers."""

        def moved(layer: Layer) -> Layer:
            if isinstance(layer, SceneLayer) or (cloud := layer.cloud.on(executor)) is layer.cloud:
                return layer
            return replace(layer, cloud=cloud)

        return self.with_layers(moved)

    def scene(self, spheres: Spheres) -> Scene:
        """A panel's spheres, or a step's, in the plot's view."""
        materials = {layer.style.material for layer in self.data_layers}
        return self.view.scene(spheres, materials)

    def whole_scene(self) -> Scene:
        """The first panel's scene, for an output that needs every sphere at once."""
        if self.panels[0].partitioned:
            raise MotesError(
                "A cloud in partitions has no scene, for no process holds all its spheres.\n"
                "Save a picture or a movie of it, or pass a part that fits in memory."
            )
        return self.scene(self.panels[0].spheres)

    def renderer(self, panel: Panel, options: RenderOptions) -> "Renderer":
        from motes.renderers.choice import choose_renderer

        return choose_renderer(options, self.domain, panel.partitioned)

    def render(
        self, panel: Panel, size: tuple[int, int], options: RenderOptions, transparent: bool = False
    ) -> Frame:
        """`transparent` leaves the background out, so that what lies behind shows through."""
        scene = self.scene(panel.spheres)
        if transparent:
            scene = replace(scene, background="transparent")
        return self.renderer(panel, options).render(scene, *size, self.view.shadows)


def join_layers(layers: list[Spheres]) -> Spheres:
    if len(layers) == 1:
        return layers[0]
    return Spheres._concatenate([each._in_layer(number) for number, each in enumerate(layers)])
