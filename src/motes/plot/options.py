"""What can be asked of a plot. Each option is declared once: here, or in `motes.read_arguments`.

The declaration gives `scatter` its signature and its docstring, and the command line its flag. It
also holds the option's check, and says whether it may name a column.
"""

# ruff: noqa: RUF009 (`_option` makes a `field`)

from collections.abc import Callable, Collection, Iterator
from dataclasses import KW_ONLY, dataclass, field, fields
from enum import Enum, auto
from typing import Any, NamedTuple, Self

from motes.errors import suggestion
from motes.read_arguments import ReadArguments, ReadDeclaration

READING = "Reading"
CATEGORY_OPTIONS = ("palette", "order")
RAMP_OPTIONS = ("vmin", "vmax", "cmap", "vcenter", "norm")
LEGEND_PLACES = ("right", "bottom", "on data")
# What matplotlib, seaborn, scanpy and plotly call them.
_OTHER_WORDS = {
    "color": "c hue colour colors facecolor",
    "size": "s sizes markersize point_size",
    "opacity": "alpha",
    "highlight": "groups",
    "order": "hue_order category_orders",
    "palette": "color_discrete_map color_discrete_sequence",
    "cmap": "colormap color_map color_continuous_scale",
    "facet": "col row facet_col facet_row",
    "ncols": "col_wrap facet_col_wrap",
    "legend": "legend_loc",
    "labels": "xlabel ylabel zlabel",
    "log": "log_x log_y log_z xscale yscale zscale",
    "radius": "linewidth lw",
    "dashed": "linestyle ls dashes line_dash",
    "repeat": "supercell replicate",
    "arrows": "quiver velocity forces",
    "xerr, yerr and zerr": "error_x error_y error_z errorbar",
    "edge_radius": "edge_width edges_width",
    "hover": "hover_data hover_name",
    "text": "label names annotations",
    "x, y and z": "components dimensions",
}


class Names(Enum):
    """What an option may name. Any but `NOTHING` and `COLUMNS` may hold a value for each row."""

    NOTHING = auto()
    AXIS = auto()
    COLUMN = auto()
    COLUMNS = auto()
    COLUMN_OR_COLOR = auto()
    LABELS = auto()
    CONDITION = auto()
    VECTORS = auto()
    ERRORS = auto()


class Declaration(NamedTuple):
    """All that is known of an option, but for its name and its default.

    `form` is how a command line spells the value; see `motes.cli.words`. With none, the option has
    no flag. `check` takes an `arguments.Argument`, and returns the value in its plainest form. None
    passes unchecked where it is the default.
    """

    group: str
    form: str
    about: str
    check: Callable[[Any], Any]
    names: Names


def _option(
    default: Any,
    group: str,
    form: str,
    about: str,
    check: Callable[[Any], Any] = lambda given: given.value,
    names: Names = Names.NOTHING,
) -> Any:
    return field(default=default, metadata={"is": Declaration(group, form, about, check, names)})


def _normals() -> Any:
    """The option that `scatter` and `mesh` share. Its flag serves both."""
    about = "The way that each disc, or each vertex of a mesh, faces."
    return _option(None, "Shapes", "COLUMNS", about, lambda given: given.vectors(), Names.VECTORS)


class OptionGroup:
    """Options that go together. One that is None is left to motes."""

    @classmethod
    def of(cls, options: object) -> Self:
        """This group's share of all that a call was given."""
        return cls(**{name: getattr(options, name) for name, _, _ in declarations(cls)})

    def given(self) -> dict[str, Any]:
        """The arguments that ask for this: those that are not at their defaults."""
        values = ((name, getattr(self, name), usual) for name, usual, _ in declarations(type(self)))
        return {name: value for name, value, usual in values if not _is_same(value, usual)}


# fmt: off
@dataclass(frozen=True, eq=False)
class RowOptions(OptionGroup):
    """Where the rows are placed, and which of them are drawn."""

    x: Any = _option(None, "Data", "COLUMN",
        "The x coordinate: numbers, dates or labels. Usual names are found unaided.",
        names=Names.AXIS)
    y: Any = _option(None, "Data", "COLUMN", "The y coordinate.", names=Names.AXIS)
    z: Any = _option(None, "Data", "COLUMN", "The z coordinate, or none for a flat figure.",
        names=Names.AXIS)
    _: KW_ONLY
    where: Any = _option(None, "Data", "CONDITION",
        "The rows to draw: \"residue != 'HOH' and z < 40\".",
        lambda given: given.condition(), Names.CONDITION)
    log: str | None = _option(None, "Scales", "AXES", "The logarithmic axes, such as y or xz.",
        lambda given: given.axis_names())
    xlim: Any = _option(None, "Scales", "LOW,HIGH",
        "Cuts away what lies outside along x. With the high end first, it turns the axis round.",
        lambda given: given.limits())
    ylim: Any = _option(None, "Scales", "LOW,HIGH", "Along y.", lambda given: given.limits())
    zlim: Any = _option(None, "Scales", "LOW,HIGH", "Along z.", lambda given: given.limits())


