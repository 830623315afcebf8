"""Camera rays through translucent shapes.

Choosing one shape for each ray by its opacity would be right on average, and noisy. So every layer
adds its coverage and its unshadowed light, and only shadows and reflections come from one chosen
layer. The layers' light is thus a control variate.
"""

import numpy as np

from motes.checks import Array
from motes.kernels.bvh.batch import (
    BATCH,
    DIRECTION,
    HIT,
    T_MAX,
    as_set,
    hits_at,
    members_at,
    put_vectors,
    vectors_at,
)
from motes.kernels.bvh.closest_hit import closest_hit
from motes.kernels.bvh.peeling import (
    BACKDROP,
    LAST_ROW,
    LAYER_SIZE,
    LAYERED_BATCH_SIZE,
    LAYERS,
    PEELED,
    layer_at,
    put_layer,
)
from motes.kernels.camera import camera_guide, camera_t_min
from motes.kernels.integrators.interaction import surface_interaction
from motes.kernels.integrators.shading import unshadowed_light
from motes.kernels.jit import device, routine
from motes.kernels.packed_scene import NOTHING, PackedScene
from motes.kernels.simd.lanes import (
    WIDTH,
    Vec3,
    floats,
    ints,
    maximum,
    reinterpret,
    where,
)
from motes.kernels.simd.memory import gather, load, store
from motes.kernels.simd.reductions import ALL_LANES, any_of
from motes.scene.model import MIN_THROUGHPUT

# The rows of a camera's batch after those of a layered one. CHOICE is a random number in 0..1.
FRONT = LAYERED_BATCH_SIZE  # the first layer
_CHOSEN = FRONT + LAYER_SIZE
CHOICE, COVERED, CORRECTION, BLENDED_GUIDE, _CHOSEN_LIGHT, CAMERA_BATCH_SIZE = (
    _CHOSEN + LAYER_SIZE + row * BATCH for row in (0, 1, 2, 5, 8, 11)
)


@routine
def blend_layers(scene: PackedScene, batch: Array, count: int, waiting: int) -> None:
    """Leave each of `count` rays with one hit, chosen by its share of what is COVERED.

    CORRECTION is the light of all layers, less that of the chosen one if it covered as much.
    """
    for at in range(0, count, WIDTH):
        put_layer(batch, BACKDROP + at, load(batch, T_MAX + at), ints(LAST_ROW), hits_at(batch, at))
        put_layer(batch, PEELED + at, floats(0), ints(LAST_ROW), ints(NOTHING))
        put_layer(batch, _CHOSEN + at, floats(np.inf), ints(LAST_ROW), ints(NOTHING))
        for row in range(COVERED, CAMERA_BATCH_SIZE, BATCH):
            store(batch, row + at, 0.0)

    unfinished, first = -1, True
    while unfinished:
        for at in range(0, count, WIDTH):
            _clear_layers(batch, at)
        closest_hit(scene.bvh, batch, waiting & unfinished, True)
        walked, unfinished = unfinished, 0
        for at in range(0, count, WIDTH):
            if first:
                put_layer(batch, FRONT + at, *layer_at(batch, LAYERS + at))
            if walked >> at & ALL_LANES:
                unfinished |= _blend(scene, batch, at, walked)
        first = False

    for at in range(0, count, WIDTH):
        distance, _, surface = layer_at(batch, _CHOSEN + at)
        store(batch, T_MAX + at, distance)
        store(batch, HIT + at, reinterpret(surface))
        chosen = vectors_at(batch, _CHOSEN_LIGHT + at) * load(batch, COVERED + at)
        put_vectors(batch, CORRECTION + at, vectors_at(batch, CORRECTION + at) - chosen)


@device
def _clear_layers(batch: Array, at: int) -> None:
    distance, row, surface = layer_at(batch, BACKDROP + at)
    store(batch, T_MAX + at, distance)
    put_layer(batch, LAYERS + at, distance, row, surface)
    for place in range(LAYERS + LAYER_SIZE + at, LAYERED_BATCH_SIZE, LAYER_SIZE):
        put_layer(batch, place, floats(np.inf), ints(NOTHING), ints(NOTHING))


@device
def _blend(scene: PackedScene, batch: Array, at: int, walked: int) -> int:
    """Lay one walk's layers under what 16 rays have. Returns the set of those that go on."""
    direction = vectors_at(batch, DIRECTION + at)
    t_min, going = camera_t_min(scene.camera[0], direction), members_at(walked, at)
    covered, choice = load(batch, COVERED + at), load(batch, CHOICE + at)
    for place in range(LAYERS + at, LAYERED_BATCH_SIZE, LAYER_SIZE):
        distance, row, surface = layer_at(batch, place)
        going &= surface != NOTHING
        if not any_of(going):
            break
        opacity = where(surface >= 0, gather(scene.bvh.opacity, maximum(surface, 0)), 1.0)
        last = (1.0 - covered) * (1.0 - opacity) < MIN_THROUGHPUT
        weight = where(going, (1.0 - covered) * where(last, 1.0, opacity), 0.0)
        covered += weight

        # Reservoir sampling. The random number is stretched over 0..1 again and used once more.
        chance = weight / maximum(covered, 1e-30)
        taken = going & ((choice < chance) | (chance >= 1.0))
        choice = where(taken, choice / chance, (choice - chance) / (1.0 - chance))
        held, _, held_surface = layer_at(batch, _CHOSEN + at)
        held, held_surface = where(taken, distance, held), where(taken, surface, held_surface)
        put_layer(batch, _CHOSEN + at, held, row, held_surface)
        put_layer(batch, PEELED + at, distance, row, surface)

        store(batch, T_MAX + at, distance)
        store(batch, HIT + at, reinterpret(where(going, surface, NOTHING)))
        hit = surface_interaction(scene, batch, at, t_min)
        light = unshadowed_light(scene, hit, direction)
        guide = camera_guide(scene.camera[0], hit.point, hit.normal)
        _add(batch, CORRECTION + at, where(going, light * weight, 0.0))
        _add(batch, BLENDED_GUIDE + at, where(going, guide * weight, 0.0))
        held_light = vectors_at(batch, _CHOSEN_LIGHT + at)
        put_vectors(batch, _CHOSEN_LIGHT + at, where(taken, light, held_light))
        going &= ~last
    store(batch, COVERED + at, covered)
    store(batch, CHOICE + at, choice)
    return as_set(going, at)


@device
def _add(batch: Array, at: int, vector: Vec3) -> None:
    put_vectors(batch, at, vectors_at(batch, at) + vector)
