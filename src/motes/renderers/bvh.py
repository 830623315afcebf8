"""Laying a BVH out in memory, and building it on all cores."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import DTypeLike

from motes import checks
from motes.checks import Array
from motes.kernels.bvh import build, fit
from motes.kernels.bvh.layout import NODE_SIZE, ROUNDING, Bvh
from motes.kernels.shapes.sphere import SPHERE_LEAF_SIZE
from motes.kernels.simd.lanes import WIDTH
from motes.scene import model
from motes.threads import run_jobs, spans, thread_count

_JOB = 2**16  # spheres


class Space(NamedTuple):
    """BVH space: world space, moved to `middle` and divided by `size`."""

    middle: Array
    size: float

    def place(self, point: object) -> Array:
        return np.asarray((np.asarray(point, dtype=np.float64) - self.middle) / self.size)


def aligned(count: int, make: Callable[..., Array] = np.empty) -> Array:
    """A float32 array that starts on a cache line."""
    spare = make(count + WIDTH, np.float32)
    return spare[-spare.ctypes.data % 64 // 4 :][:count]


def compact(array: Array, dtype: DTypeLike) -> Array:
    """A value for each row or one for all, in the one form that a compiled kernel takes."""
    return np.ascontiguousarray(checks.compact(array), dtype)


def build_sphere_bvh(
    centers: Array, radii: Array, space: Space, threads: int | None, like: Bvh | None = None
) -> Bvh:
    """Build from checked centres (N, 3) and radii (N,), in world space.

    Given a BVH `like` this one but for its radii, refit its order, to the same result.
    """
    radii = compact(radii, np.float64)
    bvh = allocate(len(centers), widest=diameter(radii, space))
    write_centers(bvh, centers, space, threads, like)
    if like is None:
        sort_records(bvh.leaves, bvh.slots, threads)
    scale = 1 / space.size
    run_jobs(lambda span: fit.pack_spheres(bvh, radii, scale, *span), leaf_jobs(bvh), threads)
    fit_bvh(bvh, threads)
    return bvh


def write_centers(
    bvh: Bvh, centers: Array, space: Space, threads: int | None, like: Bvh | None = None
) -> None:
    """Make these the first records, in their own order or in that of a BVH `like` this one."""
    order, scale = like.rows if like else np.empty(0, np.int32), 1 / space.size
    run_jobs(
        lambda span: build.write_records(centers, order, space.middle, scale, bvh.leaves, *span),
        spans(len(centers), 4 * _JOB),
        threads,
    )


def leaf_jobs(bvh: Bvh) -> list[tuple[int, int]]:
    return spans(len(bvh.rows) // WIDTH, _JOB // 4)


def fit_bvh(bvh: Bvh, threads: int | None) -> None:
    """Once the leaves have their boxes, give the nodes theirs, and the whole its bound."""
    if bvh.slots:
        bvh.bound[:3] = _fit_nodes(bvh)
        radii = run_jobs(lambda span: fit.bounding_radius(bvh, *span), leaf_jobs(bvh), threads)
        bvh.bound[3] = max(radii) * model.BOUND_MARGIN + ROUNDING * np.abs(bvh.bound[:3]).max()


def diameter(radii: Array, space: Space) -> float:
    """The greatest, in BVH space."""
    return 2 * float(checks.compact(radii).max(initial=0)) / space.size


def allocate(count: int, least_depth: int = 0, widest: float = 0.0) -> Bvh:
    leaves = max(1, math.ceil(count / WIDTH))
    first_leaf = depth = 0
    while WIDTH**depth < leaves or depth < least_depth:
        first_leaf, depth = first_leaf * WIDTH + 1, depth + 1
    nodes = aligned(math.ceil((first_leaf + leaves - 1) / WIDTH) * NODE_SIZE)
    nodes.reshape(-1, 2, WIDTH)[:] = [[np.inf], [-np.inf]]
    rows = np.empty(leaves * WIDTH, np.int32)
    bound = np.full(4, np.nan, np.float32)
    spheres = aligned(leaves * SPHERE_LEAF_SIZE)
    return Bvh(nodes, spheres, rows, first_leaf, depth, count, bound, widest)


def sort_records(records: Array, count: int, threads: int | None) -> None:
    """Split round by round until there is work for every core, then finish each piece alone."""

    def halves(span: tuple[int, int]) -> list[tuple[int, int]]:
        cut = build.split(records, *span)
        return [(span[0], cut), (cut, span[1])] if cut < span[1] else []

    largest = min(max(_JOB, count // (4 * thread_count(threads))), 16 * _JOB)
    pieces = [(0, count)]
    while large := [span for span in pieces if span[1] - span[0] > largest]:
        pieces = [span for span in pieces if span[1] - span[0] <= largest]
        pieces += [half for pair in run_jobs(halves, large, threads) for half in pair]
    run_jobs(lambda span: build.sort_into_leaves(records, *span), pieces, threads)


def _fit_nodes(bvh: Bvh) -> Array:
    """Carry the boxes up to the root, and return the middle of the whole."""
    if bvh.first_leaf == 0:
        center, radius = np.split(bvh.leaves.reshape(4, WIDTH), [3])
        low, high = np.nanmin(center - radius, axis=1), np.nanmax(center + radius, axis=1)
        return np.asarray((low + high) / 2)
    nodes = bvh.nodes.reshape(-1, 3, 2, WIDTH)
    start, stop = (bvh.first_leaf - 1) // WIDTH, len(nodes)
    while start:
        level = nodes[start:stop]
        parent, lane = np.divmod(np.arange(start, stop) - 1, WIDTH)
        nodes[parent, :, 0, lane] = level[:, :, 0].min(axis=-1)
        nodes[parent, :, 1, lane] = level[:, :, 1].max(axis=-1)
        start, stop = parent[0], parent[-1] + 1
    return np.asarray((nodes[0, :, 0].min(axis=-1) + nodes[0, :, 1].max(axis=-1)) / 2)
