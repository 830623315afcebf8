"""A legend on the data: each cluster's name on it or beside it, and no two overlapping."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from motes.checks import Array
from motes.layout.marks import Mark, Plate, Rect, Strokes, Swatch, Text
from motes.layout.text import LINE_HEIGHT, widest, wrapped
from motes.layout.theme import Theme
from motes.plot.anchors import Anchor
from motes.plot.legend import Entry
from motes.scene.geometry import even_sample

# In text sizes: the padding of a name's plate, its swatch with the space after it, and the longest
# line.
_PAD, _SWATCH, _INDENT, _LONGEST = 0.3, 0.33, 0.95, 17.0
# How many text sizes a name would rather move than hide a whole cluster, or cross a leader. It may
# hide so much more if it then needs no leader.
_HIDING, _CROSSING, _LEADER = 30.0, 6.0, 6.0
_SPOKES, _RINGS, _SPOTS = 24, 28, 1200


def lay_out_names(
    anchors: Sequence[Anchor],
    project: Callable[[Array], Array],
    room: Rect,
    theme: Theme,
    size: float,
) -> list[Mark] | None:
    """`project` takes world points to layout units. None if there is no room for all the names.

    Each name in turn takes the free place that is near its cluster and hides little.
    """
    if not anchors:
        return []
    samples = [even_sample(anchor.sample, max(_SPOTS // len(anchors), 8)) for anchor in anchors]
    # A large cluster counts for more than a small one, but not in proportion.
    weights, counts = np.array([anchor.weight for anchor in anchors]), list(map(len, samples))
    costs = np.repeat(_HIDING * np.sqrt(weights / weights.mean()).clip(0.7) / counts, counts)
    placer = _Placer(room, size, project(np.vstack(samples)), costs)
    leaders: list[Mark] = []
    marks: list[Mark] = []
    for anchor in sorted(anchors, key=lambda anchor: -anchor.weight):
        spot = project(anchor.point[None])[0]
        rows = wrapped(anchor.entry.label, size, _LONGEST * size)
        extent = np.array([widest(rows, size) + _INDENT * size, len(rows) * LINE_HEIGHT * size])
        if (plate := placer.place(spot, extent + np.array([2 * _PAD, 0.1]) * size)) is None:
            return None
        if np.hypot(*((nearest := spot.clip(plate[:2], plate[2:])) - spot)) > 0.1:
            leaders.append(Strokes(np.array([[spot, nearest]]), theme.text, 0.5))
            leaders.append(Strokes(np.array([[spot, spot + 0.01]]), theme.text, 0.2 * size))
        marks += _name(anchor.entry, rows, plate, theme, size)
    return leaders + marks


def _name(entry: Entry, rows: list[str], plate: Rect, theme: Theme, size: float) -> list[Mark]:
    left, middle = plate.left + _PAD * size, plate.top + (LINE_HEIGHT + 0.1) * size / 2
    swatch = Swatch(left + _SWATCH * size, middle, _SWATCH * size, entry.color, theme.faint)
    lines = (
        Text(left + _INDENT * size, middle + row * LINE_HEIGHT * size, text, size, theme.text)
        for row, text in enumerate(rows)
    )
    return [Plate(plate, theme.paper), swatch, *lines]


@dataclass(eq=False)
class _Placer:
    """Points are seen at `spots`, and each has one of these `costs` if it is hidden."""

    room: Rect
    size: float
    spots: Array
    costs: Array
    plates: Array = field(default_factory=lambda: np.empty((0, 4)))
    leaders: Array = field(default_factory=lambda: np.empty((0, 2)))  # points along them

    def place(self, spot: Array, extent: Array) -> Rect | None:
        """Take the best of the places on rings round the spot."""
        room, size = self.room, self.size
        if (extent > room.size).any():
            return None
        turns = 2 * np.pi * np.arange(_SPOKES) / _SPOKES
        rings = np.linspace(0, 1, _RINGS)[:, None, None] ** 2 * max(room.size)
        middles = (spot + rings * np.column_stack([np.cos(turns), np.sin(turns)])).reshape(-1, 2)
        middles = middles.clip(room[:2] + extent / 2, room[2:] - extent / 2)
        boxes = np.hstack([middles - extent / 2, middles + extent / 2])
        touching = (boxes[:, None, :2] < self.plates[:, 2:]) & (
            self.plates[:, :2] < boxes[:, None, 2:]
        )
        if len(boxes := boxes[~np.any(touching.all(axis=2), axis=1)]) == 0:
            return None

        ends = spot.clip(boxes[:, :2], boxes[:, 2:])
        leaders = spot + np.linspace(0.1, 1, 12)[:, None, None] * (ends - spot)
        under_plates = _inside(self.plates, leaders.reshape(-1, 2)).any(axis=0)
        crossings = under_plates.reshape(len(leaders), -1).any(axis=0).astype(float)
        crossings += _inside(boxes, self.leaders).any(axis=1)
        hidden = _inside(boxes + 0.35 * size * np.array([-1, -1, 1, 1]), self.spots) @ self.costs
        distances = np.linalg.norm(ends - spot, axis=1)
        hidden = (hidden - _LEADER * (distances == 0)).clip(0)
        distances += 0.3 * np.linalg.norm((boxes[:, :2] + boxes[:, 2:]) / 2 - spot, axis=1)
        best = (distances / size + hidden + _CROSSING * crossings).argmin()

        plate = Rect(*boxes[best])
        self.plates = np.vstack([self.plates, plate.grown(0.15 * size)])
        self.leaders = np.vstack([self.leaders, leaders[:, best], spot])
        return plate


def _inside(boxes: Array, points: Array) -> Array:
    """(boxes, points): whether each holds each."""
    (left, top, right, bottom), (x, y) = boxes.T[..., None], points.T
    return np.asarray((left < x) & (x < right) & (top < y) & (y < bottom))
