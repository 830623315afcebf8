"""Arrows: a vector at each row, beside its point or alone."""

import math
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from motes import checks
from motes.checks import Array, Vector
from motes.data.cloud import Cloud
from motes.data.vectors import Vectors
from motes.errors import MotesError, notice
from motes.plot import studio
from motes.plot.extent import span_of
from motes.plot.marks.field_grid import FieldGrid
from motes.plot.marks.mark import KeySource, Mark, MarkContext, NamePlaces, take
from motes.plot.marks.tubes import THINNEST
from motes.plot.options import ArrowOptions, Options
from motes.plot.presets import Preset
from motes.plot.scales.receding import veil_shrink
from motes.plot.scales.sizing import Sizing, nearest_distance
from motes.plot.scales.strokes import Stroke, StrokeKey
from motes.plot.style import Style, StyledPoints
from motes.readers.units import Unit, with_unit
from motes.scene import Cones
from motes.scene.shapes import ShapeArrays
from motes.scene.shapes.arrays import Balls

# An arrow's proportions, in radii of its shaft. One that is shorter than `_SHORTEST` shrinks whole.
_HEAD_RADIUS, _HEAD_LENGTH, _SHORTEST, _USUAL = 2.7, 7.0, 12.0, 24.0
# This quantile of the lengths is a long arrow, which an automatic scale makes as long as the gap
# between points allows, within these shares of the picture's height.
_LONG, _LEAST_LENGTH, _MOST_LENGTH = 0.95, 1 / 45, 1 / 3
# A long arrow's thickness follows its length up to this share of the picture's height.
_STOUTEST = 1 / 8
# Means are short, and are drawn as thick as if they were this many times as long.
_STUBBY = 1.5
# The largest automatic point beside arrows, as a share of the gap to its nearest neighbour.
_POINT = 0.27


@dataclass(frozen=True, eq=False)
class _VectorMark(Mark):
    """What both kinds of arrow share: `given` vectors, and a `scale` that is None if automatic.

    Once fitted, a vector times `factor` is an arrow, and a long one has the `long` value.
    An automatic scale gives that one a `length` in world units.
    """

    given: Any
    scale: float | None
    vectors: Vectors | None = None
    factor: float = 1.0
    long: float = 0.0
    length: float = 0.0

    @property
    def needs_all_rows(self) -> str:
        return "arrows"

    @property
    def reaches_out(self) -> bool:
        return True

    def rescaled_for(self, whole: Cloud) -> Self:
        """A simulation may start at rest. The caller's own vectors are the same in every step."""
        assert self.vectors
        if self.scale is not None or not self.vectors.are_columns:
            return self
        return self._scaled(self.length, replace(self, factor=1)._offsets(whole))

    def _read(self, option: str, cloud: Cloud) -> Self:
        if any(scale.kind == "categories" for scale in cloud.transform.scales):
            raise MotesError(f"{option} needs axes of numbers, and one holds categories.")
        fitted = replace(self, vectors=Vectors.fit(option, self.given, cloud))
        offsets = replace(fitted, factor=self.scale or 1.0)._offsets(cloud)
        lost = np.count_nonzero(~np.isfinite(offsets).all(axis=1))
        if lost and self.scale is None:
            notice(f"{lost:,} rows have no finite value for {option}, and get no arrow.")
        elif lost:
            notice(f"{lost:,} arrows have no finite value, or end at 0 or less on a log axis.")
        return fitted

    def _scaled(self, length: float, offsets: Array) -> Self:
        """With the scale that was given, or one that gives a long one of `offsets` that length."""
        if self.scale is not None:
            return replace(self, factor=self.scale)
        long = _long(offsets)
        return replace(self, factor=length / long if long else 1.0, long=long, length=length)

    def _offsets(self, cloud: Cloud) -> Array:
        """Each arrow (N, 3) in world space, from its tail to its tip.

        An automatic one follows the axes' slope at its tail, and so cannot run off a log axis.
        """
        assert self.vectors
        steps, transform = self.vectors.along_axes(cloud) * self.factor, cloud.transform
        if self.scale is None or not any(scale.log for scale in transform.scales):
            return np.asarray(steps * transform.slopes(cloud.positions))
        return np.asarray(transform.to_world(cloud.positions + steps) - cloud.centers)

    def _key(self, style: Style, cloud: Cloud, color: Vector) -> list[KeySource]:
        """An arrow of a round value, or where the axes differ in scale, only the factor."""
        assert self.vectors
        if self.scale == 1 or not (self.scale or self.long):
            return []
        vectors, scales = self.vectors, cloud.transform.scales[: len(cloud.axes)]
        unit = vectors.unit.name if isinstance(vectors.unit, Unit) else vectors.unit
        names = style.labels.names
        title = names.get(vectors.option, names.get(vectors.title, with_unit(vectors.title, unit)))
        stretch = abs(scales[0].factor)
        long = self.long or _long(self._offsets(cloud)) / self.factor
        if not long or any(not s.is_linear or abs(s.factor) != stretch for s in scales):
            sample = Stroke(f"\N{MULTIPLICATION SIGN} {self.factor:.3g}")
        else:
            value = _round_below(long / stretch)
            sample = Stroke(f"{value:g}", length=value * stretch * self.factor)
        return [StrokeKey(title, (sample,), color, are_arrows=True)]


