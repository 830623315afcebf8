"""The frustum round a ray packet, in the packet's own frame, where it fits however they point."""

from typing import NamedTuple

import numpy as np

from motes.checks import Array
from motes.kernels.bvh.batch import BATCH, DIRECTION, ORIGIN, members_at, one_vector, vectors_at
from motes.kernels.bvh.layout import ROUNDING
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
    vec3,
    where,
)
from motes.kernels.simd.reductions import ALL_LANES, first_bit, greatest, least
from motes.kernels.simd.vectors import cross, dot, in_tangent_plane, normalize

# A frustum's sides lean, so a sphere reaches this many radii across one.
LEAN = 1.1


class Sides(NamedTuple):
    """Two opposite sides of a frustum.

    At a depth z, every ray has |dot(offset, normal) - middle| <= width + |z| * spread.
    """

    normal: Vec3
    middle: Floats
    width: Floats
    spread: Floats


class Frustum(NamedTuple):
    apex: Vec3
    axis: Vec3
    sides: tuple[Sides, Sides]


@device
def frustum_round(batch: Array, rays: int) -> Frustum:
    first = first_bit(rays)
    apex, axis = one_vector(batch, ORIGIN + first), one_vector(batch, DIRECTION + first)
    # Any sides would be right. Neighbours in a batch are mostly neighbours in a row of pixels,
    # and sides along the rows are the tightest.
    step = one_vector(batch, ORIGIN + (first ^ 1)) - apex
    step += one_vector(batch, DIRECTION + (first ^ 1)) - axis
    upward = cross(step, axis)
    usable = dot(upward, upward) > maximum(1e-4 * dot(step, step), 1e-30)
    up = normalize(where(usable, upward, in_tangent_plane(axis, floats(0), floats(1))))
    sides = _sides(batch, rays, apex, axis, cross(axis, up)), _sides(batch, rays, apex, axis, up)
    return Frustum(apex, axis, sides)


@device
def touches_ball(frustum: Frustum, center: Vec3, radius: Floats) -> Mask:
    offset, (first, second) = center - frustum.apex, frustum.sides
    depth, extent = abs(dot(offset, frustum.axis)), radius * LEAN
    return _between(first, offset, depth, extent) & _between(second, offset, depth, extent)


@device
def _between(sides: Sides, offset: Vec3, depth: Floats, extent: Floats) -> Mask:
    aside = abs(dot(offset, sides.normal) - sides.middle)
    return aside <= fma(depth, sides.spread, sides.width + extent)


@device
def _sides(batch: Array, rays: int, apex: Vec3, axis: Vec3, sideways: Vec3) -> Sides:
    """In the plane of `axis` and `sideways`, each ray is a line with a slope and an intercept."""
    low, high = vec3(np.inf, np.inf, 0), vec3(-np.inf, -np.inf, 0)
    for at in range(0, BATCH, WIDTH):
        if rays >> at & ALL_LANES:
            offset = vectors_at(batch, ORIGIN + at) - apex
            direction = vectors_at(batch, DIRECTION + at)
            slope = dot(direction, sideways) / dot(direction, axis)
            line = vec3(slope, dot(offset, sideways) - dot(offset, axis) * slope, 0)
            low = where(members_at(rays, at), minimum(line, low), low)
            high = where(members_at(rays, at), maximum(line, high), high)
    low, high = vec3(least(low.x), least(low.y), 0), vec3(greatest(high.x), greatest(high.y), 0)
    middle, half = (low + high) * 0.5, (high - low) * 0.5 + 2 * ROUNDING
    return Sides(fma(axis, -middle.x, sideways), middle.y, half.y, half.x)
