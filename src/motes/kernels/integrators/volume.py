"""The integrator for `shadows="volume"`. It traces camera rays alone.

Shadows are the transmittance that `motes.renderers.density` has baked for shapes and planes, and
a reflection sees only the surroundings.
"""

import numpy as np

from motes.checks import Array
from motes.kernels.bvh.batch import DIRECTION, hits_at, vectors_at
from motes.kernels.camera import camera_t_min
from motes.kernels.film.sums import (
    FLOOR_SHADE,
    LIGHT_SUM,
    LOST_SUM,
    Pass,
    Tile,
    add_color,
    add_to,
    tile_at,
    to_trace,
)
from motes.kernels.integrators.blending import CAMERA_BATCH_SIZE
from motes.kernels.integrators.interaction import SurfaceInteraction, surface_interaction
from motes.kernels.integrators.shading import (
    ambient_light,
    direct_light,
    floor_point,
    floor_share,
    kept_ambient,
    lobes_at,
)
from motes.kernels.integrators.tracing import (
    SAMPLES_PER_BATCH,
    planes_occlude,
    record_camera_hits,
    sample_rays,
    skip_if_vacant,
    trace_camera_rays,
)
from motes.kernels.jit import GENERAL, device, kernel, routine
from motes.kernels.lights import illumination, sky_color
from motes.kernels.packed_scene import FIRST_PLANE, NOTHING, PackedScene, Record
from motes.kernels.simd.lanes import (
    WIDTH,
    Floats,
    Ints,
    Mask,
    Vec3,
    floats,
    floor,
    fma,
    ints,
    maximum,
    minimum,
    sqrt,
    vec3,
    where,
)
from motes.kernels.simd.memory import TILE, gather, scratch
from motes.kernels.simd.reductions import any_of
from motes.kernels.simd.vectors import dot, largest, mix, normalize, splat
from motes.scene.model import FLOOR_OCCLUSION, MIN_THROUGHPUT, PLANE_TEXELS


@kernel
def integrate_volume(
    scene: PackedScene,
    work: Pass,
    rows: tuple[int, int],
    film: Array,
    counts: Array,
    abandoned: Array,
) -> None:
    """Add a pass's samples to these rows of the film, unless `abandoned[0]` is set meanwhile."""
    batch = scratch(CAMERA_BATCH_SIZE, np.float32)
    for column in range(0, work.width, TILE):
        for row in range(rows[0], rows[1], TILE):
            tile = tile_at(work, row, column)
            if work.floor and work.start == 0:
                _shade_floor(
                    scene, film, tile, sample_rays(scene, tile, 0), to_trace(work, tile, 0)
                )
            if work.floor or skip_if_vacant(scene, work, counts, tile):
                continue
            for first in range(work.start, work.stop, SAMPLES_PER_BATCH):
                if abandoned[0]:
                    return
                stop = trace_camera_rays(scene, work, counts, batch, tile, first)
                for sample in range(first, stop):
                    at = (sample - first) * WIDTH
                    if any_of(hits_at(batch, at) != NOTHING):
                        _shade(scene, film, tile, sample, batch, at)


@device
def _shade(scene: PackedScene, film: Array, tile: Tile, sample: int, batch: Array, at: int) -> None:
    direction, target = vectors_at(batch, DIRECTION + at), (tile.row, LOST_SUM, tile.column)
    t_min = camera_t_min(scene.camera[0], direction)
    hit = surface_interaction(scene, batch, at, t_min)
    covered = record_camera_hits(scene, film, tile, sample, batch, at, hit, t_min)
    lobes = lobes_at(scene.params, hit, direction, vec3(covered, covered, covered))
    active = hit.surface != NOTHING

    total = where(active, ambient_light(scene.params, hit, lobes), 0.0)
    hidden = (1.0 - _transmittance(scene, hit, len(scene.lights))) * scene.params.occlusion_depth
    loss = total * (1.0 - kept_ambient(scene.params, hit.albedo))
    add_color(film, target, where(active, loss * hidden, 0.0))
    total += where(active, lobes.unshaded, 0.0)
    for number in range(len(scene.lights)):
        towards, distance, radiance = illumination(scene.lights[number], hit.point)
        direct, lit = direct_light(hit, lobes, towards, radiance)
        if any_of(lit):
            total += direct
            occluded = planes_occlude(scene, number, hit.point, towards, distance)
            hidden = where(occluded, 1.0, 1.0 - _transmittance(scene, hit, number))
            add_color(film, target, where(lit, direct * (hidden * scene.params.shadow_depth), 0.0))

    mirrors = active & (largest(lobes.fresnel) >= MIN_THROUGHPUT)
    if scene.params.bounces and any_of(mirrors):
        sky = sky_color(scene.surroundings[0], normalize(lobes.mirrored))
        total += where(mirrors, lobes.fresnel * sky * covered, 0.0)
    add_color(film, (tile.row, LIGHT_SUM, tile.column), total)


