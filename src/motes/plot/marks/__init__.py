"""Marks: the ways in which rows become shapes. Each is one file, and a line in `marks_of`."""

from motes.plot.marks.arrows import PointArrows
from motes.plot.marks.bonds import Bonds
from motes.plot.marks.edges import Edges
from motes.plot.marks.envelopes import Envelopes
from motes.plot.marks.error_bars import ErrorBars
from motes.plot.marks.mark import Mark
from motes.plot.marks.periodic_box import PeriodicBox
from motes.plot.marks.polyhedra import Polyhedra
from motes.plot.marks.trails import Trails
from motes.plot.options import Options, PlotOptions

# Those that `scatter`'s options add to points or lines, in the order in which they are fitted.
_ATTACHED: tuple[type[Mark], ...] = (
    Bonds,
    Polyhedra,
    Edges,
    PointArrows,
    ErrorBars,
    Envelopes,
    Trails,
    PeriodicBox,
)


def marks_of(main: type[Mark], options: PlotOptions) -> tuple[Mark, ...]:
    """The mark that stands for the rows, and then those that the options attach to it."""
    kinds = (main, *_ATTACHED) if isinstance(options, Options) else (main,)
    return tuple(filter(None, (kind.asked(options) for kind in kinds)))
