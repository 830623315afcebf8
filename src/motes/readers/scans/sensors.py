"""Tell from its points what took a scan, and so which frame they are in."""

import math

import numpy as np

from motes.checks import Array

_FEWEST, _SECTORS, _STEEPEST_ROAD = 120, 12, 0.25
# The tangent of half of a wide lens' field of view, and how far depth cameras see, in metres.
_WIDEST_VIEW, _NEAREST, _FARTHEST = 1.2, 0.1, 10.0
# How many times its width a patch of one surface may be deep, seen at a slant.
_STEEPEST = 8


def has_backdrop(points: Array) -> bool:
    """Whether a few splats lie far off, as those fitted to a scene's sky do."""
    if len(points) < _FEWEST:
        return False
    usual, far = np.percentile(np.linalg.norm(points - np.median(points, axis=0), axis=1), [50, 99])
    return bool(far > 4 * usual)


def is_sweep(points: Array) -> bool:
    """Whether a spinning LiDAR at the origin took these: all round, and none on its axis."""
    if len(points) < _FEWEST:
        return False
    x, y, z = points.T
    reach = np.hypot(x, y)
    sectors = np.histogram(np.arctan2(y, x), _SECTORS, (-np.pi, np.pi))[0]
    near, usual, far = np.percentile(reach, [5, 50, 95])
    is_open_above = np.mean(abs(z) > 1.2 * reach) < 0.005
    # Land that is sampled evenly round the origin has its far points at 1.4 times the usual.
    if not (is_open_above and sectors.all() and far > max(2.5 * near, 1.7 * usual)):
        return False
    # A tilted table round the origin has the same signs, but its heights rise to one side.
    slope = np.linalg.lstsq(points[:, :2] - points[:, :2].mean(axis=0), z, rcond=None)[0]
    return bool(np.hypot(*slope) < _STEEPEST_ROAD)


def is_depth_image(points: Array, is_likely: bool) -> bool:
    """Whether a depth camera at the origin took these points, looking along z.

    The rows and columns of its pixels prove it. Filters erase those, so in a format where such
    clouds are likely, it is enough that a camera there could have seen them all.
    """
    depths = points[:, 2]
    if len(points) < _FEWEST or (abs(points[:, :2]).max(axis=1) >= _WIDEST_VIEW * depths).any():
        return False
    image = points[:, :2] / depths[:, None]
    if all(_has_pixels(image[:, axis], depths) for axis in (0, 1)):
        return True
    is_in_range = _NEAREST < np.median(depths) < _FARTHEST
    return bool(
        is_likely and is_in_range and _is_one_surface(image, depths) and not _is_level(points)
    )


def _has_pixels(slopes: Array, depths: Array) -> bool:
    """Whether many rays share a slope, though they end at different depths."""
    order = np.lexsort((depths, slopes))
    is_shared = np.diff(slopes[order]) < 0.01 * np.ptp(slopes) / len(slopes)
    is_central = abs(slopes[order][1:]) < 1e-9  # as all of a plane through the origin is
    return bool(np.mean(is_shared & ~is_central & (np.diff(depths[order]) != 0)) > 0.2)


def _is_one_surface(image: Array, depths: Array) -> bool:
    """Whether few points hide behind others, in an image with a handful of points to a cell."""
    side = math.isqrt(len(image) // 4)
    width = np.ptp(image, axis=0).max() / side
    if width == 0:
        return False
    cells = ((image - image.min(axis=0)) / width).astype(int) @ (1, side + 1)
    front = np.full(cells.max() + 1, np.inf)
    np.minimum.at(front, cells, depths)
    return bool(np.mean(depths - front[cells] > _STEEPEST * width * depths) < 0.1)


def _is_level(points: Array) -> bool:
    """Whether they are land or a table with z up, whose underside a camera would be looking at."""
    width, heights = np.ptp(points[:, :2], axis=0).max(), points[:, 2] - np.median(points[:, 2])
    above, below = np.mean(heights > 0.03 * width), np.mean(heights < -0.03 * width)
    return bool(above + below < 0.6 and above >= below / 2)
