"""Spheres: how a BVH's leaves hold them, and how rays meet them. All is in BVH space."""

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
    reinterpret,
    sqrt,
    vec3,
    where,
)
from motes.kernels.simd.memory import load
from motes.kernels.simd.vectors import dot

# A leaf is four rows of lanes: x, y, z and radius. An empty slot is NaN, which no ray hits.
SPHERE_LEAF_SIZE = 4 * WIDTH


@device
def intersect_sphere(origin: Vec3, direction: Vec3, center: Vec3, radius: Floats) -> Floats:
    """The distance to a sphere's surface along a unit ray. For a miss it is NaN, or not above 0.

    It works from the perpendicular between centre and ray. The textbook discriminant loses all
    its digits a few thousand radii away.
    """
    offset = center - origin
    along = dot(offset, direction)
    half_chord = sqrt(radius * radius - gap_squared(offset, direction, along))
    return where(along > half_chord, along - half_chord, along + half_chord)


@device
def sphere_occludes(
    origin: Vec3, direction: Vec3, center: Vec3, radius: Floats, t_max: Floats, short: bool
) -> Mask:
    """Whether a unit ray crosses a sphere's surface before `t_max`. It needs no square root.

    Only a `short` ray may lie wholly inside.
    """
    offset, square = center - origin, radius * radius
    ahead = reinterpret(maximum(reinterpret(dot(offset, direction)), 0))  # as integers, in one step
    gap = gap_squared(offset, direction, minimum(ahead, t_max))
    if short:
        farthest = maximum(dot(offset, offset), gap_squared(offset, direction, t_max))
        square = where(farthest > square, square, 0.0)
    return gap < square


@device
def gap_squared(offset: Vec3, direction: Vec3, distance: Floats) -> Floats:
    gap = fma(direction, -distance, offset)
    return dot(gap, gap)


@device
def leaf_spheres(leaves: Array, leaf: int) -> tuple[Vec3, Floats]:
    """The centres and radii of a leaf, one sphere to a lane."""
    at = leaf * SPHERE_LEAF_SIZE
    center = vec3(load(leaves, at), load(leaves, at + WIDTH), load(leaves, at + 2 * WIDTH))
    return center, load(leaves, at + 3 * WIDTH)


@device
def slot_sphere(leaves: Array, slot: int) -> tuple[Vec3, Floats]:
    """One sphere's centre and radius, in every lane."""
    at = np.uint32(slot >> 4) * SPHERE_LEAF_SIZE + (slot & 15)
    return vec3(leaves[at], leaves[at + WIDTH], leaves[at + 2 * WIDTH]), floats(
        leaves[at + 3 * WIDTH]
    )
