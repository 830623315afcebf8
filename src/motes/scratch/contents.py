"""A scene as the starting values of the project's variables and lists."""

import math
from collections.abc import Sequence
from dataclasses import asdict, fields
from typing import Any

import numpy as np

from motes.checks import Array
from motes.scene import FINISHES, Material, Scene, model
from motes.scene.geometry import unit
from motes.scene.materials import as_material
from motes.scratch.language import Group, List, parts
from motes.scratch.program import state


class _Units:
    """The project's coordinates: the scene's own, unless those are very large, small or far off.

    The tracer steps a fixed distance off each surface, and a learner wants numbers near 1.
    """

    def __init__(self, scene: Scene) -> None:
        middle, size = scene.bulk
        self.origin = middle if np.abs(middle).max() > 10 * size else np.zeros(3)
        self.unit = 1.0 if 0.1 <= size <= 100 else 10.0 ** math.floor(math.log10(size))

    def length(self, lengths: Any) -> Array:
        return np.asarray(lengths, dtype=np.float64) / self.unit

    def point(self, points: Any) -> Array:
        return self.length(np.reshape(points, (-1, 3)) - self.origin)


def starting_values(
    scene: Scene, shadows: str, passes: Sequence[int], samples: int
) -> dict[str, Any]:
    """By the names that Scratch shows."""
    units = _Units(scene)
    values: dict[str, Any] = {}
    spheres, planes, lights, camera = scene.spheres, scene.planes, scene.lights, scene.camera
    plane_materials = [as_material("material", plane.material) for plane in planes]
    names = _material_names(spheres.materials + plane_materials)
    skies = scene.backdrop, scene.surroundings

    def fill(group: type[Group], **members: Any) -> None:
        for member, value in members.items():
            place = getattr(group, member)
            if isinstance(place, List):
                columns = np.reshape(value, (-1, len(place.names))).T.tolist()
                values.update(zip(place.names, columns, strict=True))
            else:
                variables = [part.fields["VARIABLE"] for part in parts(place)]
                values.update(zip(variables, np.ravel(value).tolist(), strict=True))

    fill(
        state.sphere,
        center=units.point(spheres.centers),
        radius=units.length(spheres.radii),
        color=_levels(spheres.colors),
        material=[names[material] for material in spheres.materials],
    )
    fill(
        state.plane,
        point=units.point([plane.point for plane in planes]),
        normal=[plane.normal for plane in planes],
        color=_levels([plane.color for plane in planes]),
        checker=_levels([plane.checker or plane.color for plane in planes]),
        checker_size=units.length([plane.checker_size for plane in planes]),
        material=[names[material] for material in plane_materials],
    )
    table = {key.name: [float(asdict(row)[key.name]) for row in names] for key in fields(Material)}
    fill(state.material, name=list(names.values()), **table)
    fill(
        state.light,
        kind=["distant" if light.direction else "point" for light in lights],
        position=[light.direction or units.point(light.position)[0] for light in lights],
        color=_levels([light.color for light in lights]),
        intensity=[light.intensity for light in lights],
        falloff=units.length([light.falloff or 0 for light in lights]),
    )
    fill(
        state.sky,
        horizon=_levels([sky.horizon for sky in skies]),
        zenith=_levels([sky.zenith for sky in skies]),
        ground=_levels([sky.ground for sky in skies]),
        up=[sky.up for sky in skies],
    )
    if floor := scene.floor:
        fill(state.floor, present=1, point=units.point(floor.point), normal=floor.normal)
        fill(state.floor, shadow=model.FLOOR_SHADOW * float(scene.floor_tint("hard")[0]))
    _, overhead, forward = camera.axes
    looks_along_up = np.linalg.norm(np.cross(forward, unit(camera.up))) < 1e-6
    fill(
        state.camera,
        position=units.point(camera.position),
        look_at=units.point(camera.look_at),
        up=overhead if looks_along_up else camera.up,
        spread=2 * camera.half_height(state.STAGE_WIDTH / state.STAGE_HEIGHT),
        projection=camera.projection,
    )
    fill(
        state.setting,
        ambient=scene.ambient,
        max_bounces=scene.max_bounces,
        tone_map=scene.tone_map,
        shadows=shadows,
        samples=samples,
        passes=passes,
    )
    return values


def _levels(colors: Any) -> Array:
    """From 0 to 255, without the noise that float32 leaves on whole numbers."""
    return (np.asarray(colors, dtype=np.float64) * 255).round(4)


def _material_names(used: list[Material]) -> dict[Material, str]:
    """Every finish, for a learner to try, and then the scene's own materials."""
    names = {material: name for name, material in FINISHES.items()}
    for material in used:
        names.setdefault(material, f"custom {len(names) - len(FINISHES) + 1}")
    return names
