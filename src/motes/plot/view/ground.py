"""Find the floor or the table that a scan stands on, and tell it from a wall and a hillside."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from motes.checks import Array
from motes.scene.geometry import even_sample, unit

_Y, _Z = np.eye(3)[1:]
_FEWEST, _MOST_PLANES = 200, 4
# RANSAC: how many planes are tried, and on how many points. These find a plane that has the
# least share of the points more than 99 times in 100.
_TRIALS, _VOTERS, _LEAST_SHARE = 1400, 400, 0.15
# How far from a plane its own points lie, as a share of the scan's width.
_THICKNESS = 0.006
# A plane is divided into this many cells each way, to see what is over it.
_CELLS = 12
_WITH_EDGES, _WITHOUT_EDGES = 1.2, 0.9
# Cosines. A plane within 1.5 degrees of level is level. A camera looks down by 80 at most at
# things on a table, but a bare plane that is steeper than 50 may be a wall that it looks up at.
_LEVEL, _STEEPEST_VIEW, _STEEPEST_BARE, _STEEPEST_HILL = np.cos(np.radians([1.5, 80, 50, 50]))
# A wall leans by 3 degrees at most, and its sills and balconies are a small share of its length.
_PLUMB, _FACADE_RELIEF = math.sin(math.radians(3)), 0.08
# In metres, a plane that is wider than this is outdoors.
_WIDEST_ROOM = 15.0


@dataclass(frozen=True, eq=False)
class FlatPatch:
    """A flat part of a scan. `normal` points to the side that has the most over it.

    `own` (N, 3) are the points that lie in it, and `others` the ones that lie clear of it.
    """

    normal: Array
    own: Array
    others: Array

    @cached_property
    def _frame(self) -> Array:
        """Two directions in the plane, along the sides of the least rectangle round its points."""
        first = unit(np.cross(self.normal, np.eye(3)[abs(self.normal).argmin()]))
        turns = np.radians(np.arange(0, 180, 5))[:, None]
        ways = np.cos(turns) * first + np.sin(turns) * np.cross(self.normal, first)
        best = np.ptp(ways @ self.own.T, axis=1).reshape(2, -1).prod(axis=0).argmin()
        return np.asarray(ways.reshape(2, -1, 3)[:, best])

    @cached_property
    def _bounds(self) -> Array:
        return np.asarray(np.percentile(self.own @ self._frame.T, [1, 99], axis=0))

    @property
    def length(self) -> float:
        return float(np.ptp(self._bounds, axis=0).max())

    def heights(self, points: Array) -> Array:
        return np.asarray((points - self.own.mean(axis=0)) @ self.normal)

    def _places(self, points: Array) -> Array:
        """Where points are over the plane's rectangle, from 0 to 1 each way."""
        low, high = self._bounds
        return np.asarray((points @ self._frame.T - low) / (high - low))

    def _within(self, reach: float) -> Array:
        """The other points over or under its rectangle, if that is scaled by `reach`."""
        offsets = abs(self._places(self.others) - 0.5).max(axis=1)
        return np.asarray(self.others[offsets < reach / 2])

    @cached_property
    def load(self) -> Array:
        """The points that are over it, with the walls along its edges."""
        near = self._within(_WITH_EDGES)
        return np.asarray(near[self.heights(near) > 0])

    @cached_property
    def _inner_heights(self) -> Array:
        return self.heights(self._within(_WITHOUT_EDGES))

    @property
    def is_broad(self) -> bool:
        """Whether its points fill an area, as those of a line or of a slice of a body do not."""
        sides = np.ptp(self._bounds, axis=0)
        return bool(sides.min() > 0.08 * sides.max()) and self._cover(self.own) > 0.4

    @property
    def is_clear_below(self) -> bool:
        below = np.count_nonzero(self._inner_heights < 0)
        return bool(below <= 0.2 * len(self.load) + 0.005 * len(self.own))

    @property
    def bears_load(self) -> bool:
        """Whether things stand on it and leave room round them, as a body on its face does not."""
        if len(self.load) <= max(5, 0.005 * len(self.own)) or not self.is_clear_below:
            return False
        # A roof has walls along its edges too, and they go down.
        if self.normal @ _Z < -_STEEPEST_HILL and np.sum(self._inner_heights > 0) <= 5:
            return False
        return self._cover(self.load) < 0.7 and self._rises_steeply()

    @property
    def is_touched(self) -> bool:
        """Whether things reach down to it, as furniture does to a floor more than to a wall."""
        heights = self._inner_heights[self._inner_heights > 0]
        return len(heights) > 5 and bool(np.percentile(heights, 10) < 0.25 * heights.max())

    @property
    def is_facade(self) -> bool:
        """Whether it is upright with z up, and little sticks out of it."""
        relief = np.percentile(self._inner_heights, 95) if len(self._inner_heights) > 5 else 0
        low, high = np.percentile(self.own[:, 2], [1, 99])
        # With y up, a floor is upright in the same way, but lies round the origin.
        is_floor = abs(self.normal @ _Y) > _LEVEL and abs(low + high) < 0.5 * (high - low)
        is_plumb = abs(self.normal @ _Z) < _PLUMB and len(self.own) > len(self.others) / 2
        return bool(is_plumb and relief < _FACADE_RELIEF * self.length and not is_floor)

    @property
    def is_hillside(self) -> bool:
        """Whether it slopes with z up. Trees and houses rise along z, and a mug along the normal.

        Things cast their smallest shadow along the way that they rise.
        """
        if self.normal @ _Z < _STEEPEST_HILL:
            return False
        ratio = self._shadow(_Z) / self._shadow(self.normal)
        return ratio < (1.15 if self.length > _WIDEST_ROOM else 0.8)

    def flipped(self) -> "FlatPatch":
        return FlatPatch(-self.normal, self.own, self.others)

    def _rises_steeply(self) -> bool:
        """Whether the load is things, and not more of a surface that bends gently away."""
        load, own = even_sample(self.load, 128), even_sample(self.own, 1024)
        gaps = np.linalg.norm((load @ self._frame.T)[:, None] - own @ self._frame.T, axis=2)
        return bool(np.mean(self.heights(load) > 1.5 * gaps.min(axis=1)) > 0.25)

    def _cover(self, points: Array) -> float:
        cells = (self._places(points) * _CELLS).astype(int).clip(0, _CELLS - 1)
        return len(np.unique(cells @ (1, _CELLS))) / _CELLS**2

    def _shadow(self, direction: Array) -> int:
        """In how many small cells the load lands, if it falls along a direction."""
        heights = self.heights(self.load)
        feet = self.load - np.outer(heights / (direction @ self.normal), direction)
        cells = np.floor(feet @ self._frame.T / (np.median(heights) / 4))
        return len(np.unique(cells[:, 0] + 1j * cells[:, 1]))


