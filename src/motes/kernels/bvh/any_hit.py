"""Any-hit queries, for a batch of rays that may point anywhere.

One ray alone spends its time on mispredicted branches and on waiting for memory. So the search
goes in rounds. Each ray tests its node or leaf, 16 children at once, and then the rays choose
where to go next, 16 rays at once. Neither step has a branch that depends on a ray.
"""

import numpy as np

from motes.checks import Array
from motes.kernels.bvh.batch import (
    BATCH,
    DIRECTION,
    ORIGIN,
    T_MAX,
    as_set,
    hits_at,
    members_at,
    one_vector,
    put_vectors,
    vectors_at,
)
from motes.kernels.bvh.layout import MAX_DEPTH, NODE_SIZE, Bvh, inverse
from motes.kernels.jit import device, routine
from motes.kernels.shapes.sphere import leaf_spheres, slot_sphere, sphere_occludes
from motes.kernels.simd.lanes import (
    WIDTH,
    Mask,
    floats,
    fma,
    ints,
    maximum,
    minimum,
    reinterpret,
    where,
)
from motes.kernels.simd.memory import element, load, scratch, store
from motes.kernels.simd.reductions import ALL_LANES, bits, first_bit

# Rows of what each ray needs to meet a box in six multiply-adds.
_SLOPE, _SHIFT = 0, 3 * BATCH
_SLABS_SIZE = 6 * BATCH

# Rows of each ray's walk. Its path is its place in its level of the BVH: a hex digit for each
# step down. It has a bit for each child that it met there, and for each level, a bit for each
# child that it has still to visit.
_LEVEL, _PATH, _NODE, _MET, _NEAR_ROW, _UNVISITED = (row * BATCH for row in (0, 1, 2, 3, 4, 7))
_WALKS_SIZE = _UNVISITED + MAX_DEPTH * BATCH


@device
def occluded_at(batch: Array, at: int) -> Mask:
    return load(batch, T_MAX + at) < 0.0


@routine
def any_hit(bvh: Bvh, batch: Array, count: int) -> None:
    """Make t_max negative for the occluded among the first `count` rays, a multiple of 16.

    A ray passes through the sphere that is its HIT, if that is not -1.
    """
    if bvh.depth == 0:
        for at in range(0, count, WIDTH):
            _meet_few_spheres(bvh, batch, at)
        return

    slabs, walks = scratch(_SLABS_SIZE, np.float32), scratch(_WALKS_SIZE, np.int32)
    at_nodes = at_leaves = 0
    for at in range(0, count, WIDTH):
        _start(bvh, batch, slabs, walks, at)
        at_nodes |= as_set(load(batch, T_MAX + at) > 0.0, at)

    while at_nodes | at_leaves:
        walking = at_nodes | at_leaves
        while at_nodes:
            ray = first_bit(at_nodes)
            walks[np.uint32(_MET + ray)] = _children_met(bvh, batch, slabs, walks, ray)
            at_nodes &= at_nodes - 1
        while at_leaves:
            ray = first_bit(at_leaves)
            walks[np.uint32(_MET + ray)] = _spheres_met(bvh, batch, walks, ray)
            at_leaves &= at_leaves - 1
        for at in range(0, count, WIDTH):
            if walking >> at & ALL_LANES:
                to_node, to_leaf = _move_on(bvh, batch, walks, at, members_at(walking, at))
                at_nodes |= as_set(to_node, at)
                at_leaves |= as_set(to_leaf, at)


@device
def _start(bvh: Bvh, batch: Array, slabs: Array, walks: Array, at: int) -> None:
    slope = inverse(vectors_at(batch, DIRECTION + at))
    put_vectors(slabs, _SLOPE + at, slope)
    put_vectors(slabs, _SHIFT + at, -vectors_at(batch, ORIGIN + at) * slope)
    for axis in range(3):
        falling = load(slabs, _SLOPE + axis * BATCH + at) < 0.0
        store(walks, _NEAR_ROW + axis * BATCH + at, (2 * axis + ints(falling)) * WIDTH)
    for row in (_LEVEL, _PATH, _NODE):
        store(walks, row + at, 0)
    for level in range(bvh.depth):
        store(walks, _UNVISITED + level * BATCH + at, 0)


