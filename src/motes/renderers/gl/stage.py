"""A scene on the graphics card: uploaded once, then relit and drawn as often as is wanted."""

import numpy as np

from motes.checks import Array
from motes.renderers.density import DensityGrid
from motes.renderers.gl import uniforms
from motes.renderers.gl.device import Device, Handle
from motes.renderers.gl.uniforms import ShaderSpace, Uniforms
from motes.renderers.prepared import PreparedScene
from motes.scene import Floor, Plane, Scene, Spheres, model
from motes.scene.materials import as_material
from motes.threads import spans

_BATCH = 2**20  # spheres to a draw call; a driver gives up on a call that runs for seconds


class Batch:
    """Spheres of one material, with the buffers that the shadow passes fill."""

    def __init__(self, device: Device, world: ShaderSpace, spheres: Spheres, rows: Array) -> None:
        self.count = len(rows)
        self.finish = uniforms.finish(spheres._palette[spheres._material_ids[rows[0]]])
        centers = device.buffer(world.place(spheres.centers[rows]).astype(np.float32))
        radii = device.buffer(world.length(spheres.radii[rows]).astype(np.float32))
        self.shadows = device.buffer(np.zeros((self.count, 4), np.uint32))
        self.occlusion = device.buffer(np.zeros(self.count, np.float32))
        self.points = (centers, "3f", "a_center"), (radii, "f", "a_radius")
        self.impostors = device.vertices(
            "sphere",
            (centers, "3f/i", "a_center"),
            (radii, "f/i", "a_radius"),
            (device.buffer(spheres.colors[rows]), "3f/i", "a_color"),
            (self.shadows, "4u/i", "a_shadows"),
            (self.occlusion, "f/i", "a_occlusion"),
        )


class Stage:
    """Surfaces are numbered in the order drawn: the spheres as in `order`, then the planes."""

    def __init__(self, device: Device, prepared: PreparedScene, shadows: bool) -> None:
        scene, grid = prepared.scene, prepared.grid() if shadows else None
        self.device, self.grid, spheres = device, grid, scene.spheres
        self.world = ShaderSpace(*prepared.space)
        self.order = np.argsort(spheres._material_ids, kind="stable")
        changes = np.flatnonzero(np.diff(spheres._material_ids[self.order])) + 1
        self._batches = [
            Batch(device, self.world, spheres, rows[start:stop])
            for rows in np.split(self.order, changes)
            for start, stop in spans(len(rows), _BATCH)
        ]
        self._layout = (grid or DensityGrid.from_points([]))._layout
        self._volume = self.world.grid(self._layout)
        if grid is not None:
            self._volume["u_grid"] = device.volume(grid._values)
            device.program("occlusion", self._volume)
            for batch in self._batches:
                rays = device.vertices("occlusion", *batch.points)
                rays.transform(batch.occlusion, device.gl.POINTS)
            self._shadow_rays = [device.vertices("shadow", *each.points) for each in self._batches]

        size = model.PLANE_TEXELS * (len(scene.lights) // 4 + 1), model.PLANE_TEXELS
        count = len(scene.planes) + (scene.floor is not None)
        self._bakes = [device.target(device.texture(size, 4, "f1")) for _ in range(count)]
        self.relight(scene)

    def relight(self, scene: Scene) -> None:
        """March every shadow ray again, for the same scene with its lights moved."""
        self.scene, device = scene, self.device
        self._shared = self.world.lights(scene.lights) | self.world.camera(scene.camera)
        self._shared |= uniforms.look(scene) | {"u_linear": True}
        self._planes: list[Uniforms] = []
        planes: list[Plane | Floor] = [*scene.planes, *filter(None, [scene.floor])]
        for plane, bake in zip(planes, self._bakes, strict=True):
            frame = self.world.plane(plane, scene, self._layout)
            self._planes.append(frame | {"u_plane_shadows": bake.color_attachments[0]})
            bake.use()
            bake.clear()
            if self.grid is not None:
                device.fill("bake", self._shared | self._volume | frame)
        if self.grid is not None:
            device.program("shadow", self._shared | self._volume)
            for batch, rays in zip(self._batches, self._shadow_rays, strict=True):
                rays.transform(batch.shadows, device.gl.POINTS)

    def draw_surfaces(self, view: Uniforms) -> None:
        """Draw the spheres and planes in linear light, on a target with a depth buffer."""
        device, planes, first = self.device, self.scene.planes, 0
        blockers = planes if self.grid else ()
        device.program("sphere", self._shared | view | self.world.blockers(blockers))
        for batch in self._batches:
            device.program("sphere", batch.finish | {"u_first": first})
            batch.impostors.render(device.gl.TRIANGLE_STRIP, 4, instances=batch.count)
            first += batch.count
        for number, plane in enumerate(planes):
            own = self._planes[number] | self.world.checker(plane) | {"u_first": first + number}
            own |= uniforms.finish(as_material("material", plane.material))
            own |= self.world.blockers([other for other in blockers if other is not plane])
            device.fill("plane", self._shared | view | own)

    def compose(self, view: Uniforms, sums: Handle, samples: int) -> None:
        """Lay summed samples over the backdrop."""
        floor = self._planes[-1] if self.scene.floor else {}
        surfaces = {"u_surfaces": sums, "u_samples": samples, "u_floor": bool(floor)}
        self.device.fill("compose", self._shared | view | floor | surfaces)
