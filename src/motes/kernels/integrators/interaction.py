"""Surface interactions: what 16 rays hit, and what it is like there. All is in BVH space."""

from typing import NamedTuple

from motes.checks import Array
from motes.kernels.bvh.batch import DIRECTION, ORIGIN, T_MAX, hits_at, vectors_at
from motes.kernels.bvh.layout import ROUNDING
from motes.kernels.bvh.rounds import leaving
from motes.kernels.jit import GENERAL, device
from motes.kernels.packed_scene import FIRST_PLANE, PackedScene
from motes.kernels.shapes.kinds import surfaces_of
from motes.kernels.shapes.plane import plane_albedo
from motes.kernels.shapes.slots import ball, each_lane
from motes.kernels.simd.lanes import (
    Floats,
    Ints,
    Mask,
    Vec3,
    floats,
    fma,
    ints,
    minimum,
    vec3,
    where,
)
from motes.kernels.simd.memory import gather, gather_rows, load
from motes.kernels.simd.reductions import any_of, bits, first_bit, greatest, lane_of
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
    probe: tuple[Floats, Floats]  # where among its shape's light probes it lies


@device
def surface_interaction(
    scene: PackedScene, batch: Array, at: int, t_min: Floats
) -> SurfaceInteraction:
    """The hits of 16 rays, which had come `t_min` before their origins."""
    origin, direction = vectors_at(batch, ORIGIN + at), vectors_at(batch, DIRECTION + at)
    distance, surface = load(batch, T_MAX + at), hits_at(batch, at)

    center, radius, srgb, material = vec3(0, 0, 0), floats(1), vec3(0, 0, 0), ints(0)
    if any_of(surface >= 0):
        # Lanes with no shape borrow another's, for not every slot holds one.
        slot = where(surface >= 0, surface, greatest(surface))
        (center, radius), row = ball(scene.bvh, each_lane, slot), gather(scene.bvh.rows, slot)
        srgb = gather_rows(scene.colors, minimum(row, len(scene.colors) - 1))
        material = ints(scene.material_ids[0])
        if len(scene.material_ids) > 1:
            material = gather(scene.material_ids, row)

    # The point goes back onto the sphere, so that its error does not grow with the distance.
    normal = normalize(fma(direction, distance, origin - center))
    point = fma(normal, radius, center)
    magnitude = largest(abs(center)) + 2.0 * radius
    probe = floats(0), floats(0)
    if GENERAL and any_of(surface >= scene.bvh.sphere_slots):
        others = surface >= scene.bvh.sphere_slots
        its = surfaces_of(scene.bvh, surface, origin, direction, distance)
        point, normal = where(others, its.point, point), where(others, its.normal, normal)
        magnitude = where(others, 0.0, magnitude)  # their points are clear already
        srgb, probe = srgb + its.tint, (its.along, its.across)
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
    return SurfaceInteraction(surface, point, normal, albedo, materials, probe)


@device
def own_shape(hit: SurfaceInteraction) -> Ints:
    """The HIT of shadow rays. They pass through a flat shape, which has no dark side."""
    return where(hit.material.flat & (hit.surface >= 0), hit.surface, leaving(hit.surface))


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
