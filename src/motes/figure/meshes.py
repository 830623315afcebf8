"""The functions that draw faces: `mesh` and `surface`."""

import inspect
from collections.abc import Callable
from dataclasses import replace
from typing import Any, TypeVar

from motes.data.sources.faces import HeightGrid, MeshSource
from motes.figure.figure import Figure, made_by
from motes.figure.functions import fitted_figure
from motes.figure.recording import source_named
from motes.figure.signature import describe, refuse_unknown
from motes.plot.marks.mesh import HeightField, Mesh
from motes.plot.options import MeshOptions
from motes.plot.scales.coloring import HEIGHT

F = TypeVar("F", bound=Callable[..., Figure])


def _described(function: F) -> F:
    """Spell its `**options` out in its signature and its docstring."""
    *leading, _ = inspect.signature(function).parameters.values()
    describe(function, leading, MeshOptions, by_name=True)
    return function


@_described
def mesh(data: Any = None, faces: Any = None, **options: Any) -> Figure:
    """Draw a mesh, shaded smoothly but for its sharp edges. Its rows are its vertices.

    `data` is a PLY, OBJ, OFF, STL or glTF file, or a trimesh or Open3D object. With `faces`, which
    hold the row numbers of each polygon's corners, it is any data that `scatter` takes.
    """
    refuse_unknown(mesh, MeshOptions, options)
    figure = fitted_figure(lambda _: MeshSource(data, faces), Mesh, MeshOptions(**options))
    return _recorded(figure, "mesh", source_named(data), {"faces": faces} | options)


@_described
def surface(x: Any = None, y: Any = None, z: Any = None, **options: Any) -> Figure:
    """Draw a grid of heights `z`, with a hole wherever one is missing, coloured by height.

    `x` and `y` have z's shape, or one value for each of its columns and each of its rows. Without
    them, as in `surface(z)`, they count those. Values for `color`, `opacity` and `where` have z's
    shape too.
    """
    refuse_unknown(surface, MeshOptions, options)
    grid = HeightGrid.of(x, y, z)
    asked = MeshOptions(
        grid.x, grid.y, grid.z, **{n: grid.flattened(v) for n, v in options.items()}
    )
    if asked.color is None and asked.panels is None:
        asked = replace(asked, color=HEIGHT)
    figure = fitted_figure(lambda _: MeshSource(None, grid.faces()), HeightField, asked)
    return _recorded(figure, "surface", None, {"x": x, "y": y, "z": z} | options)


def _recorded(figure: Figure, function: str, data: Any, arguments: dict[str, Any]) -> Figure:
    given = {name: value for name, value in arguments.items() if value is not None}
    return made_by(figure, function, data, {n: v for n, v in given.items() if n != "client"})
