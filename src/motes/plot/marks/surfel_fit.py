"""Surfels: the discs that make a scan's points a closed surface. All is in world space."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from motes.checks import Array
from motes.data.sampling import SKEW
from motes.kernels import surfels as kernels
from motes.kernels.bvh.layout import Bvh
from motes.kernels.simd.lanes import WIDTH
from motes.renderers.bvh import Space, build_sphere_bvh
from motes.threads import run_jobs, spans

_THINNING, _FEW = 6, 50_000
# The roughness of a point that is on a surface, and of one that vouches for its neighbours. Round a
# crease, those that vouch lie no more than this many times as far apart as all the points.
_PLAINLY_FLAT, _MOSTLY_FLAT, _SPARSER = 0.015, 0.07, 2.15
# In spacings: how far a lone point is over a surface, and its spacing among the thinned points.
_ALOFT, _UNTHINNED = 0.5, 1.4
_LEAVES = 2048  # in a job


class Surfels(NamedTuple):
    """For each point, a unit normal, and how far along it the surface lies, past the noise.

    Discs of these `radii` close the surface. A point that is on none has a radius of 0. `spacing`
    is the distance to the eighth neighbour, and is 0 for a point at an earlier one's very place.
    """

    normals: Array
    shifts: Array
    radii: Array
    spacing: Array

    @classmethod
    def fit(cls, points: Array, middle: Array, size: float) -> "Surfels":
        """Most `points` (N, 3) lie within `size` of `middle`."""
        lot = _lot(len(points))
        some = points.take(lot, axis=0) if len(points) > _FEW else points
        if not pd.Index((some - middle) @ SKEW).has_duplicates:
            return cls._fit(points, lot, middle, size)
        # Copies of a point would pass for its neighbours.
        places = pd.factorize((points - middle) @ SKEW)[0]
        firsts = np.flatnonzero(~pd.Index(places).duplicated())
        fitted = cls._fit(points[firsts], _lot(len(firsts)), middle, size)
        return cls(*(each.take(places, axis=0) for each in fitted))

    @classmethod
    def _fit(cls, points: Array, lot: Array, middle: Array, size: float) -> "Surfels":
        space, table = Space(middle, size), np.zeros((len(points), kernels.FIELDS), np.float32)
        tree, thinned = _tree(points, space), _tree(points.take(lot, axis=0), space)
        run_jobs(lambda span: kernels.fit_surfels(tree, thinned, table, *span), _jobs(tree), None)
        roughness, (shifts, radii, spacing, wide_spacing) = (
            table[:, kernels.ROUGHNESS],
            np.multiply(table[:, kernels.SHIFT :].T, size, dtype=np.float64, order="C"),
        )
        is_flat = roughness < _PLAINLY_FLAT
        # A patch of foliage can be as flat as a crease. But round a crease, most points are smooth.
        doubtful = np.flatnonzero(~is_flat & (roughness < kernels.ROUGH))
        smooth = lot[roughness[lot] < _MOSTLY_FLAT]
        if len(doubtful) and len(smooth):
            sparser = spacing_among(points.take(doubtful, axis=0), points[smooth], middle, size)
            is_flat[doubtful] = sparser < _SPARSER * wide_spacing[doubtful]
        # A lone point over a surface has that surface for its neighbours, however they are thinned.
        is_flat &= (abs(shifts) < _ALOFT * spacing) | (wide_spacing > _UNTHINNED * spacing)
        is_flat &= radii > 0
        return cls(table[:, :3], shifts * is_flat, radii * is_flat, spacing)


def spacing_among(points: Array, others: Array, middle: Array, size: float) -> Array:
    """How far each of the points is from the eighth nearest of the others, or 0 as in `Surfels`."""
    space, table = Space(middle, size), np.zeros((len(points), 1), np.float32)
    tree, among = _tree(points, space), _tree(others, space)
    run_jobs(lambda span: kernels.measure_spacing(tree, among, table, *span), _jobs(tree), None)
    return np.asarray(table[:, 0] * np.float64(size))


def _lot(count: int) -> Array:
    """The places of the thinned points. Every sixth of a scanner's would lie in rows."""
    draws = np.random.default_rng(0).integers(_THINNING, size=count, dtype=np.uint8)
    draws[0] = 0
    return np.flatnonzero(draws == 0)


def _tree(points: Array, space: Space) -> Bvh:
    return build_sphere_bvh(points, np.zeros(1), space, None)


def _jobs(tree: Bvh) -> list[tuple[int, int]]:
    return spans(len(tree.rows) // WIDTH, _LEAVES)
