"""Scene files: TOML whose tables and keys are the scene's own classes and fields."""

import tomllib
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import MISSING, fields, is_dataclass
from functools import lru_cache
from typing import Any, TypeVar

import numpy as np
import tomli_w

from motes import checks
from motes.checks import Array, Vector
from motes.errors import MotesError, suggestion
from motes.output import PathLike, file_name, replacing
from motes.scene.camera import Camera
from motes.scene.color import parse_color, to_hex
from motes.scene.lights import Light, Sky
from motes.scene.materials import FINISHES, Material, as_material
from motes.scene.planes import Floor, Plane
from motes.scene.scene import Scene
from motes.scene.segments import Segments
from motes.scene.shape_arrays import ShapeArrays
from motes.scene.spheres import Spheres

# Version 2 only adds keys, such as segments and opacity, so a version 1 file needs no migration.
VERSION = 2

T = TypeVar("T")
Table = dict[str, Any]

# Keys that hold a table, wherever they stand. Some may hold a name or a colour instead.
_TABLES = {
    "camera": Camera,
    "floor": Floor,
    "environment": Sky,
    "background": Sky,
    "material": Material,
}
_COLOR_KEYS = {"color", "checker", "background", "horizon", "zenith", "ground"}
_SHAPE_KEYS = ("radius", "color", "material", "opacity")


