"""AnnData's .h5ad files. Of the expression matrix, only the genes that are asked for are kept."""

from collections.abc import Mapping, Sequence
from functools import partial
from math import prod
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from motes.errors import MotesError, import_extra
from motes.readers.annotated import Genes, Parts, assemble
from motes.readers.columns import native
from motes.readers.dataset import Dataset
from motes.readers.options import ReadOptions
from motes.readers.streams import check_unpacked, check_width, library_errors

_BLOCK = 2**22


def read(path: Path, options: ReadOptions, wanted: Sequence[str]) -> Dataset:
    h5py = import_extra("h5py", "h5ad", "Reading .h5ad")
    with library_errors("h5ad"), h5py.File(path, "r") as file:
        _check_contents(path, file, h5py)
        if "obs" not in file:
            raise MotesError("It is HDF5 without an obs table, and so no h5ad file.")
        obs = _frame(file["obs"])

        def genes(matrix: Any, var: str) -> Genes | None:
            found = matrix is not None and var in file
            return (
                Genes(_frame(file[var]), partial(_expression, matrix, len(obs))) if found else None
            )

        x = genes(file.get("X"), "var")
        raw = genes(file.get("raw/X"), "raw/var") or genes(file.get("raw.X"), "raw.var")
        layers = {k: g for k, node in _members(file, "layers").items() if (g := genes(node, "var"))}
        graphs = {
            k: partial(_graph, path.absolute(), n.name) for k, n in _members(file, "obsp").items()
        }
        stored = partial(_stored, _members(file, "uns"))
        parts = Parts(obs, _embeddings(file), x, raw, layers, graphs, stored)
        return assemble(parts, options, wanted)


def _graph(path: Path, name: str) -> Any:
    h5py = import_extra("h5py", "h5ad", "Reading .h5ad")
    io = import_extra("anndata.io", "h5ad", "Reading .h5ad")
    with library_errors("h5ad"), h5py.File(path, "r") as file:
        return io.read_elem(file[name])


def _check_contents(path: Path, file: Any, h5py: Any) -> None:
    """HDF5 can point into other files, and can claim arrays of which it stores nothing."""
    sizes = []

    def foreign(name: str, link: Any) -> str | None:
        if not isinstance(link, h5py.HardLink):
            return name if isinstance(link, h5py.ExternalLink) else None
        node = file[name]
        if not isinstance(node, h5py.Dataset):
            return None
        # A dense matrix of counts is mostly zeros and packs very well, and is never read whole.
        in_part = name.startswith(("layers/", "raw/X", "raw.X", "X")) and node.ndim == 2
        shapes = (node.shape or ())[: 1 if in_part else None], node.chunks or ()
        sizes.append(max(map(prod, shapes)) * node.dtype.itemsize)
        return name if node.external or node.is_virtual else None

    if name := file.visititems_links(foreign):
        raise MotesError(f"Its {name!r} points into another file, which motes does not follow.")
    check_unpacked(path, sum(sizes))


def _is_group(node: Any) -> bool:
    return hasattr(node, "keys")


def _text(value: Any) -> str:
    return value.decode() if isinstance(value, bytes) else str(value)


def _decoded(values: NDArray[Any]) -> NDArray[Any]:
    if values.dtype.kind in "SO" and values.ndim == 1:
        return np.array([_text(value) for value in values], dtype=object)
    return native(values)


def _members(file: Any, key: str) -> dict[str, Any]:
    """Return a mapping's entries. Its version 0.2 lists the keys, and numbers the children."""
    node = file.get(key, {})
    if not _is_group(node):
        return {name: node[name] for name in node.dtype.names}
    if node and _text(node.attrs.get("encoding-version")) == "0.2.0":
        return {name: node[f"item_{i}"] for i, name in enumerate(_column(node["keys"]))}
    return dict(node)


def _stored(uns: Mapping[str, Any], key: str) -> Any:
    node = uns.get(key)
    return None if node is None or _is_group(node) else _decoded(np.asarray(node[()]))


def _frame(node: Any) -> pd.DataFrame:
    if not _is_group(node):
        return _old_frame(node)
    if "column-order" in node.attrs:
        names = [_text(name) for name in (node.attrs["_index"], *node.attrs["column-order"])]
        children, index = names, 0
    else:  # Version 0.3 lists the names, and numbers the children.
        names, index = list(_column(node["columns"])), node.attrs.get("df:index")
        children = [f"column_{i}" for i in range(len(names))]
    check_width(len(names))
    columns = [_column(node[child]) for child in children]
    if index is None:
        return pd.DataFrame(dict(zip(names, columns, strict=True)))
    name = names.pop(index)
    labels = pd.Index(columns.pop(index), name=None if name in ("", "_index") else name)
    return pd.DataFrame(dict(zip(names, columns, strict=True)), index=labels)


def _old_frame(node: Any) -> pd.DataFrame:
    """Before anndata 0.7 a table was one array of records, with its categories in uns."""
    rows, uns = node[()], _members(node.file, "uns")
    index, *names = rows.dtype.names
    columns: dict[str, Any] = {name: _decoded(rows[name]) for name in names}
    for name, codes in columns.items():
        if (categories := _stored(uns, f"{name}_categories")) is not None:
            columns[name] = pd.Categorical.from_codes(codes, pd.Index(np.atleast_1d(categories)))
    return pd.DataFrame(columns, index=_decoded(rows[index]))


def _column(node: Any) -> Any:
    if not _is_group(node):
        if "categories" not in node.attrs:
            return _decoded(node[()])
        # anndata 0.7 kept the codes in place, with a reference to their categories.
        categories = node.file[node.attrs["categories"]]
        return _categorical(node, categories, categories.attrs)
    if "codes" in node:
        return _categorical(node["codes"], node["categories"], node.attrs)
    values = pd.array(_decoded(node["values"][()]))
    values[node["mask"][()]] = pd.NA
    return values


def _categorical(codes: Any, categories: Any, attributes: Any) -> Any:
    labels = pd.Index(_column(categories))
    return pd.Categorical.from_codes(codes[()], labels, ordered=bool(attributes.get("ordered")))


def _embeddings(file: Any) -> dict[str, NDArray[Any]]:
    found = {}
    for key, node in _members(file, "obsm").items():
        if _is_group(node) and _text(node.attrs.get("encoding-type")) == "dataframe":
            node = _frame(node).to_numpy()
        if not _is_group(node) and node.ndim == 2:
            found[key] = node
    return found


def _expression(matrix: Any, cells: int, gene: int) -> NDArray[Any]:
    if not _is_group(matrix):
        return native(matrix[:, gene])
    data, indices, starts = matrix["data"], matrix["indices"], matrix["indptr"]
    values = np.zeros(cells, data.dtype)
    if _text(matrix.attrs.get("encoding-type", matrix.attrs.get("h5sparse_format")))[:3] == "csc":
        start, stop = starts[gene : gene + 2]
        np.add.at(values, indices[start:stop], data[start:stop])
        return values
    starts = starts[()]
    for start in range(0, len(indices), _BLOCK):
        hits = np.flatnonzero(indices[start : start + _BLOCK] == gene)
        rows = np.searchsorted(starts, start + hits, side="right") - 1
        np.add.at(values, rows, data[start : start + _BLOCK][hits])
    return values
