"""The legend as data: a key for each scale. The page, matplotlib and the viewer all draw these."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from motes.checks import Array, Vector
from motes.plot.guides import ticks
from motes.plot.layer import DataLayer
from motes.plot.marks.mark import KeySource, Symbol
from motes.plot.panels import Panel
from motes.plot.scales.categories import Categories
from motes.plot.scales.labels import MISSING
from motes.plot.scales.ramp import Ramp
from motes.plot.scales.sizing import Areas
from motes.plot.scales.strokes import Stroke, StrokeKey
from motes.plot.scales.widths import Widths
from motes.plot.style import Style

OTHER = "other"
MOST_ENTRIES = 300
SIZE_COLOR = (0.55, 0.57, 0.6)
LARGEST_DISC = 7.0
_UNLIKE = 0.1  # in some channel, for a plain colour not to pass for a value


class Entry(NamedTuple):
    """A swatch and its label. Among the `categories` that it stands for, None is the missing."""

    label: str
    color: Vector
    categories: frozenset[str | None]
    symbol: Symbol = "dot"


@dataclass(frozen=True)
class CategoryKey:
    """A list of swatches: the key to a scale of categories.

    Its names may stand `on_data`. One that `says_nothing` is of one type that nobody asked about.
    """

    title: str
    entries: tuple[Entry, ...]
    on_data: bool = False
    says_nothing: bool = False


@dataclass(frozen=True)
class ColorBar:
    """The key to a ramp. `entries` go beside the bar, for values that are not on it."""

    title: str
    ramp: Ramp
    entries: tuple[Entry, ...]

    def tick_values(self, most: int) -> tuple[Array, list[str]]:
        ramp = self.ramp
        if ramp.dates:
            values, labels = ticks.date_ticks(ramp.low, ramp.high, most, ramp.zone)
        else:
            kind = ticks.log_ticks if ramp.log else ticks.number_ticks
            values, labels = kind(ramp.low, ramp.high, most)
        # Zeros that have a swatch of their own are not on the bar.
        skipped = int(ramp.blank is not None and len(values) > 2 and values[0] == 0)
        return values[skipped:], labels[skipped:]

    def ticks(self, most: int) -> tuple[Array, list[str]]:
        """Shares of the bar's length, and their labels."""
        values, labels = self.tick_values(most)
        return self.ramp.shares(values), labels


@dataclass(frozen=True)
class SizeKey:
    """The key to sizes: labels, each with a disc's radius in points.

    The largest disc stands for a sphere of the `radius` in world units, if all with its value have
    the same. A page draws the discs as large as it draws such spheres.
    """

    title: str
    discs: tuple[tuple[str, float], ...]
    radius: float | None = None


Key = CategoryKey | ColorBar | SizeKey | StrokeKey
# Keys whose samples are as large as in the picture.
TO_SCALE = SizeKey, StrokeKey


def keys_of(style: Style) -> list[CategoryKey | ColorBar | SizeKey]:
    """The key to colour, and then the key to size, for those that have a scale."""
    scale, areas = style.coloring.scale, style.sizing.areas
    keys: list[CategoryKey | ColorBar | SizeKey] = []
    if scale:
        title = style.labels.name(scale.title, "color")
        if isinstance(scale, Categories):
            keys.append(CategoryKey(title, _entries(style, scale)))
        else:
            keys.append(_color_bar(title, scale.on_page(style.page)))
    if areas:
        keys.append(_size_key(style, areas))
    return keys


def layer_keys(layer: DataLayer) -> list[Key]:
    """A layer's keys: its name if it has one colour, its style's keys, and then its marks'."""
    style, symbol, asked = layer.style, layer.marks[0].symbol, layer.encodings
    keys, scale = keys_of(style), style.coloring.scale
    if isinstance(scale, Categories) and isinstance(key := keys[0], CategoryKey):
        entries = tuple(entry._replace(symbol=symbol) for entry in key.entries)
        is_one = len(scale.present) + scale.has_missing == 1
        is_unasked = asked.color is None and asked.legend is True and not style.labels.values
        keys[0] = CategoryKey(key.title, entries, asked.legend == "on data", is_one and is_unasked)
    if isinstance(scale, Ramp) and layer.marks[0].is_sheet and isinstance(asked.opacity, float):
        keys[0] = _color_bar(keys[0].title, scale.on_page(style.page, asked.opacity))
    if layer.name and (color := style.coloring.plain):
        if symbol == "patch" and isinstance(asked.opacity, float):
            x, y, z = asked.opacity * np.subtract(color, style.page) + style.page
            color = float(x), float(y), float(z)
        keys.insert(0, CategoryKey("", (Entry(layer.name, color, frozenset(), symbol),)))
    return [*keys, *mark_keys(layer)]


