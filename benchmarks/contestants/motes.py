"""motes, through its public names, but for rays at other shapes and for the denoiser's switch."""

import re
from dataclasses import replace
from functools import cache
from itertools import combinations, product
from pathlib import Path

import numpy as np
from harness import workload
from harness.worker import Timed, stopwatch
from harness.workload import Cloud, Rays, View

import motes

TITLE = "motes"

_STRIP, _CONVERGED = 24, 192  # rows and samples


def closest_hit(cloud: Cloud, rays: Rays, threads: int):
    tree = _tree(cloud)
    return lambda: tree.closest_hit(rays.origins, rays.directions, threads)


def any_hit(cloud: Cloud, rays: Rays, threads: int):
    tree = _tree(cloud)
    return lambda: tree.any_hit(*rays, threads)


def build(cloud: Cloud, probe: Rays, threads: int):
    def run():
        seconds, tree = stopwatch(lambda: motes.SphereTree(cloud.centers, cloud.radius, threads))
        return Timed(seconds, tree.closest_hit(probe.origins, probe.directions))

    return run


def picture(cloud: Cloud, view: View, shadows: str, samples: int | None, threads: int, seed=0):
    scene, size = _scene(cloud, view, shadows), (view.width, view.height)
    return lambda: motes.render(scene, *size, shadows, samples, seed, threads).rgba


def paths(
    cloud: Cloud, view: View, samples: int, threads: int, seed: int, degrees: float, denoise: bool
):
    from motes.renderers.cpu.session import CpuSession
    from motes.renderers.prepared import PreparedScene
    from motes.renderers.sampling import Sampling

    scene = _scene(cloud, view, "bounce")
    scene = replace(scene, lights=[replace(scene.lights[0], size=degrees)])
    settings = Sampling(view.width, view.height, "bounce", samples, seed)
    return lambda: CpuSession(PreparedScene(scene), settings, threads, denoise).finish().rgba


def first_frame(cloud: Cloud, view: View, shadows: str, samples: int | None, threads: int):
    scene, size = _scene(cloud, view, shadows), (view.width, view.height)
    return lambda: next(motes.render_progressive(scene, *size, shadows, samples, 0, threads)).rgba


def first_picture(cloud: Cloud, variant: str, view: View, threads: int):
    """Of new shapes: those of the cloud, those in their "box", or its capsules as "arrows"."""
    bare = replace(_scene(cloud, view, "soft"), spheres=None)

    def run():
        shapes = {"cones": _arrows(cloud)} if variant == "arrows" else _shapes(cloud)
        scene = replace(bare, **shapes, **{"segments": box} if variant == "box" else {})
        return motes.render(scene, view.width, view.height, "soft", None, 0, threads).rgba

    box = _box(cloud)
    return run


def showcase(scene_file: Path, view: View, threads: int):
    scene = motes.load_scene(scene_file)
    return lambda: motes.render(scene, view.width, view.height, "hard", 1, threads=threads).rgba


def figure(cloud: Cloud, view: View, threads: int, path: Path, options: dict | None = None):
    def run():
        plot = motes.scatter(cloud.centers, color=cloud.labels, **options or {})
        plot.save(path, view.width, view.height, threads=threads)

    return run


def figure_error(cloud: Cloud, view: View, threads: int, options: dict):
    """The default picture's middle rows, and the same rows converged from another seed."""

    def run():
        # Error depends on the colours and on what the rows cross, so every version gets the same.
        fixed = {"palette": "Paired", "camera": _scene(cloud, view, "soft").camera}
        plot = motes.scatter(cloud.centers, color=cloud.labels, **fixed, **options)
        scene, shadows = plot.scene, options.get("shadows", "soft")
        whole = motes.render(scene, view.width, view.height, shadows, None, 0, threads)
        half = np.tan(np.radians(scene.camera.fov) / 2)  # of a picture that is wider than high
        top, rows = (view.height - _STRIP) // 2, _STRIP
        fov = 2 * np.degrees(np.arctan(half * rows / view.height))
        scene = replace(scene, camera=replace(scene.camera, fov=fov))
        exact = motes.render(scene, view.width, rows, shadows, _CONVERGED, 1, threads)
        return whole.rgba[top : top + rows], exact.rgba, exact.index >= 0

    return run


