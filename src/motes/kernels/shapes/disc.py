"""Discs: the ellipsoids that are flat. All is in BVH space.

The fields are a plane, as its normal and its height, and if any disc is not round, a vector along
each one's short axis. Discs in one plane have the very same numbers for it, and so the very same
distance along a ray. Then the earlier row wins everywhere, and not whichever rounds lower.
"""

import numpy as np

from motes.kernels.bvh.forest import Tree
from motes.kernels.bvh.layout import ROUNDING
from motes.kernels.jit import device
from motes.kernels.shapes.slots import (
    Reader,
    Slot,
    Surface,
    ball,
    each_lane,
    field,
    has_field,
    plain_surface,
    vector,
)
from motes.kernels.simd.lanes import Floats, Ints, Vec3, floats, fma, maximum, minimum, where
from motes.kernels.simd.vectors import dot, largest, normalize

NORMAL, HEIGHT, SQUEEZE, DISC_FIELDS = 0, 3, 4, 7
# A plane's numbers are multiples of this, or of a power of two that is this share of the radius.
PLANE_STEP, PLANE_STEP_IN_RADII = 2.0**-18, 1 / 64


@device
def intersect_disc(tree: Tree, read: Reader, slot: Slot, origin: Vec3, direction: Vec3) -> Floats:
    """A ray that starts in a disc's plane misses it, so discs in one plane never shade another."""
    (center, radius), normal = ball(tree, read, slot), vector(tree, read, slot, NORMAL)
    below = field(tree, read, slot, HEIGHT) - dot(origin, normal)
    distance = below / dot(direction, normal)
    offset = fma(direction, distance, origin - center)
    square = dot(offset, offset)
    if has_field(tree, SQUEEZE):
        squeezed = dot(offset, vector(tree, read, slot, SQUEEZE))
        square = fma(squeezed, squeezed, square)
    step = minimum(radius * PLANE_STEP_IN_RADII, PLANE_STEP)
    clear = abs(below) > maximum(2.5 * step, 4 * ROUNDING * largest(abs(origin)))
    return where((square <= radius * radius) & clear, distance, np.nan)


@device
def disc_surface(
    tree: Tree, slot: Ints, origin: Vec3, direction: Vec3, distance: Floats
) -> Surface:
    normal, near = vector(tree, each_lane, slot, NORMAL), fma(direction, distance, origin)
    point = fma(normal, field(tree, each_lane, slot, HEIGHT) - dot(near, normal), near)
    return plain_surface(point, normalize(normal), direction, 2.0 * largest(abs(point)), floats(0))
