"""The light model: direct light, ambient light and mirrors. Colours are linear, shaped (N, 3)."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from motes.checks import Array
from motes.reference.rays import BruteForceScene
from motes.reference.shapes import dot, normalize, plane_distance
from motes.reference.surfaces import Interactions, interact
from motes.scene import Light, Sky, model
from motes.scene.balance import Balance
from motes.scene.color import to_linear


@dataclass
class WhittedIntegrator:
    """The integrator for "hard", "soft" or "off". Only "soft" has wide lights and occlusion."""

    world: BruteForceScene
    shadows: str
    random: np.random.Generator

    def radiance(self, origins: Array, directions: Array) -> tuple[Array, Array]:
        """The light that camera rays bring back from surfaces, and which of them hit one."""
        hit, at = self._trace("camera_rays", origins, directions)
        light = np.zeros_like(origins)
        light[hit] = self._outgoing(at, bounce=0)
        return light, hit

    def floor_shade(self, origins: Array, directions: Array) -> Array:
        """The share of the background that the floor's shadow takes from each camera ray."""
        floor, shade = self.world.scene.floor, np.zeros_like(origins)
        if floor is None or self.shadows == "off":
            return shade
        normal = normalize(np.array(floor.normal))
        distance = plane_distance(origins, directions, floor.point - self.world.middle, normal)
        seen = (distance < np.inf) & (directions @ normal < 0)
        points = origins[seen] + distance[seen, None] * directions[seen]
        shade[seen] = self._shade_on_floor(points, np.broadcast_to(normal, points.shape))
        return shade

    def _outgoing(self, at: Interactions, bounce: int, throughput: Array | float = 1) -> Array:
        """The light that leaves each hit along its ray. `throughput` of it reaches the camera."""
        scene, balance = self.world.scene, self._balance
        rim = np.where(at.flat, 1, 1 - balance.shading.rim * (1 - at.facing))
        occlusion = self._occlusion(at.point, at.normal, within=balance.contact_distance)
        brightest = at.albedo.max(axis=1, keepdims=True).clip(1e-9)
        bounced = model.BOUNCED_AMBIENT * at.albedo / np.sqrt(brightest)
        kept = model.AMBIENT_KEPT + balance.interreflection * (bounced - model.AMBIENT_KEPT)
        ambient = (
            balance.ambient * rim * (1 - (1 - kept) * balance.shading.occlusion_depth * occlusion)
        )
        light = self._direct(at) + self._diffuse(at) * ambient + at.diffuse * self._unshaded(at)

        throughput = throughput * at.fresnel
        rays = throughput.max(axis=1) >= model.MIN_THROUGHPUT
        if bounce < scene.max_bounces and rays.any():
            hit, onward = self._trace("reflection_rays", at.point[rays], at.mirrored[rays])
            arriving = sky(scene.surroundings, at.mirrored[rays])
            arriving[hit] = self._outgoing(onward, bounce + 1, throughput[rays][hit])
            light[rays] += at.fresnel[rays] * arriving
        return np.asarray(light)

    def _shade_on_floor(self, points: Array, normals: Array) -> Array:
        shade = model.FLOOR_OCCLUSION * self._occlusion(points, normals, planes=False)[:, 0]
        for light in self.world.scene.lights:
            towards, distance, color = illumination(self.world, light, points)
            lit = dot(towards, normals) > 0
            passed = self._visibility(light, points[lit], towards[lit], distance[lit], planes=False)
            share = color[lit] @ model.LUMINANCE / (self._light_power or 1)
            shade[lit] += model.FLOOR_SHADOW * (1 - passed) * share
        return np.repeat(shade[:, None], 3, axis=1)

    def _trace(
        self, kind: str, origins: Array, directions: Array, planes: bool = True
    ) -> tuple[Array, Interactions]:
        """Which rays hit a surface, and what those find there."""
        self.world.count(kind, origins, directions)
        distance, surface = self.world.closest_hit(origins, directions, self.random, planes)
        hit = surface >= 0
        return hit, interact(self.world, origins[hit], directions[hit], distance[hit], surface[hit])

    def _direct(self, at: Interactions) -> Array:
        """What each hit sends along its ray from the lights: Lambert's term and Phong's."""
        # A flat shape has no dark side, so it does not shadow itself.
        ignore = np.where(at.flat[:, 0] & (at.surface < self.world.first_plane), at.surface, -1)
        total = np.zeros_like(at.point)
        for light in self.world.scene.lights:
            towards, distance, color = illumination(self.world, light, at.point)
            cosine = np.where(at.flat, 1, dot(at.normal, towards)[:, None])
            lit = cosine[:, 0] > 0
            seen = self._visibility(light, at.point[lit], towards[lit], distance[lit], ignore[lit])
            highlight = dot(at.mirrored, towards).clip(0)[:, None] ** at.shininess
            unshadowed = color * (self._diffuse(at) * cosine + at.specular * highlight)
            passed = 1 - self._balance.shading.shadow_depth * (1 - seen)
            total[lit] += passed[:, None] * unshadowed[lit]
        return total * self._balance.light_gain

    def _diffuse(self, at: Interactions) -> Array:
        """In full light, a flat surface is exactly its colour."""
        full = self._balance.ambient + self._balance.light_gain * self._light_power
        return np.asarray(at.diffuse * (1 - self._unshaded(at)) / np.where(at.flat, full or 1, 1))

    def _unshaded(self, at: Interactions) -> Array:
        """The share (N, 1) of a surface's colour that shows whatever light falls on it."""
        return np.asarray(self._balance.shading.unshaded * at.albedo @ model.LUMINANCE)[:, None]

    @cached_property
    def _balance(self) -> Balance:
        return self.world.scene.balance(self.shadows)

    @property
    def _light_power(self) -> float:
        return float(sum(light.radiance @ model.LUMINANCE for light in self.world.scene.lights))

    def _visibility(
        self,
        light: Light,
        points: Array,
        towards: Array,
        distance: Array,
        ignore: Array | int = -1,
        planes: bool = True,
    ) -> Array:
        """Shadow rays: to the light's centre if hard, and else to anywhere on its disc."""
        if self.shadows == "off":
            return np.ones(len(points))
        if self.shadows != "hard":
            slope = light.size / distance if light.position else np.tan(np.radians(light.size))
            offset = towards + on_disc(self.random, towards) * np.reshape(slope, (-1, 1))
            towards, distance = normalize(offset), distance * np.sqrt(dot(offset, offset))
        self.world.count("shadow_rays", points, towards)
        return self.world.transmittance(points, towards, distance, ignore, planes)

    def _occlusion(
        self, points: Array, normals: Array, planes: bool = True, within: float = np.inf
    ) -> Array:
        """Ambient occlusion (N, 1), from one ray each."""
        if self.shadows != "soft":
            return np.zeros((len(points), 1))
        directions = cosine_weighted(self.random, normals)
        self.world.count("occlusion_rays", points, directions)
        t_max = min(self.world.scene.occlusion_distance, within)
        return 1 - self.world.transmittance(points, directions, t_max, planes=planes)[:, None]


