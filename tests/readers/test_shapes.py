"""What files state about shape: normals, ellipsoids, splats and faces."""

import gsd.hoomd
import numpy as np
import pandas as pd
import plyfile
import pye57
import pytest
import trimesh
from PIL import Image
from point_files import POINTS, RGB, dump, rows
from pye57 import libe57
from scipy.spatial.transform import Rotation

from motes import MotesError, MotesWarning, read
from motes.data.query import Query
from motes.data.selection import Selection
from motes.data.sources.tiles import as_one_source
from motes.data.stated_shapes import StatedShapes, stated_faces
from motes.readers import load, load_mesh
from motes.readers.dataset import concatenate

TURNS = Rotation.random(12, 0)
WXYZ, XYZW = TURNS.as_quat(scalar_first=True), TURNS.as_quat()
SEMIAXES = np.random.default_rng(2).uniform(0.2, 2, (12, 3))
NORMALS = TURNS.apply([0, 0, 1])


def write_ply(path, text=False, **elements):
    def described(name, columns):
        array = np.rec.fromarrays(list(columns.values()), names=list(columns))
        return plyfile.PlyElement.describe(array, name)

    plyfile.PlyData([described(*each) for each in elements.items()], text=text).write(path)
    return path


def named(names, values):
    return dict(zip(names.split(), values.T, strict=True))


def forms(semiaxes, orientations):
    """An ellipsoid's matrix, which is the same however its axes are listed."""
    turns = Rotation.from_quat(orientations, scalar_first=True).as_matrix()
    return turns * semiaxes[:, None] ** 2 @ turns.transpose(0, 2, 1)


@pytest.mark.parametrize("names", ["nx ny nz", "normal_x normal_y normal_z", "Nx Ny Nz"])
def test_normals_have_length_one_or_are_missing(tmp_path, names):
    stated = np.vstack([[0, 0, 0], 3 * NORMALS[1:]])
    path = write_ply(tmp_path / "a.ply", vertex=named("x y z", POINTS) | named(names, stated))
    for dataset in load(path), load(read(path)), load(path).keep_columns("xyz"):
        np.testing.assert_allclose(dataset.normals, [[np.nan] * 3, *NORMALS[1:]])
    assert load(path).take(np.array([0])).normals is None


def test_an_e57_scans_normals_turn_with_its_pose(tmp_path):
    names = "cartesianX cartesianY cartesianZ nor:normalX nor:normalY nor:normalZ"
    fields = {name: v.copy() for name, v in named(names, np.hstack([POINTS, NORMALS])).items()}
    with pye57.E57(str(tmp_path / "a.e57"), "w") as file:
        image = file.image_file
        image.extensionsAdd("nor", "http://www.libe57.org/E57_NOR_surface_normals.txt")
        scan, prototype, pose, rotation = (libe57.StructureNode(image) for _ in range(4))
        for name in fields:
            prototype.set(name, libe57.FloatNode(image, 0.0))
        for name, value in zip("wxyz", WXYZ[0], strict=True):
            rotation.set(name, libe57.FloatNode(image, value))
        pose.set("rotation", rotation)
        scan.set("pose", pose)
        points = libe57.CompressedVectorNode(image, prototype, libe57.VectorNode(image, True))
        scan.set("points", points)
        file.data3d.append(scan)
        buffers = libe57.VectorSourceDestBuffer()
        for name, values in fields.items():
            buffers.append(libe57.SourceDestBuffer(image, name, values, 12, True, True))
        writer = points.writer(buffers)
        writer.write(12)
        writer.close()
    np.testing.assert_allclose(load(tmp_path / "a.e57").normals, TURNS[0].apply(NORMALS))


def indexed(stem, count):
    return " ".join(f"{stem}[{n + 1}]" for n in range(count))