def mark_keys(layer: DataLayer) -> list[Key]:
    """The keys to the scales that a layer's marks have of their own."""
    sources = (each for mark in layer.marks for each in mark.keys(layer.style, layer.cloud))
    return [_mark_key(layer.style, source) for source in sources]


def says_nothing(keys: Sequence[Key]) -> bool:
    """Whether they are all one key, to one type, which a figure is better without."""
    return all(isinstance(key, CategoryKey) and key.says_nothing and key == keys[0] for key in keys)


def panel_keys(panel: Panel) -> list[Key]:
    """One key for each scale, however many layers share it."""
    keys: list[Key] = []
    for layer in (layer for layer in panel.data_layers if layer.encodings.legend):
        own, scale = layer_keys(layer), layer.style.coloring.scale
        if panel.names_color and scale and own[0].title in panel.title:
            own[0] = replace(own[0], title="")  # the panel's own says it
        keys = _added(keys, own)
    return keys


def shared_keys(panels: Iterable[Panel]) -> tuple[list[Key], list[list[Key]]]:
    """The keys that serve every panel, and each panel's others."""
    panels = list(panels)
    each = [panel_keys(panel) for panel in panels]
    if says_nothing([key for keys in each for key in keys]):
        return [], [[] for _ in each]
    shared: list[Key] = []
    for key in next(filter(None, each), []):
        joint, partners = key, list[Key | None]()
        for keys, panel in zip(each, panels, strict=True):
            found = next((other for other in keys if _merged(joint, other)), None)
            if found is None and not _is_apart_from(key, panel):
                break
            joint = (found and _merged(joint, found)) or joint
            partners.append(found)
        else:
            if len(panels) > 1 and sum(each is not None for each in partners) == 1:
                continue
            shared.append(joint)
            each = [[k for k in keys if k is not p] for keys, p in zip(each, partners, strict=True)]
    for key in [key for keys in each for key in keys if _is_repeated_name(key, each, panels)]:
        shared, each = _added(shared, [key]), [[k for k in keys if k != key] for keys in each]
    return shared, each


def _is_apart_from(key: Key, panel: Panel) -> bool:
    """Whether the panel has only plain colours, so that a key to a scale is plainly not its own."""
    plain = {layer.style.coloring.plain for layer in panel.data_layers}
    if isinstance(key, TO_SCALE) or not plain or None in plain:
        return False
    if isinstance(key, ColorBar):
        gaps = abs(key.ramp.colors[:, None] - np.array(list(plain))).max(axis=2)
        return bool(gaps.min() > _UNLIKE)
    return plain.isdisjoint(entry.color for entry in key.entries if None not in entry.categories)


def _is_repeated_name(key: Key, each: Sequence[list[Key]], panels: Sequence[Panel]) -> bool:
    """Whether it names layers of several panels, in colours that mean nothing else in any."""
    if not isinstance(key, CategoryKey) or key.title or sum(key in keys for keys in each) < 2:
        return False
    colors = {entry.color for entry in key.entries}
    others = [pair for pair in zip(each, panels, strict=True) if key not in pair[0]]
    listed = (k for keys, _ in others for k in keys if isinstance(k, CategoryKey))
    used = [entry.color for other in listed for entry in other.entries]
    plain = [layer.style.coloring.plain for _, panel in others for layer in panel.data_layers]
    return not any(entry.categories for entry in key.entries) and colors.isdisjoint(used + plain)


def _added(keys: list[Key], others: list[Key]) -> list[Key]:
    for other in others:
        merged = [_merged(key, other) for key in keys]
        place = next((place for place, key in enumerate(merged) if key), len(keys))
        keys = [*keys[:place], next(filter(None, merged), other), *keys[place + 1 :]]
    return keys


