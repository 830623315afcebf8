"""Lay out keys: legends, colour bars and sizes. They stand in a column, or lie in rows."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from motes.checks import Vector
from motes.errors import notice
from motes.page.ink import Bar, Ink, InkGroup, Rect, Strokes, Swatch, TextLine, arrow
from motes.page.theme import Theme
from motes.page.typesetting import LINE_HEIGHT, widest, wrapped
from motes.plot.guides.legend import (
    LARGEST_DISC,
    MOST_ENTRIES,
    SIZE_COLOR,
    TO_SCALE,
    CategoryKey,
    ColorBar,
    Key,
    SizeKey,
)
from motes.plot.marks.mark import Symbol
from motes.plot.scales.strokes import StrokeKey

# In text sizes.
_SWATCH, _INDENT, _LEADING, _GUTTER = 0.42, 1.35, 0.3, 1.0
# The share of a page's height that keys under the picture may take.
_MOST_BELOW = 0.36
_BAR_ROWS = 5

DOT: Symbol = "dot"
Listed = Sequence[tuple[str, Vector | None, Symbol]]


class KeyBlock(NamedTuple):
    """Keys that are laid out together. `legibility` is below 1 if a legend shrank or was cut."""

    groups: list[InkGroup]
    width: float
    height: float
    legibility: float

    def moved(self, x: float, y: float) -> list[InkGroup]:
        return [group.moved(x, y) for group in self.groups]


@dataclass(frozen=True)
class KeyRoom:
    """The `width` and `height` that keys share with the pictures, and whether they go `below`.

    A world unit is `magnification` layout units long at the points that are seen.
    """

    theme: Theme
    width: float
    height: float
    below: bool
    magnification: float

    def lay_out(self, keys: Sequence[Key]) -> KeyBlock:
        fixed = {n: self._size_key(key) for n, key in enumerate(keys) if isinstance(key, SizeKey)}
        fixed |= {n: self._stroke_key(k) for n, k in enumerate(keys) if isinstance(k, StrokeKey)}
        room = self.height * _MOST_BELOW if self.below else self.height
        room -= 0 if self.below else sum(group.height + self._gap for group in fixed.values())
        flexible = [(n, key) for n, key in enumerate(keys) if not isinstance(key, TO_SCALE)]
        # Short keys come first, and leave what they do not need to the long ones.
        for left, (number, key) in enumerate(sorted(flexible, key=lambda pair: _rows(pair[1]))):
            share = room / (len(flexible) - left)
            if isinstance(key, ColorBar):
                fixed[number] = self._color_bar(key, share)
            else:
                fixed[number] = self._legend(key, share)
            room -= fixed[number].height + self._gap
        groups = self._arranged([group for _, group in sorted(fixed.items()) if group.inks])
        ends = np.array([(0, 0), *(np.add(g.origin, (g.width, g.height)) for g in groups)])
        lists = ((key, fixed[n]) for n, key in enumerate(keys) if isinstance(key, CategoryKey))
        legibility = min((self._legibility(*pair) for pair in lists), default=1)
        width, height = ends.max(axis=0).tolist()
        return KeyBlock(groups, width, height, legibility)

    @property
    def _gap(self) -> float:
        return 1.2 * self.theme.body_size

    def _arranged(self, groups: list[InkGroup]) -> list[InkGroup]:
        """In rows, or in columns. Where one is full, the next begins."""
        along, room = (0, self.width) if self.below else (1, self.height)
        gaps = np.array([2, 0.5] if self.below else [1, 1]) * self._gap
        placed, at, furthest = list[InkGroup](), np.zeros(2), 0.0
        for group in groups:
            size = np.array([group.width, group.height])
            if placed and at[along] + size[along] > room + 1e-6:
                at[along], at[1 - along] = 0, furthest + gaps[1 - along]
            placed.append(group.moved(*at))
            furthest = max(furthest, at[1 - along] + size[1 - along])
            at[along] += size[along] + gaps[along]
        return placed

    def _legibility(self, key: CategoryKey, group: InkGroup) -> float:
        """The share of its entries that a legend shows, less for type that has shrunk."""
        sizes = [ink.size for ink in group.inks if isinstance(ink, TextLine)]
        shown = sum(isinstance(ink, Swatch) for ink in group.inks) / max(len(key.entries), 1)
        return float(
            max(shown, 0.01) * np.sqrt(min(sizes, default=1) / self.theme.legend_sizes[0][0])
        )

    def _heading(self, title: str, size: float, width: float) -> InkGroup:
        width = self.width if self.below else max(width, 9.5 * size)
        lines, step = wrapped(title, size, width, bold=True) if title else [], LINE_HEIGHT * size
        inks = tuple(
            TextLine(0, (row + 0.5) * step, line, size, self.theme.text, bold=True)
            for row, line in enumerate(lines)
        )
        return InkGroup(
            inks, widest(lines, size, True), len(lines) * step + 0.45 * size * bool(lines)
        )

    def _size_key(self, key: SizeKey) -> InkGroup:
        theme, size = self.theme, self.theme.body_size
        largest = LARGEST_DISC if key.radius is None else key.radius * self.magnification
        largest = min(largest, 0.06 * min(self.width, self.height))
        heading = self._heading(key.title, theme.heading_size, 0.2 * self.width)
        inks, x, y, right = list(heading.inks), 0.0, heading.height, heading.width
        for label, disc in key.discs:
            radius = disc / LARGEST_DISC * largest
            column = radius if self.below else largest
            half = max((largest if self.below else radius) + 1.5, LINE_HEIGHT * size / 2)
            inks.append(Swatch(x + column, y + half, radius, SIZE_COLOR, SIZE_COLOR))
            inks.append(
                text := TextLine(x + 2 * column + size / 2, y + half, label, size, theme.text)
            )
            right, bottom = max(right, text.bounds.right), y + 2 * half
            x, y = (text.bounds.right + size, y) if self.below else (x, bottom)
        return InkGroup(tuple(inks), right, bottom)

    def _stroke_key(self, key: StrokeKey) -> InkGroup:
        theme, size = self.theme, self.theme.body_size
        heading = self._heading(key.title, theme.heading_size, 0.2 * self.width)
        inks, x, y, right = list(heading.inks), 0.0, heading.height, heading.width
        for label, radius, length in (
            each.within(0.25 * self.width / self.magnification) for each in key.strokes
        ):
            long = 2 * size if length is None else length * self.magnification
            width = (
                0.13 * size if radius is None else min(2 * radius * self.magnification, 2 * size)
            )
            half = max(width / 2 + 1.5, LINE_HEIGHT * size / 2)
            ends = np.array([(x, y + half), (x + long, y + half)])
            inks.append(
                arrow(ends, width, key.color)
                if key.are_arrows
                else Strokes(ends[None], key.color, width, "butt")
            )
            inks.append(text := TextLine(x + long + size / 2, y + half, label, size, theme.text))
            right, bottom = max(right, text.bounds.right), y + 2 * half
            x, y = (text.bounds.right + size, y) if self.below else (x, bottom)
        return InkGroup(tuple(inks), right, bottom)

    def _legend(self, key: CategoryKey, height: float) -> InkGroup:
        """With the largest text that fits. If none does, the last entries are left out."""
        listed: Listed = [(entry.label, entry.color, entry.symbol) for entry in key.entries]
        shown = listed[:MOST_ENTRIES]
        while True:
            more = [(f"and {len(listed) - len(shown):,} more", None, DOT)] * (shown != listed)
            for size, share in self.theme.legend_sizes:
                width = self.width if self.below else share * self.width
                if group := self._columns(key.title, [*shown, *more], size, width, height):
                    if more:
                        notice(
                            f"The legend has room for {len(shown)} of {len(listed):,} categories."
                        )
                    return group
            if not shown:
                notice("The legend does not fit in a picture of this shape.")
                return InkGroup()
            shown = shown[: len(shown) * 4 // 5]

    def _columns(
        self, title: str, listed: Listed, size: float, width: float, height: float
    ) -> InkGroup | None:
        """In the fewest columns, or below a picture, the fewest rows. None if there is no room."""
        heading, row = self._heading(title, size, width), (LINE_HEIGHT + _LEADING) * size
        room = height - heading.height
        heights = row * np.arange(1, int(room / row) + 1) + 1e-6 if self.below else [room]
        found = (self._entries(heading, listed, size, width, each) for each in heights)
        return next(filter(None, found), None)

    def _entries(
        self, heading: InkGroup, listed: Listed, size: float, width: float, room: float
    ) -> InkGroup | None:
        step, theme = LINE_HEIGHT * size, self.theme
        if room < step or not listed:
            return None if listed else InkGroup()
        fewest = math.ceil(len(listed) * (step + _LEADING * size) / room)
        if fewest * (_INDENT + _GUTTER) * size > width:
            return None
        # Names are broken only where they are long, for broken words are hard to read.
        beside = width / fewest - (_INDENT + _GUTTER * (fewest > 1)) * size
        text_room = (
            width - _INDENT * size
            if self.below
            else max(beside, 8 * size + 4 * size * (fewest > 1))
        )
        labels = [wrapped(name, size, text_room) for name, *_ in listed]
        heights = [len(lines) * step + _LEADING * size for lines in labels]
        level = room - 1e-3 if self.below else sum(heights) / math.ceil(sum(heights) / room)

        inks, x, y, right, bottom = list(heading.inks), 0.0, 0.0, 0.0, 0.0
        for lines, tall, (_, color, symbol) in zip(labels, heights, listed, strict=True):
            if y > 0 and (y >= level - 1e-6 or y + tall > room):
                x, y = right + _GUTTER * size, 0.0
            middle = heading.height + y + step / 2
            if color is not None:
                inks.append(
                    Swatch(x + _SWATCH * size, middle, _SWATCH * size, color, theme.faint, symbol)
                )
            for row, line in enumerate(lines):
                inks.append(
                    TextLine(x + _INDENT * size, middle + row * step, line, size, theme.text)
                )
            y += tall
            right, bottom = max(right, x + _INDENT * size + widest(lines, size)), max(bottom, y)
        fits = right <= width + 1e-6 and bottom <= room
        return (
            InkGroup(tuple(inks), max(right, heading.width), heading.height + bottom)
            if fits
            else None
        )

    def _color_bar(self, key: ColorBar, height: float) -> InkGroup:
        theme, size = self.theme, self.theme.body_size
        heading = self._heading(key.title, theme.heading_size, 0.2 * self.width)
        thickness = 0.95 * size
        if self.below:
            beside = widest((entry.label for entry in key.entries), size) + 3.3 * size * bool(
                key.entries
            )
            length = max(
                min(0.55 * self.width, 22 * size, self.width - beside - 2.5 * size), 2 * size
            )
            bar = Rect(size, heading.height, size + length, heading.height + thickness)
        else:
            length = max(min(0.5 * self.height, height - heading.height - 4 * size, 200), size)
            bar = Rect(0, heading.height + size, thickness, heading.height + size + length)
        inks: list[Ink] = [
            *heading.inks,
            Bar(bar, key.ramp.colors, key.ramp.tips, key.ramp.clipped, self.below),
        ]
        inks += self._bar_ticks(key, bar)
        x, y = (
            (bar.right + 2.2 * size, bar.top + thickness / 2)
            if self.below
            else (thickness / 2, bar.bottom + 2 * size)
        )
        for entry in key.entries:
            inks.append(Swatch(x, y, _SWATCH * size, entry.color, theme.faint))
            inks.append(TextLine(x + thickness / 2 + 0.55 * size, y, entry.label, size, theme.text))
        boxes = [bar.grown(0.7 * thickness), *(m.bounds for m in inks if isinstance(m, TextLine))]
        right, bottom = np.max(boxes, axis=0)[2:]
        return InkGroup(tuple(inks), right, bottom)

    def _bar_ticks(self, key: ColorBar, bar: Rect) -> list[Ink]:
        size, ink = self.theme.body_size, self.theme.text
        for most in range(6, 0, -1):
            shares, names = key.ticks(most)
            if self.below:
                spots = [(bar.left + share * bar.size[0], bar.bottom) for share in shares]
                offsets, align = np.array([(0, 0.3), (0, 1)]) * size, "center"
            else:
                spots = [(bar.right, bar.bottom - share * bar.size[1]) for share in shares]
                offsets, align = np.array([(0.3, 0), (0.55, 0)]) * size, "left"
            places = zip(np.reshape(spots, (-1, 2)) + offsets[1], names, strict=True)
            labels = [TextLine(x, y, name, size, ink, align) for (x, y), name in places]
            if not any(a.bounds.grown(0.3 * size).overlaps(b.bounds) for a, b in pairwise(labels)):
                break
        else:
            labels = labels[:1]
        ticks = np.array([(spot, spot + offsets[0]) for spot in spots]).reshape(-1, 2, 2)
        return [Strokes(ticks, ink, 0.6), *labels]


def _rows(key: CategoryKey | ColorBar) -> int:
    """About how many rows of a legend it would like to take."""
    return _BAR_ROWS if isinstance(key, ColorBar) else len(key.entries)