@pytest.mark.parametrize(
    ("names", "lengths", "quaternions"),
    [
        ("shapex shapey shapez quatw quati quatj quatk", 2 * SEMIAXES, WXYZ),
        (f"{indexed('c_diameter', 3)} {indexed('c_q', 4)}", 2 * SEMIAXES, WXYZ),
        (f"{indexed('c_shape', 3)} {indexed('c_orient', 4)}", 2 * SEMIAXES, XYZW),
        (
            "AsphericalShape.X AsphericalShape.Y AsphericalShape.Z "
            "Orientation.X Orientation.Y Orientation.Z Orientation.W",
            SEMIAXES,
            XYZW,
        ),
        ("aspherical_shape:R:3:orientation:R:4", SEMIAXES, XYZW),
    ],
)
def test_ellipsoids_stay_with_their_atoms_under_each_name(saved, names, lengths, quaternions):
    def step(order):
        body = rows(order + 1, *np.hstack([POINTS, lengths, quaternions])[order].T)
        is_xyz = ":" in names
        return (
            f"12\nProperties=id:I:1:pos:R:3:{names}\n{body}"
            if is_xyz
            else dump(f"id x y z {names}", body)
        )

    text = step(np.arange(12)) + step(np.random.default_rng(0).permutation(12))
    dataset = load(saved(text, "a.xyz"), frame=1).keep_columns("xyz")
    dataset = concatenate([dataset.take(np.arange(5)), dataset.take(np.arange(5, 12))])
    np.testing.assert_allclose(dataset.semiaxes, SEMIAXES)
    np.testing.assert_allclose(dataset.orientations, WXYZ)
    np.testing.assert_allclose(dataset.radii**3, SEMIAXES.prod(axis=1))


def test_a_row_with_no_shape_is_a_ball_and_is_not_turned(loaded):
    names = "x y z radius shapex shapey shapez quatw quati quatj quatk"
    dataset = loaded(dump(names, "0 0 0 3 0 0 0 0 0 0 0\n1 1 1 3 2 4 0 0 2 0 0\n"), "a.dump")
    assert dataset.semiaxes.tolist() == [[3, 3, 3], [1, 2, 0]]
    assert dataset.orientations.tolist() == [[1, 0, 0, 0], [0, 1, 0, 0]]


def test_superquadrics_are_named_and_have_semiaxes(loaded):
    with pytest.warns(MotesWarning, match="superquadrics"):
        dataset = loaded(
            dump("x y z shapex shapey shapez blockiness1", "0 0 0 1 2 3 8\n"), "a.dump"
        )
    assert dataset.keep_columns("xyz").semiaxes.tolist() == [[1, 2, 3]]


@pytest.mark.parametrize("hinted", [True, False])
def test_a_data_files_spheres_and_ellipsoids(saved, hinted):
    def data(style, third, more="", section=""):
        head = (
            f"a\n\n12 atoms\n{more}1 atom types\n0 9 xlo xhi\n\nAtoms{f' # {style}' * hinted}\n\n"
        )
        body = rows(range(1, 13), [1] * 12, third, [1.0] * 12, *POINTS.T)
        return saved(head + body + section, "a.data")

    np.testing.assert_allclose(load(data("sphere", 2 * SEMIAXES[:, 0])).radii, SEMIAXES[:, 0])
    listed = rows(range(12, 0, -1), *np.hstack([2 * SEMIAXES, WXYZ])[::-1].T)
    topology = data("ellipsoid", [1] * 12, "12 ellipsoids\n", f"\nEllipsoids\n\n{listed}")
    np.testing.assert_allclose(load(topology).semiaxes, SEMIAXES)
    np.testing.assert_allclose(load(topology).orientations, WXYZ)

    body = rows(range(1, 13), *np.hstack([POINTS, WXYZ[::-1]]).T)
    run = saved(dump("id x y z quatw quati quatj quatk", body), "a.dump")
    step = load(as_one_source([topology, run]))
    np.testing.assert_allclose(np.c_[step.semiaxes, step.orientations], np.c_[SEMIAXES, WXYZ[::-1]])
    saved(dump("id x y z", rows(range(1, 13), *POINTS.T)), "a.dump")
    with pytest.warns(MotesWarning, match="no orientations"):
        step = load(as_one_source([topology, run]))
    assert step.semiaxes is None
    np.testing.assert_allclose(step.radii**3, SEMIAXES.prod(axis=1))


