"""Closest hits, for a batch of rays.

Rays that run close together walk the BVH as one ray packet, and each shape that the packet touches
then meets 16 rays at once. Rays that scatter take the same walk one by one, so a ray's hit never
depends on its company.
"""

from typing import NamedTuple

import numpy as np

from motes.checks import Array
from motes.kernels.bvh.batch import (
    BATCH,
    DIRECTION,
    HIT,
    KEY,
    ORIGIN,
    T_MAX,
    hits_at,
    members_at,
    vectors_at,
)
from motes.kernels.bvh.forest import (
    Tree,
    holds_plain_spheres,
    leaves_before,
    plain_spheres,
    tree_count,
    tree_of,
)
from motes.kernels.bvh.frustum import Frustum, frustum_round
from motes.kernels.bvh.layout import MAX_DEPTH, MISSED, ROUNDING, Accelerator, sorting_keys
from motes.kernels.bvh.packet import Slabs, children_entered, companions, slabs_round
from motes.kernels.bvh.peeling import collect_layers, peeled_distance
from motes.kernels.jit import GENERAL, device, routine
from motes.kernels.shapes.kinds import intersect, shapes_touched, stops
from motes.kernels.shapes.slots import one_slot
from motes.kernels.shapes.sphere import intersect_sphere, slot_sphere
from motes.kernels.simd.lanes import (
    WIDTH,
    floats,
    ints,
    lane_numbers,
    maximum,
    minimum,
    reinterpret,
    where,
)
from motes.kernels.simd.memory import element, gather, load, scratch, store
from motes.kernels.simd.reductions import (
    ALL_LANES,
    any_of,
    bits,
    count_bits,
    first_bit,
    greatest,
    least,
)

_STACK_SIZE = MAX_DEPTH * WIDTH
_TOUCHED_SIZE = WIDTH * WIDTH + WIDTH
# A packet may open this many leaves for each of its rays. Past that, they are faster apart.
_LEAVES_PER_RAY = 16


class _Packet(NamedTuple):
    rays: int
    slabs: Slabs
    frustum: Frustum


@routine
def closest_hit(bvh: Accelerator, batch: Array, waiting: int, layers: int) -> None:
    """For each waiting ray that hits a shape before its t_max, set T_MAX and HIT.

    With `layers`, the batch is a layered one, and its rays collect so many next hits instead.
    """
    touched = scratch(_TOUCHED_SIZE, np.int32)
    if not GENERAL and bvh.depth == 0:
        store(touched, 0, lane_numbers())
        _meet(bvh, batch, waiting, touched, bvh.slots)
        return

    scattered = 0
    while waiting:
        first = waiting & -waiting
        rays = first if first & scattered else companions(batch, waiting & ~scattered)
        if _walk_trees(bvh, batch, rays, touched, layers):
            waiting ^= rays
        else:
            scattered |= rays


@device
def _walk_trees(bvh: Accelerator, batch: Array, rays: int, touched: Array, layers: int) -> bool:
    """Take one packet through every tree. Returns whether it reached the end."""
    t_min = peeled_distance(batch, rays) if GENERAL and layers else 0.0
    slabs, limit, entered = slabs_round(batch, rays, t_min), _farthest(batch, rays), 0
    for number in range(tree_count(bvh)):
        entered |= any_of(children_entered(tree_of(bvh, number), 0, slabs, limit)[1]) << number
    if not entered:
        return True
    packet = _Packet(rays, slabs, frustum_round(batch, rays))
    for number in range(tree_count(bvh)):
        if not entered >> number & 1:
            continue
        if GENERAL and not layers and holds_plain_spheres(bvh, number):
            limit = _walk(plain_spheres(bvh), batch, packet, limit, touched, 0)
        else:
            limit = _walk(tree_of(bvh, number), batch, packet, limit, touched, layers)
        if limit < 0:
            return False
    return True


