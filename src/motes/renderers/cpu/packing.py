"""Packing a `Scene` into the flat arrays and records that the kernels take."""

import math
from collections.abc import Iterable
from dataclasses import asdict
from typing import Any

import numpy as np

from motes import checks, limits
from motes.checks import Array
from motes.kernels import packed_scene as kernels
from motes.kernels.integrators.tracing import SAMPLES_PER_BATCH
from motes.kernels.packed_scene import IntegratorParams, PackedScene
from motes.renderers.bvh import Space
from motes.renderers.general_bvh import as_general, joined
from motes.renderers.prepared import PreparedScene
from motes.scene import Camera, Floor, Light, Plane, Scene, Sky, model
from motes.scene.color import to_linear
from motes.scene.geometry import tangents, unit
from motes.scene.materials import as_material
from motes.scene.settings import Settings

_MODES = {
    "off": kernels.OFF,
    "hard": kernels.HARD,
    "soft": kernels.SOFT,
    "volume": kernels.VOLUME,
    "bounce": kernels.BOUNCE,
}
_FAR = 16  # in BVH space


def pack_scene(
    prepared: PreparedScene, settings: Settings, threads: int | None, denoise: bool
) -> PackedScene:
    scene, space, bvh = prepared.scene, prepared.space, prepared.bvh(threads)
    spheres, segments = scene.spheres, scene.segments
    if scene.camera.aperture or settings.shadows == "bounce":
        bvh = as_general(bvh)
    palette = [*spheres.palette, *segments.palette]
    materials = [*palette, *(as_material("material", plane.material) for plane in scene.planes)]
    segment_materials = checks.compact(segments.material_ids) + len(spheres.palette)
    planes = [
        _plane(plane, space) | _looks(plane, space) | {"material": number}
        for number, plane in enumerate(scene.planes, start=len(palette))
    ]
    floors = [scene.floor] if scene.floor and settings.shadows != "off" else []
    may_occlude = [
        [may_shadow(plane, light, scene.camera, settings) for plane in scene.planes]
        for light in scene.lights
    ]
    floor_stride, floor_shift = _floor_sampling(settings, denoise)
    balance = scene.balance(settings.shadows)
    radiances = [light.radiance * balance.light_gain for light in scene.lights]
    params = IntegratorParams(
        shadows=_MODES[settings.shadows],
        samples=settings.samples,
        shadow_samples=settings.shadow_samples or settings.samples,
        settling_samples=_settling_samples(scene, settings, space, bvh.bound),
        seed=int(np.random.default_rng(settings.seed).integers(2**62)),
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
        denoised=settings.shadows in ("soft", "bounce") or not scene.shapes.opaque,
        direct_apart=settings.shadows == "soft" and scene.grey_shadows,
    )
    return PackedScene(
        bvh=bvh,
        colors=joined(spheres.colors, segments.colors),
        material_ids=joined(
            spheres.material_ids, np.broadcast_to(segment_materials, len(segments)), np.int32
        ),
        materials=records(kernels.MATERIAL, map(asdict, materials or [as_material("", "matte")])),
        planes=records(kernels.PLANE, planes),
        floors=records(kernels.PLANE, [_plane(floor, space) for floor in floors]),
        lights=records(
            kernels.LIGHT,
            [_light(*each, space) for each in zip(scene.lights, radiances, strict=True)],
        ),
        may_occlude=np.array(may_occlude, bool).reshape(len(scene.lights), len(scene.planes)),
        surroundings=sky_record(scene.surroundings),
        camera=records(kernels.CAMERA, [_camera(scene, settings, space, bvh.bound)]),
        lens=_lens(scene.camera, settings, space),
        vacant=np.empty((0, 0), bool),
        params=params,
        shape_light=np.empty((0, 0), np.float32),
        probes=np.empty((0, 0), np.int32),
        plane_light=np.empty((0, 0, 0), np.float32),
    )


def _settling_samples(scene: Scene, settings: Settings, space: Space, bound: Array) -> int:
    """Whole batches of them. All, if a shape is so small that it could lie between fewer."""
    if not settings.shadow_samples:
        return settings.samples
    camera = scene.camera
    farthest = (math.dist(space.place(camera.position), bound[:3]) + float(bound[3])) * space.size
    distance = camera.distance if camera.projection == "orthographic" else farthest
    pixel = distance * camera.pixel_size(settings.width, settings.height)
    if any((checks.compact(each.radii) < pixel).any() for each in (scene.spheres, scene.segments)):
        return settings.samples
    return math.ceil(settings.shadow_samples / SAMPLES_PER_BATCH) * SAMPLES_PER_BATCH


def _floor_sampling(settings: Settings, denoise: bool) -> tuple[int, int]:
    """`floor_stride` and `floor_shift`. No film need be finer than the denoiser leaves it."""
    if settings.shadows not in ("soft", "bounce"):
        return limits.MAX_SAMPLES if settings.shadows == "volume" else 1, 0
    if denoise and settings.height >= 600 and settings.samples <= 64:
        return 1, 2
    if denoise and settings.height >= 200 and settings.samples <= 128:
        return 2, 1
    return model.FLOOR_STRIDE, 0


def may_shadow(plane: Plane, light: Light, camera: Camera, settings: Settings) -> bool:
    """False only if the plane cannot lie between this light and any point that is seen.

    No ray passes through a plane, so all that is seen lies on the side where camera rays start.
    If the whole light is on that side too, no segment between the two can cross it.
    """
    normal = unit(plane.normal)
    height = np.subtract(camera.position, plane.point) @ normal
    side = np.sign(height) * normal
    half_film = np.full(2, camera.lens_radius)
    if camera.projection == "orthographic":
        aspect = settings.width / settings.height
        half_film += camera.half_height(aspect) * camera.distance * np.array([aspect, 1])
    if abs(height) <= np.abs(camera.axes[:2] @ normal) @ half_film:
        return True
    size = light.size if settings.shadows in ("soft", "bounce") else 0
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


def _camera(scene: Scene, settings: Settings, space: Space, bound: Array) -> dict[str, Any]:
    camera = scene.camera
    right, up, forward = camera.axes
    eye, parallel = space.place(camera.position), camera.projection == "orthographic"
    pixel = camera.pixel_size(settings.width, settings.height)
    if parallel:
        pixel *= camera.distance / space.size
    t_min = _t_min(scene, space, bound, pixel * np.array([settings.width, settings.height]) / 2)
    return {
        "start": eye + forward * t_min,
        "t_min": t_min,
        "spacing": 1 if parallel else t_min,
        "forward": forward,
        "right": right * pixel,
        "down": -up * pixel,
        "middle": (settings.width / 2, settings.height / 2),
        "parallel": parallel,
        "axes": (right, -up),
        "look_at": space.place(camera.look_at),
        "focus": max(camera.distance / space.size, 1e-18),
    }


def _lens(camera: Camera, settings: Settings, space: Space) -> Array:
    """Vogel's spiral over the lens, from its centre, which sample 0 needs for `Frame.index`.

    All pixels share it. That keeps their rays in packets, and blur free of noise and of flicker.
    """
    number = np.arange(settings.samples if camera.aperture else 0)
    radius = np.sqrt((number + 0.5) / settings.samples) * (number > 0)
    angle = math.tau * (number * model.GOLDEN_TURN + np.random.default_rng(settings.seed).random())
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
