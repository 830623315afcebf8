"""What a ray finds where it hits. Colours here are linear."""

from dataclasses import astuple, dataclass

import numpy as np

from motes.checks import Array
from motes.reference.rays import BruteForceScene
from motes.reference.shapes import dot, normalize
from motes.scene import model
from motes.scene.color import to_linear
from motes.scene.geometry import tangents
from motes.scene.materials import as_material


@dataclass
class Interactions:
    """Surface interactions, a row for each hit. Vectors and colours are (N, 3), the rest (N, 1)."""

    surface: Array  # (N,), numbered as in `BruteForceScene`
    point: Array  # just off the surface, so that rays from it do not hit it again
    normal: Array  # on the side that the ray came from
    facing: Array  # the cosine between the normal and the way back along the ray
    mirrored: Array  # the direction of the ray's reflection
    albedo: Array
    diffuse: Array  # the share of the irradiance that is scattered
    specular: Array  # the highlight's colour
    shininess: Array
    fresnel: Array  # the share that is mirrored
    flat: Array


def interact(
    world: BruteForceScene, origins: Array, directions: Array, distance: Array, surface: Array
) -> Interactions:
    """The interactions of rays that each hit `surface` at `distance`."""
    points = origins + distance[:, None] * directions
    normals, albedo = _on_planes(world, points, distance, surface)
    smooth, lift = np.full_like(points, np.nan), np.zeros_like(points)
    for kind, first in world.kinds:
        on = (surface >= first) & (surface < first + len(kind.shapes))
        found = kind.surface(surface[on] - first, points[on], directions[on])
        normals[on], albedo[on], lift[on] = found.normal, to_linear(found.color), found.lift
        smooth[on] = np.nan if found.smooth is None else found.smooth
    normals *= np.where(dot(normals, directions) > 0, -1, 1)[:, None]
    magnitude = world.size + np.abs(points).max(axis=1) + 1e-4 * distance
    points = points + normals * 1e-10 * magnitude[:, None] + lift
    normals = np.where(np.isnan(smooth), normals, smooth)
    facing = -dot(normals, directions)[:, None]

    diffuse, specular, shininess, reflectance, metal, flat = _materials(world)[surface].T[..., None]
    tint = np.where(metal, albedo, 1)
    grazing = (reflectance > 0) * (1 - facing) ** 5  # Schlick
    return Interactions(
        surface=surface,
        point=points,
        normal=normals,
        facing=facing,
        mirrored=normalize(directions + 2 * facing * normals),
        albedo=albedo,
        diffuse=(1 - reflectance) * (1 - grazing) * diffuse * albedo,
        specular=specular * tint,
        shininess=shininess,
        fresnel=reflectance * tint + (1 - reflectance * tint) * grazing,
        flat=flat > 0,
    )


def _on_planes(
    world: BruteForceScene, points: Array, distance: Array, surface: Array
) -> tuple[Array, Array]:
    """The normals and the albedos of the hits on planes. The other rows are 0."""
    normals, albedo = np.zeros_like(points), np.zeros_like(points)
    for number, plane in enumerate(world.scene.planes):
        on = surface == world.first_plane + number
        anchor, normal = world.planes[number]
        across = (points[on] - anchor) @ np.array(tangents(normal)).T
        squares = np.floor(across / plane.checker_size).sum(axis=1)
        contrast = 1 / (1 + (distance[on] / (model.CHECKER_FADE * plane.checker_size)) ** 4)
        odd = (0.5 + (squares % 2 - 0.5) * contrast)[:, None]
        colors = to_linear([plane.color, plane.checker or plane.color])
        normals[on], albedo[on] = normal, (1 - odd) * colors[0] + odd * colors[1]
    return normals, albedo


def _materials(world: BruteForceScene) -> Array:
    """The fields of each surface's material, (surfaces, 6)."""
    scene = world.scene
    materials = [material for each in scene.shapes for material in each.materials]
    materials += [as_material("material", plane.material) for plane in scene.planes]
    return np.array([astuple(material) for material in materials], dtype=float).reshape(-1, 6)
