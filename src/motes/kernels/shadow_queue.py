"""Shadow and occlusion rays wait here until there are enough to search for together.

Shading adds all of a surface's light to the film at once. Each ray carries the part of that
light which it takes away again if it is blocked.
"""

from typing import NamedTuple

from motes.checks import Array
from motes.kernels.bvh.any_hit import find_blocked, were_blocked
from motes.kernels.bvh.batch import BATCH, put_rays, put_vectors, vectors_at
from motes.kernels.bvh.layout import Tree
from motes.kernels.jit import device, routine
from motes.kernels.packed_scene import FLOOR_SHADE
from motes.kernels.simd.lanes import WIDTH, Floats, Ints, Mask, Vec3, where
from motes.kernels.simd.memory import load_block, store_block
from motes.kernels.simd.reductions import any_of

LOSSES_SIZE = 3 * BATCH
TARGETS_SIZE = 3 * BATCH // WIDTH + 1

Target = tuple[int, int, int]  # the row, channel and column of a block of the film


class Queue(NamedTuple):
    rays: Array
    losses: Array
    targets: Array  # a target for each 16 rays, and last, the number of rays waiting


class Ray(NamedTuple):
    origin: Vec3
    direction: Vec3
    reach: Floats
    ignored: Ints


@device
def add_to(film: Array, target: Target, lanes: Floats) -> None:
    store_block(film, target, load_block(film, target) + lanes)


@device
def add_color(film: Array, target: Target, color: Vec3) -> None:
    row, channel, column = target
    add_to(film, target, color.x)
    if channel != FLOOR_SHADE:
        add_to(film, (row, channel + 1, column), color.y)
        add_to(film, (row, channel + 2, column), color.z)


@device
def enqueue(
    tree: Tree,
    queue: Queue,
    film: Array,
    target: Target,
    ray: Ray,
    loss: Vec3,
    traced: Mask,
    blocked: Mask,
) -> None:
    """Queue the `traced` rays. Those known to be `blocked` wait too, to keep the sums in order."""
    if not any_of(traced | blocked):
        return
    at = queue.targets[-1]
    reach = where(blocked, -1.0, where(traced, ray.reach, 0.0))
    put_rays(queue.rays, at, ray.origin, ray.direction, reach, ray.ignored)
    put_vectors(queue.losses, at, loss)
    place = 3 * (at // WIDTH)
    queue.targets[place], queue.targets[place + 1], queue.targets[place + 2] = target
    queue.targets[-1] = at + WIDTH
    if at + WIDTH == BATCH:
        flush(tree, queue, film)


@routine
def flush(tree: Tree, queue: Queue, film: Array) -> None:
    waiting, queue.targets[-1] = queue.targets[-1], 0
    find_blocked(tree, queue.rays, waiting)
    for at in range(0, waiting, WIDTH):
        blocked, place = were_blocked(queue.rays, at), 3 * (at // WIDTH)
        if any_of(blocked):
            target = queue.targets[place], queue.targets[place + 1], queue.targets[place + 2]
            add_color(film, target, where(blocked, vectors_at(queue.losses, at), 0.0))
