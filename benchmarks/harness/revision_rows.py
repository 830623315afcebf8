"""This checkout against an earlier revision of motes, to find what a change has slowed."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import replace

from harness.agreement import Check
from harness.install import PEERS, PROJECT
from harness.plan import Plan
from harness.results import Result
from harness.timing import Command
from harness.worker import Worker
from harness.workload import camera_rays, light_rays

_TARGET = 0.97
_UNCHECKED = Check(True, "")  # the tests say whether the pictures are right

CACHE_NAMES = "MOTES_CACHE_DIR", "NUMBA_CACHE_DIR"  # older revisions read the second


def checked_out(revision: str) -> dict[str, str]:
    """The environment that runs a revision. Its source and its kernels are kept under .peers/."""
    commit = subprocess.check_output(["git", "rev-parse", revision], cwd=PROJECT, text=True).strip()
    folder = PEERS / "revisions" / commit
    if not (folder / "src").exists():
        folder.mkdir(parents=True, exist_ok=True)
        files = subprocess.check_output(["git", "archive", commit, "src"], cwd=PROJECT)
        subprocess.run(["tar", "-x", "-C", folder], input=files, check=True)
    return {"PYTHONPATH": str(folder / "src")} | dict.fromkeys(CACHE_NAMES, str(folder / "cache"))


def against(revision: str, plan: Plan) -> Iterator[Result]:
    with tempfile.TemporaryDirectory() as folder:
        sources = PROJECT / "src", checked_out(revision)["PYTHONPATH"]
        now, then = (
            {"PYTHONPATH": str(source)} | dict.fromkeys(CACHE_NAMES, f"{folder}/cache{number}")
            for number, source in enumerate(sources)
        )
        table, picture = PROJECT / "examples" / "digits.csv", plan.folder / "revision.png"
        words = sys.executable, "-m", "motes", "render", table, "-o", picture
        times = [[Command("motes", words, settings).time()] for settings in (now, then)]
        yield Result.race("first command, from source", "digits", revision, times, 0.95, _UNCHECKED)

        with Worker("motes", now) as ours, Worker("motes", then) as theirs:
            for work, name, job in _jobs(plan, ours):
                brief = replace(plan, budget=plan.budget / 2)
                times = brief.time(ours.prepare(*job), theirs.prepare(*job))
                yield Result.race(work, name, revision, times, _TARGET, _UNCHECKED)


def _jobs(plan: Plan, motes: Worker) -> Iterator[tuple[str, str, tuple]]:
    view, threads, camera = plan.view(), plan.threads, camera_rays(plan.view())
    for cloud in plan.clouds():
        hits = motes.prepare("closest_hit", cloud, camera, threads).output()
        yield "camera rays", cloud.name, ("closest_hit", cloud, camera, threads)
        for kind, rays in light_rays(cloud, camera, *hits).items():
            yield f"{kind} rays", cloud.name, ("any_hit", cloud, rays, threads)
        probe = camera_rays(plan.view(16, 16))
        yield "building the BVH", cloud.name, ("build", cloud, probe, threads)
        for shadows in ("hard", "soft"):
            yield f"{shadows} shadows", cloud.name, ("picture", cloud, view, shadows, 4, threads)
        yield "default figure", cloud.name, ("figure", cloud, view, threads, plan.folder / "a.png")
    scene = PROJECT / "examples" / "spheres.toml"
    yield "showcase", "six spheres", ("showcase", scene, plan.view(1920, 1080), threads)
