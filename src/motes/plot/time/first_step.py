"""Fit a plot to the first of several steps, with no complaint that a later one would answer."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from motes.data.absences import withholding_absences
from motes.data.query import Query
from motes.data.roster import as_step
from motes.data.sources.frame_reader import FrameReader
from motes.data.sources.source import MemorySource, Source
from motes.errors import MotesError, notice, without_notices
from motes.plot.fitting import fit_plot
from motes.plot.marks.mark import Mark
from motes.plot.options import PlotOptions
from motes.plot.plot import Plot
from motes.plot.time.steps import FileSteps
from motes.readers import Dataset

Shown = Callable[[int], Iterable[int]]
"""Gives the frames that a figure shows, from how many its file has."""


def fit_first_step(
    source: Source, mark: type[Mark], options: PlotOptions, starts: Sequence[int], shown: Shown
) -> Plot:
    """The plot of the first of the frames in `starts` that can be drawn with these options.

    That no row has something is said only if it holds in every frame that is `shown`.
    """
    plot, absences = _first_that_fits(source, mark, options, starts)
    for path, file in FileSteps(plot).files.items() if absences else ():
        steps = _ReadInTurn(path, file)
        for frame in shown(file.count):
            with suppress(MotesError), without_notices(), withholding_absences() as own:
                fit_plot(steps, mark, replace(options, frame=frame))
                absences = {claim: absences[claim] for claim in absences if claim in own}
            if not absences:
                break
    for message in absences.values():
        notice(message)
    return plot


def _first_that_fits(
    source: Source, mark: type[Mark], options: PlotOptions, frames: Sequence[int]
) -> tuple[Plot, dict[str, str]]:
    errors = []
    for frame in frames if source.path else frames[:1]:
        try:
            with withholding_absences() as absences:
                return fit_plot(source, mark, replace(options, frame=frame)), absences
        except MotesError as error:
            errors.append(error)
    raise errors[0]


@dataclass(frozen=True, eq=False)
class _ReadInTurn(MemorySource):
    """A trajectory file that is not read again from its start for each frame."""

    file: FrameReader

    def _read(self, query: Query) -> Dataset:
        assert self.path
        return as_step(self.file.read(query.reading.get("frame", 0)), self.path, query.reading)
