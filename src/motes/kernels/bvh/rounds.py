"""The walk through one tree for a batch of rays that may point anywhere.

One ray alone spends its time on mispredicted branches and on waiting for memory. So the walk goes
in rounds. Each ray tests its node or leaf, 16 children at once, and then the rays choose where to
go next, 16 rays at once. Neither step has a branch that depends on a ray.

A ray that leaves a shape starts beside it and works up to the root, for most hits are near. Its
HIT says which: a slot that it passes through, or what `leaving` gives, or -1 for none.
"""

from collections.abc import Callable

import numpy as np

from motes.checks import Array
from motes.kernels.bvh.batch import (
    BATCH,
    T_MAX,
    as_set,
    hits_at,
    members_at,
)
from motes.kernels.bvh.forest import (
    Tree,
    leaves_before,
)
from motes.kernels.bvh.layout import MAX_DEPTH, nodes_above
from motes.kernels.bvh.slabs import SLABS_SIZE, put_slabs, ray_meets_children, rays_to_walk
from motes.kernels.jit import device
from motes.kernels.shapes.sphere import SPHERE_LEAF_SIZE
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
from motes.kernels.simd.memory import element, load, prefetch, scratch, store
from motes.kernels.simd.reductions import ALL_LANES, bits, first_bit

# Tests a ray against a leaf, and returns a bit for each shape there that occludes it.
LeafTest = Callable[[Tree, Array, int, int], int]

# Rows of each ray's walk. Its path is its place in its level of the BVH: a hex digit for each
# step down. It has a bit for each child that it met there, the siblings that are left, and the
# slot that it started beside. For each level, it has the children that it has still to visit, as
# `_to_visit` packs them. A level with no children stands for a parent that it has still to open.
_LEVEL, _PATH, _NODE, _MET, _SIBLINGS, _SOURCE, _UNVISITED = (row * BATCH for row in range(7))
_WALKS_SIZE = _UNVISITED + MAX_DEPTH * BATCH
_SIGN_BIT = -(2**31)
_CACHED_SLOTS = 2**17  # the leaves of a smaller tree are near enough in the processor's caches


@device
def leaving(surface: Ints) -> Ints:
    """The HIT of rays that start on these surfaces, and that may be occluded by them too."""
    return -2 - maximum(surface, -1)


@device
def walk(tree: Tree, batch: Array, count: int, test: LeafTest) -> None:
    """Take the first `count` rays, a multiple of 16, to each leaf that they meet before t_max.

    A ray that a leaf occludes stops, and its t_max is made negative.
    """
    at_nodes = rays_to_walk(tree, batch, count)
    if at_nodes == 0:
        return
    slabs, walks = scratch(SLABS_SIZE, np.float32), scratch(_WALKS_SIZE, np.int32)
    at_leaves = 0
    for at in range(0, count, WIDTH):
        put_slabs(batch, slabs, at)
        _start(tree, walks, at, where(members_at(at_nodes, at), hits_at(batch, at), -1))

    while at_nodes | at_leaves:
        walking, ahead = at_nodes | at_leaves, at_leaves if tree.slots > _CACHED_SLOTS else 0
        while ahead:  # these leaves come from memory while the nodes are tested
            leaf = element(walks, _PATH + first_bit(ahead)) + leaves_before(tree)
            for row in range(0, SPHERE_LEAF_SIZE, WIDTH):
                prefetch(tree.leaves, leaf * SPHERE_LEAF_SIZE + row)
            ahead &= ahead - 1
        while at_nodes:
            ray = first_bit(at_nodes)
            met = ray_meets_children(tree, element(walks, _NODE + ray), batch, slabs, ray)[1]
            walks[np.uint64(_MET + ray)] = bits(met)
            at_nodes &= at_nodes - 1
        while at_leaves:
            ray = first_bit(at_leaves)
            leaf = element(walks, _PATH + ray) + leaves_before(tree)
            walks[np.uint64(_MET + ray)] = test(tree, batch, ray, leaf)
            at_leaves &= at_leaves - 1
        for at in range(0, count, WIDTH):
            if walking >> at & ALL_LANES:
                to_node, to_leaf = _move_on(tree, batch, walks, at)
                at_nodes |= as_set(to_node, at)
                at_leaves |= as_set(to_leaf, at)


@device
def _start(tree: Tree, walks: Array, at: int, hit: Ints) -> None:
    """Put 16 rays at the twigs above the slots that they leave, or else at the root."""
    source = maximum(hit, -2 - hit) - leaves_before(tree) * WIDTH
    within = (source >= 0) & (source < tree.slots)
    level, path = where(within, tree.depth - 1, 0), where(within, source >> 8, 0)
    _go_to(walks, at, level, path, level << WIDTH)
    store(walks, _SOURCE + at, where(within, source, -1))
    for above in range(tree.depth):
        store(walks, _UNVISITED + above * BATCH + at, where(above < level, above + 1 << WIDTH, 0))


@device
def _go_to(walks: Array, at: int, level: Ints, path: Ints, siblings: Ints) -> None:
    store(walks, _LEVEL + at, level)
    store(walks, _PATH + at, path)
    store(walks, _NODE + at, nodes_above(level) + path)
    store(walks, _MET + at, 0)
    store(walks, _SIBLINGS + at, siblings)


@device
def _move_on(tree: Tree, batch: Array, walks: Array, at: int) -> tuple[Mask, Mask]:
    """Take 16 rays to their deepest unvisited child. Returns which reach a node, and a leaf."""
    level, path, met = load(walks, _LEVEL + at), load(walks, _PATH + at), load(walks, _MET + at)
    # A leaf may hold the ray's own shape, and a node above its twig holds what it has searched.
    at_leaf, shift = level == tree.depth, tree.depth - level << 2
    own = where(
        at_leaf, hits_at(batch, at) - leaves_before(tree) * WIDTH, load(walks, _SOURCE + at)
    )
    own >>= shift
    met &= ~where((own >> 4 == path) & (shift != 4), ints(1) << (own & 15), 0)
    occluders = where(at_leaf, met, 0)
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

    below, children = deepest >> WIDTH, deepest & ALL_LANES
    rest, rising = children & children - 1, children == 0
    child = (reinterpret(floats(children ^ rest)) >> 23) - 127  # a lone bit's place is its exponent
    parent = path >> (level + 1 - maximum(below, 1) << 2)
    level, path = (
        where(rising, maximum(below - 1, 0), below),
        where(rising, parent, parent << 4 | child),
    )
    _go_to(walks, at, level, path, where(rising, level << WIDTH, _to_visit(below, rest)))
    return (below > 0) & (level < tree.depth), level == tree.depth


@device
def _to_visit(level: Ints, children: Ints) -> Ints:
    """A bit for each child, under their level, so that the deepest are the greatest. 0 for none."""
    return where(children == 0, 0, level << WIDTH | children)
