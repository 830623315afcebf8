"""Fit the transform from data space to world space: one scale for all axes, or one for each."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from motes.checks import Array
from motes.data.cloud import Cloud
from motes.data.longitudes import find_seam, holds_longitudes
from motes.data.selection import AXIS_NAMES, encoded_limits
from motes.data.transform import AxisScale, Transform, common_units
from motes.errors import MotesError, notice
from motes.plot.extent import CHART_GAP, reach_before_gap
from motes.plot.given import is_word
from motes.plot.options import PlotOptions, ViewOptions
from motes.plot.presets import Preset
from motes.readers.axes import is_geographic, usual_axes
from motes.readers.units import Unit, unit_in
from motes.scene import Camera

# How many times the widest axis must span another's range for their units to plainly differ.
_ROD, _UNLIKE_IN_3D, _UNLIKE_IN_2D = 50, 10, 4
# An axis is at most this many times as long as its central 98% of points, whatever its outliers.
_MOST_SPARSE = 3
# A column of no more distinct numbers than this counts sections or steps.
_MOST_LAYERS = 100
_FARTHEST_LIMIT = 1000  # lengths of the data


def fit_transform(
    cloud: Cloud, options: PlotOptions, has_lengths: bool = False, unit: Unit | None = None
) -> Transform:
    """A mark that `has_lengths` of its own, as boxes do, shows that linear axes are one space.

    Axes that state a unit of its kind are converted to the `unit`.
    """
    scales = [_asked_scale(cloud, place, options, unit) for place in range(3)]
    unscaled, aspect = _with_seams(Transform(tuple(scales)), [cloud]), options.aspect
    cloud = cloud.transformed(unscaled) if not unscaled.encodes_like(cloud.transform) else cloud
    if is_word(aspect, "auto") and has_lengths and all(s.is_linear for s in unscaled.scales):
        aspect = "equal"
    if is_word(aspect, "auto"):
        if (odd := _odd_axis(cloud, unscaled, options)) is not None:
            return stretched(unscaled, odd, [cloud])
        aspect = _automatic(cloud, unscaled, options)
    return scaled(unscaled, aspect, [cloud])


def scaled(
    transform: Transform, aspect: str | tuple[float, ...], clouds: Sequence[Cloud]
) -> Transform:
    """With that aspect. A cube holds all the `clouds`, which are encoded as `transform` says."""
    scales = [replace(scale, factor=1.0, offset=0.0) for scale in transform.scales]
    if isinstance(aspect, tuple):
        scales = [replace(scale, factor=f) for scale, f in zip(scales, aspect, strict=True)]
    elif aspect == "cube":
        middles, lengths = np.array([_range(clouds, *pair) for pair in enumerate(scales)]).T
        side = max((n for n, s in zip(lengths, scales, strict=True) if s.is_linear), default=0) or 1
        factors = side / np.where(lengths > 0, lengths, side)
        fitted = zip(scales, factors.tolist(), (-middles * factors).tolist(), strict=True)
        scales = [replace(scale, factor=factor, offset=offset) for scale, factor, offset in fitted]
    turned = (
        replace(new, factor=-new.factor, offset=-new.offset) if old.factor < 0 else new
        for new, old in zip(scales, transform.scales, strict=True)
    )
    return Transform(tuple(turned), aspect)


def _asked_scale(cloud: Cloud, place: int, options: PlotOptions, unit: Unit | None) -> AxisScale:
    """Limits with the high end first turn an axis round, and a flat figure's axes run to theirs."""
    axis, scale = AXIS_NAMES[place], cloud.transform.scales[place]
    scale = replace(scale, log=axis in (options.log or ""))
    if unit and scale.unit and unit.dimension == scale.unit.dimension:
        scale = replace(scale, unit=unit)
    if (given := getattr(options, f"{axis}lim")) is None:
        return scale
    ends = np.array(encoded_limits(f"{axis}lim", given, own := cloud.transform.scales[place]))
    scale = replace(scale, factor=-1.0 if ends[0] > ends[1] else 1.0)
    if len(cloud.axes) == 3 or own.unit != scale.unit:
        return scale
    # An end that is very far off stands for an open one.
    drawn = scale.to_world(np.quantile(cloud.positions[:, place], [0, 1]))
    is_near = abs(scale.to_world(ends) - drawn.mean()) < _FARTHEST_LIMIT * (np.ptp(drawn) or np.inf)
    return replace(scale, holds=tuple(ends[is_near].tolist()))


def stretched(transform: Transform, odd: int, clouds: Sequence[Cloud]) -> Transform:
    """With two axes as they are, and the `odd` one about as long as they."""
    plain = scaled(transform, "equal", clouds)
    lengths = [_range(clouds, *pair)[1] for pair in enumerate(plain.scales)]
    own, (short, long) = lengths.pop(odd), sorted(lengths)
    side = max(np.sqrt(short) * np.sqrt(long), long / 2)
    factor = float(f"{side / own:.4g}") if side and own else 1.0
    factors = tuple(factor if axis == odd else 1.0 for axis in range(3))
    return replace(scaled(plain, factors, clouds), odd_axis=odd)


