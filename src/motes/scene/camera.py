"""Where the picture is taken from."""

import math
from dataclasses import KW_ONLY, dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from motes import checks
from motes.checks import Array, Vector
from motes.errors import MotesError
from motes.scene.frozen import freeze, settle
from motes.scene.geometry import tangents, unit

PROJECTIONS = ("perspective", "orthographic")


@dataclass(frozen=True)
class Camera:
    """A camera with a vertical field of view `fov`, in degrees.

    An orthographic one shows what the perspective one shows at the distance of `look_at`, so
    `fov` zooms both. In a picture narrower than `min_aspect` (width over height) the view
    widens, so that nothing is cut off at the sides.

    `aperture` is the radius of a thin lens, as a share of its distance from `look_at`. What lies
    in the plane through `look_at` is sharp, and the rest is blurred.
    """

    position: Vector
    look_at: Vector = (0.0, 0.0, 0.0)
    up: Vector = (0.0, 0.0, 1.0)
    fov: float = 30.0
    _: KW_ONLY
    projection: str = "perspective"
    min_aspect: float = 0.0
    aperture: float = 0.0

    def __post_init__(self) -> None:
        settle(
            self,
            position=checks.vector("position", self.position),
            look_at=checks.vector("look_at", self.look_at),
            up=checks.direction("up", self.up),
            fov=checks.number("fov", self.fov, 1e-6, 179),
            projection=checks.choice("projection", self.projection, PROJECTIONS),
            min_aspect=checks.number("min_aspect", self.min_aspect, 0, 100),
            aperture=checks.number("aperture", self.aperture, 0, 1),
        )
        if self.distance < 1e-100:
            raise MotesError("The camera's position and look_at are the same point.")

    def project(self, points: ArrayLike, width: int, height: int) -> Array:
        """Where data points (N, 3) fall in a picture: (N, 2) pixels, x right and y down.

        The top left pixel covers 0..1 in both. Points behind the camera give NaN.
        """
        width, height = checks.picture_size(width, height)
        across = (checks.points("points", points) - np.array(self.position)) @ self.axes.T
        depth = np.where(across[:, 2:] > 0, across[:, 2:], np.nan)
        if self.projection == "orthographic":
            depth = depth * 0 + self.distance
        pixels = across[:, :2] / depth / self.half_height(width / height) * (height / 2)
        return np.asarray(pixels * (1, -1) + (width / 2, height / 2))

    def unproject(self, pixels: Array, depths: Array, width: int, height: int) -> Array:
        """The points (N, 3) that lie at `depths` along the rays through `pixels` (N, 2)."""
        flat = (pixels - (width / 2, height / 2)) * (1, -1) * self.pixel_size(width, height)
        across, forward = flat @ self.axes[:2], self.axes[2]
        if self.projection == "orthographic":
            return np.asarray(self.position + across * self.distance + forward * depths[:, None])
        return np.asarray(self.position + unit(forward + across) * depths[:, None])

    @property
    def distance(self) -> float:
        """The distance from the position to `look_at`."""
        return math.dist(self.position, self.look_at)

    @property
    def lens_radius(self) -> float:
        return self.aperture * self.distance

    @property
    def axes(self) -> Array:
        """Unit right, up and forward, as rows."""
        return _axes(self.position, self.look_at, self.up)

    def pixel_size(self, width: int, height: int) -> float:
        """A pixel's side, one unit in front of the camera."""
        return self.half_height(width / height) / (height / 2)

    def half_height(self, aspect: float) -> float:
        """Half the picture's height, one unit in front of the camera."""
        return math.tan(math.radians(self.fov) / 2) * max(1.0, self.min_aspect / aspect)


@lru_cache(64)
def _axes(position: Vector, look_at: Vector, up: Vector) -> Array:
    """They are asked for dozens of times a picture, and NumPy is slow on three numbers."""
    forward = unit(np.subtract(look_at, position))
    right = np.cross(forward, unit(up))
    if np.linalg.norm(right) < 1e-9:  # looking along `up`, where any roll will do
        right = -tangents(up)[1]
    right = unit(right)
    return freeze(np.array([right, np.cross(right, forward), forward]))
