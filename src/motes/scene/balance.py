"""How a scene's light falls on its surfaces: as it is given, or evened out so that colours read.

The constants are not in `model.py`, for no kernel is compiled with them.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from motes.scene import model
from motes.scene.camera import Camera
from motes.scene.geometry import unit
from motes.scene.lights import Light


class Shading(NamedTuple):
    """How strongly surfaces are shaded."""

    light_weight: float = 1.0  # how much the lights count beside ambient light
    rim: float = model.AMBIENT_RIM  # the share of ambient light that a silhouette lacks
    occlusion_depth: float = 1.0  # a factor on what occlusion takes of it
    shadow_depth: float = 1.0  # the share of a light that its shadow takes
    contact_radii: float = math.inf  # only neighbours within so many median radii occlude
    unshaded: float = 0.0  # times a colour's luminance, the share of it that takes no shade


# Even light lies between these, by its `shadow_depth`. They come from reading colours back in
# sheets, whose spheres show only their bright caps, and in the depths of blobs. Pale colours take
# less shade, for the same share of light moves them the furthest.
SHALLOWEST = Shading(0.17, 0.34, 0.62, 0.0, 0.6, 0.8)
DEEPEST = Shading(0.6, 0.42, 1.0, 1.0, 1.6, 0.3)
# The exposure suits a point that is this far shadowed, between an exposed one and a buried one.
USUAL_SHADOW = 0.25


class Balance(NamedTuple):
    """What renderers light surfaces with. The floor's shadow does not depend on it."""

    ambient: float
    light_gain: float  # on each light's radiance
    interreflection: float
    shading: Shading = Shading()
    contact_distance: float = math.inf


def even_balance(
    ambient: float,
    lights: Sequence[Light],
    camera: Camera,
    shadow_depth: float,
    shadows: str,
    radius: float,
) -> Balance:
    """The balance at which a sphere's mean colour is its own. It has no bounced light."""
    shading = even_shading(shadow_depth)
    from_ambient = ambient * (1 - shading.rim / 3)  # the mean cosine over a disc is 2/3
    from_lights = shading.light_weight * sum(_mean_irradiance(light, camera) for light in lights)
    from_lights *= 1 - USUAL_SHADOW * shadow_depth * (shadows != "off")
    exposure = 1 / (from_ambient + from_lights or 1)
    if shadows != "soft":  # the density grid's occlusion is all broad
        shading = shading._replace(occlusion_depth=0.0)
    gain = shading.light_weight * exposure
    return Balance(ambient * exposure, gain, 0.0, shading, shading.contact_radii * radius)


def even_shading(shadow_depth: float) -> Shading:
    pairs = zip(SHALLOWEST, DEEPEST, strict=True)
    return Shading(*(low + shadow_depth * (high - low) for low, high in pairs))


def _mean_irradiance(light: Light, camera: Camera) -> float:
    """Over the disc of a sphere at `look_at`, by the phase function of a Lambertian sphere."""
    towards = light.direction or np.array(light.position) - camera.look_at
    cosine = float(np.clip(-unit(towards) @ camera.axes[2], -1, 1)) if np.any(towards) else 0.0
    phase = (math.sqrt(1 - cosine**2) + math.acos(-cosine) * cosine) / math.pi
    return float(light.radiance @ model.LUMINANCE) * 2 / 3 * phase
