"""AnnData in .h5ad files and Zarr stores. Only the genes that are asked for are read."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from motes.errors import MotesError, ignoring, import_extra
from motes.readers import hdf5
from motes.readers.anndata import zarr_store
from motes.readers.anndata.annotated import Genes, Parts, assemble, from_anndata, gene_column
from motes.readers.dataset import Dataset
from motes.readers.options import ReadOptions
from motes.readers.streams import suffix_of

_BLOCK = 2**22


def read(path: Path, options: ReadOptions, wanted: Sequence[str]) -> Dataset:
    with _opened(path) as file:
        (zarr_store if _is_zarr(path) else hdf5).check_contents(path, file, _holds_counts)
        if "obs" not in file:
            raise MotesError("It has no obs table, and so is no AnnData.")
        if not _is_group(file["obs"]):  # Before anndata 0.7, whose parts make sense only together.
            return from_anndata(import_module("anndata").read_h5ad(path), options, wanted)
        obs = _frame(file["obs"])

        def genes(matrix: Any, var: pd.DataFrame) -> Genes:
            return Genes(var, partial(_expression, matrix, len(obs)))

        var = _frame(file["var"]) if "var" in file else pd.DataFrame()
        uns, embeddings = _members(file, "uns"), _embeddings(file)
        graph = partial(_graph, path.absolute())
        parts = Parts(
            obs,
            embeddings,
            genes(file["X"], var) if "X" in file else None,
            genes(file["raw/X"], _frame(file["raw/var"])) if "raw/X" in file else None,
            {key: genes(node, var) for key, node in _members(file, "layers").items()},
            {key: partial(graph, node.name) for key, node in _members(file, "obsp").items()},
            lambda key: _stored(uns[key]) if key in uns else None,
        )
        dataset = assemble(parts, options, wanted)
        for key, names in dataset.embeddings.items() if _is_zarr(path) else ():
            if dataset.coordinates == names[:3]:
                zarr_store.check_chunks(embeddings[key], dataset.positions(names[:2])[:, :2])
        return dataset


def _is_zarr(path: Path) -> bool:
    return path.is_dir() or suffix_of(path) != ".h5ad"


def _holds_counts(name: str) -> bool:
    """Whether an array is one of genes, which packs very well and is never read whole."""
    return name.startswith(("layers/", "raw/X", "X"))


@contextmanager
def _opened(path: Path) -> Iterator[Any]:
    anndata = import_extra("anndata", "zarr" if _is_zarr(path) else "h5ad", "Reading AnnData")
    opened = zarr_store.open_zarr(path) if _is_zarr(path) else hdf5.open_hdf5(path, "h5ad", "h5ad")
    with opened as file, ignoring(anndata.OldFormatWarning):
        yield file


def _element(node: Any) -> Any:
    return import_module("anndata.io").read_elem(node)


def _stored(node: Any) -> Any:
    """An entry of `uns`, without a slide's images, which are large."""
    if _is_group(node) and node.attrs.get("encoding-type", "dict") == "dict":
        return {key: _stored(node[key]) for key in node.keys() if key != "images"}  # noqa: SIM118
    return _element(node)


def _graph(path: Path, name: str) -> Any:
    with _opened(path) as file:
        matrix = _element(file[name])
        if hasattr(matrix, "check_format"):
            matrix.check_format()  # SciPy would follow a damaged index out of its arrays.
        return matrix


def _is_group(node: Any) -> bool:
    return hasattr(node, "keys")


def _members(file: Any, key: str) -> dict[str, Any]:
    """Return a mapping's entries. Its version 0.2 lists the keys, and numbers the children."""
    if key not in file:
        return {}
    if (node := file[key]).attrs.get("encoding-version") == "0.2.0":
        return {name: node[f"item_{i}"] for i, name in enumerate(_element(node["keys"]))}
    return {name: node[name] for name in sorted(node.keys())}


def _frame(node: Any) -> pd.DataFrame:
    """Read a stored data frame."""
    if "columns" not in node or "column-order" in node.attrs:
        return pd.DataFrame(_element(node))
    # Version 0.3 does the same, and is too new for the anndata that Python 3.11 can have.
    names = list(_element(node["columns"]))
    table = pd.DataFrame({name: _element(node[f"column_{i}"]) for i, name in enumerate(names)})
    if (index := node.attrs.get("df:index")) is None:
        return table
    return table.set_index(names[index]).rename_axis(names[index].removeprefix("_index") or None)


def _embeddings(file: Any) -> dict[str, Any]:
    nodes = {
        key: _frame(node).to_numpy() if node.attrs.get("encoding-type") == "dataframe" else node
        for key, node in _members(file, "obsm").items()
    }
    return {key: node for key, node in nodes.items() if not _is_group(node) and node.ndim == 2}


def _expression(matrix: Any, cells: int, gene: int) -> NDArray[Any]:
    """One gene's values, read in blocks. anndata would load all sparse rows to get them."""
    if not _is_group(matrix):
        return gene_column(matrix, gene)
    data, indices, starts = matrix["data"], matrix["indices"], matrix["indptr"]
    for part in data, indices, starts:
        zarr_store.check_chunks(part)
    values = np.zeros(cells, data.dtype)
    if "csc" in str(matrix.attrs.get("encoding-type", matrix.attrs.get("h5sparse_format"))):
        start, stop = starts[gene : gene + 2]
        np.add.at(values, indices[start:stop], data[start:stop])
        return values
    starts = starts[:]
    if len(starts) != cells + 1 or (np.diff(starts) < 0).any() or starts[-1] > indices.shape[0]:
        raise MotesError("It is cut short or damaged: the rows of its genes are not whole.")
    for start in range(0, indices.shape[0], _BLOCK):
        hits = np.flatnonzero(indices[start : start + _BLOCK] == gene)
        rows = np.searchsorted(starts, start + hits, side="right") - 1
        np.add.at(values, rows, data[start : start + _BLOCK][hits])
    return values
