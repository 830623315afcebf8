"""AnnData: annotations, embeddings, graphs and genes of cells, from memory or an .h5ad file."""

import re
from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from motes.errors import MotesError, notice, suggestion
from motes.readers.axes import Axes
from motes.readers.columns import listing, native, tidy
from motes.readers.dataset import Dataset
from motes.readers.options import ReadOptions
from motes.readers.tables.slides import as_slide

_COMPONENTS = 10
"""How many of each embedding's components become columns, unless later ones are asked for."""
# Where genes go by Ensembl IDs, as CELLxGENE's do, their usual names are in one of these.
_SYMBOL_COLUMNS = ("feature_name", "gene_symbols", "gene_symbol", "gene_name")
_MAPS = ("umap", "tsne", "phate", "draw_graph")
_PREFERRED = (*_MAPS[:3], "spatial", "draw_graph", "pca", "diffmap")


class Genes(NamedTuple):
    """An expression matrix, with the table `var` that describes its genes."""

    var: pd.DataFrame
    expression: Callable[[int], NDArray[Any]]
    """Reads one gene's value in every cell."""


class Parts(NamedTuple):
    """An AnnData, of which the large parts are read only when they are needed."""

    obs: pd.DataFrame
    embeddings: Mapping[str, Any]
    """Two-dimensional, and sliced like arrays."""
    x: Genes | None
    raw: Genes | None
    layers: Mapping[str, Genes]
    graphs: Mapping[str, Callable[[], Any]]
    stored: Callable[[str], Any]
    """Reads an entry of `uns`, or gives None."""


def from_anndata(data: Any, options: ReadOptions, wanted: Sequence[str]) -> Dataset:
    def genes(source: Any, matrix: Callable[[], Any]) -> Genes:
        return Genes(_in_memory(source.var), lambda gene: gene_column(matrix(), gene))

    parts = Parts(
        _in_memory(data.obs),
        {
            key: value if _is_lazy(value) else np.asarray(_in_memory(value))
            for key, value in data.obsm.items()
            if len(getattr(value, "shape", ())) == 2 and not hasattr(value, "toarray")
        },
        genes(data, lambda: data.X),
        None if data.raw is None else genes(data.raw, lambda: data.raw.X),
        {key: genes(data, partial(data.layers.get, key)) for key in data.layers if key},
        {key: partial(_in_memory, matrix) for key, matrix in data.obsp.items()},
        data.uns.get,
    )
    return assemble(parts, options, wanted)


def assemble(parts: Parts, options: ReadOptions, wanted: Sequence[str]) -> Dataset:
    table = tidy(parts.obs)
    groups = [name for name in table.columns if table[name].dtype == "category"]
    flags = [name for name in table.columns if pd.api.types.infer_dtype(table[name]) == "boolean"]
    palettes = {
        name: palette
        for name in [*groups, *flags]
        if (palette := _palette(table[name], parts.stored(f"{name}_colors")))
    }
    groups.sort(key=lambda name: name not in palettes)
    color = next((name for name in groups if 1 < table[name].nunique() <= 60), None)

    added, embeddings = _components(parts.embeddings, table, wanted)
    lookups = _gene_lookups(_gene_sources(parts, options), options.gene_symbols)
    genes = {}
    for name in wanted:
        known, source = next((pair for pair in lookups if name in pair[0]), (None, None))
        is_component = options.basis is not None and name.isdecimal()
        if source and name not in table and name not in added and not is_component:
            first, *others = np.flatnonzero(known == name)
            if others:
                notice(f"{len(others) + 1} genes are named {name!r}. The first is used.")
            added[name] = genes[name] = source.expression(int(first))
    key = _default_basis(embeddings) if options.basis is None else _basis(embeddings, options.basis)
    dataset = Dataset(
        pd.concat([table, pd.DataFrame(added, index=table.index)], axis="columns"),
        kind="embedding" if key else "table",
        coordinates=embeddings[key][:3] if key else None,
        color=color,
        palettes=palettes,
        row_labels=parts.obs.index,
        genes=dict.fromkeys(str(name) for known, _ in lookups for name in known),
        gene_columns=frozenset(genes),
        embeddings=embeddings,
        basis=key if options.basis is not None else None,
        graphs=parts.graphs,
    )
    slide = _slide(embeddings)
    return as_slide(dataset, embeddings[slide], parts.stored("spatial")) if slide else dataset


def gene_column(matrix: Any, gene: int) -> NDArray[Any]:
    if matrix is None:
        raise MotesError("The AnnData names its genes but has no X with their values.")
    return _dense(matrix[:, gene : gene + 1]).ravel()


def _is_lazy(array: Any) -> bool:
    return hasattr(array, "compute")


def _in_memory(part: Any) -> Any:
    """Read a part of an AnnData that Dask or a file still holds."""
    return part.compute() if _is_lazy(part) else getattr(part, "to_memory", lambda: part)()


