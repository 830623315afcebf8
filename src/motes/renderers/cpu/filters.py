"""The denoiser's settings. They come from a search for the least error on real clouds."""

import math

from motes.kernels.film.denoise import DenoiseParams, Falloff
from motes.kernels.film.floor_shade import FloorFilter
from motes.kernels.film.sums import MARGIN
from motes.kernels.packed_scene import BOUNCE, SOFT, IntegratorParams

NO_DENOISING = DenoiseParams(0.0, 0.0, *[Falloff(0.0, 0.0, 0.0, 0.0)] * 2)


def denoise_params(
    params: IntegratorParams, so_far: int, pixel: float, sharp: bool
) -> DenoiseParams:
    """The filters fade as shadow rays come in, so that the picture converges to the exact one.

    A pixel is `pixel` wide in BVH space. If it shows one `sharp` surface, with no lens and no
    opacity, its neighbours' shadows are less like its own.
    """
    rays = min(so_far, params.shadow_samples) * params.layer_choices
    # Paths are twice as noisy, if one filter must serve for all of their light.
    certainty = rays / (32 if params.shadows == BOUNCE and not params.direct_apart else 16)
    strength, root, area = 1 / (1 + (certainty / 16) ** 2), math.sqrt(certainty), pixel**2
    if not params.direct_apart:
        caution = 2 if sharp else 1
        one = Falloff(
            0.5 * caution * root, 14 * root, 0.002 * root * caution**2 / area, 8 * certainty * root
        )
        return DenoiseParams(strength, 0.2 / certainty**0.75 / caution**2, one, one)
    near, alike, noise = (1.0, 1.0, 0.11) if sharp else (0.22, 0.05, 1.0)
    # Few samples cast rays where shapes are large, and there the shadows are broad.
    detail, rising = min(1.0, 2.3 * params.shadow_samples / params.samples), certainty ** (2 / 3)
    ambient = Falloff(
        by_distance=0.85 * near * detail * rising,
        by_normal=4 * rising,
        by_depth=0.01 * alike * detail * rising / area,
        by_loss=3.6 * alike * certainty,
    )
    direct = Falloff(
        by_distance=0.95 * near * root,
        by_normal=0.0,
        by_depth=0.017 * alike * root / area,
        by_loss=18 * alike * detail * rising**2,
    )
    if params.shadows == BOUNCE and sharp:  # bounced light is noisier than occlusion, and broader
        ambient = ambient._replace(
            by_distance=0.4 * ambient.by_distance, by_loss=2.5 * ambient.by_loss
        )
        noise *= 2.5
    return DenoiseParams(strength, noise / certainty, ambient, direct)


def floor_filter(
    params: IntegratorParams, samples: int, rows: int, denoise: bool = True
) -> FloorFilter:
    """The blurs for a floor's film of so many `rows`, whose cells each have so many `samples`."""
    noisy = params.shadows in (SOFT, BOUNCE) and denoise
    radius = 7 / math.sqrt(samples) / (1 + params.floor_shift / 8)
    narrow = min(round(radius), 1 + rows // 150) * noisy
    wide = min(3 * narrow, MARGIN, 1 + rows // 60)
    return FloorFilter(samples, narrow, wide, 0.12 / math.sqrt(samples) / (narrow + 1))
