"""The options of a render, which are checked before any renderer is loaded."""

from dataclasses import dataclass

from motes import checks, limits
from motes.threads import thread_count

BACKENDS = ("cpu", "gpu", "gl")


@dataclass(frozen=True)
class RenderOptions:
    """What a figure's user may ask of any picture, whatever its size and shadows."""

    samples: int | None = None
    seed: int = 0
    threads: int | None = None
    backend: str = "cpu"

    def __post_init__(self) -> None:
        if self.samples is not None:
            checks.whole("samples", self.samples, 1, limits.MAX_SAMPLES)
        checks.whole("seed", self.seed, 0, 2**64 - 1)
        thread_count(self.threads)
        checks.choice("backend", self.backend, BACKENDS)
