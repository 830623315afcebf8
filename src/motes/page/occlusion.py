"""How much of each thing that is named can be seen in a frame."""

from collections.abc import Sequence

import numpy as np

from motes.checks import Array
from motes.plot.layer import DataLayer, Layer
from motes.plot.names import Name
from motes.plot.panels import Panel
from motes.plot.plot import Plot
from motes.scene import Frame

# Places on a unit disc, spread by the golden angle.
_COUNT = 16
_PROBES = (np.sqrt(np.arange(_COUNT) / _COUNT) * np.exp(2.4j * np.arange(_COUNT))).view(float)
_ENOUGH = 0.3  # a point of which this much shows can be found


def shares_seen(
    names: Sequence[Name], plot: Plot, panel: Panel, frame: Frame, radii: Array
) -> Array:
    """From 0 for what is hidden to 1. `radii` are in pixels.

    What is only attached to points, such as an edge or an envelope, hides nothing.
    """
    if not frame.depth.size:
        return np.ones(len(names))
    camera, (height, width) = plot.view.camera, frame.depth.shape
    places, depths = (np.array([getattr(n, part) for n in names]) for part in ("place", "depth"))
    spots = np.nan_to_num(camera.project(places, width, height))
    probes = spots[:, None] + 0.8 * radii.clip(1)[:, None, None] * _PROBES.reshape(-1, 2)
    at = tuple(np.moveaxis(probes.clip(0, (width - 1, height - 1)).astype(int), -1, 0)[::-1])
    offsets = places - camera.position
    is_parallel = camera.projection == "orthographic"
    distances = offsets @ camera.axes[2] if is_parallel else np.linalg.norm(offsets, axis=1)
    # A point that is no wider than a pixel is not hidden by its neighbours on a surface.
    slack = 6 * camera.pixel_size(width, height) * (camera.distance if is_parallel else distances)
    in_front = frame.depth[at] < (distances - 1.5 * depths - slack)[:, None]
    opacity = np.array([*map(_usual_opacity, panel.layers), 0])[frame.layer[at]]
    hidden = (in_front * (frame.index[at] >= 0) * opacity).mean(axis=1)
    return np.asarray(((1 - hidden) / _ENOUGH).clip(max=1))


def _usual_opacity(layer: Layer) -> float:
    if not (isinstance(layer, DataLayer) and len(layer.cloud)):
        return 1.0
    return float(np.mean(layer.style.opacity(layer.cloud)))
