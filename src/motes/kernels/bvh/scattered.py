"""Closest hits in a forest, for a batch of rays that may point anywhere.

The search goes in rounds, as that for any hit does, so no branch depends on a ray. But here a ray
visits children from near to far, and passes over those that lie beyond its hit.
"""

import numpy as np

from motes.checks import Array
from motes.kernels.bvh.batch import (
    BATCH,
    DIRECTION,
    HIT,
    KEY,
    ORIGIN,
    T_MAX,
    as_set,
    hits_at,
    members_at,
    one_vector,
)
from motes.kernels.bvh.forest import (
    Forest,
    Tree,
    holds_plain_spheres,
    leaves_before,
    plain_spheres,
    tree_of,
)
from motes.kernels.bvh.layout import MAX_DEPTH, MISSED, nodes_above, sorting_keys
from motes.kernels.bvh.slabs import SLABS_SIZE, put_slabs, ray_meets_children, rays_to_walk
from motes.kernels.jit import GENERAL, device, routine
from motes.kernels.shapes.kinds import intersect, stops
from motes.kernels.shapes.slots import whole_leaf
from motes.kernels.shapes.sphere import intersect_sphere, leaf_spheres
from motes.kernels.simd.lanes import WIDTH, Ints, Mask, ints, reinterpret, where
from motes.kernels.simd.memory import element, load, scratch, store
from motes.kernels.simd.reductions import ALL_LANES, first_bit, least

# Rows of each ray's walk. Its path is its place in its level of the BVH, and it got there by the
# key that was chosen. What it found there is a key too. For each level, it has the next key to try.
_LEVEL, _PATH, _NODE, _CHOSEN, _FOUND, _NEXT = (row * BATCH for row in range(6))
_WALKS_SIZE = _NEXT + (MAX_DEPTH + 1) * BATCH
# For each level and ray, the keys of a node's children. Both tables begin above the root.
_KEYS_SIZE = (MAX_DEPTH + 1) * BATCH * WIDTH


@routine
def closest_hit_scattered(forest: Forest, batch: Array, count: int) -> None:
    """Set T_MAX, to 20 bits, and HIT for those of the first `count` rays that hit a shape."""
    for number in range(len(forest.trees)):
        if holds_plain_spheres(forest, number):
            _walk(plain_spheres(forest), batch, count)
        else:
            _walk(tree_of(forest, number), batch, count)


@device
def _walk(tree: Tree, batch: Array, count: int) -> None:
    at_nodes, at_leaves = rays_to_walk(tree, batch, count), 0
    if at_nodes == 0:
        return
    slabs, walks = scratch(SLABS_SIZE, np.float32), scratch(_WALKS_SIZE, np.int32)
    keys = scratch(_KEYS_SIZE, np.int32)
    for at in range(0, count, WIDTH):
        put_slabs(batch, slabs, at)
        for row in (_LEVEL, _PATH, _NODE):
            store(walks, row + at, 0)
        store(walks, _CHOSEN + at, MISSED)

    while at_nodes | at_leaves:
        walking = at_nodes | at_leaves
        while at_nodes:
            ray = first_bit(at_nodes)
            _open_node(tree, batch, slabs, walks, keys, ray)
            at_nodes &= at_nodes - 1
        while at_leaves:
            ray = first_bit(at_leaves)
            walks[np.uint32(_FOUND + ray)] = _nearest_in_leaf(tree, batch, walks, ray)
            _find_next(walks, keys, tree.depth, ray)
            at_leaves &= at_leaves - 1
        for at in range(0, count, WIDTH):
            if walking >> at & ALL_LANES:
                to_node, to_leaf = _move_on(tree, batch, walks, at, members_at(walking, at))
                at_nodes |= as_set(to_node, at)
                at_leaves |= as_set(to_leaf, at)


@device
def _open_node(tree: Tree, batch: Array, slabs: Array, walks: Array, keys: Array, ray: int) -> None:
    entry, met = ray_meets_children(tree, element(walks, _NODE + ray), batch, slabs, ray)
    level, children = element(walks, _LEVEL + ray), sorting_keys(entry, met)
    below = (level + 1) * BATCH + ray
    store(keys, below * WIDTH, children)
    walks[np.uint32(_NEXT + below)] = least(children)
    _find_next(walks, keys, level, ray)


@device
def _find_next(walks: Array, keys: Array, level: int, ray: int) -> None:
    """Note the sibling that comes after the one that a ray has chosen."""
    place = level * BATCH + ray
    siblings = load(keys, place * WIDTH)
    later = where(siblings > element(walks, _CHOSEN + ray), siblings, MISSED)
    walks[np.uint32(_NEXT + place)] = least(later)


@device
def _nearest_in_leaf(tree: Tree, batch: Array, walks: Array, ray: int) -> int:
    leaf = element(walks, _PATH + ray) + leaves_before(tree)
    origin, direction = one_vector(batch, ORIGIN + ray), one_vector(batch, DIRECTION + ray)
    if GENERAL:
        distance = intersect(tree, whole_leaf, leaf * WIDTH, origin, direction)
    else:
        distance = intersect_sphere(origin, direction, *leaf_spheres(tree.leaves, leaf))
    hit = distance > 0.0
    if GENERAL and not tree.opaque:
        key = ints(reinterpret(element(batch, KEY + ray)))
        hit &= stops(load(tree.opacity, leaf * WIDTH), load(tree.rows, leaf * WIDTH), key)
    return int(least(sorting_keys(distance, hit)))


@device
def _move_on(tree: Tree, batch: Array, walks: Array, at: int, walking: Mask) -> tuple[Mask, Mask]:
    """Keep 16 rays' hits, and go to their next child. Returns which reach a node, and a leaf."""
    level, path, found = load(walks, _LEVEL + at), load(walks, _PATH + at), load(walks, _FOUND + at)
    limit: Ints = reinterpret(load(batch, T_MAX + at))  # positive floats sort as their bits do
    nearer = walking & (level == tree.depth) & (found < limit)
    limit = where(nearer, found, limit)
    store(batch, T_MAX + at, reinterpret(limit))
    slot = path + leaves_before(tree) << 4 | found & 15
    store(batch, HIT + at, reinterpret(where(nearer, slot, hits_at(batch, at))))

    chosen, parent = ints(MISSED), ints(0)
    for above in range(tree.depth):
        key = load(walks, _NEXT + (above + 1) * BATCH + at)
        open_ = (level >= above) & (key < limit)
        chosen, parent = where(open_, key, chosen), where(open_, above, parent)
    going = walking & (chosen != MISSED)

    path = path >> (level - parent << 2) << 4 | chosen & 15
    level = where(going, parent + 1, 0)
    store(walks, _LEVEL + at, level)
    store(walks, _PATH + at, path)
    store(walks, _NODE + at, nodes_above(level) + path)
    store(walks, _CHOSEN + at, chosen)
    return going & (level < tree.depth), going & (level == tree.depth)
