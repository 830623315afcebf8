"""Changes to a plot that is already fitted, which leave its scales, axes, box and floor alone.

`Figure.edit`, the `--edit` flag and the viewer's controls all make these.
"""

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, fields, replace
from datetime import UTC
from typing import Any, NamedTuple

import pandas as pd

from motes import checks, limits
from motes.data.selection import AXIS_NAMES
from motes.data.transform import AxisScale
from motes.data.values import label_text
from motes.errors import MotesError, suggestion
from motes.plot.arguments import as_light, as_viewpoint
from motes.plot.call import Call
from motes.plot.filters import AtStep, Between
from motes.plot.given import has_rows, listed
from motes.plot.guides.legend import CategoryKey, Entry, keys_of
from motes.plot.layer import DataLayer, Layer, Look
from motes.plot.panels import Annotation
from motes.plot.plot import Plot
from motes.plot.scales.categories import unknown_label
from motes.plot.time.steps import ColumnSteps, FileSteps
from motes.scene.color import parse_background, to_hex

FINISH_CHOICES = ("flat", "matte", "glossy", "metallic")
_FOR_SCENES = {"camera", "light", "size", "finish", "shadows", "background"}
_DAY = 86_400e6  # microseconds


@dataclass(frozen=True, eq=False, kw_only=True)
class Edits:
    """The arguments of `Figure.edit`. One that is None changes nothing."""

    camera: Any = None
    light: Any = None
    color: Any = None
    size: float | None = None
    finish: str | None = None
    hide: Any = None
    xlim: Any = None
    ylim: Any = None
    zlim: Any = None
    frame: int | None = None
    step: Mapping[str, Any] | None = None
    shadows: bool | None = None
    background: Any = None

    @classmethod
    def named(cls, given: Mapping[str, Any]) -> "Edits":
        known = [each.name for each in fields(cls)]
        for name in given.keys() - set(known):
            hint = suggestion(name, known) or f" It takes {', '.join(known)}."
            raise MotesError(f"edit has no {name!r}.{hint}")
        return cls(**given)

    @classmethod
    def of(cls, plot: Plot) -> "Edits":
        """The edits that lead from what the plot's call returned to the plot."""
        first, view = plot.layers[0], plot.view
        own, look = plot.call.view if plot.call else view, first.look
        layers = plot.data_layers
        cuts = {cut.axis: cut for layer in layers for cut in layer.cuts}
        steps = (each for n in layers for each in n.style.filters if isinstance(each, AtStep))
        frames = (n.frame for n in layers if n.frame != n.as_fitted.frame)
        background = view.background
        return cls(
            camera=None if view.camera == own.camera else view.camera,
            light=view.light_unlike(own),
            color=look.color,
            size=None if look.size == 1 else look.size,
            finish=look.finish,
            hide=_hidden_names(layers) or None,
            frame=next(frames, None),
            step=next(({each.source: each.label} for each in steps), None),
            shadows=None if view.shadows_on == own.shadows_on else view.shadows_on,
            background=None if background == own.background else _color_text(background),
            **{f"{AXIS_NAMES[axis]}lim": _ends_of(cut, plot) for axis, cut in cuts.items()},
        )

    def given(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if value is not None}

    def apply(self, plot: Plot) -> Plot:
        if not plot.data_layers:
            for name in self.given().keys() - _FOR_SCENES:
                raise MotesError(f"edit: {name} is for data, and this is a scene.")
        plot = self._in_time(self._restyle(plot))
        for axis, ends in enumerate((self.xlim, self.ylim, self.zlim)):
            plot = plot if ends is None else cut_along(plot, axis, _encoded(plot, axis, ends))
        if self.hide is not None:
            hidden = _hidden_categories(plot.data_layers, self.hide)
            plot = plot.with_layers(lambda layer: layer.hiding(hidden.get(layer, ())))
        if self.camera is not None:
            plot = plot.seen_by(as_viewpoint(self.camera))
        view = plot.view if self.light is None else plot.view.with_light(as_light(self.light))
        if self.shadows is not None:
            view = replace(view, shadows_on=checks.flag("shadows", self.shadows))
        if self.background is not None:
            view = view.with_background(parse_background(self.background))
            plot = plot.with_page_color(view.background)
        return plot.with_view(view)

    def _restyle(self, plot: Plot) -> Plot:
        look = plot.layers[0].look
        if self.color is not None:
            if len(plot.panels) > 1 or not isinstance(first := plot.layers[0], DataLayer):
                raise MotesError("edit: color is for a figure of data with one panel.")
            look = look._replace(color=_column(first, "color", self.color))
        if self.size is not None:
            look = look._replace(size=checks.positive("size", self.size))
        if self.finish is not None:
            look = look._replace(finish=checks.choice("finish", self.finish, FINISH_CHOICES))
        return restyle(plot, look)

    def _in_time(self, plot: Plot) -> Plot:
        if self.frame is not None:
            if not (frames := FileSteps(plot)).files:
                raise MotesError("edit: frame needs a figure that was made from a trajectory.")
            frame = checks.whole("frame", self.frame, -limits.MAX_FRAMES, limits.MAX_FRAMES)
            plot = frames.at(plot, frame if frame >= 0 else max(frame + frames.count, 0))
        if self.step is None:
            return plot
        if not isinstance(self.step, Mapping) or len(self.step) != 1:
            raise checks.refuse("step", 'a column and its value, as in {"day": 3}', self.step)
        ((column, value),), layer = self.step.items(), plot.data_layers[0]
        steps = ColumnSteps(plot, _column(layer, "step", column))
        for names in steps.labels, [steps.value(step, layer) for step in range(steps.count)]:
            if label_text(value) in names:
                return steps.at(plot, names.index(label_text(value)))
        raise unknown_label("step", label_text(value), steps.labels)


