"""Whole pictures against the other renderers'."""

import itertools
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import asdict, replace
from pathlib import Path
from statistics import median

import numpy as np
from imageio_ffmpeg import get_ffmpeg_exe, read_frames
from PIL import Image

import motes
from harness.agreement import Check, noise, same_colors, same_light, same_outline
from harness.install import BENCHMARKS, ENVIRONMENT, PROJECT
from harness.plan import Plan
from harness.results import Result
from harness.timing import Command
from harness.worker import Trial, Worker
from harness.workload import LIGHT_DEGREES, Cloud, View, load_cloud, real_file
from motes.scene.materials import FINISHES

FRAMES = 60
_PEER_SAMPLES = 16
_CONVERGED_SAMPLES = 256
_NOISE_WINDOW = 0.25  # of the picture's side: converging all of it would take a peer minutes


def hard(plan: Plan) -> Iterator[Result]:
    with Worker("motes") as us, _mitsubas() as variants:
        for cloud in plan.clouds():
            job = "picture", cloud, plan.view(), 4, plan.threads
            ours = us.prepare("picture", cloud, plan.view(), "hard", 4, plan.threads)
            ways = {name: worker.prepare(*job) for name, worker in variants.items()}
            times, best = plan.time_against_best(ours, ways)
            check = same_light(*_keep(plan, f"hard-{cloud.name}", (ours, ways[best])))
            work = "hard shadows, 4 samples"
            yield Result.race(work, cloud.name, variants[best].title, times, 6, check, best)


def mitsuba_paths(plan: Plan) -> Iterator[Result]:
    with Worker("motes") as us, _mitsubas() as variants:
        for cloud in plan.clouds():
            yield from _paths(plan, cloud, us, variants, 0, same_light)


def fresnel_paths(plan: Plan) -> Iterator[Result]:
    with Worker("motes") as us, Worker("fresnel") as them:
        for cloud in plan.clouds():
            yield from _paths(plan, cloud, us, {"": them}, LIGHT_DEGREES, same_colors)


def figure(plan: Plan) -> Iterator[Result]:
    """Against matplotlib, at the default size. The smallest cloud is a part of the embedding."""
    targets, clouds = {"small": 1, "embedding": 2, "scan": 5, "benchmark": 10}, list(plan.clouds())
    if "embedding" in plan.cloud_names:
        clouds.append(replace(load_cloud("embedding", 2000), name="small"))
    view = plan.view(1600, 1200)
    with Worker("motes") as us, Worker("matplotlib") as them:
        for cloud in clouds:
            yield _figure(plan, cloud, view, us, them, targets[cloud.name])
            if cloud.name == "embedding":
                yield _figure_error(cloud, view)


