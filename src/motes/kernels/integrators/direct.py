"""The tracer's main loop: expose a band of the film, block by block and sample by sample."""

import numpy as np

from motes.checks import Array
from motes.kernels.bvh.batch import BATCH, BATCH_SIZE, DIRECTION, REACH, slots_at, vectors_at
from motes.kernels.bvh.closest_hit import find_closest
from motes.kernels.interaction import aim, describe, sky_color
from motes.kernels.jit import device, kernel
from motes.kernels.packed_scene import (
    CAMERA_RAYS,
    COVER,
    DEPTH,
    LIGHT_SUM,
    MARGIN,
    NOTHING,
    PURITY,
    REFLECTION_RAYS,
    SOFT,
    SURFACE,
    VOLUME,
    Pass,
    Stage,
)
from motes.kernels.sampler import block_cells, camera_lead, camera_rays, disc_sample, to_trace
from motes.kernels.shading import Job, Sample, shade, shade_floor
from motes.kernels.shadow_queue import LOSSES_SIZE, TARGETS_SIZE, Queue, add_color, add_to, flush
from motes.kernels.simd.lanes import (
    WIDTH,
    Floats,
    Ints,
    Mask,
    Vec3,
    floats,
    ints,
    reinterpret,
    vec3,
    where,
)
from motes.kernels.simd.memory import BLOCK, load, load_block, scratch, store_block
from motes.kernels.simd.reductions import any_of, bits, first_bit, lane_of
from motes.kernels.simd.vectors import largest, normalize, reflect
from motes.scene.model import MIN_THROUGHPUT

_SAMPLES_A_WALK = BATCH // WIDTH


@kernel
def expose(
    stage: Stage,
    work: Pass,
    rows: tuple[int, int],
    film: Array,
    counts: Array,
    seen: Array,
    abandoned: Array,
) -> None:
    """Add a pass's samples to these rows of the film, unless `abandoned[0]` is set meanwhile.

    If `seen` is not empty, only survey: set it for the slot of each sphere that is hit first.
    """
    queue = Queue(
        scratch(BATCH_SIZE, np.float32),
        scratch(LOSSES_SIZE, np.float32),
        scratch(TARGETS_SIZE, np.int64),
    )
    queue.targets[-1] = 0
    job, batch = Job(film, counts, queue), scratch(BATCH_SIZE, np.float32)
    for row in range(rows[0], rows[1], BLOCK):
        for column in range(0, work.width, BLOCK):
            for first in range(work.start, work.stop, _SAMPLES_A_WALK):
                if abandoned[0]:
                    return
                numbers = first, min(first + _SAMPLES_A_WALK, work.stop)
                _expose_block(stage, work, job, batch, (row, column), numbers, seen)
    flush(stage.tree, queue, film)


@device
def _expose_block(
    stage: Stage,
    work: Pass,
    job: Job,
    batch: Array,
    corner: tuple[int, int],
    numbers: tuple[int, int],
    seen: Array,
) -> None:
    """Trace a few samples of 4 x 4 pixels. Their camera rays share one walk of the tree."""
    (row, column), (first, stop), stride = corner, numbers, stage.rules.floor_stride
    cell_columns, cell_rows = block_cells(row, column)
    x, y = cell_columns * work.block, cell_rows * work.block
    waiting = 0
    for number in range(first, stop):
        active = to_trace(work, cell_columns, cell_rows, number)
        rays, at = camera_rays(stage.camera[0], x, y, number), (number - first) * WIDTH
        waiting |= aim(stage, job.counts, CAMERA_RAYS, batch, at, rays, active)
        if len(stage.floors) and number % stride == 0 and not len(seen):
            sample = _sample(stage, row, column, x, y, number // stride)
            shade_floor(stage, job, sample, rays[0], rays[1], active)
    if waiting:
        find_closest(stage.tree, batch, waiting)

    for number in range(first, stop):
        at = (number - first) * WIDTH
        surface = slots_at(batch, at)
        if len(seen):
            _note_seen(seen, surface)
        elif any_of(surface != NOTHING):
            sample = _sample(stage, row, column, x, y, number)
            lead = camera_lead(stage.camera[0], vectors_at(batch, DIRECTION + at))
            _note_hits(job.film, sample, number, lead + load(batch, REACH + at), surface)
            light = _follow(stage, job, sample, batch, at, lead)
            add_color(job.film, (row, LIGHT_SUM, sample.column), light)


@device
def _sample(stage: Stage, row: int, column: int, x: Ints, y: Ints, number: int) -> Sample:
    u = v = floats(0)
    if stage.rules.shadows == SOFT:
        u, v = disc_sample(x, y, number, stage.rules.seed)
    return Sample(row, MARGIN + column, u, v)


@device
def _note_hits(film: Array, sample: Sample, number: int, distance: Floats, surface: Ints) -> None:
    hit: Mask = surface != NOTHING
    first = reinterpret(load_block(film, (sample.row, SURFACE, sample.column))) - 1
    if number == 0:
        first = where(hit, surface, first)
        store_block(film, (sample.row, SURFACE, sample.column), reinterpret(first + 1))
        add_to(film, (sample.row, DEPTH, sample.column), where(hit, distance, 0.0))
    add_to(film, (sample.row, COVER, sample.column), floats(hit))
    add_to(film, (sample.row, PURITY, sample.column), floats(hit & (surface == first)))


@device
def _note_seen(seen: Array, surface: Ints) -> None:
    spheres = bits(surface >= 0)
    while spheres:
        seen[lane_of(surface, first_bit(spheres))] = True
        spheres &= spheres - 1


@device
def _follow(stage: Stage, job: Job, sample: Sample, batch: Array, at: int, lead: Floats) -> Vec3:
    """The unshadowed light from 16 camera rays' hits and from the chain of their reflections."""
    total, throughput = vec3(0, 0, 0), vec3(1, 1, 1)
    for bounces_left in range(stage.rules.bounces, -1, -1):
        hit, direction = describe(stage, batch, at, lead), vectors_at(batch, DIRECTION + at)
        light, fresnel = shade(stage, job, sample, hit, direction, throughput)
        total += light
        throughput *= fresnel
        active = (hit.surface != NOTHING) & (largest(throughput) >= MIN_THROUGHPUT)
        if bounces_left == 0 or not any_of(active):
            break
        direction, lead = normalize(reflect(direction, hit.normal)), floats(0)
        surface = ints(NOTHING)
        if stage.rules.shadows != VOLUME:  # where a reflection sees only the surroundings
            rays = hit.point, direction
            waiting = aim(stage, job.counts, REFLECTION_RAYS, batch, at, rays, active)
            if waiting:
                find_closest(stage.tree, batch, waiting)
            surface = slots_at(batch, at)
        sky = throughput * sky_color(stage.surroundings[0], direction)
        total += where(active & (surface == NOTHING), sky, 0.0)
        if not any_of(surface != NOTHING):
            break
    return total
