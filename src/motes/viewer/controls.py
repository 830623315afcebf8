"""What the viewer's controls say: read from a plot, or applied to one."""

from dataclasses import asdict, dataclass, replace
from typing import Any

from motes import checks
from motes.plot.arguments import as_camera, as_light
from motes.plot.layer import Adjustments, DataLayer, Layer
from motes.plot.legend import MOST_ENTRIES
from motes.plot.plot import Plot
from motes.scene import Camera, Light
from motes.viewer.groups import groups_of
from motes.viewer.wire import Message

FINISH_CHOICES = ("flat", "matte", "glossy", "metallic")
PAGE_COLORS = {"light": (1.0, 1.0, 1.0), "dark": (0x11 / 255, 0x13 / 255, 0x18 / 255)}
SIZE_RANGE = 0.25, 4.0


@dataclass(frozen=True)
class Controls:
    """None stands for the figure's own. `hidden` are places in the legend.

    Size and finish apply to every layer. Colour and hidden groups apply to the first one.
    """

    camera: Camera
    shadows: bool
    light: Light | None = None
    finish: str | None = None
    size: float = 1.0
    color: str | None = None
    hidden: tuple[int, ...] = ()
    theme: str | None = None

    @classmethod
    def of(cls, plot: Plot) -> "Controls":
        view, layer = plot.view, plot.panels[0].layers[0]
        changes, hidden = layer.adjustments, tuple[int, ...]()
        if changes.hidden and isinstance(layer, DataLayer):
            groups = enumerate(groups_of(layer.style))
            hidden = tuple(place for place, group in groups if group.categories <= changes.hidden)
        theme = next((name for name, color in PAGE_COLORS.items() if color == view.theme), None)
        looks = changes.finish, changes.size, changes.color, hidden, theme
        return cls(view.camera, view.shadows_on, view.lamp, *looks)

    @classmethod
    def read(cls, fields: Message, colors: list[str]) -> "Controls":
        """Check what a browser sent. `colors` are the columns that it may colour by."""

        def chosen(name: str, choices: Any) -> str | None:
            return None if fields[name] is None else checks.choice(name, fields[name], choices)

        return cls(
            camera=as_camera(fields["camera"]),
            shadows=checks.flag("shadows", fields["shadows"]),
            light=None if fields["light"] is None else as_light(fields["light"]),
            finish=chosen("finish", FINISH_CHOICES),
            size=checks.number("size", fields["size"], *SIZE_RANGE),
            color=chosen("color", colors),
            hidden=tuple(checks.whole("hidden", n, 0, MOST_ENTRIES) for n in fields["hidden"]),
            theme=chosen("theme", PAGE_COLORS),
        )

    def write(self) -> Message:
        return asdict(self)

    def apply(self, plot: Plot) -> Plot:
        theme = PAGE_COLORS[self.theme] if self.theme else None
        view = plot.view.with_camera(self.camera)
        view = replace(view, shadows_on=self.shadows, lamp=self.light, theme=theme)
        first, everywhere = plot.panels[0].layers[0], Adjustments(self.size, self.finish)

        def adjusted(layer: Layer) -> Layer:
            if layer is not first or not isinstance(layer, DataLayer):
                return layer.adjusted(everywhere)
            groups = groups_of(layer.colored_by(self.color).style) if self.hidden else []
            hidden = [
                group.categories for place, group in enumerate(groups) if place in self.hidden
            ]
            own = replace(everywhere, color=self.color, hidden=frozenset().union(*hidden))
            return layer.adjusted(own)

        return plot.with_layers(adjusted).with_view(view)
