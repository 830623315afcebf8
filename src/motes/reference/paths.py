"""`shadows="bounce"`: path tracing with next-event estimation. Colours are linear, (N, 3).

A colour is an albedo, and `Scene.ambient` is the radiance of an even, white sky. A path has up to
`max_bounces` hits after its first, and there is no Russian roulette to end it sooner.
"""

import numpy as np

from motes.checks import Array
from motes.reference.shading import WhittedIntegrator, cosine_weighted, illumination, sky
from motes.reference.shapes import dot
from motes.reference.surfaces import Interactions
from motes.scene import model


class BounceIntegrator(WhittedIntegrator):
    """The lights are as in "soft". The light that diffuse rays bring replaces the ambient term."""

    def radiance(self, origins: Array, directions: Array) -> tuple[Array, Array]:
        hit, at = self._trace("camera_rays", origins, directions)
        light = np.zeros_like(origins)
        light[hit] = self._follow(at, bounce=0)
        return light, hit

    def _follow(self, at: Interactions, bounce: int) -> Array:
        """The light that leaves each hit along its ray, from one path that goes on from it."""
        scene, paths = self.world.scene, np.arange(len(at.point))
        total, throughput = np.zeros_like(at.point), np.ones_like(at.point)
        diffused = np.full((len(paths), 1), bounce > 0)
        while True:
            # Flat is a look, and not a way to pass light on: it could give more than it takes.
            at.flat &= ~diffused
            total[paths] += throughput * self._direct(at)
            if bounce == scene.max_bounces or len(paths) == 0:
                long = bounce >= model.LONG_PATH
                skylight = scene.ambient if long else self._skylight(at.point, at.normal)
                total[paths] += throughput * self._diffuse(at) * skylight
                return total

            mirrors, directions, weight = self._scatter(at)
            throughput, diffused, bounce = throughput * weight, diffused | ~mirrors, bounce + 1
            beyond = np.where(mirrors, sky(scene.surroundings, directions), scene.ambient)
            hit, at = self._trace("reflection_rays", at.point, directions)
            total[paths[~hit]] += (throughput * beyond)[~hit]
            paths, throughput, diffused = paths[hit], throughput[hit], diffused[hit]

    def _scatter(self, at: Interactions) -> tuple[Array, Array, Array]:
        """Choose the mirror or the diffuse lobe by their weights: which, its ray and its weight."""
        diffuse = self._diffuse(at)
        mirrored, scattered = (lobe.max(axis=1, keepdims=True) for lobe in (at.fresnel, diffuse))
        chance = mirrored / np.maximum(mirrored + scattered, 1e-300)
        mirrors = self.random.random(chance.shape) < chance
        return (
            mirrors,
            np.where(mirrors, at.mirrored, cosine_weighted(self.random, at.normal)),
            np.where(mirrors, at.fresnel, diffuse) / np.where(mirrors, chance, 1 - chance),
        )

    def _skylight(self, points: Array, normals: Array, planes: bool = True) -> Array:
        """What comes straight from the sky to a path's last hit, (N, 1)."""
        directions = cosine_weighted(self.random, normals)
        self.world.count("occlusion_rays", points, directions)
        passed = self.world.transmittance(points, directions, np.inf, planes=planes)
        return self.world.scene.ambient * passed[:, None]

    def _shade_on_floor(self, points: Array, normals: Array) -> Array:
        """The share of its light that the shapes take from the floor, less what they give back."""
        scene = self.world.scene
        bare = np.full_like(points, scene.ambient)
        if scene.max_bounces == 0:
            lost = bare - self._skylight(points, normals, planes=False)
        else:
            directions, lost = cosine_weighted(self.random, normals), np.zeros_like(points)
            hit, at = self._trace("reflection_rays", points, directions, planes=False)
            lost[hit] = scene.ambient - self._follow(at, bounce=1)
        for light in scene.lights:
            towards, distance, color = illumination(self.world, light, points)
            lit = dot(towards, normals) > 0
            passed = self._visibility(light, points[lit], towards[lit], distance[lit], planes=False)
            irradiance = (color * dot(towards, normals)[:, None])[lit]
            bare[lit] += irradiance
            lost[lit] += irradiance * (1 - passed[:, None])
        return np.asarray(np.divide(lost, bare, out=np.zeros_like(lost), where=bare > 0))
