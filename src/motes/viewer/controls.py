"""What the viewer's controls say: read from a plot, or applied to one."""

import math
from dataclasses import asdict, dataclass, replace
from typing import Any

from motes import checks
from motes.limits import MAX_FRAMES, MAX_POINTS
from motes.plot.arguments import as_camera, as_light
from motes.plot.filters import Between
from motes.plot.layer import Adjustments, Layer
from motes.plot.plot import Plot
from motes.scene import Camera, Light
from motes.viewer.groups import Groups
from motes.viewer.slider import Slider
from motes.viewer.wire import Message

FINISH_CHOICES = ("flat", "matte", "glossy", "metallic")
PAGE_COLORS = {"light": (1.0, 1.0, 1.0), "dark": (0x11 / 255, 0x13 / 255, 0x18 / 255)}
SIZE_RANGE = 0.25, 4.0

Limit = tuple[float | None, float | None] | None  # None is an open end, or no cut at all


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
    limits: tuple[Limit, ...] = (None, None, None)
    step: int | None = None

    @classmethod
    def of(cls, plot: Plot, slider: Slider | None = None) -> "Controls":
        view, changes, groups = plot.view, plot.layers[0].adjustments, Groups.of(plot)
        hidden = {
            number
            for layer in groups.keys
            for number, entry in groups.entries(layer).items()
            if entry.categories <= layer.adjustments.hidden
        }
        cuts = {cut.axis: _limit_of(cut) for cut in changes.filters if isinstance(cut, Between)}
        return cls(
            camera=view.camera,
            shadows=view.shadows_on,
            light=view.lamp,
            finish=changes.finish,
            size=changes.size,
            color=changes.color,
            hidden=tuple(sorted(hidden)),
            theme=next((name for name, color in PAGE_COLORS.items() if color == view.theme), None),
            limits=tuple(map(cuts.get, range(3))),
            step=slider.step_of(plot) if slider else None,
        )

    @classmethod
    def read(cls, fields: Message, colors: list[str]) -> "Controls":
        """Check what a browser sent. `colors` are the columns that it may colour by."""

        def chosen(name: str, choices: Any) -> str | None:
            return None if fields[name] is None else checks.choice(name, fields[name], choices)

        def limit(ends: Any) -> Limit:
            low, high = (end if end is None else checks.number("A limit", end) for end in ends)
            return low, high

        (x, y, z), step = fields.get("limits", cls.limits), fields.get("step")
        return cls(
            camera=as_camera(fields["camera"]),
            shadows=checks.flag("shadows", fields["shadows"]),
            light=None if fields["light"] is None else as_light(fields["light"]),
            finish=chosen("finish", FINISH_CHOICES),
            size=checks.number("size", fields["size"], *SIZE_RANGE),
            color=chosen("color", colors),
            hidden=tuple(checks.whole("hidden", n, 0, MAX_POINTS) for n in fields["hidden"]),
            theme=chosen("theme", PAGE_COLORS),
            limits=tuple(None if ends is None else limit(ends) for ends in (x, y, z)),
            step=None if step is None else checks.whole("step", step, 0, MAX_FRAMES),
        )

    def write(self) -> Message:
        return asdict(self)

    def apply(self, plot: Plot, slider: Slider | None = None) -> Plot:
        theme = PAGE_COLORS[self.theme] if self.theme else None
        view = plot.view.with_camera(self.camera)
        plot = plot.with_view(replace(view, shadows_on=self.shadows, lamp=self.light, theme=theme))
        # Layers that stay the same objects keep their shapes, and so their BVH.
        if replace(Controls.of(plot), step=self.step) != self:
            plot = self._adjusted(plot)
        return slider.at(plot, self.step) if slider else plot

    def _adjusted(self, plot: Plot) -> Plot:
        cuts = tuple(_cut_of(axis, ends) for axis, ends in enumerate(self.limits) if ends)
        first, everywhere = plot.layers[0], Adjustments(self.size, self.finish, filters=cuts)
        own = replace(everywhere, color=self.color)
        plot = plot.with_layers(lambda layer: layer.adjusted(own if layer is first else everywhere))
        groups = Groups.of(plot)

        def thinned(layer: Layer) -> Layer:
            entries = groups.entries(layer)
            hidden = frozenset[str | None]().union(
                *(entries[number].categories for number in self.hidden if number in entries)
            )
            return layer.adjusted(replace(layer.adjustments, hidden=hidden))

        return plot.with_layers(thinned)


def _cut_of(axis: int, ends: tuple[float | None, float | None]) -> Between:
    low, high = ends
    return Between(axis, -math.inf if low is None else low, math.inf if high is None else high)


def _limit_of(cut: Between) -> Limit:
    low, high = (end if math.isfinite(end) else None for end in (cut.low, cut.high))
    return low, high
