"""Turn a camera and lights about an axis, and frame a cloud so that it fits from every side."""

import math
from dataclasses import dataclass, replace

import numpy as np

from motes.checks import Array, Vector
from motes.plot.plot import Plot
from motes.plot.view.framing import Framing, outward
from motes.plot.view.outline import Outline, join
from motes.plot.view.view import View
from motes.scene import Camera, Light
from motes.scene.geometry import even_sample, unit

# Between two of these sides a point sticks out by under 4%, which the frame's margin takes.
_SIDES_SEARCHED, _SIDES_FRAMED = 12, 36
_BODY = 512  # points that stand for the cloud's inside, where its shadow comes from
_ROOM_FOR_LABELS = 0.88


@dataclass(frozen=True, eq=False)
class Pivot:
    """The line that a movie turns about."""

    point: Array
    direction: Vector

    @classmethod
    def of(cls, view: View) -> "Pivot":
        """Upright through the middle of the data, or through what a placed camera looks at."""
        middle = view.framing.box.mean(axis=0) if view.framing and view.is_centred else None
        point = np.array(view.camera.look_at) if middle is None else middle
        return cls(point, view.pose.up if view.pose else view.camera.up)

    def rotation(self, turns: float) -> Array:
        """The matrix of a turn about an axis.

        For row vectors, by Rodrigues' formula. Anticlockwise from above, as azimuth goes.
        """
        cross, angle = np.cross(unit(self.direction), np.eye(3)), 2 * math.pi * turns
        return np.asarray(
            np.eye(3) + math.sin(angle) * cross + (1 - math.cos(angle)) * cross @ cross
        )

    def turn_camera(self, camera: Camera, turns: float) -> Camera:
        position, look_at = (self._point(p, turns) for p in (camera.position, camera.look_at))
        return replace(camera, position=position, look_at=look_at, up=self._way(camera.up, turns))

    def turn_light(self, light: Light, turns: float) -> Light:
        if light.position is not None:
            return replace(light, position=self._point(light.position, turns))
        assert light.direction is not None
        return replace(light, direction=self._way(light.direction, turns))

    def _point(self, point: Vector, turns: float) -> Vector:
        return tuple(self.point + (point - self.point) @ self.rotation(turns)) if turns else point

    def _way(self, direction: Vector, turns: float) -> Vector:
        return tuple(direction @ self.rotation(turns))


def camera_for_turning(plot: Plot, pivot: Pivot) -> Camera:
    """The plot's view, fitted to the solid that its points sweep out as they turn."""
    pose, framing = plot.view.pose, plot.view.framing
    assert pose and framing
    ways = outward(pose)
    ways = np.vstack([ways @ pivot.rotation(k / _SIDES_SEARCHED) for k in range(_SIDES_SEARCHED)])
    bodies = dict.fromkeys(layer.body for layer in plot.layers)
    centers, radii, _ = join([body.outline(ways) for body in bodies])
    centers = centers - pivot.point
    farthest = np.array([(centers @ way + radii).argmax() for way in ways])
    chosen = np.union1d(farthest, even_sample(np.arange(len(centers)), _BODY))
    centers, radii = centers[chosen], radii[chosen]
    if pose.axes:  # their box turns too, and a box round the solid would be far too large
        corners = np.stack(np.meshgrid(*framing.box.T), axis=-1).reshape(-1, 3) - pivot.point
        centers, radii = np.vstack([centers, corners]), np.append(radii, np.zeros(len(corners)))
        pose = replace(pose, axes=False, zoom=pose.zoom * _ROOM_FOR_LABELS)
    solid = np.vstack([centers @ pivot.rotation(k / _SIDES_FRAMED) for k in range(_SIDES_FRAMED)])
    swept = Outline(pivot.point + solid, np.tile(radii, _SIDES_FRAMED))
    return Framing.round(swept, pivot.point, pose).camera
