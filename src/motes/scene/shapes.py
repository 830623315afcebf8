"""Spheres, planes and the floor."""

from collections.abc import Iterable
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from motes import checks
from motes.checks import Array, Vector
from motes.errors import MotesError
from motes.scene.color import Color, parse_color
from motes.scene.frozen import freeze, frozen_copy, settle
from motes.scene.materials import Material, as_material
from motes.scene.shape_arrays import ShapeArrays


@dataclass(frozen=True, init=False, eq=False)
class Spheres(ShapeArrays):
    """Spheres with centres (N, 3). Radii, sRGB colours and materials are one for all, or one each.

    A material is a `Material` or a finish's name. `rows` gives the number that `Frame.index`
    reports for each sphere, where that is not its position here.
    """

    centers: Array
    radii: Array
    colors: Array
    rows: Array | None

    def __init__(
        self,
        centers: ArrayLike,
        radii: ArrayLike,
        colors: Color = (0.35, 0.55, 0.85),
        materials: Material | str | Iterable[Material | str] | None = None,
        *,
        rows: ArrayLike | None = None,
    ) -> None:
        centers = frozen_copy(checks.points("centers", centers))
        palette, ids = _index_materials(materials, len(centers))
        settle(
            self,
            centers=centers,
            radii=frozen_copy(checks.radii("radii", radii, len(centers))),
            colors=frozen_copy(_colors(colors, len(centers)), np.float32),
            rows=None if rows is None else _rows(rows, len(centers)),
            _palette=palette,
            _material_ids=ids,
            _layers=np.broadcast_to(np.int16(0), len(centers)),
        )

    @property
    def materials(self) -> list[Material]:
        """Each sphere's material."""
        return [self._palette[index] for index in self._material_ids]

    def _numbered(self) -> Self:
        return self if self.rows is not None else self._with(rows=freeze(np.arange(len(self))))

    def _identify(self, index: Array) -> Array:
        """Turn the places in `index` into row numbers, and return their layers. -1 stays."""
        hit, layers = index >= 0, checks.compact(self._layers)
        layer = np.where(hit, layers[0] if len(layers) else np.int16(0), np.int16(-1))
        if len(layers) > 1:
            layer[hit] = layers[index[hit]]
        if self.rows is not None:
            index[hit] = self.rows[index[hit]]
        return layer


def _colors(value: Any, count: int) -> Array:
    if isinstance(value, str):
        value = parse_color("colors", value)
    elif isinstance(value, list | tuple) and any(isinstance(item, str) for item in value):
        value = [parse_color("colors", item) for item in value]
    colors = checks.points("colors", value)
    if len(colors) not in (1, count):
        raise MotesError(f"There are {len(colors):,} colors for {count:,} spheres.")
    if not checks.within(checks.compact(colors), 0, 1):
        raise MotesError("colors must be sRGB in 0..1. Divide 8-bit values by 255.")
    return np.broadcast_to(colors, (count, 3))


def _rows(value: ArrayLike, count: int) -> Array:
    try:
        rows = np.asarray(value)
    except ValueError:
        raise checks.refuse("rows", "numbers", value) from None
    whole = rows.dtype.kind in "iu" or count == 0
    if rows.shape != (count,) or not whole or not checks.within(rows, 0, 2**63 - 1):
        raise checks.refuse("rows", f"{count:,} whole numbers, 0 or more", value)
    return frozen_copy(rows, np.int64)


def _index_materials(value: object, count: int) -> tuple[tuple[Material, ...], Array]:
    """The distinct materials in order of first use, and each sphere's place among them."""
    each = isinstance(value, Iterable) and not isinstance(value, str)
    items = value if isinstance(value, Iterable) and each else ["matte" if value is None else value]
    places: dict[Material, int] = {}
    ids = [places.setdefault(as_material("material", item), len(places)) for item in items]
    if len(ids) not in (1, count):
        raise MotesError(f"There are {len(ids):,} materials for {count:,} spheres.")
    return tuple(places), np.broadcast_to(np.array(ids, dtype=np.int32), (count,))


@dataclass(frozen=True)
class Plane:
    """An endless, opaque, two-sided plane. With a `checker` colour it is a chessboard."""

    point: Vector
    normal: Vector
    color: Color = (0.8, 0.8, 0.8)
    _: KW_ONLY
    material: Material | str = field(default=Material())
    checker: Color | None = None
    checker_size: float = 1.0

    def __post_init__(self) -> None:
        settle(
            self,
            point=checks.vector("point", self.point),
            normal=checks.direction("normal", self.normal),
            color=parse_color("color", self.color),
            material=as_material("material", self.material),
            checker=None if self.checker is None else parse_color("checker", self.checker),
            checker_size=checks.positive("checker_size", self.checker_size),
        )


@dataclass(frozen=True)
class Floor:
    """A shadow catcher: the background darkens where this plane is shaded.

    It is part of the backdrop. It hides nothing, blocks no light, and is not seen from below.
    """

    point: Vector
    normal: Vector

    def __post_init__(self) -> None:
        settle(
            self,
            point=checks.vector("point", self.point),
            normal=checks.direction("normal", self.normal),
        )