def test_the_shapes_of_a_gsd_files_types(tmp_path):
    def written(*shapes):
        frame = gsd.hoomd.Frame()
        held = frame.particles
        held.N, held.position, held.orientation = 12, POINTS, WXYZ
        held.types, held.typeid, held.type_shapes = ["A", "B"], [0, 1] * 6, list(shapes)
        with gsd.hoomd.open(tmp_path / "a.gsd", "w") as file:
            file.append(frame)
        return load(tmp_path / "a.gsd")

    ball = {"type": "Sphere", "diameter": 4}
    dataset = written({"type": "Ellipsoid", "a": 0.5, "b": 1, "c": 2}, ball)
    assert dataset.semiaxes.tolist() == [[0.5, 1, 2], [2, 2, 2]] * 6
    np.testing.assert_allclose(dataset.orientations, WXYZ, atol=1e-6)
    corners = [[3, 0, 0], [0, 3, 0], [0, 0, 3], [-3, 0, 0]]
    with pytest.warns(MotesWarning, match="cannot draw the shape 'ConvexPolyhedron'"):
        dataset = written({"type": "ConvexPolyhedron", "vertices": corners}, ball)
    assert (dataset.semiaxes, dataset.radii[:2].tolist()) == (None, [3, 2])


@pytest.mark.parametrize("axes", ["xyz", "yzx", "xzy", "zyx", "zx"])
def test_shapes_follow_the_rows_and_the_axes_that_are_drawn(axes):
    names = "x y z nx ny nz shapex shapey shapez quatw quati quatj quatk"
    dataset = load(named(names, np.hstack([POINTS, NORMALS, 2 * SEMIAXES, WXYZ])))
    kept = POINTS[:, 0] > 0
    shapes = StatedShapes.of(Query(selection=Selection(kept)).select(dataset, tuple(axes)))
    order = ["xyz".index(axis) for axis in (axes + "y")[:3]]
    np.testing.assert_allclose(shapes.normals, NORMALS[kept][:, order])
    expected = forms(SEMIAXES, WXYZ)[kept][:, order][:, :, order]
    np.testing.assert_allclose(forms(shapes.semiaxes, shapes.orientations), expected, atol=1e-12)
    assert StatedShapes.of(Query().select(dataset, ("x", "y", "shapez"))) == (None, None, None)


def splats(count=300):
    rng = np.random.default_rng(0)
    turns = Rotation.random(count, 1).as_quat(scalar_first=True)
    return *rng.uniform(-2, 1, (2, count, 3)), turns, rng.uniform(0.1, 0.9, (count, 4))


@pytest.mark.parametrize("count", [2, 3])
def test_a_splat_is_an_ellipsoid_or_a_disc(tmp_path, count):
    centers, scales, turns, rgba = splats()
    names = "x y z f_dc_0 f_dc_1 f_dc_2 opacity rot_0 rot_1 rot_2 rot_3 nx ny nz"
    columns = named(names, np.hstack([centers, rgba, 5 * turns, centers]))
    columns |= {f"scale_{n}": scales[:, n] for n in range(count)}
    dataset = load(write_ply(tmp_path / "a.ply", vertex=columns)).keep_columns("xyz")
    np.testing.assert_allclose(dataset.semiaxes, 2**0.5 * np.exp(scales) * (np.arange(3) < count))
    np.testing.assert_allclose(dataset.orientations, turns)
    assert dataset.normals is None


