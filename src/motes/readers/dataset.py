"""The `Dataset`, which every file and every object in memory is turned into."""

from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from motes.checks import Array, Vector
from motes.errors import MotesError, suggestion
from motes.readers import graphs
from motes.readers.axes import Axes, find_axes, is_embedding
from motes.readers.cell import Cell
from motes.readers.columns import INDEX, UNNAMED, listing
from motes.readers.dtypes import plain_column
from motes.readers.numerals import is_float, is_number_or_missing, to_float
from motes.readers.radii import RadiusRule
from motes.readers.rgb import find_rgb
from motes.readers.shape_columns import SPLAT_ROTATION, ShapeColumns, normalized, vectors
from motes.readers.units import Unit, length_unit
from motes.readers.unusable import Unusable, find_unusable
from motes.scene.frozen import Memo

Name = str | int | np.integer[Any]
Kind = Literal["table", "embedding", "scan", "atoms", "particles"]
"""Particles are those of a fluid or a galaxy, which make no molecules."""

NO_AXIS = "none"
_MOLECULE_COLUMNS = (
    "mol", "molecule", "ix", "iy", "iz", "xs", "ys", "zs", "xsu", "ysu", "zsu", "altloc", "id"
)  # fmt: skip
"""What finding bonds and unwrapping molecules look at, besides elements."""


class Time(NamedTuple):
    """The physical time of a simulation's frame, with its unit if the file states one."""

    value: float
    unit: str | None = None

    @classmethod
    def written(cls, text: str, unit: str | None = None) -> "Time | None":
        """The time that a file writes so, or None if that is no finite number."""
        is_known = is_float(text) and np.isfinite(to_float(text))
        return cls(to_float(text), unit) if is_known else None

    def __str__(self) -> str:
        return f"t = {self.value:,.10g} {self.unit or ''}".rstrip()


