"""The base class of every kind of shape: frozen arrays with a row for each shape."""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, fields
from functools import cache, cached_property
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from motes import checks, limits
from motes.checks import Array
from motes.errors import MotesError
from motes.scene.color import Color, parse_color
from motes.scene.frozen import freeze, frozen_copy, settle
from motes.scene.materials import Material, as_material

Materials = Material | str | Iterable[Material | str] | None

DEFAULT_COLOR = (0.35, 0.55, 0.85)


class Balls(NamedTuple):
    """Spheres that bound something: centres (N, 3) and radii (N,)."""

    centers: Array
    radii: Array


@dataclass(frozen=True, init=False, eq=False)
class ShapeArrays:
    """Many shapes of one kind. Each field but `palette` has a row for each shape, or is None.

    The methods here go through the fields, so a subclass's are taken, joined, compared and hashed
    with the rest. A value that is the same for all is a broadcast, and takes no memory.

    rows: what `Frame.index` reports, or -1. None stands for the kind's `default_rows`.
    layers: what `Frame.layer` reports.
    anchors: (N, ANCHORS), the rows of the points that a shape is hidden with, or -1.
    """

    # The scene file's key for each of the constructor's first arguments, and the field it fills.
    GEOMETRY: ClassVar[dict[str, str]]
    ANCHORS: ClassVar[int] = 2

    colors: Array
    opacity: Array
    rows: Array | None
    palette: tuple[Material, ...] = field(repr=False)
    material_ids: Array = field(repr=False)
    layers: Array = field(repr=False)
    anchors: Array = field(repr=False)

    if TYPE_CHECKING:

        @property
        def radii(self) -> Array:
            """Half of each shape's typical width, which decides how finely it is sampled."""

    def __init__(self, count: int, colors: Color, materials: Materials, opacity: ArrayLike) -> None:
        palette, ids = _index_materials(materials, count, self.name())
        settle(
            self,
            colors=frozen_copy(checked_colors(colors, count, self.name()), np.float32),
            opacity=frozen_copy(_opacity(opacity, count), np.float32),
            rows=None,
            palette=palette,
            material_ids=ids,
            layers=np.broadcast_to(np.int16(0), count),
            anchors=np.broadcast_to(np.int64(-1), (count, self.ANCHORS)),
        )

    @classmethod
    def name(cls) -> str:
        """The kind's name in a `Scene` and in a scene file."""
        return cls.__name__.lower()

    @classmethod
    @cache
    def empty(cls) -> Self:
        make: Callable[..., Self] = cls
        return make(*[[]] * len(cls.GEOMETRY))

    def balls(self) -> list[Balls]:
        """Spheres that stand for the shapes, one or two for each, and whose hull holds them."""
        raise NotImplementedError

    def hull(self) -> list[Balls]:
        """Spheres whose convex hull holds the shapes closely enough to frame them."""
        return self.balls()

    def positions(self, places: Array) -> Array:
        """A point of each of the shapes at these places."""
        return np.asarray(self.balls()[0].centers[places])

    def scaled(self, factor: float) -> Self:
        """The shapes in the same places, `factor` times as thick."""
        raise NotImplementedError

    def default_rows(self) -> Array:
        return freeze(np.arange(len(self)))

    def rows_at(self, places: Array, points: Callable[[], Array]) -> Array:
        """`Frame.index` for hits on the shapes at `places`, which lie at `points()`."""
        return places if self.rows is None else self.rows[places]

    @property
    def materials(self) -> list[Material]:
        """Each shape's material."""
        return [self.palette[index] for index in self.material_ids]

    @property
    def opaque(self) -> bool:
        """Whether no ray can pass any of the shapes."""
        return checks.within(checks.compact(self.opacity), 1, 1)

    @cached_property
    def built(self) -> dict[str, Any]:
        """What renderers have built from these shapes. It goes when they do, and is not pickled."""
        return {}

    def __len__(self) -> int:
        return len(self.material_ids)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, type(self)):
            return NotImplemented
        if len(self) == len(other) == 0:
            return True
        ours, theirs = self.arrays(), other.arrays()
        saved = ours.keys() - {"layers", "anchors"}
        return (
            self.palette == other.palette
            and ours.keys() == theirs.keys()
            and all(np.array_equal(ours[name], theirs[name]) for name in saved)
        )

    def __hash__(self) -> int:
        return len(self)

    def __getstate__(self) -> dict[str, Any]:
        """Pickling would spell a broadcast out, row by row."""
        return self._fields() | {n: (checks.compact(a), a.shape) for n, a in self.arrays().items()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        settle(self, **state)
        settle(self, **{name: np.broadcast_to(*pair) for name, pair in self.arrays().items()})

    def arrays(self) -> dict[str, Any]:
        """The fields that hold an array, by name."""
        return {n: a for n, a in self._fields().items() if n != "palette" and a is not None}

    def geometry(self) -> list[Array]:
        """The arrays that a BVH and a density grid depend on, with the positions first."""
        return [*(getattr(self, name) for name in self.GEOMETRY.values()), self.opacity]

    def changed(self, **changes: Any) -> Self:
        """A copy with other fields, which are not checked. Arrays that stay are shared."""
        changed = object.__new__(type(self))
        settle(changed, **self._fields() | changes)
        return changed

    def restyled(self, size: float, finish: str | None) -> Self:
        """A copy that is `size` times as thick and, if one is given, all in one `finish`."""
        if finish is None:
            return self.scaled(size)
        palette, ids = _index_materials(finish, len(self), self.name())
        return self.scaled(size).changed(palette=palette, material_ids=ids)

    def in_layer(self, layer: int) -> Self:
        return self.changed(layers=np.broadcast_to(np.int16(layer), len(self)))

    def with_rows(self, rows: ArrayLike) -> Self:
        """A copy for which `Frame.index` reports these rows, one for all or one each."""
        return self.changed(rows=frozen_copy(np.broadcast_to(rows, len(self)), np.int64))

    def anchored(self, rows: Array) -> Self:
        """A copy whose shapes are each hidden with one point (N,), or with any of (N, ANCHORS)."""
        each = np.broadcast_to(rows if rows.ndim == 2 else rows[:, None], self.anchors.shape)
        return self.changed(anchors=frozen_copy(each, np.int64))

    def numbered(self) -> Self:
        """A copy with `rows` spelt out, so that they outlast `take` and `concatenate`."""
        return self if self.rows is not None else self.changed(rows=self.default_rows())

    def take(self, places: Array) -> Self:
        """The shapes at these whole-number places."""
        return self.changed(**{name: _take(a, places) for name, a in self._by_shape().items()})

    @classmethod
    def concatenate(cls, parts: Sequence[Self]) -> Self:
        parts = [part for part in parts if len(part)] or [cls.empty()]
        if len(parts) == 1:
            return parts[0]
        parts = cls._aligned(parts)
        palette = tuple(dict.fromkeys(each for part in parts for each in part.palette))
        tables = [part._by_shape() for part in parts]
        for part, table in zip(parts, tables, strict=True):
            renumbered = np.array([palette.index(each) for each in part.palette], np.int32)
            ids = renumbered[checks.compact(part.material_ids)]
            table["material_ids"] = np.broadcast_to(ids, len(part))
        joined = {name: _concatenate([table[name] for table in tables]) for name in tables[0]}
        return parts[0].changed(palette=palette, **joined)

    def checksum(self) -> bytes:
        digest = hashlib.sha256(repr((self.name(), len(self), self.palette)).encode())
        for array in self.arrays().values():
            digest.update(np.ascontiguousarray(checks.compact(array)).tobytes())
        return digest.digest()

    @classmethod
    def _aligned(cls, parts: Sequence[Self]) -> list[Self]:
        """The parts with the same fields filled in, so that their rows can be stacked."""
        return [part.numbered() for part in parts]

    def _by_shape(self) -> dict[str, Any]:
        return self.arrays()

    def _fields(self) -> dict[str, Any]:
        return {each.name: getattr(self, each.name) for each in fields(self)}


def checked_colors(value: Any, count: int, kind: str) -> Array:
    """sRGB (count, 3), from one colour or one each."""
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


def checked_ends(starts: ArrayLike, ends: ArrayLike) -> tuple[Array, Array]:
    first, last = checks.points("starts", starts), checks.points("ends", ends)
    if len(first) != len(last):
        raise MotesError(f"There are {len(first):,} starts for {len(last):,} ends.")
    return frozen_copy(first), frozen_copy(last)


def scaled_lengths(lengths: Array, factor: float) -> Array:
    """Lengths times a factor, kept within the limits. Zeros stay, and so does a broadcast."""
    own = checks.compact(lengths)
    product = (own * factor).clip(max=min(limits.MAX_MAGNITUDE, float(np.finfo(own.dtype).max)))
    return np.broadcast_to(freeze(product), lengths.shape)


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
