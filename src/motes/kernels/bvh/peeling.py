"""The hits of camera rays in translucent shapes, from front to back: depth peeling by k-buffer.

One walk of the BVH keeps each ray's nearest few hits, and the next goes on behind the last.
Hits at one distance go by row, so coincident shapes all count.
"""

import numpy as np

from motes.checks import Array
from motes.kernels.bvh.batch import BATCH, BATCH_SIZE, T_MAX, members_at, rays_at
from motes.kernels.bvh.forest import Tree
from motes.kernels.bvh.layout import ROUNDING
from motes.kernels.jit import device
from motes.kernels.shapes.kinds import intersect
from motes.kernels.shapes.slots import one_slot
from motes.kernels.simd.lanes import (
    WIDTH,
    Floats,
    Ints,
    Mask,
    floats,
    ints,
    minimum,
    reinterpret,
    where,
)
from motes.kernels.simd.memory import element, load, store
from motes.kernels.simd.reductions import ALL_LANES, any_of, least

MOST_LAYERS = 32  # that one walk keeps
LAST_ROW = 2**31 - 1  # of a plane, which loses every tie

# A layered batch has more rows. A layer is three: distances, the shapes' rows, and surfaces.
LAYER_SIZE = 3 * BATCH
PEELED = BATCH_SIZE  # the last layer of the walk before
BACKDROP = PEELED + LAYER_SIZE  # the nearest plane, or nothing
LAYERS = BACKDROP + LAYER_SIZE
LAYERED_BATCH_SIZE = LAYERS + MOST_LAYERS * LAYER_SIZE


@device
def layer_at(batch: Array, at: int) -> tuple[Floats, Ints, Ints]:
    row, surface = load(batch, at + BATCH), load(batch, at + 2 * BATCH)
    return load(batch, at), reinterpret(row), reinterpret(surface)


@device
def put_layer(batch: Array, at: int, distance: Floats, row: Ints, surface: Ints) -> None:
    store(batch, at, distance)
    store(batch, at + BATCH, reinterpret(row))
    store(batch, at + 2 * BATCH, reinterpret(surface))


@device
def peeled_distance(batch: Array, rays: int) -> float:
    """Short of this, the rays have nothing left to find."""
    nearest = floats(np.inf)
    for at in range(0, BATCH, WIDTH):
        nearest = where(members_at(rays, at), minimum(load(batch, PEELED + at), nearest), nearest)
    return float(least(nearest * (1 - 4 * ROUNDING)))


@device
def collect_layers(tree: Tree, batch: Array, rays: int, slots: Array, layers: int) -> None:
    """Sort the rays' hits on these shapes into their layers, and draw t_max in to the last."""
    for at in range(0, BATCH, WIDTH):
        if rays >> at & ALL_LANES:
            _collect(tree, batch, at, members_at(rays, at), slots, layers)


@device
def _collect(tree: Tree, batch: Array, at: int, active: Mask, slots: Array, layers: int) -> None:
    origin, direction = rays_at(batch, at)
    t_max, (peeled, peeled_row, _) = load(batch, T_MAX + at), layer_at(batch, PEELED + at)
    first, last = LAYERS + at, LAYERS + at + (layers - 1) * LAYER_SIZE
    for number in range(len(slots)):
        slot = element(slots, number)
        found = intersect(tree, one_slot, slot, origin, direction)
        hit = active & (found >= peeled) & (found <= t_max)
        if not any_of(hit):
            continue
        row, opacity = element(tree.rows, slot), element(tree.opacity, slot)
        hit &= (found > peeled) | (peeled_row < row)
        if opacity > 0:
            _insert(batch, (first, last), hit, found, ints(row), ints(slot))
            t_max = minimum(load(batch, last), t_max)
        if opacity == 1:
            t_max = where(hit, found, t_max)
    store(batch, T_MAX + at, t_max)


@device
def _insert(
    batch: Array, ends: tuple[int, int], hit: Mask, distance: Floats, row: Ints, slot: Ints
) -> None:
    """An insertion sort in each lane. A shape that is met twice is kept once."""
    first, last = ends
    # The walk goes from near to far, so most hits belong near the back.
    for ahead in range(first + 2 * LAYER_SIZE, last, 3 * LAYER_SIZE):
        if any_of(hit & (distance <= load(batch, ahead))):
            break
        first = ahead + LAYER_SIZE
    for place in range(first, last + 1, LAYER_SIZE):
        held, held_row, held_slot = layer_at(batch, place)
        hit &= held_row != row
        swap = hit & ((distance < held) | (distance == held) & (row < held_row))
        kept = where(swap, distance, held), where(swap, row, held_row), where(swap, slot, held_slot)
        put_layer(batch, place, *kept)
        distance, row = where(swap, held, distance), where(swap, held_row, row)
        slot = where(swap, held_slot, slot)
        hit &= distance < np.inf
        if not any_of(hit):
            return
