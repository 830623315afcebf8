"""Views from all along a moving camera's way, whose occlusion all of its frames can share."""

import math
import threading
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from motes import checks
from motes.kernels.packed_scene import NO_MAP, OcclusionMap
from motes.kernels.simd.lanes import WIDTH
from motes.scene import Camera, Scene

_VIEWS = 22  # with fewer, the map is noisier than a frame's own rays
_FEWEST_FRAMES = 36  # a shorter movie would not repay them
_TEXELS_PER_PIXEL = 1.4  # along a side, where spheres are largest
_MOST_TEXELS = 2**26


class Tour:
    """The `cameras` that map the occlusion of a scene whose shapes stay put.

    The map depends on them and on no frame, so it is made on first use in each process.
    """

    def __init__(self, cameras: Sequence[Camera]) -> None:
        self.cameras = tuple(cameras)
        self._lock = threading.Lock()
        self._map: OcclusionMap | None = None

    @classmethod
    def of(cls, camera_at: Callable[[int], Camera], frames: int) -> "Tour | None":
        """Evenly through a movie. None if it is too short."""
        if frames < _FEWEST_FRAMES:
            return None
        return cls([camera_at((2 * view + 1) * frames // (2 * _VIEWS)) for view in range(_VIEWS)])

    def occlusion(self, make: Callable[[], OcclusionMap]) -> OcclusionMap:
        with self._lock:
            if self._map is None:
                self._map = make()
            return self._map

    def blank_map(self, scene: Scene, width: int, height: int) -> OcclusionMap:
        """With texels finer than any view's pixels.

        NO_MAP if those would be too many, or if most of the shapes are not spheres.
        """
        middle, size = scene.bulk
        pixels = []
        for camera in self.cameras:
            nearest = (middle - camera.position) @ camera.axes[2] - size
            distance = camera.distance if camera.projection == "orthographic" else nearest
            pixels.append(distance * camera.pixel_size(width, height))
        radius = float(checks.compact(scene.spheres.radii).max(initial=0))
        # The side of a square with the sphere's area.
        side = math.sqrt(4 * math.pi) * radius * _TEXELS_PER_PIXEL / max(min(pixels), 1e-9 * size)
        side, slots = max(math.ceil(side), 2), math.ceil(len(scene.spheres) / WIDTH) * WIDTH
        if slots * side**2 > _MOST_TEXELS or 2 * len(scene.spheres) <= len(scene.shapes):
            return NO_MAP
        return OcclusionMap(np.zeros(slots * side**2, np.int32), side, slots)

    def __reduce__(self) -> tuple[Any, ...]:
        return Tour, (self.cameras,)
