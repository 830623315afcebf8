"""A whole scene."""

from collections.abc import Iterable, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from functools import cached_property
from typing import TypeVar

from motes import checks, limits
from motes.checks import Array
from motes.errors import MotesError
from motes.scene import model
from motes.scene.camera import Camera
from motes.scene.color import Color, parse_background
from motes.scene.frozen import settle
from motes.scene.geometry import bulk, unit
from motes.scene.lights import Light, Sky
from motes.scene.shapes import Floor, Plane, Spheres

T = TypeVar("T")


@dataclass(frozen=True)
class Scene:
    """Spheres, planes and lights, seen by a camera.

    With no `lights` given, one shines from over the camera's left shoulder. `background` is a
    colour, a `Sky` or "transparent". Reflections show the `environment`, or else the
    background. `tone_map` is "rolloff" or "clamp".
    """

    spheres: Spheres
    camera: Camera
    planes: Sequence[Plane] = ()
    lights: Sequence[Light] = None  # type: ignore[assignment]  # never None once constructed
    background: Color | Sky = (1.0, 1.0, 1.0)
    _: KW_ONLY
    floor: Floor | None = None
    environment: Sky | None = None
    ambient: float = 0.55
    max_bounces: int = 5
    tone_map: str = "rolloff"

    def __post_init__(self) -> None:
        checks.instance("spheres", self.spheres, Spheres)
        checks.instance("camera", self.camera, Camera)
        if self.floor is not None:
            checks.instance("floor", self.floor, Floor)
        if self.environment is not None:
            checks.instance("environment", self.environment, Sky)
        if not isinstance(self.background, Sky):
            settle(self, background=parse_background(self.background))
        lights = key_light(self.camera) if self.lights is None else self.lights
        settle(
            self,
            planes=_several("planes", self.planes, Plane, limits.MAX_PLANES),
            lights=_several("lights", lights, Light, limits.MAX_LIGHTS),
            ambient=checks.number("ambient", self.ambient, 0, 1000),
            max_bounces=checks.whole("max_bounces", self.max_bounces, 0, limits.MAX_BOUNCES),
            tone_map=checks.choice("tone_map", self.tone_map, model.TONE_MAPS),
        )

    @property
    def _transparent(self) -> bool:
        return isinstance(self.background, str) and self.background == "transparent"

    @property
    def _backdrop(self) -> Sky:
        """The background as a sky with nothing left to default. A transparent one is white."""
        if isinstance(self.background, Sky):
            return self._complete(self.background)
        color = (1, 1, 1) if self._transparent else self.background
        return self._complete(Sky(color, color))

    @property
    def _surroundings(self) -> Sky:
        """What a reflected ray sees when it hits nothing."""
        return self._complete(self.environment) if self.environment else self._backdrop

    @cached_property
    def _bulk(self) -> tuple[Array, float]:
        """The middle and radius of a ball that holds most of the shapes."""
        return bulk(self.spheres.centers, self.spheres.radii)

    @property
    def _occlusion_reach(self) -> float:
        return model.OCCLUSION_REACH * self._bulk[1]

    def _complete(self, sky: Sky) -> Sky:
        up = unit(sky.up or self.camera.up)
        return replace(sky, ground=sky.ground or sky.horizon, up=tuple(up))


def key_light(camera: Camera) -> Light:
    """The default light. It is high, which keeps the floor's shadow under the cloud."""
    right, _, forward = camera._axes
    return Light(direction=tuple(unit(unit(camera.up) - 0.5 * right - 0.55 * forward)), size=14)


def _several(name: str, value: object, kind: type[T], most: int) -> tuple[T, ...]:
    listed = value if isinstance(value, Iterable) else () if value is None else (value,)
    items = tuple(checks.instance(f"Each of {name}", item, kind) for item in listed)
    if len(items) > most:
        raise MotesError(f"There are {len(items):,} {name}; the limit is {most}.")
    return items
