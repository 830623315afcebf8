"""Deciding what a scene becomes in Scratch, and writing it."""

from dataclasses import replace

import numpy as np

from motes import checks, limits, reference
from motes.errors import MotesError, notice
from motes.images import IMAGE_SUFFIXES
from motes.output import PathLike, check_writable, replacing
from motes.scene import Scene, Shapes, model
from motes.scratch import archive
from motes.scratch.compiler import compile_scripts
from motes.scratch.contents import starting_values
from motes.scratch.layout import arrange
from motes.scratch.program import COLUMNS
from motes.scratch.program.state import STAGE_HEIGHT, STAGE_WIDTH, hud

_PASSES = (24, 12, 6, 3)
_BLOCKS = (1, 2, 3, 4, 6, 8, 12, 24)

# What the Scratch VM takes on a laptop, roughly.
_SECONDS_PER_RAY = 60e-6
_SECONDS_PER_SPHERE_TEST = 4e-6
_UNCULLED_SHARE = 0.5
_PATIENCE = 60  # seconds


def save_project(
    scene: Scene,
    path: PathLike,
    *,
    shadows: str = "hard",
    block: int = 3,
    samples: int = 1,
    thumbnail: PathLike | None = None,
) -> None:
    """Write a Scratch 3 project that ray traces `scene` itself.

    `block` is the size of the last pass's dots on the 480 x 360 stage, and `samples` the number
    of camera rays for each. `thumbnail` is a path for the reference's picture of the finished
    stage. Whatever Scratch cannot draw is named in a notice.
    """
    checks.instance("scene", scene, Scene)
    shadows = checks.choice("shadows", shadows, model.SHADOW_MODES)
    block = checks.whole("block", block, 1, _PASSES[0])
    if block not in _BLOCKS:
        raise checks.refuse("block", "one of " + ", ".join(map(str, _BLOCKS)), block)
    samples = checks.whole("samples", samples, 1, limits.MAX_SCRATCH_SAMPLES)
    target = check_writable(path)
    if thumbnail is not None:
        picture = check_writable(thumbnail)
        checks.choice("The thumbnail's suffix", picture.suffix.lower(), IMAGE_SUFFIXES)
        if picture.resolve() == target.resolve():
            raise MotesError("The thumbnail needs a path of its own.")
    width, height = STAGE_WIDTH // block, STAGE_HEIGHT // block
    _check_time(scene, width * height * samples, shadows)

    if shadows not in ("hard", "off"):
        notice(f"Scratch cannot draw {shadows} shadows, so the project has hard shadows.")
        shadows = "hard"
    scene = _within_scratch(scene)
    if specks := _count_specks(scene, width, height):
        notice(
            f"{specks} of {len(scene.spheres)} spheres are narrower than one of Scratch's dots, "
            "and may not show. Give them a larger radius, or choose a smaller block."
        )

    passes = [size for size in _PASSES if size > block and size % block == 0] + [block]
    scripts = compile_scripts([function for column in COLUMNS for function in column])
    project = archive.project(
        arrange([[scripts[function] for function in column] for column in COLUMNS]),
        starting_values(scene, shadows, passes, samples),
        shown=[name.replace("_", " ") for name in hud.__annotations__],
    )
    with replacing(path) as draft:
        archive.write(project, draft)
        if thumbnail is not None:
            reference.render(scene, width, height, shadows, samples).save(thumbnail)


def _within_scratch(scene: Scene) -> Scene:
    """The scene less what the project cannot draw, with a notice for each such thing."""
    if scene.transparent:
        notice("Scratch's stage cannot be transparent, so the project's background is white.")
        scene = replace(scene, background=(1, 1, 1))
    if others := [
        f"{len(each):,} {each.name()}" for each in scene.shapes if each is not scene.spheres
    ]:
        notice(f"Scratch draws only spheres, so {' and '.join(others)} are left out.")
        scene = scene.with_shapes(Shapes(scene.spheres))
    if not (spheres := scene.spheres).opaque:
        notice("Scratch has no opacity, so every sphere that can be seen at all is opaque.")
        spheres = spheres.take(np.flatnonzero(spheres.opacity))
        opaque = np.broadcast_to(np.float32(1), len(spheres))
        scene = replace(scene, spheres=spheres.changed(opacity=opaque))
    if scene.shadow_depth is not None:
        notice("Scratch's shadows are of full depth, and darken the colours that lie in them.")
        scene = replace(scene, shadow_depth=None)
    if scene.camera.aperture:
        notice("Scratch's camera has no aperture, so the whole picture is sharp.")
        scene = replace(scene, camera=replace(scene.camera, aperture=0))
    return scene


def _check_time(scene: Scene, camera_rays: int, shadows: str) -> None:
    spheres = len(scene.spheres)
    rays = camera_rays * (1 + (shadows != "off") * len(scene.lights))
    seconds = rays * (_SECONDS_PER_RAY + _UNCULLED_SHARE * spheres * _SECONDS_PER_SPHERE_TEST)
    if spheres > limits.MAX_SCRATCH_SPHERES:
        raise MotesError(
            f"A Scratch project takes at most {limits.MAX_SCRATCH_SPHERES} spheres, since its rays "
            f"test them one by one. These {spheres:,} would take about {_duration(seconds)} to "
            "draw. Export a sample of them."
        )
    if seconds > _PATIENCE:
        notice(f"Scratch will take about {_duration(seconds)} to finish this picture.")


def _count_specks(scene: Scene, *size: int) -> int:
    """How many spheres are under a pixel wide, in a picture of this size."""
    camera, spheres = scene.camera, scene.spheres
    tops = spheres.centers + spheres.radii[:, None] * camera.axes[1]
    radii = camera.project(spheres.centers, *size)[:, 1] - camera.project(tops, *size)[:, 1]
    return int((radii < 0.5).sum())


def _duration(seconds: float) -> str:
    for name, size in {"days": 86_400, "hours": 3_600, "minutes": 60}.items():
        if seconds >= 1.5 * size:
            return f"{seconds / size:,.0f} {name}"
    return f"{max(seconds, 2):.0f} seconds"
