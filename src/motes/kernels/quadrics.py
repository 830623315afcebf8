"""Fit a paraboloid to the neighbours of 16 points at a time, as heights over a plane.

This is the polynomial step of moving least squares (Alexa and others, 2003). All is in BVH space.
"""

from typing import NamedTuple

import numpy as np

from motes.checks import Array
from motes.kernels.bvh.neighbourhood import Neighbourhood, neighbour
from motes.kernels.jit import device, routine
from motes.kernels.simd.lanes import WIDTH, Floats, Vec3, floats, fma, maximum, minimum, sqrt
from motes.kernels.simd.memory import load, scratch, store
from motes.kernels.simd.reductions import any_of
from motes.kernels.simd.vectors import dot, in_tangent_plane, normalize

# The terms are 1, u, v, uu, uv and vv. The height comes after them, in the normal equations.
_PLANAR, _TERMS, _SIDE = 3, 6, 7
_EQUATIONS_SIZE = _SIDE * _SIDE * WIDTH
_RIDGE = 2e-4  # keeps a term near 0 where the points do not determine it


class Quadric(NamedTuple):
    normal: Vec3  # over the point
    shift: Floats  # from the point, along the plane's normal
    bend: Floats  # how far it has left its tangent plane at a distance of 1
    residual: Floats  # as a share of the best plane's


@routine
def fit_quadric(near: Neighbourhood, probes: Vec3, normal: Vec3) -> Quadric:
    across = in_tangent_plane(normal, floats(1), floats(0))
    along = in_tangent_plane(normal, floats(0), floats(1))
    equations, reach = scratch(_EQUATIONS_SIZE, np.float32), sqrt(near.reach_squared)
    _add_up(equations, near, probes, (across, along, normal))
    _eliminate(equations, 0, _PLANAR)
    of_plane = load(equations, _at(_TERMS, _TERMS))
    _eliminate(equations, _PLANAR, _TERMS)
    residual = load(equations, _at(_TERMS, _TERMS)) / of_plane
    _substitute(equations)
    slope = across * _term(equations, 1) + along * _term(equations, 2)
    uu, uv, vv = _term(equations, 3), _term(equations, 4), _term(equations, 5)
    # The greater principal bend, but fading to 0 at a saddle, which has no inside.
    most = 0.5 * (abs(uu + vv) + sqrt((uu - vv) * (uu - vv) + uv * uv))
    bend = minimum(maximum(uu + vv, -most), most)
    return Quadric(normalize(normal - slope), _term(equations, 0) * reach, bend / reach, residual)


@device
def _add_up(
    equations: Array, near: Neighbourhood, probes: Vec3, axes: tuple[Vec3, Vec3, Vec3]
) -> None:
    """The upper half of the normal equations, with lengths in reaches."""
    for place in range(_SIDE * _SIDE):
        store(equations, place * WIDTH, floats(0))
    scale = 1.0 / sqrt(near.reach_squared)
    for number in range(near.size):
        offset = (neighbour(near, number) - probes) * scale
        weight = maximum(1.0 - dot(offset, offset), 0.0)
        if not any_of(weight > 0.0):
            continue
        u, v, weight = dot(offset, axes[0]), dot(offset, axes[1]), weight * weight
        terms = floats(1), u, v, u * u, u * v, v * v, dot(offset, axes[2])
        for row in range(_SIDE):
            weighted = weight * terms[row]
            for column in range(row, _SIDE):
                at = _at(row, column)
                store(equations, at, fma(weighted, terms[column], load(equations, at)))
    for row in range(1, _TERMS):
        at = _at(row, row)
        store(equations, at, fma(load(equations, 0), _RIDGE, load(equations, at)))


@device
def _eliminate(equations: Array, start: int, stop: int) -> None:
    """Gaussian elimination of these terms. The last entry is then the residual that they leave."""
    for pivot in range(start, stop):
        for row in range(pivot + 1, _SIDE):
            factor = load(equations, _at(pivot, row)) / load(equations, _at(pivot, pivot))
            for column in range(row, _SIDE):
                at = _at(row, column)
                store(
                    equations,
                    at,
                    load(equations, at) - factor * load(equations, _at(pivot, column)),
                )


@device
def _substitute(equations: Array) -> None:
    """Leave each term's factor in the last column."""
    for row in range(_TERMS - 1, -1, -1):
        rest = _term(equations, row)
        for column in range(row + 1, _TERMS):
            rest -= load(equations, _at(row, column)) * _term(equations, column)
        store(equations, _at(row, _TERMS), rest / load(equations, _at(row, row)))


@device
def _term(equations: Array, row: int) -> Floats:
    return load(equations, _at(row, _TERMS))


@device
def _at(row: int, column: int) -> int:
    return (row * _SIDE + column) * WIDTH
