"""What 16 rays hit, and what it is like there."""

from typing import NamedTuple

import numpy as np

from motes.checks import Array
from motes.kernels.bvh.batch import DIRECTION, ORIGIN, REACH, as_set, put_rays, slots_at, vectors_at
from motes.kernels.bvh.layout import ROUNDING, Tree, meets_bound, slot_sphere
from motes.kernels.jit import device
from motes.kernels.packed_scene import CULLED, FIRST_PLANE, NOTHING, Record, Stage
from motes.kernels.simd.lanes import Floats, Ints, Mask, Vec3, floats, floor, fma, ints, vec3, where
from motes.kernels.simd.memory import element, load
from motes.kernels.simd.reductions import any_of, bits, count_bits, first_bit, lane_of
from motes.kernels.simd.vectors import decode_srgb, dot, largest, normalize, splat


class Finish(NamedTuple):
    diffuse: Floats
    specular: Floats
    shininess: Floats
    reflectance: Floats
    metal: Mask
    flat: Mask


class Hit(NamedTuple):
    surface: Ints
    point: Vec3  # just clear of the surface
    normal: Vec3  # on the side that the ray came from
    albedo: Vec3
    finish: Finish


@device
def plane_distance(plane: Record, origin: Vec3, direction: Vec3) -> Floats:
    normal = splat(plane.normal)
    distance = (plane.height - dot(origin, normal)) / dot(direction, normal)
    return where((distance > 0.0) & (distance < 1e18), distance, np.inf)


@device
def count_and_cull(
    tree: Tree, counts: Array, kind: int, origin: Vec3, direction: Vec3, active: Mask
) -> Mask:
    """Count rays of a kind, and return those that can hit a sphere at all."""
    bounded = active & meets_bound(tree, origin, direction)
    counts[kind] += count_bits(bits(active))
    counts[CULLED] += count_bits(bits(active & ~bounded))
    return bounded


@device
def aim(
    stage: Stage,
    counts: Array,
    kind: int,
    batch: Array,
    at: int,
    rays: tuple[Vec3, Vec3],
    active: Mask,
) -> int:
    """Put 16 rays in a batch, each with the nearest plane as its hit so far.

    Returns the set of those that `find_closest` must search for.
    """
    origin, direction = rays
    distance, surface = floats(np.inf), ints(NOTHING)
    for number in range(len(stage.planes)):
        found = plane_distance(stage.planes[number], origin, direction)
        nearer = active & (found < distance)
        distance = where(nearer, found, distance)
        surface = where(nearer, FIRST_PLANE - number, surface)
    put_rays(batch, at, origin, direction, distance, surface)
    return int(as_set(count_and_cull(stage.tree, counts, kind, origin, direction, active), at))


@device
def describe(stage: Stage, batch: Array, at: int, lead: Floats) -> Hit:
    """The hits of 16 rays, which had come `lead` before their origins."""
    origin, direction = vectors_at(batch, ORIGIN + at), vectors_at(batch, DIRECTION + at)
    distance, surface = load(batch, REACH + at), slots_at(batch, at)

    # Each distinct sphere among the lanes is looked up once.
    center, radius, srgb = vec3(0, 0, 0), floats(1), vec3(0, 0, 0)
    material = ints(0)
    waiting = bits(surface >= 0)
    while waiting:
        slot = lane_of(surface, first_bit(waiting))
        same, row = surface == slot, element(stage.tree.rows, slot)
        its_center, its_radius = slot_sphere(stage.tree, slot)
        center, radius = where(same, its_center, center), where(same, its_radius, radius)
        srgb = where(same, splat(stage.colors[min(row, len(stage.colors) - 1)]), srgb)
        its_material = element(stage.material_ids, min(row, len(stage.material_ids) - 1))
        material = where(same, its_material, material)
        waiting &= ~bits(same)

    # The point goes back onto the surface, so that its error does not grow with the distance.
    normal = normalize(fma(direction, distance, origin - center))
    point = fma(normal, radius, center)
    magnitude = largest(abs(center)) + 2.0 * radius
    albedo = decode_srgb(srgb) if any_of(surface >= 0) else srgb

    for number in range(len(stage.planes)):
        plane, same = stage.planes[number], surface == FIRST_PLANE - number
        if any_of(same):
            near = fma(direction, distance, origin)
            on = fma(splat(plane.normal), plane.height - dot(near, splat(plane.normal)), near)
            point, normal = where(same, on, point), where(same, splat(plane.normal), normal)
            magnitude = where(same, 2.0 * largest(abs(on)) + 1e-3, magnitude)
            albedo = where(same, _checker(plane, on, lead + distance), albedo)
            material = where(same, plane.material, material)

    normal = where(dot(normal, direction) > 0.0, -normal, normal)
    point = fma(normal, ROUNDING * magnitude, point)
    return Hit(surface, point, normal, albedo, _finish(stage.materials, material))


@device
def _checker(plane: Record, point: Vec3, distance: Floats) -> Vec3:
    squares = floor(dot(point, splat(plane.squares[0])) - plane.phase[0]) + floor(
        dot(point, splat(plane.squares[1])) - plane.phase[1]
    )
    far = distance * plane.fade
    odd = 0.5 + (squares - 2.0 * floor(squares * 0.5) - 0.5) / (1.0 + (far * far) * (far * far))
    return fma(splat(plane.checker) - splat(plane.color), odd, splat(plane.color))


@device
def _finish(materials: Array, ids: Ints) -> Finish:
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
    return Finish(diffuse, specular, shininess, reflectance, metal, flat)


@device
def sky_color(sky: Record, direction: Vec3) -> Vec3:
    height = dot(direction, splat(sky.up))
    pole = where(height > 0.0, splat(sky.zenith), splat(sky.ground))
    level = 1.0 - abs(height)
    return fma(splat(sky.horizon) - pole, level * level * level, pole)