@dataclass(frozen=True, eq=False)
class Dataset:
    """A table of points, and what its source says about how to draw them."""

    table: pd.DataFrame
    """Has unique `str` column names and a `RangeIndex`."""
    kind: Kind = "table"
    coordinates: Axes | None = None
    """The position's columns, where the format or the basis fixes them."""
    guessed_axes: Axes | None = None
    """Those that were found by their values, before any rows were filtered out."""
    image_axes: Axes | None = None
    """The x and y that are an image's pixels. Along them y points down, and `radius_rule` holds."""
    color: str | None = None
    """The column to colour by when the user names none."""
    palettes: Mapping[str, Mapping[Hashable, str]] = field(default_factory=dict)
    """Column -> label -> "#rrggbb"."""
    value_names: Mapping[str, Mapping[Hashable, str]] = field(default_factory=dict)
    """Column -> code -> what the format calls it, as LAS calls class 2 "Ground"."""
    radius_rule: RadiusRule | None = None
    up: str | None = None
    unit: str | None = None
    """The unit of length of the source's own coordinates."""
    units: Mapping[str, Unit] = field(default_factory=dict)
    """The units of the columns that came as quantities."""
    axis_lengths: Vector | None = None
    """How long a step of 1 along each coordinate is in `unit`, where x and y are degrees."""
    thins_out: bool = False
    """Whether a dense middle fades into far points without end, as a LiDAR sweep's does."""
    row_labels: pd.Index | None = None
    """The index that a data frame came with."""

    element: str | None = None
    """The column that names each atom's element."""
    bonds: Array | None = None
    """(M, 2) row numbers, if the source lists all its bonds."""
    partial_bonds: Array | None = None
    """(M, 2) row numbers, if it lists only some, as a PDB file does."""
    faces: Array | None = None
    """(M, 3) row numbers of a mesh's triangles, which only `load_mesh` reads."""
    cell: Cell | None = None
    is_crystal: bool = False
    """Whether `cell` is a crystal's unit cell, and no simulation's box."""
    frame: int | None = None
    """Its place among its file's frames, where those are read in turn."""
    step: int | None = None
    """The simulation's own number for this frame."""
    time: Time | None = None

    genes: Collection[str] = ()
    """Names that could have been columns, had they been asked for."""
    gene_columns: frozenset[str] = frozenset()
    embeddings: Mapping[str, Axes] = field(default_factory=dict)
    """The columns of each of an AnnData's embeddings."""
    basis: str | None = None
    """The embedding that the caller named, whose components numbers then stand for."""
    graphs: Mapping[str, Callable[[], Any]] = field(default_factory=dict)
    """Name -> a function that reads the graph's matrix."""

    @cached_property
    def memo(self) -> Memo:
        return Memo()

    @cached_property
    def radii(self) -> Array | None:
        """Each row's radius in data units, or None if the source states none."""
        return self.radius_rule.apply(self.table) if self.radius_rule else None

    @cached_property
    def opacity(self) -> Array | None:
        """Each Gaussian splat's opacity from 0 to 1, of which its file stores the logit."""
        if not self.are_splats or "opacity" not in self.table:
            return None
        logits = np.nan_to_num(self.table["opacity"].to_numpy(np.float64))
        opacity: Array = 0.5 + 0.5 * np.tanh(logits / 2)
        return opacity

    @cached_property
    def normals(self) -> Array | None:
        """(N, 3) unit normals, with NaN where a row has none, or None if no row has one."""
        stated = None if self.are_splats else vectors(self.table, self._shapes.normal)
        normals = None if stated is None else normalized(stated)
        return None if normals is None or np.isnan(normals[:, 0]).all() else normals

    @cached_property
    def semiaxes(self) -> Array | None:
        """(N, 3) in data units, along each ellipsoid's own axes, or None if there are no shapes.

        A row that states no shape is a ball of its radius. A disc has one semiaxis of 0.
        """
        rule = RadiusRule("length", self._shapes.semiaxes, self._shapes.scale)
        rule = self.radius_rule if self.radius_rule and self.are_splats else rule
        if len(rule.columns) < 2 or (lengths := rule.lengths(self.table)) is None:
            return None
        lengths = np.pad(lengths, ((0, 0), (0, 3 - lengths.shape[1])))  # Flat splats have two.
        has_shape = np.isfinite(lengths).all(axis=1) & (lengths >= 0).all(axis=1)
        has_shape &= np.count_nonzero(lengths, axis=1) >= 2
        if has_shape.all():
            return lengths
        radii = rule.apply(self.table) if self.radii is None else self.radii
        return None if radii is None else np.where(has_shape[:, None], lengths, radii[:, None])

    @cached_property
    def orientations(self) -> Array | None:
        """(N, 4) unit quaternions (w, x, y, z) that turn each row's own axes into the source's.

        A row that states none is not turned.
        """
        names = SPLAT_ROTATION if self.are_splats else self._shapes.orientation
        if (stated := vectors(self.table, names)) is None:
            return None
        quaternions = normalized(stated)
        return np.where(np.isnan(quaternions[:, :1]), (1.0, 0, 0, 0), quaternions)

    @cached_property
    def _shapes(self) -> ShapeColumns:
        return ShapeColumns.of(self.table)

    def column(self, name: Name) -> pd.Series:
        """Return a column by name or by position, or the index that a data frame came with."""
        labels = self.row_labels
        if labels is not None and name not in self.table:
            if name in labels.names:
                level = name if isinstance(name, str) else int(name)
                return plain_column(pd.Series(labels.get_level_values(level), name=name))
            if name == INDEX:
                return plain_column(pd.Series(labels.to_flat_index(), name=name))
        return self.table[self._resolve(name)]

    def axes(self, x: Name | None = None, y: Name | None = None, z: Name | None = None) -> Axes:
        """Check the names that are given, and find the others. There are two or three."""
        flat = isinstance(z, str) and z.lower() == NO_AXIS and z not in self.table
        asked = (x, y) if flat else (x, y, z)
        given = [None if name is None else self._axis(name) for name in asked]
        return find_axes(self.table, given, self.coordinates, self.guessed_axes)

    def along(self, axes: Axes) -> "Dataset":
        """The data set as drawn along `axes`.

        A slide's way up and radii hold only in its pixels.
        """
        if self.image_axes is None:
            return self
        is_image = axes[:2] == self.image_axes
        return replace(self, up="-z") if is_image else replace(self, radius_rule=None)

    def unit_of(self, name: str) -> Unit | None:
        """The unit of a column of quantities, or of one of the source's own coordinates."""
        is_length = name in (self.coordinates or ())[2 * bool(self.axis_lengths) :]
        return self.units.get(name) or (length_unit(self.unit) if is_length else None)

    def kind_along(self, axes: Sequence[str]) -> Kind:
        """What the points are when drawn along `axes`, which need not be the usual ones."""
        if self.kind not in ("table", "embedding"):
            return self.kind
        of_one = any(set(axes) <= set(names) for names in self.embeddings.values())
        return "embedding" if of_one or is_embedding(axes) else "table"

    def positions(self, axes: Sequence[str]) -> NDArray[np.floating[Any]]:
        """Return (N, 3) positions, with NaN for missing cells, and z = 0 for two axes.

        It may be a view of the input.
        """
        columns = [self.column(name) for name in axes]
        narrow = all(str(column.dtype).lower() == "float32" for column in columns)
        dtype = np.float32 if narrow else np.float64
        names = list(self.table.columns)
        start = names.index(axes[0]) if axes[0] in names else 0
        in_a_row = len(axes) == 3 and names[start : start + 3] == list(axes)
        if in_a_row and all(column.dtype == dtype for column in columns):
            return self.table.iloc[:, start : start + 3].to_numpy()
        positions = np.zeros((len(self.table), 3), dtype)
        for slot, column in enumerate(columns):
            positions[:, slot] = coordinate_numbers(column).to_numpy(dtype, na_value=np.nan)
        return positions

    def rgb(self) -> NDArray[np.float32] | None:
        """Return the data's own colours as (N, 3) sRGB in 0..1, or None if it has none."""
        columns = find_rgb(self.table)
        return columns.decode(self.table) if columns else None

    def unusable(self, asked: Collection[object] = ()) -> list[Unusable]:
        """The rows of a scan that are no measurements, and belong in no figure.

        Those that a column marks are kept if the caller has `asked` about that column.
        """
        if self.kind != "scan":
            return []
        found = find_unusable(self.table, self.coordinates, "classification" in self.value_names)
        return [rows for rows in found if rows.column is None or rows.column not in asked]

    def code(self, column: str, name: object) -> Any:
        """The code that `name` stands for in a column, in any case, or else `name` itself."""
        codes = {text.casefold(): code for code, text in self.value_names.get(column, {}).items()}
        return codes.get(name.replace("_", " ").casefold(), name) if isinstance(name, str) else name

    def graph(self, name: str) -> Array:
        """The (M, 2) row pairs of an entry of an AnnData's `obsp`."""
        if name in self.graphs:
            return graphs.pairs(self.graphs[name]())
        if self.graphs:
            hint = suggestion(name, self.graphs) or f" There are {listing(list(self.graphs))}."
        else:
            hint = " A name is for an AnnData's obsp, which scanpy.pp.neighbors fills."
        raise MotesError(f"There is no graph {name!r}.{hint}")

    def take(self, rows: Array) -> "Dataset":
        """Select the rows with these numbers, and the bonds and faces wholly among them."""
        bonds, partial_bonds, faces = (
            None if ends is None else graphs.among(ends, rows, len(self.table))
            for ends in (self.bonds, self.partial_bonds, self.faces)
        )
        return replace(
            self,
            table=self.table.take(rows).reset_index(drop=True),
            row_labels=None if self.row_labels is None else self.row_labels.take(rows),
            bonds=bonds,
            partial_bonds=partial_bonds,
            faces=faces,
            graphs={},
        )

    def keep_columns(self, names: Iterable[object]) -> "Dataset":
        """Drop all columns but these, and those that colours, shapes and bonds come from."""
        rgb = find_rgb(self.table)
        needed = [*names, self.color, self.element, *(rgb.names if rgb else ())]
        needed += self.radius_rule.columns if self.radius_rule else ()
        needed += (
            ["opacity", *SPLAT_ROTATION] if self.are_splats else ShapeColumns.needed(self.table)
        )
        needed += _MOLECULE_COLUMNS if self.is_simulated else ()
        needed += ["withheld", *self.value_names] if self.kind == "scan" else []
        kept = [name for name in self.table.columns if name in needed]
        return self if len(kept) == self.table.shape[1] else replace(self, table=self.table[kept])

    @property
    def in_degrees(self) -> bool:
        """Whether its own x and y are longitude and latitude, whose steps differ in length."""
        return self.axis_lengths is not None and self.axis_lengths[0] != self.axis_lengths[1]

    @property
    def is_simulated(self) -> bool:
        """Whether its points may have ids, a box and other steps."""
        return self.kind in ("atoms", "particles")

    @property
    def are_splats(self) -> bool:
        return self.radius_rule is not None and self.radius_rule.meaning == "splat"

    def _axis(self, name: Name) -> str:
        is_count = isinstance(name, int | np.integer | str) and str(name).lstrip("-").isdecimal()
        if self.basis is None or not is_count:
            return self._resolve(name)
        components = self.embeddings[self.basis]
        if int(name) < 1:
            raise MotesError(f"Components of a basis count from 1, so there is no {name}.")
        if int(name) > len(components):
            raise MotesError(f"{self.basis!r} has {len(components)} components, and no {name}.")
        return components[int(name) - 1]

    def _resolve(self, name: Name) -> str:
        if not isinstance(name, str | int | np.integer):
            raise MotesError(f"A column is picked by its name, not by a {type(name).__name__}.")
        names, text = list(self.table.columns), str(name)
        if text in names:
            return text
        if text in UNNAMED and INDEX in names:
            return INDEX
        if text.isdecimal() and int(text) < len(names):
            return names[int(text)]
        hint = suggestion(text, [*names, *self.genes]) or f" The columns are {listing(names)}."
        raise MotesError(f"There is no column {name!r}.{hint}")