def load_scene(path: PathLike) -> Scene:
    """Read a scene file."""
    file = file_name(path).expanduser()
    try:
        document = tomllib.loads(file.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise MotesError(f"Cannot read {path}: {error.strerror}.") from error
    except (ValueError, RecursionError) as error:
        raise MotesError(f"{path} is not TOML in UTF-8: {error}.") from error
    with _inside(str(path)):
        return _read_scene(document)


def save_scene(scene: Scene, path: PathLike) -> None:
    """Write a scene file that `load_scene` turns back into an equal scene."""
    table = _write(checks.instance("scene", scene, Scene))
    with replacing(path) as draft:
        draft.write_text(tomli_w.dumps({"version": VERSION} | table), encoding="utf-8")


def read_table(name: str, kind: type[T], table: Table) -> T:
    """Build a part of a scene, such as a camera, from a table of its fields."""
    with _inside(name):
        return _read(kind, table)


@contextmanager
def _inside(place: str) -> Iterator[None]:
    try:
        yield
    except MotesError as error:
        raise MotesError(f"{place}: {error}") from None


def _read_scene(table: Table) -> Scene:
    version = table.pop("version", None)
    if version is None:
        raise MotesError(f'it must start with "version = {VERSION}".')
    if checks.whole("version", version, 1, 2**31) > VERSION:
        raise MotesError(f"version {version} needs a newer motes; this one reads {VERSION}.")
    table["spheres"] = _read_spheres(table.get("spheres", []))
    table["segments"] = _read_segments(table.get("segments", []))
    table["planes"] = _read_list("planes", table.get("planes", []), lambda t: _read(Plane, t))
    if "lights" in table:
        table["lights"] = _read_list("lights", table["lights"], lambda t: _read(Light, t))
    return _read(Scene, table)


def _read(kind: type[T], table: Table) -> T:
    known = fields(kind)  # type: ignore[arg-type]
    _check_keys(table, [f.name for f in known], [f.name for f in known if f.default is MISSING])
    return kind(**{key: _read_value(key, value) for key, value in table.items()})


def _read_value(key: str, value: Any) -> Any:
    if key in _TABLES and isinstance(value, dict):
        with _inside(f"[{key}]"):
            return _read(_TABLES[key], value)
    return value


def _read_list(key: str, tables: Any, read: Callable[[Table], T]) -> list[T]:
    if not isinstance(tables, list) or not all(isinstance(table, dict) for table in tables):
        raise MotesError(f"{key} must be tables, each headed [[{key}]].")
    items = []
    for number, table in enumerate(tables, start=1):
        with _inside(f"[[{key}]] number {number}"):
            items.append(read(table))
    return items


def _check_keys(table: Table, known: Collection[str], required: Collection[str]) -> None:
    for key in table:
        if key not in known:
            hint = suggestion(key, known) or f" The keys are {', '.join(known)}."
            raise MotesError(f"unknown key {key!r}.{hint}")
    for key in required:
        if key not in table:
            raise MotesError(f"{key} is missing.")


def _read_spheres(tables: Any) -> Spheres:
    def read(table: Table) -> tuple[Any, ...]:
        _check_keys(table, ("center", *_SHAPE_KEYS, "row"), ("center", "radius"))
        row = checks.whole("row", table["row"], 0, 2**63 - 1) if "row" in table else None
        return checks.vector("center", table["center"]), row, *_read_shape(table)

    if not (spheres := _read_list("spheres", tables, read)):
        return Spheres([], 1)
    centers, rows, radii, colors, materials, opacity = zip(*spheres, strict=True)
    numbered = [place if row is None else row for place, row in enumerate(rows)]
    given = any(row is not None for row in rows)
    return Spheres(
        centers, radii, colors, materials, rows=numbered if given else None, opacity=opacity
    )


def _read_segments(tables: Any) -> Segments:
    def read(table: Table) -> tuple[Any, ...]:
        _check_keys(table, ("start", "end", *_SHAPE_KEYS), ("start", "end", "radius"))
        return *(checks.vector(key, table[key]) for key in ("start", "end")), *_read_shape(table)

    if not (segments := _read_list("segments", tables, read)):
        return Segments([], [], 1)
    starts, ends, radii, colors, materials, opacity = zip(*segments, strict=True)
    return Segments(starts, ends, radii, colors, materials, opacity=opacity)


def _read_shape(table: Table) -> tuple[float, Vector, Material, float]:
    """The values of `_SHAPE_KEYS`."""
    color = table.get("color", (0.8, 0.8, 0.8))
    return (
        checks.positive("radius", table["radius"]),
        _named_color(color) if isinstance(color, str) else parse_color("color", color),
        as_material("material", _read_value("material", table.get("material", "matte"))),
        checks.number("opacity", table["opacity"], 0, 1) if "opacity" in table else 1.0,
    )


@lru_cache(maxsize=1024)
def _named_color(name: str) -> Vector:
    """A large scene names a few colours over and over."""
    return parse_color("color", name)


def _write(value: Any, key: str = "") -> Any:
    if isinstance(value, Spheres):
        return _write_shapes(value, center=value.centers, row=value.rows)
    if isinstance(value, Segments):
        return _write_shapes(value, start=value.starts, end=value.ends)
    if isinstance(value, Material) and value in FINISHES.values():
        return next(name for name, finish in FINISHES.items() if finish == value)
    if is_dataclass(value):
        items = ((field.name, getattr(value, field.name)) for field in fields(value))
        return {name: _write(item, name) for name, item in items if item is not None}
    if isinstance(value, tuple):
        if key in _COLOR_KEYS and parse_color(key, to_hex(value)) == value:
            return to_hex(value)
        return [_write(item) for item in value]
    return value


def _write_shapes(shapes: ShapeArrays, **geometry: Array | None) -> list[Table]:
    """A table for each shape, with its `geometry` first."""
    materials = [_write(material) for material in shapes._palette]
    columns = {key: array.tolist() for key, array in geometry.items() if array is not None}
    columns["radius"] = shapes.radii.tolist()
    columns["color"] = _write_colors(shapes.colors)
    columns["material"] = [materials[number] for number in shapes._material_ids.tolist()]
    if not shapes._opaque:
        columns["opacity"] = _shortest_decimals(shapes.opacity)
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def _write_colors(colors: Array) -> list[Any]:
    """In hex wherever that loses nothing."""
    levels = np.round(colors * 255).astype(np.uint8)
    eight_bit = ((levels / 255).astype(np.float32) == colors).all(axis=1)
    return [
        "#" + levels[place].tobytes().hex() if exact else _shortest_decimals(colors[place])
        for place, exact in enumerate(eight_bit.tolist())
    ]


def _shortest_decimals(singles: Array) -> list[float]:
    """0.15 in float32 would otherwise be written as 0.15000000596046448."""
    return [float(str(single)) for single in singles]
