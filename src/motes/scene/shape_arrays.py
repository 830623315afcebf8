"""What every kind of shape that comes in numbers has in common."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, fields
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from motes import checks
from motes.checks import Array
from motes.errors import MotesError
from motes.scene.color import Color, parse_color
from motes.scene.frozen import freeze, frozen_copy, settle
from motes.scene.materials import Material, as_material

Materials = Material | str | Iterable[Material | str] | None

DEFAULT_COLOR = (0.35, 0.55, 0.85)


@dataclass(frozen=True, init=False, eq=False)
class ShapeArrays:
    """Each field but `_palette` is a frozen array with a row for each shape, or else None.

    The methods here go through the fields, so a new one is taken, joined, compared and hashed
    with the rest. `_layers` holds what `Frame.layer` reports.
    """

    radii: Array
    colors: Array
    opacity: Array
    _palette: tuple[Material, ...] = field(repr=False)
    _material_ids: Array = field(repr=False)
    _layers: Array = field(repr=False)

    def __init__(
        self, count: int, radii: ArrayLike, colors: Color, materials: Materials, opacity: ArrayLike
    ) -> None:
        kind = type(self).__name__.lower()
        palette, ids = _index_materials(materials, count, kind)
        settle(
            self,
            radii=frozen_copy(checks.radii("radii", radii, count)),
            colors=frozen_copy(_colors(colors, count, kind), np.float32),
            opacity=frozen_copy(_opacity(opacity, count), np.float32),
            _palette=palette,
            _material_ids=ids,
            _layers=np.broadcast_to(np.int16(0), count),
        )

    @property
    def materials(self) -> list[Material]:
        """Each shape's material."""
        return [self._palette[index] for index in self._material_ids]

    @property
    def _opaque(self) -> bool:
        """Whether no ray can pass any of the shapes."""
        return checks.within(checks.compact(self.opacity), 1, 1)

    def __len__(self) -> int:
        return len(self._material_ids)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, type(self)):
            return NotImplemented
        ours, theirs = self._arrays(), other._arrays()
        return (
            (self._palette == other._palette or len(self) == 0)
            and ours.keys() == theirs.keys()
            and all(np.array_equal(ours[name], theirs[name]) for name in ours.keys() - {"_layers"})
        )

    def __hash__(self) -> int:
        return len(self)

    def __getstate__(self) -> dict[str, Any]:
        """Pickling would spell a broadcast out, row by row."""
        return vars(self) | {n: (checks.compact(a), a.shape) for n, a in self._arrays().items()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        settle(self, **state)
        settle(self, **{n: np.broadcast_to(*pair) for n, pair in self._arrays().items()})

    def _arrays(self) -> dict[str, Any]:
        names = (each.name for each in fields(self) if each.name != "_palette")
        return {name: getattr(self, name) for name in names if getattr(self, name) is not None}

    def _with(self, **changes: Any) -> Self:
        """With other values, which are not checked. Arrays that stay are shared."""
        changed = object.__new__(type(self))
        settle(changed, **vars(self) | changes)
        return changed

    def _restyled(self, size: float, finish: str | None) -> Self:
        """With radii `size` times as large, and if it is given, all in one `finish`."""
        radii = checks.radii("radii", checks.compact(self.radii) * size, len(self))
        resized = self._with(radii=frozen_copy(radii))
        if finish is None:
            return resized
        palette, ids = _index_materials(finish, len(self), "shapes")
        return resized._with(_palette=palette, _material_ids=ids)

    def _in_layer(self, layer: int) -> Self:
        return self._with(_layers=np.broadcast_to(np.int16(layer), len(self)))

    def _layers_at(self, places: Array) -> Array:
        """The layers of the shapes at `places`, and -1 where a place is negative."""
        hit, layers = places >= 0, checks.compact(self._layers)
        layer = np.where(hit, layers[0] if len(layers) else np.int16(0), np.int16(-1))
        if len(layers) > 1:
            layer[hit] = layers[places[hit]]
        return layer

    def _take(self, places: Array) -> Self:
        """The shapes at these whole-number places."""
        return self._with(**{name: _take(array, places) for name, array in self._arrays().items()})

    @classmethod
    def _concatenate(cls, parts: Sequence[Self]) -> Self:
        parts = [part for part in parts if len(part)] or parts[:1]
        if len(parts) == 1:
            return parts[0]
        palette = tuple(dict.fromkeys(each for part in parts for each in part._palette))
        tables = [part._numbered()._arrays() for part in parts]
        for part, table in zip(parts, tables, strict=True):
            renumbered = np.array([palette.index(each) for each in part._palette], np.int32)
            ids = renumbered[checks.compact(part._material_ids)]
            table["_material_ids"] = np.broadcast_to(ids, len(part))
        joined = {name: _concatenate([table[name] for table in tables]) for name in tables[0]}
        return parts[0]._with(_palette=palette, **joined)

    def _numbered(self) -> Self:
        """With any row numbers that go without saying spelt out."""
        return self

    def _checksum(self) -> bytes:
        digest = hashlib.sha256(repr((len(self), self._palette)).encode())
        for array in self._arrays().values():
            digest.update(np.ascontiguousarray(checks.compact(array)).tobytes())
        return digest.digest()


def _colors(value: Any, count: int, kind: str) -> Array:
    if isinstance(value, str):
        value = parse_color("colors", value)
    elif isinstance(value, list | tuple) and any(isinstance(item, str) for item in value):
        value = [parse_color("colors", item) for item in value]
    colors = checks.points("colors", value)
    if len(colors) not in (1, count):
        raise MotesError(f"There are {len(colors):,} colors for {count:,} {kind}.")
    if not checks.within(checks.compact(colors), 0, 1):
        raise MotesError("colors must be sRGB in 0..1. Divide 8-bit values by 255.")
    return np.broadcast_to(colors, (count, 3))


def _opacity(value: ArrayLike, count: int) -> Array:
    opacity = checks.per_point("opacity", value, count)
    if not checks.within(checks.compact(opacity), 0, 1):
        raise checks.refuse("opacity", "from 0 to 1", value)
    return opacity


def _index_materials(value: object, count: int, kind: str) -> tuple[tuple[Material, ...], Array]:
    """The distinct materials in order of first use, and each shape's place among them."""
    each = isinstance(value, Iterable) and not isinstance(value, str)
    items = value if isinstance(value, Iterable) and each else ["matte" if value is None else value]
    places: dict[Material, int] = {}
    ids = [places.setdefault(as_material("material", item), len(places)) for item in items]
    if len(ids) not in (1, count):
        raise MotesError(f"There are {len(ids):,} materials for {count:,} {kind}.")
    return tuple(places), np.broadcast_to(np.array(ids, dtype=np.int32), (count,))


def _take(array: Array, places: Array) -> Array:
    if len(checks.compact(array)) == 1:
        return np.broadcast_to(array[:1], (len(places), *array.shape[1:]))
    return freeze(array.take(places, axis=0))


def _concatenate(arrays: list[Array]) -> Array:
    """One value for all stays one."""
    first = arrays[0][:1]
    if all(np.array_equal(checks.compact(array), first) for array in arrays):
        return np.broadcast_to(first, (sum(map(len, arrays)), *first.shape[1:]))
    return freeze(np.concatenate(arrays))
