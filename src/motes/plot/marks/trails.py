"""Trails: where each particle has been, thinner and paler with age."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

import numpy as np

from motes import limits, readers
from motes.checks import Array, Vector
from motes.data.chemistry.molecules import has_own_axes, split_at_walls
from motes.data.cloud import Cloud
from motes.data.history import FileHistory, History, TableHistory
from motes.errors import MotesError
from motes.plot.extent import Extent
from motes.plot.marks.mark import Mark, MarkContext, take
from motes.plot.marks.tubes import THINNEST
from motes.plot.options import Options
from motes.plot.presets import Preset
from motes.plot.scales.sizing import Sizing
from motes.plot.style import StyledPoints
from motes.scene import Segments
from motes.scene.frozen import freeze
from motes.scene.geometry import even_sample
from motes.scene.shapes import ShapeArrays
from motes.scene.shapes.arrays import Balls

# The newest piece's radius, as a share of its point's and at most of the picture's height.
_OF_POINT, _THICKEST = 0.42, 1 / 170
# What the oldest end keeps of that radius, and of its colour against the page's.
_LAST_RADIUS, _LAST_COLOR = 0.3, 0.2
# A short trail's steps are cut into about this many pieces in all, so that it fades evenly.
_PIECES, _MOST_TO_CUT = 12, 100_000
_FILLS_A_BOX = 30  # particles
_FRAMED = 2048  # trails, of which the frame holds the ends that stick out


class _Strides(NamedTuple):
    """From `starts` to `ends` (M, 3) in data space, behind the points at the places `owners`.

    `ages` are in steps, at their middles.
    """

    starts: Array
    ends: Array
    owners: Array
    ages: Array


@dataclass(frozen=True, eq=False)
class Trails(Mark):
    """A line through each point's last `steps` places in its `history`, fading into the `page`.

    No piece is thicker than `thickest`, and none fades to less than `thinnest`.
    """

    steps: int
    history: History | None = None
    time: Any = None
    page: Vector = (1.0, 1.0, 1.0)
    thickest: float = 1.0
    thinnest: float = 0.0
    cuts: int = 1

    @classmethod
    def asked(cls, options: Options) -> Self | None:
        return cls(options.trails) if options.trails else None

    @property
    def needs_all_rows(self) -> str:
        return "trails"

    @property
    def reaches_out(self) -> bool:
        return True

    def fit(self, context: MarkContext) -> tuple[Self, Sizing]:
        cloud, style, span = context.cloud, context.style, context.extent.span
        if isinstance(self.history, FileHistory):  # a panel of one step has given up its file
            mark = self
        elif context.path and readers.is_trajectory(context.path):
            mark = replace(self, history=FileHistory(context.path, context.query, self.steps))
        else:
            mark = self._through_rows(self.time, context.whole, style.splits)
        pieces = max(len(cloud) * self.steps, 1)
        cuts = max(1, min(round(_PIECES / self.steps), _MOST_TO_CUT // pieces))
        mark = replace(mark, thickest=_THICKEST * span, thinnest=THINNEST * span / 2)
        return replace(mark, page=style.page, cuts=cuts), style.sizing

    def played_by(self, time: Any, cloud: Cloud, splits: tuple[Any, ...]) -> Self:
        is_settled = isinstance(self.history, FileHistory) or time == self.time
        return self if is_settled else self._through_rows(time, cloud, splits)

    def shapes(self, points: StyledPoints) -> list[ShapeArrays]:
        cloud, parts, count = points.cloud, [], 0
        for pieces in self._pieces(cloud):
            parts.append(pieces)
            if (count := count + len(pieces.owners)) > limits.MAX_COPIES:
                raise MotesError(
                    f"The trails would have more than {limits.MAX_COPIES:,} pieces. Give fewer "
                    "steps, or pick some particles with where."
                )
        if count == 0:
            return []
        starts, ends, owners, ages = map(np.concatenate, zip(*parts, strict=True))
        starts, ends = map(cloud.transform.to_world, (starts, ends))
        drawn = np.flatnonzero(np.isfinite(starts + ends).all(axis=1))  # as on a log axis
        starts, ends, owners, ages = starts[drawn], ends[drawn], owners[drawn], ages[drawn]
        youth, emphasis = 1 - ages / self.steps, take(points.emphasis, owners)
        newest = np.minimum(_OF_POINT * take(points.radii, owners), self.thickest * emphasis)
        radii = newest * (_LAST_RADIUS + (1 - _LAST_RADIUS) * youth)
        radii = np.maximum(radii, np.minimum(newest, self.thinnest * emphasis))
        strength = (_LAST_COLOR + (1 - _LAST_COLOR) * youth)[:, None]
        colors = (strength * take(points.colors, owners) + (1 - strength) * self.page).clip(0, 1)
        opacity = take(points.opacity, owners)
        trails = Segments(freeze(starts), freeze(ends), radii, colors, "matte", opacity=opacity)
        return [trails.anchored(cloud.anchors[owners])]

    def reach(self, cloud: Cloud, sizing: Sizing) -> list[Balls]:
        framed = cloud.take(np.sort(even_sample(Extent.of(cloud).sample, _FRAMED)))
        paths = [pieces.ends for pieces in replace(self, cuts=1)._pieces(framed)]
        ends = cloud.transform.to_world(np.concatenate([framed.positions, *paths]))
        ends = ends[np.isfinite(ends).all(axis=1)]
        ways = np.indices((5, 5, 5)).reshape(3, -1).T - 2.0
        outermost = np.unique([(ends @ way).argmax() for way in ways])
        return [Balls(ends[outermost], np.zeros(len(outermost)))]

    def _through_rows(self, time: Any, cloud: Cloud, splits: tuple[Any, ...]) -> Self:
        table = replace(cloud, rows=None, copies=None)
        groups = [table.column("facet", source) for source in splits]
        history = TableHistory.of(cloud.dataset, self.steps, time, groups)
        return replace(self, history=history, time=time)

    def _pieces(self, cloud: Cloud) -> Iterator[_Strides]:
        """Step by step into the past. A trail ends at a step that lacks its particle."""
        assert self.history
        dataset, later = cloud.dataset, cloud.positions
        if cloud.copies:
            later = cloud.kept(cloud.transform.positions(dataset, cloud.axes))
        moves, alive = cloud.positions - later, np.arange(len(cloud))
        is_unboxed = Preset.of(cloud).has_particles and not dataset.cell
        widths = _widths(cloud) if is_unboxed and len(dataset.table) > _FILLS_A_BOX else None
        for step, earlier in enumerate(self.history.before(cloud)):
            alive = alive[np.isfinite(earlier[alive]).all(axis=1)]
            starts, ends, owners = later[alive], earlier[alive], alive
            if dataset.cell and has_own_axes(dataset, cloud.axes):
                starts, ends, places = split_at_walls(dataset, cloud.axes, starts, ends)
                owners = alive[places]
            moving = (starts != ends).any(axis=1)
            if widths is not None:
                moving &= ~_are_wraps(ends - starts, widths)
            spans, owners, later = (ends - starts)[moving], owners[moving], earlier
            starts = starts[moving] + moves[owners]
            for cut in range(self.cuts):
                first, middle, last = (cut + np.array([0, 0.5, 1])) / self.cuts
                ages = np.full(len(owners), step + middle)
                yield _Strides(starts + first * spans, starts + last * spans, owners, ages)


def _widths(cloud: Cloud) -> Array:
    """Those of the box that a simulation's particles fill. A thin side is no box's."""
    positions = cloud.transform.positions(cloud.dataset, cloud.axes)
    widths = np.nanmax(positions, axis=0) - np.nanmin(positions, axis=0)
    return np.where(widths > 0.1 * widths.max(), widths, np.inf)


def _are_wraps(moves: Array, widths: Array) -> Array:
    """Plain XYZ files state no box. There, a few moves from one side to the other went round."""
    crosses = np.asarray((np.abs(moves) > 0.75 * widths).any(axis=1))
    return crosses & (np.count_nonzero(crosses) <= max(len(moves) / 2, _FILLS_A_BOX / 3))
