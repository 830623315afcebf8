"""The light model: `motes.reference.shading` with hard shadows, one ray at a time."""

from motes.scene import model
from motes.scratch.language import Color, dot, gray, length, numbers
from motes.scratch.program.rays import find_any
from motes.scratch.program.state import (
    FAR,
    beam,
    floor,
    hit,
    known,
    light,
    linear,
    material,
    pixel,
    ray,
    setting,
    surface,
    unit,
)
from motes.scratch.program.surfaces import move_to_hit

LUMINANCE = Color(*model.LUMINANCE)


def shade_hit(number: int, finish: int) -> None:
    """Add the light that leaves the surface where the ray hit it."""
    move_to_hit()
    surface.highlight = gray(0)
    # A flat sphere has no dark side, so it does not shadow itself.
    if material.flat[finish] == 1:
        ray.ignores = number
        ambient = setting.ambient
    else:
        # Ambient light dims towards the outline, so that a sphere in shadow still looks round.
        ambient = setting.ambient * (1 - model.AMBIENT_RIM * (1 - surface.facing))
    surface.irradiance = gray(ambient)
    for lamp in numbers(light.kind):
        add_light(lamp, finish)
    # In full light, a flat surface is exactly its colour.
    if material.flat[finish] == 1 and setting.ambient + linear.brightness > 0:
        surface.irradiance /= setting.ambient + linear.brightness
    # A metal tints what it mirrors.
    if material.metal[finish] == 1:
        reflect(finish, material.reflectance[finish], surface.color)
    else:
        reflect(finish, material.reflectance[finish], gray(1))


def add_light(number: int, finish: int) -> None:
    """A surface gets most light when it faces the lamp, and none if something is in between."""
    aim_at_light(number)
    cosine = dot(surface.normal, ray.direction)
    if material.flat[finish] == 1:
        cosine = 1
    if cosine <= 0:
        return
    if setting.shadows == "hard":
        find_any(beam.reach, known.planes_can_block[number])
        if hit.surface > 0:
            return
    surface.irradiance += cosine * beam.color
    if material.specular[finish] > 0:
        # Phong's highlight: how nearly the mirrored ray points at the lamp, to a high power.
        alignment = dot(surface.mirrored, ray.direction)
        if alignment > 0:
            shine = material.specular[finish] * alignment ** material.shininess[finish]
            surface.highlight += shine * beam.color


def aim_at_light(number: int) -> None:
    """Point the ray at a lamp. The beam is the light that arrives from it."""
    beam.color = linear.light[number]
    if light.kind[number] == "distant":
        ray.direction = light.position[number]
        size = length(ray.direction)
        beam.reach = FAR
    else:
        ray.direction = light.position[number] - ray.origin
        size = length(ray.direction)
        beam.reach = size
        if light.falloff[number] > 0:
            beam.color /= 1 + (size / light.falloff[number]) ** 2
    ray.direction /= size


def reflect(finish: int, reflectance: float, tint: Color) -> None:
    """Share the ray between the surface's own colour and what it mirrors."""
    grazing = 0.0
    # Schlick's Fresnel term: anything shiny is a perfect mirror when seen edge-on.
    if reflectance > 0:
        grazing = 1 - surface.facing
        grazing = grazing**5
    matte = material.diffuse[finish] * (1 - reflectance) * (1 - grazing)
    own = matte * surface.color * surface.irradiance + tint * surface.highlight
    pixel.light += ray.throughput * own
    ray.throughput *= reflectance * (1 - grazing) * tint + grazing


def shade_floor() -> None:
    """A data plot stands on an unseen floor. The background darkens where that is in shadow."""
    descent = dot(ray.direction, unit.floor_normal)
    gap = dot(floor.point - ray.origin, unit.floor_normal)
    if descent < 0 and gap < 0:
        ray.origin += gap / descent * ray.direction
        ray.ignores = 0
        for lamp in numbers(light.kind):
            aim_at_light(lamp)
            if dot(ray.direction, unit.floor_normal) > 0:
                find_any(beam.reach, 0)
                if hit.surface > 0 and linear.brightness > 0:
                    lost = dot(beam.color, LUMINANCE) / linear.brightness
                    pixel.floor_shade += floor.shadow * lost
