"""Shadow and occlusion rays wait here until there are enough to search for together.

Shading adds all of a surface's light to the film at once. Each ray carries the part of that
light which it takes away again if it is occluded. Losses whose outcome is known wait too, so
that a pixel's sums are added in one order however they were found.
"""

from typing import NamedTuple

import numpy as np

from motes.checks import Array
from motes.kernels.bvh.any_hit import any_hit, occluded_at
from motes.kernels.bvh.batch import BATCH, BATCH_SIZE, KEY, T_MAX, as_set
from motes.kernels.film.sums import DIRECT_LOST, Target, add_color, add_to
from motes.kernels.integrators.replay import Entry
from motes.kernels.jit import GENERAL, device, routine
from motes.kernels.packed_scene import PackedScene
from motes.kernels.simd.lanes import (
    WIDTH,
    Floats,
    Ints,
    Mask,
    Vec3,
    lane_numbers,
    reinterpret,
    vec3,
    where,
)
from motes.kernels.simd.memory import load, store, store_packed
from motes.kernels.simd.reductions import ALL_LANES, bits, count_bits, deposit_bits, mask_of
from motes.kernels.simd.vectors import luminance

_CAPACITY = 32  # losses, each of 16 lanes
# What the queue notes of each: its target, its entry in the log, whether it is of direct light,
# the lanes known to be occluded, and those that have rays. Rays lie side by side in the batch.
_TARGET, _ENTRY, _DIRECT, _OCCLUDED, _TRACED, _NOTE_SIZE = 0, 3, 6, 7, 8, 9
RAYS_SIZE = BATCH_SIZE + WIDTH
COLORS_SIZE, NOTES_SIZE = 3 * WIDTH * _CAPACITY, _NOTE_SIZE * _CAPACITY


class ShadowQueue(NamedTuple):
    rays: Array  # a batch
    colors: Array
    notes: Array
    lengths: Array  # the losses that are waiting, and the rays


class ShadowRay(NamedTuple):
    origin: Vec3
    direction: Vec3
    t_max: Floats
    source: Ints  # its HIT, as `rounds.walk` takes it
    threshold: Floats  # it is occluded once its transmittance falls to this


class Loss(NamedTuple):
    """What 16 rays take from the film if they are occluded."""

    color: Vec3
    target: Target
    direct: bool  # whether it is added to DIRECT_LOST as well
    entry: Entry  # where the outcome is logged, if anywhere


@device
def enqueue(
    scene: PackedScene,
    queue: ShadowQueue,
    film: Array,
    loss: Loss,
    ray: ShadowRay,
    traced: Mask,
    occluded: Mask,
) -> None:
    """Queue the `traced` rays, but for those that are known to be `occluded`."""
    traced &= ~occluded
    lanes, count = bits(traced), count_bits(bits(traced))
    if queue.lengths[1] + min(count + 1, WIDTH) > BATCH:  # packing writes one place too many
        flush(scene, queue, film)
    at, (origin, direction, t_max, source, threshold) = queue.lengths[1], ray
    rows = origin.x, origin.y, origin.z, direction.x, direction.y, direction.z, t_max
    if lanes == ALL_LANES:
        for row, values in enumerate((*rows, reinterpret(source), threshold)):
            store(queue.rays, row * BATCH + at, values)
    elif lanes:
        for row, values in enumerate((*rows, reinterpret(source))):
            store_packed(queue.rays, row * BATCH + at, values, traced)
        if GENERAL:
            store_packed(queue.rays, KEY + at, threshold, traced)
    queue.lengths[1] = at + count
    enqueue_known(scene, queue, film, loss, bits(occluded), lanes)


@device
def enqueue_known(
    scene: PackedScene, queue: ShadowQueue, film: Array, loss: Loss, occluded: int, traced: int
) -> None:
    """Queue a loss that the lanes in the set `occluded` are sure to take.

    The lanes in the set `traced` have the latest rays in the batch.
    """
    if not occluded | traced:
        return
    number = queue.lengths[0]
    for channel, lanes in enumerate((loss.color.x, loss.color.y, loss.color.z)):
        store(queue.colors, (3 * number + channel) * WIDTH, lanes)
    for place, word in enumerate(
        loss.target + loss.entry + (np.int64(loss.direct), occluded, traced)
    ):
        queue.notes[np.uint64(number * _NOTE_SIZE + place)] = word
    queue.lengths[0] = number + 1
    if number + 1 == _CAPACITY:
        flush(scene, queue, film)


@routine
def flush(scene: PackedScene, queue: ShadowQueue, film: Array) -> None:
    count, found = queue.lengths[1], 0
    for at in range(0, count, WIDTH):
        t_max = where(lane_numbers() + at < count, load(queue.rays, T_MAX + at), 0.0)
        store(queue.rays, T_MAX + at, t_max)
    any_hit(scene.bvh, queue.rays, count + WIDTH - 1 & -WIDTH)
    for at in range(0, count, WIDTH):
        found |= as_set(occluded_at(queue.rays, at), at)

    for number in range(queue.lengths[0]):
        note, colors = queue.notes[number * _NOTE_SIZE :], queue.colors[3 * WIDTH * number :]
        occluded = note[_OCCLUDED] | deposit_bits(found, note[_TRACED])
        found >>= count_bits(note[_TRACED])
        if not occluded:  # which is what a blank log says
            continue
        if note[_ENTRY] >= 0:
            scene.log.entries[note[_ENTRY], note[_ENTRY + 1], note[_ENTRY + 2]] = occluded
        target = note[_TARGET], note[_TARGET + 1], note[_TARGET + 2]
        color = vec3(load(colors, 0), load(colors, WIDTH), load(colors, 2 * WIDTH))
        color = where(mask_of(occluded), color, 0.0)
        if film.shape[1] == 1:  # the floor's, which is grey
            add_to(film, target, color.x)
        else:
            add_color(film, target, color)
            if note[_DIRECT]:
                add_to(film, (target[0], DIRECT_LOST, target[2]), luminance(color))
    queue.lengths[0] = queue.lengths[1] = 0
