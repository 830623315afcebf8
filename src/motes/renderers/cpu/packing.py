"""Packing a `Scene` into the flat arrays and records that the kernels take."""

import math
from collections.abc import Iterable
from dataclasses import asdict
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from motes import checks
from motes.checks import Array
from motes.kernels import packed_scene as kernels
from motes.kernels.bvh.peeling import MOST_LAYERS
from motes.kernels.integrators.tracing import SAMPLES_PER_BATCH
from motes.kernels.packed_scene import IntegratorParams, PackedScene
from motes.renderers.bvh import Space, compact
from motes.renderers.forest import as_forest
from motes.renderers.prepared import PreparedScene
from motes.renderers.sampling import Sampling
from motes.scene import Camera, Floor, Light, Material, Plane, Scene, Sky, model
from motes.scene.color import to_linear
from motes.scene.geometry import even_sample, tangents, unit
from motes.scene.materials import as_material
from motes.scene.shapes import ShapeArrays

_MODES = {
    "off": kernels.OFF,
    "hard": kernels.HARD,
    "soft": kernels.SOFT,
    "volume": kernels.VOLUME,
    "bounce": kernels.BOUNCE,
}
_THICK = 0.8  # where faint shapes cover this much, no one outline shows against the background
_FAR = 16  # in BVH space


def pack_scene(
    prepared: PreparedScene, sampling: Sampling, threads: int | None, denoise: bool
) -> PackedScene:
    scene, space, bvh = prepared.scene, prepared.space, prepared.bvh(threads)
    if scene.camera.aperture or sampling.shadows == "bounce":
        bvh = as_forest(bvh)
    palette = list(dict.fromkeys(material for each in scene.shapes for material in each.palette))
    materials = [*palette, *(as_material("material", plane.material) for plane in scene.planes)]
    planes = [
        _plane(plane, space) | _looks(plane, space) | {"material": number}
        for number, plane in enumerate(scene.planes, start=len(palette))
    ]
    floors = [scene.floor] if scene.floor and sampling.shadows != "off" else []
    may_occlude = [
        [may_shadow(plane, light, scene.camera, sampling) for plane in scene.planes]
        for light in scene.lights
    ]
    floor_stride, floor_shift = sampling.floor_film(denoise)
    balance = scene.balance(sampling.shadows)
    radiances = [light.radiance * balance.light_gain for light in scene.lights]
    params = IntegratorParams(
        shadows=_MODES[sampling.shadows],
        samples=sampling.samples,
        shadow_samples=sampling.shadow_samples or sampling.samples,
        settling_samples=_settling_samples(scene, sampling, space, bvh.bound),
        settling_coverage=_THICK,
        layer_choices=sampling.layer_choices,
        layers_per_walk=_layers_per_walk(scene),
        seed=int(np.random.default_rng(sampling.seed).integers(2**62)),
        bounces=scene.max_bounces,
        floor_stride=floor_stride,
        floor_shift=floor_shift,
        ambient=balance.ambient,
        rim=balance.shading.rim,
        unshaded=balance.shading.unshaded,
        interreflection=balance.interreflection,
        occlusion_distance=model.OCCLUSION_DISTANCE,
        contact_distance=min(balance.contact_distance / space.size, model.OCCLUSION_DISTANCE),
        occlusion_depth=balance.shading.occlusion_depth,
        shadow_depth=balance.shading.shadow_depth,
        light_power=float(sum(radiance @ model.LUMINANCE for radiance in radiances)),
        denoised=sampling.shadows in ("soft", "bounce") or not scene.shapes.opaque,
        direct_apart=sampling.shadows == "soft" and scene.grey_shadows,
    )
    return PackedScene(
        bvh=bvh,
        colors=_by_row(
            [each.colors for each in scene.shapes] or [scene.spheres.colors], np.float32
        ),
        material_ids=_by_row([_material_ids(each, palette) for each in scene.shapes], np.int32),
        materials=records(kernels.MATERIAL, map(asdict, materials or [as_material("", "matte")])),
        planes=records(kernels.PLANE, planes),
        floors=records(kernels.PLANE, [_plane(floor, space) for floor in floors]),
        lights=records(
            kernels.LIGHT,
            [_light(*each, space) for each in zip(scene.lights, radiances, strict=True)],
        ),
        may_occlude=np.array(may_occlude, bool).reshape(len(scene.lights), len(scene.planes)),
        surroundings=sky_record(scene.surroundings),
        camera=records(kernels.CAMERA, [_camera(scene, sampling, space, bvh.bound)]),
        lens=_lens(scene.camera, sampling, space),
        vacant=np.empty((0, 0), bool),
        params=params,
        shape_light=np.empty((0, 0), np.float32),
        probes=np.empty((0, 0), np.int32),
        plane_light=np.empty((0, 0, 0), np.float32),
    )


