"""What can be asked of `Figure.save`. Each option is declared here, and nowhere else.

The declaration gives `save` its signature and its docstring, and `motes render` its flag.
"""

from dataclasses import KW_ONLY, dataclass, field
from os import PathLike
from typing import Any

from motes.plot.options import Declaration, Names

# ruff: noqa: RUF009 (`_option` makes a `field`)

_OUTPUT, _MOVIES = "Output", "Movies and clusters"


def _option(default: Any, group: str, form: str, about: str) -> Any:
    declared = Declaration(group, form, about, lambda given: given.value, Names.NOTHING)
    return field(default=default, metadata={"is": declared})


# fmt: off
@dataclass(frozen=True, eq=False)
class SaveOptions:
    """The arguments of `save`, as the caller gave them. `ExportRequest` checks them."""

    width: int | str | None = _option(None, _OUTPUT, "SIZE",
        "Pixels, by default 1600, or a length such as 89mm or 3.5in.")
    height: int | str | None = _option(None, _OUTPUT, "SIZE",
        "By default 1200, or for a length, 3/4 of the width.")
    _: KW_ONLY
    dpi: float | None = _option(None, _OUTPUT, "NUMBER", "Pixels to an inch. For a length, 300.")
    font_size: float | None = _option(None, _OUTPUT, "NUMBER", "In points. For a length, 7.")
    samples: int | None = _option(None, _OUTPUT, "INTEGER",
        "For each pixel. By default, enough to hide noise.")
    seed: int = _option(0, _OUTPUT, "INTEGER", "Picks the random samples.")
    threads: int | None = _option(None, _OUTPUT, "INTEGER", "By default, one for each core.")
    backend: str = _option("cpu", _OUTPUT, "NAME", "cpu, gpu or gl.")
    block: int = _option(3, _OUTPUT, "INTEGER", "The size of a Scratch project's last pass.")
    thumbnail: str | PathLike[str] | None = _option(None, _OUTPUT, "FILE",
        "A PNG of a Scratch project's stage.")

    frames: int | range | None = _option(None, _MOVIES, "COUNT",
        "By default 120, or all the steps. A range, or 10:50:2, picks steps.")
    fps: float | None = _option(None, _MOVIES, "NUMBER", "Frames a second. By default, 25.")
    motion: str | None = _option(None, _MOVIES, "NAMES",
        "turntable, light or trajectory, or several with commas.")
    cameras: Any = _option(None, _MOVIES, "VIEWS",
        "Views to fly through: Cameras, or dicts such as 'azim=0; azim=90, zoom=2'.")
    time: str | int | None = _option(None, _MOVIES, "COLUMN",
        "Play a table by this column. An .html file gets a slider for it.")
    client: Any = _option(None, "", "",
        "A Dask client, whose workers share a movie's frames or a cloud's partitions.")
# fmt: on
