"""Building a general BVH: one that holds capsules as well as spheres, or translucent shapes."""

from typing import NamedTuple

import numpy as np
from numpy.typing import DTypeLike

from motes import checks
from motes.checks import Array
from motes.kernels.bvh import build, fit
from motes.kernels.bvh.layout import Bvh, ShapeExtras
from motes.kernels.shapes.capsule import CAPSULE_LEAF_SIZE, CAPSULE_ROWS
from motes.kernels.simd.lanes import WIDTH
from motes.renderers.bvh import (
    Space,
    aligned,
    allocate,
    compact,
    diameter,
    fit_bvh,
    leaf_jobs,
    sort_records,
    write_centers,
)
from motes.scene import Segments, Spheres
from motes.threads import run_jobs, spans

# A piece is no shorter than this many radii, where its box is tight already, nor than this
# in BVH space.
_SHORTEST_PIECE = 6.0, 0.02
# Cutting adds no more pieces than this, or than this many for each capsule if that is more.
_SPARE_PIECES = 2**18, 1.0
_JOB = 2**14  # capsules, few enough to stay in the cache
# Nothing shows behind coincident shapes that pass less light than this.
_LEAST_TRANSMITTANCE = 1e-4


class _CapsuleAxes(NamedTuple):
    """Capsules' axes in BVH space, measured from the point of each that is nearest the middle."""

    anchors: Array
    axes: Array
    extents: Array  # (2, N): the starts and the ends
    radii: Array


def build_general_bvh(
    spheres: Spheres, segments: Segments, space: Space, threads: int | None
) -> Bvh:
    """Its rows number the spheres, and then the capsules."""
    jobs = spans(len(segments), _JOB)
    lines = run_jobs(lambda span: _lines(segments, slice(*span), space), jobs, threads)
    counts = _piece_counts(lines)
    firsts = np.cumsum([0, *(each.sum() for each in counts)])

    bvh = allocate(len(spheres) + int(firsts[-1]), 1, diameter(spheres.radii, space))
    leaves, opaque = len(bvh.rows) // WIDTH, spheres.opaque and segments.opaque
    capsules = aligned(leaves * CAPSULE_LEAF_SIZE * bool(lines), np.zeros)
    bvh = bvh._replace(
        extras=ShapeExtras(capsules, aligned(0 if opaque else len(bvh.rows), np.zeros))
    )
    write_centers(bvh, spheres.centers, space, threads)

    records = bvh.leaves.reshape(-1, build.RECORD)[len(spheres) : bvh.slots]
    records.view(np.int32)[:, 3] = np.arange(len(spheres), bvh.slots)
    pieces = np.empty((len(records), 1 + CAPSULE_ROWS), np.float32)
    owners = np.empty(len(records), np.int32)

    def cut(job: int) -> None:
        part = slice(firsts[job], firsts[job + 1])
        owners[part] = jobs[job][0] + _cut(lines[job], counts[job], records[part], pieces[part])

    run_jobs(cut, range(len(jobs)), threads)
    sort_records(bvh.leaves, bvh.slots, threads)
    radii, opacity = compact(spheres.radii, np.float64), joined(spheres.opacity, segments.opacity)
    shapes = fit.GeneralShapes(len(spheres), radii, 1 / space.size, pieces, owners, opacity)
    run_jobs(lambda span: fit.pack_shapes(bvh, shapes, *span), leaf_jobs(bvh), threads)
    leaf, lane = np.divmod(_buried_duplicates(bvh), WIDTH)
    bvh.leaves.reshape(-1, 4, WIDTH)[leaf, :, lane] = np.nan
    run_jobs(lambda span: fit.fit_leaves(bvh, *span), leaf_jobs(bvh), threads)
    fit_bvh(bvh, threads)
    return bvh


def as_general(bvh: Bvh) -> Bvh:
    """The same shapes, for kernels that are only compiled in their general form."""
    if bvh.extras is not None:
        return bvh
    if bvh.depth == 0:
        nodes, middle, radius = allocate(1, least_depth=1).nodes, bvh.bound[:3], bvh.bound[3]
        nodes.reshape(3, 2, WIDTH)[..., 0] = np.transpose([middle - radius, middle + radius])
        bvh = bvh._replace(nodes=nodes, first_leaf=1, depth=1)
    return bvh._replace(extras=ShapeExtras(aligned(0), aligned(0)))


