"""Any-hit queries, for a batch of rays that may point anywhere."""

import numpy as np

from motes.checks import Array
from motes.kernels.bvh.batch import (
    DIRECTION,
    HIT,
    KEY,
    ORIGIN,
    T_MAX,
    hits_at,
    one_vector,
    vectors_at,
)
from motes.kernels.bvh.forest import (
    Tree,
    holds_plain_spheres,
    plain_spheres,
    tree_count,
    tree_of,
)
from motes.kernels.bvh.layout import Accelerator
from motes.kernels.bvh.rounds import walk
from motes.kernels.jit import GENERAL, device, routine
from motes.kernels.shapes.kinds import SPHERE, intersect, is_tube, may_occlude
from motes.kernels.shapes.slots import whole_leaf
from motes.kernels.shapes.sphere import leaf_spheres, slot_sphere, sphere_occludes
from motes.kernels.simd.lanes import (
    WIDTH,
    Mask,
    floats,
    reinterpret,
    where,
)
from motes.kernels.simd.memory import element, load, store
from motes.kernels.simd.reductions import ALL_LANES, any_of, bits, product


@device
def occluded_at(batch: Array, at: int) -> Mask:
    return load(batch, T_MAX + at) < 0.0


@routine
def any_hit(bvh: Accelerator, batch: Array, count: int) -> None:
    """Make t_max negative for the occluded among the first `count` rays, a multiple of 16.

    A ray's HIT is as `walk` takes it. Translucent shapes occlude it once its transmittance falls
    to its KEY, a random number in 0..1 that can be stratified.
    """
    if not GENERAL and bvh.depth == 0:
        for at in range(0, count, WIDTH):
            _meet_few_spheres(bvh, batch, at)
        return
    for number in range(tree_count(bvh)):
        if GENERAL and holds_plain_spheres(bvh, number):
            _search_spheres(plain_spheres(bvh), batch, count)
        else:
            walk(tree_of(bvh, number), batch, count, _shapes_met)


@routine
def _search_spheres(bvh: Accelerator, batch: Array, count: int) -> None:
    walk(bvh, batch, count, _shapes_met)


@device
def _shapes_met(tree: Tree, batch: Array, ray: int, leaf: int) -> int:
    origin, direction = one_vector(batch, ORIGIN + ray), one_vector(batch, DIRECTION + ray)
    t_max = element(batch, T_MAX + ray)
    if GENERAL and tree.kind != SPHERE:
        if not may_occlude(tree, leaf, origin, direction):
            return 0
        distance = intersect(tree, whole_leaf, leaf * WIDTH, origin, direction)
        met = (distance > 0.0) & (distance < t_max)
    else:
        center, radius = leaf_spheres(tree.leaves, leaf)
        short = t_max < np.float32(tree.widest)
        met = sphere_occludes(origin, direction, center, radius, floats(t_max), short)
    if GENERAL and (is_tube(tree) or not tree.opaque):
        return int(ALL_LANES * _occlude(tree, batch, leaf, met, ray))
    return int(bits(met))


@device
def _occlude(tree: Tree, batch: Array, leaf: int, met: Mask, ray: int) -> bool:
    """Whether the shapes that a ray has met in a leaf are enough to occlude it."""
    own = reinterpret(element(batch, HIT + ray))
    if own >= 0:
        met &= load(tree.rows, leaf * WIDTH) != element(tree.rows, own)
    if tree.opaque:
        return any_of(met)
    transmittance = product(where(met, 1.0 - load(tree.opacity, leaf * WIDTH), 1.0))
    threshold = element(batch, KEY + ray)
    batch[np.uint32(KEY + ray)] = threshold / transmittance
    return bool(transmittance <= threshold)


@device
def _meet_few_spheres(tree: Tree, batch: Array, at: int) -> None:
    origin, direction = vectors_at(batch, ORIGIN + at), vectors_at(batch, DIRECTION + at)
    t_max, own = load(batch, T_MAX + at), hits_at(batch, at)
    occluded, short = t_max < 0.0, any_of(t_max < tree.widest)
    for slot in range(tree.slots):
        center, radius = slot_sphere(tree.leaves, slot)
        hit = sphere_occludes(origin, direction, center, radius, t_max, short)
        occluded |= hit & (own != slot) & (t_max > 0.0)
    store(batch, T_MAX + at, where(occluded, -1.0, t_max))
