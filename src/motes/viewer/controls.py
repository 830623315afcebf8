"""The state of the viewer's controls: read from a plot, or applied to one."""

import math
from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from functools import partial
from typing import Any

from motes import checks
from motes.limits import MAX_FRAMES, MAX_POINTS
from motes.plot.arguments import as_camera, as_light
from motes.plot.edits import FINISH_CHOICES, cut_along, restyle
from motes.plot.layer import Layer, Look
from motes.plot.plot import Plot
from motes.plot.view.view import View
from motes.scene import Camera, Light, Sky
from motes.viewer.groups import Groups
from motes.viewer.slider import Slider
from motes.viewer.wire import Message

PAGE_COLORS = {"light": (1.0, 1.0, 1.0), "dark": (0x11 / 255, 0x13 / 255, 0x18 / 255)}
SIZE_RANGE = 0.25, 4.0

Limit = tuple[float | None, float | None] | None  # None is an open end, or no cut at all


@dataclass(frozen=True)
class Controls:
    """What each control says. None stands for the figure's own.

    `hidden` are the numbers of `Groups`. Colour applies to the first layer, and the rest to all.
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
    def of(cls, plot: Plot, own: View, slider: Slider | None) -> "Controls":
        """Read the controls off a plot. `own` has the figure's own light and background."""
        view, groups = plot.view, Groups.of(plot)
        hidden = {
            number
            for layer in groups.keys
            for number, entry in groups.entries(layer).items()
            if entry.categories <= layer.hidden
        }
        cuts = {
            cut.axis: (_finite(cut.low), _finite(cut.high))
            for layer in plot.data_layers
            for cut in layer.cuts
        }
        themes: dict[object, str] = {color: name for name, color in PAGE_COLORS.items()}
        background = view.background
        return cls(
            camera=view.camera,
            shadows=view.shadows_on,
            light=view.light_unlike(own),
            hidden=tuple(sorted(hidden)),
            theme=None if background == own.background else themes.get(background),
            limits=tuple(map(cuts.get, range(3))),
            step=slider.step_of(plot) if slider else None,
            **plot.layers[0].look._asdict(),
        )

    def changed(self, sent: Message, colors: list[str]) -> "Controls":
        """The controls with a browser's changes, checked. It may colour by any of `colors`."""

        def optional(check: Callable[[Any], Any]) -> Callable[[Any], Any]:
            return lambda value: None if value is None else check(value)

        def limit(ends: Any) -> Limit:
            low, high = map(optional(partial(checks.number, "A limit")), ends)
            return low, high

        def limits(all_three: Any) -> tuple[Limit, ...]:
            x, y, z = map(optional(limit), all_three)
            return x, y, z

        readers: dict[str, Callable[[Any], Any]] = {
            "camera": as_camera,
            "shadows": partial(checks.flag, "shadows"),
            "light": optional(as_light),
            "finish": optional(lambda name: checks.choice("finish", name, FINISH_CHOICES)),
            "size": lambda size: checks.number("size", size, *SIZE_RANGE),
            "color": optional(lambda column: checks.choice("color", column, colors)),
            "hidden": lambda all_: tuple(checks.whole("hidden", n, 0, MAX_POINTS) for n in all_),
            "theme": optional(lambda name: checks.choice("theme", name, PAGE_COLORS)),
            "limits": limits,
            "step": optional(lambda step: checks.whole("step", step, 0, MAX_FRAMES)),
        }
        own = self.write()
        news = {n: readers[n](value) for n, value in sent.items() if value != own[n]}
        return replace(self, **news)

    def write(self) -> Message:
        return asdict(self)

    def apply(self, plot: Plot, own: View, slider: Slider | None) -> Plot:
        """Edit the plot. Layers that nothing changes stay the same objects, and keep their BVH."""
        before = Controls.of(plot, own, slider)
        view = themed(plot.view.lit_as(own), own, self.theme).with_camera(self.camera)
        view = view.with_light(self.light) if self.light else view
        plot = plot.with_view(replace(view, shadows_on=self.shadows))
        plot = restyle(plot, Look(self.color, self.size, self.finish))
        for axis, (ends, earlier) in enumerate(zip(self.limits, before.limits, strict=True)):
            plot = plot if ends == earlier else cut_along(plot, axis, ends or (None, None))
        if (self.hidden, self.color) != (before.hidden, before.color):
            plot = plot.with_layers(partial(self._hide, Groups.of(plot)))
        return slider.at(plot, self.step) if slider else plot

    def _hide(self, groups: Groups, layer: Layer) -> Layer:
        entries = groups.entries(layer)
        return layer.hiding(
            [n for each in self.hidden if each in entries for n in entries[each].categories]
        )


def themed(view: View, own: View, theme: str | None) -> View:
    """The view with a theme's background, or with None, the figure's own. A sky stays."""
    background = own.background
    return view.with_background(
        PAGE_COLORS[theme] if theme and not isinstance(background, Sky) else background
    )


def _finite(end: float) -> float | None:
    return end if math.isfinite(end) else None