@dataclass(frozen=True, eq=False, kw_only=True)
class ColorEncoding(OptionGroup):
    """What a layer's colours show, and in which scale."""

    color: Any = _option(None, "Colour", "COLUMN|COLOR", "A column, a gene, height, or a colour.",
        names=Names.COLUMN_OR_COLOR)
    palette: Any = _option(None, "Colour", "PALETTE",
        "For categories: Set2, or red,teal, or a=red,b=teal.")
    order: Any = _option(None, "Colour", "LIST", "The categories that come first, in order.",
        lambda given: given.several())
    highlight: Any = _option(None, "Colour", "LIST", "Categories to show; others shrink and fade.",
        names=Names.LABELS)
    cmap: Any = _option(None, "Colour", "NAME|COLORS",
        "For numbers: a matplotlib colour map, or colours to blend. By default, viridis.",
        lambda given: given.ramp())
    vmin: Any = _option(None, "Colour", "NUMBER|pNN", "The map's low end, or a percentile: p1.")
    vmax: Any = _option(None, "Colour", "NUMBER|pNN", "The map's high end, or a percentile: p99.")
    vcenter: Any = _option(None, "Colour", "NUMBER|pNN", "The value at the middle of the map.")
    norm: str | None = _option(None, "Colour", "NAME", "log spreads the map over powers of ten.",
        lambda given: given.choice("linear", "log"))
    na_color: Any = _option(None, "Colour", "COLOR",
        "The colour of missing values. By default, light grey.", lambda given: given.color())


@dataclass(frozen=True, eq=False, kw_only=True)
class Encodings(ColorEncoding):
    """What a layer's colour, size, opacity and words show. Its `Style` is fitted to these."""

    radius: Any = _option("auto", "Points", "NUMBER|COLUMN|PAIRS",
        "The radius in data units, or one for each label: 1=0.5,2=0.8.",
        lambda given: given.radius(), Names.COLUMN)
    size: Any = _option(None, "Points", "NUMBER|COLUMN", "Scales the radius; a column sets area.",
        lambda given: given.length(), Names.COLUMN)
    opacity: Any = _option(None, "Points", "NUMBER|COLUMN|PAIRS",
        "From 0 to 1, or one for each label: HOH=0.1.", lambda given: given.opacity(), Names.COLUMN)
    finish: Any = _option("auto", "Points", "NAME", "flat, matte, glossy or metallic.",
        lambda given: given.finish())
    facet: Any = _option(None, "Figure", "COLUMN", "A column, with a panel for each of its values.",
        names=Names.COLUMN)
    labels: Any = _option(None, "Figure", "RENAMES",
        "Other names for columns, axes and values: 'z=Height (m),type:1=Water'.",
        lambda given: given.renames())
    legend: bool | str = _option(True, "Figure", "FLAG|PLACE",
        "Draw a legend or a colour bar: at the right, 'bottom' or 'on data'.",
        lambda given: given.flag_or(*LEGEND_PLACES))
    text: Any = _option(None, "Figure", "COLUMN", "A name beside each point that has one.",
        lambda given: given.column(), Names.COLUMN)
    unit: str | None = _option(None, "Scales", "TEXT",
        "The coordinates' unit, such as µm: for axes, the scale bar and heights.",
        lambda given: given.text())
    hover: Any = _option(None, "Data", "LIST", "The columns that the viewer shows for a point.",
        lambda given: given.column_names(), Names.COLUMNS)


