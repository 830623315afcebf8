"""What tells positions and lengths, as data: each axis' name and ticks, and the scale bar."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from motes.checks import Array
from motes.data.chemistry.molecules import has_own_axes
from motes.data.cloud import Cloud
from motes.data.longitudes import as_written
from motes.data.selection import AXIS_NAMES
from motes.data.transform import AxisScale
from motes.errors import MotesError
from motes.plot.guides import ticks
from motes.plot.layer import DataLayer
from motes.readers.units import unit_in, with_unit

_SHORTEST, _USUAL, _LONGEST = 0.002, 0.3, 0.8  # a scale bar's shares of the picture's width
# What papers call the components of each kind of embedding.
_METHODS = {"pca": "PC", "umap": "UMAP", "tsne": "tSNE", "diffmap": "DC", "phate": "PHATE"}
_COMPONENT = re.compile(rf"(?:obsm_)*({'|'.join(_METHODS)})(?:_?[23]d)?_(\d+)", re.IGNORECASE)


@dataclass(frozen=True)
class AxisGuide:
    """The title and the ticks of one axis.

    `categories` are the only ticks, if there are any: the scale's labels, or the numbers that the
    caller named, each as its value and the name that is shown. Ticks have no words unless it is
    `numbered`.
    """

    name: str
    scale: AxisScale
    categories: tuple[tuple[float, str], ...] = ()
    numbered: bool = True

    def ticks(self, low: float, high: float, most: int) -> tuple[Array, list[str]]:
        """World coordinates between those two, and their labels."""
        scale = self.scale
        low, high = sorted(scale.to_data([low, high]).tolist())
        inside = [(value, name) for value, name in self.categories if low <= value <= high]
        if inside or scale.kind == "categories":
            shown = dict(inside[:: math.ceil(len(inside) / most) or 1])
            return scale.to_world(list(shown)), list(shown.values())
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


def axis_title(layer: DataLayer, axis: str) -> str:
    """What x, y or z is called, without a unit that motes would add."""
    place, dataset = AXIS_NAMES.index(axis), layer.cloud.dataset
    column = layer.cloud.axes[place]
    is_component = any(column in names for names in dataset.embeddings.values())
    if is_component and (match := _COMPONENT.fullmatch(column)):
        own = _METHODS[match[1].lower()] + match[2]
    else:  # an array's columns are numbered, and a number beside the ticks would pass for one
        own = axis if column == str(place) else column
    return layer.style.labels.names.get(column, own)


def axis_guides(layer: DataLayer) -> list[AxisGuide]:
    """One for each of its two or three axes."""
    cloud, labels = layer.cloud, layer.style.labels

    def guide(axis: str, column: str, scale: AxisScale) -> AxisGuide:
        unit = scale.unit.name if scale.unit else labels.units.get(column)
        shown = labels.names.get(column, with_unit(axis_title(layer, axis), unit))
        if scale.kind == "numbers":
            return AxisGuide(shown, scale, tuple(labels.named_numbers(column)))
        names = (labels.value(column, label) for label in scale.labels)
        return AxisGuide(shown, scale, tuple(enumerate(names)))

    return list(map(guide, AXIS_NAMES, cloud.axes, cloud.transform.scales))


def shared_guides(layers: Sequence[DataLayer]) -> list[AxisGuide]:
    """The axes of layers in one picture. Each is that of the first to rename it, or to have it.

    A level sheet under a flat figure adds no third.
    """
    has_flat = any(len(layer.cloud.axes) == 2 for layer in layers)
    count = 2 if has_flat and not any(has_depth(layer.cloud) for layer in layers) else 3

    def guide(axis: int) -> AxisGuide | None:
        having = [each for each in layers if axis < len(each.cloud.axes)]
        naming = [each for each in having if each.style.labels.renames(each.cloud.axes[axis])]
        return axis_guides((naming or having)[0])[axis] if having else None

    return list(filter(None, map(guide, range(count))))


def has_depth(cloud: Cloud) -> bool:
    """Whether it has a third axis, along which its points differ."""
    return len(cloud.axes) == 3 and bool(np.ptp(cloud.positions[:, 2]))


@dataclass(frozen=True)
class ScaleBar:
    """A bar of the `length` that was asked for, or else of a round one, in the data's `unit`.

    One of those units is `factor` long across the world.
    """

    unit: str | None
    factor: float
    length: float | None = None

    @classmethod
    def of(cls, layer: DataLayer, length: float | None = None) -> "ScaleBar":
        cloud, dataset = layer.cloud, layer.cloud.dataset
        if cloud.transform.aspect == dataset.axis_lengths:
            return cls(layer.encodings.unit or dataset.unit, 1.0, length)
        # A stretched vertical does no harm to a bar that lies flat.
        level = [g for g, up in zip(axis_guides(layer), layer.style.up, strict=False) if not up]
        level = level if len(level) == 2 else axis_guides(layer)
        factors = {abs(guide.scale.factor) if guide.scale.is_linear else None for guide in level}
        if len(factors) > 1 or None in factors or cloud.transform.aspect == "cube":
            raise MotesError(
                "scalebar needs one scale across the picture, and these axes have their own.\n"
                'Pass aspect="equal", or leave it to the axes.'
            )
        own = (
            dataset.unit if has_own_axes(dataset, cloud.axes) and not dataset.axis_lengths else None
        )
        scale = level[0].scale
        unit = unit_in(level[0].name) or (
            scale.unit.name if scale.unit else layer.encodings.unit or own
        )
        factor = abs(scale.factor)
        if any(not g.scale.is_linear or abs(g.scale.factor) != factor for g in axis_guides(layer)):
            unit = f"{unit or ''} (horizontal)".strip()
        return cls(unit, factor, length)

    def fits(self, width: float) -> bool:
        """Whether the length that was asked for has room in a picture so many world units wide."""
        return self.length is not None and _SHORTEST < self.length * self.factor / width < _LONGEST

    def fitting(self, width: float) -> tuple[float, str]:
        """The bar for a picture of that width: its length in the world, and its label."""
        most = _USUAL * width / self.factor
        power = 10.0 ** math.floor(math.log10(most))
        length = power * max(step for step in (1, 2, 5) if step == 1 or step * power <= most)
        length = self.length if self.length and self.fits(width) else length
        number = np.format_float_positional(length, 6, fractional=False, trim="-")
        return (
            length * self.factor,
            f"{number if len(number) < 9 else f'{length:g}'} {self.unit or ''}".strip(),
        )