@dataclass(frozen=True, eq=False)
class Arrows(_VectorMark):
    """An arrow for each row, in the row's colour. The layer's radius is that of the shaft."""

    symbol = "arrow"

    @classmethod
    def asked(cls, options: ArrowOptions) -> Self:
        if options.vectors is None:
            raise MotesError("arrows needs vectors: columns, their prefix, or an (N, 3) array.")
        return cls(options.vectors, _scale(options.scale))

    def fit(self, context: MarkContext) -> tuple[Self, Sizing]:
        whole, sizing, span = context.whole, context.style.sizing, context.extent.span
        mark = replace(self, factor=1)._read("vectors", whole)
        gap = nearest_distance(context.cloud, context.extent)
        mark = mark._scaled(_automatic_length(1.6 * gap, span), mark._offsets(whole))
        if sizing.is_given:
            return mark, sizing
        offsets = mark._offsets(whole)
        if context.beside is None and gap == 0:
            # Arrows from one place make a picture as large as they are.
            tips = (whole.centers + offsets)[np.isfinite(offsets).all(axis=1)]
            span = span_of(np.vstack([whole.centers, tips])) or span
        return mark, replace(sizing, radius=_shaft(_long(offsets) or mark.length, span))

    def shapes(self, points: StyledPoints) -> list[ShapeArrays]:
        cloud = points.cloud
        drawn, cones = _arrows(cloud.centers, self._offsets(cloud), points.radii)
        return [
            _styled(cones, points, take(points.colors, drawn), drawn).with_rows(points.rows[drawn])
        ]

    def name_places(self, points: StyledPoints) -> NamePlaces:
        offsets = np.nan_to_num(self._offsets(points.cloud))
        return NamePlaces(points.cloud.centers + offsets, _HEAD_RADIUS * points.radii, offsets)

    def reach(self, cloud: Cloud, sizing: Sizing) -> list[Balls]:
        tips = cloud.centers + np.nan_to_num(self._offsets(cloud), posinf=0, neginf=0)
        return [Balls(tips, sizing.radii(cloud))]

    def keys(self, style: Style, cloud: Cloud) -> list[KeySource]:
        return self._key(style, cloud, style.coloring.plain or studio.ink(style.page))


