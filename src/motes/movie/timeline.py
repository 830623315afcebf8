"""What each frame of a movie shows."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import repeat

import numpy as np

from motes.errors import MotesError, notice
from motes.movie.plan import FRAMES, MoviePlan
from motes.movie.steps import Steps
from motes.movie.turning import Pivot, camera_for_turning
from motes.plot.plot import Plot
from motes.readers import is_trajectory
from motes.scene import Camera, Light, Scene, Spheres


@dataclass(frozen=True, eq=False)
class FrameState:
    """How a frame differs from the movie's plot. It has each panel's `spheres` if they move."""

    camera: Camera
    lights: tuple[Light, ...]
    spheres: tuple[Spheres, ...] | None

    def scene(self, panel: int, still: Scene) -> Scene:
        spheres = still.spheres if self.spheres is None else self.spheres[panel]
        return replace(still, camera=self.camera, lights=self.lights, spheres=spheres)


@dataclass(frozen=True, eq=False)
class Timeline:
    """`plot` is framed to hold every one of the `count` `states`."""

    plot: Plot
    count: int
    states: Iterator[FrameState]
    has_steps: bool

    @classmethod
    def of(cls, plot: Plot, plan: MoviePlan) -> "Timeline":
        if "light" in plan.motions and not plot.view.lights:
            raise MotesError("The scene has no light to sweep.")
        if plan.motion_is_default:
            _mention_steps(plot)
        count = plan.frames or FRAMES
        spheres: Iterator[tuple[Spheres, ...] | None] = repeat(None, count)
        if has_steps := "trajectory" in plan.motions:
            steps = Steps.of(plot, plan.time)
            plot, count = steps.plot, plan.frames or steps.count
            spheres = steps.play(steps.pick(count))
        view, camera = plot.view, plot.view.camera
        pivot = Pivot(np.array(camera.look_at), view.pose.up if view.pose else camera.up)
        if view.framing and view.is_fitted:  # a camera that the user has placed is not moved back
            pivot = replace(pivot, point=view.framing.box.mean(axis=0))
            if "turntable" in plan.motions:
                camera = camera_for_turning(plot, pivot)
        lights, follows = view.lights, view.light_follows_camera and view.lamp is None

        def state(number: int, spheres: tuple[Spheres, ...] | None) -> FrameState:
            # The last frame stops one step short of the first, so that the loop has no seam.
            turn, sweep = (number / count * (m in plan.motions) for m in ("turntable", "light"))
            key = [pivot.turn_light(light, sweep + turn * follows) for light in lights[:1]]
            return FrameState(pivot.turn_camera(camera, turn), (*key, *lights[1:]), spheres)

        states = map(state, range(count), spheres)
        return cls(plot.with_view(view.with_camera(camera)), count, states, has_steps)


def _mention_steps(plot: Plot) -> None:
    for layer in plot.data_layers[:1]:
        if layer.cloud.dataset.kind == "atoms" and layer.path and is_trajectory(layer.path):
            notice(f'This turns one frame of {layer.path.name}. The motion "trajectory" plays all.')
