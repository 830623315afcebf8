"""What `shadows="volume"` takes from the grid: light for shapes and planes.

Nothing here reads a scene's own shapes, which may be only a part of those in the grid.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from motes.checks import Array, Vector
from motes.kernels.density.march import RayCone
from motes.renderers.density.grid import ExtinctionGrid
from motes.renderers.grid_layout import GridLayout
from motes.renderers.primitives import LightProbes
from motes.renderers.primitives.spheres import sphere_probes
from motes.scene import Camera, Light, Scene, Spheres, model
from motes.scene.geometry import tangents, unit

_LONGEST_SHADOW = 4.0  # in radii of the grid; a plane's texture follows a shadow no further


class PlaneLight(NamedTuple):
    """Light on an endless plane. With p = axes @ (x - origin), the point x is in the texture at
    (u, v) = 0.5 + 0.5 * p / sqrt(1 + p * p). The outermost texels are exactly 1.
    """

    texture: Array  # float32 (S, S, lights + 1), indexed [v, u]; channels as for `light_spheres`
    origin: Array
    axes: Array


def light_spheres(
    grid: ExtinctionGrid, scene: Scene, spheres: Spheres, threads: int | None = None
) -> Array:
    """Each sphere's visibility of each light, then its openness to the sky: (K, lights + 1)."""
    return light_probes(grid, scene, sphere_probes(grid.layout, spheres), threads)


def light_probes(
    grid: ExtinctionGrid, scene: Scene, probes: LightProbes, threads: int | None
) -> Array:
    """Each probe's visibility of each light, then its openness to the sky."""
    layout = grid.layout
    cones = [_cone_to(light, layout, model.SPHERE_LIGHT_RAYS, True) for light in scene.lights]
    t_max = layout.occlusion_distance / layout.cell
    cones.append(RayCone((0.0, 0.0, 1.0), False, -1.0, model.SPHERE_AMBIENT_RAYS, True, t_max))
    light = grid.transmittance(cones, *probes, threads)
    light[:, -1] = np.minimum(light[:, -1] / model.OPEN_SKY, 1)
    return light


def light_plane(
    grid: ExtinctionGrid, scene: Scene, point: Vector, normal: Vector, threads: int | None = None
) -> PlaneLight:
    """Baked light for the side of a plane that the camera sees."""
    layout, side = grid.layout, seen_side(scene.camera, point, normal)
    origin, axes = frame_shadows(layout, scene.lights, point, side)
    warped = (np.arange(model.PLANE_TEXELS) + 0.5) * (2 / model.PLANE_TEXELS) - 1
    places = np.stack(np.meshgrid(*[warped / np.sqrt(1 - warped**2)] * 2), axis=-1).reshape(-1, 2)
    points = origin + places @ axes / (axes[0] @ axes[0])

    cones = [_cone_to(light, layout, model.PLANE_RAYS, False) for light in scene.lights]
    t_max = layout.occlusion_distance / layout.cell
    cones.append(RayCone(_three(side), False, 0.0, model.PLANE_RAYS, t_max=t_max, lambert=True))
    shadow = 1 - grid.transmittance(cones, points, np.zeros(len(points)), threads)
    shadow[:, :-1] *= [_towards(light, origin) @ side > 0 for light in scene.lights]

    near, far = model.PLANE_FADE
    fade = ((far - np.linalg.norm(places, axis=1, keepdims=True)) / (far - near)).clip(0, 1)
    texture = (1 - shadow * fade**2 * (3 - 2 * fade)).astype(np.float32)
    return PlaneLight(texture.reshape(model.PLANE_TEXELS, model.PLANE_TEXELS, -1), origin, axes)


def seen_side(camera: Camera, point: Vector, normal: Vector) -> Array:
    """A plane's unit normal, turned against the camera's rays."""
    parallel = camera.projection == "orthographic"
    backwards = np.subtract(camera.position, camera.look_at if parallel else point)
    return unit(normal) * (1 if backwards @ unit(normal) >= 0 else -1)


def frame_shadows(
    layout: GridLayout, lights: Sequence[Light], point: Vector, side: Array
) -> tuple[Array, Array]:
    """The origin and axes that put a plane's texels under the cloud and in its shadows."""
    half = layout.cell * (np.array(layout.shape) - 1) / 2
    middle, radius = layout.origin + half, math.hypot(*half)
    height = float((middle - point) @ side)
    offsets = [np.zeros(3)]
    for light in lights:
        towards = _towards(light, middle)
        if (rise := float(towards @ side)) > 0:
            along = towards - rise * side
            most = _LONGEST_SHADOW * radius / max(math.hypot(*along), 1e-100)
            offsets.append(-along * min(max(height, 0) / max(rise, 1e-100), most))
    center = np.mean(offsets, axis=0)
    extent = radius + np.linalg.norm(offsets - center, axis=1).max()
    return middle - height * side + center, np.array(tangents(side)) / extent


def _cone_to(light: Light, layout: GridLayout, rays: int, shading: bool) -> RayCone:
    rays = rays if light.size else 1
    if light.position is None:
        spread = math.cos(math.radians(light.size))
        return RayCone(_three(unit(light.direction)), False, spread, rays, shading)
    position = layout.to_cells(np.array(light.position))
    return RayCone(_three(position), True, min(light.size / layout.cell, 1e9), rays, shading)


def _towards(light: Light, point: Array) -> Array:
    return np.array(light.direction) if light.position is None else light.position - point


def _three(vector: Array) -> Vector:
    x, y, z = vector.tolist()
    return x, y, z
