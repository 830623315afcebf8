"""How a scene is to be rendered."""

from dataclasses import dataclass

from motes import checks, limits
from motes.scene import model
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
        if samples is None:
            samples = _default_samples(shadows, width * height, scene)
        samples = checks.whole("samples", samples, 1, limits.MAX_SAMPLES)
        return cls(width, height, shadows, samples, checks.whole("seed", seed, 0, 2**64 - 1))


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
    if shadows == "soft" and scene and scene._opaque and pixels >= 1_500_000:
        # Each shape then covers many pixels, which the denoiser can pool.
        return 12 if len(scene.spheres) + len(scene.segments) <= 100_000 else soft
    if shadows == "soft" or (scene and not scene._opaque):
        return soft
    return 16 if pixels < 1_000_000 else 8
