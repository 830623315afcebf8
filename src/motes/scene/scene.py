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
from motes.scene.shapes import KINDS, Cones, Ellipsoids, Segments, Shapes, Spheres, Triangles

T = TypeVar("T")


@dataclass(frozen=True)
class Scene:
    """Shapes, planes and lights, seen by a camera. A kind of shape that is left out is empty.

    With no `lights` given, one shines from over the camera's left shoulder. `background` is a
    colour, a `Sky` or "transparent". Reflections show the `environment`, or else the
    background. `tone_map` is "rolloff" or "clamp".

    `interreflection`, from 0 to 1, imitates bounced light at no cost: crevices go deep in their
    own hue, and the floor's shadow is darker. A "soft" one also takes the shapes' colour.

    A `shadow_depth`, from 0 to 1, evens the light out so that a sphere's mean colour is its own.
    A light's shadow on a surface takes only that share, and only close neighbours occlude ambient
    light. Bright light is clamped. The floor keeps its shadow, and shadows="bounce" its light.
    """

    # A default of None is never None once the scene is made.
    spheres: Spheres = None  # type: ignore[assignment]
    camera: Camera = None  # type: ignore[assignment]
    planes: Sequence[Plane] = ()
    lights: Sequence[Light] = None  # type: ignore[assignment]
    background: Color | Sky = (1.0, 1.0, 1.0)
    _: KW_ONLY
    floor: Floor | None = None
    environment: Sky | None = None
    ambient: float = 0.55
    max_bounces: int = 5
    tone_map: str = "rolloff"
    segments: Segments = None  # type: ignore[assignment]
    ellipsoids: Ellipsoids = None  # type: ignore[assignment]
    cones: Cones = None  # type: ignore[assignment]
    triangles: Triangles = None  # type: ignore[assignment]
    interreflection: float = 0.0
    shadow_depth: float | None = None

    def __post_init__(self) -> None:
        for kind in KINDS:
            if (given := getattr(self, kind.name())) is None:
                settle(self, **{kind.name(): kind.empty()})
            else:
                checks.instance(kind.name(), given, kind)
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

    @cached_property
    def shapes(self) -> Shapes:
        return Shapes(**{kind.name(): getattr(self, kind.name()) for kind in KINDS})

    def with_shapes(self, shapes: Shapes) -> "Scene":
        return replace(self, **shapes.by_name())

    @property
    def transparent(self) -> bool:
        return isinstance(self.background, str) and self.background == "transparent"

    @property
    def backdrop(self) -> Sky:
        """The background as a sky with nothing left to default. A transparent one is white."""
        if isinstance(self.background, Sky):
            return self._complete(self.background)
        color = (1, 1, 1) if self.transparent else self.background
        return self._complete(Sky(color, color))

    @property
    def surroundings(self) -> Sky:
        """What a reflected ray sees when it hits nothing."""
        return self._complete(self.environment) if self.environment else self.backdrop

    @cached_property
    def bulk(self) -> tuple[Array, float]:
        """The middle and radius of a ball that holds most of the shapes."""
        return bulk(
            *(
                pooled_sample(arrays, BULK_SAMPLE)
                for arrays in zip(*self.shapes.balls(), strict=True)
            )
        )

    @property
    def rolls_off(self) -> bool:
        """Whether bright light rolls off. That would dim the pale colours that even light keeps."""
        return self.tone_map == "rolloff" and self.shadow_depth is None

    @property
    def grey_shadows(self) -> bool:
        """Whether all lights are near enough to white that their shadows have little hue."""
        return all(light.radiance.min() >= light.radiance.max() / 2 for light in self.lights)

    @property
    def occlusion_distance(self) -> float:
        """How far a neighbour occludes ambient light."""
        return model.OCCLUSION_DISTANCE * self.bulk[1]

    @property
    def median_radius(self) -> float:
        radii = [each.radii for each in self.shapes]
        return float(np.median(pooled_sample(radii, BULK_SAMPLE))) if radii else 0.0

    def balance(self, shadows: str) -> Balance:
        """The strengths that surfaces are lit with, under this kind of shadows."""
        if self.shadow_depth is None or shadows == "bounce":
            return Balance(self.ambient, 1.0, self.interreflection)
        return even_balance(
            self.ambient, self.lights, self.camera, self.shadow_depth, shadows, self.median_radius
        )

    def floor_tint(self, shadows: str) -> Array:
        """What `interreflection` multiplies a faint shade on the floor by, in red, green and blue.

        Only soft shadows take colour. The others may be drawn from a part of the cloud.
        """
        share, tint = self.interreflection * (shadows != "bounce"), np.zeros(3)
        if share and shadows == "soft" and len(self.shapes):
            colors = pooled_sample([each.colors for each in self.shapes], 4096)
            albedo = to_linear(colors).mean(axis=0)
            tint = albedo - albedo @ model.LUMINANCE
        return np.asarray(1 + share * (model.BOUNCED_FLOOR * (1 - model.BOUNCED_TINT * tint) - 1))

    def identify(
        self, index: Array, depth: Array, size: tuple[int, int], top: int = 0, block: int = 1
    ) -> Array:
        """Turn shapes' numbers into `Frame.index` in place, and return `Frame.layer`.

        The arrays hold every `block`-th pixel of a picture of this `size`, from their row `top` on.
        """

        def points(mask: Array) -> Array:
            down, across = np.nonzero(mask)
            pixels = np.column_stack([across, top + down]) * block + 0.5
            return self.camera.unproject(pixels, depth[mask], *size)

        return self.shapes.identify(index, points)

    def _complete(self, sky: Sky) -> Sky:
        up = unit(sky.up or self.camera.up)
        return replace(sky, ground=sky.ground or sky.horizon, up=tuple(up))


def key_light(camera: Camera) -> Light:
    """The default light. It is high, which keeps the floor's shadow under the cloud."""
    right, _, forward = camera.axes
    return Light(direction=tuple(unit(unit(camera.up) - 0.5 * right - 0.55 * forward)), size=14)


def _several(name: str, value: object, kind: type[T], most: int) -> tuple[T, ...]:
    listed = value if isinstance(value, Iterable) else () if value is None else (value,)
    items = tuple(checks.instance(f"Each of {name}", item, kind) for item in listed)
    if len(items) > most:
        raise MotesError(f"There are {len(items):,} {name}; the limit is {most}.")
    return items
