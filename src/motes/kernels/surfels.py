"""Fit a disc to each point of a scan, 16 points at a time. All is in BVH space.

Its plane is the weighted least-squares plane of the point's neighbours (Hoppe and others, 1992),
and its radius covers the point's Voronoi cell in that plane. So discs meet, and overlap little.
On a plain curve it is a chord of the neighbours' paraboloid, so that its rim does not stand out.
"""

import math
from typing import NamedTuple

import numpy as np

from motes.checks import Array
from motes.kernels.bvh.layout import Bvh
from motes.kernels.bvh.neighbourhood import FAR, REACH, ROOM, Neighbourhood, neighbour, search
from motes.kernels.jit import device, kernel, routine
from motes.kernels.quadrics import Quadric, fit_quadric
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
    sqrt,
    vec3,
    where,
)
from motes.kernels.simd.memory import load, scratch, store
from motes.kernels.simd.reductions import any_of
from motes.kernels.simd.vectors import cross, dot, in_tangent_plane, mix, normalize

# A surfel's fields: its unit normal, its roughness, its plane's distance from the point, its
# radius, and the distance to the eighth neighbour among all and among the thinned points.
NORMAL, ROUGHNESS, SHIFT, RADIUS, SPACING, WIDE_SPACING, FIELDS = 0, 3, 4, 5, 6, 7, 8
_FIELDS_SIZE = FIELDS * WIDTH

# Roughness is the variance across a plane, over that along its narrower way. It is about 0.3 at a
# crease. A clean plane needs no second look, and a rough one is none.
_CLEAN, _SMOOTH, ROUGH, _LINEAR = 0.002, 0.2, 0.55, 2.0
# Points lie along a line, such as a wire, if their second variance is less than this of the first.
_LINE = 0.06
# A cell is measured both ways along this many lines. The margin is for corners between them.
_LINES, _MARGIN = 8, 1.25
_TURNS = tuple((math.cos(n * math.pi / _LINES), math.sin(n * math.pi / _LINES)) for n in range(8))
_SIDES_SIZE = 2 * _LINES * WIDTH
# The standard deviation of a plane's weighted points along it, in reaches.
_DEVIATION = 8**-0.5
# In reaches: the widest disc, and that of a cell which is open, at a rim.
_WIDEST, _AT_RIM = 0.62, 0.26
# The lean of a point that is well inside a rim, and of one that is on it.
_INSIDE, _OUTERMOST = 0.21, 0.31
# Roughness times the reach squared, below which a bend is far less than a pixel deep.
_UNSEEN = 5e-7
# A paraboloid that leaves these shares of its plane's residual is a curve, or is fitted to noise.
_CURVE, _NOISE = 0.3, 0.55

Matrix = tuple[Vec3, Vec3, Vec3]


class _LocalPlane(NamedTuple):
    normal: Vec3
    shift: Floats  # from the point, along the normal
    roughness: Floats
    lean: Floats  # how far the neighbours' centroid is to one side, in reaches


@kernel
def fit_surfels(points: Bvh, thinned: Bvh, surfels: Array, start: int, stop: int) -> None:
    """Fill in `surfels` (N, `FIELDS`) for the points in these leaves.

    Where noise or scan lines hide the plane among all the points, the `thinned` ones may show it.
    """
    room, wider_room = scratch(ROOM, np.float32), scratch(ROOM, np.float32)
    for leaf in range(start, stop):
        probes, rows = leaf_spheres(points.leaves, leaf)[0], points.rows[leaf * WIDTH :]
        near = search(points, probes, room)
        plane, reach = _fit_plane(near, probes), sqrt(near.reach_squared)
        wide, wide_reach = Neighbourhood(wider_room, 0, floats(0)), floats(0)
        is_unclear = (plane.roughness > _CLEAN) & (reach > 0.0)
        if any_of(is_unclear):
            wide = search(thinned, where(is_unclear, probes, np.nan), wider_room)
            wide_reach, is_line = sqrt(wide.reach_squared), plane.roughness >= _LINEAR
            plane = _steadied(plane, _fit_plane(wide, probes), reach, wide_reach)
            wide = Neighbourhood(wide.points, wide.size, where(is_line, wide.reach_squared, 0.0))
        radius = _cell_radius(near, wide, probes, plane)
        is_bent = (plane.roughness < ROUGH) & (plane.roughness * near.reach_squared > _UNSEEN)
        if any_of(is_bent):
            plane = _chord(plane, fit_quadric(near, probes, plane.normal), radius, is_bent)
        normal = plane.normal
        lengths = plane.shift, radius, reach / REACH, wide_reach / REACH
        _scatter(surfels, rows, (normal.x, normal.y, normal.z, plane.roughness) + lengths)  # noqa: RUF005


