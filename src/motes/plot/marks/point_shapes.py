"""The `shape` option: choose among spheres, discs and ellipsoids, once the rows are known."""

import numpy as np

from motes.data.cloud import Cloud
from motes.data.sampling import LARGEST_SAMPLE, SKEW
from motes.data.stated_shapes import StatedShapes
from motes.plot.marks.discs import Discs
from motes.plot.marks.ellipsoidal import Ellipsoidal
from motes.plot.marks.mark import Mark
from motes.plot.marks.oriented import ShapeSources
from motes.plot.marks.points import Points
from motes.plot.options import ShapeOptions
from motes.plot.presets import Preset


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
    return "disc" if has_normals and not _are_corners(cloud) else "sphere"


def _are_corners(cloud: Cloud) -> bool:
    """Whether most rows repeat a place, as the corners of a mesh do that has a normal to each face.

    Such a mesh is too coarse for discs to close it.
    """
    keys = cloud.positions.take(cloud.canonical_sample, axis=0) @ SKEW
    return 2 * int(np.count_nonzero(np.diff(keys))) < min(cloud.count, LARGEST_SAMPLE) - 1