def needs_axes(transform: Transform) -> bool:
    """Whether lengths in the picture mean nothing without ticks."""
    is_fitted = transform.aspect == "cube" or transform.odd_axis is not None
    return is_fitted or not all(scale.is_linear for scale in transform.scales)


def is_in_data_units(view: ViewOptions, radius: object) -> bool:
    """Whether the caller has written lengths or positions that hold only with equal axes."""
    return _places_things(view) or not is_word(radius, "auto")


def _places_things(options: ViewOptions) -> bool:
    is_placed = options.light is not None and options.light.position is not None
    return is_placed or isinstance(options.camera, Camera)


def joint_transform(clouds: Sequence[Cloud], keeps_first: bool) -> Transform:
    """One transform for clouds that are to share a view.

    Unless it `keeps_first`, its aspect is the first that is not equal.
    """
    transforms = [cloud.transform for cloud in clouds]
    if len(set(transforms)) == 1:
        return transforms[0]
    scales = []
    for axis, sides in zip(
        AXIS_NAMES, zip(*(t.scales for t in transforms), strict=True), strict=True
    ):
        if len(kinds := {side.kind for side in sides}) > 1:
            raise MotesError(f"The figures' {axis} axes differ: {' and '.join(sorted(kinds))}.")
        log = _joint_log(axis, sides, clouds)
        labels = dict.fromkeys(label for side in sides for label in side.labels)
        zone = next(filter(None, (side.zone for side in sides)), None)
        unit = _joint_unit(axis, sides, clouds)
        sign = -1.0 if any(side.factor < 0 for side in sides) else 1.0
        joint = replace(sides[0], labels=tuple(labels), zone=zone, unit=unit, factor=sign)
        holds = [end for side in sides if side.unit in (None, unit) for end in side.holds]
        scales.append(replace(joint, log=log, holds=tuple(n for n in holds if n > 0 or not log)))
    leader = next((each for each in transforms if each.aspect != "equal"), transforms[0])
    leader = transforms[0] if keeps_first else leader
    units = common_units([scale.unit for scale in scales])
    scales = [replace(scale, unit=unit) for scale, unit in zip(scales, units, strict=True)]
    encoding = _with_seams(Transform(tuple(scales)), clouds)
    encoded = [cloud.transformed(encoding) for cloud in clouds]
    if leader.odd_axis is not None:
        return stretched(encoding, leader.odd_axis, encoded)
    return scaled(encoding, leader.aspect, encoded)


def _joint_log(axis: str, sides: Sequence[AxisScale], clouds: Sequence[Cloud]) -> bool:
    """The first cloud's logarithm holds for the others, if it would drop none of their rows."""
    place, log = AXIS_NAMES.index(axis), sides[0].log
    for side, cloud in zip(sides, clouds, strict=True):
        if side.log != log and not (log and cloud.positions[:, place].min() > 0):
            raise MotesError(
                f"The figures' {axis} axes differ: log numbers and numbers. Give them the same log."
            )
    return log


def _joint_unit(axis: str, sides: Sequence[AxisScale], clouds: Sequence[Cloud]) -> Unit | None:
    """The first that is stated, or that of atoms, whose bonds and box are in it."""
    ranked = sorted(zip(sides, clouds, strict=True), key=lambda p: not Preset.of(p[1]).leads_units)
    units = [side.unit for side, _ in ranked if side.unit]
    for other in units:
        if other.dimension != units[0].dimension:
            raise MotesError(f"The figures' {axis} axes differ: {units[0].name} and {other.name}.")
    return units[0] if units else None


def _with_seams(transform: Transform, clouds: Sequence[Cloud]) -> Transform:
    """Longitudes that straddle 180 degrees, or 0 if they run to 360, become one patch."""
    scales = list(transform.scales)
    for place, scale in enumerate(scales):
        pairs = [(cloud, cloud.axes[place]) for cloud in clouds if place < len(cloud.axes)]
        if scale.is_linear and any(holds_longitudes(c.dataset, name) for c, name in pairs):
            degrees = [cloud.kept(cloud.dataset.positions([name])[:, 0]) for cloud, name in pairs]
            if (seam := find_seam(np.concatenate(degrees))) != scale.seam:
                scales[place] = replace(scale, seam=seam, holds=())
    return replace(transform, scales=tuple(scales))


def _odd_axis(cloud: Cloud, transform: Transform, options: PlotOptions) -> int | None:
    """The one axis of three that is unlike the two others, which are coordinates of one space."""
    dataset, axes = cloud.dataset, cloud.axes
    if (
        len(axes) < 3
        or _places_things(options)
        or (dataset.axis_lengths and axes == dataset.coordinates)
    ):
        return None
    if (reason := _difference(cloud, transform)) is None:
        return None
    for odd in (2, 1, 0):
        pair = [axis for axis in range(3) if axis != odd]
        if _are_one_space(cloud, transform, pair, odd):
            notice(
                f'{reason}, so {axes[odd]!r} has its own scale. aspect="equal" gives all the same.'
            )
            return odd
    return None


