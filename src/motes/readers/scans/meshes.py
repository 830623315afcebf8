"""Meshes: OBJ, OFF, STL and glTF files, PLY's faces, and the objects of trimesh and Open3D.

A mesh's rows are its vertices, in the file's order. Its faces are read only `with_faces`.
"""

import io
import re
import struct
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from motes.checks import Array
from motes.errors import MotesError, import_extra
from motes.readers.columns import XYZ, named_columns, spread
from motes.readers.dataset import Dataset, concatenate
from motes.readers.records import ends_within_a_number
from motes.readers.rgb import RGB
from motes.readers.scans import ply
from motes.readers.scans.scan import scan
from motes.readers.shape_columns import NORMAL
from motes.readers.streams import check_count, library_errors, open_binary, suffix_of

_STL_HEADER_BYTES, _STL_FACET_BYTES = 84, 50


def read(path: Path, with_faces: bool = False) -> Dataset:
    kind = suffix_of(path)[1:]
    if kind == "ply":
        return _with_faces(ply.read(path), _ply_faces(path) if with_faces else None)
    with open_binary(path) as stream:
        content = stream.read().removeprefix(b"\xef\xbb\xbf")
    with library_errors(kind.upper()):
        if kind in ("gltf", "glb"):
            return _gltf(content, path, with_faces)
        return _READERS[kind](content, with_faces)


def from_trimesh(mesh: Any, with_faces: bool = False) -> Dataset:
    """Wrap trimesh's mesh, point cloud or scene. A texture gives each vertex a colour."""
    if hasattr(mesh, "geometry"):
        parts = [from_trimesh(p, with_faces) for p in mesh.dump() if hasattr(p, "visual")]
        return concatenate(parts) if parts else scan(pd.DataFrame(columns=list(XYZ), dtype=float))
    columns = named_columns(XYZ, mesh.vertices)
    if (colors := _vertex_colors(mesh)) is not None:
        columns |= named_columns(RGB, colors)
    for name, values in getattr(mesh, "vertex_attributes", {}).items():
        if np.shape(values)[:1] == (len(mesh.vertices),) and np.ndim(values) <= 2:
            columns.setdefault(name, np.asarray(values))
    return _with_faces(scan(spread(columns)), getattr(mesh, "faces", None) if with_faces else None)


def from_open3d(cloud: Any, with_faces: bool = False) -> Dataset:
    if hasattr(cloud, "to_legacy"):
        cloud = cloud.to_legacy()
    is_mesh = hasattr(cloud, "vertices")
    columns = named_columns(XYZ, cloud.vertices if is_mesh else cloud.points)
    for names, key in ((RGB, "colors"), (NORMAL, "normals")):
        if len(values := getattr(cloud, "vertex_" * is_mesh + key, ())):
            columns |= named_columns(names, values)
    return _with_faces(scan(spread(columns)), cloud.triangles if is_mesh and with_faces else None)


def _with_faces(dataset: Dataset, triangles: Any) -> Dataset:
    if triangles is None or len(triangles) == 0:
        return dataset
    faces = np.array(triangles, np.int64).reshape(-1, 3)
    for stray in faces[(faces < 0) | (faces >= len(dataset.table))][:1]:
        raise MotesError(f"A face names vertex {stray}, of only {len(dataset.table):,}.")
    return replace(dataset, faces=faces)


def _trimesh(module: str = "trimesh") -> Any:
    return import_extra(module, "mesh", "Reading a mesh")


def _triangles(polygons: list[Any]) -> Any:
    corners = [list(map(int, polygon)) for polygon in polygons if len(polygon) >= 3]
    return _trimesh("trimesh.geometry").triangulate_quads(corners)


def _vertex_colors(mesh: Any) -> Array | None:
    visual, count = mesh.visual, len(mesh.vertices)
    if visual.kind in ("vertex", "face"):
        colors = visual.vertex_colors
    elif visual.kind != "texture":
        return None
    elif (colors := visual.vertex_attributes.get("color")) is None:
        colors = None if visual.uv is None else visual.material.to_color(visual.uv)
        colors = getattr(visual.material, "baseColorFactor", None) if colors is None else colors
    if colors is None or (np.ndim(colors) == 2 and len(colors) != count):
        return None
    if (colors := np.asarray(colors)).dtype == np.uint16:
        colors = colors / 65_535
    return np.broadcast_to(_trimesh("trimesh.visual").to_rgba(colors), (count, 4))


def _ply_faces(path: Path) -> Any:
    if (count := ply.face_count(path)) == 0:
        return None
    loader = _trimesh("trimesh.exchange.ply")
    with open_binary(path) as stream, library_errors("PLY"):
        try:
            content = io.BytesIO(stream.read())
            loaded = loader.load_ply(content, fix_texture=False, skip_materials=True)
            _check_even(loaded["metadata"]["_ply_raw"]["face"]["data"])
        except ValueError:
            if (polygons := ply.binary_polygons(path)) is None:
                raise
            return _triangles(polygons)
        faces = loaded["faces"]
        if len(faces) < count:
            raise MotesError(f"It is cut short of the {count:,} faces that it counts.")
        return _trimesh("trimesh.geometry").triangulate_quads(faces)


