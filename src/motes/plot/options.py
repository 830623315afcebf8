"""What can be asked of a plot. Each option is declared here, and nowhere else.

The declaration gives `scatter` its signature and its docstring, and the command line its flag. It
also holds the option's check, and says whether it may name a column.
"""

# ruff: noqa: RUF009 (`_option` makes a `field`)

from collections.abc import Callable, Iterator
from dataclasses import KW_ONLY, dataclass, field, fields
from enum import Enum, auto
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from motes.plot.arguments import Argument


class Default:
    """Marks a value that the caller did not give, which gives way to what suits the data."""


class DefaultNumber(Default, float):
    pass


class DefaultText(Default, str):
    pass


ELEV, AZIM = DefaultNumber(25), DefaultNumber(-60)
CMAP, SHADOWS, UP = DefaultText("viridis"), DefaultText("soft"), DefaultText("z")


class Names(Enum):
    """What an option may name. Any but `NOTHING` and `COLUMNS` may hold a value for each row."""

    NOTHING = auto()
    AXIS = auto()
    COLUMN = auto()
    COLUMNS = auto()
    COLUMN_OR_COLOR = auto()
    LABELS = auto()


class Declaration(NamedTuple):
    """`form` is how a command line spells the value; see `motes.cli.words`. With none, the option
    has no flag.

    `check` returns the value in its plainest form. None and a `Default` pass unchecked
    where they are the option's default.
    """

    group: str
    form: str
    about: str
    check: "Callable[[Argument], Any]"
    names: Names


def _option(
    default: Any,
    group: str,
    form: str,
    about: str,
    check: "Callable[[Argument], Any]" = lambda given: given.value,
    names: Names = Names.NOTHING,
) -> Any:
    return field(default=default, metadata={"is": Declaration(group, form, about, check, names)})


# fmt: off
@dataclass(frozen=True, eq=False)
class Options:
    """The arguments of `scatter`. `motes.plot.arguments.checked` cleans them."""

    x: Any = _option(None, "Data", "COLUMN",
        "The x coordinate. Usual names are found unaided.", names=Names.AXIS)
    y: Any = _option(None, "Data", "COLUMN", "The y coordinate.", names=Names.AXIS)
    z: Any = _option(None, "Data", "COLUMN", "The z coordinate.", names=Names.AXIS)
    _: KW_ONLY
    basis: str | None = _option(None, "Data", "NAME", "An AnnData's embedding, such as pca.")
    frame: int = _option(0, "Data", "INTEGER", "The step of a trajectory; -1 is the last.",
        lambda given: given.whole_number())
    hover: Any = _option(None, "Data", "LIST", "The columns that the viewer shows for a point.",
        lambda given: given.column_names(), Names.COLUMNS)

    color: Any = _option(None, "Colour", "COLUMN|COLOR", "A column, a gene, height, or a colour.",
        names=Names.COLUMN_OR_COLOR)
    palette: Any = _option(None, "Colour", "PALETTE",
        "For categories: Set2, or red,teal, or a=red,b=teal.")
    order: Any = _option(None, "Colour", "LIST", "The categories that come first, in order.",
        lambda given: given.several())
    highlight: Any = _option(None, "Colour", "LIST", "Categories to show; others shrink and fade.",
        names=Names.LABELS)
    cmap: Any = _option(CMAP, "Colour", "NAME", "For numbers: a matplotlib colour map.")
    vmin: Any = _option(None, "Colour", "NUMBER|pNN", "The map's low end, or a percentile: p1.")
    vmax: Any = _option(None, "Colour", "NUMBER|pNN", "The map's high end, or a percentile: p99.")
    na_color: Any = _option("lightgray", "Colour", "COLOR", "The colour of missing values.",
        lambda given: given.color())

    radius: Any = _option("auto", "Points", "NUMBER|COLUMN", "The radius, in data units.",
        lambda given: given.length(otherwise="auto"), Names.COLUMN)
    size: Any = _option(None, "Points", "NUMBER|COLUMN", "Scales the radius; a column sets area.",
        lambda given: given.length(), Names.COLUMN)
    finish: Any = _option("auto", "Points", "NAME", "flat, matte, glossy or metallic.",
        lambda given: given.finish())
    shadows: str = _option(SHADOWS, "Points", "NAME", "soft, hard, volume or off.",
        lambda given: given.shadows())

    elev: float = _option(ELEV, "View", "NUMBER", "Degrees above the horizon, from -90 to 90.",
        lambda given: given.number(-90, 90))
    azim: float = _option(AZIM, "View", "NUMBER", "Degrees round the up axis, as in matplotlib.",
        lambda given: given.number())
    up: Any = _option(UP, "View", "AXIS|X,Y,Z",
        "An axis such as -y, or a vector. A scan finds its own.", lambda given: given.axis())
    projection: str = _option(DefaultText("perspective"), "View", "NAME",
        "perspective or orthographic.", lambda given: given.choice("perspective", "orthographic"))
    zoom: float = _option(1, "View", "NUMBER", "Magnifies the fitted view.",
        lambda given: given.number(0.1, 10_000))
    camera: Any = _option(None, "View", "FIELDS",
        "Replaces the fitted view: 'position=[4,-6,3], look_at=[0,0,0]'.",
        lambda given: given.camera())
    light: Any = _option(None, "View", "X,Y,Z|FIELDS",
        "The way to the light, or 'position=[0,0,9], size=1'.", lambda given: given.light())

    floor: bool = _option(True, "Figure", "FLAG", "Catch the shadows on a floor.",
        lambda given: given.flag())
    background: Any = _option("white", "Figure", "COLOR", "A colour, or transparent.",
        lambda given: given.background())
    legend: bool = _option(True, "Figure", "FLAG", "Draw a legend or a colour bar.",
        lambda given: given.flag())
    axes: bool = _option(False, "Figure", "FLAG", "Draw 3D axes with ticks and labels.",
        lambda given: given.flag())
    title: str | None = _option(None, "Figure", "TEXT", "A title above the picture.",
        lambda given: given.text())

    client: Any = _option(None, "", "",
        "A Dask client, whose workers share partitions or a movie's frames.")
# fmt: on


def declarations(kind: type[Options] = Options) -> Iterator[tuple[str, Any, Declaration]]:
    """Each option's name, default and declaration."""
    return ((each.name, each.default, each.metadata["is"]) for each in fields(kind))


def is_given(value: object) -> bool:
    return not (value is None or isinstance(value, Default))
