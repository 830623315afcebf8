"""A legend on the data: each cluster's name on it or beside it, and no two overlapping."""

from collections.abc import Sequence

import numpy as np

from motes.checks import Array
from motes.layout.marks import Lines, Mark, Plate, Rect, Swatch, Text
from motes.layout.text import LINE_HEIGHT, widest, wrapped
from motes.layout.theme import Theme
from motes.plot.anchors import Anchor

# In text sizes: the padding of a name's plate, its swatch with the space after it, and the longest
# line.
_PAD, _SWATCH, _INDENT, _LONGEST = 0.3, 0.33, 0.95, 15.0
# A name hides a cluster with less than this share of the points, and so stands beside it.
_SMALL = 0.03
_SPOKES, _RINGS = 16, 24


def lay_out_names(
    anchors: Sequence[Anchor], spots: Array, room: Rect, theme: Theme, size: float
) -> list[Mark] | None:
    """`spots` are where the anchors are seen. None if there is no room for all the names.

    Each name in turn takes the free place that is nearest to its spot and hides no other's.
    """
    total = sum(anchor.weight for anchor in anchors)
    plates = np.empty((0, 4))
    lines: list[Mark] = []
    marks: list[Mark] = []
    for number in np.argsort([-anchor.weight for anchor in anchors], kind="stable"):
        (entry, _, weight), spot = anchors[number], spots[number]
        rows = wrapped(entry.label, size, _LONGEST * size)
        extent = np.array([widest(rows, size) + _INDENT * size, len(rows) * LINE_HEIGHT * size])
        extent += (2 * _PAD * size, 0.1 * size)
        kept_clear = spots if weight < _SMALL * total else np.delete(spots, number, axis=0)
        if (plate := _free_place(spot, extent, room, plates, kept_clear, size)) is None:
            return None
        plates = np.vstack([plates, plate.grown(0.15 * size)])
        if np.hypot(*((nearest := spot.clip(plate[:2], plate[2:])) - spot)) > 0.1:
            lines.append(Lines(np.array([[spot, nearest]]), theme.text, 0.6))
        left, middle = plate.left + _PAD * size, plate.top + (LINE_HEIGHT + 0.1) * size / 2
        marks.append(Plate(plate, theme.paper))
        marks.append(
            Swatch(left + _SWATCH * size, middle, _SWATCH * size, entry.color, theme.faint)
        )
        marks += [
            Text(left + _INDENT * size, middle + row * LINE_HEIGHT * size, text, size, theme.text)
            for row, text in enumerate(rows)
        ]
    return lines + marks


def _free_place(
    spot: Array, extent: Array, room: Rect, plates: Array, kept_clear: Array, size: float
) -> Rect | None:
    if (extent > room.size).any():
        return None
    turns = 2 * np.pi * np.arange(_SPOKES) / _SPOKES
    reaches = np.linspace(0, 1, _RINGS)[:, None, None] ** 2 * max(room.size)
    middles = (spot + reaches * np.column_stack([np.cos(turns), np.sin(turns)])).reshape(-1, 2)
    middles = middles.clip(room[:2] + extent / 2, room[2:] - extent / 2)
    lows, highs = middles[:, None] - extent / 2, middles[:, None] + extent / 2
    is_free = ~((lows < plates[:, 2:]) & (plates[:, :2] < highs)).all(axis=2).any(axis=1)
    hidden = ((lows - 0.7 * size < kept_clear) & (kept_clear < highs + 0.7 * size)).all(axis=2)
    gaps = np.linalg.norm(spot.clip(lows[:, 0], highs[:, 0]) - spot, axis=1)
    costs = gaps + 0.3 * np.linalg.norm(middles - spot, axis=1) + 5 * size * hidden.sum(axis=1)
    if not is_free.any():
        return None
    return Rect.round(*middles[np.where(is_free, costs, np.inf).argmin()], *extent)
