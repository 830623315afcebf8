"""The slab test of one ray of a batch against the 16 boxes of a node."""

from motes.checks import Array
from motes.kernels.bvh.batch import (
    BATCH,
    DIRECTION,
    ORIGIN,
    T_MAX,
    as_set,
    put_vectors,
    rays_at,
    vectors_at,
)
from motes.kernels.bvh.forest import Tree, near_guards
from motes.kernels.bvh.layout import NODE_SIZE, inverse
from motes.kernels.jit import GENERAL, device
from motes.kernels.simd.lanes import (
    WIDTH,
    Floats,
    Mask,
    fma,
    ints,
    maximum,
    minimum,
    reinterpret,
)
from motes.kernels.simd.memory import element, load, store

# Rows of what each ray needs to meet a box in six multiply-adds. The near row is one of a node's.
_SLOPE, _SHIFT, _NEAR_ROW = 0, 3 * BATCH, 6 * BATCH
SLABS_SIZE = 9 * BATCH


@device
def rays_to_walk(tree: Tree, batch: Array, count: int) -> int:
    """The set of the first `count` rays that are still searching, and may meet this tree."""
    rays = 0
    for at in range(0, count, WIDTH):
        t_max = load(batch, T_MAX + at)
        searching = t_max > 0.0
        if GENERAL and len(tree.guards) > 0:
            origin, direction = rays_at(batch, at)
            searching &= near_guards(tree, origin, direction, t_max)
        rays |= as_set(searching, at)
    return rays


@device
def put_slabs(batch: Array, slabs: Array, at: int) -> None:
    slope = inverse(vectors_at(batch, DIRECTION + at))
    put_vectors(slabs, _SLOPE + at, slope)
    put_vectors(slabs, _SHIFT + at, -vectors_at(batch, ORIGIN + at) * slope)
    for axis in range(3):
        falling = load(slabs, _SLOPE + axis * BATCH + at) < 0.0
        store(slabs, _NEAR_ROW + axis * BATCH + at, reinterpret((2 * axis + ints(falling)) * WIDTH))


@device
def ray_meets_children(
    tree: Tree, node: int, batch: Array, slabs: Array, ray: int
) -> tuple[Floats, Mask]:
    """Where a ray enters each box, or 0 if it starts there, and whether it does before t_max."""
    # The bits of floats sort as they do, but among the negative, which are all behind the ray.
    near, far = ints(0), ints(reinterpret(element(batch, T_MAX + ray)))
    for axis in range(3):
        place = axis * BATCH + ray
        slope, shift = element(slabs, _SLOPE + place), element(slabs, _SHIFT + place)
        row = reinterpret(element(slabs, _NEAR_ROW + place))
        entry = fma(load(tree.nodes, node * NODE_SIZE + row), slope, shift)
        leaving = fma(load(tree.nodes, node * NODE_SIZE + (row ^ WIDTH)), slope, shift)
        near, far = maximum(near, reinterpret(entry)), minimum(far, reinterpret(leaving))
    return reinterpret(near), near <= far
