"""What reusing light has gained over the release that reused none, and at what error."""

import sys
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path
from statistics import median

import imageio_ffmpeg
import numpy as np
from PIL import Image

from harness.agreement import Check, MovieError, same_outline
from harness.picture_rows import FRAMES, render_command
from harness.plan import Plan
from harness.results import Result
from harness.revision_rows import checked_out
from harness.timing import Command
from harness.worker import Worker
from harness.workload import Cloud, load_cloud

RELEASE = "3de28d1"
PEER = f"motes {RELEASE}"

# Each work's arguments, and how many times as fast it should be.
_STILLS = {
    "default figure, arrays to PNG": ({}, 1.5),
    "opacity=0.2": ({"opacity": 0.2}, 2),
    'shadows="bounce"': ({"shadows": "bounce"}, 3),
}
_MOVIES = {"turntable": ("turntable", 2.5), "light sweep": ("light", 3)}
# An error is itself measured from samples, to about this share.
_UNCERTAINTY = 0.02
# A converged movie would take an hour. So its error is that of a few frames, and its flicker and
# smear are those of a smaller one, of fewer points.
_JUDGED_FRAMES, _TRIAL_SHRINK, _TRIAL_FRAMES, _CONVERGED = 2, 7, 36, 192


def gains(plan: Plan) -> Iterator[Result]:
    then = checked_out(RELEASE)
    with Worker("motes") as now, Worker("motes", then) as before:
        for cloud in plan.clouds():
            yield from _stills(plan, cloud, (now, before))
        if "embedding" in plan.cloud_names:
            yield _command(plan, then)
            yield from _serial_shares(plan, load_cloud("embedding", plan.points()), (now, before))
        for cloud in plan.clouds():
            yield from _movies(plan, cloud, (now, before))


def _stills(plan: Plan, cloud: Cloud, sides: tuple[Worker, Worker]) -> Iterator[Result]:
    view, path = plan.view(1600, 1200), plan.folder / "gain.png"
    for work, (options, target) in _STILLS.items():
        errors = []
        for side in sides:  # which also warms it up
            job = side.prepare("figure_error", cloud, view, plan.threads, options)
            picture, converged, covered = job.output()
            error = (picture[..., :3] - converged[..., :3].astype(float))[covered]
            errors.append(float(np.sqrt(np.mean(error**2))))
        trials = [
            side.prepare("figure", cloud, view, plan.threads, path, options) for side in sides
        ]
        times = replace(plan, budget=2 * plan.budget).time(*trials)
        note = "error {:.2f} / {:.2f}".format(*errors)
        yield Result.race(work, cloud.name, PEER, times, target, _no_worse(note, errors), note)


def _movies(plan: Plan, cloud: Cloud, sides: tuple[Worker, Worker]) -> Iterator[Result]:
    for work, (motion, target) in _MOVIES.items():
        ours, theirs = (_movie_error(plan, cloud, side, motion) for side in sides)
        times, errors = [], []
        for side, name in zip(sides, ("now", "before"), strict=True):
            path = plan.folder / f"{motion}-{cloud.name}-{name}.mp4"
            job, options = (cloud, plan.view(), plan.threads), {"frames": FRAMES, "motion": motion}
            times.append([side.prepare("movie", *job, path, options).time()])
            converged = _converged(side, job, options | {"frames": _JUDGED_FRAMES})
            errors.append(MovieError.of(_decoded(path, FRAMES // _JUDGED_FRAMES), converged).error)
        note = (
            f"error {errors[0]:.2f} / {errors[1]:.2f}; "
            f"flicker {ours.flicker:.2f} / {theirs.flicker:.2f}; "
            f"smear {abs(ours.smear):.1%} / {abs(theirs.smear):.1%}"
        )
        smears = abs(ours.smear), max(abs(theirs.smear), 0.005)
        check = _no_worse(note, errors, (ours.flicker, theirs.flicker), smears)
        work = f"{work}, {FRAMES} frames to MP4"
        yield Result.race(work, cloud.name, PEER, times, target, check, note)


def _movie_error(plan: Plan, cloud: Cloud, side: Worker, motion: str) -> MovieError:
    every = max(len(cloud.centers) // max(plan.points() // _TRIAL_SHRINK**2, 2000), 1)
    fewer = replace(cloud, centers=cloud.centers[::every], labels=cloud.labels[::every])
    job, path = (
        (fewer, replace(plan, shrink=_TRIAL_SHRINK).view(), plan.threads),
        plan.folder / "trial.mp4",
    )
    options = {"frames": _TRIAL_FRAMES, "motion": motion}
    side.prepare("movie", *job, path, options).time()
    converged = _converged(side, job, options)
    return MovieError.of(_decoded(path)[:, : converged.shape[1], : converged.shape[2]], converged)


def _converged(side: Worker, job: tuple, options: dict) -> np.ndarray:
    with tempfile.TemporaryDirectory() as folder:
        exact = options | {"samples": _CONVERGED, "seed": 1}
        side.prepare("movie", *job, Path(folder, "%02d.png"), exact).time()
        return np.array([_read(path) for path in sorted(Path(folder).iterdir())])


def _decoded(path: Path, every: int = 1) -> np.ndarray:
    frames = imageio_ffmpeg.read_frames(
        path, output_params=["-sws_flags", "accurate_rnd+full_chroma_int"]
    )
    size = next(frames)["size"]
    return np.array([Image.frombytes("RGB", size, each) for each in islice(frames, 0, None, every)])


def _command(plan: Plan, then: dict[str, str]) -> Result:
    pictures = [plan.folder / f"command-{side}.png" for side in ("now", "before")]
    with tempfile.TemporaryDirectory() as folder:  # both start from bytecode, as pip leaves them
        settings = {"PYTHONPYCACHEPREFIX": folder, "PYTHONDONTWRITEBYTECODE": ""}
        commands = [
            Command("motes", (sys.executable, *render_command(plan, picture)), settings | more)
            for picture, more in zip(pictures, ({}, then), strict=True)
        ]
        times = replace(plan, budget=4 * plan.budget).time(*commands)
    check = same_outline(*map(_read, pictures))
    return Result.race("whole command, CSV to PNG", "embedding", PEER, times, 1.4, check)


def _serial_shares(plan: Plan, cloud: Cloud, sides: tuple[Worker, Worker]) -> Iterator[Result]:
    """By Amdahl's law, from the default figure's times on one thread and on two."""
    job = "figure", cloud, plan.view(1600, 1200)
    for side, name in zip(sides, ("", f", {RELEASE}"), strict=True):
        one, two = plan.time(*(side.prepare(*job, n, plan.folder / "gain.png") for n in (1, 2)))
        share, work = 2 * median(two) / median(one) - 1, f"serial share, 50,000 points{name}"
        yield Result(work, cloud.name, 100 * share, 8, "%", at_most=True, ours=one, theirs=two)


def _no_worse(finding: str, *pairs: tuple[float, float] | list[float]) -> Check:
    return Check(all(ours <= theirs * (1 + _UNCERTAINTY) for ours, theirs in pairs), finding)


def _read(path: Path) -> np.ndarray:
    return np.asarray(Image.open(path).convert("RGB"))
