"""The queues of a wavefront path tracer, which keep lanes full as paths end."""

from typing import NamedTuple

from motes.checks import Array
from motes.kernels.bvh.batch import BATCH, BATCH_SIZE
from motes.kernels.jit import device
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
from motes.kernels.simd.reductions import ALL_LANES, bits, count_bits

CAPACITY = 512
# A queue is float32 rows: those of a batch, then three of weights, and one of paths.
_ROW = CAPACITY + WIDTH
_WEIGHT = BATCH_SIZE // BATCH * _ROW
_PATH = _WEIGHT + 3 * _ROW
QUEUE_SIZE = _PATH + _ROW


class PathQueue(NamedTuple):
    rows: Array
    length: Array  # of one element


class PathRay(NamedTuple):
    """The fields are a batch's, then the light that a ray stands for, and its path's number."""

    origin: Vec3
    direction: Vec3
    t_max: Floats
    hit: Ints
    key: Floats
    weight: Vec3
    path: Ints


@device
def push(queue: PathQueue, ray: PathRay, active: Mask) -> None:
    (origin, direction, t_max, hit, key, weight, path), at = ray, queue.length[0]
    geometry = origin.x, origin.y, origin.z, direction.x, direction.y, direction.z, t_max
    rest = reinterpret(hit), key, weight.x, weight.y, weight.z, reinterpret(path)
    if bits(active) == ALL_LANES:
        for row, lanes in enumerate(geometry + rest):
            store(queue.rows, row * _ROW + at, lanes)
    elif bits(active):
        for row, lanes in enumerate(geometry + rest):
            store_packed(queue.rows, row * _ROW + at, lanes, active)
    queue.length[0] = at + count_bits(bits(active))


@device
def fill_batch(queue: PathQueue, first: int, batch: Array) -> int:
    """Copy rays from `first` on. Returns their number, made a multiple of 16 with idle ones."""
    count = min(BATCH, queue.length[0] - first + WIDTH - 1 & -WIDTH)
    for at in range(0, count, WIDTH):
        held = is_held(queue, first + at)
        for row in range(BATCH_SIZE // BATCH):
            lanes = load(queue.rows, row * _ROW + first + at)
            store(batch, row * BATCH + at, where(held, lanes, 0.0))
    return int(count)


@device
def is_held(queue: PathQueue, at: int) -> Mask:
    return lane_numbers() + at < queue.length[0]


@device
def weights_at(queue: PathQueue, at: int) -> Vec3:
    rows, at = queue.rows, _WEIGHT + at
    return vec3(load(rows, at), load(rows, at + _ROW), load(rows, at + 2 * _ROW))


@device
def paths_at(queue: PathQueue, at: int) -> Ints:
    return where(is_held(queue, at), reinterpret(load(queue.rows, _PATH + at)), 0)
