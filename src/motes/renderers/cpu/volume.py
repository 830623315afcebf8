"""Volume shadows: have the grid light the planes, and each shape once it has been seen."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from motes.checks import Array
from motes.kernels.packed_scene import PackedScene
from motes.renderers.bvh import Space
from motes.renderers.density.grid import ExtinctionGrid
from motes.renderers.density.lighting import light_plane, light_probes, light_spheres
from motes.renderers.primitives import Primitive, primitives_of
from motes.renderers.primitives.primitive import numbered_within
from motes.scene import Scene, Spheres, model


class _ProbeRuns(NamedTuple):
    """Where each shape of one primitive has its probes."""

    primitive: Primitive
    sides: Array
    firsts: Array
    unlit: Array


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

        # A sphere's probe is at its slot. Then come one that is always lit, and the other shapes'.
        self._others: list[_ProbeRuns] = []
        rows, probes = packed.bvh.rows, slots + 1
        runs = np.zeros((2, len(scene.shapes) - len(scene.spheres)), np.int32)
        for each in primitives_of(replace(scene.shapes, spheres=Spheres.empty())):
            sides = each.probe_sides(grid.layout)
            counts = each.probe_counts(sides)
            firsts = probes + np.cumsum(counts) - counts
            runs[:, each.numbers] = np.where(sides > 0, firsts, slots), np.maximum(sides, 1)
            self._others.append(_ProbeRuns(each, sides, firsts, sides > 0))
            probes += int(counts.sum())
        if self._others:
            by_slot, others = (
                np.array([np.arange(slots), np.ones(slots)], np.int32),
                rows >= len(scene.spheres),
            )
            by_slot[:, others] = runs[:, rows[others] - len(scene.spheres)]
            packed = packed._replace(probes=by_slot)
        light = np.zeros((channels, probes), np.float32)
        light[:, slots] = 1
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
        wanted = np.zeros(len(self._scene.shapes) - len(spheres), bool)
        wanted[rows[~round_] - len(spheres)] = True
        for runs in self._others:
            self._light_runs(runs, np.flatnonzero(wanted[runs.primitive.numbers] & runs.unlit))

    def _light_runs(self, runs: _ProbeRuns, places: Array) -> None:
        runs.unlit[places] = False
        primitive, sides = runs.primitive.take(places), runs.sides[places]
        owners, numbers = numbered_within(primitive.probe_counts(sides))
        probes = primitive.probes(self._grid.layout, sides)
        light = light_probes(self._grid, self._scene, probes, self._threads)
        self.packed.shape_light[:, runs.firsts[places][owners] + numbers] = light.T