@kernel
def measure_spacing(points: Bvh, among: Bvh, spacing: Array, start: int, stop: int) -> None:
    """Fill in how far the points in these leaves are from their eighth neighbour `among` others."""
    room = scratch(ROOM, np.float32)
    for leaf in range(start, stop):
        near = search(among, leaf_spheres(points.leaves, leaf)[0], room)
        _scatter(spacing, points.rows[leaf * WIDTH :], (sqrt(near.reach_squared) / REACH,))


@routine
def _fit_plane(near: Neighbourhood, probes: Vec3) -> _LocalPlane:
    """Weights fall smoothly to 0 at the reach, so that the planes of neighbours agree."""
    scale, total = 1.0 / sqrt(near.reach_squared), floats(0)
    sums = squares = products = vec3(0.0, 0.0, 0.0)
    for number in range(near.size):
        offset = (neighbour(near, number) - probes) * scale
        weight = maximum(1.0 - dot(offset, offset), 0.0)
        weight *= weight
        weighted = offset * weight
        total, sums = total + weight, sums + weighted
        squares, products = fma(weighted, offset, squares), fma(weighted, _next(offset), products)
    mean = sums * (1.0 / total)
    squares, products = squares - sums * mean, products - sums * _next(mean)
    by_trace = 1.0 / (squares.x + squares.y + squares.z)
    normal, roughness = _least_axis(squares * by_trace, products * by_trace)
    height, roughness = dot(mean, normal), where(near.reach_squared < FAR, roughness, _LINEAR)
    return _LocalPlane(
        normal, height / scale, roughness, sqrt(maximum(dot(mean, mean) - height * height, 0.0))
    )


@device
def _least_axis(squares: Vec3, products: Vec3) -> tuple[Vec3, Floats]:
    """The normal and the roughness for a covariance of trace 1: xx, yy, zz and xy, yz, zx.

    The adjugate's greatest eigenvector is the covariance's least, and squaring brings it out.
    """
    x, y = vec3(squares.x, products.x, products.z), vec3(products.x, squares.y, products.y)
    z = vec3(products.z, products.y, squares.z)
    power = adjugate = cross(y, z), cross(z, x), cross(x, y)
    for _ in range(4):
        scale = 1.0 / (power[0].x + power[1].y + power[2].z)
        a, b, c = power[0] * scale, power[1] * scale, power[2] * scale
        power = _times((a, b, c), a), _times((a, b, c), b), _times((a, b, c), c)
    column = where(power[0].x > power[1].y, power[0], power[1])
    normal = normalize(where(maximum(power[0].x, power[1].y) > power[2].z, column, power[2]))
    least = dot(normal, _times((x, y, z), normal))
    half, product = (1.0 - least) * 0.5, dot(normal, _times(adjugate, normal))
    spread = sqrt(maximum(half * half - product, 0.0))
    is_broad = half - spread > _LINE * (half + spread)
    return where(is_broad, normal, vec3(0.0, 0.0, 1.0)), where(
        is_broad, least / (half - spread), _LINEAR
    )


@routine
def _cell_radius(
    near: Neighbourhood, wide: Neighbourhood, probes: Vec3, plane: _LocalPlane
) -> Floats:
    """How far a cell extends in its plane.

    Along a unit `way`, a neighbour at `offset` is the nearer from |offset|^2 / 2 (offset . way) on.
    `sides` keep the greatest inverse of that for each way.
    """
    sides, normal = scratch(_SIDES_SIZE, np.float32), plane.normal
    for side in range(2 * _LINES):
        store(sides, side * WIDTH, floats(0))
    across, along = (
        in_tangent_plane(normal, floats(1), floats(0)),
        in_tangent_plane(normal, floats(0), floats(1)),
    )
    _bound_cell(sides, near, probes, across, along)
    if any_of(wide.reach_squared > 0.0):
        _bound_cell(sides, wide, probes, across, along)
    inverse = floats(np.inf)
    for side in range(2 * _LINES):
        inverse = minimum(load(sides, side * WIDTH), inverse)
    reach = sqrt(maximum(wide.reach_squared, near.reach_squared))
    outward = minimum(maximum((plane.lean - _INSIDE) / (_OUTERMOST - _INSIDE), 0.0), 1.0)
    radius = minimum(_MARGIN / inverse, mix(floats(_WIDEST), floats(_AT_RIM), outward) * reach)
    # A line with nothing to one side of it is a wire, and no row of a scan.
    return where(
        inverse * reach > 1.0, radius, where(wide.reach_squared > 0.0, 0.0, _AT_RIM * reach)
    )


