"""Capsules, whose fields are those of a `TubePiece`. All is in BVH space."""

import numpy as np

from motes.kernels.bvh.forest import Tree
from motes.kernels.jit import device
from motes.kernels.shapes.slots import Reader, Slot, Surface, each_lane, plain_surface
from motes.kernels.shapes.sphere import gap_squared
from motes.kernels.shapes.tube import TubePiece, approach, owns, tube_piece
from motes.kernels.simd.lanes import Floats, Ints, Vec3, floats, fma, maximum, minimum, sqrt, where
from motes.kernels.simd.reductions import any_of
from motes.kernels.simd.vectors import dot, largest, normalize


@device
def intersect_capsule(
    tree: Tree, read: Reader, slot: Slot, origin: Vec3, direction: Vec3
) -> Floats:
    piece = tube_piece(tree, read, slot)
    along, near, close = approach(piece, origin, direction)
    if not any_of(close):
        return floats(np.nan)

    # Seen along the axis, the endless tube is a circle, which the ray drifts across.
    height, climb = dot(near, piece.axis), dot(direction, piece.axis)
    aside, drift = fma(piece.axis, -height, near), fma(piece.axis, -climb, direction)
    slowness = 1.0 / maximum(dot(drift, drift), 1e-24)
    nearest = -dot(aside, drift) * slowness
    square, extent = piece.radius * piece.radius, piece.half_length + piece.radius
    half_chord = sqrt((square - gap_squared(-aside, drift, nearest)) * slowness)

    distance, level = _crossing(near, direction, piece, nearest - half_chord, -1.0)
    behind = close & (along + distance <= 0.0) & (along + extent > 0.0)
    if any_of(behind):
        leaving, its_level = _crossing(near, direction, piece, nearest + half_chord, 1.0)
        distance, level = where(behind, leaving, distance), where(behind, its_level, level)
    return where(close & owns(piece, level), along + distance, np.nan)


@device
def capsule_surface(
    tree: Tree, slot: Ints, origin: Vec3, direction: Vec3, distance: Floats
) -> Surface:
    """The surface at hits: that of the sphere about the nearest point of the axis."""
    piece = tube_piece(tree, each_lane, slot)
    level = dot(fma(direction, distance, origin - piece.center), piece.axis)
    level = minimum(maximum(level, piece.start), piece.end)
    center, length = fma(piece.axis, level, piece.center), piece.end - piece.start
    normal = normalize(fma(direction, distance, origin - center))
    # A piece rounds as its centre and its length do.
    magnitude = 2.0 * (largest(abs(center)) + 2.0 * piece.radius) + minimum(length, 1.0)
    along = (level - piece.start) / maximum(length, 1e-30)
    return plain_surface(fma(normal, piece.radius, center), normal, direction, magnitude, along)


@device
def _crossing(
    near: Vec3, direction: Vec3, piece: TubePiece, to_tube: Floats, side: float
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
