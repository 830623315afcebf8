"""A panel for each of several steps of a trajectory, in one view and one scale."""

from dataclasses import replace
from typing import Any

from motes import checks, limits
from motes.data.sources.source import Source
from motes.errors import MotesError
from motes.plot import mathtext
from motes.plot.fitting import fit_plot
from motes.plot.given import has_rows
from motes.plot.layer import DataLayer, Layer
from motes.plot.marks.mark import Mark
from motes.plot.options import PlotOptions
from motes.plot.panels import Panel, check_panel_count
from motes.plot.plot import Plot
from motes.plot.time.first_step import Shown, fit_first_step
from motes.plot.time.playback import Playback
from motes.plot.time.steps import FileSteps


def fit_frames(
    source: Source, mark: type[Mark], options: PlotOptions, played: Shown | None = None
) -> Plot:
    """The plot of the one step that `frame` names, or a strip of those that it lists.

    `played` gives the steps of a movie that is to be made of it.
    """
    asked: object = options.frame
    if not has_rows(asked):
        if played:
            return fit_first_step(source, mark, options, [options.frame, -1], played)
        return fit_plot(source, mark, options)
    frames = _checked(asked)
    plot = fit_first_step(
        source, mark, replace(options, ncols=None), frames, lambda n: sorted(f % n for f in frames)
    )
    if not (steps := FileSteps(plot)).files:
        raise MotesError(
            "A list in frame needs a trajectory file, and this is none.\n"
            "For a panel at each time in a table, name its column of times in facet."
        )
    check_panel_count(len(frames) * len(plot.panels))
    for frame in frames:
        if not -steps.count <= frame < steps.count:
            raise MotesError(f"There is no frame {frame}: they are 0 to {steps.count - 1}.")
    frames = [frame % steps.count for frame in frames]
    playback = Playback.of(plot, only=sorted(set(frames)))
    shown = {frame: playback.at(frame).with_layers(_frozen) for frame in sorted(set(frames))}
    panels = tuple(_timed(p, shown[frame]) for frame in frames for p in shown[frame].panels)
    if (ncols := options.ncols) is not None:
        ncols = checks.whole("ncols", ncols, 1, limits.MAX_PANELS)
    page = replace(plot.page, ncols=ncols or (len(plot.panels) if plot.panels[1:] else None))
    return replace(playback.plot, panels=panels, page=page)


def _checked(frames: Any) -> list[int]:
    if not 1 <= len(frames) <= limits.MAX_PANELS:
        raise checks.refuse("frame", f"a step, or 1 to {limits.MAX_PANELS} of them", frames)
    return [checks.whole("Each frame", n, -limits.MAX_POINTS, limits.MAX_POINTS) for n in frames]


def _frozen(layer: Layer) -> Layer:
    """Without its file, so that no slider or movie takes it to another step."""
    return replace(layer, path=None) if isinstance(layer, DataLayer) else layer


def _timed(panel: Panel, step: Plot) -> Panel:
    words = filter(None, [panel.title, step.page.caption])
    return replace(panel, title=mathtext.joined(list(words), ", "))
