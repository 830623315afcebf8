"""What is written and drawn round a plot's pictures."""

from dataclasses import dataclass

from motes.plot.guides.axes import ScaleBar
from motes.plot.guides.tripod import Tripod


@dataclass(frozen=True)
class Page:
    """The words and guides round a plot's pictures.

    `legend` is off, on, or one of `LEGEND_PLACES`. A movie's `caption` names its step. `letters` is
    that of the first panel, "a" or "A", if they have any.
    """

    title: str | None = None
    legend: bool | str = False
    axes: bool = False
    scale_bar: ScaleBar | None = None
    ncols: int | None = None
    caption: str | None = None
    tripod: Tripod | None = None
    letters: str = ""
    row_titles: tuple[str, ...] = ()
