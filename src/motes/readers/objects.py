"""Tell the kinds of data in memory apart by what they offer, with none of their libraries."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from motes import checks
from motes.errors import MotesError
from motes.read_arguments import Input
from motes.readers.anndata.annotated import from_anndata
from motes.readers.atoms.toolkits import from_ase, from_mdanalysis
from motes.readers.attrs import restore
from motes.readers.dataset import Dataset
from motes.readers.options import ReadOptions
from motes.readers.scans.las_meaning import from_las
from motes.readers.scans.meshes import from_open3d, from_trimesh
from motes.readers.tables.astronomy import from_astropy, from_sky_coordinates
from motes.readers.tables.containers import (
    frame_columns,
    from_array,
    from_arrow,
    from_frame,
    from_mapping,
    from_records,
    to_array,
)
from motes.readers.units import split_quantity

# By a library's name and that of its class.
_MESHES: dict[tuple[str, str], Callable[..., Dataset]] = {
    ("open3d", "PointCloud"): from_open3d,
    ("open3d", "TriangleMesh"): from_open3d,
    ("trimesh", "PointCloud"): from_trimesh,
    ("trimesh", "Scene"): from_trimesh,
    ("trimesh", "Trimesh"): from_trimesh,
}
_WRAPPERS: dict[tuple[str, str], Callable[..., Dataset]] = {
    ("ase", "Atoms"): from_ase,
    ("MDAnalysis", "Universe"): from_mdanalysis,
    ("MDAnalysis", "GroupBase"): from_mdanalysis,
    ("astropy", "SkyCoord"): from_sky_coordinates,
    ("laspy", "LasData"): lambda data: from_las(data.header, data.points),
    **_MESHES,
}


def load(data: Any, options: ReadOptions, wanted: Sequence[str]) -> Dataset:
    """Wrap any data in memory, which is never written to."""
    checks.row_count("The data", data)
    if hasattr(type(data), "obsm"):
        options.check_suit(Input.ANNDATA)
        return from_anndata(data, options, wanted)
    options.check_suit(None)
    numbers, unit = split_quantity(data)
    if numbers is not data:
        dataset = from_array(to_array(numbers, "The data"))
        return replace(dataset, units=dict.fromkeys(dataset.table.columns, unit) if unit else {})
    if isinstance(data, pd.DataFrame):
        return restore(from_frame(data), data.attrs)
    if hasattr(type(data), "colnames"):  # astropy's table
        return from_astropy(data)
    if isinstance(data, Mapping):
        return from_mapping(data)
    if hasattr(data, "column_names") and hasattr(data, "schema"):
        return from_arrow(data)
    if wrap := _wrapper_of(data, _WRAPPERS):
        return wrap(data)
    if isinstance(data, list | tuple) and data and all(isinstance(r, Mapping) for r in data):
        return from_records(data)
    if not isinstance(data, list | tuple | np.ndarray) and (columns := frame_columns(data)):
        return from_mapping(columns)
    if isinstance(data, list | tuple) or hasattr(data, "__array__"):
        return from_array(to_array(data, "The data"))
    raise MotesError(
        f"Cannot draw a {type(data).__name__}. Pass a path, an (N, 3) array, a data frame, "
        "a dict of columns or an AnnData."
    )


def load_mesh(data: Any) -> Dataset:
    """Wrap a mesh of trimesh or Open3D, with its faces."""
    if (wrap := _wrapper_of(data, _MESHES)) is None:
        raise MotesError(f"A {type(data).__name__} has no faces. Pass them too, as faces.")
    return wrap(data, with_faces=True)


def _wrapper_of(
    data: object, wrappers: Mapping[tuple[str, str], Callable[..., Dataset]]
) -> Callable[..., Dataset] | None:
    kinds = ((kind.__module__.partition(".")[0], kind.__name__) for kind in type(data).__mro__)
    return next((wrappers[kind] for kind in kinds if kind in wrappers), None)
