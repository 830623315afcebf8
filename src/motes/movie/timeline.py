"""The plot of each of a movie's frames, from the tracks that its plan asks for."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby

from motes.errors import MotesError, notice
from motes.movie.plan import FRAMES, MoviePlan
from motes.plot.plot import Plot
from motes.plot.time.flight import Flight
from motes.plot.time.playback import Playback
from motes.plot.time.steps import FileSteps
from motes.plot.time.tracks import LightSweep, Moment, StepTrack, Track, Turntable
from motes.plot.time.turning import Pivot, camera_for_turning
from motes.readers import is_trajectory

_PREVIEWS = 12


@dataclass(frozen=True, eq=False)
class Reel:
    """The tracks of a `plot` that has one view, which is framed for all `count` frames.

    There is a `playback` if its points move.
    """

    plot: Plot
    count: int
    tracks: tuple[Track, ...]
    playback: Playback | None

    def moment(self, frame: int) -> Moment:
        moment = Moment(self.plot.view)
        for track in self.tracks:
            moment = track.apply(moment, frame, self.count)
        return moment

    def __iter__(self) -> Iterator[Plot]:
        """A step that is held for several frames is read once."""
        for step, moments in groupby(map(self.moment, range(self.count)), lambda each: each.step):
            plot = self.plot
            if self.playback and step is not None:
                plot = self.playback.at(min(step, self.playback.count - 1))
            if not plot.page.legend:
                plot = replace(plot, page=replace(plot.page, caption=None))
            yield from (plot.with_view(moment.view) for moment in moments)


@dataclass(frozen=True, eq=False)
class Timeline:
    """A reel for each part of a page. With a flight, the scale of the pictures changes."""

    reels: tuple[Reel, ...]
    flies: bool

    @classmethod
    def of(cls, plot: Plot, plan: MoviePlan) -> "Timeline":
        if "light" in plan.motions and not all(part.view.lights for part in plot.parts):
            raise MotesError("The scene has no light to sweep.")
        if plan.motion_is_default:
            _mention_steps(plot, "flies round" if plan.stops else "turns")
        count, parts = plan.frames if isinstance(plan.frames, int) else FRAMES, plot.parts
        playbacks: list[Playback | None] = [None] * len(parts)
        steps = None
        if "trajectory" in plan.motions:
            moving = [part for part in parts if parts[1:] and _has_steps(part, plan)] or parts[:1]
            playbacks = [Playback.of(part, plan.time) if part in moving else None for part in parts]
            steps = StepTrack.through(max(each.count for each in playbacks if each), plan.frames)
            count = len(steps.picks)

        def reel(part: Plot, playback: Playback | None) -> Reel:
            part, tracks = _view_tracks(playback.plot if playback else part, plan)
            tracks += [steps] if playback and steps else []
            return Reel(part, count, tuple(tracks), playback)

        return cls(tuple(map(reel, parts, playbacks)), bool(plan.stops))

    @property
    def plot(self) -> Plot:
        """The page, with scales and views that hold for every frame."""
        return Plot.of_parts([reel.plot for reel in self.reels])

    @property
    def count(self) -> int:
        return self.reels[0].count

    def __iter__(self) -> Iterator[Plot]:
        return map(Plot.of_parts, zip(*self.reels, strict=True))

    def previews(self) -> list[Plot]:
        """The first frame, and its points in a few of the later views."""
        first = next(iter(self)).parts
        frames = range(0, self.count, -(-self.count // _PREVIEWS))
        pairs = list(zip(first, self.reels, strict=True))
        return [
            Plot.of_parts([part.with_view(reel.moment(frame).view) for part, reel in pairs])
            for frame in frames
        ]


def _view_tracks(plot: Plot, plan: MoviePlan) -> tuple[Plot, list[Track]]:
    """The plot in the view that it starts from, and the tracks that move its camera and light."""
    pivot, tracks = Pivot.of(plot.view), list[Track]()
    if plan.stops:
        tracks.append(flight := Flight.through(plot, plan.stops))
        plot = plot.with_view(flight.apply(Moment(plot.view), 0, 1).view)
    if "turntable" in plan.motions:
        tracks.append(Turntable(pivot))
        plot = plot.seen_by(camera_for_turning(plot, pivot)) if plot.view.is_centred else plot
    if "light" in plan.motions:
        tracks.append(LightSweep(pivot))
    return plot, tracks


def _has_steps(plot: Plot, plan: MoviePlan) -> bool:
    if plan.time is None:
        return bool(FileSteps(plot).files)
    return any(layer.cloud.has_column(plan.time) for layer in plot.data_layers)


def _mention_steps(plot: Plot, verb: str) -> None:
    for layer in plot.data_layers[:1]:
        if layer.cloud.dataset.is_simulated and layer.path and is_trajectory(layer.path):
            name = layer.path.name
            notice(f'This {verb} one frame of {name}. The motion "trajectory" plays all.')
