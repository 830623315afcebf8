"""The light model before shadows, on 16 hits at once. `motes.reference` is its specification."""

from typing import NamedTuple

import numpy as np

from motes.kernels.integrators.interaction import SurfaceInteraction
from motes.kernels.jit import device
from motes.kernels.lights import illumination, sky_color
from motes.kernels.packed_scene import BOUNCE, NOTHING, IntegratorParams, PackedScene, Record
from motes.kernels.shapes.plane import intersect_plane
from motes.kernels.simd.lanes import Floats, Mask, Vec3, fma, maximum, sqrt, vec3, where
from motes.kernels.simd.reductions import any_of
from motes.kernels.simd.vectors import dot, largest, luminance, power, reflect, splat
from motes.scene.model import AMBIENT_KEPT, BOUNCED_AMBIENT, FLOOR_SHADOW


class Lobes(NamedTuple):
    """How hits answer light. The colours hold the throughput of the path so far."""

    diffuse: Vec3
    unshaded: Vec3  # what shows under any light
    specular: Vec3  # the Phong highlight, about `mirrored`
    fresnel: Vec3  # the share that is mirrored, without the throughput
    mirrored: Vec3
    edge: Floats  # 0 head-on, and 1 at a silhouette


@device
def lobes_at(
    params: IntegratorParams, hit: SurfaceInteraction, direction: Vec3, throughput: Vec3
) -> Lobes:
    material, edge = hit.material, 1.0 + dot(hit.normal, direction)
    schlick = (edge * edge) * (edge * edge) * edge
    grazing = where(material.reflectance > 0.0, schlick, 0.0)
    tint = where(material.metal, hit.albedo, 1.0)
    fresnel = fma(1.0 - material.reflectance * tint, grazing, material.reflectance * tint)

    # In full light, a flat surface is exactly its colour.
    exposure = where(material.flat, 1.0 / ((params.ambient + params.light_power) or 1.0), 1.0)
    unreflected = (1.0 - material.reflectance) * (1.0 - grazing)
    color, scattered = throughput * hit.albedo, unreflected * material.diffuse
    share = params.unshaded * luminance(hit.albedo)
    diffuse, unshaded = color * (scattered * exposure * (1.0 - share)), color * (scattered * share)
    specular = throughput * tint * material.specular
    return Lobes(diffuse, unshaded, specular, fresnel, reflect(direction, hit.normal), edge)


@device
def ambient_light(params: IntegratorParams, hit: SurfaceInteraction, lobes: Lobes) -> Vec3:
    even = hit.material.flat | (params.shadows == BOUNCE)
    rim = where(even, 1.0, 1.0 - params.rim * lobes.edge)
    return lobes.diffuse * (params.ambient * rim)


@device
def kept_ambient(params: IntegratorParams, albedo: Vec3) -> Vec3:
    """The share of ambient light that no occlusion takes away."""
    bounced = albedo * (BOUNCED_AMBIENT / sqrt(maximum(largest(albedo), 1e-9)))
    return fma(bounced - AMBIENT_KEPT, params.interreflection, AMBIENT_KEPT)


@device
def direct_light(
    hit: SurfaceInteraction, lobes: Lobes, towards: Vec3, radiance: Vec3
) -> tuple[Vec3, Mask]:
    """What hits send on of one light, and which of them face it."""
    cosine = where(hit.material.flat, 1.0, dot(hit.normal, towards))
    lit = (hit.surface != NOTHING) & (cosine > 0.0)
    if not any_of(lit):
        return vec3(0, 0, 0), lit
    highlight = power(dot(lobes.mirrored, towards), hit.material.shininess)
    return where(lit, radiance * fma(lobes.diffuse, cosine, lobes.specular * highlight), 0.0), lit


@device
def unshadowed_light(scene: PackedScene, hit: SurfaceInteraction, direction: Vec3) -> Vec3:
    """What hits would send back along their rays if there were nothing else in the scene."""
    return unshadowed_parts(scene, hit, direction)[0]


@device
def unshadowed_parts(
    scene: PackedScene, hit: SurfaceInteraction, direction: Vec3
) -> tuple[Vec3, Floats]:
    """That, and the luminance of the lights' part in it."""
    lobes, direct = lobes_at(scene.params, hit, direction, vec3(1, 1, 1)), vec3(0, 0, 0)
    for number in range(len(scene.lights)):
        towards, _, radiance = illumination(scene.lights[number], hit.point)
        direct += direct_light(hit, lobes, towards, radiance)[0]
    total = ambient_light(scene.params, hit, lobes) + lobes.unshaded + direct
    if any_of(hit.material.reflectance > 0.0):
        total = fma(lobes.fresnel, sky_color(scene.surroundings[0], lobes.mirrored), total)
    return total, luminance(direct)


@device
def floor_point(floor: Record, origin: Vec3, direction: Vec3) -> tuple[Vec3, Mask]:
    """Where camera rays meet the floor, and which of them do so from above."""
    distance = intersect_plane(floor, origin, direction)
    seen = (distance < np.inf) & (dot(direction, splat(floor.normal)) < 0.0)
    return fma(direction, where(seen, distance, 0.0), origin), seen


@device
def floor_share(params: IntegratorParams, radiance: Vec3) -> Floats:
    """The share of the background that the floor loses where this light is occluded."""
    return luminance(radiance) * (FLOOR_SHADOW / (params.light_power or 1.0))
