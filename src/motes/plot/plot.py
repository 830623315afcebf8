"""The value that a figure is: panels of layers, seen in one view, on a page."""

from collections.abc import Callable, Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from motes import checks
from motes.checks import Array
from motes.data.transform import Transform
from motes.errors import MotesError
from motes.executor import Executor
from motes.plot.call import Call
from motes.plot.layer import DataLayer, Layer, SceneLayer
from motes.plot.mathtext import callers_text
from motes.plot.page import Page
from motes.plot.panels import CORNERS, Annotation, Panel
from motes.plot.view.framing import Framing
from motes.plot.view.legibility import bearable_shadow
from motes.plot.view.outline import Body
from motes.plot.view.pose import Aim, Pose
from motes.plot.view.view import View
from motes.scene import Camera, Frame, Scene, Shapes
from motes.scene.overlap import mention_overlapping
from motes.scene.settings import RenderOptions

if TYPE_CHECKING:
    from motes.renderers.prepared import Domain
    from motes.renderers.renderer import Renderer


@dataclass(frozen=True, eq=False)
class Plot:
    """Panels of layers, seen in one view, on a page.

    Nothing changes one. Stills, movies and the viewer all derive theirs with `replace`. `call` is
    what made it. A `domain` keeps partitions, panels or steps in one float32 space and one density
    grid. `inputs` are the files that it was read from, which no output may replace. `neighbours`
    are the plots that follow it on its page, each with a view and scales of its own.
    """

    panels: tuple[Panel, ...]
    view: View
    page: Page
    domain: "Domain | None" = None
    inputs: tuple[Path, ...] = ()
    neighbours: tuple["Plot", ...] = ()
    call: Call | None = None

    @classmethod
    def of_scene(cls, scene: Scene, shadows: str) -> "Plot":
        mention_overlapping(scene.spheres)
        return cls((Panel((SceneLayer(scene.shapes),)),), View.of(scene, shadows), Page())

    @classmethod
    def of_parts(cls, parts: Sequence["Plot"]) -> "Plot":
        return replace(parts[0], neighbours=tuple(parts[1:]))

    @property
    def parts(self) -> list["Plot"]:
        """The plots on the page, each of which has one view."""
        return [replace(self, neighbours=()), *self.neighbours] if self.neighbours else [self]

    @property
    def pictures(self) -> list[tuple["Plot", Panel]]:
        """Every panel on the page, after the part that it belongs to."""
        return [(part, panel) for part in self.parts for panel in part.panels]

    @property
    def pose(self) -> Pose:
        return self.view.pose or Pose.of(self.view.camera)

    @property
    def bodies(self) -> list[Body]:
        """What a frame must hold."""
        return list(dict.fromkeys(layer.body for layer in self.layers))

    @property
    def layers(self) -> list[Layer]:
        return [layer for panel in self.panels for layer in panel.layers]

    @property
    def transform(self) -> Transform:
        """The map from data space to world space, which all the layers share."""
        return next((layer.cloud.transform for layer in self.data_layers), Transform())

    def place(self, name: str, points: object) -> Array:
        """The world coordinates (N, 3) of points that the caller gave in the data's own."""
        clouds = sorted((layer.cloud for layer in self.data_layers), key=lambda c: len(c.axes))
        return clouds[0].place(name, points) if clouds else checks.points(name, points)

    @property
    def data_layers(self) -> list[DataLayer]:
        return [layer for panel in self.panels for layer in panel.data_layers]

    @property
    def count(self) -> int:
        """The spheres of the first panel."""
        layers = self.panels[0].data_layers
        elsewhere = sum(layer.cloud.count for layer in layers if not layer.cloud.in_memory)
        return len(self.panels[0].shapes.spheres) + elsewhere

    def with_view(self, view: View) -> "Plot":
        return replace(self, view=view)

    def with_page_color(self, background: Any) -> "Plot":
        """With that background behind every part of the page that shows data."""

        def on_it(part: Plot) -> Plot:
            is_scene = not (part.data_layers and self.data_layers)
            return part if is_scene else part.with_view(part.view.with_background(background))

        return Plot.of_parts(list(map(on_it, self.parts)))

    def seen_by(self, camera: Camera | Aim) -> "Plot":
        """The plot in another view.

        An aim with only `look_at` moves the camera as it is, until it looks at that point.
        """
        if isinstance(camera, Aim):
            own, target = self.view.camera, camera.target(self.place)
            if target is None or not camera.only_shifts:
                return self.aimed(camera)
            position = tuple(np.add(own.position, np.subtract(target, own.look_at)))
            camera = replace(own, position=position, look_at=target)
        return self.with_view(self.view.with_camera(camera))

    def aimed(self, aim: Aim) -> "Plot":
        """The plot in its fitted view, with those changes to the pose."""
        pose = aim.applied(self.pose, self.transform, self.place)
        framing = Framing.fit(self.bodies, pose)
        view = self.view.with_camera(framing.camera)
        return self.with_view(replace(view, pose=pose, framing=framing) if view.pose else view)

    def annotated(self, text: str, point: object) -> "Plot":
        """The plot with a text at a point of the data or in a corner, in each panel of its view."""
        if not isinstance(text, str) or not text.strip():
            raise checks.refuse("An annotation's text", "some text", text)
        if isinstance(point, str):
            if point not in CORNERS:
                raise checks.refuse("An annotation's corner", f"one of {', '.join(CORNERS)}", point)
        elif len(self.place("point", point := deepcopy(point))) != 1:
            raise checks.refuse("An annotation's point", "one point", point)
        new = Annotation(callers_text(text), point)
        panels = (replace(each, annotations=(*each.annotations, new)) for each in self.panels)
        return replace(self, panels=tuple(panels))

    def with_layers(self, change: Callable[[Layer], Layer]) -> "Plot":
        """The plot with each layer changed.

        A panel whose layers stay the same objects keeps what it has worked out.
        """

        new = {layer: change(layer) for layer in dict.fromkeys(self.layers)}

        def changed(panel: Panel) -> Panel:
            layers = tuple(new[layer] for layer in panel.layers)
            return panel if layers == panel.layers else replace(panel, layers=layers)

        return replace(self, panels=tuple(map(changed, self.panels)))

    def on(self, executor: Executor) -> "Plot":
        """The plot with its partitions read by other workers."""

        def moved(layer: Layer) -> Layer:
            if isinstance(layer, SceneLayer) or (cloud := layer.cloud.on(executor)) is layer.cloud:
                return layer
            return replace(layer, cloud=cloud)

        return Plot.of_parts([part.with_layers(moved) for part in self.parts])

    def shadow_depth(self, panel: Panel) -> float | None:
        """The most that all the colours of a panel bear, or None for ordinary light."""
        layers = panel.data_layers if self.view.may_even_light else []
        depths = (bearable_shadow(layer.cloud, layer.style) for layer in layers)
        return min((depth for depth in depths if depth is not None), default=None)

    def scene(self, shapes: Shapes, panel: Panel | None = None) -> Scene:
        """A panel's shapes, or a step's, in the plot's view. The panel is by default the first."""
        materials = {layer.style.material for layer in self.data_layers}
        return self.view.scene(shapes, materials, self.shadow_depth(panel or self.panels[0]))

    def whole_scene(self) -> Scene:
        """The first panel's scene, for an output that needs every sphere at once."""
        if self.panels[0].partitioned:
            raise MotesError(
                "A cloud in partitions has no scene, for no process holds all its spheres.\n"
                "Save a picture or a movie of it, or pass a part that fits in memory."
            )
        return self.scene(self.panels[0].shapes)

    def renderer(self, panel: Panel, options: RenderOptions) -> "Renderer":
        from motes.renderers.choice import choose_renderer

        return choose_renderer(options, self.domain, panel.partitioned)

    def render_panels(
        self, size: tuple[int, int], options: RenderOptions, transparent: bool = False
    ) -> list[Frame]:
        """A frame for each panel. Panels of the same points share a BVH."""
        frames, prepared = [], None
        for panel in self.panels:
            renderer = self.renderer(panel, options)
            prepared = renderer.prepare(self._scene_of(panel, transparent), like=prepared)
            frames.append(renderer.start(prepared, *size, self.view.shadows).finish())
        return frames

    def render(
        self, panel: Panel, size: tuple[int, int], options: RenderOptions, transparent: bool = False
    ) -> Frame:
        scene = self._scene_of(panel, transparent)
        return self.renderer(panel, options).render(scene, *size, self.view.shadows)

    def _scene_of(self, panel: Panel, transparent: bool) -> Scene:
        """`transparent` leaves the background out, so that what lies behind shows through."""
        scene = self.scene(panel.shapes, panel)
        return replace(scene, background="transparent") if transparent else scene
