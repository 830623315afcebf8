"""Shadow and occlusion rays wait here until there are enough to search for together.

Shading adds all of a surface's light to the film at once. Each ray carries the part of that
light which it takes away again if it is occluded.
"""

from typing import NamedTuple

from motes.checks import Array
from motes.kernels.bvh.any_hit import any_hit, occluded_at
from motes.kernels.bvh.batch import BATCH, KEY, put_rays, put_vectors, vectors_at
from motes.kernels.film.sums import DIRECT_LOST, Target, add_color, add_to
from motes.kernels.jit import GENERAL, device, routine
from motes.kernels.packed_scene import PackedScene
from motes.kernels.simd.lanes import WIDTH, Floats, Ints, Mask, Vec3, where
from motes.kernels.simd.memory import store
from motes.kernels.simd.reductions import any_of
from motes.kernels.simd.vectors import luminance

LOSSES_SIZE = 3 * BATCH
TARGETS_SIZE = 4 * BATCH // WIDTH + 1


class ShadowQueue(NamedTuple):
    rays: Array
    losses: Array
    targets: Array  # for each 16 rays, a target and if it is direct. Last, the number waiting.


class ShadowRay(NamedTuple):
    origin: Vec3
    direction: Vec3
    t_max: Floats
    ignored: Ints  # a surface that the ray passes through, or NOTHING
    threshold: Floats  # it is occluded once its transmittance falls to this


@device
def enqueue(
    scene: PackedScene,
    queue: ShadowQueue,
    film: Array,
    target: Target,
    direct: bool,
    ray: ShadowRay,
    loss: Vec3,
    traced: Mask,
    occluded: Mask,
) -> None:
    """Queue the `traced` rays. Those known to be `occluded` wait too, to keep the sums in order.

    What `direct` rays lose is added to DIRECT_LOST as well.
    """
    if not any_of(traced | occluded):
        return
    at = queue.targets[-1]
    t_max = where(occluded, -1.0, where(traced, ray.t_max, 0.0))
    put_rays(queue.rays, at, ray.origin, ray.direction, t_max, ray.ignored)
    if GENERAL:
        store(queue.rays, KEY + at, ray.threshold)
    put_vectors(queue.losses, at, loss)
    place = 4 * (at // WIDTH)
    queue.targets[place], queue.targets[place + 1], queue.targets[place + 2] = target
    queue.targets[place + 3] = direct
    queue.targets[-1] = at + WIDTH
    if at + WIDTH == BATCH:
        flush(scene, queue, film)


@routine
def flush(scene: PackedScene, queue: ShadowQueue, film: Array) -> None:
    waiting, queue.targets[-1] = queue.targets[-1], 0
    any_hit(scene.bvh, queue.rays, waiting)
    for at in range(0, waiting, WIDTH):
        occluded, place = occluded_at(queue.rays, at), 4 * (at // WIDTH)
        if any_of(occluded):
            target = queue.targets[place], queue.targets[place + 1], queue.targets[place + 2]
            loss = where(occluded, vectors_at(queue.losses, at), 0.0)
            if film.shape[1] == 1:  # the floor's, which is grey
                add_to(film, target, loss.x)
            else:
                add_color(film, target, loss)
                if queue.targets[place + 3]:
                    add_to(film, (target[0], DIRECT_LOST, target[2]), luminance(loss))
