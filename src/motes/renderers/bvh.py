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

    def coordinates(self, points: Array) -> Array:
        """Points (N, 3) as long rows (3, N), which are fastest, and near enough for float32."""
        rows = np.array(points.T, np.float64, order="C")
        rows -= self.middle[:, None]
        rows /= self.size
        return rows.clip(-build.FARTHEST, build.FARTHEST, out=rows)

    def lengths(self, lengths: Array) -> Array:
        return np.asarray(np.minimum(lengths / np.float64(self.size), build.FARTHEST))


def aligned(count: int, make: Callable[..., Array] = np.empty) -> Array:
    """A float32 array that starts on a cache line."""
    spare = make(count + WIDTH, np.float32)
    return spare[-spare.ctypes.data % 64 // 4 :][:count]


def compact(array: Array, dtype: DTypeLike) -> Array:
    """A value for each row or one for all, in the one form that a compiled kernel takes."""
    return np.ascontiguousarray(checks.compact(array), dtype)


def build_sphere_bvh(
    centers: Array, radii: Array, space: Space, threads: int | None, order: Array | None = None
) -> Bvh:
    """Build from checked centres (N, 3) and radii (N,) of opaque spheres, in world space."""
    bvh = allocate(len(centers))._replace(widest=diameter(radii, space))
    fill_with_spheres(bvh, centers, radii, space, threads, order, opaque=True)
    if bvh.slots:
        bvh.bound[:3] = fit_nodes(bvh).mean(axis=0)
        set_bound_radius(bvh.bound, reach_of_spheres(bvh, threads))
    return bvh


def fill_with_spheres(
    bvh: Bvh,
    centers: Array,
    radii: Array,
    space: Space,
    threads: int | None,
    order: Array | None,
    opaque: bool,
) -> None:
    """Fill the leaves. Given the `order` of an earlier build's rows, they need no sorting."""
    known, scale = np.empty(0, np.int32) if order is None else order, 1 / space.size
    run_jobs(
        lambda span: build.write_records(centers, known, space.middle, scale, bvh.leaves, *span),
        spans(len(centers), 4 * _JOB),
        threads,
    )
    if order is None:
        sort_records(bvh.leaves, bvh.slots, threads)
    radii = compact(radii, np.float64)
    run_jobs(
        lambda span: fit.pack_spheres(bvh, radii, scale, opaque, *span), leaf_jobs(bvh), threads
    )


def leaf_jobs(bvh: Bvh) -> list[tuple[int, int]]:
    return spans(len(bvh.rows) // WIDTH, _JOB // 4)


def reach_of_spheres(bvh: Bvh, threads: int | None) -> float:
    """How far the spheres reach from the centre of the bound."""
    return max(run_jobs(lambda span: fit.bounding_radius(bvh, *span), leaf_jobs(bvh), threads))


def set_bound_radius(bound: Array, reach: float) -> None:
    bound[3] = reach * model.BOUND_MARGIN + ROUNDING * np.abs(bound[:3]).max()


def diameter(radii: Array, space: Space) -> float:
    """The greatest, in BVH space."""
    return 2 * float(checks.compact(radii).max(initial=0)) / space.size


class HeapSize(NamedTuple):
    """The size of a tree, which follows from its number of slots."""

    leaves: int
    nodes: int
    first_leaf: int
    depth: int

    @classmethod
    def of(cls, slots: int, least_depth: int = 0) -> "HeapSize":
        leaves = max(1, math.ceil(slots / WIDTH))
        first_leaf = depth = 0
        while WIDTH**depth < leaves or depth < least_depth:
            first_leaf, depth = first_leaf * WIDTH + 1, depth + 1
        return cls(leaves, math.ceil((first_leaf + leaves - 1) / WIDTH), first_leaf, depth)


def allocate(slots: int, size: HeapSize | None = None) -> Bvh:
    """A BVH whose boxes are all empty."""
    size = size or HeapSize.of(slots)
    nodes, leaves = aligned(size.nodes * NODE_SIZE), aligned(size.leaves * SPHERE_LEAF_SIZE)
    nodes.reshape(-1, 2, WIDTH)[:] = [[np.inf], [-np.inf]]
    rows, bound = np.empty(size.leaves * WIDTH, np.int32), np.full(4, np.nan, np.float32)
    return Bvh(nodes, leaves, rows, size.first_leaf, size.depth, slots, bound, 0.0)


def sort_records(records: Array, count: int, threads: int | None) -> None:
    """Split round by round until there is work for every core, then finish each piece alone."""

    def halves(span: tuple[int, int]) -> list[tuple[int, int]]:
        cut = build.split(records, *span)
        return [(span[0], cut), (cut, span[1])] if cut < span[1] else []

    largest = min(max(_JOB // 8, count // (4 * thread_count(threads))), 16 * _JOB)
    pieces = [(0, count)]
    while large := [span for span in pieces if span[1] - span[0] > largest]:
        pieces = [span for span in pieces if span[1] - span[0] <= largest]
        pieces += [half for pair in run_jobs(halves, large, threads) for half in pair]
    run_jobs(lambda span: build.sort_into_leaves(records, *span), pieces, threads)


def fit_nodes(bvh: Bvh) -> Array:
    """Carry the boxes up to the root, and return the low and high corners of the whole."""
    if bvh.first_leaf == 0:
        center, radius = np.split(bvh.leaves.reshape(4, WIDTH), [3])
        low, high = np.nanmin(center - radius, axis=1), np.nanmax(center + radius, axis=1)
        return np.array([low, high])
    nodes = bvh.nodes.reshape(-1, 3, 2, WIDTH)
    start, stop = (bvh.first_leaf - 1) // WIDTH, len(nodes)
    while start:
        level = nodes[start:stop]
        parent, lane = np.divmod(np.arange(start, stop) - 1, WIDTH)
        nodes[parent, :, 0, lane] = level[:, :, 0].min(axis=-1)
        nodes[parent, :, 1, lane] = level[:, :, 1].max(axis=-1)
        start, stop = parent[0], parent[-1] + 1
    return np.array([nodes[0, :, 0].min(axis=-1), nodes[0, :, 1].max(axis=-1)])
