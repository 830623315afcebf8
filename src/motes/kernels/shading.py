"""The light model, on 16 hits at once. `motes.reference.shading` is its specification."""

from typing import NamedTuple

import numpy as np

from motes.checks import Array
from motes.kernels.integrators.volume import plane_visibility, visibility
from motes.kernels.interaction import Hit, count_and_cull, plane_distance
from motes.kernels.jit import device
from motes.kernels.packed_scene import (
    FLOOR_SHADE,
    LOST_SUM,
    NOTHING,
    OCCLUSION_RAYS,
    OFF,
    SHADOW_RAYS,
    SOFT,
    VOLUME,
    Record,
    Stage,
)
from motes.kernels.shadow_queue import Queue, Ray, Target, add_color, enqueue
from motes.kernels.simd.lanes import (
    Floats,
    Mask,
    Vec3,
    floats,
    fma,
    ints,
    maximum,
    sqrt,
    vec3,
    where,
)
from motes.kernels.simd.reductions import any_of
from motes.kernels.simd.vectors import across, dot, luminance, power, reflect, splat
from motes.scene.model import AMBIENT_KEPT, AMBIENT_RIM, FLOOR_OCCLUSION, FLOOR_SHADOW


class Job(NamedTuple):
    """Where one thread's results go."""

    film: Array
    counts: Array
    queue: Queue


class Sample(NamedTuple):
    """One sample of a 4 x 4 block of the film, with each lane's point (u, v) on the unit disc."""

    row: int
    column: int
    u: Floats
    v: Floats


@device
def shade(
    stage: Stage, job: Job, sample: Sample, hit: Hit, direction: Vec3, throughput: Vec3
) -> tuple[Vec3, Vec3]:
    """The unshadowed light that hits send to the film, and the weight of their reflections."""
    finish, rules, active = hit.finish, stage.rules, hit.surface != NOTHING
    facing = -dot(hit.normal, direction)
    edge = 1.0 - facing
    grazing = where(finish.reflectance > 0.0, (edge * edge) * (edge * edge) * edge, 0.0)  # Schlick
    tint = where(finish.metal, hit.albedo, 1.0)
    fresnel = fma(1.0 - finish.reflectance * tint, grazing, finish.reflectance * tint)

    # In full light, a flat surface is exactly its colour.
    exposure = where(finish.flat, 1.0 / ((rules.ambient + rules.light_power) or 1.0), 1.0)
    unreflected = (1.0 - finish.reflectance) * (1.0 - grazing)
    diffuse = throughput * hit.albedo * (unreflected * finish.diffuse * exposure)
    specular = throughput * tint * finish.specular
    mirrored = reflect(direction, hit.normal)
    ignored = where(finish.flat & (hit.surface >= 0), hit.surface, -1)
    target = (sample.row, LOST_SUM, sample.column)

    total = diffuse * (rules.ambient * where(finish.flat, 1.0, 1.0 - AMBIENT_RIM * edge))
    loss = total * (1 - AMBIENT_KEPT)
    if rules.shadows == SOFT:
        ray = _occlusion_ray(stage, sample, hit.point, hit.normal)
        _cast(stage, job, target, OCCLUSION_RAYS, ray, loss, active, _planes_block(stage, -1, ray))
    elif rules.shadows == VOLUME:
        hidden = 1.0 - visibility(stage, hit, len(stage.lights))
        add_color(job.film, target, where(active, loss * hidden, 0.0))

    for number in range(len(stage.lights)):
        light = stage.lights[number]
        towards, reach, radiance = _illumination(light, hit.point)
        cosine = where(finish.flat, 1.0, dot(hit.normal, towards))
        lit = active & (cosine > 0.0)
        if not any_of(lit):
            continue
        highlight = power(dot(mirrored, towards), finish.shininess)
        direct = where(lit, radiance * fma(diffuse, cosine, specular * highlight), 0.0)
        total += direct
        if rules.shadows == OFF:
            continue
        ray = _shadow_ray(stage, sample, light, Ray(hit.point, towards, reach, ignored))
        blocked = _planes_block(stage, number, ray)
        if rules.shadows == VOLUME:
            hidden = where(blocked, 1.0, 1.0 - visibility(stage, hit, number))
            add_color(job.film, target, where(lit, direct * hidden, 0.0))
        else:
            _cast(stage, job, target, SHADOW_RAYS, ray, direct, lit, blocked)
    return where(active, total, 0.0), fresnel