@dataclass(frozen=True, eq=False, kw_only=True)
class ViewOptions(OptionGroup):
    """What is asked of the camera, the light and the proportions of the axes."""

    aspect: Any = _option("auto", "Scales", "NAME|X,Y,Z",
        "equal, cube for a scale on each axis, or factors such as 1,1,3.",
        lambda given: given.aspect())
    elev: float | None = _option(None, "View", "NUMBER",
        "Degrees above the horizon, from -90 to 90. Usually 25.",
        lambda given: given.number(-90, 90))
    azim: float | None = _option(None, "View", "NUMBER",
        "Degrees round the up axis, as in matplotlib. Usually -60.",
        lambda given: given.number())
    up: Any = _option(None, "View", "AXIS|X,Y,Z",
        "An axis such as -y, or a vector. Usually z, but a scan finds its own.",
        lambda given: given.axis())
    projection: str | None = _option(None, "View", "NAME",
        "perspective or orthographic.", lambda given: given.choice("perspective", "orthographic"))
    zoom: float = _option(1, "View", "NUMBER", "Magnifies the fitted view.",
        lambda given: given.number(0.1, 10_000))
    camera: Any = _option(None, "View", "FIELDS",
        "'look_at=[0,0,0]' or 'direction=[1,1,1]' aims the view; 'position=[4,-6,3]' replaces it.",
        lambda given: given.camera())
    aperture: float = _option(0, "View", "NUMBER",
        "Blurs what is nearer or farther than look_at. Try 0.02.", lambda given: given.number(0, 1))
    light: Any = _option(None, "View", "X,Y,Z|FIELDS",
        "The way to the light, or 'position=[0,0,9], size=1'.", lambda given: given.light())
    shadows: str | None = _option(None, "Points", "NAME",
        "soft, bounce, hard, volume or off. By default, soft.",
        lambda given: given.shadows())
    floor: bool | None = _option(None, "Figure", "FLAG",
        "Catch the shadows on a floor. By default, but for a map, a flat figure or a sweep.",
        lambda given: given.flag())
    background: Any = _option("white", "Figure", "COLOR", "A colour, or transparent.",
        lambda given: given.background())
    axes: bool | str | None = _option(None, "Figure", "FLAG|corner",
        "Axes with ticks, or 'corner' for a tripod. By default, for all but coordinates.",
        lambda given: given.flag_or("corner"))


@dataclass(frozen=True, eq=False, kw_only=True)
class PageOptions(OptionGroup):
    """What is asked of the page round the pictures."""

    title: str | None = _option(None, "Figure", "TEXT", "A title above the picture.",
        lambda given: given.text())
    scalebar: bool | float = _option(False, "Figure", "FLAG|NUMBER",
        "Draw a scale bar, or one of that length.", lambda given: given.flag_or_length())
    panels: Any = _option(None, "Figure", "LIST", "Columns or genes to colour by, a panel each.",
        lambda given: given.column_names(), Names.COLUMNS)
    ncols: int | None = _option(None, "Figure", "INTEGER", "How many panels stand side by side.",
        lambda given: given.count())


@dataclass(frozen=True, eq=False, kw_only=True)
class PlotOptions(PageOptions, ViewOptions, Encodings, ReadArguments, RowOptions):
    """The arguments that every plotting function takes. `arguments.checked` cleans them."""

    client: Any = _option(None, "", "",
        "A Dask client, whose workers share partitions or a movie's frames.")


@dataclass(frozen=True, eq=False, kw_only=True)
class ShapeOptions(OptionGroup):
    """What is asked of each point's shape."""

    shape: str = _option("auto", "Shapes", "NAME",
        "sphere, ellipsoid, or disc to close a surface. By default, what the source states.",
        lambda given: given.choice("auto", "sphere", "disc", "ellipsoid"))
    normals: Any = _normals()
    semiaxes: Any = _option(None, "Shapes", "COLUMNS",
        "Three half lengths in data units, for each ellipsoid or for all.",
        lambda given: given.vectors(), Names.VECTORS)
    orientation: Any = _option(None, "Shapes", "COLUMNS",
        "A quaternion w,x,y,z that turns each ellipsoid or disc.",
        lambda given: given.vectors(), Names.VECTORS)


