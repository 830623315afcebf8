"""The packed scene: flat arrays and records, in BVH space, linear light and float32."""

from typing import Any, NamedTuple, TypeAlias

import numpy as np

from motes.checks import Array
from motes.kernels.bvh.layout import Accelerator

Record: TypeAlias = Any  # one element of an array with a dtype from below

OFF, HARD, SOFT, VOLUME, BOUNCE = range(5)

# A surface is a shape's slot in the BVH, or NOTHING, or FIRST_PLANE less a plane's number.
NOTHING, FIRST_PLANE = -1, -2


def _record(**fields: Any) -> np.dtype[Any]:
    return np.dtype(list(fields.items()), align=True)


_VECTOR = np.dtype((np.float32, 3))

MATERIAL = _record(
    diffuse="f4", specular="f4", shininess="f4", reflectance="f4", metal="?", flat="?"
)

# The points x with dot(x, normal) = height. `squares` takes x, less `phase`, to the checker's
# squares, and `baked` takes it, less `baked_origin`, to its texture of volume shadows.
PLANE = _record(
    normal=_VECTOR,
    height="f4",
    material="i4",
    color=_VECTOR,
    checker=_VECTOR,
    squares=("f4", (2, 3)),
    phase=("f4", 2),
    fade="f4",
    baked=("f4", (2, 3)),
    baked_origin=_VECTOR,
)

# `place` is a position, or the direction of a distant light, whose `size` is a tangent.
LIGHT = _record(place=_VECTOR, distant="?", size="f4", dimming="f4", radiance=_VECTOR)

SKY = _record(horizon=_VECTOR, zenith=_VECTOR, ground=_VECTOR, up=_VECTOR)

# `right` and `down` are one pixel long, at unit distance or on an orthographic camera's film.
# Rays begin `t_min` ahead of the camera, about `start`, where a pixel is `spacing` times as long.
# The plane through `look_at`, `focus` ahead of the camera, is sharp.
CAMERA = _record(
    start=_VECTOR,
    t_min="f4",
    spacing="f4",
    forward=_VECTOR,
    right=_VECTOR,
    down=_VECTOR,
    middle=("f4", 2),
    parallel="?",
    axes=("f4", (2, 3)),  # unit right and down
    look_at=_VECTOR,
    focus="f4",
)


class IntegratorParams(NamedTuple):
    shadows: int
    samples: int  # of the whole render
    shadow_samples: int  # the first so many of them cast shadow and occlusion rays
    settling_samples: int  # after so many, a tile that shows only one shape takes no more
    settling_coverage: float  # nor does one that translucent shapes cover this much of
    layer_choices: int  # how many of a camera ray's translucent layers cast them
    layers_per_walk: int  # and how many one walk of the BVH finds
    seed: int
    bounces: int
    floor_stride: int  # only every so many samples look at the floor
    floor_shift: int  # the finest film of the floor has a cell for 2 ** this pixels each way
    ambient: float
    rim: float  # the share of it that a silhouette lacks
    unshaded: float  # the share of a white surface's colour that shows under any light
    interreflection: float
    occlusion_distance: float  # for the floor
    contact_distance: float  # and for all else
    occlusion_depth: float  # a factor on what occlusion takes from a surface
    shadow_depth: float  # and on what a light's shadow takes
    light_power: float  # the luminance of all lights together
    denoised: bool  # whether the film needs guides
    direct_apart: bool  # whether it sums direct light apart, for a filter of its own


class PackedLog(NamedTuple):
    """What the rays that no light or colour affects have found, for the tiles of one film.

    A tile's entry for a sample has, for each layer choice, a word with a bit for each occluded
    occlusion ray. If there is room, the distances and then the surfaces of its hits follow.
    """

    places: Array  # int64, by tile: its place in `entries`
    entries: Array  # int32 (tiles, samples, words). Empty to keep no log.
    known: int  # samples before this are read from the log, and later ones are written to it


class OcclusionMap(NamedTuple):
    """How the occlusion rays from each sphere have ended, in an octahedral map of its normals."""

    texels: Array  # int32, flat: the rays in the high half, and the occluded in the low. Or empty.
    side: int  # the texels along each side of a sphere's map
    slots: int  # those before this have maps


NO_MAP = OcclusionMap(np.empty(0, np.int32), 0, 0)
NO_LOG = PackedLog(np.empty((0, 0), np.int64), np.empty((0, 0, 0), np.int32), 0)


class PackedScene(NamedTuple):
    bvh: Accelerator
    colors: Array  # sRGB (N, 3) by row, or (1, 3) for all
    material_ids: Array  # (N,) by row, or (1,) for all
    materials: Array
    planes: Array
    floors: Array  # none or one, as a plane
    lights: Array
    may_occlude: Array  # bool (lights, planes)
    surroundings: Array  # one sky
    camera: Array  # one camera
    lens: Array  # (samples, 3): where on the lens each sample's rays start. Empty for a pinhole.
    vacant: Array  # bool, by tile of the full film: no camera ray can hit anything. May be empty.
    params: IntegratorParams
    # Baked transmittance, for volume shadows. The channels are the lights, then ambient light.
    shape_light: Array  # (channels, probes). The first probes are the slots', for spheres.
    probes: Array  # int32 (2, slots): each shape's first probe, and how many a side. Or empty.
    plane_light: Array  # (planes and then the floor, channels, texels)
    log: PackedLog = NO_LOG
    occlusion: OcclusionMap = NO_MAP


# What an integrator counts, in the order of these names.
COUNTS = ("camera_rays", "shadow_rays", "occlusion_rays", "reflection_rays", "culled")
CAMERA_RAYS, SHADOW_RAYS, OCCLUSION_RAYS, REFLECTION_RAYS, CULLED = range(len(COUNTS))
