"""motes against itself, on the benchmark cloud: latency, scaling, memory and compile time."""

import compileall
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from statistics import median

from harness.install import PROJECT
from harness.plan import Plan
from harness.results import Result
from harness.timing import Command
from harness.worker import Worker
from harness.workload import (
    bonds,
    boulder_discs,
    camera_rays,
    load_cloud,
    neighbour_pairs,
    write_salt,
)

_SAMPLES = 8
_MODES = {
    "soft": "",
    "volume": "--shadows volume",
    "bounce": "--shadows bounce",
    "opacity and a lens": "--opacity 0.5 --aperture 0.02",
}


def progressive(plan: Plan) -> Iterator[Result]:
    job = load_cloud("benchmark", plan.points()), plan.view(), "soft", None, plan.threads
    with Worker("motes") as motes:
        times = plan.time(motes.prepare("first_frame", *job), motes.prepare("picture", *job))
    yield _ratio("first frame / whole render", times, 2, unit="%")


def threads(plan: Plan) -> Iterator[Result]:
    job = "picture", load_cloud("benchmark", plan.points()), plan.view(), "soft", _SAMPLES
    with Worker("motes") as motes:
        times = plan.time(motes.prepare(*job, 1), motes.prepare(*job, 2))
    yield _ratio("frame, one thread / two", times, 1.8, at_most=False)


def scaling(plan: Plan) -> Iterator[Result]:
    clouds = [load_cloud("benchmark", plan.points(millions)) for millions in (10, 1)]
    jobs = {
        "build": ("build", (camera_rays(plan.view(16, 16)),), 13),
        "frame": ("picture", (plan.view(), "soft", _SAMPLES), 2.5),
    }
    with Worker("motes") as motes:
        for name, (work, arguments, target) in jobs.items():
            times = plan.time(*(motes.prepare(work, c, *arguments, plan.threads) for c in clouds))
            yield _ratio(f"{name}, 10M points / 1M", times, target)


def memory(plan: Plan) -> Iterator[Result]:
    points = plan.points(50)
    job = points, plan.view(), plan.threads, plan.folder / "memory.png"
    with Worker("motes") as motes:
        peak = motes.prepare("memory", *job).output()
    work = "memory a point, 50M points"
    yield Result(work, "benchmark", peak / points, 64, unit=" bytes", at_most=True)


def edges(plan: Plan) -> Iterator[Result]:
    points, nodes = (load_cloud("benchmark", plan.points() // share) for share in (1, 5))
    job = plan.view(1600, 1200), plan.threads, plan.folder / "edges.png"
    with Worker("motes") as motes:
        plain = motes.prepare("figure", points, *job)
        graph = motes.prepare("figure", nodes, *job, {"edges": neighbour_pairs(nodes.centers)})
        times = plan.time(plain, graph)
    yield _ratio("figure, 1M edges / 1M points", times[::-1], 3)


def shapes(plan: Plan) -> Iterator[Result]:
    """A first soft picture of other shapes, over that of their like. Building the BVH counts."""
    cloud, lines = load_cloud("benchmark", plan.points()), bonds(plan.points() // 10)
    discs = boulder_discs(plan.points())
    pairs = {
        "a cloud in its box / alone": ((cloud, "box"), cloud, 1.05),
        "100,000 arrows / capsules": ((lines, "arrows"), lines, 2),
        "1M discs / spheres": ((discs, ""), replace(discs, normals=None), 2),
    }
    with Worker("motes") as motes:
        for work, (first, plain, target) in pairs.items():
            job = plan.view(1600, 1200), plan.threads
            trials = (motes.prepare("first_picture", *each, *job) for each in (first, (plain, "")))
            times = replace(plan, budget=3 * plan.budget).time(*trials)
            yield _ratio(f"picture, {work}", times, target)
    yield from _disc_figure(plan)


def supercell(plan: Plan) -> Iterator[Result]:
    """The whole command for a salt with bonds: by `repeat`, and from a file of the same atoms."""
    side, picture = round((plan.points() / 8) ** (1 / 3)), plan.folder / "supercell.png"
    view, trials = plan.view(1600, 1200), []
    for cells, flags in (1, ("--repeat", side)), (side, ()):
        file = write_salt(plan.folder / f"salt-{cells}.xyz", cells)
        flags += "--bonds", "--width", view.width, "--height", view.height, "-o", picture
        trials.append(Command("motes", (sys.executable, "-m", "motes", "render", file, *flags)))
    yield _ratio("command, a supercell of 1M atoms / their file", plan.time(*trials), 2)


def _disc_figure(plan: Plan) -> Iterator[Result]:
    """The whole figure, with the normals and the radii that it must find for itself."""
    scan = replace(boulder_discs(plan.points()), normals=None)
    job = plan.view(1600, 1200), plan.threads, plan.folder / "discs.png"
    with Worker("motes") as motes:
        trials = (motes.prepare("figure", scan, *job, {"shape": s}) for s in ("disc", "sphere"))
        yield _ratio("figure, 1M discs / 1M spheres", plan.time(*trials), 2)


def cold(plan: Plan) -> Iterator[Result]:
    """What an empty cache adds to a command, for motes as a wheel installs it."""
    table, picture = PROJECT / "examples" / "digits.csv", plan.folder / "cold.png"
    command = sys.executable, "-m", "motes", "render", table, "-o", picture, "--width", 200
    with tempfile.TemporaryDirectory() as folder:
        build = sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder
        subprocess.run(build, cwd=PROJECT, check=True, capture_output=True)
        shutil.unpack_archive(next(Path(folder).glob("*.whl")), folder, "zip")
        compileall.compile_dir(folder, quiet=1)
        for mode, flags in _MODES.items():
            settings = {"PYTHONPATH": folder, "MOTES_CACHE_DIR": f"{folder}/{mode}"}
            trial = Command("motes", (*command, "--height", 150, *flags.split()), settings)
            first, second = trial.time(), trial.time()
            times = {"ours": [first], "theirs": [second]}
            work = f"first command less the second, {mode}"
            yield Result(work, "digits", first - second, 5, " s", at_most=True, **times)


def _ratio(
    work: str, times: list[list[float]], target: float, unit: str = "x", at_most: bool = True
) -> Result:
    first, second = times
    value = median(first) / median(second) * (100 if unit == "%" else 1)
    return Result(work, "benchmark", value, target, unit, at_most, ours=first, theirs=second)
