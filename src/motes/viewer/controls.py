"""What the viewer's controls say: read from a plot, or applied to one."""

from dataclasses import asdict, dataclass, replace
from typing import Any

from motes import checks, limits
from motes.plot.arguments import as_camera, as_light
from motes.plot.layer import Adjustments, Layer
from motes.plot.plot import Plot
from motes.scene import Camera, Light
from motes.viewer.groups import Groups
from motes.viewer.wire import Message

FINISH_CHOICES = ("flat", "matte", "glossy", "metallic")
PAGE_COLORS = {"light": (1.0, 1.0, 1.0), "dark": (0x11 / 255, 0x13 / 255, 0x18 / 255)}
SIZE_RANGE = 0.25, 4.0


@dataclass(frozen=True)
class Controls:
    """None stands for the figure's own. `hidden` are the numbers of `Groups`.

    Colour applies to the first layer, and the rest to every one.
    """

    camera: Camera
    shadows: bool
    light: Light | None = None
    finish: str | None = None
    size: float = 1.0
    color: str | None = None
    hidden: tuple[int, ...] = ()
    theme: str | None = None
    limits: tuple[tuple[float, float] | None, ...] = (None, None, None)
    step: int | None = None

    @classmethod
    def of(cls, plot: Plot) -> "Controls":
        view, changes, groups = plot.view, plot.panels[0].layers[0].adjustments, Groups.of(plot)
        hidden = {
            number
            for layer in groups.keys
            for number, entry in groups.entries(layer).items()
            if entry.categories <= layer.adjustments.hidden
        }
        theme = next((name for name, color in PAGE_COLORS.items() if color == view.theme), None)
        looks = changes.finish, changes.size, changes.color, tuple(sorted(hidden)), theme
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
            hidden=tuple(checks.whole("hidden", n, 0, limits.MAX_POINTS) for n in fields["hidden"]),
            theme=chosen("theme", PAGE_COLORS),
        )

    def write(self) -> Message:
        return asdict(self)

    def apply(self, plot: Plot) -> Plot:
        theme = PAGE_COLORS[self.theme] if self.theme else None
        view = plot.view.with_camera(self.camera)
        view = replace(view, shadows_on=self.shadows, lamp=self.light, theme=theme)
        if self.without_view() == Controls.of(plot).without_view():
            return plot.with_view(view)
        first, everywhere = plot.panels[0].layers[0], Adjustments(self.size, self.finish)
        own = replace(everywhere, color=self.color)
        plot = plot.with_layers(lambda layer: layer.adjusted(own if layer is first else everywhere))
        groups = Groups.of(plot)

        def thinned(layer: Layer) -> Layer:
            entries = groups.entries(layer)
            hidden = frozenset[str | None]().union(
                *(entries[number].categories for number in self.hidden if number in entries)
            )
            return layer.adjusted(replace(layer.adjustments, hidden=hidden))

        return plot.with_layers(thinned).with_view(view)

    def without_view(self) -> tuple[object, ...]:
        """What changes the shapes."""
        return self.finish, self.size, self.color, self.hidden, self.limits, self.step
