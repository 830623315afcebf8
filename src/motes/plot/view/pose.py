"""Which way is up, and which side to look from."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from motes import checks
from motes.checks import Array, Vector
from motes.data.cloud import Cloud
from motes.data.transform import Transform
from motes.plot.extent import Extent
from motes.plot.options import ViewOptions
from motes.plot.presets import Preset
from motes.plot.view import ground
from motes.readers.scans.scan import CAMERA_UP
from motes.scene import Camera
from motes.scene.geometry import even_sample, unit

ELEV, AZIM = 25.0, -60.0
_AXES = {
    f"{sign}{name}": np.eye(3)[axis] * (-1 if sign else 1) + 0.0
    for sign in ("", "-")
    for axis, name in enumerate("xyz")
}
_SAMPLE = 8192
# Near the clinographic view of crystal drawings. The usual one lies along a cube's diagonal, where
# its atoms hide each other.
_CLINOGRAPHIC = 19.0, -73.0
_FEWEST_IN_PLANE = 8  # points, for one z among them to be no chance
_BASE_SHARE = 0.05
# How much wider the base under y must be. Surveys and most scanners have z up.
_Y_HANDICAP = 1.2
# In a camera's own frame y points down, and the scan is whole only from where the camera stood.
_CAMERA_ELEV, _CAMERA_AZIM = 5.0, -85.0
# A scan that is lower than this share of its width is land, and is seen from higher.
_FLAT, _AERIAL_ELEV = 0.3, 40.0
# How much wider a scan must be from the next corner, to be worth the surprise.
_TURN_HANDICAP = 1.25
# A molecule is flat if it is thinner than this share of its width.
_FLAT_MOLECULE = 0.4


@dataclass(frozen=True, eq=False)
class Aim:
    """Changes to the fitted view. None leaves that part as it is.

    `look_at` is in the data's own coordinates, and `direction` is the way to the camera.
    """

    look_at: Any = None
    direction: Vector | None = None
    elev: float | None = None
    azim: float | None = None
    zoom: float | None = None

    @property
    def only_shifts(self) -> bool:
        return (self.direction, self.elev, self.azim, self.zoom) == (None,) * 4

    def target(self, place: Callable[[str, object], Array]) -> Vector | None:
        """The point to look at, in world space, to which `place` takes the caller's points."""
        if self.look_at is None:
            return None
        return checks.vector("look_at", place("look_at", self.look_at).squeeze())

    def applied(
        self, pose: "Pose", transform: Transform, place: Callable[[str, object], Array]
    ) -> "Pose":
        elev = pose.elev if self.elev is None else self.elev
        azim = pose.azim if self.azim is None else self.azim
        if self.direction is not None:  # it turns with an axis that is reversed
            signs = np.sign([scale.factor for scale in transform.scales])
            elev, azim = angles_of(pose.up, signs * self.direction)
        target = self.target(place) or pose.target
        return replace(pose, elev=elev, azim=azim, zoom=self.zoom or pose.zoom, target=target)