def _are_one_space(cloud: Cloud, transform: Transform, pair: list[int], odd: int) -> bool:
    """By their names, or because they are alike and the third axis only stacks layers of them."""
    dataset, names = cloud.dataset, tuple(cloud.axes[axis] for axis in pair)
    if _difference(cloud, transform, pair) is not None:
        return False
    runs = [*usual_axes(names), dataset.coordinates or (), *dataset.embeddings.values()]
    if any(set(names) <= set(run) for run in runs) or is_geographic(names):
        return True
    levels = np.unique(cloud.positions[cloud.canonical_sample, odd])
    is_stack = len(levels) <= min(_MOST_LAYERS, cloud.count / 10)
    return odd == 2 and (is_stack or transform.scales[odd].kind != "numbers")


def _automatic(cloud: Cloud, transform: Transform, options: PlotOptions) -> str | tuple[float, ...]:
    dataset, is_pinned = cloud.dataset, is_in_data_units(options, options.radius)
    if dataset.axis_lengths and cloud.axes == dataset.coordinates and not is_pinned:
        return dataset.axis_lengths
    if (reason := _difference(cloud, transform)) is None:
        return "equal"
    if is_pinned:
        notice(
            f"{reason}, but radius, camera or light is in data units, so all axes have one scale. "
            'aspect="cube" gives each its own.'
        )
        return "equal"
    notice(f'{reason}, so each axis has its own scale. aspect="equal" gives all the same.')
    return "cube"


def _difference(cloud: Cloud, transform: Transform, among: Sequence[int] = ()) -> str | None:
    """Why the axes, or those `among` them, are plainly not one kind of length, if they are not."""
    places = list(among or range(len(cloud.axes)))
    axes, scales = tuple(cloud.axes[n] for n in places), [transform.scales[n] for n in places]
    for name, scale in zip(axes, scales, strict=True):
        if not scale.is_linear:
            return f"{name!r} is on a log scale" if scale.log else f"{name!r} holds {scale.kind}"
    if Preset.along(cloud.dataset, axes).is_one_space:
        return None
    stated = zip(axes, scales, strict=True)
    each = [scale.unit.name if scale.unit else unit_in(name) for name, scale in stated]
    if len(units := set(filter(None, each))) > 1:
        return f"The axes are in {' and '.join(sorted(units))}"
    if all(each):
        return None
    if is_geographic(axes) and len(axes) == 3:
        return f"{axes[0]!r} and {axes[1]!r} are degrees, and {axes[2]!r} is not"
    every = len(cloud.canonical_sample) // 8192 + 1
    sample = cloud.positions[cloud.canonical_sample[::every]].T[places].astype(np.float64)
    spreads = np.subtract(*np.percentile(sample, [95, 5], axis=1))
    if Preset.of(cloud).is_chart:  # whose tails are framed too
        lengths = np.array([_range([cloud], *pair)[1] for pair in enumerate(scales)])
        spreads = max(spreads, lengths, key=lambda pair: pair.max() / (pair.min() or np.inf))
    *others, widest = (
        (axis for axis in spreads.argsort() if spreads[axis] > 0) if spreads.any() else [0]
    )
    if not others:
        return None
    # Land is flat, so named coordinates differ only where they make a rod.
    if all(name.isdecimal() for name in axes) or any(set(axes) <= set(r) for r in usual_axes(axes)):
        other, most = others[-1], _ROD
    else:
        other, most = others[0], _UNLIKE_IN_3D if len(axes) == 3 else _UNLIKE_IN_2D
    if (ratio := spreads[widest] / spreads[other]) < most:
        return None
    times = f"{ratio:,.0f}" if ratio < 1e9 else f"{ratio:.0e}"
    return f"{axes[widest]!r} spans {times} times as far as {axes[other]!r}"


def _range(clouds: Sequence[Cloud], axis: int, scale: AxisScale) -> tuple[float, float]:
    """The middle and the length of an axis, after its logarithm and before its factor."""

    def ends(cloud: Cloud) -> Array:
        values = cloud.positions[:, axis]
        extremes = np.sort(scale.to_world([values.min(), values.max()]))
        sample = scale.to_world(values[cloud.canonical_sample])
        if Preset.of(cloud).is_chart:
            middle, known = np.median(sample), np.append(sample, extremes)
            # A wider gap than the frame's, so that the frame never holds what the axis leaves out.
            reach = reach_before_gap(np.sort(abs(sample - middle)), 2 * CHART_GAP)
            return np.asarray(np.quantile(known[abs(known - middle) <= reach], [0, 1]))
        first, last = np.percentile(sample, [1, 99])
        room = (last - first) * (_MOST_SPARSE - 1) or np.inf
        return np.asarray(extremes.clip(first - room, last + room))

    found = np.concatenate([*map(ends, clouds), scale.to_world(scale.holds)])
    return (found.min() + found.max()) / 2, np.ptp(found)