def illumination(world: BruteForceScene, light: Light, points: Array) -> tuple[Array, Array, Array]:
    """The direction and distance to a light, and its colour on arrival."""
    if light.position is None:
        towards = np.broadcast_to(normalize(np.array(light.direction)), points.shape)
        return towards, np.full(len(points), np.inf), np.broadcast_to(light.radiance, points.shape)
    offset = light.position - world.middle - points
    distance = np.sqrt(dot(offset, offset))
    dimming = 1 + (distance[:, None] / (light.falloff or np.inf)) ** 2
    return normalize(offset), distance, light.radiance / dimming


def sky(gradient: Sky, directions: Array) -> Array:
    height = (directions @ np.array(gradient.up))[:, None]
    pole = np.where(height > 0, to_linear(gradient.zenith), to_linear(gradient.ground))
    towards_pole = 1 - (1 - np.abs(height)) ** 3
    return np.asarray((1 - towards_pole) * to_linear(gradient.horizon) + towards_pole * pole)


def on_disc(random: np.random.Generator, axes: Array) -> Array:
    """A uniformly random point on the unit disc across each axis."""
    across = normalize(np.cross(axes, random.normal(size=axes.shape)))
    return np.asarray(across * np.sqrt(random.random((len(axes), 1))))


def cosine_weighted(random: np.random.Generator, normals: Array) -> Array:
    """A direction about each normal, by Malley's method: lift a point on the disc."""
    disc = on_disc(random, normals)
    return np.asarray(disc + normals * np.sqrt(1 - dot(disc, disc))[:, None])
