"""Capsules: how a BVH's leaves hold them, and how rays meet them. All is in BVH space.

A long capsule is cut into pieces, a slot each, so that its boxes are tight. Every piece knows the
whole capsule but answers only for its own stretch of the surface, so a ray meets a capsule once.
A sphere is a piece with no length.
"""

from typing import NamedTuple

import numpy as np

from motes.checks import Array
from motes.kernels.bvh.layout import ROUNDING, Bvh
from motes.kernels.jit import device
from motes.kernels.shapes.sphere import gap_squared, leaf_spheres, slot_sphere
from motes.kernels.simd.lanes import (
    WIDTH,
    Floats,
    Vec3,
    floats,
    fma,
    maximum,
    minimum,
    sqrt,
    vec3,
    where,
)
from motes.kernels.simd.memory import element, load
from motes.kernels.simd.reductions import any_of
from motes.kernels.simd.vectors import cross, dot

# A leaf holds each piece's centre and radius, as for a sphere. `ShapeExtras.capsules` has the
# other fields of a `CapsulePiece`, as rows of lanes.
CAPSULE_ROWS = 6
CAPSULE_LEAF_SIZE = CAPSULE_ROWS * WIDTH


class CapsulePiece(NamedTuple):
    center: Vec3
    radius: Floats
    axis: Vec3  # unit, or 0 for a sphere
    half_length: Floats
    start: Floats  # of the whole capsule, along the axis from the centre
    end: Floats


@device
def intersect_capsule(origin: Vec3, direction: Vec3, piece: CapsulePiece) -> Floats:
    """The distance to a piece's surface along a unit ray. For a miss it is NaN, or not above 0."""
    offset, square = piece.center - origin, piece.radius * piece.radius
    along = dot(offset, direction)
    near = fma(direction, along, -offset)  # as for a sphere, all is measured from beside it
    across, extent = cross(direction, piece.axis), piece.half_length + piece.radius
    skew = dot(near, across)
    close = (skew * skew <= square * dot(across, across)) & (dot(near, near) <= extent * extent)
    if not any_of(close):
        return floats(np.nan)

    # Seen along the axis, the endless tube is a circle, which the ray drifts across.
    height, climb = dot(near, piece.axis), dot(direction, piece.axis)
    aside, drift = fma(piece.axis, -height, near), fma(piece.axis, -climb, direction)
    slowness = 1.0 / maximum(dot(drift, drift), 1e-24)
    nearest = -dot(aside, drift) * slowness
    half_chord = sqrt((square - gap_squared(-aside, drift, nearest)) * slowness)

    distance, level = _crossing(near, direction, piece, nearest - half_chord, -1.0)
    behind = close & (along + distance <= 0.0) & (along + extent > 0.0)
    if any_of(behind):
        leaving, its_level = _crossing(near, direction, piece, nearest + half_chord, 1.0)
        distance, level = where(behind, leaving, distance), where(behind, its_level, level)
    # The pieces overlap a little, or rounding would leave cracks between them.
    own = abs(level) <= fma(piece.half_length, 1 + 4 * ROUNDING, 4 * ROUNDING)
    return where(close & own, along + distance, np.nan)


@device
def _crossing(
    near: Vec3, direction: Vec3, piece: CapsulePiece, to_tube: Floats, side: float
) -> tuple[Floats, Floats]:
    """Where a ray enters (-1) or leaves (1) the capsule, and how far up the axis that is.

    A ray that crosses the endless tube past an end can only cross the cap on that end.
    """
    height = dot(fma(direction, to_tube, near), piece.axis)
    level = minimum(piece.end, maximum(piece.start, height))
    cap = fma(piece.axis, level, -near)
    along = dot(cap, direction)
    half_chord = sqrt(piece.radius * piece.radius - gap_squared(cap, direction, along))
    return where(level == height, to_tube, fma(half_chord, side, along)), level


@device
def leaf_pieces(bvh: Bvh, leaf: int) -> CapsulePiece:
    """The pieces of a leaf, one to a lane."""
    center, radius = leaf_spheres(bvh.leaves, leaf)
    rows, at = bvh.extras.capsules, leaf * CAPSULE_LEAF_SIZE
    axis = vec3(load(rows, at), load(rows, at + WIDTH), load(rows, at + 2 * WIDTH))
    start, end = load(rows, at + 4 * WIDTH), load(rows, at + 5 * WIDTH)
    return CapsulePiece(center, radius, axis, load(rows, at + 3 * WIDTH), start, end)


@device
def slot_piece(bvh: Bvh, slot: int) -> CapsulePiece:
    """One piece, in every lane."""
    center, radius = slot_sphere(bvh.leaves, slot)
    rows, at = bvh.extras.capsules, (slot >> 4) * CAPSULE_LEAF_SIZE + (slot & 15)
    axis = vec3(_field(rows, at, 0), _field(rows, at, 1), _field(rows, at, 2))
    start, end = _field(rows, at, 4), _field(rows, at, 5)
    return CapsulePiece(center, radius, axis, _field(rows, at, 3), start, end)


@device
def _field(rows: Array, at: int, row: int) -> Floats:
    return floats(element(rows, at + row * WIDTH))