@dataclass(frozen=True)
class Pose:
    """How the fitted camera looks at the cloud. With `axes`, it holds their box too.

    With a `target` in world space, it is moved sideways and back to look at that.
    """

    up: Vector
    elev: float
    azim: float
    projection: str
    zoom: float
    axes: bool
    aperture: float = 0.0
    target: Vector | None = None

    @classmethod
    def fit(cls, cloud: Cloud, asked: ViewOptions, axes: bool) -> "Pose":
        preset = Preset.of(cloud)
        up, is_flat = asked.up or _default_up(cloud, preset), preset.angles == "above"
        if preset.may_be_planar and asked.elev is None and cloud.count > _FEWEST_IN_PLANE:
            is_flat = not np.ptp(_sample(cloud) @ up)
        elev, azim = (90.0, -90.0) if is_flat else (ELEV, AZIM)
        if asked.elev is None and asked.azim is None:
            elev, azim = _best_angles(cloud, preset, up) or (elev, azim)
        elif asked.elev is not None and abs(elev := asked.elev) == 90:
            azim = -90.0  # a map, with x to the right
        azim = azim if asked.azim is None else asked.azim
        projection = asked.projection or ("orthographic" if is_flat else "perspective")
        pose, aim = cls(up, elev, azim, projection, asked.zoom, axes, asked.aperture), asked.camera
        return aim.applied(pose, cloud.transform, cloud.place) if isinstance(aim, Aim) else pose

    @classmethod
    def of(cls, camera: Camera) -> "Pose":
        """The pose that faces as a caller's own camera does."""
        angles = angles_of(camera.up, -camera.axes[2], camera.axes[1])
        return cls(camera.up, *angles, camera.projection, 1, False, camera.aperture)

    @classmethod
    def likely(cls, asked: ViewOptions) -> "Pose":
        """The pose that most clouds get, before any is seen."""
        elev = ELEV if asked.elev is None else asked.elev
        azim = AZIM if asked.azim is None else asked.azim
        projection = asked.projection or "perspective"
        return cls(asked.up or parse_up("z"), elev, azim, projection, 1, asked.axes is True)

    @property
    def facing(self) -> Camera:
        return facing(self.up, self.elev, self.azim)


def parse_up(value: object) -> Vector:
    if isinstance(value, str):
        value = _AXES[checks.choice("up", value.lower().removeprefix("+"), _AXES)]
    return checks.direction("up", value)


def axis_name(up: Vector) -> str:
    """A direction as `--up` takes it: the name of an axis, or else its three numbers."""
    names = (name for name, axis in _AXES.items() if tuple(axis) == up)
    return next(names, ",".join(f"{part:g}" for part in up))


def scan_up(cloud: Cloud) -> Vector:
    """Which way is up in a scan: as its file states, or else as the ground in it lies."""
    dataset = cloud.dataset
    if dataset.up not in (None, CAMERA_UP):
        return parse_up(dataset.up)
    points, normal = _sample(cloud), None
    # Along other columns, or with stretched axes, a plane is no floor.
    if cloud.axes == dataset.coordinates and cloud.transform.is_identity:
        normal = (
            ground.ground_normal_near(points, _AXES[CAMERA_UP])
            if dataset.up
            else ground.ground_normal(points)
        )
    return parse_up((dataset.up or standing_axis(points)) if normal is None else normal)


def standing_axis(centers: Array) -> str:
    """Tell a scan with y up from one with z up: things stand on their widest base."""
    sample = centers.astype(np.float64)
    if len(sample) < 500:
        return "z"
    # A model is made about the origin, and stands on or above it.
    low, high = sample.min(axis=0), sample.max(axis=0)
    is_centred, is_above = abs(low + high) < 0.05 * (high - low), abs(low) < 0.25 * (high - low)
    if is_centred[[0, 2]].all() and is_above[1] and low[1] > -0.01 * high[1]:
        return "y"
    # The area under a few points is uncertain, and a ball must not tip over by chance.
    handicap = _Y_HANDICAP + 6 / math.sqrt(_BASE_SHARE * len(sample))
    return "y" if _base_area(sample, 1) > handicap * _base_area(sample, 2) else "z"


def facing(up: Vector, elev: float, azim: float) -> Camera:
    """A camera at the origin that faces the right way. With z up, the angles are matplotlib's."""
    vertical = unit(up)
    east = np.eye(3)[0 if abs(vertical[0]) < 0.9 else 1]
    north = unit(np.cross(vertical, east))
    east = np.cross(north, vertical)
    pitch, heading = math.radians(elev), math.radians(azim)
    outward = math.cos(heading) * east + math.sin(heading) * north
    backward = math.cos(pitch) * outward + math.sin(pitch) * vertical
    # Straight down or up, the vertical cannot say which way the picture is turned.
    top = up if abs(elev) < 89.9 else tuple(-np.sign(elev) * outward)
    return Camera((0, 0, 0), tuple(-backward), top)


