"""Where a plot is seen from, and under what light."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Any

from motes.plot import studio
from motes.plot.options import ViewOptions
from motes.plot.view.framing import Framing
from motes.plot.view.pose import Pose
from motes.scene import Camera, Light, Material, Scene, Shapes


@dataclass(frozen=True, eq=False)
class View:
    """How a plot is seen and lit.

    `setting` is a scene with no shapes, which holds the camera, lights and surroundings. A view of
    data has a `pose` and a `framing`, and until its light is set, a key light that follows the
    camera. `shadows_on` switches `shadow_mode` on and off. It keeps what was `asked` of it, which
    tells what the caller chose from what motes may change.
    """

    setting: Scene
    shadow_mode: str
    shadows_on: bool = True
    pose: Pose | None = None
    framing: Framing | None = None
    light_follows_camera: bool = False
    asked: ViewOptions | None = None

    @classmethod
    def of(cls, scene: Scene, shadows: str, **fitted: Any) -> "View":
        setting = scene.with_shapes(Shapes())
        return cls(setting, "soft" if shadows == "off" else shadows, shadows != "off", **fitted)

    @property
    def may_even_light(self) -> bool:
        """Whether the light may be evened for the sake of colours that show numbers."""
        return self.asked is not None and self.asked.shadows is None

    @property
    def camera(self) -> Camera:
        return self.setting.camera

    @property
    def is_fitted(self) -> bool:
        """Whether the camera is still where motes put it."""
        return self.framing is not None and self.camera == self.framing.camera

    @property
    def is_centred(self) -> bool:
        """Whether the camera is fitted, and the caller has not aimed it either."""
        return self.is_fitted and not (self.pose and self.pose.target)

    @property
    def crops_unasked(self) -> bool:
        """Whether far points are outside a frame that the caller left to motes."""
        pose, framing = self.pose, self.framing
        return bool(
            pose
            and framing
            and framing.far
            and self.is_fitted
            and pose.zoom <= 1
            and not pose.target
        )

    @property
    def shadows(self) -> str:
        return self.shadow_mode if self.shadows_on else "off"

    @property
    def lights(self) -> tuple[Light, ...]:
        if self.pose and self.light_follows_camera:
            return studio.key_light(self.camera, self.pose.up), *self.setting.lights[1:]
        return tuple(self.setting.lights)

    @property
    def background(self) -> Any:
        return self.setting.background

    def light_unlike(self, other: "View") -> Light | None:
        """The first light, if it has been set since the view was the `other`."""
        is_same = self.light_follows_camera or (
            not other.light_follows_camera and self.lights == other.lights
        )
        return None if is_same else self.lights[0]

    def lit_as(self, other: "View") -> "View":
        setting = replace(self.setting, lights=other.setting.lights)
        return replace(self, setting=setting, light_follows_camera=other.light_follows_camera)

    def with_background(self, background: Any) -> "View":
        return replace(self, setting=replace(self.setting, background=background))

    def with_camera(self, camera: Camera) -> "View":
        return replace(self, setting=replace(self.setting, camera=camera))

    def with_light(self, light: Light) -> "View":
        setting = replace(self.setting, lights=[light, *self.setting.lights[1:]])
        return replace(self, setting=setting, light_follows_camera=False)

    def reframed(self, framing: Framing) -> "View":
        """A camera that the caller has placed stays where it is."""
        camera = framing.camera if self.is_fitted else self.camera
        setting = replace(self.setting, camera=camera, floor=self.setting.floor and framing.floor)
        return replace(self, setting=setting, framing=framing)

    def scene(
        self, shapes: Shapes, materials: Collection[Material], shadow_depth: float | None = None
    ) -> Scene:
        """The scene of these shapes in this view.

        `materials` are those of all that is drawn, of which `shapes` may be only a part.
        `shadow_depth` is what its colours need. A lamp that dims is meant to leave some unlit.
        """
        lights = self.lights
        scene = replace(self.setting.with_shapes(shapes), lights=lights)
        if self.pose is None:
            return scene
        shiny = any(material.reflectance for material in materials)
        is_even = self.shadows_on and lights[0].falloff is None
        return replace(
            scene,
            ambient=studio.ambient_beside(lights[0], scene.ambient),
            environment=studio.surroundings(self.pose.up) if shiny else None,
            tone_map="clamp" if all(material.flat for material in materials) else "rolloff",
            shadow_depth=shadow_depth if is_even else None,
        )
