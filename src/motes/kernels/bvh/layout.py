"""The BVH's layout, which holds no pointers.

Each node has 16 children and each leaf 16 shapes, as structures of arrays, so that one ray
meets all 16 at once. The BVH is a heap: node i has the children 16 i + 1 to 16 i + 16, and
those from `first_leaf` on are leaves. All is in BVH space, where most shapes lie
within the unit ball.
"""

from typing import Any, NamedTuple, TypeAlias

from motes.checks import Array
from motes.kernels.jit import device
from motes.kernels.shapes.sphere import gap_squared
from motes.kernels.simd.lanes import (
    WIDTH,
    Floats,
    Ints,
    Mask,
    Vec3,
    ints,
    lane_numbers,
    maximum,
    reinterpret,
    vec3,
    where,
)
from motes.kernels.simd.vectors import dot, splat

# A node is six rows of lanes: low x, high x, low y, high y, low z, high z.
NODE_SIZE = 6 * WIDTH
MAX_DEPTH = 8

# Rounding moves a point by less than this share of its largest coordinate.
ROUNDING = 5e-7

MISSED = 0x7FFFFFFF  # a sorting key after all others


class Bvh(NamedTuple):
    """One tree of opaque spheres. Any other shapes need a `Forest`."""

    nodes: Array  # float32, flat
    leaves: Array  # float32, flat
    rows: Array  # int32: the shape in each slot (16 leaf + lane), and ~ that for a hidden one
    first_leaf: int  # 0 if there is only one leaf, and so no node
    depth: int  # the levels of nodes
    slots: int  # how many are filled
    bound: Array  # float32: x, y, z and radius of a sphere round all the shapes
    widest: float  # no sphere has a greater diameter


Accelerator: TypeAlias = Any  # a `Bvh` or a `Forest`. Both have `leaves`, `rows` and `bound`.


@device
def meets_bound(bvh: Accelerator, origin: Vec3, direction: Vec3) -> Mask:
    offset, radius = splat(bvh.bound) - origin, bvh.bound[3]
    nearest = maximum(dot(offset, direction), 0.0)
    return gap_squared(offset, direction, nearest) <= radius * radius


@device
def inverse(vector: Vec3) -> Vec3:
    """1 / each component, kept finite so that a ray along an axis makes no NaN."""
    return 1.0 / vec3(_nonzero(vector.x), _nonzero(vector.y), _nonzero(vector.z))


@device
def _nonzero(number: Floats) -> Floats:
    return where(abs(number) < 1e-20, 1e-20, number)


@device
def sorting_keys(distance: Floats, met: Mask) -> Ints:
    """Keys that sort 16 children by distance, with the child in the low four bits."""
    return where(met, (reinterpret(distance) & 0x7FFFFFF0) | lane_numbers(), MISSED)


@device
def nodes_above(level: Ints) -> Ints:
    """The number of a level's first node."""
    return 0x11111111 & (ints(1) << (level << 2)) - 1