Frames = Iterator[Callable[[], Dataset]]
"""A file's frames. One is parsed only when it is called, so that passing over it costs little."""


def concatenate(datasets: Sequence[Dataset]) -> Dataset:
    """Join data sets row after row. A categorical keeps all the parts' categories."""
    tables = [dataset.table for dataset in datasets]
    for name in tables[0]:
        kinds: Any = [table[name].dtype for table in tables if name in table]
        if all(isinstance(kind, pd.CategoricalDtype) for kind in kinds) and len(set(kinds)) > 1:
            labels = dict.fromkeys(label for kind in kinds for label in kind.categories)
            kind = {name: pd.CategoricalDtype(list(labels))}
            tables = [table.astype(kind) if name in table else table for table in tables]
    starts = np.cumsum([0, *map(len, tables)])

    def joined(name: str) -> Array | None:
        parts = zip((getattr(dataset, name) for dataset in datasets), starts, strict=False)
        moved = [pairs + start for pairs, start in parts if pairs is not None]
        return np.concatenate(moved) if moved else None

    def merged(name: str) -> dict[str, Any]:
        whole: dict[str, Any] = {}
        for dataset in datasets:
            for column, entries in getattr(dataset, name).items():
                whole[column] = {**entries, **whole.get(column, {})}
        return whole

    rules = {dataset.radius_rule for dataset in datasets}
    return replace(
        datasets[0],
        table=pd.concat([t for t in tables if len(t)] or tables[:1], ignore_index=True),
        palettes=merged("palettes"),
        value_names=merged("value_names"),
        radius_rule=rules.pop() if len(rules) == 1 else None,
        row_labels=None,
        bonds=joined("bonds"),
        partial_bonds=joined("partial_bonds"),
        faces=joined("faces"),
        graphs={},
    )


def coordinate_numbers(column: pd.Series) -> pd.Series:
    """A column as numbers, or an error that names the cell that is none."""
    if column.dtype.kind in "biuf":
        return column
    if column.dtype.kind in "mMc":
        raise MotesError(f"Column {column.name!r} holds {column.dtype}, which is no coordinate.")
    cells = column.dropna().astype(str).str.strip()
    cells = cells[cells != ""]
    refused = cells[~cells.map(is_float).astype(bool)]
    if refused.empty:
        return cells.map(to_float).reindex(column.index)
    # One word keeps a whole column of decimal commas as text. Blame the word.
    words = (row for row, cell in refused.items() if not is_number_or_missing(cell))
    row = next(words, refused.index[0])
    raise MotesError(
        f"Column {column.name!r} has {refused.to_dict()[row][:40]!r} in row {row} "
        "(counting from 0), where a coordinate needs a number."
    )
