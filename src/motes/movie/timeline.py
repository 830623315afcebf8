"""What each frame of a movie shows."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import repeat
from typing import NamedTuple

import numpy as np

from motes.errors import MotesError, notice
from motes.movie.plan import FRAMES, MoviePlan
from motes.movie.steps import Steps
from motes.movie.turning import Pivot, camera_for_turning
from motes.plot.plot import Plot
from motes.readers import is_trajectory
from motes.scene import Camera, Light, Scene, Shapes


@dataclass(frozen=True, eq=False)
class FrameState:
    """How a frame differs from the movie's plot. It has each panel's `shapes` if they move."""

    camera: Camera
    lights: tuple[Light, ...]
    shapes: tuple[Shapes, ...] | None

    def scene(self, panel: int, still: Scene) -> Scene:
        scene = still if self.shapes is None else still.with_shapes(self.shapes[panel])
        return replace(scene, camera=self.camera, lights=self.lights)


class Moment(NamedTuple):
    """A frame's `state` goes to whoever traces it. Its words are laid out here, from its `plot`."""

    state: FrameState
    plot: Plot


@dataclass(frozen=True, eq=False)
class Timeline:
    """`plot` is framed to hold every one of the `count` `moments`."""

    plot: Plot
    count: int
    moments: Iterator[Moment]
    has_steps: bool

    @classmethod
    def of(cls, plot: Plot, plan: MoviePlan) -> "Timeline":
        if "light" in plan.motions and not plot.view.lights:
            raise MotesError("The scene has no light to sweep.")
        if plan.motion_is_default:
            _mention_steps(plot)
        if has_steps := "trajectory" in plan.motions:
            steps = Steps.of(plot, plan.time)
            picks = steps.pick(plan.frames)
            plot, count, plots = steps.plot, len(picks), steps.play(picks)
        else:
            count = plan.frames if isinstance(plan.frames, int) else FRAMES
            plots = repeat(plot, count)
        view, camera = plot.view, plot.view.camera
        pivot = Pivot(np.array(camera.look_at), view.pose.up if view.pose else camera.up)
        # A camera that the user has placed or aimed is not moved back.
        if view.framing and view.is_fitted and not (view.pose and view.pose.target):
            pivot = replace(pivot, point=view.framing.box.mean(axis=0))
            if "turntable" in plan.motions:
                camera = camera_for_turning(plot, pivot)
        lights, follows = view.lights, view.light_follows_camera and view.lamp is None

        def moment(number: int, shown: Plot) -> Moment:
            # The last frame stops one step short of the first, so that the loop has no seam.
            turn, sweep = (number / count * (m in plan.motions) for m in ("turntable", "light"))
            key = [pivot.turn_light(light, sweep + turn * follows) for light in lights[:1]]
            shapes = tuple(panel.shapes for panel in shown.panels) if has_steps else None
            state = FrameState(pivot.turn_camera(camera, turn), (*key, *lights[1:]), shapes)
            return Moment(state, shown.with_view(view.with_camera(state.camera)))

        moments = map(moment, range(count), plots)
        return cls(plot.with_view(view.with_camera(camera)), count, moments, has_steps)


def _mention_steps(plot: Plot) -> None:
    for layer in plot.data_layers[:1]:
        if layer.cloud.dataset.kind == "atoms" and layer.path and is_trajectory(layer.path):
            notice(f'This turns one frame of {layer.path.name}. The motion "trajectory" plays all.')
