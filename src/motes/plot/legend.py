"""The legend as data: a key for each scale. The page, matplotlib and the viewer all draw these."""

from dataclasses import dataclass
from typing import NamedTuple

from motes.checks import Array, Vector
from motes.plot.categories import Categories
from motes.plot.ramp import Ramp
from motes.plot.sizing import Areas
from motes.plot.style import Style
from motes.plot.ticks import date_ticks, number_ticks

MISSING = "missing"
MOST_ENTRIES = 300
SIZE_COLOR = (0.55, 0.57, 0.6)
LARGEST_DISC = 7.0


class Entry(NamedTuple):
    """It stands for these `categories`, among which None is that of missing values."""

    label: str
    color: Vector
    categories: frozenset[str | None]


@dataclass(frozen=True)
class CategoryKey:
    title: str
    entries: tuple[Entry, ...]


@dataclass(frozen=True)
class ColorBar:
    """`entries` go under the bar, for values that are not on it."""

    title: str
    ramp: Ramp
    entries: tuple[Entry, ...]

    def ticks(self, most: int) -> tuple[Array, list[str]]:
        """Shares of the bar's length, and their labels."""
        ramp = self.ramp
        values, labels = (date_ticks if ramp.dates else number_ticks)(ramp.low, ramp.high, most)
        return (values - ramp.low) / (ramp.high - ramp.low), labels


@dataclass(frozen=True)
class SizeKey:
    """Labels, each with a disc's radius in points."""

    title: str
    discs: tuple[tuple[str, float], ...]


Key = CategoryKey | ColorBar | SizeKey


def keys_of(style: Style) -> list[Key]:
    """The key to colour, and then the key to size, for those that have a scale."""
    scale, size = style.coloring.scale, style.sizing.size
    keys: list[Key] = []
    if isinstance(scale, Categories):
        keys.append(CategoryKey(scale.title, _entries(style)))
    elif scale:
        keys.append(ColorBar(scale.title, scale, _entries(style)))
    if isinstance(size, Areas):
        keys.append(SizeKey(size.title, _discs(size)))
    return keys


def _entries(style: Style) -> tuple[Entry, ...]:
    """Colours are as the points have them."""
    scale, highlight = style.coloring.scale, style.highlight
    assert scale is not None
    colors: dict[str | None, Vector] = {}
    if isinstance(scale, Categories):
        pairs = zip(scale.labels, map(tuple, scale.colors), strict=True)
        colors = {label: color for label, color in pairs if label in scale.present}
    if scale.has_missing:
        colors[None] = scale.na_color
    if highlight and highlight.labels:
        for label in colors.keys() - highlight.labels:
            colors[label] = tuple(highlight.faded(colors[label]))
    return tuple(
        Entry(MISSING if label is None else label, color, frozenset([label]))
        for label, color in colors.items()
        if label not in style.hidden
    )


def _discs(areas: Areas) -> tuple[tuple[str, float], ...]:
    values, labels = number_ticks(areas.zero, max(areas.ceiling, areas.mean), 4)
    scales = areas.scales(values)
    listed = zip(values, labels, LARGEST_DISC * scales / scales.max(), strict=True)
    return tuple((label, float(radius)) for value, label, radius in listed if value > areas.zero)
