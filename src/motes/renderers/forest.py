"""Building a forest: a BVH for each kind of shape, end to end in shared arrays."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from motes import checks
from motes.checks import Array
from motes.errors import MotesError
from motes.kernels.bvh import build, fit
from motes.kernels.bvh.forest import GUARD, TREE, Forest
from motes.kernels.bvh.layout import NODE_SIZE, Accelerator, Bvh
from motes.kernels.shapes.sphere import SPHERE_LEAF_SIZE
from motes.kernels.simd.lanes import WIDTH
from motes.renderers.bvh import (
    HeapSize,
    Space,
    aligned,
    allocate,
    compact,
    diameter,
    fill_with_spheres,
    fit_nodes,
    leaf_jobs,
    reach_of_spheres,
    set_bound_radius,
    sort_records,
)
from motes.renderers.primitives import Pieces, Primitive, primitives_of
from motes.scene import Shapes
from motes.scene.geometry import even_sample
from motes.threads import run_jobs, spans

# Pieces this many times the median's size get a tree of their own. Among the rest, each would
# swell a box on every level.
_OUTSIZED = 32
# Nothing shows behind coincident shapes that pass less light than this.
_LEAST_TRANSMITTANCE = 1e-4
_MOST_FIELDS = 2**31 - 1  # of one tree, whose kernels address them in 32 bits


class _Plan(NamedTuple):
    """What one tree will hold. Spheres need no pieces."""

    primitive: Primitive
    slots: int
    pieces: Pieces | None = None
    chosen: Array | None = None  # the places of its pieces, if it has only some


def build_forest(shapes: Shapes, space: Space, threads: int | None, order: Array | None) -> Forest:
    """`order` is that of the spheres' rows in an earlier build, if there was one."""
    plans = [plan for each in primitives_of(shapes) for plan in _plans(each, space, threads)]
    forest, spheres, boxes = _allocate(plans, shapes, space), shapes.spheres, []
    for plan, record, bvh in zip(plans, forest.trees, trees_of(forest), strict=True):
        leaves, at = len(bvh.rows) // WIDTH, record["fields_at"]
        fields = forest.fields[at : at + leaves * record["leaf_size"]]
        fields = fields.reshape(leaves, record["leaf_size"] // WIDTH, WIDTH)
        if plan.pieces:
            _fill_with_pieces(bvh, plan.pieces, plan.chosen, fields, threads)
        else:
            fill_with_spheres(
                bvh, spheres.centers, spheres.radii, space, threads, order, spheres.opaque
            )
        opacity = forest.opacity[record["base"] * WIDTH :][: len(bvh.rows)]
        if len(opacity):
            places = np.maximum(bvh.rows - plan.primitive.first, 0)
            opacity[:] = checks.compact(plan.primitive.whole.opacity).take(places, mode="clip")
        if plan.pieces or not spheres.opaque:
            _hide_buried_duplicates(bvh, fields, opacity)
        boxes.append(fit_nodes(bvh))
    _fit_bound(forest, np.array(boxes), shapes, space, threads)
    return forest


def as_forest(bvh: Accelerator) -> Forest:
    """A BVH as a forest, for kernels that are only compiled in their general form."""
    if isinstance(bvh, Forest):
        return bvh
    if bvh.depth == 0:
        nodes, middle, radius = allocate(1, HeapSize.of(1, 1)).nodes, bvh.bound[:3], bvh.bound[3]
        nodes.reshape(3, 2, WIDTH)[..., 0] = np.transpose([middle - radius, middle + radius])
        bvh = bvh._replace(nodes=nodes, first_leaf=1, depth=1)
    trees = np.zeros(1, TREE)
    for name in ("first_leaf", "depth", "slots", "widest"):
        trees[name] = getattr(bvh, name)
    trees["opaque"], none, guards = True, aligned(0), np.zeros(0, GUARD)
    return Forest(
        trees, bvh.nodes, bvh.leaves, bvh.rows, bvh.bound, none, none, guards, len(bvh.rows)
    )


def trees_of(bvh: Accelerator) -> Iterator[Bvh]:
    """Each tree, as views of the forest's arrays. Its shapes look like the balls round them."""
    if not isinstance(bvh, Forest):
        yield bvh
        return
    for tree in bvh.trees:
        size, base = HeapSize.of(tree["slots"], 1), tree["base"]
        yield Bvh(
            bvh.nodes[tree["nodes_at"] :][: size.nodes * NODE_SIZE],
            bvh.leaves[base * SPHERE_LEAF_SIZE :][: size.leaves * SPHERE_LEAF_SIZE],
            bvh.rows[base * WIDTH :][: size.leaves * WIDTH],
            size.first_leaf,
            size.depth,
            int(tree["slots"]),
            bvh.bound,
            float(tree["widest"]),
        )


def _plans(primitive: Primitive, space: Space, threads: int | None) -> list[_Plan]:
    if (pieces := primitive.pieces(space, threads)) is None:
        return [_Plan(primitive, len(primitive.shapes))]
    if pieces.table.size > _MOST_FIELDS:
        raise MotesError(
            f"{len(primitive.shapes):,} {primitive.shapes.name()} are too many to trace."
        )
    radii = pieces.table[:, fit.PIECE_RADIUS]
    sample = even_sample(radii, 1024)
    outsized = (
        radii > _OUTSIZED * np.median(sample[sample > 0]) if (sample > 0).any() else radii < 0
    )
    if not outsized.any():
        return [_Plan(primitive, len(radii), pieces)]
    parts = np.flatnonzero(~outsized), np.flatnonzero(outsized)
    return [_Plan(primitive, len(chosen), pieces, chosen) for chosen in parts]


def _allocate(plans: Sequence[_Plan], shapes: Shapes, space: Space) -> Forest:
    trees, guards = np.zeros(len(plans), TREE), np.zeros(0, GUARD)
    leaves = nodes = fields = sphere_slots = 0
    for tree, (primitive, slots, pieces, _) in zip(trees, plans, strict=True):
        size, first_guard = HeapSize.of(slots, 1), len(guards)
        leaf_size = (pieces.table.shape[1] - fit.PIECE_FIELDS) * WIDTH if pieces else 0
        guards = np.concatenate([guards, primitive.guards(space)], dtype=GUARD)
        values = {
            "kind": primitive.CODE,
            "first_leaf": size.first_leaf,
            "depth": size.depth,
            "slots": slots,
            "base": leaves,
            "leaf_size": leaf_size,
            "nodes_at": nodes * NODE_SIZE,
            "fields_at": fields,
            "first_guard": first_guard,
            "last_guard": len(guards),
            "widest": 0.0 if pieces else diameter(shapes.spheres.radii, space),
            "opaque": primitive.shapes.opaque,
        }
        for name, value in values.items():
            tree[name] = value
        leaves, nodes, fields = (
            leaves + size.leaves,
            nodes + size.nodes,
            fields + size.leaves * leaf_size,
        )
        sphere_slots = sphere_slots if pieces else leaves * WIDTH
    whole = allocate(0, HeapSize(leaves, nodes, 0, 0))
    opacity = aligned(0 if shapes.opaque else leaves * WIDTH)
    return Forest(trees, *whole[:3], whole.bound, aligned(fields), opacity, guards, sphere_slots)


def _fill_with_pieces(
    bvh: Bvh, pieces: Pieces, chosen: Array | None, fields: Array, threads: int | None
) -> None:
    records = bvh.leaves.reshape(-1, build.RECORD)[: bvh.slots]
    records[:] = pieces.table[slice(None) if chosen is None else chosen, : build.RECORD]
    records.view(np.int32)[:, 3] = (
        np.arange(bvh.slots, dtype=np.int32) if chosen is None else chosen
    )
    sort_records(bvh.leaves, bvh.slots, threads)
    run_jobs(lambda span: fit.pack_pieces(bvh, *pieces, fields, *span), leaf_jobs(bvh), threads)


def _hide_buried_duplicates(bvh: Bvh, fields: Array, opacity: Array) -> None:
    """Empty the slots that earlier rows of the very same shape hide, in leaves of one centre.

    No split can part them, and a ray would have to test them all.
    """
    leaves = bvh.leaves.reshape(-1, 4, WIDTH)
    crowded = np.flatnonzero((leaves[:, :3, 0] == leaves[:, :3, -1]).all(axis=1))
    shapes = np.concatenate([leaves[crowded], fields[crowded]], axis=1).swapaxes(0, 1)
    slots = (crowded[:, None] * WIDTH + np.arange(WIDTH)).ravel()
    shapes = shapes.reshape(len(shapes), len(slots))
    order = np.lexsort([bvh.rows[slots], *shapes])
    slots, shapes = slots[order], shapes[:, order]

    passed = 1.0 - opacity[slots].astype(float) if len(opacity) else np.zeros(len(slots))
    depths = -np.log(np.maximum(passed, _LEAST_TRANSMITTANCE / 2))
    in_front = np.cumsum(depths) - depths
    begins = (np.diff(shapes, prepend=np.nan) != 0).any(axis=0)
    in_front -= np.maximum.accumulate(in_front * begins)
    leaf, lane = np.divmod(slots[in_front > -np.log(_LEAST_TRANSMITTANCE)], WIDTH)
    leaves[leaf, :, lane] = fields[leaf, :, lane] = np.nan


def _fit_bound(
    forest: Forest, boxes: Array, shapes: Shapes, space: Space, threads: int | None
) -> None:
    low, high = boxes[:, 0].min(axis=0), boxes[:, 1].max(axis=0)
    if not (low <= high).all():  # no shape can be seen
        return
    forest.bound[:3] = (low + high) / 2
    reach = reach_of_spheres(next(trees_of(forest)), threads) if forest.sphere_slots else 0.0
    point = space.middle + space.size * forest.bound[:3].astype(float)
    rounding = 4 * np.spacing(np.abs(point).max())
    for centers, radii in (
        b for each in shapes if each is not shapes.spheres for b in each.balls()
    ):
        given = np.ascontiguousarray(centers), compact(radii, np.float64), point
        jobs = [(*given, *span) for span in spans(len(centers), 2**18)]
        farthest = max(run_jobs(lambda job: fit.farthest_reach(*job), jobs, threads)) + rounding
        reach = max(reach, min(farthest / space.size, 8 * build.FARTHEST))
    set_bound_radius(forest.bound, reach)
