"""The `shape` option: choose among spheres, discs and ellipsoids, once the rows are known."""

import numpy as np

from motes.data.cloud import Cloud
from motes.data.sampling import LARGEST_SAMPLE, SKEW
from motes.data.stated_shapes import StatedShapes
from motes.kernels.neighbours import nearest_distances
from motes.plot.marks.discs import Discs
from motes.plot.marks.ellipsoidal import Ellipsoidal
from motes.plot.marks.mark import Mark
from motes.plot.marks.oriented import ShapeSources
from motes.plot.marks.points import Points
from motes.plot.options import ShapeOptions
from motes.plot.presets import Preset
from motes.scene.geometry import even_sample

# Four times as many neighbours reach twice as far on a surface, and four times along a curve.
_FEW, _MANY, _CURVE_GROWTH = 8, 32, 2.8
_SAMPLE = 1024


def shaped(mark: Mark, cloud: Cloud) -> Mark:
    """The mark that draws points in the shape that was asked for. Any other mark stays."""
    if not isinstance(mark, Points):
        return mark
    asked, stated = mark.shaping, ShapeSources.fit(mark.shaping, cloud)
    shape = _automatic(asked, stated, cloud) if asked.shape == "auto" else asked.shape
    if shape == "sphere":
        return mark
    return Discs(asked, stated) if shape == "disc" else Ellipsoidal(asked, stated)


def _automatic(asked: ShapeOptions, stated: ShapeSources, cloud: Cloud) -> str:
    """What the caller's options call for, and else what the source states."""
    if asked.semiaxes is not None:
        return "ellipsoid"
    if asked.normals is not None:
        return "disc"
    if stated.semiaxes(cloud) is not None:
        return "ellipsoid"
    if asked.orientation is not None:
        return "disc"
    is_scan = Preset.of(cloud).is_surface and len(cloud.axes) == 3
    has_normals = is_scan and StatedShapes.of(cloud).normals is not None
    return "disc" if has_normals and not (_are_corners(cloud) or _are_curves(cloud)) else "sphere"


def _are_corners(cloud: Cloud) -> bool:
    """Whether most rows repeat a place, as the corners of a mesh do that has a normal to each face.

    Such a mesh is too coarse for discs to close it.
    """
    keys = cloud.positions.take(cloud.canonical_sample, axis=0) @ SKEW
    return 2 * int(np.count_nonzero(np.diff(keys))) < min(cloud.count, LARGEST_SAMPLE) - 1


def _are_curves(cloud: Cloud) -> bool:
    """Whether the points lie along lines, as a few rows of a scan do, and so close no surface."""
    points = cloud.positions[even_sample(cloud.canonical_sample, _SAMPLE)].astype(np.float64)
    points = (points - points.mean(axis=0)) / (np.ptp(points, axis=0).max() or 1)
    distances = nearest_distances(points[::4], points, _MANY)
    few, many = distances[np.isfinite(distances[:, -1])][:, [_FEW - 1, -1]].T
    return 2 * int(np.count_nonzero(many > _CURVE_GROWTH * few)) > len(distances)