def animation(plan: Plan) -> Iterator[Result]:
    """A turntable against matplotlib's, of 50,000 points. More would take that minutes."""
    name = "embedding" if "embedding" in plan.cloud_names else "benchmark"
    cloud, view = load_cloud(name, plan.points() // 20), plan.view()
    ours, theirs = (plan.folder / f"animation-{side}.mp4" for side in ("motes", "matplotlib"))
    with Worker("motes") as us, Worker("matplotlib") as them:
        us.prepare(
            "movie", cloud, plan.view(400, 300), plan.threads, ours, {"frames": FRAMES}
        ).time()
        trials = (
            us.prepare("movie", cloud, view, plan.threads, ours, {"frames": FRAMES}),
            them.prepare(
                "turntable", *_as_motes_draws(cloud, view), theirs, FRAMES, get_ffmpeg_exe()
            ),
        )
        times = [[trial.time()] for trial in trials]
        check = same_outline(_first_frame(ours), _first_frame(theirs))
        note = f"{len(cloud.centers):,} points; {view.width} x {view.height}"
        yield Result.race(
            f"turntable, {FRAMES} frames to MP4", name, them.title, times, 1, check, note
        )


def ovito(plan: Plan) -> Iterator[Result]:
    settings = {
        "OVITO_THREAD_COUNT": str(plan.threads),
        "QT_VULKAN_LIB": str(ENVIRONMENT / "lib" / "libvulkan.so.1"),
        "VK_DRIVER_FILES": str(next(ENVIRONMENT.glob("share/vulkan/icd.d/*.json"))),
        "PYTHONWARNINGS": "ignore:Did you accidentally install",  # OVITO, about pip under conda
    }
    with Worker("motes") as us, Worker("ovito", settings) as them:
        for cloud in plan.clouds():
            yield _figure(plan, cloud, plan.view(), us, them, 20)


def showcase(plan: Plan) -> Iterator[Result]:
    job = "showcase", PROJECT / "examples" / "spheres.toml", plan.view(1920, 1080), plan.threads
    finishes = {
        name: asdict(finish) for name, finish in (FINISHES | {"": motes.Material()}).items()
    }
    with Worker("motes") as us, Worker("povray") as them:
        trials = us.prepare(*job), them.prepare(*job, finishes, plan.folder)
        times = plan.time(*trials)
        check = same_colors(*_keep(plan, "showcase", trials))
        yield Result.race("showcase, 1080p, 1 sample", "six spheres", them.title, times, 5, check)


def cli(plan: Plan) -> Iterator[Result]:
    if "embedding" not in plan.cloud_names:
        print("cli: left out, because it reads the embedding.")
        return
    table, (width, height) = real_file("embedding"), plan.view(1600, 1200)[:2]
    ours, theirs = plan.folder / "cli-motes.png", plan.folder / "cli-script.png"
    render = render_command(plan, ours)
    script = "-P", BENCHMARKS / "contestants" / "pandas_script.py", table, theirs, width, height
    with tempfile.TemporaryDirectory() as folder:  # both start from bytecode, as pip leaves them
        settings = {"PYTHONPYCACHEPREFIX": folder, "PYTHONDONTWRITEBYTECODE": ""}
        commands = [
            Command(name, (sys.executable, *words), settings)
            for name, words in (("motes", render), ("script", script))
        ]
        for command in commands:
            command.time()
        times = replace(plan, budget=4 * plan.budget).time(*commands)
    check = same_outline(_read(ours), _read(theirs))
    yield Result.race(
        "whole command, CSV to PNG", "embedding", "pandas + matplotlib", times, 1, check
    )


def render_command(plan: Plan, picture: Path) -> tuple[object, ...]:
    """Python's arguments that draw the embedding's CSV."""
    (width, height), table = plan.view(1600, 1200)[:2], real_file("embedding")
    options = "--color", "Unnamed: 0", "--width", width, "--height", height
    return "-m", "motes", "render", table, "-o", picture, *options, "--threads", plan.threads


@contextmanager
def _mitsubas() -> Iterator[dict[str, Worker]]:
    llvm = {"DRJIT_LIBLLVM_PATH": str(next(ENVIRONMENT.glob("lib/libLLVM.so.*")))}
    with (
        Worker("mitsuba", {"MITSUBA_VARIANT": "scalar_rgb"}) as scalar,
        Worker("mitsuba", {"MITSUBA_VARIANT": "llvm_ad_rgb", **llvm}) as wide,
    ):
        yield {"scalar_rgb": scalar, "llvm_ad_rgb": wide}


def _paths(
    plan: Plan,
    cloud: Cloud,
    us: Worker,
    variants: dict[str, Worker],
    degrees: float,
    agree: Callable[[np.ndarray, np.ndarray], Check],
) -> Iterator[Result]:
    """A peer's path tracer, against the fewest samples of motes that have no more error."""
    window, (*_, them) = plan.view().window(_NOISE_WINDOW), variants.values()

    def ours(view: View, samples: int, denoise: bool, seed: int = 0) -> Trial:
        return us.prepare("paths", cloud, view, samples, plan.threads, seed, degrees, denoise)

    def theirs(worker: Worker, view: View, samples: int, seed: int = 0) -> Trial:
        return worker.prepare("paths", cloud, view, samples, plan.threads, seed)

    exact = (
        ours(window, 2 * _CONVERGED_SAMPLES, False, 1),
        theirs(them, window, _CONVERGED_SAMPLES, 1),
    )
    converged = _keep(plan, f"paths-{them.name}-{cloud.name}", exact)
    # What noise is left in the peer's converged picture must not count against it.
    leftover = np.sqrt(1 + _PEER_SAMPLES / _CONVERGED_SAMPLES)
    allowed = noise(theirs(them, window, _PEER_SAMPLES).output(), converged[1]) / leftover

    def fewest(denoise: bool) -> tuple[int, float]:
        pictures = (ours(window, samples, denoise).output() for samples in itertools.count(1))
        errors = enumerate((noise(picture, converged[0]) for picture in pictures), 1)
        return next((samples, error) for samples, error in errors if error <= allowed)

    matched = {denoise: fewest(denoise) for denoise in (True, False)}
    times = plan.time(
        *(ours(plan.view(), samples, denoise) for denoise, (samples, _) in matched.items()),
        *(theirs(worker, plan.view(), _PEER_SAMPLES) for worker in variants.values()),
    )
    their_times, best = min(zip(times[2:], variants, strict=True), key=lambda way: median(way[0]))
    check = agree(*converged)
    for our_times, (denoise, (samples, error)) in zip(times, matched.items(), strict=False):
        work = "path tracing, no more error" + ", denoiser off" * (not denoise)
        notes = f"samples {samples} / {_PEER_SAMPLES}", f"error {error:.1f} / {allowed:.1f}"
        note = "; ".join(filter(None, [*notes, check.finding, best]))
        yield Result.race(work, cloud.name, them.title, [our_times, their_times], 10, check, note)


def _figure(
    plan: Plan, cloud: Cloud, view: View, us: Worker, them: Worker, target: float
) -> Result:
    ours, theirs = (plan.folder / f"figure-{cloud.name}-{w.name}.png" for w in (us, them))
    times = plan.time(
        us.prepare("figure", cloud, view, plan.threads, ours),
        them.prepare("figure", *_as_motes_draws(cloud, view), theirs),
    )
    check, note = same_outline(_read(ours), _read(theirs)), f"{view.width} x {view.height}"
    work = "default figure, arrays to PNG"
    return Result.race(work, cloud.name, them.title, times, target, check, note)


def _figure_error(cloud: Cloud, view: View) -> Result:
    plot = motes.scatter(cloud.centers, color=cloud.labels)
    default = plot.render(view.width, view.height)
    converged = plot.render(view.width, view.height, samples=2 * _CONVERGED_SAMPLES, seed=1)
    error = (default.rgba[..., :3] - converged.rgba[..., :3].astype(float))[converged.index >= 0]
    rms = float(np.sqrt(np.mean(error**2)))
    return Result("error of the default figure", cloud.name, rms, 4.5, " levels", at_most=True)


def _as_motes_draws(cloud: Cloud, view: View) -> tuple[Cloud, View]:
    """The radius and the camera that the default figure chooses, for the peers to copy."""
    scene = motes.scatter(cloud.centers, color=cloud.labels).scene
    camera = {name: getattr(scene.camera, name) for name in ("position", "look_at", "up", "fov")}
    return replace(cloud, radius=float(scene.spheres.radii[0])), view._replace(**camera)


def _keep(plan: Plan, name: str, trials: tuple[Trial, ...]) -> list[np.ndarray]:
    """The trials' pictures, which are also saved to be looked at."""
    pictures = [trial.output() for trial in trials]
    for trial, picture in zip(trials, pictures, strict=True):
        Image.fromarray(picture).save(plan.folder / f"{name}-{trial.name}.png")
    return pictures


def _read(path: Path) -> np.ndarray:
    return np.asarray(Image.open(path).convert("RGB"))


def _first_frame(movie: Path) -> np.ndarray:
    with closing(read_frames(str(movie))) as frames:
        width, height = next(frames)["size"]
        return np.frombuffer(next(frames), np.uint8).reshape(height, width, 3)