def _check_even(rows: Any) -> None:
    """Refuse binary lists of unequal length, which trimesh takes to be like the first."""
    lists = (rows[name] for name in getattr(getattr(rows, "dtype", None), "names", None) or ())
    if any(each.dtype.names and np.ptp(each["f0"]) for each in lists):
        raise ValueError("the faces differ in their numbers of corners")


def _obj(content: bytes, with_faces: bool) -> Dataset:
    """Read an OBJ. Mesh libraries split and drop vertices, so NumPy reads those rows."""

    def rows(keyword: bytes) -> list[bytes]:
        return re.findall(rb"[\n\r][ \t]*%b[ \t]([^\r\n#]*)" % keyword, b"\n" + content)

    if not (vertices := rows(b"v")):
        raise MotesError("It has no vertices.")
    check_count(len(vertices))
    if ends_within_a_number(content[-4096:].decode(errors="replace").replace("\r", "")):
        raise MotesError("It is cut short, in the middle of a number.")
    values = np.loadtxt(vertices, ndmin=2)
    columns = named_columns((*XYZ, *RGB) if values.shape[1] >= 6 else XYZ, values)
    # Faces pair normals with vertices as they like. With no faces, the order does.
    if not re.search(rb"[\n\r]f[ \t]", content) and len(normals := rows(b"vn")) == len(vertices):
        columns |= named_columns(NORMAL, np.loadtxt(normals, ndmin=2))
    if values.shape[1] < 3:
        raise MotesError("Its vertices have fewer than three coordinates.")
    return _with_faces(scan(spread(columns)), _obj_faces(content) if with_faces else None)


def _obj_faces(content: bytes) -> Any:
    """An OBJ's triangles. A negative corner counts back from the last vertex so far."""
    content = re.sub(rb"/\S*|\\\r?\n", b" ", b"\n" + content)
    polygons, count = [], 0
    for keyword, row in re.findall(rb"[\n\r][ \t]*([vf])[ \t]([^\r\n#]*)", content):
        if keyword == b"v":
            count += 1
        elif len(corners := list(map(int, row.split()))) < 3:
            raise MotesError("It is cut short or damaged: a face has fewer than three corners.")
        else:
            polygons.append([corner + count if corner < 0 else corner - 1 for corner in corners])
    return _triangles(polygons) if polygons else None


def _off(content: bytes, with_faces: bool) -> Dataset:
    """Read an OFF. trimesh's reader drops colours, and refuses a face of five corners."""
    letters, _, body = content.replace(b"\r", b"\n").partition(b"OFF")
    head, *rows = re.findall(rb"(?m)^[ \t]*[^\s#].*", body)
    count, faces = map(int, head.split()[:2])
    check_count(count)
    if len(rows) < count + faces:
        raise MotesError("It is cut short of the vertices and faces that it counts.")
    letters = letters.rpartition(b"\n")[2]
    names = (*XYZ, *NORMAL * (b"N" in letters), *RGB * (b"C" in letters))
    dataset = scan(spread(named_columns(names, np.loadtxt(rows[:count], ndmin=2))))
    cells = map(bytes.split, rows[count : count + faces] if with_faces else ())
    polygons = [row[1 : 1 + int(row[0])] for row in cells]  # A colour may follow the corners.
    return _with_faces(dataset, _triangles(polygons) if polygons else None)


def _stl(content: bytes, with_faces: bool) -> Dataset:
    if b"endsolid" in content[-1024:].lower():
        content = content.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    else:  # trimesh gives what it could read of a file that is cut short.
        (facets,) = struct.unpack_from("<I", content, _STL_HEADER_BYTES - 4)
        if len(content) != _STL_HEADER_BYTES + facets * _STL_FACET_BYTES:
            raise MotesError("It is cut short, or is no STL file.")
        check_count(3 * facets)
    mesh = _trimesh().load_mesh(io.BytesIO(content), "stl", process=False)
    # The file repeats a vertex in each triangle that meets there.
    corners = pd.DataFrame(np.asarray(mesh.vertices), columns=list(XYZ))
    dataset = scan(corners.drop_duplicates(ignore_index=True))
    if not with_faces:
        return dataset
    places = corners.groupby(list(XYZ), sort=False, dropna=False).ngroup().to_numpy()
    return _with_faces(dataset, places[mesh.faces])


def _gltf(content: bytes, path: Path, with_faces: bool) -> Dataset:
    """Every node's mesh in its place. The format has y up, and lengths in metres."""
    trimesh = _trimesh()
    beside = trimesh.resolvers.FilePathResolver(str(path))
    scene = trimesh.load_scene(io.BytesIO(content), suffix_of(path)[1:], beside, process=False)
    dataset = replace(from_trimesh(scene, with_faces), up="y", unit="m")
    # Colours at the vertices are linear by the standard, though trimesh itself writes sRGB.
    if "red" not in dataset.table or b"COLOR_0" not in content or b"mikedh/trimesh" in content:
        return dataset
    to_srgb = trimesh.visual.color.linear_to_srgb
    encoded = {name: to_srgb(dataset.table[name].to_numpy() / 255) for name in RGB}
    return replace(dataset, table=dataset.table.assign(**encoded))


_READERS: dict[str, Callable[[bytes, bool], Dataset]] = {"obj": _obj, "off": _off, "stl": _stl}
