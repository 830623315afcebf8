"""The GPU's tracer against the CPU's: python benchmarks/gpu.py [--quick]

It runs on any machine that has motes with its `gpu` extra. First the GPU's pictures are checked
against the reference renderer. Then both tracers draw the benchmark cloud in turns, with its BVH
built and on the device, and each time is the median of its turns. It fails if any check does.
"""

import argparse
import statistics
import sys
import time
import warnings
from dataclasses import replace
from pathlib import Path

import numpy as np
from cloud import cloud

import motes
from motes.renderers.choice import choose_renderer
from motes.renderers.gpu.device import GpuUnavailable
from motes.renderers.gpu.renderer import KEEPER
from motes.scene.color import to_linear, to_srgb
from motes.scene.settings import RenderOptions
from motes.threads import thread_count

sys.path.append(str(Path(__file__).parent.parent / "tests"))
import scenes

CAMERA = motes.Camera((0, 0, 3.5), up=(0, 1, 0), fov=30.75)
LIGHT = motes.Light(direction=(-0.5, 0.7, 0.5), size=22.5)
QUICK = {"points": 20_000, "size": (96, 54), "samples": 2, "repeats": 1}


def render(scene, width, height, shadows="hard", samples=1, seed=0, backend="gpu", threads=None):
    renderer = choose_renderer(RenderOptions(samples, seed, threads, backend))
    return renderer.render(scene, width, height, shadows)


def hits_and_hard_shadows(seed):
    scene = scenes.with_kinds(scenes.with_segments(scenes.random_scene(seed, 20), seed, 8), seed)
    scenes.assert_same_rays(render(scene, 110, 82), motes.reference.render(scene, 110, 82))


def convergence(shadows):
    scene = scenes.with_opacity(replace(scenes.random_scene(3, 6), max_bounces=1), 3)
    scenes.assert_converges(scene, shadows, render, 128)


def furnace(sky):
    points = np.random.default_rng(0).uniform(-0.7, 0.7, (300, 3))
    spheres = motes.Spheres(points, 0.12, "white", motes.Material())
    settings = {"ambient": sky, "max_bounces": 64, "tone_map": "clamp"}
    scene = motes.Scene(spheres, CAMERA, (), [], to_srgb(np.full(3, sky)), **settings)
    light = to_linear(render(scene, 32, 24, "bounce", 8).rgba[..., :3] / 255)
    np.testing.assert_allclose(light, sky, rtol=0.02)


CHECKS = {
    "hits and hard shadows of every kind of shape match the reference": (
        hits_and_hard_shadows,
        [1, 2, 3],
    ),
    "soft and bounced light converge to the reference": (convergence, ["soft", "bounce"]),
    "white spheres vanish under an even sky": (furnace, [0.5]),
}


def failed_checks(quick):
    for name, (check, cases) in CHECKS.items():
        try:
            for case in cases[:1] if quick else cases:
                check(case)
        except AssertionError:
            print(f"FAILED: {name}", flush=True)
            yield name
        else:
            print(f"passed: {name}", flush=True)


def race(scene, shadows, asked):
    """Print a row, and return whether the two pictures agree."""
    times, frames = {"gpu": [], "cpu": []}, {}
    for backend in times:
        render(scene, 8, 8, shadows, backend=backend)  # builds, compiles and uploads
    for _ in range(asked.repeats):
        for backend, turns in times.items():
            started = time.perf_counter()
            settings = shadows, asked.samples, 0, backend, asked.threads
            frames[backend] = render(scene, *asked.size, *settings)
            turns.append(time.perf_counter() - started)
    gpu, cpu = map(statistics.median, times.values())
    hits = (frames["gpu"].index == frames["cpu"].index).mean()
    ours, theirs = (to_linear(each.rgba[..., :3] / 255).mean() for each in frames.values())
    agree = hits >= 0.999 and abs(ours / theirs - 1) < 0.02
    cells = f"{gpu:.3g} s | {cpu:.3g} s | {cpu / gpu:.3g}x | {hits:.2%} | {ours / theirs - 1:+.2%}"
    print(f"| `{shadows}` | {cells} |{'' if agree else ' FAILED'}", flush=True)
    return agree


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--points", type=int, default=1_000_000)
    parser.add_argument("--size", type=int, nargs=2, default=(1280, 720))
    parser.add_argument("--samples", type=int, help="default: 16, or 1 on a software driver")
    parser.add_argument("--repeats", type=int, help="default: 5, or 1 on a software driver")
    parser.add_argument("--threads", type=int, default=2, help="of the CPU's tracer")
    parser.add_argument("--quick", action="store_true", help="a small run, to try it")
    asked = parser.parse_args()
    warnings.filterwarnings("error", "Using the CPU", motes.MotesWarning)
    try:
        device = KEEPER.device()
    except GpuUnavailable as reason:
        return f"The GPU cannot be used: {reason}"
    asked.samples = asked.samples or (1 if device.is_software else 16)
    asked.repeats = asked.repeats or (1 if device.is_software else 5)
    vars(asked).update(QUICK if asked.quick else {})
    name = device.name + ", a software driver that runs on the CPU" * device.is_software
    print(f"Adapter: {name}")
    failed = list(failed_checks(asked.quick))

    points, labels, radius = cloud(asked.points)
    colors = np.random.default_rng(0).uniform(0.2, 1, (labels.max() + 1, 3))[labels]
    scene = motes.Scene(motes.Spheres(points, radius, colors), CAMERA, (), [LIGHT], "black")
    print("\n{:,} points, {} x {}, samples: {}\n".format(len(points), *asked.size, asked.samples))
    adapter, threads = (
        "Software driver" if device.is_software else "GPU",
        thread_count(asked.threads),
    )
    print(
        f"| Shadows | {adapter} | CPU, {threads} threads | Speed | Same hits | Light differs by |"
    )
    print("|---|--:|--:|--:|--:|--:|")
    failed += [mode for mode in ("hard", "soft", "bounce") if not race(scene, mode, asked)]
    return f"Failed: {'; '.join(failed)}" if failed else 0


if __name__ == "__main__":
    sys.exit(main())
