"""Lay out the keys: a legend or a colour bar, and sizes. Each has its top left at (0, 0)."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from motes.checks import Vector
from motes.errors import notice
from motes.plot.legend import (
    LARGEST_DISC,
    MOST_ENTRIES,
    SIZE_COLOR,
    CategoryKey,
    ColorBar,
    Key,
    SizeKey,
)
from motes.plot.marks import LINE_HEIGHT, Bar, Ink, Lines, Mark, Swatch, Text, widest, wrapped

# Text sizes to try, each with the share of the page's width that a legend may take at that size.
_SIZES = ((10.5, 0.27), (9.5, 0.29), (8.5, 0.31), (7.5, 0.34), (6.5, 0.38), (5.5, 0.42))
# In text sizes.
_SWATCH, _INDENT, _LEADING, _GUTTER = 0.42, 1.35, 0.3, 1.0


@dataclass(frozen=True)
class Block:
    marks: list[Mark]
    width: float
    height: float


def lay_out_keys(keys: list[Key], ink: Ink, page_width: float, height: float) -> list[Block]:
    """They fit in `height`, one above the other."""
    sizes = [_size_key(key, ink, page_width) for key in keys if isinstance(key, SizeKey)]
    height -= sum(block.height for block in sizes)
    colors = [
        _color_bar(key, ink, page_width, height)
        if isinstance(key, ColorBar)
        else _fitted_legend(key, ink, page_width, height)
        for key in keys
        if not isinstance(key, SizeKey)
    ]
    return [*filter(None, colors), *sizes]


def _size_key(key: SizeKey, ink: Ink, page_width: float) -> Block:
    size, indent = _SIZES[1][0], 2 * LARGEST_DISC + 5
    heading = _heading(key.title, ink, _SIZES[0][0], 0.2 * page_width)
    marks, y, listed = heading.marks, heading.height, key.discs
    for label, radius in listed:
        half = max(radius + 1.5, LINE_HEIGHT * size / 2)
        marks.append(Swatch(LARGEST_DISC, y + half, radius, SIZE_COLOR, ink.faint))
        marks.append(Text(indent, y + half, label, size, ink.text))
        y += 2 * half
    return Block(marks, max(heading.width, indent + widest(dict(listed), size)), y)


def _fitted_legend(key: CategoryKey, ink: Ink, page_width: float, height: float) -> Block | None:
    """With the largest text that fits. If none does, the last entries are left out."""
    listed = [(entry.label, entry.color) for entry in key.entries]
    shown = listed[:MOST_ENTRIES]
    while True:
        more: list[Any] = [(f"and {len(listed) - len(shown):,} more", None)] * (shown != listed)
        for size, share in _SIZES:
            if block := _legend(key.title, shown + more, ink, size, share * page_width, height):
                if more:
                    notice(f"The legend has room for {len(shown)} of {len(listed):,} categories.")
                return block
        if not shown:
            notice("The legend does not fit in a picture of this shape.")
            return None
        shown = shown[: len(shown) * 2 // 3]


def _heading(title: str, ink: Ink, size: float, width: float) -> Block:
    lines = wrapped(title, size, width, bold=True) if title else []
    step = LINE_HEIGHT * size
    marks: list[Mark] = [
        Text(0, (row + 0.5) * step, line, size, ink.text, bold=True)
        for row, line in enumerate(lines)
    ]
    return Block(marks, widest(lines, size, True), len(lines) * step + 0.45 * size * bool(lines))


def _legend(
    title: str, listed: list[tuple[str, Vector]], ink: Ink, size: float, width: float, height: float
) -> Block | None:
    """Entries in as few columns as their height allows, or None if there is no room."""
    heading = _heading(title, ink, size, width)
    step, room = LINE_HEIGHT * size, height - heading.height
    if room < step:
        return None
    fewest = math.ceil(len(listed) * (step + _LEADING * size) / room)
    # Names are broken only where they are long, for broken words are hard to read.
    text_room = max(width / fewest - (_INDENT + _GUTTER * (fewest > 1)) * size, 12 * size)
    if fewest * (_INDENT + _GUTTER) * size > width:
        return None
    labels = [wrapped(name, size, text_room) for name, _ in listed]
    heights = [len(lines) * step + _LEADING * size for lines in labels]
    level = sum(heights) / math.ceil(sum(heights) / room)

    marks, x, y, right, bottom = heading.marks, 0.0, 0.0, 0.0, 0.0
    for lines, tall, (_, color) in zip(labels, heights, listed, strict=True):
        if y > 0 and (y >= level - 1e-6 or y + tall > room):
            x, y = right + _GUTTER * size, 0.0
        middle = heading.height + y + step / 2
        if color is not None:
            marks.append(Swatch(x + _SWATCH * size, middle, _SWATCH * size, color, ink.faint))
        for row, line in enumerate(lines):
            marks.append(Text(x + _INDENT * size, middle + row * step, line, size, ink.text))
        y += tall
        right, bottom = max(right, x + _INDENT * size + widest(lines, size)), max(bottom, y)
    fits = right <= width + 1e-6 and bottom <= room
    return Block(marks, max(right, heading.width), heading.height + bottom) if fits else None


def _color_bar(key: ColorBar, ink: Ink, page_width: float, height: float) -> Block:
    ramp, size, thickness = key.ramp, _SIZES[1][0], 11.0
    heading = _heading(key.title, ink, _SIZES[0][0], 0.2 * page_width)
    top = heading.height + size
    bottom = top + max(min(0.5 * height, 200), size)
    shares, labels = key.ticks(6)
    levels = bottom + shares * (top - bottom)
    ticks = np.array([[(thickness, y), (thickness + 3, y)] for y in levels]).reshape(-1, 2, 2)
    marks = [*heading.marks, Bar(thickness, top, bottom, ramp.colors, ramp.clipped)]
    marks.append(Lines(ticks, ink.text, 0.6))
    marks += [
        Text(thickness + 6, y, n, size, ink.text) for y, n in zip(levels, labels, strict=True)
    ]
    for entry in key.entries:
        bottom += 2.2 * size
        marks.append(Swatch(thickness / 2, bottom, _SWATCH * size, entry.color, ink.faint))
        marks.append(Text(thickness + 6, bottom, entry.label, size, ink.text))
        labels = [*labels, entry.label]
    return Block(marks, max(heading.width, thickness + 6 + widest(labels, size)), bottom + size)
