"""Shapes in vertex buffers, a draw call's worth at a time."""

from collections.abc import Iterator

import numpy as np

from motes.checks import Array
from motes.renderers.bvh import Space
from motes.renderers.gl import uniforms
from motes.renderers.gl.device import Attribute, GlDevice, Handle
from motes.renderers.gl.uniforms import ShaderSpace, Uniforms
from motes.renderers.grid_layout import GridLayout
from motes.renderers.primitives import Primitive, SpherePrimitive
from motes.renderers.primitives.spheres import sphere_probes
from motes.scene import Spheres, model
from motes.scene.shapes.arrays import ShapeArrays
from motes.threads import spans

MOST_SHAPES = 2**20  # to a draw call; a driver gives up on a call that runs for seconds
_PROBES_PER_ROW = 2048  # the largest texture that every driver offers is this many a side
_MOST_PROBES = _PROBES_PER_ROW**2 - model.MAX_SEGMENT_PROBES**2  # less one shape's


def upload(
    device: GlDevice, space: ShaderSpace, layout: GridLayout, whole: Primitive
) -> Iterator[tuple["ShapeBatch", Array]]:
    """A primitive's batches, each with the numbers of its shapes."""
    ids, sides = whole.shapes.material_ids, whole.probe_sides(layout)
    order = np.argsort(ids, kind="stable")
    for run in np.split(order, np.flatnonzero(np.diff(ids[order])) + 1):
        for some in (run[start:stop] for start, stop in spans(len(run), MOST_SHAPES)):
            textures = np.cumsum(whole.probe_counts(sides[some])) // _MOST_PROBES
            for places in np.split(some, np.flatnonzero(np.diff(textures)) + 1):
                part = whole.take(places)
                if isinstance(part, SpherePrimitive):
                    yield SphereBatch(device, space, layout, part.shapes), part.numbers
                else:
                    yield ProbedBatch(device, space, layout, part), part.numbers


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
    """A draw call's spheres. Each has one probe, so its light is an attribute."""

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


class ProbedBatch(ShapeBatch):
    """A draw call's other shapes. Each has a run of probes, whose light is in textures."""

    def __init__(
        self, device: GlDevice, space: ShaderSpace, layout: GridLayout, primitive: Primitive
    ) -> None:
        self.program, sides = primitive.PROGRAM, primitive.probe_sides(layout)
        probes, counts = primitive.probes(layout, sides), primitive.probe_counts(sides)
        width = min(len(probes.own), _PROBES_PER_ROW) or 1
        size = width, -(-len(probes.own) // width) or 1
        spare = size[0] * size[1] - len(probes.own)  # to fill whole rows
        points = np.pad(space.place(probes.points).astype(np.float32), ((0, spare), (0, 0)))
        own = np.pad(space.length(layout.radius_of(probes.own)), (0, spare))
        super().__init__(device, primitive.shapes, device.buffer(points), own)

        self._textures = {
            "shadow": device.table(size, 4, "u4"),
            "occlusion": device.table(size, 1, "f4"),
        }
        for program, texture in self._textures.items():
            texture.write(self._baked[program])
            self._uniforms[f"u_probe_{program}"] = texture
        runs = np.column_stack([(np.cumsum(counts) - counts) * (sides > 0), sides]).astype(np.int32)
        self._attributes = [
            (self._colors, "4f/i", "a_color"),
            (device.buffer(runs), "2i/i", "a_probes"),
        ]
        for name, values in primitive.attributes(Space(space.middle, space.size)).items():
            if values is not None:
                floats = values / 32767 if values.dtype == np.int16 else values
                buffer = device.buffer(floats.astype(np.float32))
                self._attributes.append((buffer, f"{values.size // len(values)}f/i", name))

    def bake(self, program: str) -> None:
        super().bake(program)
        self._textures[program].write(self._baked[program])
