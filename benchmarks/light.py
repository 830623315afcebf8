"""The density grid's speed: python benchmarks/light.py [--points N] [--size W H] [--repeats R]

Rows that are compared are timed in turns, in one run, and each is the median of its turns.
"""

import argparse
import statistics
import time
from dataclasses import replace
from itertools import count

import numpy as np
from cloud import cloud

import motes
from motes.reference import density as oracle
from motes.renderers.density.lighting import light_spheres
from motes.renderers.gl.device import on_device
from motes.renderers.gl.film import GlFilm
from motes.renderers.gl.scene import GlScene
from motes.renderers.prepared import PreparedScene
from motes.renderers.sampling import Sampling
from motes.threads import thread_count

SUN = np.array([-500.0, 700, 500])
CAMERA = motes.Camera((0, 0, 3.5), up=(0, 1, 0), fov=30.75)
ORACLE_RAYS = 10_000  # it holds every sample of every ray in memory


def compare(title, calls, repeats):
    """Print a table of `calls`, with each one's speed as a multiple of the first's."""
    times = {name: [] for name in calls}
    for _ in range(1 + repeats):
        for name, call in calls.items():
            started = time.perf_counter()
            call()
            times[name].append(time.perf_counter() - started)
    medians = {name: statistics.median(turns[1:]) for name, turns in times.items()}
    first = next(iter(medians.values()))
    print(f"\n| {title} | ms | speed |\n|---|--:|--:|")
    for name, seconds in medians.items():
        print(f"| {name} | {1000 * seconds:,.1f} | {first / seconds:,.2f}x |", flush=True)


def against_the_oracle(grid, cells, points, repeats):
    probes, layout = points[:ORACLE_RAYS], cells.layout
    extinction, in_cells = cells.values.clip(0), (layout.to_cells(probes), layout.to_cells(SUN))
    calls = {
        "NumPy oracle": lambda: oracle.transmittance(
            extinction, *in_cells, 1.0, layout.largest_cross_section
        ),
        "kernel, one thread": lambda: grid.transmittance(probes, SUN, threads=1),
        "kernel, all threads": lambda: grid.transmittance(probes, SUN),
    }
    expected, passed, _ = (call() for call in calls.values())
    np.testing.assert_allclose(passed, expected, atol=0.01)
    compare(f"`transmittance` of {len(probes):,} points", calls, repeats)


def against_exact_rays(grid, points, radius, repeats):
    tree, towards = motes.SphereTree(points, radius), SUN / np.linalg.norm(SUN)
    origins = points + 1.001 * radius * towards
    calls = {
        "exact, `SphereTree.any_hit`": lambda: tree.any_hit(origins, towards),
        "`transmittance`": lambda: grid.transmittance(points, SUN),
        "binning the grid, which is done once": lambda: motes.DensityGrid.from_points(
            points, radius
        ),
    }
    compare("One shadow ray from every point", calls, repeats)


def relighting(scene, size, repeats, device=None):
    """Each call moves the light. The tree, the grid and what is on the card are kept."""
    grid, spheres, turns = PreparedScene(scene).grid(), scene.spheres, count()

    def moved():
        direction = SUN + np.array([next(turns), 0, 0])
        return replace(scene, lights=[replace(scene.lights[0], direction=direction)])

    light = {"CPU, with ambient light": lambda: light_spheres(grid, moved(), spheres)}
    redraw = {"CPU, the points in sight": lambda: motes.render(moved(), *size, "volume")}
    if device:
        uploaded = GlScene(device, PreparedScene(scene), shadows=True)
        film = GlFilm(uploaded, Sampling.checked(*size, "volume", 1, 0))

        def in_gl(draw):
            uploaded.relight(moved())
            if draw:
                film.draw_tile()
            device.context.finish()

        name = f"GL on {device.context.info['GL_RENDERER']}"
        light[f"{name}, ambient light kept"] = lambda: in_gl(draw=False)
        redraw[f"{name}, left on the card"] = lambda: in_gl(draw=True)
    compare("Relight every point under a wide light", light, repeats)
    compare("Relight and redraw at {} x {}, one sample".format(*size), redraw, repeats)
    return True


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--points", type=int, default=1_000_000)
    parser.add_argument("--size", type=int, nargs=2, default=(1920, 1080))
    parser.add_argument("--repeats", type=int, default=5)
    asked = parser.parse_args()

    points, _, radius = cloud(asked.points)
    light = motes.Light(direction=SUN, size=12)
    scene = motes.Scene(motes.Spheres(points, radius), CAMERA, lights=[light])
    grid = motes.DensityGrid.from_points(points, radius)
    print(f"{len(points):,} points, {thread_count(None)} threads, {grid!r}")
    against_the_oracle(grid, PreparedScene(scene).grid(), points, asked.repeats)
    against_exact_rays(grid, points, radius, asked.repeats)
    if not on_device(lambda device: relighting(scene, asked.size, asked.repeats, device)):
        relighting(scene, asked.size, asked.repeats)


if __name__ == "__main__":
    main()