def angles_of(up: Vector, backward: Array, top: Array | None = None) -> tuple[float, float]:
    """The elevation and azimuth of the way to a camera: the inverse of `facing`.

    Straight above or below, the way to the picture's `top` gives the azimuth, by default a map's.
    """
    east, north, down = facing(up, 90, -90).axes
    elev, outward = math.degrees(math.asin(np.clip(-unit(backward) @ down, -1, 1))), backward
    if abs(elev) >= 89.9:
        outward = -north if top is None else -np.sign(elev) * top
    return elev, math.degrees(math.atan2(outward @ north, outward @ east))


def scan_view(points: Array, up: Vector, from_camera: bool) -> tuple[float, float]:
    """The elevation and azimuth that show a scan's broad side: a horse's flank, not its nose."""
    width, depth, height = np.ptp(facing(up, 90, -90).axes @ points.T, axis=1)
    flat = height < _FLAT * max(width, depth)
    if axis_name(up) == CAMERA_UP and not flat:
        return _CAMERA_ELEV, _CAMERA_AZIM
    if from_camera and up[1] < 0 and axis_name(up) != CAMERA_UP:
        pitch = round(math.degrees(math.asin(-unit(up)[2])))
        lowest = ELEV if flat else _CAMERA_ELEV
        return float(np.clip(pitch + _CAMERA_ELEV, lowest, _AERIAL_ELEV)), _CAMERA_AZIM
    across, along, _ = (facing(up, 90, AZIM).axes @ points.T).std(axis=1)
    return _AERIAL_ELEV if flat else ELEV, AZIM + 90 if along > _TURN_HANDICAP * across else AZIM


def molecule_view(centers: Array, up: Vector) -> tuple[float, float]:
    """The usual elevation and azimuth, unless they would show a flat molecule edge on."""
    frame = facing(up, 90, -90).axes * [[1], [1], [-1]]  # east, north and up
    offsets = (centers - centers.mean(axis=0, dtype=np.float64)) @ frame.T
    spreads, axes = np.linalg.eigh(offsets.T @ offsets)
    normal = axes[:, 0] * (np.sign(axes[2, 0]) or 1)
    facing_share = abs(normal @ frame @ facing(up, ELEV, AZIM).axes[2])
    if len(centers) < 4 or spreads[0] >= _FLAT_MOLECULE**2 * spreads[1] or facing_share > 0.7:
        return ELEV, AZIM
    # One that lies on the floor is seen across its length.
    east, north = normal[:2] if normal[2] < 0.9 else (axes[1, 2], -axes[0, 2])
    elev = np.clip(np.degrees(np.arcsin(min(normal[2], 1))), 15, 60)
    return float(round(elev)), float(round(math.degrees(math.atan2(north, east))))


def _default_up(cloud: Cloud, preset: Preset) -> Vector:
    if preset.angles == "above":
        return parse_up("-z" if cloud.axes == cloud.dataset.image_axes else "z")
    return scan_up(cloud) if preset.finds_up else parse_up(cloud.dataset.up or "z")


def _best_angles(cloud: Cloud, preset: Preset, up: Vector) -> tuple[float, float] | None:
    if preset.angles == "scan":
        extent = Extent.of(cloud)
        points = cloud.centers[extent.sample] - extent.middle
        return scan_view(points, up, from_camera=cloud.dataset.up == CAMERA_UP)
    if preset.angles == "crystal":
        return _CLINOGRAPHIC
    return molecule_view(_sample(cloud), up) if preset.angles == "molecule" else None


def _sample(cloud: Cloud) -> Array:
    """Some of the points in world space, whatever the order of the rows."""
    return np.asarray(cloud.centers[even_sample(cloud.canonical_sample, _SAMPLE)], np.float64)


def _base_area(points: Array, axis: int) -> float:
    lowest = points[points[:, axis] <= np.quantile(points[:, axis], _BASE_SHARE)]
    footprint = np.delete(lowest - lowest.mean(axis=0), axis, axis=1)
    return float(np.linalg.svd(footprint, compute_uv=False).prod() / len(footprint))
