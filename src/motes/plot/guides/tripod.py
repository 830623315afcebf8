"""The tripod of `axes="corner"`: which way each axis points, and what it is called."""

from dataclasses import dataclass

import numpy as np

from motes.checks import Vector
from motes.data.chemistry.molecules import has_own_axes
from motes.data.longitudes import holds_longitudes
from motes.data.selection import AXIS_NAMES
from motes.plot.guides.axes import axis_title
from motes.plot.layer import DataLayer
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
        ways, is_own = (
            np.diag(np.sign(factors))[: len(cloud.axes)],
            has_own_axes(dataset, cloud.axes),
        )
        names = [axis_title(layer, axis) for axis in AXIS_NAMES[: len(ways)]]
        if is_own and dataset.cell and len(ways) == 3 and _is_crystal(layer):
            return cls(tuple("abc"), tuple(map(tuple, unit(dataset.cell.vectors * factors))))
        is_survey = is_own and dataset.kind == "scan" and dataset.up == "z" and dataset.unit
        if is_survey or is_geographic(cloud.axes) or is_geographic(cloud.axes[1::-1]):
            compass = "EN" if is_survey or holds_longitudes(dataset, cloud.axes[0]) else "NE"
            given = layer.style.labels.names
            names[:2] = (given.get(c, way) for c, way in zip(cloud.axes, compass, strict=False))
        return cls(tuple(names), tuple(map(tuple, ways)))


def _is_crystal(layer: DataLayer) -> bool:
    """A simulation's box has steps or many atoms, and goes by x, y and z."""
    dataset = layer.cloud.dataset
    return dataset.kind == "atoms" and dataset.step is None