def _by_row(kinds: list[Array], dtype: DTypeLike) -> Array:
    """A value for each shape of every kind in turn, or one for all."""
    first, *others = [compact(each, dtype) for each in kinds] or [np.empty(0, dtype)]
    if not others or (len(first) == 1 and all(np.array_equal(first, each) for each in others)):
        return first
    return np.ascontiguousarray(np.concatenate(kinds), dtype)  # broadcasts join by columns


def _material_ids(shapes: ShapeArrays, palette: list[Material]) -> Array:
    places = np.array([palette.index(material) for material in shapes.palette], np.int32)
    return np.broadcast_to(places[checks.compact(shapes.material_ids)], len(shapes))


def _settling_samples(scene: Scene, sampling: Sampling, space: Space, bound: Array) -> int:
    """In whole batches, if they are not all."""
    farthest = math.dist(space.place(scene.camera.position), bound[:3]) + float(bound[3])
    samples = sampling.settling_samples(scene, farthest * space.size)
    batches = math.ceil(samples / SAMPLES_PER_BATCH)
    return samples if samples == sampling.samples else batches * SAMPLES_PER_BATCH


def _layers_per_walk(scene: Scene) -> int:
    """So that the fewest walks find all that shows through shapes of the usual opacity."""
    usual = min((np.median(even_sample(each.opacity, 256)) for each in scene.shapes), default=1)
    needed = math.ceil(math.log(model.MIN_THROUGHPUT) / math.log1p(-np.clip(usual, 0.01, 0.5)))
    return math.ceil((needed + 1) / math.ceil((needed + 1) / MOST_LAYERS))


def may_shadow(plane: Plane, light: Light, camera: Camera, sampling: Sampling) -> bool:
    """False only if the plane cannot lie between this light and any point that is seen.

    No ray passes through a plane, so all that is seen lies on the side where camera rays start.
    If the whole light is on that side too, no segment between the two can cross it.
    """
    normal = unit(plane.normal)
    height = np.subtract(camera.position, plane.point) @ normal
    side = np.sign(height) * normal
    half_film = np.full(2, camera.lens_radius)
    if camera.projection == "orthographic":
        aspect = sampling.width / sampling.height
        half_film += camera.half_height(aspect) * camera.distance * np.array([aspect, 1])
    if abs(height) <= np.abs(camera.axes[:2] @ normal) @ half_film:
        return True
    size = light.size if sampling.shadows in ("soft", "bounce") else 0
    if light.position is None:
        return bool(unit(light.direction) @ side <= math.sin(math.radians(size)))
    return bool(np.subtract(light.position, plane.point) @ side <= size)


def records(dtype: np.dtype[Any], items: Iterable[dict[str, Any]]) -> Array:
    """An array of records. What is too large for float32 is as good as infinite, and is capped."""
    items = list(items)
    array = np.zeros(len(items), dtype)
    for place, fields in enumerate(items):
        for name, value in fields.items():
            array[name][place] = np.clip(np.asarray(value, float), -1e18, 1e18)
    return array


def sky_record(sky: Sky) -> Array:
    colors = {name: to_linear(getattr(sky, name)) for name in ("horizon", "zenith", "ground")}
    return records(kernels.SKY, [colors | {"up": sky.up}])


