"""A scene on the graphics card: uploaded once, then relit and drawn as often as is wanted."""

import numpy as np

from motes.checks import Array
from motes.renderers.gl import uniforms
from motes.renderers.gl.batches import ShapeBatch, upload
from motes.renderers.gl.device import GlDevice, Handle
from motes.renderers.gl.uniforms import ShaderSpace, Uniforms
from motes.renderers.grid_layout import GridLayout
from motes.renderers.prepared import PreparedScene
from motes.renderers.primitives import primitives_of
from motes.scene import Floor, Plane, Scene, model
from motes.scene.materials import as_material


class GlScene:
    """Surfaces are numbered from 1 in the order drawn: the shapes, and then the planes."""

    def __init__(self, device: GlDevice, prepared: PreparedScene, shadows: bool) -> None:
        scene, grid = prepared.scene, prepared.grid() if shadows else None
        self.device, self._shadows = device, shadows
        self.space = space = ShaderSpace(*prepared.space)
        self._layout = layout = grid.layout if grid else GridLayout.of(scene)

        self._batches: list[ShapeBatch] = []
        self._numbers: list[Array] = []
        for primitive in primitives_of(scene.shapes):
            for batch, numbers in upload(device, space, layout, primitive):
                self._batches.append(batch)
                self._numbers.append(numbers)

        self._volume = space.grid(layout)
        if grid:
            self._volume["u_grid"] = device.volume(grid.values)
            self._bake_probes("occlusion", self._volume)
        size = model.PLANE_TEXELS * (len(scene.lights) // 4 + 1), model.PLANE_TEXELS
        count = len(scene.planes) + (scene.floor is not None)
        self._bakes = [device.target(device.texture(size, 4, "f1")) for _ in range(count)]
        self.relight(scene)

    def relight(self, scene: Scene) -> None:
        """March every shadow ray again, for the same scene with its lights moved."""
        self.scene, device = scene, self.device
        shadows = "volume" if self._shadows else "off"
        self._shared = self.space.lights(scene.lights, scene.balance(shadows).light_gain)
        self._shared |= self.space.camera(scene.camera)
        self._shared |= uniforms.look(scene, shadows) | {"u_linear": True}
        self._planes: list[Uniforms] = []
        planes: list[Plane | Floor] = [*scene.planes, *filter(None, [scene.floor])]
        for plane, bake in zip(planes, self._bakes, strict=True):
            frame = self.space.plane(plane, scene, self._layout)
            self._planes.append(frame | {"u_plane_shadows": bake.color_attachments[0]})
            bake.use()
            bake.clear()
            if self._shadows:
                device.fill("bake", self._shared | self._volume | frame)
        if self._shadows:
            self._bake_probes("shadow", self._shared | self._volume)

    def draw_surfaces(self, view: Uniforms, translucent: bool = False) -> None:
        """Draw the shapes and planes, for `opaque.glsl` or `translucent.glsl` to write out."""
        planes, first, prefix = self.scene.planes, 0, "translucent " * translucent
        blockers = planes if self._shadows else ()
        shared = self._shared | view | self.space.blockers(blockers)
        for batch in self._batches:
            batch.draw(prefix + batch.program, shared | {"u_first": first})
            first += batch.count
        for number, plane in enumerate(planes):
            own = self._planes[number] | self.space.checker(plane) | {"u_first": first + number}
            own |= uniforms.finish(as_material("material", plane.material))
            own |= self.space.blockers([other for other in blockers if other is not plane])
            self.device.fill(prefix + "plane", shared | own)

    def compose(self, view: Uniforms, sums: Handle, samples: int) -> None:
        """Lay summed samples over the backdrop."""
        floor = self._planes[-1] if self.scene.floor else {}
        surfaces = {"u_surfaces": sums, "u_samples": samples, "u_floor": bool(floor)}
        self.device.fill("compose", self._shared | view | floor | surfaces)

    def shapes_numbered(self, surfaces: Array) -> Array:
        """The scene's numbers for the shapes that are these surfaces, or -1. 0 is a miss."""
        return np.concatenate([[-1], *self._numbers, [-1]]).take(surfaces, mode="clip")

    def _bake_probes(self, program: str, values: Uniforms) -> None:
        self.device.program(program, values)
        for batch in self._batches:
            batch.bake(program)