@device
def _shade_floor(
    scene: PackedScene, film: Array, tile: Tile, rays: tuple[Vec3, Vec3], active: Mask
) -> None:
    floor = scene.floors[0]
    point, seen = floor_point(floor, rays[0], rays[1])
    seen &= active
    if not any_of(seen):
        return
    for channel in range(len(scene.lights) + 1):
        lit, share = seen, floats(FLOOR_OCCLUSION)
        if channel < len(scene.lights):
            towards, _, radiance = illumination(scene.lights[channel], point)
            lit &= dot(towards, splat(floor.normal)) > 0.0
            share = floor_share(scene.params, radiance)
        share *= 1.0 - _plane_transmittance(scene, floor, len(scene.planes), channel, point)
        add_to(film, (tile.row, FLOOR_SHADE, tile.column), where(lit, share, 0.0))


@routine
def _transmittance(scene: PackedScene, hit: SurfaceInteraction, channel: int) -> Floats:
    light, slot = scene.shape_light[channel], maximum(hit.surface, 0)
    if GENERAL and len(scene.probes) > 0:
        first, side = gather(scene.probes[0], slot), gather(scene.probes[1], slot)
        passed = _between_probes(light, first, side - 1, hit.probe)
    else:
        passed = gather(light, slot)
    for number in range(len(scene.planes)):
        on = hit.surface == FIRST_PLANE - number
        if any_of(on):
            baked = _plane_transmittance(scene, scene.planes[number], number, channel, hit.point)
            passed = where(on, baked, passed)
    return passed


@device
def _between_probes(light: Array, first: Ints, gaps: Ints, place: tuple[Floats, Floats]) -> Floats:
    """A shape's probes lie in a row, or in a triangle of ever shorter rows."""
    along, across = place[0] * gaps, place[1] * gaps
    column = minimum(ints(along), gaps)
    row = minimum(ints(across), gaps - column)
    before, after = _two_probes(light, first, gaps, row, column)
    right, up = along - column, across - row
    passed = mix(before, after, right)
    if any_of(up > 0.0):
        next_row = where(up > 0.0, minimum(row + 1, gaps), row)
        above, beyond = _two_probes(light, first, gaps, next_row, column)
        twist = (beyond - above) - (after - before)
        passed += up * (above - before) + maximum(right + up - 1.0, 0.0) * twist
    return passed


@device
def _two_probes(
    light: Array, first: Ints, gaps: Ints, row: Ints, column: Ints
) -> tuple[Floats, Floats]:
    start, last = first + (row * (2 * gaps + 3 - row) >> 1), gaps - row
    return gather(light, start + minimum(column, last)), gather(
        light, start + minimum(column + 1, last)
    )


@routine
def _plane_transmittance(
    scene: PackedScene, plane: Record, number: int, channel: int, point: Vec3
) -> Floats:
    texture, offset = scene.plane_light[number, channel], point - splat(plane.baked_origin)
    column, right = _texel(dot(offset, splat(plane.baked[0])))
    row, down = _texel(dot(offset, splat(plane.baked[1])))
    at = ints(row) * PLANE_TEXELS + ints(column)
    below = at + PLANE_TEXELS
    upper = mix(gather(texture, at), gather(texture, at + 1), right)
    return mix(upper, mix(gather(texture, below), gather(texture, below + 1), right), down)


@device
def _texel(place: Floats) -> tuple[Floats, Floats]:
    """The texel before a place on the endless plane, and how far on it is towards the next."""
    warped = (0.5 + 0.5 * place / sqrt(fma(place, place, 1.0))) * PLANE_TEXELS - 0.5
    clamped = minimum(maximum(warped, 0.0), PLANE_TEXELS - 1.001)  # which also clears a NaN
    return floor(clamped), clamped - floor(clamped)