def ground_normal(points: Array) -> Array | None:
    """Which way is up for a scan in an unknown frame, or None if no plane in it tells."""
    patches = list(_patches(points))
    grounds = [patch for patch in patches if patch.bears_load and not patch.is_facade]
    if not grounds:
        return _Z if patches and patches[0].is_facade else None

    def weight(patch: FlatPatch) -> float:
        """A room's wall may be larger than its floor, and most files have z or y up."""
        is_level = patch.normal[1:] > _LEVEL
        return len(patch.own) * (1 + float(is_level @ (2, 3))) * (1 + 3 * patch.is_touched)

    ground = max(grounds, key=weight)
    # Beside a pitched roof, a wall is upright with z up, and would lean if the roof were level.
    would_lean = any(
        abs(patch.normal @ _Z) < _PLUMB and 0.2 < abs(patch.normal @ ground.normal) < 0.98
        for patch in patches
    )
    return _Z if would_lean or ground.is_hillside else _tidy(ground.normal)


def ground_normal_near(points: Array, up: Array) -> Array | None:
    """The same for a scan in the frame of a camera, which was held roughly with this `up`."""
    # A camera sees a floor from above, so the side that faces it is the top.
    patches = [p if p.heights(np.zeros(3)) > 0 else p.flipped() for p in _patches(points)]
    # What slopes away behind a face, as the sides of a box do, is under no floor.
    grounds = [
        patch
        for patch in patches
        if patch.is_clear_below
        and patch.normal @ up > (_STEEPEST_VIEW if patch.bears_load else _STEEPEST_BARE)
        and (patch.bears_load or len(patch.own) > len(patch.others))
    ]
    return _tidy(max(grounds, key=lambda patch: patch.normal @ up).normal) if grounds else None


def _patches(points: Array) -> Iterator[FlatPatch]:
    """The large planes among the points, the largest first, by RANSAC and then least squares."""
    if len(points) < _FEWEST:
        return
    width = np.linalg.norm(np.ptp(np.percentile(points, [2, 98], axis=0), axis=0))
    thickness, left = _THICKNESS * width, points
    for _ in range(_MOST_PLANES):
        if len(left) < _LEAST_SHARE * len(points) or not 1e-30 < width < 1e30:
            return
        origin, normal = _likeliest_plane(even_sample(left, _VOTERS), thickness)
        for _ in range(3):
            is_own = abs((left - origin) @ normal) < thickness
            if is_own.sum() < _LEAST_SHARE * len(points) / 2:
                return
            own = left[is_own]
            origin = own.mean(axis=0)
            normal = np.linalg.eigh((own - origin).T @ (own - origin))[1][:, 0]
        patch = FlatPatch(normal, own, points[abs((points - origin) @ normal) > 2.5 * thickness])
        if len(own) >= _LEAST_SHARE * len(points) and patch.is_broad:
            yield max(patch, patch.flipped(), key=lambda side: len(side.load))
        left = left[abs((left - origin) @ normal) > 2 * thickness]


def _likeliest_plane(points: Array, thickness: float) -> tuple[Array, Array]:
    """A point and the normal of the plane, through three of the points, that most lie in."""
    origin = np.median(points, axis=0)
    # Single precision is quicker, and must not overflow on a stray point.
    offsets = ((points - origin) / thickness).clip(-1e6, 1e6).astype(np.float32)
    a, b, c = offsets[np.random.default_rng(0).integers(len(points), size=(3, _TRIALS))]
    normals = np.cross(b - a, c - a)
    with np.errstate(all="ignore"):  # Three points in a line give no plane, and get no votes.
        normals /= np.linalg.norm(normals, axis=1, keepdims=True)
    distances = abs(offsets @ normals.T - (a * normals).sum(axis=1))
    best = np.count_nonzero(distances < 1, axis=0).argmax()
    return origin + thickness * a[best].astype(np.float64), normals[best].astype(np.float64)


def _tidy(normal: Array) -> Array:
    """An axis if it is nearly one, and else three short numbers that can be typed as a flag."""
    return np.asarray(normal.round(0 if abs(normal).max() > _LEVEL else 3) + 0.0)