@dataclass(frozen=True, eq=False)
class PointArrows(_VectorMark):
    """An arrow from each point, or one for each cell of a `grid` over a crowd.

    All have one `color` and one `radius`. An automatic one starts at its point's surface, so that
    all of its length is seen. A flat figure is seen from where z has the sign of `above`.
    """

    radius: float = 1.0
    color: Vector = (0.0, 0.0, 0.0)
    grid: FieldGrid | None = None
    above: float = 1.0

    @classmethod
    def asked(cls, options: Options) -> Self | None:
        given, scale = options.arrows, options.arrow_scale
        if given is None and scale != "auto":
            raise MotesError("arrow_scale is for arrows, and there are none.")
        return None if given is None else cls(given, _scale(scale))

    def fit(self, context: MarkContext) -> tuple[Self, Sizing]:
        cloud, extent, sizing = context.cloud, context.extent, context.style.sizing
        mark = replace(self, factor=1, grid=None)._read("arrows", context.whole)
        if self.scale is None and len(cloud) > Preset.of(cloud).most_arrows:
            grid = FieldGrid.fit(cloud, extent)
            offsets = grid.average(cloud.centers, mark._offsets(cloud)).offsets
            notice(
                f"Each arrow is the mean of the points near it, as {len(cloud):,} could not be "
                "read. arrow_scale draws them all."
            )
            mark = replace(mark._scaled(1.15 * grid.side, offsets), grid=grid)
            if sizing.is_free and len(cloud.axes) == 3:  # or they would hide the arrows among them
                shrink = veil_shrink(cloud, sizing.unscaled_radii(cloud))
                sizing = replace(sizing, radius=sizing.radius * max(shrink, 0.3))
            long = _STUBBY * mark.long * mark.factor
        else:
            gap = nearest_distance(cloud, extent)
            # In a lattice, a longer arrow would run into the next atom, and a thin one be a bond.
            gaps, girth = (0.55, 2.6) if Preset.of(cloud).is_lattice else (1.2, 1.0)
            length = _automatic_length(gaps * gap, extent.span)
            mark = mark._scaled(length, mark._offsets(context.whole))
            long = girth * (_long(mark._offsets(context.whole)) or mark.length)
            sizing = sizing.at_most(cloud, max(_POINT * gap, extent.span / 400))
        radius, color = _shaft(long, extent.span), studio.ink(context.style.page)
        return replace(mark, radius=radius, color=color, above=context.above), sizing

    def rescaled_for(self, whole: Cloud) -> Self:
        """The means over a grid are of one step's points, so their scale stays."""
        return self if self.grid else super().rescaled_for(whole)

    def shapes(self, points: StyledPoints) -> list[ShapeArrays]:
        tails, offsets, owners = self._placed(points.cloud, points.radii)
        drawn, cones = _arrows(tails, offsets, self.radius * take(points.emphasis, owners))
        return [_styled(cones, points, self.color, owners[drawn])]

    def reach(self, cloud: Cloud, sizing: Sizing) -> list[Balls]:
        tails, offsets, _ = self._placed(cloud, sizing.radii(cloud))
        tips = (tails + offsets)[np.isfinite(offsets).all(axis=1)]
        return [Balls(tips, np.full(len(tips), self.radius))]

    def keys(self, style: Style, cloud: Cloud) -> list[KeySource]:
        return self._key(style, cloud, self.color)

    def _placed(self, cloud: Cloud, radii: Array) -> tuple[Array, Array, Array]:
        """The arrows' tails and offsets, and the places of the points that they go with."""
        tails, offsets, owners = cloud.centers, self._offsets(cloud), np.arange(len(cloud))
        if self.grid:
            tails, offsets, owners = self.grid.average(tails, offsets)
            tails = tails - offsets / 2
        elif self.scale is None:
            with np.errstate(invalid="ignore", divide="ignore"):
                ways = offsets / np.linalg.norm(offsets, axis=1, keepdims=True)
            tails = tails + np.nan_to_num(ways) * 0.95 * radii[:, None]
        if len(cloud.axes) == 2:  # over the points, to be seen from above
            lift = float(checks.compact(radii).max(initial=0)) + self.radius
            tails = tails + np.array([0, 0, lift * self.above])
        return tails, offsets, owners


def _scale(given: Any) -> float | None:
    return None if given == "auto" else float(given)


def _long(offsets: Array) -> float:
    """The length of a long arrow among those that have any."""
    lengths = np.linalg.norm(offsets, axis=1)
    lengths = lengths[np.isfinite(lengths) & (lengths > 0)]
    return float(np.quantile(lengths, _LONG, method="higher")) if len(lengths) else 0.0


def _automatic_length(wanted: float, span: float) -> float:
    return float(np.clip(wanted or np.inf, _LEAST_LENGTH * span, _MOST_LENGTH * span))


def _shaft(long: float, span: float) -> float:
    return max(min(long, _STOUTEST * span) / _USUAL, THINNEST * span / 2)


def _round_below(value: float) -> float:
    """The largest of 1, 2 and 5 times a power of ten that is about that value, or less."""
    power = 10.0 ** math.floor(math.log10(value * 1.001))
    return power * max(step for step in (1, 2, 5) if step * power <= value * 1.002)


def _arrows(tails: Array, offsets: Array, radii: Array) -> tuple[Array, list[Array]]:
    """The geometry of `Cones`: all the shafts, and then the heads. Also each cone's arrow."""
    lengths = np.linalg.norm(offsets, axis=1)
    drawn = np.flatnonzero(np.isfinite(lengths) & (lengths > 0))
    tails, offsets, lengths = tails[drawn], offsets[drawn], lengths[drawn]
    shafts = np.minimum(take(radii, drawn), lengths / _SHORTEST)
    necks = tails + offsets * (1 - _HEAD_LENGTH * shafts / lengths)[:, None]
    starts, ends = np.vstack([tails, necks]), np.vstack([necks, tails + offsets])
    widths = np.append(shafts, _HEAD_RADIUS * shafts), np.append(shafts, np.zeros(len(drawn)))
    return np.tile(drawn, 2), [starts, ends, *widths]


def _styled(geometry: list[Array], points: StyledPoints, colors: Any, owners: Array) -> Cones:
    starts, ends, start_radii, end_radii = geometry
    look = colors, points.material
    cones = Cones(starts, ends, start_radii, end_radii, *look, opacity=take(points.opacity, owners))
    return cones.anchored(points.cloud.anchors[owners])
