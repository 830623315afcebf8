"""Camera rays through translucent shapes.

Choosing one shape for each ray by its opacity would be right on average, and noisy. So every layer
adds its coverage and its unshadowed light, and only shadows and reflections come from a chosen
layer or two. The layers' light is thus a control variate.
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
from motes.kernels.integrators.shading import unshadowed_parts
from motes.kernels.jit import device, routine
from motes.kernels.packed_scene import NOTHING, PackedScene
from motes.kernels.simd.lanes import (
    WIDTH,
    Floats,
    Ints,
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

MOST_CHOICES = 2

# The rows of a camera's batch after those of a layered one. LUCK is a random number in 0..1.
# A light is four rows: its colour, and the luminance of its direct part.
FRONT = LAYERED_BATCH_SIZE  # the first layer
LUCK, COVERED, CORRECTION, BLENDED_GUIDE, _CHOICES = (
    FRONT + LAYER_SIZE + row * BATCH for row in (0, 1, 2, 6, 9)
)
DIRECT_PART = 3 * BATCH
# Then, for each choice of a layer:
_LUCK_LEFT, _DISTANCE, _SURFACE, _LIGHT, _CHOICE_SIZE = (row * BATCH for row in (0, 1, 2, 3, 7))
CAMERA_BATCH_SIZE = _CHOICES + MOST_CHOICES * _CHOICE_SIZE


@routine
def blend_layers(scene: PackedScene, batch: Array, count: int, waiting: int) -> None:
    """Choose hits for each of `count` rays, by their shares of what is COVERED. Take the first.

    CORRECTION is the light of all layers, less that of the chosen ones if they covered as much.
    """
    choices = scene.params.layer_choices
    for at in range(0, count, WIDTH):
        put_layer(batch, BACKDROP + at, load(batch, T_MAX + at), ints(LAST_ROW), hits_at(batch, at))
        put_layer(batch, PEELED + at, floats(0), ints(LAST_ROW), ints(NOTHING))
        for row in range(COVERED, _CHOICES + choices * _CHOICE_SIZE, BATCH):
            store(batch, row + at, 0.0)
        for choice in range(choices):
            place = _CHOICES + choice * _CHOICE_SIZE + at
            store(batch, _LUCK_LEFT + place, (load(batch, LUCK + at) + choice) * (1 / choices))
            store(batch, _DISTANCE + place, np.inf)
            store(batch, _SURFACE + place, reinterpret(ints(NOTHING)))

    unfinished, first = -1, True
    while unfinished:
        for at in range(0, count, WIDTH):
            _clear_layers(batch, at, scene.params.layers_per_walk)
        closest_hit(scene.bvh, batch, waiting & unfinished, scene.params.layers_per_walk)
        walked, unfinished = unfinished, 0
        for at in range(0, count, WIDTH):
            if first:
                put_layer(batch, FRONT + at, *layer_at(batch, LAYERS + at))
            if walked >> at & ALL_LANES:
                unfinished |= _blend(scene, batch, at, walked)
        first = False

    for at in range(0, count, WIDTH):
        take_choice(batch, at, 0)
        share = load(batch, COVERED + at) * (-1 / choices)
        for choice in range(choices):
            place = _CHOICES + choice * _CHOICE_SIZE + _LIGHT + at
            light, direct = vectors_at(batch, place), load(batch, place + DIRECT_PART)
            _add_light(batch, CORRECTION + at, light * share, direct * share)


@device
def take_choice(batch: Array, at: int, choice: int) -> None:
    """Make one of their chosen layers the hit of 16 rays."""
    place = _CHOICES + choice * _CHOICE_SIZE + at
    store(batch, T_MAX + at, load(batch, _DISTANCE + place))
    store(batch, HIT + at, load(batch, _SURFACE + place))


@device
def _clear_layers(batch: Array, at: int, layers: int) -> None:
    distance, row, surface = layer_at(batch, BACKDROP + at)
    store(batch, T_MAX + at, distance)
    put_layer(batch, LAYERS + at, distance, row, surface)
    for place in range(LAYERS + LAYER_SIZE + at, LAYERS + layers * LAYER_SIZE, LAYER_SIZE):
        put_layer(batch, place, floats(np.inf), ints(NOTHING), ints(NOTHING))


@device
def _blend(scene: PackedScene, batch: Array, at: int, walked: int) -> int:
    """Lay one walk's layers under what 16 rays have. Returns the set of those that go on."""
    direction, params = vectors_at(batch, DIRECTION + at), scene.params
    t_min, going = camera_t_min(scene.camera[0], direction), members_at(walked, at)
    covered = load(batch, COVERED + at)
    for place in range(LAYERS + at, LAYERS + params.layers_per_walk * LAYER_SIZE, LAYER_SIZE):
        distance, row, surface = layer_at(batch, place)
        going &= surface != NOTHING
        if not any_of(going):
            break
        opacity = where(surface >= 0, gather(scene.bvh.opacity, maximum(surface, 0)), 1.0)
        last = (1.0 - covered) * (1.0 - opacity) < MIN_THROUGHPUT
        weight = where(going, (1.0 - covered) * where(last, 1.0, opacity), 0.0)
        covered += weight
        put_layer(batch, PEELED + at, distance, row, surface)

        store(batch, T_MAX + at, distance)
        store(batch, HIT + at, reinterpret(where(going, surface, NOTHING)))
        hit = surface_interaction(scene, batch, at, t_min)
        light, direct = unshadowed_parts(scene, hit, direction)
        light, direct = where(going, light, 0.0), where(going, direct, 0.0)
        guide = camera_guide(scene.camera[0], hit.point, hit.normal)
        _add_light(batch, CORRECTION + at, light * weight, direct * weight)
        _add(batch, BLENDED_GUIDE + at, where(going, guide * weight, 0.0))
        chance = weight / maximum(covered, 1e-30)
        for choice in range(params.layer_choices):
            _offer(
                batch,
                _CHOICES + choice * _CHOICE_SIZE + at,
                chance,
                distance,
                surface,
                light,
                direct,
            )
        going &= ~last
    store(batch, COVERED + at, covered)
    return as_set(going, at)


@device
def _offer(
    batch: Array,
    at: int,
    chance: Floats,
    distance: Floats,
    surface: Ints,
    light: Vec3,
    direct: Floats,
) -> None:
    """Reservoir sampling. The random number is stretched over 0..1 again and used once more."""
    luck = load(batch, _LUCK_LEFT + at)
    taken = (luck < chance) | (chance >= 1.0)
    luck = where(taken, luck, luck - chance) / where(taken, chance, 1.0 - chance)
    store(batch, _LUCK_LEFT + at, luck)
    for number, lanes in enumerate(
        (distance, reinterpret(surface), light.x, light.y, light.z, direct)
    ):
        # Blending by bits: from a `where`, LLVM would make a masked store, which is slow on AMD.
        place = _DISTANCE + number * BATCH + at
        held = reinterpret(load(batch, place))
        store(batch, place, reinterpret(held ^ (held ^ reinterpret(lanes)) & where(taken, -1, 0)))


@device
def _add_light(batch: Array, at: int, light: Vec3, direct: Floats) -> None:
    _add(batch, at, light)
    store(batch, at + DIRECT_PART, load(batch, at + DIRECT_PART) + direct)


@device
def _add(batch: Array, at: int, vector: Vec3) -> None:
    put_vectors(batch, at, vectors_at(batch, at) + vector)
