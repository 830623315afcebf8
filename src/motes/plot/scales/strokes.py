"""The key to a scale of lengths or of widths, as a few sample strokes."""

from dataclasses import dataclass
from typing import NamedTuple

from motes.checks import Vector


class Stroke(NamedTuple):
    """A sample with its `label`. Its `radius` and `length` are in world units, if they matter."""

    label: str
    radius: float | None = None
    length: float | None = None

    def within(self, longest: float) -> "Stroke":
        """A tenth of it, as often as it takes to be no longer than that."""
        if self.length is None or self.length <= longest:
            return self
        return Stroke(f"{float(self.label) / 10:g}", self.radius, self.length / 10).within(longest)


@dataclass(frozen=True)
class StrokeKey:
    """Sample lines or arrows in one `color`. A page draws them as large as in its picture."""

    title: str
    strokes: tuple[Stroke, ...]
    color: Vector
    are_arrows: bool = False