class Recipe(NamedTuple):
    """All that makes a plot: its call, and what was done to it since."""

    call: Call | None
    edits: Edits
    annotations: tuple[Annotation, ...]

    @classmethod
    def of(cls, plot: Plot) -> "Recipe":
        earlier = plot.call.annotations if plot.call else 0
        recipe = cls(plot.call, Edits.of(plot), plot.panels[0].annotations[earlier:])
        return recipe.with_neighbours(map(cls.of, plot.neighbours)) if plot.neighbours else recipe

    def with_neighbours(self, neighbours: Iterator["Recipe"]) -> "Recipe":
        """With the later figures of a page as they are now, for a viewer may have posed them."""
        if not self.call or self.call.arguments.get("share_view", True):
            return self
        data = [
            (next(neighbours) if number else each).with_neighbours(neighbours)
            for number, each in enumerate(self.call.data)
        ]
        return self._replace(call=replace(self.call, data=data))


def restyle(plot: Plot, look: Look) -> Plot:
    """Give every layer a `Look`'s size and finish, and the first one its colour."""
    first, others = plot.layers[0], look._replace(color=None)
    return plot.with_layers(lambda layer: layer.with_look(look if layer is first else others))


def cut_along(plot: Plot, axis: int, ends: tuple[float | None, float | None]) -> Plot:
    """Leave out what lies beyond two encoded positions, in place of any earlier cut of the axis."""
    low = -math.inf if ends[0] is None else ends[0]
    high = math.inf if ends[1] is None else ends[1]
    new = [Between(axis, low, high)] * (ends != (None, None))

    def cut(layer: Layer) -> Layer:
        if not isinstance(layer, DataLayer):
            return layer
        return layer.with_cuts([*(each for each in layer.cuts if each.axis != axis), *new])

    return plot.with_layers(cut)


def whole_key(layer: DataLayer) -> CategoryKey | None:
    """The key to a layer's categories, with those that an edit has hidden."""
    key = next(iter(keys_of(layer.hiding(()).style)), None)
    return key if isinstance(key, CategoryKey) else None