@pytest.mark.parametrize("has_color_ranges", [True, False])
def test_compressed_splats_come_back_within_their_rounding(tmp_path, has_color_ranges):
    centers, scales, turns, rgba = splats()
    centers[256:] += 100
    chunks = {}

    def shares(names, values):
        groups = pd.DataFrame(values).groupby(np.arange(len(values)) // 256)
        for end in ("min", "max"):
            ends = groups.agg(end).to_numpy("f4")
            chunks.update({f"{end}_{name}": v for name, v in named(names, ends).items()})
        low, high = (groups.transform(end).to_numpy() for end in ("min", "max"))
        return (values - low) / (high - low)

    def packed(values, *widths):
        bits = np.zeros(len(values), np.uint32)
        for column, width in zip(values.T, widths, strict=True):
            bits = bits << width | np.rint(column * (2**width - 1)).astype(np.uint32)
        return bits

    largest = abs(turns).argmax(axis=1)
    turns *= np.sign(turns[np.arange(300), largest])[:, None]
    others = np.array([np.delete(*pair) for pair in zip(turns, largest, strict=True)])
    rgb = shares("r g b", rgba[:, :3]) if has_color_ranges else rgba[:, :3]
    vertex = {
        "packed_position": packed(shares("x y z", centers), 11, 10, 11),
        "packed_rotation": packed(np.c_[largest / 3, others / 2**0.5 + 0.5], 2, 10, 10, 10),
        "packed_scale": packed(shares("scale_x scale_y scale_z", scales), 11, 10, 11),
        "packed_color": packed(np.c_[rgb, rgba[:, 3]], 8, 8, 8, 8),
    }
    dataset = load(write_ply(tmp_path / "a.ply", chunk=chunks, vertex=vertex))
    np.testing.assert_allclose(dataset.positions(dataset.axes()), centers, atol=3 / 2046 + 1e-4)
    np.testing.assert_allclose(dataset.semiaxes, 2**0.5 * np.exp(scales), rtol=3 / 2000)
    np.testing.assert_allclose(dataset.orientations, turns, atol=3e-3)
    np.testing.assert_allclose(np.c_[dataset.rgb(), dataset.opacity], rgba, atol=1 / 500)
    with pytest.raises(MotesError, match="lacks the chunks"):
        load(
            write_ply(
                tmp_path / "a.ply", chunk={k: v[:1] for k, v in chunks.items()}, vertex=vertex
            )
        )


def ball():
    mesh = trimesh.creation.icosahedron()
    mesh.visual.vertex_colors = RGB
    return mesh


def triangles(dataset):
    return dataset.positions(dataset.axes())[dataset.faces]


@pytest.mark.parametrize("kind", ["ply", "obj", "off", "stl", "glb", "gltf", "object", "scene"])
def test_a_mesh_has_the_same_triangles_in_every_form(tmp_path, kind):
    mesh = ball()
    data = {"object": mesh, "scene": mesh.scene()}.get(kind) or tmp_path / f"a.{kind}"
    if kind not in ("object", "scene"):
        mesh.export(data)
    dataset = load_mesh(data)
    np.testing.assert_allclose(triangles(dataset), mesh.triangles, atol=1e-6)
    assert load(data).table.equals(dataset.table) and len(dataset.table) == 12
    if kind not in ("off", "stl"):
        np.testing.assert_allclose(dataset.rgb(), RGB / 255, atol=1e-6)


def test_an_open3d_mesh():
    members = {"vertices": POINTS, "vertex_normals": NORMALS, "triangles": [[0, 4, 2]]}
    dataset = load_mesh(type("TriangleMesh", (), {"__module__": "open3d.geometry", **members})())
    np.testing.assert_array_equal(triangles(dataset), [POINTS[[0, 4, 2]]])
    np.testing.assert_allclose(dataset.normals, NORMALS)


def test_a_gltf_scene_places_its_nodes_and_colours_them_by_their_textures(tmp_path):
    mesh, scene = trimesh.creation.icosahedron(), trimesh.Scene()
    image = Image.new("RGB", (2, 2), (200, 100, 50))
    mesh.visual = trimesh.visual.TextureVisuals(np.full((12, 2), 0.5), image=image)
    for shift in (0, 5):
        scene.add_geometry(
            mesh, transform=trimesh.transformations.translation_matrix([shift, 0, 0])
        )
    scene.export(tmp_path / "a.glb")
    dataset = load_mesh(tmp_path / "a.glb")
    middles = np.sort(triangles(dataset).reshape(2, -1, 3).mean(axis=1), axis=0)
    np.testing.assert_allclose(middles, [[0, 0, 0], [5, 0, 0]], atol=1e-6)
    assert ((255 * dataset.rgb()).round() == [200, 100, 50]).all() and dataset.up == "y"


def test_another_writers_gltf_colours_are_linear(saved):
    mesh = ball()
    mesh.visual.vertex_colors = [[55, 255, 0]] * 12
    content = mesh.export(file_type="glb").replace(b"mikedh/trimesh", b"another/writer")
    np.testing.assert_allclose(load(saved(content, "a.glb")).rgb()[0], [0.5, 1, 0], atol=0.005)


CORNERS = np.array(
    [[0, 0, 0], [2, 0, 0], [2, 2, 0], [0, 2, 0], [1, 3, 0], [3, 1, 0], [9, 9, 9]], "f4"
)
POLYGONS = [[0, 1, 2, 3], [1, 5, 2], [0, 1, 2, 4, 3]]  # of areas 4, 1 and 5


@pytest.mark.parametrize("name", ["binary.ply", "text.ply", "a.obj", "a.off"])
def test_polygons_become_triangles_and_every_vertex_keeps_its_row(saved, tmp_path, name):
    if name.endswith("ply"):
        lists = np.fromiter(map(np.array, POLYGONS), object)
        vertex = named("x y z", CORNERS) | {"quality": np.arange(7.0)}
        path = write_ply(
            tmp_path / name, "text" in name, vertex=vertex, face={"vertex_indices": lists}
        )
    elif name == "a.obj":
        first, then = (rows("v" * len(part), *part.T) for part in (CORNERS[:4], CORNERS[4:]))
        faces = "f 2/1/1 6/1/1 3/1/1\nusemtl b\nf 1//1 2//1 \\\n 3//1 5//1 4//1 # last\n"
        path = saved(f"{first}vt 0 0\nvn 0 0 1\nf -4 -3 -2 -1\no b\n{then}{faces}", name)
    else:
        faces = "".join(f"{len(p)} {' '.join(map(str, p))} 255 0 0\n" for p in POLYGONS)
        path = saved(f"COFF\n7 3 0\n{rows(*CORNERS.T, *RGB[:7].T, [255] * 7)}{faces}", name)
    dataset = load_mesh(path)
    np.testing.assert_array_equal(dataset.positions(dataset.axes()), CORNERS)
    a, b, c = triangles(dataset).transpose(1, 0, 2)
    areas = np.cross(b - a, c - a)[:, 2] / 2
    assert (len(areas), areas.sum(), areas.min() > 0) == (6, 10, True)
    if name == "a.off":
        np.testing.assert_allclose(dataset.rgb(), RGB[:7] / 255, atol=1e-6)
    assert ("quality" in dataset.table) == name.endswith("ply")


def test_a_face_goes_with_any_of_its_corners():
    mesh = ball()
    kept = mesh.vertices[:, 2] > -0.1
    dataset, expected = load_mesh(mesh), mesh.triangles[kept[mesh.faces].all(axis=1)]
    cloud = Query(selection=Selection(kept)).select(dataset, dataset.axes())
    assert 0 < len(expected) < 20
    np.testing.assert_array_equal(cloud.positions[stated_faces(cloud)], expected)
    np.testing.assert_array_equal(triangles(dataset.take(np.flatnonzero(kept)[::-1])), expected)


def test_what_is_no_whole_mesh_is_refused(saved):
    content = ball().export(file_type="ply")
    text = ball().export(file_type="ply", encoding="ascii")
    for data, cause in [
        (saved("v 0 0 0\n", "a.obj"), "a.obj: It has no faces"),
        (saved("v 0 0 0\nf 1 2 3\n", "b.obj"), "b.obj: A face names vertex 1"),
        (saved(content[:-20], "a.ply"), "a.ply: It is cut short"),
        (saved(text[:-30], "b.ply"), "b.ply: It is (cut short|damaged)"),
        (saved("x,y\n1,2\n"), "a.csv: It is no mesh"),
        (POINTS, "has no faces"),
    ]:
        with pytest.raises(MotesError, match=cause):
            load_mesh(data)
