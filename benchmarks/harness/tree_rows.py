"""The BVH against Embree's: tracing rays, and building."""

import platform
from collections.abc import Iterator
from dataclasses import replace

from harness.agreement import same_blocked, same_hits
from harness.plan import Plan
from harness.results import Result
from harness.worker import Worker
from harness.workload import (
    Cloud,
    bonds,
    boulder_discs,
    boulder_mesh,
    camera_rays,
    light_rays,
    neighbour_graph,
)

# Embree's ways to trace: the rays in a packet, and whether it is told that they are coherent.
_WAYS = {
    "single rays": (1, False),
    "packets of 8": (8, False),
    "packets of 16": (16, False),
    "coherent packets of 8": (8, True),
    "coherent packets of 16": (16, True),
}
_DISC_PRECISION = 1e-5  # motes rounds a disc's plane, so that discs in one plane tie
_MOTES_AVX2 = {
    "NUMBA_CPU_NAME": "haswell",
    "NUMBA_CPU_FEATURES": "+avx2,+fma,+bmi,+bmi2,+f16c,+lzcnt,+popcnt",
}
_EMBREE_AVX2 = {"EMBREE_OPTIONS": "max_isa=avx2"}


def rays(plan: Plan) -> Iterator[Result]:
    with Worker("motes") as motes, Worker("embree") as embree:
        for cloud in plan.clouds():
            yield from _rays(plan, cloud, motes, embree, 2.5)


def capsules(plan: Plan) -> Iterator[Result]:
    count = plan.points() // 4
    with Worker("motes") as motes, Worker("embree") as embree:
        for cloud in (bonds(count), neighbour_graph(count)):
            for result in _rays(plan, cloud, motes, embree, 1.5):
                yield replace(result, work=f"{result.work}, capsules")


def surfaces(plan: Plan) -> Iterator[Result]:
    with Worker("motes") as motes, Worker("embree") as embree:
        for cloud, target in (boulder_discs(plan.points()), 1.5), (boulder_mesh(plan.points()), 1):
            for result in _rays(plan, cloud, motes, embree, target):
                yield replace(result, work=f"{result.work}, {cloud.kind}")


def build(plan: Plan) -> Iterator[Result]:
    with Worker("motes") as motes, Worker("embree") as embree:
        for cloud in plan.clouds():
            yield _build(plan, cloud, motes, embree)


def avx2(plan: Plan) -> Iterator[Result]:
    """Both rows again on the first cloud, with both sides kept from AVX-512."""
    if platform.machine() != "x86_64":
        print("avx2: not an x86 processor, so there is nothing to measure.")
        return
    cloud = next(plan.clouds())
    with Worker("motes", _MOTES_AVX2) as motes, Worker("embree", _EMBREE_AVX2) as embree:
        for result in [*_rays(plan, cloud, motes, embree, 2), _build(plan, cloud, motes, embree)]:
            yield replace(result, work=f"{result.work}, AVX2")


def _rays(
    plan: Plan, cloud: Cloud, motes: Worker, embree: Worker, target: float
) -> Iterator[Result]:
    camera = camera_rays(plan.view())
    hits = embree.prepare("closest_hit", cloud, camera, plan.threads).output()
    for kind, batch in {"camera": camera, **light_rays(cloud, camera, *hits)}.items():
        job = ("closest_hit" if kind == "camera" else "any_hit", cloud, batch, plan.threads)
        ours = motes.prepare(*job)
        ways = {name: embree.prepare(*job, *way) for name, way in _WAYS.items()}
        times, best = replace(plan, budget=plan.budget / 4).time_against_best(ours, ways)
        outputs = ours.output(), ways[best].output()
        tie = _DISC_PRECISION if cloud.kind == "discs" else 0
        check = (
            same_hits(*outputs, cloud.radius, tie) if kind == "camera" else same_blocked(*outputs)
        )
        note = f"{len(batch.origins):,} rays; {best}"
        yield Result.race(f"{kind} rays", cloud.name, embree.title, times, target, check, note)


def _build(plan: Plan, cloud: Cloud, motes: Worker, embree: Worker) -> Result:
    probe = camera_rays(plan.view(320, 180))
    trials = [side.prepare("build", cloud, probe, plan.threads) for side in (motes, embree)]
    times = replace(plan, budget=plan.budget / 2).time(*trials)
    check = same_hits(*(trial.output() for trial in trials), cloud.radius)
    return Result.race("building the BVH", cloud.name, embree.title, times, 1.5, check)
