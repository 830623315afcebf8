"""Closest hits in a forest, for a batch of rays that may point anywhere.

Children are not sorted by distance. A ray starts among its neighbours, where it soon finds a hit
that rules out most others.
"""

import numpy as np

from motes.checks import Array
from motes.kernels.bvh.batch import DIRECTION, HIT, KEY, ORIGIN, T_MAX, one_vector
from motes.kernels.bvh.forest import Forest, Tree, holds_plain_spheres, plain_spheres, tree_of
from motes.kernels.bvh.layout import sorting_keys
from motes.kernels.bvh.rounds import walk
from motes.kernels.jit import GENERAL, device, routine
from motes.kernels.shapes.kinds import intersect, stops
from motes.kernels.shapes.slots import whole_leaf
from motes.kernels.shapes.sphere import intersect_sphere, leaf_spheres
from motes.kernels.simd.lanes import WIDTH, ints, reinterpret
from motes.kernels.simd.memory import element, load
from motes.kernels.simd.reductions import least


@routine
def closest_hit_scattered(forest: Forest, batch: Array, count: int) -> None:
    """Set T_MAX, to 20 bits, and HIT for those of the first `count` rays that hit a shape.

    Each comes with the HIT that `leaving` gives, which is negative.
    """
    for number in range(len(forest.trees)):
        if holds_plain_spheres(forest, number):
            walk(plain_spheres(forest), batch, count, _keep_nearest)
        else:
            walk(tree_of(forest, number), batch, count, _keep_nearest)


@device
def _keep_nearest(tree: Tree, batch: Array, ray: int, leaf: int) -> int:
    origin, direction = one_vector(batch, ORIGIN + ray), one_vector(batch, DIRECTION + ray)
    if GENERAL:
        distance = intersect(tree, whole_leaf, leaf * WIDTH, origin, direction)
    else:
        distance = intersect_sphere(origin, direction, *leaf_spheres(tree.leaves, leaf))
    hit = distance > 0.0
    if GENERAL and not tree.opaque:
        key = ints(reinterpret(element(batch, KEY + ray)))
        hit &= stops(load(tree.opacity, leaf * WIDTH), load(tree.rows, leaf * WIDTH), key)

    # Positive floats sort as their bits do. A mask chooses, for a branch would be mispredicted.
    found, limit = least(sorting_keys(distance, hit)), reinterpret(element(batch, T_MAX + ray))
    held, nearer = reinterpret(element(batch, HIT + ray)), found - limit >> 63
    batch[np.uint64(T_MAX + ray)] = reinterpret(np.int32(min(found, limit)))
    slot = held ^ (held ^ (leaf << 4 | found & 15)) & nearer
    batch[np.uint64(HIT + ray)] = reinterpret(np.int32(slot))
    return 0
