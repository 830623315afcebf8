"""Several numbers for each row, such as a force: named by columns or a prefix, or given whole."""

import re
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from motes import checks
from motes.checks import Array
from motes.data.cloud import Cloud
from motes.data.roster import per_row
from motes.errors import MotesError, suggestion
from motes.readers import Dataset
from motes.readers.columns import listing
from motes.readers.units import Unit, split_quantity, unit_in

_FORMS = "columns, their common prefix, or a row of numbers for each point"
# The component that ends a name, before any unit: fx, force_y, v.z, c_f[1], "vx (m/s)".
_COMPONENT = r"[ _.:-]?\[?([wxyzijkuv]|\d{1,2})\]?(?:\s*[(\[].*)?"
_ORDERS = ("wxyz", "wijk", "xyz", "ijk", "uvw", "xy", "uv")


def as_vectors(option: str, value: Any) -> Any:
    """Check the form of such an option. Names become a tuple, and columns of values a table."""
    if isinstance(value, str):
        return value
    if isinstance(value, list | tuple) and value:
        if all(isinstance(each, str) for each in value):
            return tuple(value)
        if all(isinstance(each, Real) for each in value):
            return tuple(checks.number(f"Each number of {option}", each) for each in value)
        if all(isinstance(each, pd.Series) for each in value):
            return pd.concat(value, axis=1, ignore_index=True)
        if isinstance(value, tuple) and all(np.ndim(each) == 1 and len(each) > 4 for each in value):
            value = np.column_stack(value) if len(set(map(len, value))) == 1 else value
    numbers, unit = split_quantity(value)
    array = checks.floats(option, numbers)
    if array.ndim == 1 and unit is None and 2 <= len(array) <= 4:
        return as_vectors(option, array.tolist())
    if array.ndim != 2:
        raise checks.refuse(option, _FORMS, value)
    return value if unit or isinstance(value, pd.DataFrame) else array


@dataclass(frozen=True, eq=False)
class Vectors:
    """Where an `option` finds its numbers in any step or partition of a cloud.

    `source` holds the names of columns, one row for all, or the caller's own rows.
    """

    option: str
    source: Any
    title: str = ""
    unit: Unit | str | None = None

    @classmethod
    def fit(cls, option: str, given: Any, cloud: Cloud, width: int | None = None) -> "Vectors":
        """Find the columns that an option names, and check their number.

        `given` came from `as_vectors`. With no `width`, there is a component for each axis.
        """
        dataset, title = cloud.dataset, ""
        if isinstance(given, str):
            is_list = "," in given and not with_prefix(dataset, given)
            title = "" if is_list else given
            listed = tuple(name.strip() for name in given.split(","))
            given = listed if is_list else _named(option, given, cloud, width)
        unit: Unit | str | None = split_quantity(given)[1]
        if _are_names(given):
            unit = cloud.unit_of(given[0]) or unit_in(given[0])
            title = title or _common_stem(given)
        fitted = cls(option, given, title, unit)
        found = fitted.of(cloud).shape[1]
        if found != (wanted := width or len(cloud.axes)) and (width or found != 3):
            turn = " Transpose it." * (not isinstance(given, tuple) and len(given) == wanted)
            raise MotesError(f"{option} needs {wanted} numbers for each row, not {found}.{turn}")
        return fitted

    @property
    def are_columns(self) -> bool:
        return _are_names(self.source)

    def of(self, cloud: Cloud) -> Array:
        """(N, K) float64, with NaN for what is missing."""
        source = self.source
        if _are_names(source):
            return np.column_stack([cloud.numbers(self.option, n) for n in source]).astype(float)
        if isinstance(source, tuple):
            return np.broadcast_to(np.array(source, np.float64), (len(cloud), len(source)))
        rows = np.asarray(checks.floats(self.option, split_quantity(source)[0]), np.float64)
        return cloud.kept(per_row(cloud.dataset, self.option, rows))

    def along_axes(self, cloud: Cloud) -> Array:
        """(N, 3) in data space. Lengths are in the axes' unit, and a flat figure's z is 0."""
        vectors, count = np.zeros((len(cloud), 3)), len(cloud.axes)
        vectors[:, :count] = self.of(cloud)[:, :count]
        return self._in_axis_unit(vectors, cloud)

    def lengths(self, cloud: Cloud) -> Array:
        """(N, K) in the axes' unit, whichever ways they lie."""
        return self._in_axis_unit(self.of(cloud), cloud)

    def _in_axis_unit(self, vectors: Array, cloud: Cloud) -> Array:
        if not isinstance(self.unit, Unit):
            return cloud.in_axis_unit(vectors)
        shown = cloud.transform.scales[0].unit
        if shown is None or shown.dimension != self.unit.dimension:
            return vectors
        return np.asarray(self.unit.convert(vectors, shown, self.option))


def _are_names(source: Any) -> bool:
    return isinstance(source, tuple) and isinstance(source[0], str)


def _named(option: str, name: str, cloud: Cloud, width: int | None) -> tuple[str, ...]:
    """The columns of a key of obsm or of a prefix, in the order of the cloud's axes."""
    dataset, axes = cloud.dataset, cloud.axes
    basis = next((k for k, own in dataset.embeddings.items() if set(axes) <= set(own)), None)
    keys = name, f"X_{name}", f"{name}_{(basis or '').removeprefix('X_')}"  # as scVelo stores them
    names = next((dataset.embeddings[key] for key in keys if key in dataset.embeddings), None)
    if not (names := names or tuple(with_prefix(dataset, name))):
        stems = {_common_stem([column]) for column in dataset.table} | set(dataset.embeddings)
        hint = suggestion(name, stems) or f" The columns are {listing(list(dataset.table))}."
        raise MotesError(f"{option}: there are no columns such as {name}_x and {name}_y.{hint}")
    own = dataset.embeddings[basis] if basis else dataset.coordinates or ("x", "y", "z")
    if width or not set(axes) <= set(own):
        return tuple(names)
    if (last := max(map(own.index, axes))) >= len(names):
        raise MotesError(
            f"{option}: {name!r} has {len(names)} components, and no number {last + 1}."
        )
    return tuple(names[own.index(axis)] for axis in axes)


def with_prefix(dataset: Dataset, prefix: str) -> list[str]:
    """The columns that are a prefix and a component, in the components' order."""
    pattern = re.compile(re.escape(prefix.rstrip("_")) + _COMPONENT, re.IGNORECASE)
    found = {m[1].lower(): name for name in dataset.table.columns if (m := pattern.fullmatch(name))}
    if order := next((each for each in _ORDERS if set(each) <= found.keys()), None):
        return [found[letter] for letter in order]
    numbered = [found[key] for key in sorted(filter(str.isdecimal, found), key=int)]
    return numbered if len(numbered) > 1 else []


def _common_stem(names: Any) -> str:
    """What the names share before their components, or else nothing."""
    stems = {re.sub(f"{_COMPONENT}$", "", name, flags=re.IGNORECASE) for name in names}
    return stems.pop() if len(stems) == 1 else ""
