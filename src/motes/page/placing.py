"""Find each label a place near its spot where it overlaps no other, in constant time for each."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from motes.checks import Array
from motes.page.ink import Rect

_CELL = 0.25  # of the grids, in text sizes
_MOST_CELLS = 400  # on a side
# How many text sizes a label would rather move than cross a leader, or than meet another label in
# every other view. It may hide so much more if it then needs no leader.
_CROSSING, _MEETING, _LEADER = 20.0, 25.0, 6.0
_ASTRAY = 2.0  # and than go across its way
_TANGLING = 5.0  # and than have its leader cross another
_SPOKES, _SHORTLIST, _RECENT = 24, 120, 40
_FAR_SIDES, _OUTWARDS = np.array([0, 0, 1, 1]), np.array([-1, -1, 1, 1])
_WAYS = np.exp(2j * np.pi * np.arange(_SPOKES) / _SPOKES).view(float).reshape(-1, 2)
_HANGING = (4 * _WAYS).clip(-1, 1)
_ALONG = np.linspace(0.1, 1, 24)[:, None, None]


class _AreaSums:
    """A summed-area table over a room, for each of several views."""

    def __init__(self, room: Rect, cell: float, views: int = 1) -> None:
        self._corner, self._cell = np.tile(room[:2], 2), cell
        self._cells = np.ceil(np.divide(room.size, cell)).astype(int).clip(1)
        self._ends = np.tile(self._cells, 2)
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

    def within(self, boxes: Array, view: Array | int = 0) -> Array:
        """The sum in a view over the cells that each of the boxes (..., 4) touches."""
        left, top, right, bottom = self._spans(boxes).T
        sums = self._sums
        total = sums[view, right, bottom] - sums[view, left, bottom]
        return np.asarray(total - sums[view, right, top] + sums[view, left, top]).T

    def _spans(self, boxes: Array) -> Array:
        """The first cells and those past the last. What is behind the camera touches none."""
        cells = (boxes - self._corner) / self._cell + _FAR_SIDES
        return np.asarray(np.fmin(np.fmax(cells, 0), self._ends).astype(np.intp))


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
        self._content, self._leaders = _AreaSums(room, cell), _AreaSums(room, cell)
        self._recent = np.empty((0, 2), complex)  # the ends of the latest leaders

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
        is_free = (self._labels.within(boxes) == 0) & (distances >= 0.99 * (wish.clearance or 0))
        if not is_free.any():
            return None
        boxes, ends, distances = boxes[is_free], ends[is_free], distances[is_free]
        offsets = (boxes[:, :2] + boxes[:, 2:]) / 2 - spot
        hidden = self._content.within(boxes + 0.2 * size * _OUTWARDS)
        costs = distances / size + np.maximum(hidden - _LEADER * (distances == 0), 0)
        costs -= _ASTRAY * (ends - spot) @ wish.way / np.maximum(distances, 1e-9)
        costs += _CROSSING * (self._leaders.within(boxes) > 0)
        if wish.clearance is None:
            costs += 0.3 * np.linalg.norm(offsets, axis=1) / size
        seen = boxes[None]
        if self._views > 1:
            seen = boxes_in(self._room, wish.spots[:, None] + offsets, wish.extent)
            costs += _MEETING * (self._labels.within(seen, np.arange(self._views)) > 0).mean(axis=0)

        # To follow a leader is dear, so only the most promising are.
        best = np.argsort(costs, kind="stable")[:_SHORTLIST]
        leaders = spot + _ALONG * (ends[best] - spot)
        crosses = self._labels.within(np.concatenate([leaders, leaders], axis=-1)).any(axis=0)
        tangles = _crossings(complex(*spot), ends[best] @ (1, 1j), self._recent)
        pick = (costs[best] + _CROSSING * crosses + _TANGLING * tangles).argmin()
        self._labels.add_boxes(seen[:, best[pick]] + self._gap * _OUTWARDS)
        if distances[best[pick]] > size / 2:
            self._leaders.add_spots(leaders[:, pick], 1)
            leader = np.array([spot, ends[best[pick]]]) @ (1, 1j)
            self._recent = np.vstack([self._recent, leader])[-_RECENT:]
        return np.asarray(offsets[best[pick]])


def _crossings(start: complex, ends: Array, others: Array) -> Array:
    """How many `others` (K, 2) the line from `start` to each end crosses. Points are complex."""
    tails, heads = (others - start).T
    ways, along = (ends - start)[:, None], heads - tails

    def straddle(way: Array, one: Array, other: Array) -> Array:
        return np.asarray((way.conj() * one).imag * (way.conj() * other).imag < 0)

    meet = straddle(ways, tails, heads) & straddle(along, -tails, ways - tails)
    return np.asarray(meet.sum(axis=1))


def boxes_in(room: Rect, middles: Array, extents: Array) -> Array:
    """Boxes (..., 4) about those middles, each moved just so far that the room holds it."""
    middles = middles.clip(room[:2] + extents / 2, room[2:] - extents / 2)
    return np.concatenate([middles - extents / 2, middles + extents / 2], axis=-1)


def _offsets(wish: Wish, size: float) -> Array:
    """Places on rings round the spot, which lie closer together near it."""
    rings = _rings(6 + min(int(wish.reach / size / 2), 22)) * wish.reach
    if wish.clearance is None:
        return np.asarray((rings * _WAYS).reshape(-1, 2))
    # The label touches its ring with a side or a corner.
    hanging = wish.extent / 2 * _HANGING
    return np.asarray(((rings + 1.04 * wish.clearance) * _WAYS + hanging).reshape(-1, 2))


@cache
def _rings(count: int) -> Array:
    return np.linspace(0, 1, count)[:, None, None] ** 2
