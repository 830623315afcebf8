"""The sampling policy: how many rays of each kind a picture takes, and in what passes."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from motes import checks, limits
from motes.scene import Scene, model
from motes.scene.geometry import even_places

BLOCKS = (24, 12, 6, 3)  # the sides of the coarse passes' blocks of pixels
# A kind with less than this share of a scene's shapes, such as a cloud's box, does not decide how
# many shadow rays the rest take.
_FEW = 0.001
_FAINT = 0.3  # shapes of no more opacity have outlines that fewer camera rays can smooth
_SMOOTH = 8  # pixels of radius, from which shapes lose little in H.264


@dataclass(frozen=True)
class Sampling:
    """A picture's size, its kind of shadows, and its samples."""

    width: int
    height: int
    shadows: str
    samples: int
    seed: int
    shadow_samples: int | None = None  # if only the first so many cast shadow and occlusion rays
    layer_choices: int = 1  # how many of a sample's translucent layers cast them

    @classmethod
    def checked(
        cls,
        width: int,
        height: int,
        shadows: str,
        samples: int | None,
        seed: int,
        scene: Scene | None = None,
    ) -> "Sampling":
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

    @classmethod
    def for_tracer(
        cls, width: int, height: int, shadows: str, samples: int | None, seed: int, scene: Scene
    ) -> "Sampling":
        """As `checked`, but with fewer by default where the CPU's tracer gets more from each."""
        usual, kinds = cls.checked(width, height, shadows, samples, seed, scene), list(scene.shapes)
        if samples is not None or not kinds or not is_plain(scene):
            return usual
        opacity = max(checks.compact(each.opacity).max() for each in kinds)
        if shadows == "soft" and opacity <= _FAINT:
            return replace(usual, shadow_samples=usual.samples // 2, layer_choices=2)
        if shadows == "bounce":
            return replace(usual, samples=7 * usual.samples // 8)
        return usual

    @property
    def floor_samples(self) -> int:
        """How many samples the floor takes. Where shapes are large, so is their shadow's detail."""
        large = self.shadow_samples and 2 * self.shadow_samples <= self.samples
        return 3 * self.samples // 4 if large and self.layer_choices == 1 else self.samples

    def floor_film(self, denoise: bool) -> tuple[int, int]:
        """Every how many samples look at the floor, and log2 of the pixels along its film's cell.

        No film need be finer than the denoiser leaves it.
        """
        if self.shadows not in ("soft", "bounce"):
            return limits.MAX_SAMPLES if self.shadows == "volume" else 1, 0
        if denoise and self.height >= 600 and self.samples <= 64:
            return 1, 2
        if denoise and self.height >= 200 and self.samples <= 128:
            return 2, 1
        return model.FLOOR_STRIDE, 0

    def settling_samples(self, scene: Scene, farthest: float) -> int:
        """After how many samples a tile that shows one shape, or many faint ones, takes no more.

        It takes all if a shape at the distance `farthest` could be so thin as to lie between fewer.
        """
        if not self.shadow_samples:
            return self.samples
        if self.layer_choices > 1:
            return self.samples // 4
        camera = scene.camera
        distance = camera.distance if camera.projection == "orthographic" else farthest
        pixel = distance * camera.pixel_size(self.width, self.height)
        thin = any((checks.compact(each.radii) < pixel).any() for each in scene.shapes)
        return self.samples if thin else self.shadow_samples

    def passes(self, blocks: Iterable[int] = BLOCKS) -> list[tuple[int, int]]:
        """Each pass's block size, and the samples that its pixels have when it ends."""
        if not isinstance(blocks, Iterable):
            raise checks.refuse("blocks", "a list of sizes", blocks)
        sizes = [checks.whole("Each of blocks", size, 1, limits.MAX_SIDE) for size in blocks]
        if any(coarse <= fine or coarse % fine for coarse, fine in pairwise(sizes)):
            raise checks.refuse("blocks", "sizes that each divide the one before", sizes)
        doubling = [
            2**power for power in range(self.samples.bit_length()) if 2**power < self.samples
        ]
        return [(size, 1) for size in sizes if size > 1] + [
            (1, n) for n in [*doubling, self.samples]
        ]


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


def video_samples(views: Sequence[Scene], width: int, height: int, shadows: str) -> int | None:
    """Fewer samples than a still's, if H.264 would add more error than they do. Otherwise None.

    An encoder that is a little finer then makes up for them, at far less cost. The smaller the
    shapes are in any of the `views`, the more noise there is, and the fewer can be spared.
    """
    scene = views[0]
    if shadows != "soft" or not (is_plain(scene) and scene.shapes.opaque):
        return None
    usual = _default_samples(shadows, width * height, scene)
    radius = min(_radius_in_pixels(view, width, height) for view in views)
    fewer = max(4 * round(usual * max(0.76 / max(radius, 0.76), 1 / 2) / 4), 16)
    return fewer if fewer < usual and radius < _SMOOTH else None


def is_plain(scene: Scene) -> bool:
    """Whether it has none of what needs every sample: mirrors, planes, a lens, coloured light."""
    materials = [material for each in scene.shapes for material in each.palette]
    mirrors = any(material.reflectance > 0.1 for material in materials)
    # The denoiser keeps only the luminance of shadows sharp.
    return scene.grey_shadows and not (mirrors or scene.planes or scene.camera.aperture)


def _shadow_samples(scene: Scene, width: int, height: int, samples: int) -> int | None:
    """The more pixels a shape covers, the more shadow rays the denoiser can pool on it.

    So edges need more samples than shadows do, unless a pixel shows several things at once.
    """
    if not (is_plain(scene) and scene.shapes.opaque):
        return None
    share = 0.9 / math.sqrt(max(_radius_in_pixels(scene, width, height), 0.81))
    fewer = math.ceil(samples * max(share, 1 / 4))
    return fewer if fewer < samples else None


def _radius_in_pixels(scene: Scene, width: int, height: int) -> float:
    """The median of the shapes ahead of the camera, for the kind that has the least."""
    camera, medians = scene.camera, []
    for shapes in (each for each in scene.shapes if len(each) >= _FEW * len(scene.shapes)):
        places = even_places(len(shapes), 1024)
        depths = (shapes.positions(places) - np.array(camera.position)) @ camera.axes[2]
        if (ahead := depths > 0).any():
            distances = camera.distance if camera.projection == "orthographic" else depths[ahead]
            medians.append(float(np.median(shapes.radii[places][ahead] / distances)))
    return min(medians, default=0.0) / camera.pixel_size(width, height)
