"""What each frame of a movie shows."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import repeat
from pathlib import Path

import numpy as np

from motes.cluster.whole import Whole
from motes.errors import MotesError, notice
from motes.movie.plan import FRAMES, Plan
from motes.movie.steps import Steps, steps_of_column, steps_of_file
from motes.movie.turning import Axis, camera_for_turning
from motes.plot.cloud import Cloud
from motes.plot.plot import Plot
from motes.plot.style import Style
from motes.readers import is_trajectory
from motes.renderers.prepared import Domain
from motes.scene import Camera, Light, Scene, Spheres


@dataclass(frozen=True, eq=False)
class Subject:
    """What a figure knows."""

    scene: Scene
    plot: Plot | None
    source: Path | None
    whole: Whole | None
    light_follows_camera: bool

    @property
    def cloud(self) -> Cloud:
        assert self.plot is not None
        if self.whole:
            return self.whole.digest
        return Cloud(self.plot.dataset, self.scene.spheres.centers, self.scene.spheres.rows)


@dataclass(frozen=True, eq=False)
class Shot:
    """How a frame differs from the movie's scene. It has `spheres` only where they move."""

    camera: Camera
    lights: tuple[Light, ...]
    spheres: Spheres | None

    def of(self, scene: Scene) -> Scene:
        spheres = scene.spheres if self.spheres is None else self.spheres
        return replace(scene, camera=self.camera, lights=self.lights, spheres=spheres)


@dataclass(frozen=True, eq=False)
class Script:
    """Moving points share one `layout` of the density grid, or its shadows would flicker."""

    scene: Scene
    style: Style | None
    domain: Domain | None
    count: int
    shots: Iterator[Shot]

    @classmethod
    def write(cls, subject: Subject, plan: Plan) -> "Script":
        scene, style = subject.scene, subject.plot.style if subject.plot else None
        if "light" in plan.motions and not scene.lights:
            raise MotesError("The scene has no light to sweep.")
        if plan.motion_is_default:
            _mention_steps(subject)
        # A camera that the user has placed is never moved back.
        fitted = style is not None and scene.camera == style.framing.camera
        count, layout = plan.frames or FRAMES, None
        spheres: Iterator[Spheres | None] = repeat(None, count)
        steps = _steps(subject, plan) if "trajectory" in plan.motions else None
        if steps:
            count, style, layout = (
                plan.frames or steps.count,
                steps.setting.style,
                steps.setting.domain,
            )
            spheres, camera = steps.pick(count), style.framing.camera if fitted else scene.camera
            floor = scene.floor and style.framing.floor
            scene = steps.setting.bare(replace(scene, camera=camera, floor=floor))

        axis = Axis(np.array(scene.camera.look_at), style.up if style else scene.camera.up)
        if style and fitted:
            axis = Axis(style.framing.box.mean(axis=0), style.up)
            if "turntable" in plan.motions:
                cloud = steps.cloud if steps else subject.cloud
                scene = replace(scene, camera=camera_for_turning(style, cloud, axis))

        def shot(number: int, spheres: Spheres | None) -> Shot:
            # The last frame stops one step short of the first, so that the loop has no seam.
            turn, sweep = (number / count * (m in plan.motions) for m in ("turntable", "light"))
            key = [
                axis.turn_light(light, sweep + turn * subject.light_follows_camera)
                for light in scene.lights[:1]
            ]
            return Shot(axis.turn_camera(scene.camera, turn), (*key, *scene.lights[1:]), spheres)

        return cls(scene, style, layout, count, map(shot, range(count), spheres))


def _mention_steps(subject: Subject) -> None:
    atoms = subject.plot and subject.plot.dataset.kind == "atoms" and not subject.whole
    if atoms and subject.source and is_trajectory(subject.source):
        notice(f'This turns one frame of {subject.source.name}. The motion "trajectory" plays all.')


def _steps(subject: Subject, plan: Plan) -> Steps:
    if subject.plot is None:
        raise MotesError("A scene has no steps to play. Its motions are turntable and light.")
    if subject.whole:
        raise MotesError(
            "A cloud in partitions cannot be played in time: each step would read them all.\n"
            "Its motions are turntable and light."
        )
    if plan.time is None:
        return steps_of_file(subject.source, subject.plot.style)
    return steps_of_column(subject.cloud, subject.plot.style, plan.time)
