"""Names on a picture: of clusters, of points and of places. No two overlap.

Each is given an offset from its spot once. In a movie it keeps that, and so never jumps: where it
would meet an earlier name, it fades out until it has room again.
"""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from motes.checks import Array, Vector
from motes.errors import notice
from motes.page.ink import Ink, InkGroup, Plates, Rect, Strokes, TextLine
from motes.page.notes import lay_out_notes
from motes.page.occlusion import shares_seen
from motes.page.panel_picture import Picture
from motes.page.placing import Placer, Wish, boxes_in
from motes.page.typesetting import LINE_HEIGHT, clipped, unkerned_width, widest, wrapped
from motes.plot.guides.anchors import Anchor, cluster_anchors, cluster_middles
from motes.plot.guides.sight import drawn_sample
from motes.plot.mathtext import joined
from motes.plot.names import Name, has_names, names_of
from motes.plot.panels import Panel
from motes.plot.plot import Plot
from motes.scene import Frame
from motes.scene.geometry import even_sample

# In text sizes: the padding of a name's plate, a cluster's stripe of colour, the indent that this
# takes, and the longest line.
_PAD, _STRIPE, _INDENT, _LONGEST = 0.25, 0.3, 0.5, 17.0
_MOST_LINES = 4
# And the gap between names in a still and in a movie, where it is also the length of a fade.
_GAP, _FADE = 0.15, 0.5
# And how far a name stands from a point that is alone, and from one that needs a leader to tell it
# from others, and how much further it may go.
_BESIDE, _LEADER, _REACH = 0.1, 1.1, 7.0
# How many text sizes a name would rather move than hide a whole cluster, a named point, or a square
# of other points that is one text size wide.
_HIDING_CLUSTER, _HIDING_NAMED, _HIDING = 30.0, 6.0, 0.8
_MOST_COVERED = 0.4  # clusters' names that hide more of the picture are no better than none
_HIDDEN_OPACITY = 0.4
# Names of points within so many text sizes of each other fan out, if they are among the first.
_CLUMP, _MOST_FANNED = 2.5, 200
_SPOTS, _MOST_NEWCOMERS = 1200, 200
_UP_AND_RIGHT = np.array([0.8, -0.6])
_NEIGHBOURS = np.array([x + y * 1j for x in (-1, 0, 1) for y in (-1, 0, 1) if x or y])


class _Tag(NamedTuple):
    """A name as it is set, with the `offset` of its middle from a spot of no size.

    A cluster's has its `color`.
    """

    lines: list[str]
    size: float
    extent: Array
    offset: Array
    color: Vector | None = None

    @classmethod
    def of(cls, text: str, size: float, color: Vector | None = None) -> "_Tag":
        lines, width = [text], unkerned_width(text, size)
        if width is None or width > _LONGEST * size:
            lines = wrapped(text, size, _LONGEST * size)
            if rest := lines[_MOST_LINES - 1 :]:
                lines[_MOST_LINES - 1 :] = [clipped(joined(rest, " "), size, _LONGEST * size)]
            width = widest(lines, size)
        extent = np.array([width, len(lines) * LINE_HEIGHT * size])
        extent[0] += (2 * _PAD + _INDENT * _is_striped_beside(lines, color)) * size
        offset = extent / 2 * np.sign(_UP_AND_RIGHT) + size * _UP_AND_RIGHT
        return cls(lines, size, extent, offset, color)


def _is_striped_beside(lines: list[str], color: Vector | None) -> bool:
    """A cluster's number has its stripe underneath, for beside it that would read as a 1."""
    return color is not None and not lines[0].isdecimal()


