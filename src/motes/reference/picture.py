"""From pixels to rays, and from light to bytes."""

import time

import numpy as np

from motes import checks
from motes.checks import Array
from motes.reference.paths import BounceIntegrator
from motes.reference.rays import BruteForceScene
from motes.reference.shading import WhittedIntegrator, on_disc, sky
from motes.reference.shapes import dot, normalize
from motes.scene import Camera, Frame, Scene, Stats, model
from motes.scene.color import to_srgb
from motes.scene.memory import memory_for
from motes.scene.settings import RenderOptions

_PIXEL_BYTES = 256  # at the least: a dozen vectors in float64
_USUAL_SAMPLES = 64


def render(
    scene: Scene, width: int, height: int, shadows: str = "hard", samples: int = 1, seed: int = 0
) -> Frame:
    """Render slowly and plainly, with plain random samples.

    `shadows` is "hard", "soft", "bounce" or "off".
    """
    checks.choice("shadows", shadows, ("hard", "soft", "bounce", "off"))
    width, height = checks.picture_size(width, height)
    samples = RenderOptions(samples, seed).samples or _USUAL_SAMPLES
    with memory_for(width, height, _PIXEL_BYTES):
        return _render(scene, width, height, shadows, samples, seed)


def _render(scene: Scene, width: int, height: int, shadows: str, samples: int, seed: int) -> Frame:
    started = time.perf_counter()
    world = BruteForceScene(checks.instance("scene", scene, Scene))
    random = np.random.default_rng(seed)
    kind = BounceIntegrator if shadows == "bounce" else WhittedIntegrator
    integrator = kind(world, shadows, random)

    pixels = width * height
    light, shade, coverage = np.zeros((pixels, 3)), np.zeros((pixels, 3)), np.zeros((pixels, 1))
    floor_samples = range(0, samples, model.FLOOR_STRIDE if shadows == "soft" else 1)
    for sample in range(samples):
        rays = pinhole_rays(world, width, height, (0.5 + sample * np.array(model.PIXEL_STEP)) % 1)
        if scene.camera.aperture:
            rays = through_lens(scene.camera, *rays, random)
        radiance, hit = integrator.radiance(*rays)
        light += radiance
        coverage[hit] += 1
        if sample in floor_samples:
            shade += integrator.floor_shade(*rays) / len(floor_samples)

    central = pinhole_rays(world, width, height, np.array([0.5, 0.5]))
    color = tone_map(light / np.maximum(coverage, 1), "rolloff" if scene.rolls_off else "clamp")
    background = sky(scene.backdrop, central[1])
    shade = _tinted(shade, scene.floor_tint(shadows))
    rgba = compose(color, coverage / samples, shade, background, scene.transparent)
    depth, surface = (each.reshape(height, width) for each in world.closest_hit(*central))
    index = np.where(surface < world.first_plane, surface, -1)
    layer = scene.identify(index, depth, (width, height))
    seconds = time.perf_counter() - started
    stats = Stats(pixels=pixels, spheres=len(scene.spheres), seconds=seconds, **world.counts)
    return Frame(rgba.reshape(height, width, 4), index, depth, stats, 1, samples, layer=layer)


def pinhole_rays(
    world: BruteForceScene, width: int, height: int, offset: Array
) -> tuple[Array, Array]:
    """One ray through the same `offset` (x right, y down, in 0..1) in every pixel."""
    camera = world.scene.camera
    right, up, forward = camera.axes
    row, column = np.divmod(np.arange(width * height)[:, None], width)
    across = (column + offset[0] - width / 2) * right - (row + offset[1] - height / 2) * up
    across *= camera.half_height(width / height) / (height / 2)
    eye = camera.position - world.middle
    if camera.projection == "orthographic":
        return eye + across * camera.distance, np.broadcast_to(forward, across.shape)
    return np.broadcast_to(eye, across.shape), normalize(forward + across)


def through_lens(
    camera: Camera, origins: Array, directions: Array, random: np.random.Generator
) -> tuple[Array, Array]:
    """The thin lens: each ray starts anywhere on it, and keeps its point in the plane of focus."""
    forward = np.broadcast_to(camera.axes[2], origins.shape)
    to_focus = directions * (camera.distance / dot(directions, forward))[:, None]
    shift = camera.lens_radius * on_disc(random, forward)
    return origins + shift, normalize(to_focus - shift)


def tone_map(color: Array, kind: str) -> Array:
    """Bring linear light into 0..1. "rolloff" treats the channels alike, which keeps the hue."""
    if kind == "clamp":
        return color.clip(0, 1)
    peak = color.max(axis=1, keepdims=True).clip(model.TONE_KNEE)
    excess, room = peak - model.TONE_KNEE, 1 - model.TONE_KNEE
    rolled = model.TONE_KNEE + room * excess / (excess + room)
    kept = 1 / (1 + model.TONE_BLEACH * (peak - rolled))
    return np.asarray(rolled * (kept * color / peak + 1 - kept))


def _tinted(shade: Array, tint: Array) -> Array:
    """The floor's shade as a grey one of the tint's mean depth, and then a filter of its hue."""
    grey, hue = (shade * tint.mean()).clip(0, 1), shade * (tint - tint.mean())
    return np.asarray(1 - (1 - grey) * (1 - hue)).clip(0, 1)


def compose(
    color: Array, coverage: Array, shade: Array, background: Array, transparent: bool
) -> Array:
    """Lay the surfaces over the shaded background, as 8-bit sRGB with straight alpha."""
    if transparent:
        # Other programs blend in sRGB, so this gives the same shadow there, over white.
        floor = to_srgb(1 - shade)
        clear = floor.min(axis=1, keepdims=True)
        alpha = coverage + (1 - coverage) * (1 - clear)
        premultiplied = to_srgb(color) * coverage + (floor - clear) * (1 - coverage)
        srgb = premultiplied / np.maximum(alpha, 1e-30)
    else:
        alpha = np.ones_like(coverage)
        srgb = to_srgb(color * coverage + background * (1 - coverage) * (1 - shade))
    return np.asarray(np.floor(np.hstack([srgb, alpha]) * 255 + 0.5).astype(np.uint8))
