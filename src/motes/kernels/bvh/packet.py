"""A ray packet: bounds on rays that run close together, which meet 16 boxes or spheres at once.

Boxes are met axis by axis, as by one ray. Spheres are met in the packet's own frame, where a
frustum fits the rays closely whichever way they point.
"""

from typing import NamedTuple

import numpy as np

from motes.checks import Array
from motes.kernels.bvh.batch import (
    BATCH,
    DIRECTION,
    ORIGIN,
    as_set,
    members_at,
    one_vector,
    vectors_at,
)
from motes.kernels.bvh.layout import NODE_SIZE, ROUNDING, Bvh, inverse
from motes.kernels.jit import GENERAL, device
from motes.kernels.shapes.capsule import CapsulePiece, leaf_pieces
from motes.kernels.shapes.general import has_capsules
from motes.kernels.shapes.sphere import leaf_spheres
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
from motes.kernels.simd.memory import load
from motes.kernels.simd.reductions import ALL_LANES, bits, first_bit, greatest, least
from motes.kernels.simd.vectors import cross, dot, in_tangent_plane, largest, normalize

# Rays are too far apart to share a walk past this, in direction or in origin.
_WIDEST = 0.1
# A frustum's sides lean, so a sphere reaches this many radii across one.
_LEAN = 1.1


class Slabs(NamedTuple):
    """No ray is past a face at x before x * near_slope + near_shift, or short of one after."""

    near_slope: Vec3
    near_shift: Vec3
    far_slope: Vec3
    far_shift: Vec3
    near_rows: tuple[int, int, int]  # of a node
    t_min: Floats


class Sides(NamedTuple):
    """At a depth z, every ray has |dot(offset, normal) - middle| <= width + |z| * spread."""

    normal: Vec3
    middle: Floats
    width: Floats
    spread: Floats


class Frustum(NamedTuple):
    apex: Vec3
    axis: Vec3
    sides: tuple[Sides, Sides]


@device
def companions(batch: Array, rays: int) -> int:
    """Those rays that run close to the first of them, and in its octant."""
    first = first_bit(rays)
    start, heading = one_vector(batch, ORIGIN + first), one_vector(batch, DIRECTION + first)
    close = 1 << first
    for at in range(first & -WIDTH, BATCH, WIDTH):
        origin, direction = vectors_at(batch, ORIGIN + at), vectors_at(batch, DIRECTION + at)
        apart = largest(abs(origin - start) + abs(direction - heading))
        turned = (
            (direction.x < 0.0) ^ (heading.x < 0.0)
            | (direction.y < 0.0) ^ (heading.y < 0.0)
            | (direction.z < 0.0) ^ (heading.z < 0.0)
        )
        close |= as_set((apart < _WIDEST) & ~turned, at)
    return int(rays & close)


@device
def slabs_round(batch: Array, rays: int, t_min: float) -> Slabs:
    low, high = _extremes(batch, ORIGIN, rays)
    slowest, fastest = _extremes(batch, DIRECTION, rays)
    slack = ROUNDING * largest(maximum(abs(low), abs(high)))
    sign = vec3(_sign(slowest.x), _sign(slowest.y), _sign(slowest.z))
    near_slope = sign * inverse(maximum(abs(slowest), abs(fastest)))
    far_slope = sign * inverse(minimum(abs(slowest), abs(fastest)))
    middle, ahead = (low + high) * 0.5, sign * ((high - low) * 0.5 + slack)
    falling = bits(sign.x < 0.0) & WIDTH, bits(sign.y < 0.0) & WIDTH, bits(sign.z < 0.0) & WIDTH
    return Slabs(
        near_slope,
        -(middle + ahead) * near_slope,
        far_slope,
        -(middle - ahead) * far_slope,
        (falling[0], falling[1] + 2 * WIDTH, falling[2] + 4 * WIDTH),
        floats(t_min),
    )


@device
def children_entered(bvh: Bvh, node: int, slabs: Slabs, limit: float) -> tuple[Floats, Mask]:
    """Where the packet enters each of a node's boxes, and whether it does so before `limit`."""
    x, y, z = slabs.near_rows
    near = fma(_faces(bvh, node, x, y, z), slabs.near_slope, slabs.near_shift)
    far = fma(_faces(bvh, node, x ^ WIDTH, y ^ WIDTH, z ^ WIDTH), slabs.far_slope, slabs.far_shift)
    entry = maximum(largest(near), slabs.t_min)
    return entry, entry <= minimum(minimum(far.x, far.y), minimum(far.z, limit))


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
def shapes_touched(bvh: Bvh, leaf: int, frustum: Frustum) -> Mask:
    if GENERAL and has_capsules(bvh):
        return _pieces_touched(leaf_pieces(bvh, leaf), frustum)
    center, radius = leaf_spheres(bvh.leaves, leaf)
    offset, (first, second) = center - frustum.apex, frustum.sides
    depth, extent = abs(dot(offset, frustum.axis)), radius * _LEAN
    return _between(first, offset, depth, extent) & _between(second, offset, depth, extent)


@device
def _pieces_touched(piece: CapsulePiece, frustum: Frustum) -> Mask:
    """Down the frustum, a segment against a rectangle, by their three separating axes."""
    offset, (first, second) = piece.center - frustum.apex, frustum.sides
    depth, extent = abs(dot(offset, frustum.axis)) + piece.half_length, piece.radius * _LEAN
    x, y = dot(offset, first.normal) - first.middle, dot(offset, second.normal) - second.middle
    run, rise = dot(piece.axis, first.normal), dot(piece.axis, second.normal)
    wide = fma(depth, first.spread, first.width + extent)
    high = fma(depth, second.spread, second.width + extent)
    return (
        (abs(x) <= fma(abs(run), piece.half_length, wide))
        & (abs(y) <= fma(abs(rise), piece.half_length, high))
        & (abs(x * rise - y * run) <= fma(abs(rise), wide, abs(run) * high))
    )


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


@device
def _extremes(batch: Array, row: int, rays: int) -> tuple[Vec3, Vec3]:
    low = high = one_vector(batch, row + first_bit(rays))
    if rays & rays - 1 == 0:
        return low, high
    for at in range(0, BATCH, WIDTH):
        vector = where(members_at(rays, at), vectors_at(batch, row + at), low)
        low, high = minimum(vector, low), maximum(vector, high)
    lowest = vec3(least(low.x), least(low.y), least(low.z))
    return lowest, vec3(greatest(high.x), greatest(high.y), greatest(high.z))


@device
def _sign(number: Floats) -> Floats:
    return where(number < 0.0, -1.0, 1.0)


@device
def _faces(bvh: Bvh, node: int, x: int, y: int, z: int) -> Vec3:
    at = node * NODE_SIZE
    return vec3(load(bvh.nodes, at + x), load(bvh.nodes, at + y), load(bvh.nodes, at + z))
