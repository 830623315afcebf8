"""Place the camera so that the cloud fills the frame."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from motes.checks import Array
from motes.errors import MotesError, notice
from motes.limits import MAX_MAGNITUDE
from motes.plot import studio
from motes.plot.view.outline import Body, CloudBody, Outline, join
from motes.plot.view.pose import Pose
from motes.scene import Camera, Floor
from motes.scene.geometry import even_sample, unit

_ASPECT, _WIDEST = 4 / 3, 32
_SLOPES = math.tan(math.radians(26 / 2)) * np.array([_ASPECT, 1])
# The share of the frame to fill. Axes need room for their ticks.
_FILL, _FILL_WITH_AXES = 0.92, 0.88
# The share of its length by which an axis runs on past the points, unless it stands on the floor.
_AXES_ROOM = 0.025
# The most that the frame grows on one side to take in the floor's shadow.
_SHADOW_ROOM = 0.2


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
    def fit(cls, bodies: Sequence[Body], pose: Pose) -> "Framing":
        """Hold every one of the bodies, but for a cloud's far outliers."""
        directions = outward(pose)
        outlines = [body.outline(directions) for body in bodies]
        whole = join(outlines)
        framing = cls.round(whole, np.median(even_sample(whole.centers, 4096), axis=0), pose)
        cameras, outside = (framing.camera, _widened(framing.camera)), np.zeros(2, int)
        for body, outline in zip(bodies, outlines, strict=True):
            if isinstance(body, CloudBody) and outline.outliers:
                outside += body.search(directions).count_outside(body.cloud, cameras)
        # A legend, or a page of another shape, must not crop those that are seen at 4:3.
        return replace(framing, camera=cameras[outside.argmin()], far=int(outside.min()))

    @classmethod
    def round(cls, outline: Outline, middle: Array, pose: Pose) -> "Framing":
        """Hold just these spheres, which lie about `middle`."""
        facing, vertical = pose.facing, unit(pose.up)
        view = facing.axes
        points = outline.centers - middle
        sizes = outline.radii.astype(np.float64)
        box = np.array(
            [[(x - sizes).min() for x in points.T], [(x + sizes).max() for x in points.T]]
        )
        level = float((points @ vertical - sizes).min())
        if pose.axes:
            box += _AXES_ROOM * np.outer((-1, 1), np.ptp(box, axis=0) * (1 - np.abs(vertical)))
            extra, girth = np.array(list(product(*box.T))) @ view.T, 0.0
        else:
            extra, girth = _shadow(points, vertical, level, facing), float(np.median(sizes))
        spheres = np.vstack([points @ view.T, extra]), np.append(sizes, np.full(len(extra), girth))
        floor = Floor(tuple(middle + level * vertical), pose.up)
        return cls(_closest(*spheres, middle, pose), floor, box + middle, 0)

    def mention_far_points(self) -> None:
        points = "1 far point is" if self.far == 1 else f"{self.far:,} far points are"
        notice(f"{points} outside the frame. A zoom below 1 widens it.")


def outward(pose: Pose) -> Array:
    """The directions in which a point that sticks out can move the frame or the floor."""
    view = pose.facing.axes
    sides = [s * view[i] - _SLOPES[i] * view[2] for i in (0, 1) for s in (1, -1)]
    axes = np.vstack([view[:2], np.eye(3)]) if pose.axes else view[:2]
    return unit(np.vstack([sides, axes, -axes, -unit(pose.up)]))


def _widened(camera: Camera) -> Camera:
    """The camera that keeps all that this one shows in a 4:3 picture."""
    fov = 2 * math.degrees(math.atan(camera.half_height(_ASPECT)))
    return replace(camera, fov=fov, min_aspect=_ASPECT)


def _shadow(points: Array, vertical: Array, level: float, facing: Camera) -> Array:
    """The part of the key light's shadow that is worth room, in the view's coordinates.

    It counts whatever the light, the floor and the shadows are, so that they never move a point.
    """
    view = facing.axes
    if view[2] @ vertical >= 0:
        return np.empty((0, 3))
    light = studio.key_light(facing, tuple(vertical))
    towards = np.array(light.direction)
    fall = (points @ vertical - level) / (towards @ vertical)
    shadow, cloud = (points - fall[:, None] * towards)[::4] @ view.T, points @ view.T
    shadow = shadow.clip(*np.quantile(shadow, [0.01, 0.99], axis=0))
    # The penumbra spreads over the floor, to the sides and towards the camera.
    spread = fall[::4, None] * math.tan(math.radians(light.size))
    nearer = view @ unit(np.cross(view[0], vertical))
    shadow = np.vstack([shadow + spread * way for way in ((1, 0, 0), (-1, 0, 0), nearer)])
    low, high = np.transpose([(values.min(), values.max()) for values in cloud.T])
    room = _SHADOW_ROOM * (high - low)
    return np.asarray(shadow.clip(low - room, high + room))


def _closest(points: Array, radii: Array, middle: Array, pose: Pose) -> Camera:
    """The camera that just holds spheres given as (right, up, forward) from `middle`."""
    facing, fill = pose.facing, _FILL_WITH_AXES if pose.axes else _FILL
    columns = np.ascontiguousarray(points.T)  # or NumPy would reduce along a stride
    across, depth = columns[:2], columns[2]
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
    half_height = max(half_height, half_width / _WIDEST)

    look_at = middle + eye @ facing.axes[:2] if pose.target is None else np.array(pose.target)
    position = look_at - distance * facing.axes[2]
    if np.abs(position).max() > MAX_MAGNITUDE:
        raise MotesError(
            f"The points lie so far out that a camera would be past the limit of "
            f"{MAX_MAGNITUDE:g} on coordinates. Scale them down, or cut the far ones with where."
        )
    return replace(
        facing,
        position=tuple(position),
        look_at=tuple(look_at),
        fov=2 * math.degrees(math.atan(half_height / pose.zoom)),
        projection=pose.projection,
        min_aspect=half_width / half_height,
        aperture=pose.aperture,
    )