@device
def shade_floor(
    stage: Stage, job: Job, sample: Sample, origin: Vec3, direction: Vec3, active: Mask
) -> None:
    """Add the share of the background that the floor's shadow takes from these camera rays."""
    floor, rules = stage.floors[0], stage.rules
    normal, distance = splat(floor.normal), plane_distance(floor, origin, direction)
    seen = active & (distance < np.inf) & (dot(direction, normal) < 0.0)
    if not any_of(seen):
        return
    point = fma(direction, where(seen, distance, 0.0), origin)
    target, never = (sample.row, FLOOR_SHADE, sample.column), seen & False

    # Ambient light is the channel after the last light.
    for number in range(len(stage.lights) + (rules.shadows >= SOFT)):
        if number < len(stage.lights):
            towards, reach, radiance = _illumination(stage.lights[number], point)
            ray = Ray(point, towards, reach, ints(-1))
            kind, ray = SHADOW_RAYS, _shadow_ray(stage, sample, stage.lights[number], ray)
            lit = seen & (dot(towards, normal) > 0.0)
            share = luminance(radiance) * (FLOOR_SHADOW / (rules.light_power or 1.0))
        else:
            kind, ray = OCCLUSION_RAYS, _occlusion_ray(stage, sample, point, normal)
            lit, share = seen, floats(FLOOR_OCCLUSION)
        if rules.shadows == VOLUME:
            share *= 1.0 - plane_visibility(stage, floor, len(stage.planes), number, point)
            add_color(job.film, target, vec3(where(lit, share, 0.0), 0, 0))
        else:
            _cast(stage, job, target, kind, ray, vec3(share, 0, 0), lit, never)


@device
def _illumination(light: Record, point: Vec3) -> tuple[Vec3, Floats, Vec3]:
    """The direction and distance to a light, and its colour on arrival."""
    if light.distant:
        return splat(light.place), floats(1e30), splat(light.radiance)
    offset = splat(light.place) - point
    squared = maximum(dot(offset, offset), 1e-30)
    reach = sqrt(squared)
    dimmed = splat(light.radiance) * (1.0 / fma(squared, light.dimming, 1.0))
    return offset * (1.0 / reach), reach, dimmed


@device
def _shadow_ray(stage: Stage, sample: Sample, light: Record, central: Ray) -> Ray:
    """The ray to the light's centre, or when soft, one to somewhere on its disc."""
    if stage.rules.shadows != SOFT:
        return central
    spread = floats(light.size) if light.distant else light.size / central.reach
    aim = fma(across(central.direction, sample.u, sample.v), spread, central.direction)
    stretch = sqrt(dot(aim, aim))
    return Ray(central.origin, aim * (1.0 / stretch), central.reach * stretch, central.ignored)


@device
def _occlusion_ray(stage: Stage, sample: Sample, point: Vec3, normal: Vec3) -> Ray:
    """A cosine-weighted direction: the disc's point, lifted onto the hemisphere."""
    height = sqrt(maximum(1.0 - sample.u * sample.u - sample.v * sample.v, 1e-6))
    direction = fma(normal, height, across(normal, sample.u, sample.v))
    return Ray(point, direction, floats(stage.rules.occlusion_reach), ints(-1))


@device
def _planes_block(stage: Stage, light: int, ray: Ray) -> Mask:
    """Test the planes that may stand before a light, or with -1, all of them."""
    blocked = ray.reach < 0.0
    for number in range(len(stage.planes)):
        if light < 0 or stage.may_block[light, number]:
            blocked |= plane_distance(stage.planes[number], ray.origin, ray.direction) < ray.reach
    return blocked


@device
def _cast(
    stage: Stage,
    job: Job,
    target: Target,
    kind: int,
    ray: Ray,
    loss: Vec3,
    active: Mask,
    blocked: Mask,
) -> None:
    bounded = count_and_cull(stage.tree, job.counts, kind, ray.origin, ray.direction, active)
    enqueue(stage.tree, job.queue, job.film, target, ray, loss, bounded, active & blocked)