def _dense(array: Any) -> NDArray[Any]:
    array = _in_memory(array)
    return native(np.asarray(array.toarray() if hasattr(array, "toarray") else array))


def _components(
    embeddings: Mapping[str, Any], table: pd.DataFrame, wanted: Sequence[str]
) -> tuple[dict[str, NDArray[Any]], dict[str, Axes]]:
    """The new columns, and the names of each embedding's."""
    numbers = (re.fullmatch(r"(?:.*_)?([0-9]{1,4})", name) for name in wanted)
    count = max([_COMPONENTS, *(int(match[1]) for match in numbers if match)])
    added: dict[str, NDArray[Any]] = {}
    names: dict[str, Axes] = {}
    for key, stored in embeddings.items():
        if stored.dtype.kind in "iuf":
            # A diffusion map's first component is its steady state, which scanpy leaves out too.
            first = int(key == "X_diffmap")
            values = _dense(stored[:, first : first + count])
            stem, taken = key.removeprefix("X_"), {*table, *added}
            while any(f"{stem}_{i + 1}" in taken for i in range(values.shape[1])):
                stem = f"obsm_{stem}"
            names[key] = tuple(f"{stem}_{i + 1}" for i in range(values.shape[1]))
            added.update(zip(names[key], values.T, strict=True))
    return added, names


def _gene_sources(parts: Parts, options: ReadOptions) -> list[Genes]:
    """The matrices to look for a gene in, in order."""
    if (layer := options.layer) is not None and layer in parts.layers:
        return [parts.layers[layer]]
    if layer not in (None, "X"):
        hint = suggestion(layer, parts.layers) or f" The layers are {listing(list(parts.layers))}."
        raise MotesError(f"There is no layer {layer!r}.{hint}")
    if options.use_raw and parts.raw is None:
        raise MotesError("use_raw=True needs an AnnData with raw counts, and this has no .raw.")
    use_raw = False if layer else options.use_raw
    sources = {None: [parts.raw, parts.x], True: [parts.raw], False: [parts.x]}[use_raw]
    return [source for source in sources if source is not None]


def _gene_lookups(sources: list[Genes], symbols: str | None) -> list[tuple[pd.Index, Genes]]:
    def by(names: Sequence[str]) -> list[tuple[pd.Index, Genes]]:
        return [
            (pd.Index(s.var[n].astype(object)), s) for s in sources for n in names if n in s.var
        ]

    by_index = [(source.var.index, source) for source in sources]
    if symbols is None:
        return by_index + by(_SYMBOL_COLUMNS)
    if not by([symbols]):
        columns = list(dict.fromkeys(name for source in sources for name in source.var))
        hint = suggestion(symbols, columns) or f" Its columns are {listing(columns)}."
        raise MotesError(f"gene_symbols names a column of var, which has no {symbols!r}.{hint}")
    return by([symbols]) + by_index


def _slide(embeddings: Mapping[str, Axes]) -> str | None:
    """The embedding that holds places on a slide."""
    keys = (key for key, names in embeddings.items() if len(names) >= 2)
    return next((key for key in keys if key.removeprefix("X_") == "spatial"), None)


def _default_basis(embeddings: Mapping[str, Axes]) -> str | None:
    """The embedding to draw: one of three components if any, but never a slide's PCA."""
    if slide := _slide(embeddings):
        maps = {k: v for k, v in embeddings.items() if any(w in k.lower() for w in _MAPS)}
        return _default_basis(maps) or slide
    for least in (3, 2):
        keys = [key for key, names in embeddings.items() if len(names) >= least]
        known = [key for word in _PREFERRED for key in keys if word in key.lower()]
        if known or len(keys) == 1:
            return (known or keys)[0]
    return None


def _basis(embeddings: Mapping[str, Axes], basis: str) -> str:
    spellings = basis.lower(), f"x_{basis}".lower()
    key = (
        basis
        if basis in embeddings
        else next((k for k in embeddings if k.lower() in spellings), "")
    )
    usable = [key for key, names in embeddings.items() if len(names) >= 2]
    choices = f"Embeddings with two or more components: {listing(usable)}."
    if key not in embeddings:
        raise MotesError(f"There is no basis {basis!r}.{suggestion(basis, embeddings)}\n{choices}")
    if key not in usable:
        raise MotesError(f"{key!r} has fewer than two components.\n{choices}")
    return key


def _palette(column: pd.Series, colors: Any) -> dict[Hashable, str]:
    """Pair categories with the colours that scanpy stored for them, if those are usable."""
    if not isinstance(colors, list | tuple | np.ndarray) or np.ndim(colors) == 0:
        return {}
    labels = list(column.astype("category").cat.categories)
    if column.dtype != "category" and len(colors) == 2:
        labels = [False, True]  # whichever of them a subset has left
    if len(colors) < len(labels):
        return {}
    from matplotlib.colors import is_color_like, to_hex

    if not all(map(is_color_like, colors)):
        return {}
    return dict(zip(labels, map(to_hex, colors), strict=False))
