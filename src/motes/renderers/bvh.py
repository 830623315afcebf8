"""Laying a tree out in memory, and building it on all cores."""

import math
from typing import NamedTuple

import numpy as np

from motes import checks
from motes.checks import Array
from motes.kernels.bvh import build
from motes.kernels.bvh.layout import LEAF_SIZE, NODE_SIZE, ROUNDING, Tree
from motes.kernels.simd.lanes import WIDTH
from motes.scene import model
from motes.scene.geometry import bulk
from motes.threads import run_jobs, spans, thread_count

_JOB = 2**16  # spheres


class Space(NamedTuple):
    """The tree's space: data units, moved to `middle` and divided by `size`."""

    middle: Array
    size: float

    def place(self, point: object) -> Array:
        return np.asarray((np.asarray(point, dtype=np.float64) - self.middle) / self.size)


def aligned(count: int) -> Array:
    """A float32 array that starts on a cache line."""
    spare = np.empty(count + WIDTH, np.float32)
    return spare[-spare.ctypes.data % 64 // 4 :][:count]


def build_tree(
    centers: Array, radii: Array, threads: int | None, space: Space | None = None
) -> tuple[Tree, Space]:
    """Build from checked centres (N, 3) and radii (N,)."""
    space = space or Space(*bulk(centers, radii))
    count = len(centers)
    radii = np.broadcast_to(checks.compact(radii).astype(np.float64, copy=False), count)
    tree = _allocate(count)
    run_jobs(
        lambda span: build.write_records(centers, space.middle, 1 / space.size, tree.leaves, *span),
        spans(count, 4 * _JOB),
        threads,
    )
    _sort(tree.leaves, radii, count, threads)
    leaf_jobs = spans(len(tree.rows) // WIDTH, _JOB // 4)
    run_jobs(lambda span: build.pack_leaves(tree, radii, 1 / space.size, *span), leaf_jobs, threads)
    if count:
        tree.bound[:3] = _fit_nodes(tree)
        reach = max(run_jobs(lambda span: build.farthest_reach(tree, *span), leaf_jobs, threads))
        tree.bound[3] = reach * model.BOUND_MARGIN + ROUNDING * np.abs(tree.bound[:3]).max()
    return tree, space


def _allocate(count: int) -> Tree:
    leaves = max(1, math.ceil(count / WIDTH))
    first_leaf = depth = 0
    while WIDTH**depth < leaves:
        first_leaf, depth = first_leaf * WIDTH + 1, depth + 1
    nodes = aligned(math.ceil((first_leaf + leaves - 1) / WIDTH) * NODE_SIZE)
    nodes.reshape(-1, 2, WIDTH)[:] = [[np.inf], [-np.inf]]
    rows = np.empty(leaves * WIDTH, np.int32)
    bound = np.full(4, np.nan, np.float32)
    return Tree(nodes, aligned(leaves * LEAF_SIZE), rows, first_leaf, depth, count, bound)


def _sort(records: Array, radii: Array, count: int, threads: int | None) -> None:
    """Split round by round until there is work for every core, then finish each piece alone."""

    def halves(span: tuple[int, int]) -> list[tuple[int, int]]:
        cut = build.split(records, radii, *span)
        return [(span[0], cut), (cut, span[1])] if cut < span[1] else []

    largest = min(max(_JOB, count // (4 * thread_count(threads))), 16 * _JOB)
    pieces = [(0, count)]
    while large := [span for span in pieces if span[1] - span[0] > largest]:
        pieces = [span for span in pieces if span[1] - span[0] <= largest]
        pieces += [half for pair in run_jobs(halves, large, threads) for half in pair]
    run_jobs(lambda span: build.sort_into_leaves(records, radii, *span), pieces, threads)


def _fit_nodes(tree: Tree) -> Array:
    """Carry the boxes up to the root, and return the middle of the whole."""
    if tree.first_leaf == 0:
        center, radius = np.split(tree.leaves.reshape(4, WIDTH), [3])
        low, high = np.nanmin(center - radius, axis=1), np.nanmax(center + radius, axis=1)
        return np.asarray((low + high) / 2)
    nodes = tree.nodes.reshape(-1, 3, 2, WIDTH)
    start, stop = (tree.first_leaf - 1) // WIDTH, len(nodes)
    while start:
        level = nodes[start:stop]
        parent, lane = np.divmod(np.arange(start, stop) - 1, WIDTH)
        nodes[parent, :, 0, lane] = level[:, :, 0].min(axis=-1)
        nodes[parent, :, 1, lane] = level[:, :, 1].max(axis=-1)
        start, stop = parent[0], parent[-1] + 1
    return np.asarray((nodes[0, :, 0].min(axis=-1) + nodes[0, :, 1].max(axis=-1)) / 2)
