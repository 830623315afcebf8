"""The plot of each of a movie's frames, from the tracks that its plan asks for."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby

from motes.errors import MotesError, notice
from motes.movie.plan import FRAMES, MoviePlan
from motes.plot.plot import Plot
from motes.plot.time.playback import Playback
from motes.plot.time.tracks import LightSweep, Moment, StepTrack, Track, Turntable
from motes.plot.time.turning import Pivot, camera_for_turning
from motes.readers import is_trajectory


@dataclass(frozen=True, eq=False)
class Timeline:
    """`plot` is framed to hold all `count` frames. There is a `playback` if the points move."""

    plot: Plot
    count: int
    tracks: tuple[Track, ...]
    playback: Playback | None

    @classmethod
    def of(cls, plot: Plot, plan: MoviePlan) -> "Timeline":
        if "light" in plan.motions and not plot.view.lights:
            raise MotesError("The scene has no light to sweep.")
        if plan.motion_is_default:
            _mention_steps(plot)
        tracks: list[Track] = []
        playback, count = None, plan.frames if isinstance(plan.frames, int) else FRAMES
        if "trajectory" in plan.motions:
            playback = Playback.of(plot, plan.time)
            tracks.append(steps := StepTrack.through(playback.count, plan.frames))
            plot, count = playback.plot, len(steps.picks)
        pivot = Pivot.of(plot.view)
        if "turntable" in plan.motions:
            tracks.append(Turntable(pivot))
            if plot.view.is_centred:
                plot = plot.seen_by(camera_for_turning(plot, pivot))
        if "light" in plan.motions:
            tracks.append(LightSweep(pivot))
        return cls(plot, count, tuple(tracks), playback)

    def moment(self, frame: int) -> Moment:
        moment = Moment(self.plot.view)
        for track in self.tracks:
            moment = track.apply(moment, frame, self.count)
        return moment

    def __iter__(self) -> Iterator[Plot]:
        """A step that is held for several frames is read once."""
        for step, moments in groupby(map(self.moment, range(self.count)), lambda each: each.step):
            plot = self.plot if self.playback is None or step is None else self.playback.at(step)
            if not plot.page.legend:
                plot = replace(plot, page=replace(plot.page, caption=None))
            yield from (plot.with_view(moment.view) for moment in moments)


def _mention_steps(plot: Plot) -> None:
    for layer in plot.data_layers[:1]:
        if layer.cloud.dataset.is_simulated and layer.path and is_trajectory(layer.path):
            notice(f'This turns one frame of {layer.path.name}. The motion "trajectory" plays all.')
