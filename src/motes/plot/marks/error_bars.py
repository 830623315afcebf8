"""Error bars: a thin line with caps through each point, along each axis that has errors."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from numbers import Real
from typing import Any, NamedTuple, Self

import numpy as np

from motes.checks import Array
from motes.data.cloud import Cloud
from motes.data.selection import AXIS_NAMES
from motes.data.values import as_numbers
from motes.errors import MotesError, notice
from motes.plot.given import Pair
from motes.plot.marks.mark import Mark, MarkContext, take
from motes.plot.options import Options
from motes.plot.scales.sizing import Sizing
from motes.plot.style import StyledPoints
from motes.readers.units import Unit
from motes.scene import Cones
from motes.scene.shapes import ShapeArrays
from motes.scene.shapes.arrays import Balls

# A bar's radius, as shares of the usual point's radius and of the picture's height.
_OF_POINT, _THINNEST, _THICKEST = 0.16, 1 / 1400, 1 / 600
_CAP = 4.5  # a cap's radius, in radii of its bar
_SHADE = 0.72  # of its point's colour
_SECONDS = 86_400


class _Ends(NamedTuple):
    """The world coordinate at which one side of some points' bars ends, and if it is a true end."""

    axis: int
    places: Array
    coordinates: Array
    capped: Array


@dataclass(frozen=True, eq=False)
class ErrorBars(Mark):
    """Bars of one `radius`. `errors` holds None, one source, or a `Pair`, for each axis.

    On a log axis, a bar that would reach 0 runs to the axis' `floor`, and has no cap there.
    """

    errors: tuple[Any, Any, Any]
    radius: float = 1.0
    floors: tuple[float, ...] = (0.0, 0.0, 0.0)

    @classmethod
    def asked(cls, options: Options) -> Self | None:
        x, y, z = options.xerr, options.yerr, options.zerr
        return None if x is y is z is None else cls((x, y, z))

    @property
    def needs_all_rows(self) -> str:
        axes = zip(AXIS_NAMES, self.errors, strict=True)
        return next(f"{axis}err" for axis, given in axes if given is not None)

    @property
    def reaches_out(self) -> bool:
        return True

    def fit(self, context: MarkContext) -> tuple[Self, Sizing]:
        """Points of an automatic size shrink, until most bars stick out of them."""
        cloud, sizing, span = context.whole, context.style.sizing, context.extent.span
        floors, lengths = [0.0, 0.0, 0.0], []
        for axis, places, ends, capped in self._ends(cloud):
            own, sign = cloud.centers[:, axis], np.sign(cloud.transform.scales[axis].factor)
            lengths.append(abs(ends - own[places])[capped])
            if lost := np.count_nonzero(~capped):
                notice(f"{lost:,} error bars reach 0 or less, and run to the end of the log axis.")
                lowest = np.append(own * sign, ends[capped] * sign).min()
                floors[axis] = float(sign * (lowest - 0.08 * span))
        if len(known := np.concatenate(lengths)):
            sizing = sizing.at_most(context.cloud, max(float(np.median(known)) / 2.5, span / 220))
        usual = float(np.median(sizing.unscaled_radii(context.cloud)))
        radius = float(np.clip(_OF_POINT * usual, _THINNEST * span, _THICKEST * span))
        return replace(self, radius=radius, floors=tuple(floors)), sizing

    def among(self, cloud: Cloud, box: Array) -> Self:
        signs = np.sign([scale.factor for scale in cloud.transform.scales])
        floors = signs * (signs * np.vstack([box, self.floors])).min(axis=0)
        return replace(self, floors=tuple(floors.tolist()))

    def shapes(self, points: StyledPoints) -> list[ShapeArrays]:
        parts: list[ShapeArrays] = []
        for axis, places, coordinates, capped in self._ends(points.cloud):
            starts = points.cloud.centers[places].astype(np.float64)
            ends, radii = starts.copy(), self.radius * points.emphasis[places]
            ends[:, axis] = coordinates
            thickness = np.outer(radii[capped], np.eye(3)[axis])
            caps = ends[capped] - thickness, ends[capped] + thickness, _CAP * radii[capped]
            parts += [
                _rods(points, places, starts, ends, radii),
                _rods(points, places[capped], *caps),
            ]
        return parts

    def reach(self, cloud: Cloud, sizing: Sizing) -> list[Balls]:
        balls = []
        for axis, places, coordinates, _ in self._ends(cloud):
            ends = cloud.centers[places].astype(np.float64)
            ends[:, axis] = coordinates
            balls.append(Balls(ends, np.full(len(ends), _CAP * self.radius)))
        return balls

    def _ends(self, cloud: Cloud) -> Iterator[_Ends]:
        """Below and then above, along each axis that has errors."""
        for axis, given in enumerate(self.errors):
            sides = () if given is None else given if isinstance(given, Pair) else (given, given)
            for sign, source in zip((-1, 1), sides, strict=False):
                errors = _errors(cloud, axis, source)
                places = np.flatnonzero(np.isfinite(errors) & (errors > 0))
                values = cloud.positions[places, axis] + sign * errors[places]
                ends = cloud.transform.scales[axis].to_world(values)
                capped = np.isfinite(ends)
                yield _Ends(axis, places, np.where(capped, ends, self.floors[axis]), capped)


def _errors(cloud: Cloud, axis: int, source: Any) -> Array:
    """Each point's error, encoded as the axis is."""
    option, scale = f"{AXIS_NAMES[axis]}err", cloud.transform.scales[axis]
    if axis >= len(cloud.axes):
        raise MotesError(f"{option} is for the z axis, and this figure has only two.")
    if scale.kind == "categories":
        raise MotesError(f"{option} does not suit {cloud.axes[axis]!r}: it holds categories.")
    is_one = isinstance(source, Real) or (not isinstance(source, str) and np.ndim(source) == 0)
    if scale.kind != "numbers":
        values = cloud.column(option, [source] * len(cloud.dataset.table) if is_one else source)
        if values.dtype.kind != "m":
            raise MotesError(
                f"{option} needs durations, for {cloud.axes[axis]!r} holds {scale.kind}."
            )
        errors = as_numbers(values) / (_SECONDS if scale.kind == "dates" else 1)
    else:
        bare = getattr(source, "magnitude", getattr(source, "value", source))
        errors = np.full(len(cloud), float(bare)) if is_one else cloud.numbers(option, source)
        own: Unit | None = None if isinstance(source, Real) else cloud.unit_of(source)
        if (own := own or cloud.dataset.unit_of(cloud.axes[axis])) and scale.unit:
            errors = own.convert(errors, scale.unit, option)
    if (errors < 0).any():
        raise MotesError(
            f"{option} has {errors[errors < 0][0]:g}, and an error cannot be negative.\n"
            "Pass how far each bar reaches from its point, and not where it ends."
        )
    return np.asarray(errors, np.float64)


def _rods(points: StyledPoints, owners: Array, starts: Array, ends: Array, radii: Array) -> Cones:
    colors, opacity = _SHADE * take(points.colors, owners), take(points.opacity, owners)
    rods = Cones(starts, ends, radii, radii, colors, points.material, opacity=opacity)
    return rods.anchored(points.cloud.anchors[owners])
