"""Compile every kernel, by drawing small scenes in every way, and save the portable code.

Usage: python precompile.py [FOLDER]. Without a folder it only fills the user's cache.
An installed motes has no other variants, so the tests fail if they meet one that is left out.
"""

import sys
import zlib
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np
from downgrade import downgraded

import motes
from motes.data.cloud import Cloud
from motes.data.sampling import hashed_places
from motes.data.sources.rims import Rim
from motes.kernels.jit import KERNELS
from motes.kernels.loader import cache
from motes.kernels.neighbours import nearest_distances
from motes.plot.marks.surfel_fit import Surfels, spacing_among
from motes.readers import load
from motes.renderers.bvh import sort_records
from motes.renderers.cpu.renderer import CpuRenderer
from motes.renderers.tour import Tour
from motes.scene.settings import RenderOptions
from motes.threads import thread_count

POINTS = np.random.default_rng(0).random((40, 3))
MOST_PROCESSES = 4  # each takes about half a gigabyte


def draw(shadows: str, general: bool) -> None:
    floor = motes.Floor((0, 0, 0), (0, 0, 1))
    scene = motes.Scene(motes.Spheres(POINTS, 0.1), motes.Camera((3, 3, 3)), floor=floor)
    if general:
        # One variant serves every kind. Only the kernels that read their arrays come in several.
        segments = motes.Segments(POINTS[1:], POINTS[:-1].astype(np.float32), 0.1)
        scene = replace(scene, segments=segments, triangles=motes.Triangles(POINTS, (0, 1, 2)))
    motes.render(scene, 8, 8, shadows, 2)
    if shadows == "soft":
        CpuRenderer(RenderOptions(), tour=Tour([scene.camera])).render(scene, 8, 8, shadows)


def query() -> None:
    nearest_distances(POINTS, POINTS, 1)
    Surfels.fit(POINTS, np.zeros(3), 1.0)
    spacing_among(POINTS, POINTS, np.zeros(3), 1.0)
    sort_records(np.zeros(4 * 2**17, np.float32), 2**17, 1)
    for dtype, order in product((np.float32, np.float64), "CF"):
        points = np.array(POINTS, dtype, order=order)
        tree = motes.SphereTree(points, 0.1)
        tree.closest_hit(points, points)
        tree.any_hit(points, points)
        hashed_places(points, len(points))
        Rim.of(Cloud.of(load(points), ("0", "1", "2")), np.eye(3))
        grid = motes.DensityGrid.from_points(points, 0.1)
        grid.transmittance(points, (3, 3, 3))
        grid.first_hit((3, 3, 3), -points)


JOBS = [(draw, "bounce", True), *product([draw], ("soft", "volume"), (True, False)), (query,)]


def compile_job(job: tuple) -> dict[str, bytes]:
    job[0](*job[1:])
    files = {}
    for kernel, signature in ((k, each) for k in KERNELS for each in k.variants):
        bitcode, text = kernel.file_names(signature)
        files[bitcode] = code = kernel.portable_code(signature)
        files[text] = zlib.compress(downgraded(code).encode()) if sys.argv[1:] else b""
    return files


if __name__ == "__main__":
    with ProcessPoolExecutor(min(thread_count(None), MOST_PROCESSES)) as pool:
        files = {name: code for job in pool.map(compile_job, JOBS) for name, code in job.items()}
    for folder, name in product(sys.argv[1:], files):
        Path(folder).mkdir(parents=True, exist_ok=True)
        Path(folder, name).write_bytes(cache.sealed(name, files[name]))
