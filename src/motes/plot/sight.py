"""What a camera sees of a sample of the points, by a coarse depth buffer and with no tracing."""

from typing import NamedTuple

import numpy as np

from motes.checks import Array
from motes.plot.plot import Plot
from motes.scene import Camera
from motes.scene.geometry import even_sample

_CELL = 1 / 70  # of the picture's height
_HEIGHT = 1000
_SAMPLE = 50_000


class Sight(NamedTuple):
    """Points as a camera sees them. `spots` (N, 2) are in heights of the picture.

    Of those `inside` it, the nearest in each cell of the buffer are `in_front`.
    """

    spots: Array
    depths: Array
    inside: Array
    in_front: Array

    @classmethod
    def of(cls, points: Array, camera: Camera, aspect: float) -> "Sight":
        width = int(np.clip(round(_HEIGHT * aspect), 1, 30 * _HEIGHT))
        spots = camera.project(points, width, _HEIGHT) / _HEIGHT
        depths = (points - np.array(camera.position)) @ camera._axes[2]
        inside = ((spots >= 0) & (spots <= (width / _HEIGHT, 1))).all(axis=1)
        nearest_first = np.flatnonzero(inside)[np.argsort(depths[inside], kind="stable")]
        cells = np.floor(spots[nearest_first] / _CELL) @ (1, 4096)
        in_front = np.zeros(len(points), bool)
        in_front[nearest_first[np.unique(cells, return_index=True)[1]]] = True
        return cls(spots, depths, np.asarray(inside), in_front)


def drawn_sample(plot: Plot, most: int = _SAMPLE) -> Array:
    """Some of the points (N, 3) that the first panel shows, each layer by its share."""
    shown = (layer.style.shown(layer.cloud) for layer in plot.panels[0].data_layers)
    clouds = list(filter(len, shown))
    total = sum(cloud.count for cloud in clouds)
    samples = (
        cloud.centers[even_sample(cloud.canonical_sample, 1 + most * cloud.count // total)]
        for cloud in clouds
    )
    return np.vstack([np.empty((0, 3)), *samples])


def seen_depth(plot: Plot, aspect: float) -> float:
    """The depth at which a length in a picture of that shape is true: the median of what is seen.

    With nothing in sight, or in a parallel projection, it is that of `look_at`.
    """
    camera = plot.view.camera
    if camera.projection == "orthographic":
        return camera._distance
    sight = Sight.of(drawn_sample(plot), camera, aspect)
    depths = sight.depths[sight.in_front]
    return float(np.median(depths)) if len(depths) else camera._distance
