"""Axes: a grid on the far walls of the data's box, with ticks along its outline."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise, product

import numpy as np

from motes.checks import Array
from motes.page.ink import Ink, Rect, Strokes, TextLine
from motes.page.theme import Theme
from motes.page.typesetting import LINE_HEIGHT, clipped, text_width, wrapped
from motes.plot.guides.axes import AxisGuide
from motes.scene import Camera

_TICK = 3.0
# In text sizes. An axis that is shorter on the page, as one that points at the camera is, gets no
# ticks. The second is the room for each tick.
_SHORTEST, _STRIDE = 1.2, 3.0
# A category's name may be this share of its axis long, within these bounds.
_LABEL_SHARE, _LONGEST_LABEL = 0.9, (12.0, 24.0)
_FARTHEST = 20.0  # that a name moves out
# Two edges need this much room between them if the cosine of their angle is more than this.
_CLEARANCE, _PARALLEL = 4.0, 0.85

Projection = Callable[[Array], Array]


def lay_out_axes(
    box: Array, guides: Sequence[AxisGuide], camera: Camera, project: Projection, theme: Theme
) -> list[Ink]:
    """The lines, ticks and titles of the axes round a box.

    `project` takes world points to layout units. Edges behind the camera are left out.
    """
    eye = camera.position - box.mean(axis=0)
    facing = -camera.axes[2] if camera.projection == "orthographic" else eye
    far = np.where(facing > 0, box[0], box[1])
    inks: list[Ink] = []
    walls, taken, named = [], list[Rect](), []
    edges: list[_Edge | None] = []
    for axis in range(len(guides)):
        sides = [_outer_edge(box, axis, camera, project, theme, side) for side in (1, -1)]
        edges.append(_clear_of(list(filter(None, edges)), *sides))
    for axis, guide in reversed(list(enumerate(guides))):  # at a corner, the upright one wins
        values = np.empty(0)
        if edge := edges[axis]:
            values, labels = edge.ticks(guide)
            labels *= guide.numbered
            inks += edge.inks(values, labels, taken)
            named += [(edge, guide.name, labels)] * bool(guide.name)
        for value, across in product([*values, *box[:, axis]], set(range(len(guides))) - {axis}):
            ends = np.array([far, far])
            ends[:, axis], ends[:, across] = value, box[:, across]
            walls.append(project(ends))
    for edge, name, labels in named:
        inks += edge.name(name, labels, taken)
    segments = np.array(walls)
    return [Strokes(segments[np.isfinite(segments).all(axis=(1, 2))], theme.faint, 0.5), *inks]


@dataclass(frozen=True, eq=False)
class _Edge:
    """An edge of the box along an `axis`, and the way `outward` from it on the page."""

    ends: Array
    axis: int
    outward: Array
    project: Projection
    theme: Theme

    def ticks(self, guide: AxisGuide) -> tuple[Array, list[TextLine]]:
        """As many as have room. Categories would rather stand on end than be left out."""
        length, size = float(np.hypot(*self._along)), self.theme.tick_size
        is_level = abs(self.outward[1]) > 0.9
        angles = (0, 90) if guide.categories and is_level else (0,)
        first = min(len(guide.categories), int(length / size)) or min(
            int(length / size / _STRIDE), 7
        )
        for most, angle in product(range(max(first, 2), 1, -1), angles):
            values, names = guide.ticks(self.ends[0, self.axis], self.ends[1, self.axis], most)
            labels = [
                self._label(s, n, angle) for s, n in zip(self._spots(values), names, strict=True)
            ]
            if not any(_crowd(a.bounds, b.bounds, size) for a, b in pairwise(labels)):
                break
        return values, labels

    def inks(self, values: Array, labels: list[TextLine], taken: list[Rect]) -> list[Ink]:
        """Labels that would touch what is `taken` are left out, and the others are added to it."""
        spots, seen, theme = self._spots(values), self.project(self.ends), self.theme
        ticks = np.stack([spots, spots + _TICK * self.outward], axis=1)
        inks: list[Ink] = [Strokes(np.vstack([[seen], ticks]), theme.text, 0.6)]
        for label in labels:
            if not any(_crowd(label.bounds, other, theme.tick_size) for other in taken):
                inks.append(label)
                taken.append(label.bounds)
        return inks

    def name(self, name: str, labels: list[TextLine], taken: list[Rect]) -> list[TextLine]:
        """Beyond its `labels`, and as much further out as it takes to clear what is `taken`."""
        size, middle = self.theme.heading_size, self.project(self.ends).mean(axis=0)
        depth = max((np.abs(self.outward) @ label.bounds.size for label in labels), default=0)
        slope = (np.degrees(np.arctan2(-self._along[1], self._along[0])) + 80) % 180 - 80
        rows = wrapped(name, size, max(1.15 * float(np.hypot(*self._along)), 11 * size))
        down = np.sin(np.radians(slope)), np.cos(np.radians(slope))
        rows, angle = rows if self.outward @ down > 0 else rows[::-1], slope * (len(name) > 2)
        others = np.reshape(taken, (-1, 4))
        for extra in np.arange(0, _FARTHEST, 0.25):
            offsets = _TICK + 2 + depth + (0.9 + extra + np.arange(len(rows)) * LINE_HEIGHT) * size
            places = zip(middle + offsets[:, None] * self.outward, rows, strict=True)
            lines = [
                TextLine(x, y, row, size, self.theme.text, "center", angle=angle)
                for (x, y), row in places
            ]
            cover = np.array([box for line in lines for box in line.cover])[:, None]
            if (
                not ((cover[..., :2] < others[:, 2:]) & (others[:, :2] < cover[..., 2:]))
                .all(axis=2)
                .any()
            ):
                break
        taken += [Rect(*box) for box in cover[:, 0]]
        return lines

    def distance_to(self, other: "_Edge") -> float:
        """How near its middle is to the other on the page, if the two run much the same way."""
        ours, theirs = self._along, other._along
        if abs(ours @ theirs) < _PARALLEL * np.hypot(*ours) * np.hypot(*theirs):
            return np.inf
        offset = self.project(self.ends).mean(axis=0) - other.project(other.ends)[0]
        return float(
            np.hypot(*(offset - theirs * np.clip(offset @ theirs / (theirs @ theirs), 0, 1)))
        )

    @property
    def _along(self) -> Array:
        return np.asarray(np.diff(self.project(self.ends), axis=0)[0])

    def _spots(self, values: Array) -> Array:
        points = np.tile(self.ends[0], (len(values), 1))
        points[:, self.axis] = values
        return self.project(points)

    def _label(self, spot: Array, name: str, angle: float) -> TextLine:
        """The nearer its edge is to upright, the more a label hangs from its end."""
        size = self.theme.tick_size
        room = np.clip(_LABEL_SHARE * np.hypot(*self._along) / size, *_LONGEST_LABEL)
        text = clipped(name, size, float(room) * size)
        half = np.array([text_width(text, size), size])[:: -1 if angle else 1] / 2
        x, y = spot + (_TICK + 2) * self.outward + half * (1.6 * self.outward).clip(-1, 1)
        return TextLine(x, y, text, size, self.theme.text, "center", angle=angle)


def _crowd(one: Rect, other: Rect, size: float) -> bool:
    left, top, right, bottom = one
    is_turned = bottom - top > 1.5 * size
    gap = (0.1 if is_turned else 0.45) * size
    return Rect(left - gap, top - 0.1 * size, right + gap, bottom + 0.1 * size).overlaps(other)


def _clear_of(others: list[_Edge], usual: _Edge | None, opposite: _Edge | None) -> _Edge | None:
    """The `usual` edge, unless it runs beside another, where their ticks would mingle."""
    if not (usual and opposite and others):
        return usual
    own, other = (min(map(edge.distance_to, others)) for edge in (usual, opposite))
    return opposite if own < min(_CLEARANCE * usual.theme.tick_size, other / 2) else usual


def _outer_edge(
    box: Array, axis: int, camera: Camera, project: Projection, theme: Theme, side: int
) -> _Edge | None:
    """The lowest or leftmost edge along an axis, or with a `side` of -1, the opposite one."""
    corners = np.array([c for c in product(*box.T) if c[axis] == box[0, axis]])
    edges = np.stack([corners, corners], axis=1)
    edges[:, 1, axis] = box[1, axis]
    seen = project(edges.reshape(-1, 3)).reshape(-1, 2, 2)
    along = (seen[:, 1] - seen[:, 0]).mean(axis=0)
    if not np.hypot(*along) > _SHORTEST * theme.tick_size:
        return None
    upright = abs(camera.axes[1, axis]) > 0.3 and abs(camera.axes[0, axis]) < 0.05

    def outward(along: Array) -> Array:
        way = np.array([-along[1], along[0]]) / (np.hypot(*along) or 1)
        return np.asarray(side * way * (-np.sign(way[0]) if upright else np.sign(way[1]) or 1))

    # Seen from the side, edges in front and behind lie on one line. Those in front end at a corner.
    depths = edges.mean(axis=1) @ camera.axes[2]
    depths = (depths - depths.min()) / (np.ptp(depths) or 1)
    best = (seen.mean(axis=1) @ outward(along) - 0.01 * depths).argmax()
    return _Edge(edges[best], axis, outward(seen[best, 1] - seen[best, 0]), project, theme)
