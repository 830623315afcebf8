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
    HIT,
    KEY,
    ORIGIN,
    T_MAX,
    as_set,
    hits_at,
    one_vector,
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
from motes.kernels.bvh.layout import MAX_DEPTH, Accelerator, nodes_above
from motes.kernels.bvh.slabs import SLABS_SIZE, put_slabs, ray_meets_children, rays_to_walk
from motes.kernels.jit import GENERAL, device, routine
from motes.kernels.shapes.kinds import SPHERE, intersect, is_tube, may_occlude
from motes.kernels.shapes.slots import whole_leaf
from motes.kernels.shapes.sphere import leaf_spheres, slot_sphere, sphere_occludes
from motes.kernels.simd.lanes import (
    WIDTH,
    Ints,
    Mask,
    floats,
    ints,
    maximum,
    reinterpret,
    where,
)
from motes.kernels.simd.memory import element, load, scratch, store
from motes.kernels.simd.reductions import ALL_LANES, any_of, bits, first_bit

# Rows of each ray's walk. Its path is its place in its level of the BVH: a hex digit for each
# step down. It has a bit for each child that it met there, and the siblings that are left. For
# each level, it has the children that it has still to visit, as `_to_visit` packs them.
_LEVEL, _PATH, _NODE, _MET, _SIBLINGS, _UNVISITED = (row * BATCH for row in range(6))
_WALKS_SIZE = _UNVISITED + MAX_DEPTH * BATCH
_SIGN_BIT = -(2**31)


@device
def occluded_at(batch: Array, at: int) -> Mask:
    return load(batch, T_MAX + at) < 0.0


@routine
def any_hit(bvh: Accelerator, batch: Array, count: int) -> None:
    """Make t_max negative for the occluded among the first `count` rays, a multiple of 16.

    A ray passes through the shape that is its HIT, if that is not -1. Translucent shapes occlude
    it once its transmittance falls to its KEY, a random number in 0..1 that can be stratified.
    """
    if not GENERAL and bvh.depth == 0:
        for at in range(0, count, WIDTH):
            _meet_few_spheres(bvh, batch, at)
        return
    for number in range(tree_count(bvh)):
        if GENERAL and holds_plain_spheres(bvh, number):
            _search_spheres(plain_spheres(bvh), batch, count)
            continue
        tree = tree_of(bvh, number)
        rays = rays_to_walk(tree, batch, count)
        if rays != 0:
            _search(tree, batch, count, rays)


@routine
def _search_spheres(bvh: Accelerator, batch: Array, count: int) -> None:
    _search(bvh, batch, count, rays_to_walk(bvh, batch, count))


@device
def _search(tree: Tree, batch: Array, count: int, at_nodes: int) -> None:
    slabs, walks = scratch(SLABS_SIZE, np.float32), scratch(_WALKS_SIZE, np.int32)
    at_leaves = 0
    for at in range(0, count, WIDTH):
        _start(tree, batch, slabs, walks, at)

    while at_nodes | at_leaves:
        walking = at_nodes | at_leaves
        while at_nodes:
            ray = first_bit(at_nodes)
            met = ray_meets_children(tree, element(walks, _NODE + ray), batch, slabs, ray)[1]
            walks[np.uint64(_MET + ray)] = bits(met)
            at_nodes &= at_nodes - 1
        while at_leaves:
            ray = first_bit(at_leaves)
            walks[np.uint64(_MET + ray)] = _shapes_met(tree, batch, walks, ray)
            at_leaves &= at_leaves - 1
        for at in range(0, count, WIDTH):
            if walking >> at & ALL_LANES:
                to_node, to_leaf = _move_on(tree, batch, walks, at)
                at_nodes |= as_set(to_node, at)
                at_leaves |= as_set(to_leaf, at)


@device
def _start(tree: Tree, batch: Array, slabs: Array, walks: Array, at: int) -> None:
    put_slabs(batch, slabs, at)
    for row in (_LEVEL, _PATH, _NODE, _MET):
        store(walks, row + at, 0)
    for level in range(tree.depth):
        store(walks, _UNVISITED + level * BATCH + at, 0)


@device
def _shapes_met(tree: Tree, batch: Array, walks: Array, ray: int) -> int:
    leaf = element(walks, _PATH + ray) + leaves_before(tree)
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
        return ALL_LANES * _occlude(tree, batch, leaf, met, ray) if any_of(met) else 0
    return int(bits(met))


@device
def _occlude(tree: Tree, batch: Array, leaf: int, met: Mask, ray: int) -> bool:
    """Whether the shapes that a ray has met in a leaf are enough to occlude it."""
    own = reinterpret(element(batch, HIT + ray))
    if own >= 0:
        met &= load(tree.rows, leaf * WIDTH) != element(tree.rows, own)
    lanes = bits(met)
    if tree.opaque:
        return bool(lanes != 0)
    transmittance, threshold = np.float32(1), element(batch, KEY + ray)
    while lanes:
        transmittance *= np.float32(1) - element(tree.opacity, leaf * WIDTH + first_bit(lanes))
        lanes &= lanes - 1
    batch[np.uint32(KEY + ray)] = threshold / transmittance
    return bool(transmittance <= threshold)


@device
def _move_on(tree: Tree, batch: Array, walks: Array, at: int) -> tuple[Mask, Mask]:
    """Take 16 rays to their deepest unvisited child. Returns which reach a node, and a leaf."""
    level, path, met = load(walks, _LEVEL + at), load(walks, _PATH + at), load(walks, _MET + at)
    own = hits_at(batch, at)
    ignored = where(own >> 4 == path + leaves_before(tree), ints(1) << (own & 15), 0)
    occluders = where(level == tree.depth, met & ~ignored, 0)
    # From a `where`, LLVM would make a masked store, which is very slow on AMD's processors.
    t_max = reinterpret(reinterpret(load(batch, T_MAX + at)) | (0 - occluders) & _SIGN_BIT)
    store(batch, T_MAX + at, t_max)

    children, siblings, deepest = _to_visit(level + 1, met), load(walks, _SIBLINGS + at), ints(0)
    for above in range(tree.depth):
        row = _UNVISITED + above * BATCH + at
        unvisited = where(level == above + 1, siblings, load(walks, row))
        unvisited = where(level == above, children, unvisited)
        store(walks, row, unvisited)
        deepest = maximum(unvisited, deepest)
    deepest = where(t_max > 0.0, deepest, 0)

    below, rest = deepest >> WIDTH, deepest & deepest - 1
    child = (reinterpret(floats(deepest ^ rest)) >> 23) - 127  # a lone bit's place is its exponent
    path = path >> (level + 1 - below << 2) << 4 | child
    store(walks, _LEVEL + at, below)
    store(walks, _PATH + at, path)
    store(walks, _NODE + at, nodes_above(below) + path)
    store(walks, _MET + at, 0)
    store(walks, _SIBLINGS + at, _to_visit(below, rest & ALL_LANES))
    return (below > 0) & (below < tree.depth), below == tree.depth


@device
def _to_visit(level: Ints, children: Ints) -> Ints:
    """A bit for each child, under their level, so that the deepest are the greatest. 0 for none."""
    return where(children == 0, 0, level << WIDTH | children)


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
