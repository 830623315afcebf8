"""Sources whose rows are vertices with faces between them: a mesh, or a grid of heights."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from motes import checks, readers
from motes.checks import Array
from motes.data.cloud import Cloud
from motes.data.query import Query
from motes.data.sources.source import MemorySource
from motes.errors import MotesError
from motes.readers import Dataset
from motes.readers.units import split_quantity


@dataclass(frozen=True, eq=False)
class MeshSource(MemorySource):
    """A file or an object that has faces, or else any rows, and the `faces` that join them."""

    faces: Any = None

    def gather(self, query: Query) -> Cloud:
        cloud = super().gather(query)
        if self.faces is None:
            return cloud
        faces = triangulated(self.faces, len(cloud.dataset.table))
        return replace(cloud, dataset=replace(cloud.dataset, faces=faces))

    def _read(self, query: Query) -> Dataset | None:
        if self.faces is not None:
            return super()._read(query)
        if self.data is None or isinstance(self.data, np.ndarray | pd.DataFrame | list | dict):
            raise MotesError("mesh needs one file or object with faces, or vertices and faces.")
        if name := next(iter(query.reading), None):
            raise MotesError(f"{name} has no use in reading a mesh.")
        dataset = readers.load_mesh(self.data)
        return replace(dataset, table=dataset.table.copy())


def triangulated(faces: Any, rows: int) -> Array:
    """(M, 3), from a caller's polygons of row numbers. Each is cut as a fan."""
    checks.row_count("faces", faces)
    expected = "the row numbers of three or more corners each"
    try:
        groups = [np.asarray(faces)]
    except ValueError:  # polygons of several sizes
        if not all(np.ndim(face) == 1 for face in faces):
            raise checks.refuse("faces", expected, faces) from None
        sizes = pd.Series(map(len, faces))
        groups = [np.array([faces[n] for n in at]) for at in sizes.groupby(sizes).indices.values()]
    fans = []
    for polygons in map(np.atleast_2d, groups):
        is_whole = polygons.dtype.kind in "iuf" and bool((polygons == np.round(polygons)).all())
        if polygons.ndim != 2 or polygons.shape[1] < 3 or not (is_whole and len(polygons)):
            raise checks.refuse("faces", expected, faces)
        if (wrong := (polygons < 0) | (polygons >= rows)).any():
            hint = " Subtract 1 if they count from 1." * bool(
                polygons.min() > 0 and polygons.max() == rows
            )
            raise MotesError(
                f"faces names row {polygons[wrong][0]:g}, but the {rows:,} rows count from 0.{hint}"
            )
        fan = [(0, n, n + 1) for n in range(1, polygons.shape[1] - 1)]
        fans.append(polygons[:, fan].reshape(-1, 3).astype(np.intp))
    return np.concatenate(fans)


@dataclass(frozen=True, eq=False)
class HeightGrid:
    """Heights in `shape` rows and columns, as `x`, `y` and `z` for each in turn, row by row."""

    shape: tuple[int, int]
    x: Any
    y: Any
    z: Any

    @classmethod
    def of(cls, x: Any, y: Any, z: Any) -> "HeightGrid":
        """x goes along z's rows, and y down it. By default they are z's labels or places."""
        if y is None and z is None:
            x, z = None, x
        if len(shape := _shape("z", z)) != 2 or min(shape) < 2:
            raise MotesError(
                f"z must be a grid of heights, 2 x 2 or more, and it has the shape {shape}.\n"
                "For scattered points, use scatter, or give their faces to mesh."
            )
        size = shape[0], shape[1]
        is_table = isinstance(z, pd.DataFrame)
        x = (z.columns if is_table else np.arange(size[1])) if x is None else x
        y = (z.index if is_table else np.arange(size[0])) if y is None else y
        return cls(
            size,
            _spread("x", x, size, (1, -1)),
            _spread("y", y, size, (-1, 1)),
            _spread("z", z, size),
        )

    def flattened(self, value: Any) -> Any:
        """An option's value with a row for each height, if it came in the grid's shape."""
        is_nested = isinstance(value, list) and bool(value) and isinstance(value[0], list)
        shape = _shape("A grid", value) if is_nested else getattr(value, "shape", ())
        if tuple(shape[:2]) != self.shape:
            return value
        return _plain(value).reshape(-1, *shape[2:])

    def faces(self) -> Array:
        """Two triangles for each cell. One that lacks a corner keeps the triangle of the others."""
        numbers = np.arange(self.shape[0] * self.shape[1]).reshape(self.shape)
        cells = numbers[:-1, :-1], numbers[:-1, 1:], numbers[1:, 1:], numbers[1:, :-1]
        quads = np.column_stack([corners.ravel() for corners in cells])
        missing = np.asarray(pd.isna(split_quantity(self.z)[0]))[quads]
        turned = missing[:, 0] | missing[:, 2]
        quads[turned] = np.roll(quads[turned], 1, axis=1)
        return np.asarray(quads[:, [(0, 1, 2), (0, 2, 3)]].reshape(-1, 3))


def _shape(name: str, value: Any) -> tuple[int, ...]:
    try:
        return tuple(np.shape(value))
    except ValueError:
        raise MotesError(f"{name} has rows of different lengths.") from None


def _plain(value: Any) -> Any:
    """An array, with NaN for what was masked. A quantity keeps its unit."""
    if isinstance(value, np.ma.MaskedArray):
        is_number = value.dtype.kind in "iuf"
        return np.where(value.mask, np.nan, value.data) if is_number else value.data
    return value if split_quantity(value)[1] else np.asarray(value)


def _spread(name: str, value: Any, shape: tuple[int, int], along: tuple[int, int] = (1, -1)) -> Any:
    """A value for each height, under the name that it came with."""
    own = _shape(name, value)
    values = _plain(value)
    values = values.reshape(along) if len(own) == 1 else values
    if values.ndim != 2 or any(n not in (1, m) for n, m in zip(values.shape, shape, strict=True)):
        raise MotesError(
            f"{name} has the shape {own}, which does not suit the {shape} of z.\n"
            "Give x for each column of z and y for each row, or both for each height."
        )
    rows, columns = (np.indices(shape).reshape(2, -1).T % values.shape).T
    title = getattr(value, "name", None)
    spread = values[rows, columns]
    return pd.Series(spread, name=title) if isinstance(title, str) else spread
