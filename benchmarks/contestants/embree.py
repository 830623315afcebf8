"""Embree 4, through embree.cpp. EMBREE_OPTIONS adds to the device's configuration."""

import ctypes
import os
from ctypes import c_bool, c_float, c_long, c_void_p
from functools import cache

import numpy as np
from harness.install import EMBREE_DRIVER
from harness.worker import Timed, stopwatch
from harness.workload import Cloud, Rays

_driver = ctypes.CDLL(str(EMBREE_DRIVER))
_driver.rtcNewDevice.restype = _driver.build_scene.restype = c_void_p

Scene = tuple[c_void_p, int]  # with its place in _KINDS
_KINDS = ("spheres", "capsules", "discs", "triangles")

TITLE = f"Embree {_driver.version() // 10000}.{_driver.version() // 100 % 100}"


def closest_hit(cloud: Cloud, rays: Rays, threads: int, width: int = 1, coherent: bool = False):
    scene = _scene(cloud, threads)
    return lambda: _closest(scene, rays, threads, width, coherent)


def any_hit(cloud: Cloud, rays: Rays, threads: int, width: int, coherent: bool):
    scene = _scene(cloud, threads)

    def run():
        blocked = np.empty(len(rays.origins), bool)
        _trace(scene, rays, threads, width, coherent, None, None, blocked.ctypes)
        return blocked

    return run


def build(cloud: Cloud, probe: Rays, threads: int):
    def run():
        seconds, scene = stopwatch(lambda: _build(cloud, threads))
        result = Timed(seconds, _closest(scene, probe, threads, 1, False))
        _driver.rtcReleaseScene(scene[0])
        return result

    _spheres(cloud), _device(threads)
    return run


@cache
def _device(threads: int) -> c_void_p:
    # Left alone, Embree avoids 512-bit instructions on some processors.
    options = f"threads={threads},frequency_level=simd512,{os.environ.get('EMBREE_OPTIONS', '')}"
    return c_void_p(_driver.rtcNewDevice(options.encode()))


@cache
def _spheres(cloud: Cloud) -> np.ndarray:
    tips = cloud.centers if cloud.ends is None else np.hstack([cloud.centers, cloud.ends])
    return np.insert(tips.reshape(-1, 3), 3, cloud.radius, axis=1)


@cache
def _more(cloud: Cloud) -> np.ndarray:
    if cloud.normals is not None:
        return np.insert(cloud.normals, 3, 0, axis=1)
    return np.empty((0, 3), np.uint32) if cloud.faces is None else cloud.faces.astype(np.uint32)


def _build(cloud: Cloud, threads: int) -> Scene:
    kind, spheres, more = _KINDS.index(cloud.kind), _spheres(cloud), _more(cloud)
    arrays = spheres.ctypes, c_long(len(spheres)), more.ctypes, c_long(len(more))
    return c_void_p(_driver.build_scene(_device(threads), kind, *arrays)), kind


_scene = cache(_build)


def _closest(scene: Scene, rays: Rays, threads: int, width: int, coherent: bool):
    distance, index = (np.empty(len(rays.origins), kind) for kind in (np.float32, np.int32))
    _trace(scene, rays, threads, width, coherent, distance.ctypes, index.ctypes, None)
    return distance, index


def _trace(scene: Scene, rays: Rays, threads: int, width: int, coherent: bool, *outputs) -> None:
    given = rays.origins.ctypes, rays.directions.ctypes, c_long(len(rays.origins))
    way = width, c_bool(coherent), threads
    _driver.trace_rays(*scene, *given, c_float(rays.reach), *way, *outputs)
