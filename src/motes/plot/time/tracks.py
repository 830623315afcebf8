"""Tracks, each of which takes a movie's frame to a view or a step. A movie has one or several."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from motes.checks import Array
from motes.errors import MotesError, notice
from motes.plot.time.turning import Pivot
from motes.plot.view.view import View


class Moment(NamedTuple):
    """What a frame shows. With no `step`, that is the plot's own points."""

    view: View
    step: int | None = None


class Track(ABC):
    """Tracks are applied in order, each to the moment that those before it have made."""

    @abstractmethod
    def apply(self, moment: Moment, frame: int, count: int) -> Moment:
        """The moment as it is in one of `count` frames."""


@dataclass(frozen=True)
class Turntable(Track):
    """One turn of the camera. It stops one frame short of its start, so a loop has no seam."""

    pivot: Pivot

    def apply(self, moment: Moment, frame: int, count: int) -> Moment:
        camera = self.pivot.turn_camera(moment.view.camera, frame / count)
        return moment._replace(view=moment.view.with_camera(camera))


@dataclass(frozen=True)
class LightSweep(Track):
    """One turn of the first light."""

    pivot: Pivot

    def apply(self, moment: Moment, frame: int, count: int) -> Moment:
        light = self.pivot.turn_light(moment.view.lights[0], frame / count)
        return moment._replace(view=moment.view.with_light(light))


@dataclass(frozen=True, eq=False)
class StepTrack(Track):
    """A step for each frame, in order."""

    picks: Array

    @classmethod
    def through(cls, steps: int, frames: int | slice | None) -> "StepTrack":
        """A count of `frames` takes fewer steps evenly from first to last, or holds each."""
        if not isinstance(frames, int):
            picks = np.arange(steps)[frames or slice(None)]
            if len(picks) == 0:
                raise MotesError(f"frames picks none of the steps, which are 0 to {steps - 1}.")
            if frames and (frames.stop or 0) > picks[-1] + (frames.step or 1):
                notice(f"frames runs past the last step, which is {steps - 1}.")
            return cls(picks)
        if frames < steps:
            notice(f"The movie shows {frames:,} of {steps:,} steps, evenly spaced.")
            return cls(np.linspace(0, steps - 1, frames).round().astype(int))
        return cls(np.arange(frames) * steps // frames)

    def apply(self, moment: Moment, frame: int, count: int) -> Moment:
        return moment._replace(step=int(self.picks[frame]))