@device
def _walk(
    tree: Tree, batch: Array, packet: _Packet, limit: float, touched: Array, layers: int
) -> float:
    """Visit twigs, the parents of leaves, from near to far. Returns the new limit, or -1 if the
    packet proves too wide.
    """
    rays, slabs, frustum = packet
    budget = _LEAVES_PER_RAY * count_bits(rays) if rays & rays - 1 else tree.slots
    first_twig, stack = tree.first_leaf >> 4, scratch(_STACK_SIZE, np.int32)
    node, depth, keys = -1, 0, where(lane_numbers() == 15, lane_numbers(), MISSED)
    while budget >= 0:
        key = least(keys)
        if key > reinterpret(np.float32(limit)) | 15:
            if depth == 0:
                return limit
            node, depth = (node - 1) >> 4, depth - 1
            keys = load(stack, depth * WIDTH)
            continue
        keys = where(keys == key, MISSED, keys)
        child = node * WIDTH + 1 + (key & 15)  # the walk starts above the root, its last child
        entry, entered = children_entered(tree, child, slabs, limit)
        if child < first_twig:
            store(stack, depth * WIDTH, keys)
            node, depth, keys = child, depth + 1, sorting_keys(entry, entered)
            continue
        budget -= count_bits(bits(entered))
        first = child * WIDTH + 1 - tree.first_leaf + leaves_before(tree)
        count = _list_touched(tree, frustum, first, bits(entered), touched)
        if count:
            if GENERAL and layers:
                collect_layers(tree, batch, rays, touched[:count], layers)
            else:
                _meet(tree, batch, rays, touched, count)
            limit = _farthest(batch, rays)
    return -1.0


@device
def _list_touched(tree: Tree, frustum: Frustum, first: int, leaves: int, touched: Array) -> int:
    """List the slots of the shapes that the frustum touches in these leaves, and count them."""
    count = 0
    while leaves:
        leaf, leaves = first + first_bit(leaves), leaves & leaves - 1
        shapes, at = bits(shapes_touched(tree, leaf, frustum)), count
        count += count_bits(shapes)
        while True:  # four at a time, whether or not there are four: that is easier to predict
            for spare in range(4):
                touched[np.uint32(at + spare)] = leaf * WIDTH + first_bit(shapes)
                shapes &= shapes - 1
            at += 4
            if not shapes:
                break
    return count


@device
def _meet(tree: Tree, batch: Array, rays: int, touched: Array, count: int) -> None:
    for at in range(0, BATCH, WIDTH):
        if not rays >> at & ALL_LANES:
            continue
        origin, direction = vectors_at(batch, ORIGIN + at), vectors_at(batch, DIRECTION + at)
        active, t_max, slot = members_at(rays, at), load(batch, T_MAX + at), hits_at(batch, at)
        distance = where(active, t_max, -np.inf)
        for number in range(count):
            place = element(touched, number)
            if GENERAL:
                found = intersect(tree, one_slot, place, origin, direction)
                if not tree.opaque:
                    key, row = reinterpret(load(batch, KEY + at)), ints(tree.rows[place])
                    stopped = stops(floats(tree.opacity[place]), row, key)
                    found = where(stopped, found, np.nan)
            else:
                center, radius = slot_sphere(tree.leaves, place)
                found = intersect_sphere(origin, direction, center, radius)
            found = where(found > 0.0, found, np.nan)
            if any_of(found == distance):  # the earlier row wins, whatever the order of the walk
                later = gather(tree.rows, maximum(slot, 0)) > tree.rows[place]
                slot = where((found == distance) & (slot >= 0) & later, place, slot)
            slot, distance = where(found < distance, place, slot), minimum(found, distance)
        store(batch, T_MAX + at, where(active, distance, t_max))
        store(batch, HIT + at, reinterpret(slot))


@device
def _farthest(batch: Array, rays: int) -> float:
    """Past this, nothing can improve any ray's hit, nor tie with it."""
    t_max = floats(0)
    for at in range(0, BATCH, WIDTH):
        t_max = where(members_at(rays, at), maximum(load(batch, T_MAX + at), t_max), t_max)
    return float(greatest(t_max * (1 + 4 * ROUNDING)))