@device
def _bound_cell(sides: Array, near: Neighbourhood, probes: Vec3, across: Vec3, along: Vec3) -> None:
    by_reach = 1.0 / near.reach_squared
    for number in range(near.size):
        offset = neighbour(near, number) - probes
        square = dot(offset, offset)
        counts = (square > 0.0) & (square < near.reach_squared)
        if not any_of(counts):
            continue
        # A near neighbour is moved onto the surface too. A far one may be on another.
        u, v = dot(offset, across), dot(offset, along)
        square = mix(fma(u, u, v * v), square, square * by_reach)
        scale = where(counts, 2.0 / square, 0.0)
        u, v = u * scale, v * scale
        for line in range(_LINES):
            inverse, at = fma(u, _TURNS[line][0], v * _TURNS[line][1]), 2 * line * WIDTH
            store(sides, at, maximum(inverse, load(sides, at)))
            store(sides, at + WIDTH, maximum(-inverse, load(sides, at + WIDTH)))


@device
def _scatter(table: Array, rows: Array, fields: tuple[Floats, ...]) -> None:
    """Write each lane to its row of the table."""
    lanes = scratch(_FIELDS_SIZE, np.float32)
    for field in range(len(fields)):
        store(lanes, field * WIDTH, fields[field])
    for lane in range(WIDTH):
        if rows[lane] >= 0:
            for field in range(len(fields)):
                table[rows[lane], field] = lanes[field * WIDTH + lane]


@device
def _steadied(
    plane: _LocalPlane, wider: _LocalPlane, reach: Floats, wide_reach: Floats
) -> _LocalPlane:
    """The wider plane where it is much the smoother, for then the roughness was noise and no bend.

    One gives way to the other by degrees, so that no step shows between neighbours. A point that
    stands clear of a smooth surface is no part of it, and must not be pressed into it.
    """
    share = minimum(maximum((0.6 - wider.roughness / plane.roughness) * 2.5, 0.0), 1.0)
    share = where(plane.roughness > _CLEAN, share * (1.0 - _CLEAN / plane.roughness), 0.0)
    share = where(wider.roughness < _SMOOTH, share, 0.0)
    signed = where(dot(plane.normal, wider.normal) < 0.0, -share, share)
    normal = normalize(plane.normal * (1.0 - share) + wider.normal * signed)
    shift = plane.shift * (1.0 - share) + where(share > 0.0, wider.shift * signed, 0.0)
    noise = sqrt(wider.roughness) * wide_reach * _DEVIATION
    is_clear = (share > 0.0) & (abs(wider.shift) > 4.0 * noise + 0.2 * reach)
    roughness = where(share > 0.0, wider.roughness, plane.roughness)
    return _LocalPlane(normal, shift, where(is_clear, ROUGH, roughness), plane.lean)


@device
def _chord(plane: _LocalPlane, quadric: Quadric, radius: Floats, is_bent: Mask) -> _LocalPlane:
    """The plane in which a disc of that radius has its rim on the curve, if there is one."""
    share = minimum((_NOISE - quadric.residual) / (_NOISE - _CURVE), 1.0)
    is_curve = is_bent & (quadric.residual < _NOISE)
    normal = where(is_curve, normalize(mix(plane.normal, quadric.normal, share)), plane.normal)
    shift = mix(plane.shift, fma(quadric.bend, radius * radius, quadric.shift), share)
    return _LocalPlane(normal, where(is_curve, shift, plane.shift), plane.roughness, plane.lean)


@device
def _times(symmetric: Matrix, vector: Vec3) -> Vec3:
    return vec3(dot(symmetric[0], vector), dot(symmetric[1], vector), dot(symmetric[2], vector))


@device
def _next(vector: Vec3) -> Vec3:
    return vec3(vector.y, vector.z, vector.x)
