"""What is written and drawn round a plot's pictures."""

from dataclasses import dataclass

from motes.plot.guides.axes import ScaleBar


@dataclass(frozen=True)
class Page:
    """`legend` is off, on, or one of `LEGEND_PLACES`. A movie's `caption` names its step."""

    title: str | None = None
    legend: bool | str = False
    axes: bool = False
    scale_bar: ScaleBar | None = None
    ncols: int | None = None
    caption: str | None = None
