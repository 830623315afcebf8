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
from motes.scene.shapes import KINDS, ShapeArrays, Triangles

# Each version only adds keys, so an older file needs no migration.
VERSION = 3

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
_GREY = (0.8, 0.8, 0.8)
_UNTURNED = (1.0, 0.0, 0.0, 0.0)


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
    for kind in KINDS:
        tables = table.get(kind.name(), [])
        table[kind.name()] = (
            _read_meshes(tables) if kind is Triangles else _read_shapes(kind, tables)
        )
    table["planes"] = _read_list("planes", table.get("planes", []), lambda t: _read(Plane, t))
    if "lights" in table:
        table["lights"] = _read_list("lights", table["lights"], lambda t: _read(Light, t))
    _check_keys(table, [each.name for each in fields(Scene)], ["camera"])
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


def _read_shapes(kind: type[ShapeArrays], tables: Any) -> ShapeArrays:
    """Shapes that have a table each."""
    required = [key for key in kind.GEOMETRY if key != "orientation"]

    def read(table: Table) -> tuple[Any, ...]:
        _check_keys(table, (*kind.GEOMETRY, "color", "material", "opacity", "row"), required)
        color = table.get("color", _GREY)
        return (
            *(_read_geometry(key, table.get(key, _UNTURNED)) for key in kind.GEOMETRY),
            _named_color(color) if isinstance(color, str) else parse_color("color", color),
            _read_material(table.get("material", "matte")),
            checks.number("opacity", table["opacity"], 0, 1) if "opacity" in table else 1.0,
            checks.whole("row", table["row"], -1, 2**63 - 1) if "row" in table else None,
        )

    if not (each := _read_list(kind.name(), tables, read)):
        return kind.empty()
    *arguments, opacity, rows = zip(*each, strict=True)
    make: Callable[..., ShapeArrays] = kind
    with _inside(f"[[{kind.name()}]]"):
        shapes = make(*arguments, opacity=opacity)
    if all(row is None for row in rows):
        return shapes
    usual = zip(rows, shapes.default_rows().tolist(), strict=True)
    return shapes.with_rows([default if row is None else row for row, default in usual])


def _read_geometry(key: str, value: Any) -> Any:
    if key == "radius":
        return checks.positive(key, value)
    if key.endswith("_radius"):
        return checks.number(key, value, 0)
    if key != "orientation":
        return checks.vector(key, value)
    if (quaternion := checks.floats(key, value)).shape != (4,):
        raise checks.refuse(key, "a quaternion: w, x, y and z", value)
    return quaternion


def _read_meshes(tables: Any) -> Triangles:
    """Triangles share their vertices, so a table holds a whole mesh."""

    def read(table: Table) -> Triangles:
        known = ("vertices", "faces", "colors", "materials", "normals", "opacity", "rows")
        _check_keys(table, known, known[:2])
        colors, materials = table.get("colors", _GREY), table.get("materials", "matte")
        if isinstance(colors, list) and str(colors[:1]).startswith("[[["):  # for each corner
            colors = checks.floats("colors", colors)
        mesh = Triangles(
            table["vertices"],
            table["faces"],
            colors,
            list(map(_read_material, materials if isinstance(materials, list) else [materials])),
            normals=table.get("normals"),
            opacity=table.get("opacity", 1),
        )
        if "rows" not in table:
            return mesh
        rows = checks.floats("rows", table["rows"])
        if rows.shape not in ((len(mesh.vertices),), mesh.faces.shape) or not (
            checks.within(rows, -1, 2**53) and (rows % 1 == 0).all()
        ):
            raise checks.refuse("rows", "a whole number for each vertex", table["rows"])
        return mesh.with_rows(rows)

    return Triangles.concatenate(_read_list("triangles", tables, read))


def _read_material(value: Any) -> Material:
    return as_material("material", _read_value("material", value))


@lru_cache(maxsize=1024)
def _named_color(name: str) -> Vector:
    """A large scene names a few colours over and over."""
    return parse_color("color", name)


def _write(value: Any, key: str = "") -> Any:
    if isinstance(value, ShapeArrays):
        return [_write_mesh(value)] if isinstance(value, Triangles) else _write_shapes(value)
    if isinstance(value, Material) and value in FINISHES.values():
        return next(name for name, finish in FINISHES.items() if finish == value)
    if is_dataclass(value):
        items = ((field.name, getattr(value, field.name)) for field in fields(value))
        return {name: _write(item, name) for name, item in items if _is_given(item)}
    if isinstance(value, tuple):
        if key in _COLOR_KEYS and parse_color(key, to_hex(value)) == value:
            return to_hex(value)
        return [_write(item) for item in value]
    return value


def _is_given(value: Any) -> bool:
    return len(value) > 0 if isinstance(value, ShapeArrays) else value is not None


def _write_shapes(shapes: ShapeArrays) -> list[Table]:
    """A table for each shape."""
    columns = {key: getattr(shapes, name).tolist() for key, name in shapes.GEOMETRY.items()}
    columns["color"], columns["material"] = _write_colors(shapes.colors), _write_materials(shapes)
    if not shapes.opaque:
        columns["opacity"] = _shortest_decimals(shapes.opacity)
    if shapes.rows is not None and np.maximum(shapes.rows, shapes.default_rows()).max() >= 0:
        columns["row"] = shapes.rows.tolist()
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def _write_mesh(mesh: Triangles) -> Table:
    table: Table = {"vertices": mesh.vertices.tolist(), "faces": mesh.faces.tolist()}
    if mesh.corner_colors is None and (mesh.colors == mesh.colors[0]).all():
        table["colors"] = _write_colors(mesh.colors[:1])[0]
    else:
        corners = mesh.colors[:, None] if mesh.corner_colors is None else mesh.corner_colors
        colors = _by_vertex(mesh, corners)
        table["colors"] = _write_colors(colors) if colors.ndim == 2 else colors.tolist()
    table["materials"] = _write_materials(mesh) if mesh.palette[1:] else _write(mesh.palette[0])
    if not mesh.opaque:
        same = (mesh.opacity == mesh.opacity[0]).all()
        table["opacity"] = _shortest_decimals(mesh.opacity[:1] if same else mesh.opacity)
    for key, by_corner in (("normals", mesh.normals), ("rows", mesh.rows)):
        if by_corner is not None:
            table[key] = _by_vertex(mesh, by_corner).tolist()
    return table


def _by_vertex(mesh: Triangles, by_corner: Array) -> Array:
    """A value for each vertex if all its corners agree, or else those of the corners."""
    by_vertex = np.zeros((len(mesh.vertices), *by_corner.shape[2:]), by_corner.dtype)
    by_vertex[mesh.faces] = by_corner
    return by_vertex if (by_vertex[mesh.faces] == by_corner).all() else by_corner


def _write_materials(shapes: ShapeArrays) -> list[Any]:
    written = [_write(material) for material in shapes.palette]
    return [written[number] for number in shapes.material_ids.tolist()]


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