def movie(cloud: Cloud, view: View, threads: int, path: Path, options: dict):
    def run():
        plot = motes.scatter(cloud.centers, color=cloud.labels)
        plot.save(path, view.width, view.height, threads=threads, **options)

    return run


def memory(points: int, view: View, threads: int, path: Path):
    """The most bytes that the default figure adds to this process, at any moment."""
    figure(workload.load_cloud("benchmark", 10_000), view, threads, path)()  # loads the code
    draw = figure(workload.load_cloud("benchmark", points), view, threads, path)

    def run():
        Path("/proc/self/clear_refs").write_text("5")  # forgets the peak from making the cloud
        before = _resident("VmRSS")
        draw()
        return _resident("VmHWM") - before

    return run


def _resident(kind: str) -> int:
    return 1024 * int(re.search(rf"{kind}:\s*(\d+)", Path("/proc/self/status").read_text())[1])


@cache
def _tree(cloud: Cloud):
    if cloud.kind == "spheres":
        return motes.SphereTree(cloud.centers, cloud.radius)
    from motes.renderers.cpu.queries import RayQueries
    from motes.renderers.prepared import PreparedScene

    prepared = PreparedScene(motes.Scene(None, motes.Camera((0, 0, 1)), **_shapes(cloud)))
    return RayQueries(prepared.space, prepared.bvh(None))


def _shapes(cloud: Cloud) -> dict:
    """As arguments of a scene."""
    centers, radius = cloud.centers, cloud.radius
    if cloud.kind == "capsules":
        return {"segments": motes.Segments(centers, cloud.ends, radius)}
    if cloud.kind == "discs":
        from motes.scene.rotations import facing  # here, so that earlier revisions load this file

        return {"ellipsoids": motes.Ellipsoids(centers, (radius, radius, 0), facing(cloud.normals))}
    if cloud.kind == "triangles":
        return {"triangles": motes.Triangles(centers, cloud.faces)}
    return {"spheres": motes.Spheres(centers, radius)}


def _arrows(cloud: Cloud):
    """A shaft and a head for each capsule. The head is twice as wide."""
    necks = cloud.centers + 0.65 * (cloud.ends - cloud.centers)
    radii = np.repeat([(1, 1), (2, 0)], len(necks), axis=0).T * cloud.radius
    return motes.Cones(np.vstack([cloud.centers, necks]), np.vstack([necks, cloud.ends]), *radii)


def _box(cloud: Cloud) -> motes.Segments:
    corners = product(*np.quantile(cloud.centers, (0.001, 0.999), axis=0).T)
    edges = [pair for pair in combinations(corners, 2) if np.not_equal(*pair).sum() == 1]
    return motes.Segments(*zip(*edges, strict=True), cloud.radius)


@cache
def _spheres(cloud: Cloud) -> motes.Spheres:
    """Scenes that share these share a tree, which the first run builds."""
    return motes.Spheres(cloud.centers, cloud.radius, cloud.colors, motes.Material())


def _scene(cloud: Cloud, view: View, shadows: str) -> motes.Scene:
    light = motes.Light(
        direction=workload.TOWARDS_LIGHT,
        intensity=workload.LIGHT_INTENSITY,
        size=workload.LIGHT_DEGREES,
    )
    return motes.Scene(
        _spheres(cloud),
        motes.Camera(view.position, view.look_at, view.up, view.fov),
        lights=[light],
        background="black",
        ambient=workload.AMBIENT if shadows != "hard" else 0,
        max_bounces=workload.BOUNCES,
        tone_map="clamp",
    )
