"""What is written and drawn round a plot's pictures."""

from dataclasses import dataclass

from motes.plot.options import Options


@dataclass(frozen=True)
class Page:
    title: str | None = None
    legend: bool = False
    axes: bool = False

    @classmethod
    def of(cls, options: Options) -> "Page":
        return cls(options.title, options.legend, options.axes)
