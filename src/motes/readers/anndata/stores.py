"""AnnData's .h5ad files. Of the expression matrix, only the genes that are asked for are kept."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from importlib import import_module
from math import prod
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from motes.errors import MotesError, ignoring, import_extra
from motes.readers.anndata.annotated import Genes, Parts, assemble, from_anndata, gene_column
from motes.readers.dataset import Dataset
from motes.readers.options import ReadOptions
from motes.readers.streams import check_unpacked, library_errors

_BLOCK = 2**22
_FILTER_NAMES = {307: "bzip2", 32001: "Blosc", 32004: "LZ4", 32015: "Zstandard (zstd)"}


def read(path: Path, options: ReadOptions, wanted: Sequence[str]) -> Dataset:
    with _opened(path) as file:
        _check_contents(path, file)
        if "obs" not in file:
            raise MotesError("It is HDF5 without an obs table, and so no h5ad file.")
        if not _is_group(file["obs"]):  # Before anndata 0.7, whose parts make sense only together.
            return from_anndata(import_module("anndata").read_h5ad(path), options, wanted)
        obs = _frame(file["obs"])

        def genes(matrix: Any, var: pd.DataFrame) -> Genes:
            return Genes(var, partial(_expression, matrix, len(obs)))

        var = _frame(file["var"]) if "var" in file else pd.DataFrame()
        uns = _members(file, "uns")
        parts = Parts(
            obs,
            _embeddings(file),
            genes(file["X"], var) if "X" in file else None,
            genes(file["raw/X"], _frame(file["raw/var"])) if "raw/X" in file else None,
            {key: genes(node, var) for key, node in _members(file, "layers").items()},
            {
                k: partial(_graph, path.absolute(), n.name)
                for k, n in _members(file, "obsp").items()
            },
            lambda key: _stored(uns[key]) if key in uns else None,
        )
        return assemble(parts, options, wanted)


@contextmanager
def _opened(path: Path) -> Iterator[Any]:
    anndata = import_extra("anndata", "h5ad", "Reading .h5ad")
    h5py = import_extra("h5py", "h5ad", "Reading .h5ad")
    with library_errors("h5ad"), h5py.File(path, "r") as file, ignoring(anndata.OldFormatWarning):
        yield file


def _element(node: Any) -> Any:
    return import_module("anndata.io").read_elem(node)


def _stored(node: Any) -> Any:
    """An entry of `uns`, without a slide's images, which are large."""
    if _is_group(node) and node.attrs.get("encoding-type", "dict") == "dict":
        return {key: _stored(child) for key, child in node.items() if key != "images"}
    return _element(node)


def _graph(path: Path, name: str) -> Any:
    with _opened(path) as file:
        matrix = _element(file[name])
        if hasattr(matrix, "check_format"):
            matrix.check_format()  # SciPy would follow a damaged index out of its arrays.
        return matrix


def _check_contents(path: Path, file: Any) -> None:
    """Refuse HDF5 that points into other files, claims too much, or needs a plugin."""
    h5py, sizes = import_module("h5py"), []
    filters: set[int] = set()

    def foreign(name: str, link: Any) -> str | None:
        if not isinstance(link, h5py.HardLink):
            return name if isinstance(link, h5py.ExternalLink) else None
        node = file[name]
        if not isinstance(node, h5py.Dataset):
            return None
        # A dense matrix of counts is mostly zeros and packs very well, and is never read whole.
        in_part = name.startswith(("layers/", "raw/X", "X")) and node.ndim == 2
        shapes = (node.shape or ())[: 1 if in_part else None], node.chunks or ()
        sizes.append(max(map(prod, shapes)) * node.dtype.itemsize)
        settings = node.id.get_create_plist()
        filters.update(settings.get_filter(i)[0] for i in range(settings.get_nfilters()))
        return name if node.external or node.is_virtual else None

    if name := file.visititems_links(foreign):
        raise MotesError(f"Its {name!r} points into another file, which motes does not follow.")
    check_unpacked(path, sum(sizes))
    if not all(map(h5py.h5z.filter_avail, filters)):
        with suppress(ImportError):
            import_module("hdf5plugin")
    for code in filters:
        if not h5py.h5z.filter_avail(code):
            raise MotesError(
                f"It is compressed with the HDF5 filter {_FILTER_NAMES.get(code, code)}, which "
                "needs a plugin. Run: pip install hdf5plugin"
            )


def _is_group(node: Any) -> bool:
    return hasattr(node, "keys")


def _members(file: Any, key: str) -> dict[str, Any]:
    """Return a mapping's entries. Its version 0.2 lists the keys, and numbers the children."""
    node = file.get(key, {})
    if node and node.attrs.get("encoding-version") == "0.2.0":
        return {name: node[f"item_{i}"] for i, name in enumerate(_element(node["keys"]))}
    return dict(node)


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
    values = np.zeros(cells, data.dtype)
    if "csc" in str(matrix.attrs.get("encoding-type", matrix.attrs.get("h5sparse_format"))):
        start, stop = starts[gene : gene + 2]
        np.add.at(values, indices[start:stop], data[start:stop])
        return values
    starts = starts[()]
    for start in range(0, len(indices), _BLOCK):
        hits = np.flatnonzero(indices[start : start + _BLOCK] == gene)
        rows = np.searchsorted(starts, start + hits, side="right") - 1
        np.add.at(values, rows, data[start : start + _BLOCK][hits])
    return values
