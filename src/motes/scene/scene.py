"""A whole scene."""

from collections.abc import Iterable, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from functools import cached_property
from typing import TypeVar

import numpy as np

from motes import checks, limits
from motes.checks import Array
from motes.errors import MotesError
from motes.scene import model
from motes.scene.balance import Balance, even_balance
from motes.scene.camera import Camera
from motes.scene.color import Color, parse_background, to_linear
from motes.scene.frozen import settle
from motes.scene.geometry import BULK_SAMPLE, bulk, pooled_sample, unit
from motes.scene.lights import Light, Sky
from motes.scene.planes import Floor, Plane
from motes.scene.segments import Segments
from motes.scene.spheres import Spheres

T = TypeVar("T")


@dataclass(frozen=True)
class Scene:
    """Spheres, segments, planes and lights, seen by a camera.

    `spheres` or `segments` may be None, and are then empty.

    With no `lights` given, one shines from over the camera's left shoulder. `background` is a
    colour, a `Sky` or "transparent". Reflections show the `environment`, or else the
    background. `tone_map` is "rolloff" or "clamp".

    `interreflection`, from 0 to 1, imitates bounced light at no cost: crevices go deep in their
    own hue, and the floor's shadow is darker. A "soft" one also takes the shapes' colour.

    A `shadow_depth`, from 0 to 1, evens the light out so that a sphere's mean colour is its own.
    A light's shadow on a surface takes only that share, and only close neighbours occlude ambient
    light. Bright light is clamped. The floor keeps its shadow, and shadows="bounce" its light.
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
    segments: Segments = None  # type: ignore[assignment]  # never None once constructed
    interreflection: float = 0.0
    shadow_depth: float | None = None

    def __post_init__(self) -> None:
        if self.spheres is None:
            settle(self, spheres=Spheres([], 1))
        if self.segments is None:
            settle(self, segments=Segments([], [], 1))
        checks.instance("spheres", self.spheres, Spheres)
        checks.instance("segments", self.segments, Segments)
        checks.instance("camera", self.camera, Camera)
        if self.floor is not None:
            checks.instance("floor", self.floor, Floor)
        if self.environment is not None:
            checks.instance("environment", self.environment, Sky)
        if not isinstance(self.background, Sky):
            settle(self, background=parse_background(self.background))
        if self.shadow_depth is not None:
            settle(self, shadow_depth=checks.number("shadow_depth", self.shadow_depth, 0, 1))
        lights = key_light(self.camera) if self.lights is None else self.lights
        settle(
            self,
            planes=_several("planes", self.planes, Plane, limits.MAX_PLANES),
            lights=_several("lights", lights, Light, limits.MAX_LIGHTS),
            ambient=checks.number("ambient", self.ambient, 0, 1000),
            max_bounces=checks.whole("max_bounces", self.max_bounces, 0, limits.MAX_BOUNCES),
            interreflection=checks.number("interreflection", self.interreflection, 0, 1),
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
        return bulk(*(pooled_sample(arrays, BULK_SAMPLE) for arrays in self._hull_spheres))

    @property
    def _hull_spheres(self) -> tuple[list[Array], list[Array]]:
        """The centres and radii of the spheres and of the capsules' ends, which span the shapes."""
        spheres, segments = self.spheres, self.segments
        return (
            [spheres.centers, segments.starts, segments.ends],
            [spheres.radii, segments.radii, segments.radii],
        )

    @property
    def _opaque(self) -> bool:
        """Whether no ray can pass any shape."""
        return self.spheres._opaque and self.segments._opaque

    @property
    def _rolls_off(self) -> bool:
        """Rolling off would dim the pale colours that even light is there to keep."""
        return self.tone_map == "rolloff" and self.shadow_depth is None

    @property
    def _grey_shadows(self) -> bool:
        """Whether all lights are near enough to white that their shadows have little hue."""
        return all(light._radiance.min() >= light._radiance.max() / 2 for light in self.lights)

    @property
    def _occlusion_distance(self) -> float:
        return model.OCCLUSION_DISTANCE * self._bulk[1]

    def _balance(self, shadows: str) -> Balance:
        if self.shadow_depth is None or shadows == "bounce":
            return Balance(self.ambient, 1.0, self.interreflection)
        radii = pooled_sample([self.spheres.radii, self.segments.radii], BULK_SAMPLE)
        radius = float(np.median(radii)) if len(radii) else 0.0
        return even_balance(
            self.ambient, self.lights, self.camera, self.shadow_depth, shadows, radius
        )

    def _floor_tint(self, shadows: str) -> Array:
        """What `interreflection` multiplies the floor's shade by, in red, green and blue.

        Only soft shadows take colour. The others may be drawn from a part of the cloud.
        """
        share, tint = self.interreflection * (shadows != "bounce"), np.zeros(3)
        if share and shadows == "soft" and len(self.spheres) + len(self.segments):
            colors = pooled_sample([self.spheres.colors, self.segments.colors], 4096)
            albedo = to_linear(colors).mean(axis=0)
            tint = albedo - albedo @ model.LUMINANCE
        return np.asarray(1 + share * (model.BOUNCED_FLOOR * (1 - model.BOUNCED_TINT * tint) - 1))

    def _identify(self, index: Array) -> Array:
        """Turn the numbers of spheres, then capsules, into `Frame.index`. Returns their layers."""
        if len(self.segments) == 0:
            return self.spheres._identify(index)
        segment = index - len(self.spheres)
        index[segment >= 0] = -1
        return np.maximum(self.spheres._identify(index), self.segments._layers_at(segment))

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
