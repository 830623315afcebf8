"""Place the camera so that the cloud fills the frame."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from motes.checks import Array
from motes.data.cloud import Cloud
from motes.errors import notice
from motes.plot import studio
from motes.plot.outline import Outline, OutlineSearch, join
from motes.plot.pose import Pose
from motes.plot.sizing import Sizing
from motes.scene import Camera, Floor
from motes.scene.geometry import unit

_ASPECT = 4 / 3
_SLOPES = math.tan(math.radians(26 / 2)) * np.array([_ASPECT, 1])
# The share of the frame to fill. Axes need room for their labels.
_FILL, _FILL_WITH_AXES = 0.92, 0.8
# The most that the frame grows on one side to take in the floor's shadow.
_SHADOW_ROOM = 0.12


@dataclass(frozen=True, eq=False)
class Framing:
    """The fitted camera, the floor, and the low and high corners (2, 3) of the framed points.

    `far` points are left outside the frame.
    """

    camera: Camera
    floor: Floor
    box: Array
    far: int

    @classmethod
    def fit(cls, clouds: Sequence[tuple[Cloud, Sizing]], pose: Pose) -> "Framing":
        """Hold every one of the clouds, but for its far outliers."""
        searches = [
            (OutlineSearch.of(cloud, sizing, outward(pose)), cloud) for cloud, sizing in clouds
        ]
        outlines = [search.outline(cloud) for search, cloud in searches]
        framing = cls.round(join(outlines), searches[0][0].extent.middle, pose)
        camera, outside = framing.camera, np.zeros(2, int)
        for (search, cloud), outline in zip(searches, outlines, strict=True):
            if outline.outliers:
                outside += search.count_outside(cloud, camera, _ASPECT)
        far, far_when_narrow = outside.tolist()
        if far_when_narrow > far:  # a legend must not crop those that are seen
            camera = replace(camera, min_aspect=_ASPECT)
        return replace(framing, camera=camera, far=far)

    @classmethod
    def round(cls, outline: Outline, middle: Array, pose: Pose) -> "Framing":
        """Hold just these spheres, which lie about `middle`."""
        aim, vertical = pose.aim, unit(pose.up)
        view, points, sizes = aim._axes, outline.centers - middle, outline.radii.astype(np.float64)
        box = np.array([(points.T - sizes).min(axis=1), (points.T + sizes).max(axis=1)])
        level = float((points @ vertical - sizes).min())
        if pose.axes:
            extra, girth = np.array(list(product(*box.T))) @ view.T, 0.0
        else:
            extra, girth = _shadow(points, vertical, level, aim), float(np.median(sizes))
        spheres = np.vstack([points @ view.T, extra]), np.append(sizes, np.full(len(extra), girth))
        floor = Floor(tuple(middle + level * vertical), pose.up)
        return cls(_closest(*spheres, middle, pose), floor, box + middle, 0)

    def mention_far_points(self) -> None:
        points = "1 far point is" if self.far == 1 else f"{self.far:,} far points are"
        notice(f"{points} outside the frame. A zoom below 1 widens it.")


def outward(pose: Pose) -> Array:
    """The directions in which a point that sticks out can move the frame or the floor."""
    view = pose.aim._axes
    sides = [s * view[i] - _SLOPES[i] * view[2] for i in (0, 1) for s in (1, -1)]
    axes = np.vstack([view[:2], np.eye(3)]) if pose.axes else view[:2]
    return unit(np.vstack([sides, axes, -axes, -unit(pose.up)]))


def _shadow(points: Array, vertical: Array, level: float, aim: Camera) -> Array:
    """The part of the key light's shadow that is worth room, in the view's coordinates.

    It counts whatever the light, the floor and the shadows are, so that they never move a point.
    """
    view = aim._axes
    if view[2] @ vertical >= 0:
        return np.empty((0, 3))
    towards = np.array(studio.key_light(aim, tuple(vertical)).direction)
    fall = (points @ vertical - level) / (towards @ vertical)
    shadow, cloud = (points - fall[:, None] * towards)[::4] @ view.T, points @ view.T
    low, high = np.quantile(shadow, [0.01, 0.99], axis=0)
    room = _SHADOW_ROOM * np.ptp(cloud, axis=0)
    return np.asarray(
        shadow.clip(low, high).clip(cloud.min(axis=0) - room, cloud.max(axis=0) + room)
    )


def _closest(points: Array, radii: Array, middle: Array, pose: Pose) -> Camera:
    """The camera that just holds spheres given as (right, up, forward) from `middle`."""
    aim, fill = pose.aim, _FILL_WITH_AXES if pose.axes else _FILL
    across, depth = points[:, :2].T, points[:, 2]
    # Slide the frustum's opposite sides in until they touch; the pair that meets farther back wins.
    slopes = fill * _SLOPES[:, None]
    lean = radii * np.hypot(1, slopes) - slopes * depth
    high, low = (lean + across).max(axis=1), (lean - across).max(axis=1)
    distance = float(((high + low) / (2 * slopes[:, 0])).max())

    flat = pose.projection == "orthographic"
    depth = np.full_like(depth, distance) if flat else depth + distance
    eye = np.zeros(2)
    for _ in range(4):  # centre the outline as it is seen
        seen = (across - eye[:, None]) / depth
        ends = seen + radii / depth, radii / depth - seen
        high, low = (end.max(axis=1) for end in ends)
        eye += (high - low) / sum(1 / depth[end.argmax(axis=1)] for end in ends)
    half_width, half_height = np.maximum(high, low) / fill
    half_height = max(half_height, half_width / _ASPECT)

    look_at = middle + eye @ aim._axes[:2]
    return replace(
        aim,
        position=tuple(look_at - distance * aim._axes[2]),
        look_at=tuple(look_at),
        fov=2 * math.degrees(math.atan(half_height / pose.zoom)),
        projection=pose.projection,
        min_aspect=half_width / half_height,
    )
