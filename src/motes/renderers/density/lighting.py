"""What `shadows="volume"` takes from the grid: light for spheres, capsules and planes.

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
from motes.scene import Camera, Light, Scene, Segments, Spheres, model
from motes.scene.geometry import tangents, unit

_LONGEST_SHADOW = 4.0  # in radii of the grid; a plane's texture follows a shadow no further
# A probe on a long tube ignores this many cells of it. Binned as a point, that much is as dense
# as the tube itself.
_OWN_LENGTH = 1.7


class LightProbes(NamedTuple):
    """Points where light is baked, and the cross-section of its own shape that each ignores."""

    points: Array
    own: Array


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
    return _light_probes(grid, scene, *sphere_probes(grid.layout, spheres), threads)


def light_segments(
    grid: ExtinctionGrid, scene: Scene, segments: Segments, threads: int | None = None
) -> Array:
    """The same at the probes of each segment in turn, from its start to its end."""
    return _light_probes(grid, scene, *segment_probes(grid.layout, segments), threads)


def sphere_probes(layout: GridLayout, spheres: Spheres) -> LightProbes:
    return LightProbes(spheres.centers, layout.cross_section(spheres.radii) * spheres.opacity)


def segment_probes(layout: GridLayout, segments: Segments) -> LightProbes:
    owners, shares = probe_places(probe_counts(layout, segments))
    starts, ends = segments.starts[owners], segments.ends[owners]
    near = np.minimum(_lengths(layout, segments), _OWN_LENGTH)
    own = layout.cross_section(segments.radii) + near * layout.tube_cross_section(segments.radii)
    own = np.minimum(own, model.MAX_CROSS_SECTION) * segments.opacity
    return LightProbes(starts + shares[:, None] * (ends - starts), own[owners])


def probe_counts(layout: GridLayout, segments: Segments) -> Array:
    """At how many evenly spaced points each segment is lit. Light is interpolated between them."""
    gaps = np.ceil(_lengths(layout, segments) / model.PROBE_SPACING)
    return np.asarray((gaps + 1).clip(2, model.MAX_SEGMENT_PROBES).astype(np.int32))


def probe_places(counts: Array) -> tuple[Array, Array]:
    """Each probe's segment, and how far along that it lies, from 0 to 1."""
    owners = np.repeat(np.arange(len(counts)), counts)
    firsts = np.cumsum(counts) - counts
    return owners, (np.arange(len(owners)) - firsts[owners]) / (counts[owners] - 1)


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


def _light_probes(
    grid: ExtinctionGrid, scene: Scene, points: Array, own: Array, threads: int | None
) -> Array:
    layout = grid.layout
    cones = [_cone_to(light, layout, model.SPHERE_LIGHT_RAYS, True) for light in scene.lights]
    t_max = layout.occlusion_distance / layout.cell
    cones.append(RayCone((0.0, 0.0, 1.0), False, -1.0, model.SPHERE_AMBIENT_RAYS, True, t_max))
    light = grid.transmittance(cones, points, own, threads)
    light[:, -1] = np.minimum(light[:, -1] / model.OPEN_SKY, 1)
    return light


def _lengths(layout: GridLayout, segments: Segments) -> Array:
    """In cells."""
    runs = np.subtract(segments.ends, segments.starts, dtype=np.float64)
    return np.asarray(np.linalg.norm(runs, axis=1) / layout.cell)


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
