"""The normals, ellipsoids and faces that a source states, for the points that a figure draws."""

from typing import NamedTuple

import numpy as np

from motes.checks import Array
from motes.data.cloud import Cloud
from motes.readers.axes import usual_axes


class StatedShapes(NamedTuple):
    """A cloud's `normals`, `semiaxes` and `orientations`, as `Dataset` defines them, or None.

    Each has a row for each of the cloud's points, and is in data space along the cloud's axes.
    """

    normals: Array | None = None
    semiaxes: Array | None = None
    orientations: Array | None = None

    @classmethod
    def of(cls, cloud: Cloud) -> "StatedShapes":
        """The shapes of a cloud's points. There are none along other columns than its position."""
        dataset = cloud.dataset
        normals, semiaxes, turns = (
            None if stated is None else cloud.kept(stated)
            for stated in (dataset.normals, dataset.semiaxes, dataset.orientations)
        )
        own = dataset.coordinates or _usual_coordinates(cloud)
        if not set(cloud.axes) <= set(own) or len(set(cloud.axes)) < len(cloud.axes):
            return cls()
        order = list(dict.fromkeys([*map(own.index, cloud.axes), 0, 1, 2]))
        # Two axes that change places mirror the scene, and so turn each rotation the other way.
        handedness = 1 if (order[1] - order[0]) % 3 == 1 else -1
        return cls(
            None if normals is None else normals[:, order],
            None if semiaxes is None else cloud.in_axis_unit(semiaxes[:, order]),
            None if turns is None else np.c_[turns[:, 0], handedness * turns[:, 1:][:, order]],
        )


def stated_faces(cloud: Cloud) -> Array | None:
    """(M, 3) places in the cloud, of the source's triangles that have all their corners left."""
    if cloud.dataset.faces is None:
        return None
    corners = cloud.places_of(cloud.dataset.faces)
    return np.asarray(corners[(corners >= 0).all(axis=1)])


def _usual_coordinates(cloud: Cloud) -> tuple[str, ...]:
    """The x, y and z of a plain table, which its shapes are taken to go with."""
    runs = [run for run in usual_axes(cloud.dataset.table.columns) if len(run) == 3]
    return tuple(runs[0]) if len(runs) == 1 else ()
