"""Volume shadows: have the grid light the planes, and each sphere once it has been seen."""

import numpy as np

from motes.checks import Array
from motes.kernels.packed_scene import PackedScene
from motes.renderers.bvh import Space
from motes.renderers.density.grid import ExtinctionGrid
from motes.renderers.density.lighting import light_plane, light_spheres
from motes.scene import Scene, model


class VolumeLight:
    """Fills in the baked light of its own copy of a packed scene."""

    def __init__(
        self,
        grid: ExtinctionGrid,
        scene: Scene,
        packed: PackedScene,
        space: Space,
        threads: int | None,
    ) -> None:
        self._grid, self._scene, self._threads = grid, scene, threads
        channels, slots = len(scene.lights) + 1, len(packed.bvh.rows)
        self._lit = np.zeros(slots, bool)

        sheets = [*packed.planes, *packed.floors]
        textures = np.empty((len(sheets), channels, model.PLANE_TEXELS**2), np.float32)
        for record, texture, plane in zip(
            sheets, textures, [*scene.planes, scene.floor], strict=False
        ):
            assert plane is not None
            baked = light_plane(grid, scene, plane.point, plane.normal, threads)
            texture[:] = baked.texture.reshape(-1, channels).T
            record["baked"] = baked.axes * space.size
            record["baked_origin"] = space.place(baked.origin).clip(-1e18, 1e18)
        self.packed = packed._replace(
            sphere_light=np.zeros((channels, slots), np.float32), plane_light=textures
        )

    def light(self, seen: Array) -> None:
        """Light those of the `seen` slots that are still unlit."""
        slots = np.flatnonzero(seen > self._lit)
        self._lit[slots] = True
        spheres, rows = self._scene.spheres, self.packed.bvh.rows[slots]
        self.packed.sphere_light[:, slots] = light_spheres(
            self._grid, self._scene, spheres._take(rows), self._threads
        ).T
