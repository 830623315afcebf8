"""What a camera sees of a sample of the points, by a coarse depth buffer and with no tracing."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from motes.checks import Array
from motes.plot.panels import Panel
from motes.scene import Camera
from motes.scene.geometry import even_sample

_CELL, _WIDE_CELL = 1 / 70, 1 / 30  # of the picture's height
_HEIGHT = 1000
_SAMPLE = 50_000


class Sight(NamedTuple):
    """Points as a camera sees them. `spots` (N, 2) are in heights of the picture.

    Of those `inside` it, each has a rank: the number of nearer ones in its cell of the buffer.
    """

    spots: Array
    depths: Array
    inside: Array
    ranks: Array

    @classmethod
    def of(cls, points: Array, camera: Camera, aspect: float, cell: float = _CELL) -> "Sight":
        width = int(np.clip(round(_HEIGHT * aspect), 1, 30 * _HEIGHT))
        spots = camera.project(points, width, _HEIGHT) / _HEIGHT
        depths = (points - np.array(camera.position)) @ camera.axes[2]
        inside = ((spots >= 0) & (spots <= (width / _HEIGHT, 1))).all(axis=1)
        nearest_first = np.flatnonzero(inside)[np.argsort(depths[inside], kind="stable")]
        cells = np.floor(spots[nearest_first] / cell) @ (1, 4096)
        ranks = np.zeros(len(points), int)
        ranks[nearest_first] = pd.Series(cells).groupby(cells).cumcount()
        return cls(spots, depths, np.asarray(inside), ranks)


def drawn_sample(panel: Panel, most: int = _SAMPLE) -> tuple[Array, float]:
    """Some of the points (N, 3) that a panel shows, each layer by its share.

    With them comes the side of the square that one hides, with those that it stands for.
    """
    shown = ((layer.style, layer.style.shown(layer.cloud)) for layer in panel.data_layers)
    layers = [(style, cloud) for style, cloud in shown if len(cloud)]
    total = sum(cloud.count for _, cloud in layers)
    points, area = [np.empty((0, 3))], 0.0
    for style, cloud in layers:
        places = even_sample(cloud.canonical_sample, 1 + most * cloud.count // total)
        points.append(cloud.centers[places])
        area += np.pi * float(np.median(style.sizing.radii(cloud)[places])) ** 2 * cloud.count
    return (sample := np.vstack(points)), float(np.sqrt(area / max(len(sample), 1)))


def seen_depth(panel: Panel, camera: Camera, aspect: float) -> float:
    """The depth at which a length in a picture of that shape is true: the median of what is seen.

    With nothing in sight, or in a parallel projection, it is that of `look_at`.
    """
    if camera.projection == "orthographic":
        return camera.distance
    points, side = drawn_sample(panel)
    _, depths, inside, ranks = Sight.of(points, camera, aspect, _WIDE_CELL)
    if not (inside.any() and side):
        return camera.distance
    # Each counts by its share of its cell, less what those in front let through (Beer's law).
    depths, ranks = depths[inside], ranks[inside]
    shares = (side / (2 * camera.half_height(aspect) * depths * _WIDE_CELL)) ** 2
    weights = -np.expm1(-shares) * np.exp(-shares * ranks)
    return float(np.quantile(depths, 0.5, weights=weights, method="inverted_cdf"))
