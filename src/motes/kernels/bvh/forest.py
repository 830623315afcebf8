"""A forest: a BVH for each kind of shape, so that no kind slows the search for another.

The trees lie end to end in shared arrays, the spheres' first, so a slot's number names one shape in
the whole. For every kind, `leaves` hold a ball round each shape, and `fields` hold the rest.

The walks take a `Bvh` as a forest of one tree. Compiled for it, they know of nothing but spheres.
"""

from typing import Any, NamedTuple

import numpy as np

from motes.checks import Array
from motes.kernels.bvh.layout import ROUNDING, Accelerator, Bvh
from motes.kernels.jit import GENERAL, device, general
from motes.kernels.simd.lanes import Floats, Mask, Vec3, fma
from motes.kernels.simd.reductions import any_of
from motes.kernels.simd.vectors import cross, dot, largest, splat

TREE = np.dtype(
    [
        *((name, "i8") for name in ("kind", "first_leaf", "depth", "slots", "base", "leaf_size")),
        *((name, "i8") for name in ("nodes_at", "fields_at", "first_guard", "last_guard")),
        ("widest", "f8"),
        ("opaque", "?"),
    ],
    align=True,
)
GUARD = np.dtype([("axis", "f4", 3), ("moment", "f4", 3), ("radius", "f4")])


@general
class Forest(NamedTuple):
    trees: Array  # TREE
    nodes: Array
    leaves: Array
    rows: Array  # the shape in each slot, numbered through all kinds
    bound: Array
    fields: Array  # float32, flat: for each leaf, rows of lanes that its kind defines
    opacity: Array  # float32, by slot. Empty if all shapes are opaque.
    guards: Array  # GUARD
    sphere_slots: int  # the slots before this are the spheres'


@general
class Tree(NamedTuple):
    """One tree of a forest, with the fields of a `Bvh` and more. It has at least one node."""

    nodes: Array
    leaves: Array  # the forest's, as `rows` and `opacity` are
    rows: Array
    first_leaf: int
    depth: int
    slots: int
    widest: float
    kind: int
    base: int  # how many of the forest's leaves come before its own
    fields: Array
    leaf_size: int  # in `fields`
    opacity: Array
    opaque: bool
    guards: Array  # endless tubes that hold all of its shapes. Empty unless those are a few lines.


@device
def tree_count(bvh: Accelerator) -> int:
    if GENERAL:
        return len(bvh.trees)
    return 1


@device
def tree_of(bvh: Accelerator, number: int) -> Any:
    if GENERAL:
        its = bvh.trees[number]
        return Tree(
            bvh.nodes[its.nodes_at :],
            bvh.leaves,
            bvh.rows,
            its.first_leaf,
            its.depth,
            its.slots,
            its.widest,
            its.kind,
            its.base,
            bvh.fields[its.fields_at :],
            its.leaf_size,
            bvh.opacity,
            its.opaque,
            bvh.guards[its.first_guard : its.last_guard],
        )
    return bvh


@device
def holds_plain_spheres(forest: Forest, number: int) -> bool:
    """Whether a tree is one of opaque spheres, which the walks for a `Bvh` search faster."""
    return number == 0 and forest.sphere_slots > 0 and forest.trees[0].opaque


@device
def plain_spheres(forest: Forest) -> Accelerator:
    its = forest.trees[0]
    return Bvh(
        forest.nodes,
        forest.leaves,
        forest.rows,
        its.first_leaf,
        its.depth,
        its.slots,
        forest.bound,
        its.widest,
    )


@device
def leaves_before(tree: Tree) -> int:
    if GENERAL:
        return tree.base
    return 0


@device
def is_translucent(bvh: Accelerator) -> bool:
    return len(bvh.opacity) > 0


@device
def near_guards(tree: Tree, origin: Vec3, direction: Vec3, t_max: Floats) -> Mask:
    """Whether unit rays may touch a guard, by the side product of their Plücker coordinates.

    The boxes round a cloud's frame hold the whole cloud, so without this every ray would walk them.
    """
    moment, rounding = cross(origin, direction), 8 * ROUNDING * largest(abs(origin))
    near = rounding < 0.0
    for number in range(len(tree.guards)):
        guard = tree.guards[number]
        axis, radius = splat(guard.axis), guard.radius + rounding
        close = abs(dot(axis, moment) + dot(splat(guard.moment), direction)) <= radius
        if any_of(close):  # the lines pass each other, but that may be behind the ray or beyond it
            across = cross(direction, axis)
            passing = dot(splat(guard.moment) - cross(origin, axis), across)
            beyond = passing > fma(t_max, dot(across, across), radius)
            near |= close & (passing >= -radius) & ~beyond
    return near
