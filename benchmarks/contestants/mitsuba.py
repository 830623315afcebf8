"""Mitsuba 3: `ellipsoids`, in the variant that MITSUBA_VARIANT names.

Lengths are in radii. In the cloud's own units, Mitsuba 3.9 misplaces hits by dozens of radii.
"""

import math
import os

import drjit
import mitsuba as mi
import numpy as np
from harness.worker import Timed, stopwatch
from harness.workload import (
    AMBIENT,
    BOUNCES,
    LIGHT_INTENSITY,
    TOWARDS_LIGHT,
    Cloud,
    View,
    to_linear,
)

mi.set_variant(os.environ["MITSUBA_VARIANT"])

TITLE = f"Mitsuba {mi.__version__}"


def picture(cloud: Cloud, view: View, samples: int, threads: int):
    # One shadow ray a hit, and no ray that could not find a distant light anyway.
    integrator = {"type": "direct", "emitter_samples": 1, "bsdf_samples": 0}
    return _render(cloud, view, samples, threads, 0, {"integrator": integrator})


def paths(cloud: Cloud, view: View, samples: int, threads: int, seed: int = 0):
    integrator = {"type": "path", "max_depth": BOUNCES + 2, "hide_emitters": True}
    sky = {"type": "constant", "radiance": {"type": "rgb", "value": AMBIENT}}
    return _render(cloud, view, samples, threads, seed, {"integrator": integrator, "sky": sky})


def _render(cloud: Cloud, view: View, samples: int, threads: int, seed: int, parts: dict):
    drjit.set_thread_count(threads)
    # An ellipsoid cannot carry a colour of its own, so each label is a shape.
    shapes = {f"label{n}": _shape(cloud, cloud.labels == n) for n in np.unique(cloud.labels)}
    film = {"type": "hdrfilm", "width": view.width, "height": view.height}
    eye, target = (np.array([view.position, view.look_at]) / cloud.radius).tolist()
    camera = {
        "type": "perspective",
        "fov": view.fov,
        "fov_axis": "y",
        "to_world": mi.ScalarTransform4f().look_at(eye, target, view.up),
        "film": film | {"rfilter": {"type": "box"}},
    }
    light = {
        "type": "directional",
        "direction": (-TOWARDS_LIGHT).tolist(),
        "irradiance": {"type": "rgb", "value": math.pi * LIGHT_INTENSITY},
    }
    scene = mi.load_dict({"type": "scene", "camera": camera, "light": light, **shapes, **parts})

    def run():
        seconds, image = stopwatch(lambda: np.array(mi.render(scene, spp=samples, seed=seed)))
        return Timed(seconds, np.array(mi.util.convert_to_bitmap(image)))

    return run


def _shape(cloud: Cloud, chosen: np.ndarray) -> dict:
    count, color = chosen.sum(), to_linear(cloud.colors[chosen.argmax()]).tolist()
    return {
        "type": "ellipsoids",
        "centers": mi.TensorXf(cloud.centers[chosen] / np.float32(cloud.radius)),
        "scales": mi.TensorXf(np.ones((count, 3), np.float32)),
        "quaternions": mi.TensorXf(np.tile(np.float32([0, 0, 0, 1]), (count, 1))),
        "extent": 1.0,
        "bsdf": {"type": "diffuse", "reflectance": {"type": "rgb", "value": color}},
    }
