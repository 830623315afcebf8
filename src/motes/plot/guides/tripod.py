"""The tripod of `axes="corner"`: which way each axis points, and what it is called."""

from dataclasses import dataclass

import numpy as np

from motes.checks import Vector
from motes.data.chemistry.molecules import along_axes, space_of
from motes.data.longitudes import holds_longitudes
from motes.data.selection import AXIS_NAMES
from motes.plot.guides.axes import axis_title
from motes.plot.layer import DataLayer
from motes.plot.presets import Preset
from motes.readers.axes import is_geographic
from motes.scene.geometry import unit


@dataclass(frozen=True)
class Tripod:
    """A name for each of two or three unit `directions` in world space."""

    names: tuple[str, ...]
    directions: tuple[Vector, ...]

    @classmethod
    def of(cls, layer: DataLayer) -> "Tripod":
        """A crystal's are its cell's edges, and a map's the points of the compass."""
        cloud, dataset = layer.cloud, layer.cloud.dataset
        factors = np.array([scale.factor for scale in cloud.transform.scales])
        ways, kind = np.diag(np.sign(factors))[: len(cloud.axes)], Preset.of(cloud).tripod
        if kind == "cell" and dataset.cell:
            edges = along_axes(dataset.cell.vectors, space_of(dataset, cloud.axes), cloud.axes)
            return cls(tuple("abc"), tuple(map(tuple, unit(edges * factors))))
        names = [axis_title(layer, axis) for axis in AXIS_NAMES[: len(ways)]]
        is_survey = kind == "compass"
        if is_survey or is_geographic(cloud.axes) or is_geographic(cloud.axes[1::-1]):
            compass = "EN" if is_survey or holds_longitudes(dataset, cloud.axes[0]) else "NE"
            given = layer.style.labels.names
            names[:2] = (given.get(c, way) for c, way in zip(cloud.axes, compass, strict=False))
        return cls(tuple(names), tuple(map(tuple, ways)))
