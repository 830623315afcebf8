"""Find each label a place near its spot where it overlaps no other, in constant time for each."""

from dataclasses import dataclass

import numpy as np

from motes.checks import Array
from motes.page.ink import Rect

_CELL = 0.25  # of the grids, in text sizes
_MOST_CELLS = 400  # on a side
# How many text sizes a label would rather move than cross a leader, or than meet another label in
# every other view. It may hide so much more if it then needs no leader.
_CROSSING, _MEETING, _LEADER = 6.0, 25.0, 6.0
_ASTRAY = 2.0  # and than go across its way
_SPOKES = 24
_WAYS = np.exp(2j * np.pi * np.arange(_SPOKES) / _SPOKES).view(float).reshape(-1, 2)
_ALONG = np.linspace(0.1, 1, 12)[:, None, None]


class _AreaSums:
    """A summed-area table over a room, for each of several views."""

    def __init__(self, room: Rect, cell: float, views: int = 1) -> None:
        self._corner, self._cell = np.tile(room[:2], 2), cell
        self._cells = np.ceil(np.divide(room.size, cell)).astype(int).clip(1)
        self._sums = np.zeros((views, *self._cells + 1), np.float32)

    def add_spots(self, spots: Array, weights: Array | float) -> None:
        """To the first view."""
        cells = (spots - self._corner[:2]) / self._cell
        inside = ((cells >= 0) & (cells < self._cells)).all(axis=1)
        added = np.zeros(self._cells, np.float32)
        np.add.at(
            added, tuple(cells[inside].astype(int).T), np.broadcast_to(weights, len(spots))[inside]
        )
        self._sums[0, 1:, 1:] += added.cumsum(axis=0).cumsum(axis=1)

    def add_boxes(self, boxes: Array) -> None:
        """One for each view. Every cell that it touches gains 1."""
        for sums, (left, top, right, bottom) in zip(self._sums, self._spans(boxes), strict=True):
            across, down = (np.arange(n, dtype=np.float32) for n in sums[left:, top:].shape)
            sums[left:, top:] += np.outer(
                across.clip(max=right - left), down.clip(max=bottom - top)
            )

    def within(self, boxes: Array) -> Array:
        """(views, N): the sum over the cells that each of the boxes (views, N, 4) touches."""
        left, top, right, bottom = np.moveaxis(self._spans(boxes), -1, 0)
        sums, view = self._sums, np.arange(len(boxes))[:, None]
        return np.asarray(
            sums[view, right, bottom]
            - sums[view, left, bottom]
            - sums[view, right, top]
            + sums[view, left, top]
        )

    def _spans(self, boxes: Array) -> Array:
        cells = np.nan_to_num((boxes - self._corner) / self._cell) + np.array([0, 0, 1, 1])
        return np.asarray(cells.clip(0, np.tile(self._cells, 2)).astype(int))


@dataclass(frozen=True)
class Wish:
    """A label of some `extent` for a thing that is seen at `spots` (views, 2).

    It keeps `clearance` from its spot, or may stand on it if that is None, and goes no further
    than `reach`. It would rather go the `way` of a unit vector.
    """

    spots: Array
    extent: Array
    clearance: float | None
    reach: float
    way: Array


class Placer:
    """Places labels greedily, each where it is near its spot, hides little and crosses nothing.

    A label has one offset from its spot for all the `views` of a movie. It must be free in the
    first, and is so in as many others as can be. Labels stay a `gap` apart.
    """

    def __init__(self, room: Rect, size: float, gap: float, views: int) -> None:
        self._room, self._size, self._gap, self._views = room, size, gap, views
        cell = max(_CELL * size, max(room.size) / _MOST_CELLS)
        self._labels = _AreaSums(room, cell, views)
        self._content, self._leaders = _AreaSums(room, cell), _AreaSums(room, 2 * cell)

    def spare(self, spots: Array, costs: Array | float) -> None:
        """To hide one of these spots is as bad as to move so many text sizes."""
        self._content.add_spots(spots, costs)

    def reserve(self, rect: Rect) -> None:
        self._labels.add_boxes(np.tile(rect, (self._views, 1)))

    def place(self, wish: Wish) -> Array | None:
        """The offset of the label's middle from its spot, or None if there is no room."""
        size, spot = self._size, wish.spots[0]
        if (wish.extent > self._room.size).any():
            return None
        boxes = boxes_in(self._room, spot + _offsets(wish, size), wish.extent)
        ends = spot.clip(boxes[:, :2], boxes[:, 2:])
        distances = np.linalg.norm(ends - spot, axis=1)
        is_free = self._labels.within(boxes[None])[0] == 0
        is_free &= distances >= 0.99 * (wish.clearance or 0)
        if not is_free.any():
            return None
        boxes, ends, distances = boxes[is_free], ends[is_free], distances[is_free]
        offsets = (boxes[:, :2] + boxes[:, 2:]) / 2 - spot
        seen = boxes_in(self._room, wish.spots[:, None] + offsets, wish.extent)
        meetings = (self._labels.within(seen) > 0).mean(axis=0)

        leaders = spot + _ALONG * (ends - spot)
        under_labels = self._labels.within(np.tile(leaders, 2).reshape(1, -1, 4))
        crossings = under_labels.reshape(len(leaders), -1).any(axis=0).astype(float)
        crossings += self._leaders.within(boxes[None])[0] > 0
        hidden = self._content.within(boxes[None] + 0.2 * size * np.array([-1, -1, 1, 1]))[0]
        hidden = (hidden - _LEADER * (distances == 0)).clip(0)
        lengths = (
            distances + 0.3 * np.linalg.norm(offsets, axis=1) * (wish.clearance is None)
        ) / size
        lengths -= _ASTRAY * (ends - spot) @ wish.way / distances.clip(1e-9)
        best = (lengths + hidden + _CROSSING * crossings + _MEETING * meetings).argmin()

        self._labels.add_boxes(seen[:, best] + self._gap * np.array([-1, -1, 1, 1]))
        if distances[best] > (wish.clearance or 0) + size / 2:
            self._leaders.add_spots(leaders[:, best], 1)
        return np.asarray(offsets[best])


def boxes_in(room: Rect, middles: Array, extents: Array) -> Array:
    """Boxes (..., 4) about those middles, each moved just so far that the room holds it."""
    middles = middles.clip(room[:2] + extents / 2, room[2:] - extents / 2)
    return np.concatenate([middles - extents / 2, middles + extents / 2], axis=-1)


def _offsets(wish: Wish, size: float) -> Array:
    """Places on rings round the spot, which lie closer together near it."""
    rings = (
        np.linspace(0, 1, 6 + min(int(wish.reach / size / 2), 22))[:, None, None] ** 2 * wish.reach
    )
    if wish.clearance is None:
        return np.asarray((rings * _WAYS).reshape(-1, 2))
    # The label touches its ring with a side or a corner.
    hanging = wish.extent / 2 * (4 * _WAYS).clip(-1, 1)
    return np.asarray(((rings + 1.04 * wish.clearance) * _WAYS + hanging).reshape(-1, 2))
