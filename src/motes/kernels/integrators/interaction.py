"""Surface interactions: what 16 rays hit, and what it is like there. All is in BVH space."""

from typing import NamedTuple

from motes.checks import Array
from motes.kernels.bvh.batch import DIRECTION, ORIGIN, T_MAX, hits_at, vectors_at
from motes.kernels.bvh.layout import ROUNDING
from motes.kernels.jit import GENERAL, device
from motes.kernels.packed_scene import FIRST_PLANE, NOTHING, PackedScene
from motes.kernels.shapes.capsule import slot_piece
from motes.kernels.shapes.general import has_capsules
from motes.kernels.shapes.plane import plane_albedo
from motes.kernels.shapes.sphere import slot_sphere
from motes.kernels.simd.lanes import (
    Floats,
    Ints,
    Mask,
    Vec3,
    floats,
    fma,
    ints,
    maximum,
    minimum,
    vec3,
    where,
)
from motes.kernels.simd.memory import by_row, element, load
from motes.kernels.simd.reductions import any_of, bits, first_bit, lane_of
from motes.kernels.simd.vectors import decode_srgb, dot, largest, normalize, splat


class MaterialLanes(NamedTuple):
    """The fields of each lane's `Material`."""

    diffuse: Floats
    specular: Floats
    shininess: Floats
    reflectance: Floats
    metal: Mask
    flat: Mask


class SurfaceInteraction(NamedTuple):
    surface: Ints
    point: Vec3  # just clear of the surface
    normal: Vec3  # on the side that the ray came from
    albedo: Vec3  # linear
    material: MaterialLanes
    along: Floats  # a capsule, from 0 at its start to 1 at its end


@device
def surface_interaction(
    scene: PackedScene, batch: Array, at: int, t_min: Floats
) -> SurfaceInteraction:
    """The hits of 16 rays, which had come `t_min` before their origins."""
    origin, direction = vectors_at(batch, ORIGIN + at), vectors_at(batch, DIRECTION + at)
    distance, surface = load(batch, T_MAX + at), hits_at(batch, at)

    # Each distinct shape among the lanes is looked up once.
    center, radius, srgb = vec3(0, 0, 0), floats(1), vec3(0, 0, 0)
    material, along = ints(0), floats(0)
    length, waiting = floats(0), bits(surface >= 0)
    while waiting:
        slot = lane_of(surface, first_bit(waiting))
        same, row = surface == slot, element(scene.bvh.rows, slot)
        its_center, its_radius = slot_sphere(scene.bvh.leaves, slot)
        if GENERAL and has_capsules(scene.bvh):
            # At a hit, a capsule is the sphere about the nearest point of its axis.
            piece = slot_piece(scene.bvh, slot)
            level = dot(fma(direction, distance, origin - its_center), piece.axis)
            level = minimum(maximum(level, piece.start), piece.end)
            its_center = fma(piece.axis, level, its_center)
            along = where(same, level - piece.start, along)
            length = where(same, piece.end - piece.start, length)
        center, radius = where(same, its_center, center), where(same, its_radius, radius)
        srgb = where(same, splat(scene.colors[min(row, len(scene.colors) - 1)]), srgb)
        its_material = by_row(scene.material_ids, row)
        material = where(same, its_material, material)
        waiting &= ~bits(same)

    # The point goes back onto the surface, so that its error does not grow with the distance.
    normal = normalize(fma(direction, distance, origin - center))
    point = fma(normal, radius, center)
    magnitude = largest(abs(center)) + 2.0 * radius
    if GENERAL and has_capsules(scene.bvh):  # a piece rounds as its centre and length do
        magnitude, along = 2.0 * magnitude + minimum(length, 1.0), along / maximum(length, 1e-30)
    albedo = decode_srgb(srgb) if any_of(surface >= 0) else srgb

    for number in range(len(scene.planes)):
        plane, same = scene.planes[number], surface == FIRST_PLANE - number
        if any_of(same):
            near = fma(direction, distance, origin)
            on = fma(splat(plane.normal), plane.height - dot(near, splat(plane.normal)), near)
            point, normal = where(same, on, point), where(same, splat(plane.normal), normal)
            magnitude = where(same, 2.0 * largest(abs(on)) + 1e-3, magnitude)
            albedo = where(same, plane_albedo(plane, on, t_min + distance), albedo)
            material = where(same, plane.material, material)

    normal = where(dot(normal, direction) > 0.0, -normal, normal)
    point = fma(normal, ROUNDING * magnitude, point)
    materials = _materials(scene.materials, material)
    return SurfaceInteraction(surface, point, normal, albedo, materials, along)


@device
def own_shape(hit: SurfaceInteraction) -> Ints:
    """What shadow rays pass through. A flat shape has no dark side, nor a shadow on itself."""
    return where(hit.material.flat & (hit.surface >= 0), hit.surface, NOTHING)


@device
def _materials(materials: Array, ids: Ints) -> MaterialLanes:
    diffuse = specular = shininess = reflectance = floats(0)
    metal = flat = ids < 0
    waiting = bits(ids >= 0)
    while waiting:
        number = lane_of(ids, first_bit(waiting))
        material, same = materials[number], ids == number
        diffuse = where(same, material.diffuse, diffuse)
        specular = where(same, material.specular, specular)
        shininess = where(same, material.shininess, shininess)
        reflectance = where(same, material.reflectance, reflectance)
        metal, flat = metal | (same & material.metal), flat | (same & material.flat)
        waiting &= ~bits(same)
    return MaterialLanes(diffuse, specular, shininess, reflectance, metal, flat)
