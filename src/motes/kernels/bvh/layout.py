"""The tree's layout, and the ray-sphere tests that every traversal shares.

Each node has 16 children and each leaf 16 spheres, as structures of arrays, so that one ray
meets all 16 at once. The tree is a heap: node i has the children 16 i + 1 to 16 i + 16, and
those from `first_leaf` on are leaves. Space is the tree's own, in which most spheres lie
within the unit ball.
"""

from typing import NamedTuple

import numpy as np

from motes.checks import Array
from motes.kernels.jit import device
from motes.kernels.simd.lanes import (
    WIDTH,
    Floats,
    Mask,
    Vec3,
    floats,
    fma,
    maximum,
    minimum,
    sqrt,
    vec3,
    where,
)
from motes.kernels.simd.memory import load
from motes.kernels.simd.reductions import any_of
from motes.kernels.simd.vectors import dot, splat

# A node is six rows of lanes: low x, high x, low y, high y, low z, high z.
NODE_SIZE = 6 * WIDTH
# A leaf is four: x, y, z and radius. An empty place is NaN throughout, which no ray hits.
LEAF_SIZE = 4 * WIDTH
MAX_DEPTH = 8

# Rounding moves a point by less than this share of its largest coordinate.
ROUNDING = 5e-7


class Tree(NamedTuple):
    nodes: Array  # float32, flat
    leaves: Array  # float32, flat
    rows: Array  # int32: the caller's number of the sphere in each slot (16 leaf + lane)
    first_leaf: int  # 0 if there is only one leaf, and so no node
    depth: int  # the levels of nodes
    spheres: int
    bound: Array  # float32: x, y, z and radius of a sphere round all the spheres


@device
def first_crossing(origin: Vec3, direction: Vec3, center: Vec3, radius: Floats) -> Floats:
    """The distance to a sphere's surface along a unit ray. For a miss it is NaN, or not above 0.

    It works from the perpendicular between centre and ray. The textbook discriminant loses all
    its digits a few thousand radii away.
    """
    offset = center - origin
    along = dot(offset, direction)
    half_chord = sqrt(radius * radius - _gap_squared(offset, direction, along))
    return where(along > half_chord, along - half_chord, along + half_chord)


@device
def sphere_blocks(
    origin: Vec3, direction: Vec3, center: Vec3, radius: Floats, reach: Floats
) -> Mask:
    """Whether a unit ray crosses a sphere's surface within its reach. It needs no square root."""
    offset, square = center - origin, radius * radius
    nearest = minimum(maximum(dot(offset, direction), 0.0), reach)
    touches = _gap_squared(offset, direction, nearest) < square
    if any_of(reach * 0.5 < radius):  # so short a ray may lie wholly inside
        farthest = maximum(dot(offset, offset), _gap_squared(offset, direction, reach))
        touches &= farthest > square
    return touches


@device
def meets_bound(tree: Tree, origin: Vec3, direction: Vec3) -> Mask:
    offset, radius = splat(tree.bound) - origin, tree.bound[3]
    nearest = maximum(dot(offset, direction), 0.0)
    return _gap_squared(offset, direction, nearest) <= radius * radius


@device
def _gap_squared(offset: Vec3, direction: Vec3, distance: Floats) -> Floats:
    gap = fma(direction, -distance, offset)
    return dot(gap, gap)


@device
def inverse(vector: Vec3) -> Vec3:
    """1 / each component, kept finite so that a ray along an axis makes no NaN."""
    return 1.0 / vec3(_nonzero(vector.x), _nonzero(vector.y), _nonzero(vector.z))


@device
def _nonzero(number: Floats) -> Floats:
    return where(abs(number) < 1e-20, 1e-20, number)


@device
def leaf_spheres(tree: Tree, leaf: int) -> tuple[Vec3, Floats]:
    """The centres and radii of a leaf, one sphere to a lane."""
    at, data = leaf * LEAF_SIZE, tree.leaves
    center = vec3(load(data, at), load(data, at + WIDTH), load(data, at + 2 * WIDTH))
    return center, load(data, at + 3 * WIDTH)


@device
def slot_sphere(tree: Tree, slot: int) -> tuple[Vec3, Floats]:
    """One sphere's centre and radius, in every lane."""
    at, data = np.uint32(slot >> 4) * LEAF_SIZE + (slot & 15), tree.leaves
    return vec3(data[at], data[at + WIDTH], data[at + 2 * WIDTH]), floats(data[at + 3 * WIDTH])