def joined(of_spheres: Array, of_segments: Array, dtype: DTypeLike = np.float32) -> Array:
    """A value for each row of a general BVH, or one for all."""
    if len(of_spheres) and len(of_segments):
        first, second = checks.compact(of_spheres), checks.compact(of_segments)
        if len(first) > 1 or not np.array_equal(first, second):
            return compact(np.concatenate([of_spheres, of_segments]), dtype)
    return compact(of_spheres if len(of_spheres) else of_segments, dtype)


def _lines(segments: Segments, part: slice, space: Space) -> _CapsuleAxes:
    starts, ends = (
        space.place(tips[part]).T.clip(-build.FARTHEST, build.FARTHEST).copy()
        for tips in (segments.starts, segments.ends)
    )
    lengths = np.sqrt(np.square(ends - starts).sum(axis=0))
    axes = np.divide(ends - starts, lengths, out=np.zeros_like(starts), where=lengths > 0)
    before = np.clip(-(starts * axes).sum(axis=0), 0, lengths)
    radii = np.minimum(segments.radii[part] / np.float64(space.size), build.FARTHEST)
    return _CapsuleAxes(starts + before * axes, axes, np.array([-before, lengths - before]), radii)


def _piece_counts(lines: list[_CapsuleAxes]) -> list[Array]:
    """Lengths count by their arcsinh, so that a line to a far outlier is cut finely only nearby."""
    lengths = [np.arcsinh(each.extents[1]) - np.arcsinh(each.extents[0]) for each in lines]
    spare = max(_SPARE_PIECES[0], _SPARE_PIECES[1] * sum(map(len, lengths)))
    step = max(_SHORTEST_PIECE[1], sum(each.sum() for each in lengths) / spare)
    return [
        (length / np.maximum(step, np.arcsinh(_SHORTEST_PIECE[0] * each.radii))).astype(int) + 1
        for length, each in zip(lengths, lines, strict=True)
    ]


def _cut(lines: _CapsuleAxes, counts: Array, centers: Array, pieces: Array) -> Array:
    """Write each piece's centre and other fields, and return its capsule."""
    owners = np.repeat(np.arange(len(counts)), counts)
    number, count = np.arange(len(owners)) - (np.cumsum(counts) - counts)[owners], counts[owners]
    extents, axes = lines.extents.take(owners, axis=1), lines.axes.take(owners, axis=1)
    # Pieces overlap by a hair, so no cut lies at a round share, where a whole row of rays might.
    shares = np.array([number, number + 1]) / count
    shares += 0.0618 * shares * (1 - shares)
    low, high = np.arcsinh(lines.extents).take(owners, axis=1)
    cuts = np.sinh(low + (high - low) * shares)
    middles = (cuts[0] + cuts[1]) / 2
    centers[:, :3] = (lines.anchors.take(owners, axis=1) + axes * middles).T
    pieces[:] = np.array([lines.radii[owners], *axes, cuts[1] - middles, *(extents - middles)]).T
    return owners


def _buried_duplicates(bvh: Bvh) -> Array:
    """The slots that earlier rows of the very same shape hide, in leaves that share one centre.

    No split can part them, and a ray would have to test them all.
    """
    leaves = bvh.leaves.reshape(-1, 4, WIDTH)
    crowded = np.flatnonzero((leaves[:, :3, 0] == leaves[:, :3, -1]).all(axis=1))
    fields = [leaves[crowded]]
    if len(bvh.extras.capsules):
        fields.append(bvh.extras.capsules.reshape(len(leaves), -1, WIDTH)[crowded])
    shapes = np.concatenate(fields, axis=1).swapaxes(0, 1)
    slots = (crowded[:, None] * WIDTH + np.arange(WIDTH)).ravel()
    shapes = shapes.reshape(len(shapes), len(slots))
    order = np.lexsort([bvh.rows[slots], *shapes])
    slots, shapes = slots[order], shapes[:, order]

    opacity = bvh.extras.opacity[slots] if len(bvh.extras.opacity) else np.ones(len(slots))
    depths = -np.log(np.maximum(1.0 - opacity.astype(float), _LEAST_TRANSMITTANCE / 2))
    in_front = np.cumsum(depths) - depths
    begins = (np.diff(shapes, prepend=np.nan) != 0).any(axis=0)
    in_front -= np.maximum.accumulate(in_front * begins)
    return np.asarray(slots[in_front > -np.log(_LEAST_TRANSMITTANCE)])
