"""The legend as data: a key for each scale. The page, matplotlib and the viewer all draw these."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from motes.checks import Array, Vector
from motes.plot.guides import ticks
from motes.plot.panels import Panel
from motes.plot.scales.categories import Categories
from motes.plot.scales.labels import MISSING
from motes.plot.scales.ramp import Ramp
from motes.plot.scales.sizing import Areas
from motes.plot.style import Style

OTHER = "other"
MOST_ENTRIES = 300
SIZE_COLOR = (0.55, 0.57, 0.6)
LARGEST_DISC = 7.0


class Entry(NamedTuple):
    """A swatch and its label. Among the `categories` that it stands for, None is the missing."""

    label: str
    color: Vector
    categories: frozenset[str | None]


@dataclass(frozen=True)
class CategoryKey:
    """A list of swatches: the key to a scale of categories."""

    title: str
    entries: tuple[Entry, ...]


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


Key = CategoryKey | ColorBar | SizeKey


def keys_of(style: Style) -> list[Key]:
    """The key to colour, and then the key to size, for those that have a scale."""
    scale, areas = style.coloring.scale, style.sizing.areas
    keys: list[Key] = []
    if scale:
        title = style.labels.name(scale.title, "color")
        if isinstance(scale, Categories):
            keys.append(CategoryKey(title, _entries(style, scale)))
        else:
            keys.append(_color_bar(title, scale.on_page(style.page)))
    if areas:
        keys.append(_size_key(style, areas))
    return keys


def panel_keys(panel: Panel) -> list[Key]:
    """One key for each scale, however many layers share it."""
    keys: list[Key] = []
    for layer in (layer for layer in panel.data_layers if layer.encodings.legend):
        style = layer.style
        own, scale = keys_of(style), style.coloring.scale
        if panel.names_color and scale and own[0].title in panel.title:
            own[0] = replace(own[0], title="")  # the panel's own says it
        if layer.name and (color := layer.style.coloring.plain):
            own.insert(0, CategoryKey("", (Entry(layer.name, color, frozenset()),)))
        keys = _added(keys, own)
    return keys


def shared_keys(panels: Iterable[Panel]) -> tuple[list[Key], list[list[Key]]]:
    """The keys that serve every panel, and each panel's others."""
    each = [panel_keys(panel) for panel in panels]
    shared: list[Key] = []
    for key in list(each[0]):
        joint, partners = key, []
        for keys in each:
            if (found := next((other for other in keys if _merged(joint, other)), None)) is None:
                break
            joint = _merged(joint, found) or joint
            partners.append(found)
        else:
            shared.append(joint)
            each = [[k for k in keys if k is not p] for keys, p in zip(each, partners, strict=True)]
    return shared, each


def _added(keys: list[Key], others: list[Key]) -> list[Key]:
    for other in others:
        merged = [_merged(key, other) for key in keys]
        place = next((place for place, key in enumerate(merged) if key), len(keys))
        keys = [*keys[:place], next(filter(None, merged), other), *keys[place + 1 :]]
    return keys


def _merged(one: Key, other: Key) -> Key | None:
    """A key that serves for both, if they are keys to the same scale."""
    if isinstance(one, SizeKey) or isinstance(other, SizeKey):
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
    is_ambiguous = any(e.color in colors.values() for e in new if None not in e.categories)
    return None if is_ambiguous else replace(one, entries=entries)


def _color_bar(title: str, ramp: Ramp) -> ColorBar:
    label = " or ".join(filter(None, [ramp.blank, MISSING * ramp.has_missing]))
    return ColorBar(title, ramp, (Entry(label, ramp.na_color, frozenset([None])),) if label else ())


def _entries(style: Style, scale: Categories) -> tuple[Entry, ...]:
    """An entry for each category that is shown. Those that a highlight fades share one."""
    highlight = style.highlight
    pairs = zip(scale.labels, map(tuple, scale.colors), strict=True)
    colors: dict[str | None, Vector] = {n: color for n, color in pairs if n in scale.present}
    if scale.has_missing:
        colors[None] = scale.na_color
    shown = [label for label in colors if label not in style.hidden]
    rest = frozenset(shown).difference(highlight.labels) if highlight and highlight.labels else ()
    entries = [
        Entry(style.labels.value(scale.title, label, "color"), colors[label], frozenset([label]))
        for label in shown
        if label not in rest
    ]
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