@dataclass(frozen=True, eq=False)
class Naming:
    """The `tags` of a panel's names by their keys, those that come first first.

    `clusters` are named at these places, in a `panel` whose points stay put. In a movie, names with
    no room at the start come in when they have some. None goes on what is `reserved`, which
    includes the `notes` in the corners.
    """

    picture: Picture
    panel: Panel
    tags: Mapping[Hashable, _Tag]
    clusters: Mapping[str, Array] | None
    reserved: Sequence[Rect]
    in_movie: bool
    notes: InkGroup

    @classmethod
    def fit(
        cls,
        picture: Picture,
        views: Sequence[Plot],
        panel: Panel,
        *,
        of_clusters: bool,
        reserved: Sequence[Rect] = (),
        in_movie: bool = False,
        moves: bool = False,
    ) -> "Naming | None":
        """Place the names for the first of the `views`, and as far as can be for the others.

        None if the legend was to stand on the data, and has no room there. A cluster that `moves`
        is named at its middle, since the place where it is best seen would jump.
        """
        plot, theme = views[0], picture.theme
        anchors = cluster_anchors(panel, plot.view.camera, picture.aspect) if of_clusters else []
        if moves and anchors:
            middles = cluster_middles(panel)
            anchors = [each._replace(point=middles[each.entry.label][1]) for each in anchors]
        anchors.sort(key=lambda anchor: -anchor.weight)
        clusters = {anchor.entry.label: anchor.point for anchor in anchors} if of_clusters else None
        notes = lay_out_notes(picture, plot, panel, reserved)
        reserved = [*reserved, *notes.words]
        naming = cls(picture, panel, {}, clusters, reserved, in_movie, notes)
        if not (anchors or has_names(panel)):
            return naming
        for size in dict.fromkeys(min(size, theme.body_size) for size, _ in theme.legend_sizes):
            placer = Placer(naming._room, size, (_FADE if in_movie else _GAP) * size, len(views))
            for rect in reserved:
                placer.reserve(rect)
            names, count = naming._names(plot, panel)
            spots = picture.project(plot, np.reshape([name.place for name in names], (-1, 3)))
            placer.spare(spots, _HIDING_NAMED)
            if (tags := naming._cluster_tags(placer, views, anchors, size)) is not None:
                tags |= naming._name_tags(placer, views, names, count)
                return replace(naming, tags=tags)
        return None

    def inks(self, plot: Plot, panel: Panel, frame: Frame | None) -> InkGroup:
        """The names in the plot's view. Those of points that the `frame` hides are faint."""
        names = [*self._cluster_names(panel), *self._names(plot, panel)[0]]
        by_key = {name.key: name for name in names}
        shown = [(by_key[key], tag) for key, tag in self.tags.items() if key in by_key]
        if self.in_movie:
            newcomers = [name for name in names if name.key not in self.tags][:_MOST_NEWCOMERS]
            shown += [(name, self._tag(name, panel)) for name in newcomers]
        if not shown:
            return self.notes
        names, tags = (list(each) for each in zip(*shown, strict=True))
        spots, radii = self._seen(plot, names)
        offsets, extents = (np.array([getattr(t, n) for t in tags]) for n in ("offset", "extent"))
        away = offsets / np.linalg.norm(offsets, axis=1, keepdims=True).clip(1e-9)
        boxes = boxes_in(
            self._room, np.nan_to_num(spots + offsets + radii[:, None] * away), extents
        )
        opacity = self._room_for(boxes, spots) if self.in_movie else np.ones(len(names))
        if frame is not None:
            seen = shares_seen(names, plot, panel, frame, radii * self.picture.scale)
            opacity = opacity * (_HIDDEN_OPACITY + (1 - _HIDDEN_OPACITY) * seen)
        kept = np.flatnonzero(opacity > 0.01)
        drawn = [tags[at] for at in kept], boxes[kept], spots[kept], radii[kept], opacity[kept]
        return InkGroup((*(self._draw(*drawn) if len(kept) else ()), *self.notes.inks))

    def fingerprint(self, plot: Plot, panel: Panel) -> bytes:
        """Bytes that change with any name or place."""
        names = [*self._cluster_names(panel), *self._names(plot, panel)[0]]
        return repr([(name.text, name.place.tolist()) for name in names]).encode(errors="replace")

    @property
    def _room(self) -> Rect:
        return self.picture.rect.grown(-1)

    def _names(self, plot: Plot, panel: Panel) -> tuple[list[Name], int]:
        def in_sight(places: Array) -> Array:
            spots = self.picture.project(plot, places)
            return np.asarray(((spots >= 0) & (spots <= self.picture.rect.size)).all(axis=1))

        return names_of(plot, panel, in_sight)

    def _cluster_names(self, panel: Panel) -> list[Name]:
        places = self.clusters or {}
        if self.clusters is not None and panel.layers != self.panel.layers:
            places = {label: middle for label, (_, middle) in cluster_middles(panel).items()}
        return [Name(label, label, place, 0, np.inf) for label, place in places.items()]

    def _tag(self, name: Name, panel: Panel) -> _Tag:
        theme = self.picture.theme
        color = cluster_middles(panel)[name.text][0].color if name.key == name.text else None
        return _Tag.of(name.text, theme.tick_size if name.owner else theme.body_size, color)

    def _seen(self, plot: Plot, names: Sequence[Name]) -> tuple[Array, Array]:
        """The spots of the things that are named, and their radii on the page."""
        places, radii = (
            np.array([getattr(n, part) for n in names]) for part in ("place", "radius")
        )
        spots = self.picture.project(plot, places)
        rims = self.picture.project(plot, places + radii[:, None] * plot.view.camera.axes[0])
        # A name may stand on a point that fills much of the picture.
        return spots, np.nan_to_num(rims[:, 0] - spots[:, 0]).clip(0, min(self._room.size) / 4)

    def _cluster_tags(
        self, placer: Placer, views: Sequence[Plot], anchors: Sequence[Anchor], size: float
    ) -> dict[Hashable, _Tag] | None:
        if not anchors:
            return {}
        tags = [_Tag.of(anchor.entry.label, size, anchor.entry.color) for anchor in anchors]
        if sum(tag.extent.prod() for tag in tags) > _MOST_COVERED * np.prod(self._room.size):
            return None
        samples = [even_sample(anchor.sample, max(_SPOTS // len(anchors), 8)) for anchor in anchors]
        # A large cluster counts for more than a small one, but not in proportion.
        weights, counts = np.array([anchor.weight for anchor in anchors]), list(map(len, samples))
        costs = _HIDING_CLUSTER * np.sqrt(weights / weights.mean()).clip(0.7) / counts
        placer.spare(self.picture.project(views[0], np.vstack(samples)), np.repeat(costs, counts))
        points = np.array([anchor.point for anchor in anchors])
        spots = np.stack([self.picture.project(view, points) for view in views], axis=1)
        placed: dict[Hashable, _Tag] = {}
        for anchor, own, tag in zip(anchors, spots, tags, strict=True):
            wish = Wish(own, tag.extent, None, max(self._room.size), np.zeros(2))
            if (offset := placer.place(wish)) is None:
                return None
            placed[anchor.entry.label] = tag._replace(offset=offset)
        return placed

    def _name_tags(
        self, placer: Placer, views: Sequence[Plot], names: Sequence[Name], count: int
    ) -> dict[Hashable, _Tag]:
        """`count` names are in sight, of which these are the first."""
        plot, size, placed = views[0], self.picture.theme.tick_size, dict[Hashable, _Tag]()
        outside = sum(not each.is_note for each in self.panel.annotations)
        outside -= sum(name.owner is None for name in names)
        if outside and not self.in_movie:
            notice(f"{outside:,} annotation(s) name a place outside the picture, and are left out.")
        if not names:
            return placed
        others = self.picture.project(plot, drawn_sample(self.panel)[0])
        cells = np.unique(np.floor(others[np.isfinite(others[:, 0])] / size) @ (1, 1j))
        placer.spare((np.column_stack([cells.real, cells.imag]) + 0.5) * size, _HIDING)
        spots, radii = self._seen(plot, names)
        places = np.array([name.place for name in names])
        in_views = np.stack([self.picture.project(view, places) for view in views], axis=1)
        around = (np.floor(spots / size) @ (1, 1j))[:, None] + _NEIGHBOURS
        is_crowded = np.asarray(np.isin(around, cells).any(axis=1))
        ways = _fanned_out(spots, _CLUMP * size)
        each = zip(names, in_views, radii, is_crowded, ways, strict=True)
        for name, own, radius, crowded, outward in each:
            tag = self._tag(name, self.panel)
            has_leader = name.owner is None or crowded
            clearance = radius + (_LEADER if has_leader else _BESIDE) * size
            wish = Wish(own, tag.extent, clearance, _REACH * size, self._way(plot, name, outward))
            if (offset := placer.place(wish)) is not None:
                placed[name.key] = tag._replace(offset=offset * (1 - radius / np.hypot(*offset)))
        if left_out := count - len(placed):
            when = " in the first frame" if self.in_movie else ""
            notice(f"{left_out:,} of {count:,} names have no room{when}. A larger page holds more.")
        return placed

    def _way(self, plot: Plot, name: Name, outward: Array) -> Array:
        if name.way is None:
            return np.asarray(0.05 * _UP_AND_RIGHT + outward)
        way = plot.view.camera.axes[:2] @ name.way * (1, -1)
        return np.asarray(way / (np.hypot(*way) or 1))

    def _room_for(self, boxes: Array, spots: Array) -> Array:
        """Each name's opacity. It falls to 0 as it nears an earlier one or leaves the picture."""
        fade = _FADE * self.picture.theme.tick_size
        inset = np.minimum(spots, self.picture.rect.size - spots).min(axis=1)
        opacity = np.nan_to_num(inset / fade).clip(0, 1)
        standing = np.reshape(self.reserved, (-1, 4))
        for number, box in enumerate(boxes):
            gaps = np.maximum(box[:2] - standing[:, 2:], standing[:, :2] - box[2:]).max(axis=1)
            opacity[number] *= np.clip(gaps.min(initial=fade) / fade, 0, 1)
            if opacity[number] > 0 and (box[2:] - box[:2] <= self._room.size).all():
                standing = np.vstack([standing, box])
            else:
                opacity[number] = 0
        return np.asarray(opacity)

    def _draw(
        self, tags: Sequence[_Tag], boxes: Array, spots: Array, radii: Array, opacity: Array
    ) -> list[Ink]:
        theme = self.picture.theme
        feet = spots.clip(boxes[:, :2], boxes[:, 2:])
        lengths = np.linalg.norm(feet - spots, axis=1)
        starts = spots + (feet - spots) * (radii / lengths.clip(1e-9))[:, None]
        led = lengths - radii > 0.5 * theme.tick_size
        leaders = np.stack([starts, feet], axis=1)[led]
        inks: list[Ink] = [
            Strokes(
                leaders, theme.paper, 1.4, "butt", 0.6 * opacity[led]
            ),  # to show on dark points
            Strokes(leaders, theme.text, 0.5, opacity=opacity[led]),
            Plates(boxes, theme.paper, opacity),
        ]
        for tag, box, alpha in zip(tags, boxes, opacity.tolist(), strict=True):
            (left, top, right, bottom), is_beside = box, _is_striped_beside(tag.lines, tag.color)
            if tag.color is not None:  # a stripe, for a disc would pass for a point
                x, width = left + _STRIPE * tag.size / 2, _STRIPE * tag.size / (2 - is_beside)
                ends = [(x, top), (x, bottom)] if is_beside else [(left, bottom), (right, bottom)]
                inks.append(Strokes(np.array([ends]), tag.color, width, "butt", alpha))
            x = left + (_PAD + _INDENT * is_beside) * tag.size
            step = LINE_HEIGHT * tag.size
            line = partial(TextLine, size=tag.size, color=theme.text, opacity=alpha)
            inks += [line(x, top + (row + 0.5) * step, text) for row, text in enumerate(tag.lines)]
        return inks


def _fanned_out(spots: Array, reach: float) -> Array:
    """For each spot, the unit vector away from the others within reach, or 0 if there are none."""
    apart = spots[:_MOST_FANNED, None] - spots[:_MOST_FANNED]
    away = (apart * (np.linalg.norm(apart, axis=2, keepdims=True) < reach)).sum(axis=1)
    away /= np.linalg.norm(away, axis=1, keepdims=True).clip(1e-9)
    return np.pad(away, ((0, len(spots) - len(away)), (0, 0)))
