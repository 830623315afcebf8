"""A scene as the shaders' uniforms. Each row of an array is a column of a GLSL matrix."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from motes.checks import Array
from motes.renderers.density.lighting import frame_shadows, seen_side
from motes.renderers.grid_layout import GridLayout
from motes.scene import Camera, Floor, Light, Material, Plane, Scene, Sky
from motes.scene.color import to_linear
from motes.scene.geometry import tangents, unit

Uniforms = dict[str, Any]

_FARTHEST = 1e15  # in the world, so that a length's square is finite in single precision


@dataclass(frozen=True)
class ShaderSpace:
    """The shaders' world: the scene less `middle`, over `size`."""

    middle: Array
    size: float

    def place(self, points: Any) -> Array:
        places = (points - self.middle) / self.size
        farthest = np.abs(places).max(axis=-1, keepdims=True)
        return np.asarray(places / np.maximum(farthest / _FARTHEST, 1))

    def length(self, lengths: Any) -> Any:
        return np.clip(np.asarray(lengths, np.float64) / self.size, 1 / _FARTHEST, _FARTHEST)

    def grid(self, layout: GridLayout) -> Uniforms:
        return {
            "u_grid_place": np.append(self.place(layout.origin), self.length(layout.cell)),
            "u_reach": self.length(layout.occlusion_distance),
        }

    def lights(self, lights: Sequence[Light], gain: float = 1.0) -> Uniforms:
        places, colors, sizes = [], [], []
        for light in lights:
            if light.position is None:
                places.append([*unit(light.direction), 0])
                sizes.append(math.tan(math.radians(light.size)))
            else:
                places.append([*self.place(light.position), 1])
                sizes.append(light.size and self.length(light.size))
            colors.append([*light.radiance * gain, 1 / self.length(light.falloff or math.inf)])
        return {
            "u_light_count": len(lights),
            "u_light_place": np.array(places),
            "u_light_color": np.array(colors),
            "u_light_size": np.array(sizes),
        }

    def camera(self, camera: Camera) -> Uniforms:
        return {
            "u_eye": self.place(camera.position),
            "u_axes": camera.axes,
            "u_orthographic": camera.projection == "orthographic",
        }

    def pixel_size(self, camera: Camera, width: int, height: int) -> float:
        """A pixel's side on the image plane of `u_window`."""
        scale = self.length(camera.distance) if camera.projection == "orthographic" else 1
        return float(scale * camera.pixel_size(width, height))

    def through_lens(self, camera: Camera, window: Array, lens: Array) -> Uniforms:
        """The view from a point `lens` on the unit disc. It keeps the plane of focus in place."""
        shear = -camera.aperture * lens
        eye = self.place(camera.position + camera.lens_radius * lens @ camera.axes[:2])
        if camera.projection == "perspective":
            window = window + np.pad(shear, (0, 2))
        return {"u_eye": eye, "u_window": window, "u_shear": shear}

    def blockers(self, planes: Sequence[Plane]) -> Uniforms:
        rows = [[*unit(p.normal), -unit(p.normal) @ self.place(p.point)] for p in planes]
        return {"u_blocker_count": len(planes), "u_blockers": np.array(rows)}

    def plane(self, plane: Plane | Floor, scene: Scene, layout: GridLayout) -> Uniforms:
        """A `Floor` has only its upper side; a `Plane` shows whichever faces the camera."""
        side = unit(plane.normal)
        if isinstance(plane, Plane):
            side = seen_side(scene.camera, plane.point, plane.normal)
        origin, axes = frame_shadows(layout, scene.lights, plane.point, side)
        return {
            "u_plane_origin": self.place(origin),
            "u_plane_axes": axes * self.size,
            "u_plane_normal": side,
        }

    def checker(self, plane: Plane) -> Uniforms:
        axes = np.array(tangents(plane.normal)) / self.length(plane.checker_size)
        return {
            "u_checker_colors": to_linear([plane.color, plane.checker or plane.color]),
            "u_checker_axes": np.column_stack([axes, -axes @ self.place(plane.point)]),
            "u_checker_size": self.length(plane.checker_size),
        }


def look(scene: Scene, shadows: str = "volume") -> Uniforms:
    balance = scene.balance(shadows)
    return {
        "u_ambient": balance.ambient,
        "u_interreflection": balance.interreflection,
        "u_unshaded": balance.shading.unshaded,
        "u_depths": (
            balance.shading.rim,
            balance.shading.occlusion_depth,
            balance.shading.shadow_depth,
        ),
        "u_floor_depth": float(scene.floor_tint("volume")[0]),
        "u_environment": _gradient(scene.surroundings) * (scene.max_bounces > 0),
        "u_backdrop": _gradient(scene.backdrop),
        "u_transparent": scene.transparent,
        "u_clamp": not scene.rolls_off,
    }


def finish(material: Material) -> Uniforms:
    numbers = material.diffuse, material.specular, material.shininess, material.reflectance
    return {"u_material": numbers, "u_metal": material.metal, "u_flat": material.flat}


def _gradient(sky: Sky) -> Array:
    return np.array([*to_linear([sky.ground, sky.horizon, sky.zenith]), sky.up])
