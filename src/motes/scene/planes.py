"""Planes and the floor."""

from dataclasses import KW_ONLY, dataclass, field

from motes import checks
from motes.checks import Vector
from motes.scene.color import Color, parse_color
from motes.scene.frozen import settle
from motes.scene.materials import Material, as_material


@dataclass(frozen=True)
class Plane:
    """An endless, opaque, two-sided plane. With a `checker` colour it is a chessboard."""

    point: Vector
    normal: Vector
    color: Color = (0.8, 0.8, 0.8)
    _: KW_ONLY
    material: Material | str = field(default=Material())
    checker: Color | None = None
    checker_size: float = 1.0

    def __post_init__(self) -> None:
        settle(
            self,
            point=checks.vector("point", self.point),
            normal=checks.direction("normal", self.normal),
            color=parse_color("color", self.color),
            material=as_material("material", self.material),
            checker=None if self.checker is None else parse_color("checker", self.checker),
            checker_size=checks.positive("checker_size", self.checker_size),
        )


@dataclass(frozen=True)
class Floor:
    """A shadow catcher: the background darkens where this plane is shaded.

    It is part of the backdrop. It hides nothing, blocks no light, and is not seen from below.
    """

    point: Vector
    normal: Vector

    def __post_init__(self) -> None:
        settle(
            self,
            point=checks.vector("point", self.point),
            normal=checks.direction("normal", self.normal),
        )