def _plane(plane: Plane | Floor, space: Space) -> dict[str, Any]:
    normal = unit(plane.normal)
    return {"normal": normal, "height": space.place(plane.point) @ normal}


def _looks(plane: Plane, space: Space) -> dict[str, Any]:
    squares = np.array(tangents(plane.normal)) * space.size / plane.checker_size
    return {
        "color": to_linear(plane.color),
        "checker": to_linear(plane.checker or plane.color),
        "squares": squares if plane.checker else 0,
        "phase": squares @ space.place(plane.point) % 2,
        "fade": space.size / (model.CHECKER_FADE * plane.checker_size),
    }


def _light(light: Light, radiance: Array, space: Space) -> dict[str, Any]:
    if light.position is None:
        place, size = unit(light.direction), math.tan(math.radians(light.size))
    else:
        place, size = space.place(light.position), light.size / space.size
    return {
        "place": place,
        "distant": light.position is None,
        "size": size,
        "dimming": min(space.size / (light.falloff or math.inf), 1e9) ** 2,
        "radiance": radiance,
    }


def _camera(scene: Scene, sampling: Sampling, space: Space, bound: Array) -> dict[str, Any]:
    camera = scene.camera
    right, up, forward = camera.axes
    eye, parallel = space.place(camera.position), camera.projection == "orthographic"
    pixel = camera.pixel_size(sampling.width, sampling.height)
    if parallel:
        pixel *= camera.distance / space.size
    t_min = _t_min(scene, space, bound, pixel * np.array([sampling.width, sampling.height]) / 2)
    return {
        "start": eye + forward * t_min,
        "t_min": t_min,
        "spacing": 1 if parallel else t_min,
        "forward": forward,
        "right": right * pixel,
        "down": -up * pixel,
        "middle": (sampling.width / 2, sampling.height / 2),
        "parallel": parallel,
        "axes": (right, -up),
        "look_at": space.place(camera.look_at),
        "focus": max(camera.distance / space.size, 1e-18),
    }


def _lens(camera: Camera, sampling: Sampling, space: Space) -> Array:
    """Vogel's spiral over the lens, from its centre, which sample 0 needs for `Frame.index`.

    All pixels share it. That keeps their rays in packets, and blur free of noise and of flicker.
    """
    number = np.arange(sampling.samples if camera.aperture else 0)
    radius = np.sqrt((number + 0.5) / sampling.samples) * (number > 0)
    angle = math.tau * (number * model.GOLDEN_TURN + np.random.default_rng(sampling.seed).random())
    disc = (radius * np.array([np.cos(angle), np.sin(angle)])).T @ camera.axes[:2]
    return np.asarray(disc * min(camera.lens_radius / space.size, 1e18), np.float32)


def _t_min(scene: Scene, space: Space, bound: Array, half: Array) -> float:
    """How far ahead of the camera its rays start. `half` is half the film's width and height.

    In float32, rays from a far camera would stray. They start near the shapes instead, but short
    of any plane that a ray from a corner of the lens to one of the film meets, and so of any that
    the other rays meet.
    """
    camera, square = scene.camera, np.array([(-1, -1), (-1, 1), (1, -1), (1, 1)])
    right, up, forward = camera.axes
    eye, parallel = space.place(camera.position), camera.projection == "orthographic"
    t_min = (bound[:3] - eye) @ forward - 2 * float(bound[3])
    corners, lens = (half * square) @ [right, up], (square @ [right, up])[:, None]
    origins = eye + corners * parallel + lens * (camera.lens_radius / space.size)
    directions = forward + corners * (not parallel) - lens * camera.aperture
    for plane in filter(None, [*scene.planes, scene.floor]):
        normal = unit(plane.normal)
        heights, rates = (space.place(plane.point) - origins) @ normal, directions @ normal
        if heights.min() <= 0 <= heights.max():
            t_min = 0
        elif (ahead := heights * rates > 0).any():
            nearest = (heights[ahead] / rates[ahead]).min()
            t_min = min(t_min, nearest * (1 - 1e-9) - 1)
    return float(t_min) if t_min > _FAR else 0.0
