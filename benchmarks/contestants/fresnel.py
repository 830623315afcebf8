"""fresnel's path tracer, under a wide light and an even sky."""

import math
from functools import cache

import fresnel
import numpy as np
from harness import workload
from harness.workload import Cloud, View

TITLE = f"fresnel {fresnel.version.version}"


def paths(cloud: Cloud, view: View, samples: int, threads: int, seed: int = 0):
    scene = _scene(cloud, threads)
    tracer = fresnel.tracer.Path(scene.device, view.width, view.height)
    camera = fresnel.camera.Perspective(
        view.position, view.look_at, view.up, focal_length=1, height=2 * view.half_height
    )

    def run():
        scene.camera, tracer.seed = camera, seed
        return np.array(tracer.sample(scene, samples, light_samples=1)[:])

    return run


@cache
def _scene(cloud: Cloud, threads: int) -> fresnel.Scene:
    # Lights are in the camera's space, which in the benchmark view is the world's.
    key = (
        workload.TOWARDS_LIGHT,
        [workload.LIGHT_INTENSITY] * 3,
        math.radians(workload.LIGHT_DEGREES),
    )
    sky = (0, 1, 0), [workload.AMBIENT] * 3, math.pi
    lights = [fresnel.light.Light(*light) for light in (key, sky)]
    scene = fresnel.Scene(fresnel.Device("cpu", threads), lights=lights)
    scene.background_alpha = 1
    fresnel.geometry.Sphere(
        scene,
        position=cloud.centers,
        radius=cloud.radius,
        color=workload.to_linear(cloud.colors),
        material=fresnel.material.Material(primitive_color_mix=1, roughness=1, specular=0),
    )
    scene.camera = fresnel.camera.Orthographic((0, 0, 1), (0, 0, 0), (0, 1, 0), 1)
    fresnel.preview(scene, 8, 8)  # builds the tree
    return scene