def _column(layer: DataLayer, option: str, name: Any) -> Any:
    """A column goes by its own name, or by the one that the figure shows."""
    if not isinstance(name, str | int):
        raise checks.refuse(option, "the name of a column", name)
    if layer.cloud.has_column(name):
        return name
    labels = layer.as_fitted.style.labels
    return next(
        (own for own in map(str, layer.cloud.dataset.table) if labels.name(own) == name), name
    )


def _hidden_names(layers: list[DataLayer]) -> list[str] | dict[str, list[str]]:
    """The hidden categories, by their column if there are several keys."""
    if not any(layer.hidden for layer in layers):
        return []
    names: dict[str, list[str]] = {}
    for layer in layers:
        if key := whole_key(layer):
            found = names.setdefault(layer.style.coloring.about, [])
            for entry in key.entries:
                hidden = entry.categories & layer.hidden
                found += sorted(
                    n for n in (label or entry.label for label in hidden) if n not in found
                )
    return next(iter(names.values())) if len(names) == 1 else {n: v for n, v in names.items() if v}


def _hidden_categories(layers: list[DataLayer], hide: Any) -> dict[Layer, set[str | None]]:
    keys = {layer: key for layer in layers if (key := whole_key(layer))}
    hidden: dict[Layer, set[str | None]] = {layer: set() for layer in keys}
    for title, names in hide.items() if isinstance(hide, Mapping) else [(None, hide)]:
        own = [n for n, key in keys.items() if title in (None, key.title, n.style.coloring.about)]
        for name in map(label_text, listed(names)):
            if not own:
                about = "" if title is None else f" of {title!r}"
                raise MotesError(f"edit: hide needs colours that show categories{about}.")
            found = {layer: _categories(keys[layer].entries, name) for layer in own}
            if not any(found.values()):
                known = (entry.label for layer in own for entry in keys[layer].entries)
                raise unknown_label("hide", name, dict.fromkeys(known))
            for layer, categories in found.items():
                hidden[layer] |= categories
    return hidden


def _categories(entries: Iterable[Entry], name: str) -> set[str | None]:
    """The category of this name, or else those of the legend's entry that has it."""
    if any(name in entry.categories for entry in entries):
        return {name}
    return {label for entry in entries if entry.label == name for label in entry.categories}


def _encoded(plot: Plot, axis: int, ends: Any) -> tuple[float | None, float | None]:
    option, scale = f"{AXIS_NAMES[axis]}lim", plot.transform.scales[axis]

    def number(end: Any) -> float | None:
        if end is None or (isinstance(end, float) and math.isinf(end)):
            return None
        if scale.kind == "numbers" and isinstance(end, str | bool):
            raise checks.refuse(option, "two numbers", ends)
        if math.isnan(encoded := scale.encode_one(end, option)):
            raise checks.refuse(option, f"two {scale.kind}", ends)
        return encoded

    if not has_rows(ends) or len(ends) != 2:
        raise checks.refuse(option, "(low, high), with None for an open end", ends)
    low, high = map(number, ends)
    if low is not None and high is not None and low > high:
        raise checks.refuse(option, "(low, high), with the low end first", ends)
    return low, high


def _ends_of(cut: Between, plot: Plot) -> tuple[Any, ...]:
    scale = plot.transform.scales[cut.axis]
    return tuple(
        _decoded(scale, end) if math.isfinite(end) else None for end in (cut.low, cut.high)
    )


def _decoded(scale: AxisScale, position: float) -> float | str:
    if scale.kind == "dates":
        moment = pd.Timestamp(round(position * _DAY), unit="us")
        moment = moment.tz_localize(UTC).tz_convert(scale.zone) if scale.zone else moment
        return moment.isoformat().removesuffix("T00:00:00")
    if scale.kind == "categories":
        return scale.labels[int(position)]
    return f"{position:f}s" if scale.kind == "durations" else position


def _color_text(background: Any) -> Any:
    return to_hex(background) if isinstance(background, tuple) else background
