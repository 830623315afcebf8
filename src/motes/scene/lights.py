"""Lights and the sky."""

from dataclasses import KW_ONLY, dataclass

from motes import checks
from motes.checks import Array, Vector
from motes.errors import MotesError
from motes.scene.color import Color, parse_color, to_linear
from motes.scene.frozen import settle


@dataclass(frozen=True, kw_only=True)
class Light:
    """A light at a `position`, or a distant one in a `direction` that points towards it.

    `size` softens its shadows: a radius in data units, or in degrees for a distant light.
    A light at a position is half as bright at the distance `falloff`; by default it never dims.
    """

    position: Vector | None = None
    direction: Vector | None = None
    color: Color = (1.0, 1.0, 1.0)
    intensity: float = 0.7
    size: float = 0.0
    falloff: float | None = None

    def __post_init__(self) -> None:
        if (self.position is None) == (self.direction is None):
            raise MotesError("A light needs a position or a direction, and not both.")
        if self.position is None:
            if self.falloff is not None:
                raise MotesError("falloff is for a light with a position.")
            settle(
                self,
                direction=checks.direction("direction", self.direction),
                size=checks.number("size", self.size, 0, 80),
            )
        else:
            settle(
                self,
                position=checks.vector("position", self.position),
                size=checks.number("size", self.size, 0),
                falloff=None if self.falloff is None else checks.positive("falloff", self.falloff),
            )
        settle(
            self,
            color=parse_color("color", self.color),
            intensity=checks.number("intensity", self.intensity, 0, 1000),
        )

    @property
    def radiance(self) -> Array:
        """The colour in linear light, times the intensity."""
        return to_linear(self.color) * self.intensity


@dataclass(frozen=True)
class Sky:
    """A gradient from the `horizon` up to the `zenith`, and down to the `ground` if given."""

    horizon: Color = (0.87, 0.92, 0.98)
    zenith: Color = (0.3, 0.52, 0.88)
    _: KW_ONLY
    ground: Color | None = None
    up: Vector | None = None  # by default, the camera's

    def __post_init__(self) -> None:
        settle(
            self,
            horizon=parse_color("horizon", self.horizon),
            zenith=parse_color("zenith", self.zenith),
            ground=None if self.ground is None else parse_color("ground", self.ground),
            up=None if self.up is None else checks.direction("up", self.up),
        )
