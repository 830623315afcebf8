"""Volume shadows: have the grid light the planes, and each shape once it has been seen."""

import numpy as np

from motes.checks import Array
from motes.kernels.packed_scene import PackedScene
from motes.renderers.bvh import Space
from motes.renderers.density.grid import ExtinctionGrid
from motes.renderers.density.lighting import (
    light_plane,
    light_segments,
    light_spheres,
    probe_counts,
)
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

        # A sphere's probe is at its slot. The capsules' probes come after all of those.
        self._probe_counts = probe_counts(grid.layout, scene.segments)
        self._first_probes = slots + np.cumsum(self._probe_counts) - self._probe_counts
        self._lit_segments = np.zeros(len(scene.segments), bool)
        if len(scene.segments):
            probes = np.array([np.arange(slots), np.ones(slots)], np.int32)
            segment = packed.bvh.rows - len(scene.spheres)
            tables = np.array([self._first_probes, self._probe_counts])
            probes[:, segment >= 0] = tables[:, segment[segment >= 0]]
            packed = packed._replace(probes=probes)
        light = np.zeros((channels, slots + self._probe_counts.sum()), np.float32)
        self.packed = packed._replace(shape_light=light, plane_light=textures)

    def light(self, seen: Array) -> None:
        """Light the shapes in those of the `seen` slots that are still unlit."""
        slots = np.flatnonzero(seen > self._lit)
        self._lit[slots] = True
        spheres, rows = self._scene.spheres, self.packed.bvh.rows[slots]
        round_ = rows < len(spheres)
        self.packed.shape_light[:, slots[round_]] = light_spheres(
            self._grid, self._scene, spheres.take(rows[round_]), self._threads
        ).T
        if not round_.all():
            self._light_segments(np.unique(rows[~round_] - len(spheres)))

    def _light_segments(self, rows: Array) -> None:
        rows = rows[~self._lit_segments[rows]]
        self._lit_segments[rows] = True
        counts = self._probe_counts[rows]
        shifts = np.repeat(self._first_probes[rows] - (np.cumsum(counts) - counts), counts)
        self.packed.shape_light[:, np.arange(len(shifts)) + shifts] = light_segments(
            self._grid, self._scene, self._scene.segments.take(rows), self._threads
        ).T