def _merged(one: Key, other: Key) -> Key | None:
    """A key that serves for both, if they are keys to the same scale."""
    if isinstance(one, TO_SCALE) or isinstance(other, TO_SCALE):
        return one if one == other else None
    if type(one) is not type(other) or one.title != other.title:
        return None
    colors = {entry.label: entry.color for entry in one.entries}
    if any(colors.get(entry.label, entry.color) != entry.color for entry in other.entries):
        return None
    new = [entry for entry in other.entries if entry.label not in colors]
    entries = tuple(sorted([*one.entries, *new], key=lambda entry: None in entry.categories))
    if isinstance(one, ColorBar) and isinstance(other, ColorBar):
        below, above = np.logical_or(one.ramp.clipped, other.ramp.clipped).tolist()
        ramp = replace(one.ramp, clipped=(below, above))
        return ColorBar(one.title, ramp, entries) if ramp.paints_like(other.ramp) else None
    taken = {(entry.color, entry.symbol) for entry in one.entries}
    is_ambiguous = any((e.color, e.symbol) in taken for e in new if None not in e.categories)
    if is_ambiguous or not (isinstance(one, CategoryKey) and isinstance(other, CategoryKey)):
        return None
    is_idle = one.says_nothing and other.says_nothing and not new
    return CategoryKey(one.title, entries, one.on_data or other.on_data, is_idle)


def _mark_key(style: Style, scale: KeySource) -> Key:
    if isinstance(scale, StrokeKey):
        return scale
    role = "edge_radius" if isinstance(scale, Widths) else "edge_color"
    title = style.labels.name(scale.title, role)
    if isinstance(scale, Ramp):
        return _color_bar(title, scale.on_page(style.page))
    if isinstance(scale, Widths):
        values, labels = ticks.three_values(
            max(scale.low, scale.least / scale.factor), scale.high, False
        )
        radii = (style.sizing.size * scale.radii(values)).tolist()
        return StrokeKey(title, tuple(map(Stroke, labels, radii)), SIZE_COLOR)
    pairs = (
        (n, color)
        for n, color in zip(scale.labels, scale.colors, strict=True)
        if n in scale.present
    )
    shown = partial(style.labels.value, scale.title)
    return CategoryKey(
        title, tuple(Entry(shown(n), tuple(c), frozenset(), "line") for n, c in pairs)
    )


def _color_bar(title: str, ramp: Ramp) -> ColorBar:
    label = " or ".join(filter(None, [ramp.blank, MISSING * ramp.has_missing]))
    return ColorBar(title, ramp, (Entry(label, ramp.na_color, frozenset([None])),) if label else ())


def _entries(style: Style, scale: Categories) -> tuple[Entry, ...]:
    """An entry for each category that is shown.

    Those with one name and one colour share one, as do those that a highlight fades.
    """
    highlight = style.highlight
    pairs = zip(scale.labels, map(tuple, scale.colors), strict=True)
    colors: dict[str | None, Vector] = {n: color for n, color in pairs if n in scale.present}
    if scale.has_missing:
        colors[None] = scale.na_color
    shown = [label for label in colors if label not in style.hidden]
    rest = frozenset(shown).difference(highlight.labels) if highlight and highlight.labels else ()
    alike: dict[tuple[str, Vector], list[str | None]] = {}
    for label in (label for label in shown if label not in rest):
        name = style.labels.value(scale.title, label, "color")
        alike.setdefault((name, colors[label]), []).append(label)
    entries = [Entry(*look, frozenset(labels)) for look, labels in alike.items()]
    if highlight and rest:
        name = style.labels.value(scale.title, OTHER, "color")
        entries.append(Entry(name, highlight.other_color, frozenset(rest)))
    return tuple(entries)


def _size_key(style: Style, areas: Areas) -> SizeKey:
    values, labels = ticks.three_values(*areas.legible, areas.whole)
    scales, sizing = areas.scales(values), style.sizing
    discs = tuple(zip(labels, (LARGEST_DISC * scales / scales.max()).tolist(), strict=True))
    is_one = isinstance(sizing.radius, float) and not sizing.by_label
    radius = sizing.radius * sizing.size * float(scales.max()) if is_one else None
    return SizeKey(style.labels.name(areas.title, "size"), discs, radius)
