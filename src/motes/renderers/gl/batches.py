"""Shapes in vertex buffers, a draw call's worth at a time."""

from collections.abc import Iterator

import numpy as np

from motes.checks import Array
from motes.renderers.density.lighting import probe_counts, segment_probes, sphere_probes
from motes.renderers.gl import uniforms
from motes.renderers.gl.device import Attribute, GlDevice, Handle
from motes.renderers.gl.uniforms import ShaderSpace, Uniforms
from motes.renderers.grid_layout import GridLayout
from motes.scene import Segments, Spheres, model
from motes.scene.shapes.arrays import ShapeArrays
from motes.threads import spans

MOST_SPHERES = 2**20  # to a draw call; a driver gives up on a call that runs for seconds
_PROBES_PER_ROW = 2048  # the largest texture that every driver offers is this many a side
MOST_SEGMENTS = _PROBES_PER_ROW**2 // model.MAX_SEGMENT_PROBES


def by_material(shapes: ShapeArrays, most: int) -> Iterator[Array]:
    """The places of the shapes in each batch."""
    order = np.argsort(shapes.material_ids, kind="stable")
    for places in np.split(order, np.flatnonzero(np.diff(shapes.material_ids[order])) + 1):
        yield from (places[start:stop] for start, stop in spans(len(places), most))


class ShapeBatch:
    """Shapes of one material, and the probes at which the grid's light is baked for them."""

    program: str

    def __init__(
        self, device: GlDevice, shapes: ShapeArrays, points: Handle, own_radii: Array
    ) -> None:
        """Each probe, at one of `points`, ignores a sphere of one of `own_radii`."""
        self.count, self._device = len(shapes), device
        self._uniforms = uniforms.finish(shapes.palette[shapes.material_ids[0]])
        self._colors = device.buffer(np.column_stack([shapes.colors, shapes.opacity]))
        own = device.buffer(own_radii.astype(np.float32))
        self._probes = (points, "3f", "a_center"), (own, "f", "a_radius")
        self._baked = {
            "shadow": device.buffer(np.zeros((len(own_radii), 4), np.uint32)),
            "occlusion": device.buffer(np.zeros(len(own_radii), np.float32)),
        }
        self._attributes: list[Attribute] = []
        self._vertex_arrays: dict[str, Handle] = {}

    def bake(self, program: str) -> None:
        """Run "shadow" or "occlusion", whose uniforms have been set, on every probe."""
        probes = self._vertices(program, *self._probes)
        probes.transform(self._baked[program], self._device.gl.POINTS)

    def draw(self, program: str, shared: Uniforms) -> None:
        self._device.program(program, shared | self._uniforms)
        impostors = self._vertices(program, *self._attributes)
        impostors.render(self._device.gl.TRIANGLE_STRIP, 4, instances=self.count)

    def _vertices(self, program: str, *attributes: Attribute) -> Handle:
        if program not in self._vertex_arrays:
            self._vertex_arrays[program] = self._device.vertices(program, *attributes)
        return self._vertex_arrays[program]


class SphereBatch(ShapeBatch):
    """Each sphere has one probe, so its light is an attribute."""

    program = "sphere"

    def __init__(
        self, device: GlDevice, space: ShaderSpace, layout: GridLayout, spheres: Spheres
    ) -> None:
        centers = device.buffer(space.place(spheres.centers).astype(np.float32))
        own = (
            spheres.radii
            if spheres.opaque
            else layout.radius_of(sphere_probes(layout, spheres).own)
        )
        super().__init__(device, spheres, centers, space.length(own))
        self._attributes = [
            (centers, "3f/i", "a_center"),
            (device.buffer(space.length(spheres.radii).astype(np.float32)), "f/i", "a_radius"),
            (self._colors, "4f/i", "a_color"),
            (self._baked["shadow"], "4u/i", "a_shadows"),
            (self._baked["occlusion"], "f/i", "a_occlusion"),
        ]


class CapsuleBatch(ShapeBatch):
    """Each capsule has a run of probes, so their light is copied to textures."""

    program = "capsule"

    def __init__(
        self, device: GlDevice, space: ShaderSpace, layout: GridLayout, segments: Segments
    ) -> None:
        counts, probes = probe_counts(layout, segments), segment_probes(layout, segments)
        width = min(len(probes.own), _PROBES_PER_ROW)
        size = width, -(-len(probes.own) // width)
        texels = np.arange(size[0] * size[1]).clip(0, len(probes.own) - 1)  # whole rows
        points = device.buffer(space.place(probes.points[texels]).astype(np.float32))
        super().__init__(
            device, segments, points, space.length(layout.radius_of(probes.own[texels]))
        )

        self._textures = {
            "shadow": device.table(size, 4, "u4"),
            "occlusion": device.table(size, 1, "f4"),
        }
        for program, texture in self._textures.items():
            texture.write(self._baked[program])
            self._uniforms[f"u_probe_{program}"] = texture
        tips = space.place(segments.starts), space.place(segments.ends)
        geometry = np.column_stack([*tips, space.length(segments.radii)]).astype(np.float32)
        runs = np.column_stack([np.cumsum(counts) - counts, counts]).astype(np.int32)
        self._attributes = [
            (device.buffer(geometry), "3f 3f f/i", "a_start", "a_end", "a_radius"),
            (self._colors, "4f/i", "a_color"),
            (device.buffer(runs), "2i/i", "a_probes"),
        ]

    def bake(self, program: str) -> None:
        super().bake(program)
        self._textures[program].write(self._baked[program])
