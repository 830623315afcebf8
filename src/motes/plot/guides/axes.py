"""What tells positions and lengths, as data: each axis' name and ticks, and the scale bar."""

import math
from dataclasses import dataclass
from functools import partial

import numpy as np

from motes.checks import Array
from motes.data.chemistry.molecules import has_own_axes
from motes.data.longitudes import as_written
from motes.data.selection import AXIS_NAMES
from motes.data.transform import AxisScale
from motes.errors import MotesError
from motes.plot.guides import ticks
from motes.plot.layer import DataLayer
from motes.readers.units import unit_in, with_unit


@dataclass(frozen=True)
class AxisGuide:
    """`categories` are the names of the scale's labels, as they are shown."""

    name: str
    scale: AxisScale
    categories: tuple[str, ...] = ()

    def ticks(self, low: float, high: float, most: int) -> tuple[Array, list[str]]:
        """World coordinates between those two, and their labels."""
        scale = self.scale
        low, high = scale.to_data([low, high]).tolist()
        if scale.kind == "categories":
            places = np.arange(max(math.ceil(low), 0), min(int(high) + 1, len(self.categories)))
            places = places[:: math.ceil(len(places) / most) or 1]
            return scale.to_world(places), [self.categories[place] for place in places]
        if scale.kind == "dates":
            values, labels = ticks.date_ticks(low, high, most, scale.zone)
        elif scale.kind == "durations":
            values, labels = ticks.duration_ticks(low, high, most)
        elif scale.log:
            values, labels = ticks.log_ticks(low, high, most)
        else:
            written = None if scale.seam is None else partial(as_written, seam=scale.seam)
            values, labels = ticks.number_ticks(low, high, most, written)
        return scale.to_world(values), labels


def axis_guides(layer: DataLayer) -> list[AxisGuide]:
    """One for each of its two or three axes."""
    cloud, labels = layer.cloud, layer.fitted.labels

    def guide(axis: str, column: str, scale: AxisScale) -> AxisGuide:
        # An array's columns are numbered, and a number beside the ticks would pass for one.
        own = axis if column == str(AXIS_NAMES.index(axis)) else column
        unit = scale.unit.name if scale.unit else labels.units.get(column)
        shown = labels.names.get(column, with_unit(own, unit))
        return AxisGuide(shown, scale, tuple(labels.value(column, n) for n in scale.labels))

    return list(map(guide, AXIS_NAMES, cloud.axes, cloud.transform.scales))


@dataclass(frozen=True)
class ScaleBar:
    """One of the data's units is `factor` long across the world. `unit` follows the number."""

    unit: str | None
    factor: float

    @classmethod
    def of(cls, layer: DataLayer) -> "ScaleBar":
        cloud, dataset = layer.cloud, layer.cloud.dataset
        if cloud.transform.aspect == dataset.axis_lengths:
            return cls(dataset.unit, 1.0)
        # A stretched vertical does no harm to a bar that lies flat.
        level = [g for g, up in zip(axis_guides(layer), layer.fitted.up, strict=False) if not up]
        level = level if len(level) == 2 else axis_guides(layer)
        factors = {guide.scale.factor if guide.scale.is_linear else None for guide in level}
        if len(factors) > 1 or None in factors or cloud.transform.aspect == "cube":
            raise MotesError(
                "scalebar needs one scale across the picture, and these axes have their own.\n"
                'Pass aspect="equal", or leave it to the axes.'
            )
        own = (
            dataset.unit if has_own_axes(dataset, cloud.axes) and not dataset.axis_lengths else None
        )
        scale = level[0].scale
        unit, factor = (
            unit_in(level[0].name) or (scale.unit.name if scale.unit else own),
            scale.factor,
        )
        if any(not g.scale.is_linear or g.scale.factor != factor for g in axis_guides(layer)):
            unit = f"{unit or ''} (horizontal)".strip()
        return cls(unit, factor)

    def fitting(self, longest: float) -> tuple[float, str]:
        """The longest round length within that many world units: its world length and its label."""
        most = longest / self.factor
        power = 10.0 ** math.floor(math.log10(most))
        length = power * max(step for step in (1, 2, 5) if step == 1 or step * power <= most)
        number = np.format_float_positional(length, 6, fractional=False, trim="-")
        return (
            length * self.factor,
            f"{number if len(number) < 9 else f'{length:g}'} {self.unit or ''}".strip(),
        )