@dataclass(frozen=True, eq=False, kw_only=True)
class Options(ShapeOptions, PlotOptions):
    """The arguments of `scatter`."""

    envelope: str | None = _option(None, "Shapes", "NAME",
        "A translucent shell round each category: ellipsoid, for 95% of a fitted normal, or hull.",
        lambda given: given.choice("ellipsoid", "hull"))
    edges: Any = _option(None, "Lines", "NAME|FILE",
        "Pairs of row numbers, a sparse matrix, or a graph in an AnnData's obsp.",
        lambda given: given.edges())
    edge_color: Any = _option(None, "Lines", "COLUMN|COLOR",
        "A colour, one value for each edge, or weight for the graph's own.")
    edge_radius: Any = _option(None, "Lines", "NUMBER|COLUMN",
        "A radius in data units, one for each edge, or weight.", lambda given: given.length())
    bonds: Any = _option("auto", "Lines", "FLAG|PAIRS",
        "Ball and stick, by default for crystals and listed bonds. Or the longest: Ti-O=2.2.",
        lambda given: given.bonds())
    cell: Any = _option("auto", "Lines", "FLAG|MATRIX",
        "Draw the periodic box, or one whose edges are the rows of a 3 x 3 array.",
        lambda given: given.cell())
    unwrap: bool = _option(False, "Lines", "FLAG", "Make molecules whole across the box's walls.",
        lambda given: given.flag())
    repeat: Any = _option(None, "Lines", "FLAG|A,B,C",
        "Cells along each edge: 3,3,1. Off, a crystal's cell has no copies on its walls.",
        lambda given: given.repeat())
    polyhedra: Any = _option(None, "Lines", "LIST",
        "The elements to draw coordination polyhedra round: Ti.", lambda given: given.species())
    trails: int | None = _option(None, "Lines", "INTEGER",
        "How many earlier steps each particle draws behind it.", lambda given: given.steps())
    arrows: Any = _option(None, "Arrows", "COLUMNS",
        "A vector from each point: columns, their prefix such as forces, or a key of obsm.",
        lambda given: given.vectors(), Names.VECTORS)
    arrow_scale: Any = _option("auto", "Arrows", "NUMBER|auto",
        "1 ends each arrow at its point plus its vector.", lambda given: given.factor())
    xerr: Any = _option(None, "Error bars", "ERRORS",
        "Error bars along x: a column or a number, or two of them for below and above.",
        lambda given: given.errors(), Names.ERRORS)
    yerr: Any = _option(None, "Error bars", "ERRORS", "Along y.",
        lambda given: given.errors(), Names.ERRORS)
    zerr: Any = _option(None, "Error bars", "ERRORS", "Along z.",
        lambda given: given.errors(), Names.ERRORS)


@dataclass(frozen=True, eq=False, kw_only=True)
class ArrowOptions(PlotOptions):
    """The arguments of `arrows`."""

    vectors: Any = _option(None, "Arrows", "COLUMNS",
        "Draw arrows alone, along these columns or those with this prefix.",
        lambda given: given.vectors(), Names.VECTORS)
    scale: Any = _option(1, "Arrows", "NUMBER|auto", "The factor on vectors, or auto.",
        lambda given: given.factor())


@dataclass(frozen=True, eq=False, kw_only=True)
class BoxOptions(PlotOptions):
    """The arguments of `boxes`."""

    extents: Any = _option(None, "Boxes", "COLUMNS",
        "Draw a box round each row, with these full lengths along x, y and z.",
        lambda given: given.vectors(), Names.VECTORS)
    yaw: Any = _option(0, "Boxes", "NUMBER|COLUMN", "Turns each box about the up axis, in radians.",
        lambda given: given.angles(), Names.COLUMN)


@dataclass(frozen=True, eq=False, kw_only=True)
class MeshOptions(PlotOptions):
    """The arguments of `mesh` and `surface`."""

    normals: Any = _normals()


@dataclass(frozen=True, eq=False, kw_only=True)
class LineOptions(Options):
    """The arguments of `lines`."""

    group: Any = _option(None, "Lines", "COLUMN", "With --lines: a line for each of its values.",
        names=Names.COLUMN)
    dashed: bool = _option(False, "Lines", "FLAG", "With --lines: dashes, as for a threshold.",
        lambda given: given.flag())
# fmt: on

# The flag that asks the commands for another mark than points, and the options that it then takes.
MARK_OPTIONS: dict[str, type[PlotOptions]] = {
    "lines": LineOptions,
    "vectors": ArrowOptions,
    "extents": BoxOptions,
    "mesh": MeshOptions,
}


def declarations(kind: Any = Options) -> Iterator[tuple[str, Any, Declaration]]:
    """Each option's name, default and declaration."""
    return ((each.name, each.default, _declaration(each.metadata["is"])) for each in fields(kind))


def _declaration(declared: Declaration | ReadDeclaration) -> Declaration:
    if isinstance(declared, Declaration):
        return declared
    return Declaration(
        READING, declared.form, declared.about, lambda given: given.reading(), Names.NOTHING
    )


def _is_same(value: object, default: object) -> bool:
    return value is default or (isinstance(value, str | int | float) and value == default)


def instead_of(name: str, known: Collection[str]) -> str:
    """A hint for an unknown argument: motes' word for another library's, or a near miss."""
    if ours := next(
        (ours for ours, theirs in _OTHER_WORDS.items() if name in theirs.split()), None
    ):
        return f" motes calls it {ours}."
    return suggestion(name, known)