@device
def _children_met(bvh: Bvh, batch: Array, slabs: Array, walks: Array, ray: int) -> int:
    """Bits for the boxes that a ray starts in, and above them, for the others that it meets.

    The first are visited first, because a ray's nearest neighbours are the likeliest to occlude it.
    """
    node = element(walks, _NODE + ray) * NODE_SIZE
    near, far = floats(0), floats(element(batch, T_MAX + ray))
    for axis in range(3):
        place = axis * BATCH + ray
        slope, shift = element(slabs, _SLOPE + place), element(slabs, _SHIFT + place)
        row = element(walks, _NEAR_ROW + place)
        near = maximum(near, fma(load(bvh.nodes, node + row), slope, shift))
        far = minimum(far, fma(load(bvh.nodes, node + (row ^ WIDTH)), slope, shift))
    met = bits(near <= far)
    inside = met & bits(near <= 0.0)
    return int((met ^ inside) << WIDTH | inside)


@device
def _spheres_met(bvh: Bvh, batch: Array, walks: Array, ray: int) -> int:
    center, radius = leaf_spheres(bvh.leaves, element(walks, _PATH + ray))
    origin, direction = one_vector(batch, ORIGIN + ray), one_vector(batch, DIRECTION + ray)
    t_max = floats(element(batch, T_MAX + ray))
    return int(bits(sphere_occludes(origin, direction, center, radius, t_max)))


@device
def _move_on(bvh: Bvh, batch: Array, walks: Array, at: int, walking: Mask) -> tuple[Mask, Mask]:
    """Take 16 rays to their deepest unvisited child. Returns which reach a node, and a leaf."""
    level, path, met = load(walks, _LEVEL + at), load(walks, _PATH + at), load(walks, _MET + at)
    own = hits_at(batch, at)
    ignored = where(own >> 4 == path, ints(1) << (own & 15), 0)
    occluded = walking & (level == bvh.depth) & (met & ~ignored != 0)
    store(batch, T_MAX + at, where(occluded, -1.0, load(batch, T_MAX + at)))

    going = walking & ~occluded
    searching, parent, chosen = going, level, ints(0)
    for above in range(bvh.depth - 1, -1, -1):
        row = _UNVISITED + above * BATCH + at
        unvisited = where(level == above, met, load(walks, row))
        found, rest = searching & (unvisited != 0), unvisited & (unvisited - 1)
        store(walks, row, where(found, rest, unvisited))
        parent, chosen = where(found, above, parent), where(found, unvisited ^ rest, chosen)
        searching &= ~found
    going &= ~searching

    child = (reinterpret(floats(chosen)) >> 23) - 127 & 15  # a lone bit's place is its exponent
    path = path >> (level - parent << 2) << 4 | child
    level = where(going, parent + 1, 0)
    nodes_above = 0x11111111 & (ints(1) << (level << 2)) - 1
    store(walks, _LEVEL + at, level)
    store(walks, _PATH + at, path)
    store(walks, _NODE + at, nodes_above + path)
    return going & (level < bvh.depth), going & (level == bvh.depth)


@device
def _meet_few_spheres(bvh: Bvh, batch: Array, at: int) -> None:
    origin, direction = vectors_at(batch, ORIGIN + at), vectors_at(batch, DIRECTION + at)
    t_max, own = load(batch, T_MAX + at), hits_at(batch, at)
    occluded = t_max < 0.0
    for slot in range(bvh.slots):
        center, radius = slot_sphere(bvh.leaves, slot)
        hit = sphere_occludes(origin, direction, center, radius, t_max)
        occluded |= hit & (own != slot) & (t_max > 0.0)
    store(batch, T_MAX + at, where(occluded, -1.0, t_max))
