"""How a scene is to be rendered."""

import math
from dataclasses import dataclass

import numpy as np

from motes import checks, limits
from motes.scene import model
from motes.scene.geometry import even_places
from motes.scene.scene import Scene
from motes.threads import thread_count

BACKENDS = ("cpu", "gl")


@dataclass(frozen=True)
class Settings:
    width: int
    height: int
    shadows: str
    samples: int
    seed: int
    shadow_samples: int | None = None  # if only the first so many cast shadow and occlusion rays

    @classmethod
    def checked(
        cls,
        width: int,
        height: int,
        shadows: str,
        samples: int | None,
        seed: int,
        scene: Scene | None = None,
    ) -> "Settings":
        width, height = checks.picture_size(width, height)
        shadows = checks.choice("shadows", shadows, model.SHADOW_MODES)
        shadow_samples = None
        if samples is None:
            samples = _default_samples(shadows, width * height, scene)
            if shadows == "soft" and scene and width * height >= 1_500_000:
                shadow_samples = _shadow_samples(scene, width, height, samples)
        samples = checks.whole("samples", samples, 1, limits.MAX_SAMPLES)
        seed = checks.whole("seed", seed, 0, 2**64 - 1)
        return cls(width, height, shadows, samples, seed, shadow_samples)

    @property
    def floor_samples(self) -> int:
        """Where shapes are large, so is the detail in their shadow."""
        large = self.shadow_samples and 2 * self.shadow_samples <= self.samples
        return 3 * self.samples // 4 if large else self.samples


@dataclass(frozen=True)
class RenderOptions:
    """What a figure's user may ask of any picture, whatever its size and shadows."""

    samples: int | None = None
    seed: int = 0
    threads: int | None = None
    backend: str = "cpu"

    def __post_init__(self) -> None:
        self.settings(1, 1, "off")
        thread_count(self.threads)
        checks.choice("backend", self.backend, BACKENDS)

    def settings(
        self, width: int, height: int, shadows: str, scene: Scene | None = None
    ) -> Settings:
        return Settings.checked(width, height, shadows, self.samples, self.seed, scene)


def _default_samples(shadows: str, pixels: int, scene: Scene | None) -> int:
    """Enough that no noise shows. A small picture has more in each pixel, and time to spare."""
    soft = 64 if pixels < 300_000 else 32 if pixels < 1_000_000 else 16
    if scene and scene.camera.aperture:
        return max(2 * soft, 64)
    if shadows == "bounce":
        return 2 * soft
    if shadows == "soft" or (scene and not scene.shapes.opaque):
        return soft
    return 16 if pixels < 1_000_000 else 8


def _shadow_samples(scene: Scene, width: int, height: int, samples: int) -> int | None:
    """The more pixels a shape covers, the more shadow rays the denoiser can pool on it.

    So edges need more samples than shadows do, unless a pixel shows several things at once.
    """
    materials = [*scene.spheres.palette, *scene.segments.palette]
    mirrors = any(material.reflectance > 0.1 for material in materials)
    if mirrors or scene.planes or scene.camera.aperture or not scene.shapes.opaque:
        return None
    if not scene.grey_shadows:  # the denoiser keeps only their luminance sharp
        return None
    share = 0.9 / math.sqrt(max(_radius_in_pixels(scene, width, height), 0.81))
    fewer = math.ceil(samples * max(share, 1 / 4))
    return fewer if fewer < samples else None


def _radius_in_pixels(scene: Scene, width: int, height: int) -> float:
    """The median of the spheres ahead of the camera, or of the capsules if that is less."""
    camera, spheres, segments, medians = scene.camera, scene.spheres, scene.segments, []
    for centers, radii in ((spheres.centers, spheres.radii), (segments.starts, segments.radii)):
        places = even_places(len(centers), 1024)
        depths = (centers[places] - np.array(camera.position)) @ camera.axes[2]
        if (ahead := depths > 0).any():
            distances = camera.distance if camera.projection == "orthographic" else depths[ahead]
            medians.append(float(np.median(radii[places][ahead] / distances)))
    return min(medians, default=0.0) / camera.pixel_size(width, height)
