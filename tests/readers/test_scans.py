"""PLY, PCD, LAS and bare rows, against their specifications and other libraries' files."""

import laspy
import numpy as np
import plyfile
import pypcd4
import pytest
from point_files import POINTS, RGB, las, rows, write

from motes import MotesError, MotesWarning, read
from motes.readers import load

NORMALS = POINTS / np.linalg.norm(POINTS, axis=1, keepdims=True)


@pytest.mark.parametrize(("text", "order"), [(True, "="), (False, "<"), (False, ">")])
def test_ply_of_every_type_with_lists_and_faces_first(tmp_path, text, order):
    scalars = ["i1", "u1", "i2", "u2", "i4", "u4", "f4", "f8"]
    vertices = np.zeros(2, [("seen_by", "O"), *((s, s) for s in scalars), ("uv", "O"), ("z", "f8")])
    for name in scalars:
        limits = np.finfo(name) if name[0] == "f" else np.iinfo(name)
        vertices[name] = limits.min, limits.max
    vertices["seen_by"] = [np.arange(3), np.arange(0)]
    vertices["uv"] = [np.arange(1), np.arange(2)]
    vertices["z"] = 1.5, 2.5
    faces = np.array([([0, 1, 0],)] * 2, [("vertex_indices", "i4", 3)])
    elements = list(map(plyfile.PlyElement.describe, (faces, vertices), ("face", "vertex")))
    data = plyfile.PlyData(elements, text, order, ["end_header follows"], ["element vertex 9"])
    data.write(tmp_path / "a.ply")
    if not text and order == ">":
        # plyfile writes the scalars of an element that has lists in this machine's byte order.
        vertices = plyfile.PlyData.read(tmp_path / "a.ply")["vertex"].data
    table = read(tmp_path / "a.ply")
    assert list(table) == [*scalars, "z"]
    for name in table:
        assert table[name].dtype == vertices[name].dtype.newbyteorder("=")
        np.testing.assert_array_equal(table[name], vertices[name])


PLY = "ply\nformat ascii 1.0\nelement vertex 2\n" + "".join(f"property float {a}\n" for a in "xyz")
PCD = "FIELDS x y z rgb\nSIZE 4 4 4 4\nTYPE F F F F\nWIDTH 1\nHEIGHT 1\nPOINTS 1\nDATA ascii\n"


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.ply", "solid cube\n", "no PLY file"),
        ("a.ply", PLY, "no end_header"),
        ("a.ply", PLY + "end_header\n1 2 3\n", "cut short"),
        ("a.ply", PLY + "end_header\n1 2 3\n4 5\n", "Line 9 has 2 cell"),
        ("a.ply", PLY + "end_header\n1 2 3\n4 5 6,5\n", "Line 9 has '6,5' where 'z'"),
        ("a.ply", PLY.replace("float", "real") + "end_header\n", "'real' is no PLY type"),
        ("a.ply", PLY.replace("vertex", "face") + "end_header\n", "no vertex element"),
        ("a.ply", PLY.replace("2", "-2") + "end_header\n", "'-2' stands where"),
        ("a.pcd", PCD.replace("4 4 4 4", "4 4 4"), "differ in length"),
        ("a.pcd", PCD.replace("4 4 4 4", "4 4 4 3"), "no PCD type"),
        ("a.pcd", PCD.replace("ascii", "binary") + "short", "cut short"),
        ("a.pts", "3\n1 2 3\n4 5 6\n", "counts 3 points and has 2"),
        ("a.las", "x" * 400, "no LAS file"),
    ],
)
def test_a_refusal_names_the_cause(loaded, name, content, cause):
    with pytest.raises(MotesError, match=cause):
        loaded(content, name)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.ply", PLY + "end_header\n" + "1 2 3\n" * 3),
        ("a.pcd", PCD + "1 2 3 0\n" * 2),
        ("a.pts", "1\n" + "1 2 3\n" * 2),
    ],
)
def test_more_rows_than_were_counted_are_mentioned(loaded, name, content):
    with pytest.warns(MotesWarning, match="counts"):
        loaded(content, name)


@pytest.mark.parametrize("cell", [0xFFC83301, np.uint32(0xC83301).view(np.float32)])
def test_pcd_colors_printed_as_an_integer_or_as_a_float(loaded, cell):
    rgb = loaded(f"{PCD}1 2 3 {cell}\n", "a.pcd").rgb()
    np.testing.assert_allclose(rgb * 255, [[0xC8, 0x33, 0x01]], rtol=1e-6)


@pytest.mark.parametrize("encoding", ["binary", "binary_compressed"])
def test_opaque_pcd_colors_survive_being_nan_as_floats(tmp_path, encoding):
    packed = np.arange(0xFF80_0001, 0xFF80_0065, dtype=np.uint32).view(np.float32)
    cloud = pypcd4.PointCloud.from_points(
        [*np.zeros((3, 100)), packed], [*"xyz", "rgb"], ["f4"] * 4
    )
    cloud.save(tmp_path / "a.pcd", pypcd4.Encoding(encoding))
    expected = [[128, 0, blue] for blue in range(1, 101)]
    np.testing.assert_allclose(load(tmp_path / "a.pcd").rgb() * 255, expected, rtol=1e-6)


def test_pcd_padding_is_passed_over_and_vectors_are_spread(loaded):
    header = "FIELDS x _ h _\nSIZE 4 1 2 1\nTYPE F U I U\nCOUNT 1 4 2 1\nWIDTH 1\nDATA binary\n"
    row = np.float32(1.5).tobytes() + b"????" + np.array([-1, 2], "<i2").tobytes() + b"?"
    table = loaded(header.encode() + row, "a.pcd").table
    assert table.to_dict("list") == {"x": [1.5], "h_0": [-1], "h_1": [2]}


@pytest.mark.parametrize("suffix", [".las", ".laz"])
@pytest.mark.parametrize("point_format", range(11))
def test_every_las_point_format_with_extra_bytes(tmp_path, point_format, suffix):
    data = laspy.create(point_format=point_format)
    data.add_extra_dim(laspy.ExtraBytesParams("echo", "3i2", scales=[0.5] * 3, offsets=[0] * 3))
    data.header.scales = np.full(3, 0.125)
    data.x, data.y, data.z = POINTS.T
    data.echo, data.return_number = RGB / 2, np.arange(12) % 4
    data.write(tmp_path / f"a{suffix}", laz_backend=laspy.LazBackend.Lazrs)
    table = read(tmp_path / f"a{suffix}")
    np.testing.assert_array_equal(table[["x", "y", "z"]], POINTS)
    np.testing.assert_array_equal(table[["echo_0", "echo_1", "echo_2"]], RGB / 2)
    np.testing.assert_array_equal(table["return_number"], np.arange(12) % 4)


@pytest.mark.parametrize("ending", [b"\r", b"\r\n"])
@pytest.mark.parametrize("name", ["ascii.ply", "big.ply"])
def test_ply_lines_may_end_in_a_carriage_return(tmp_path, saved, name, ending):
    content = write(tmp_path, name).read_bytes()
    text = len(content) if name == "ascii.ply" else content.index(b"end_header") + 11
    other = saved(content[:text].replace(b"\n", ending) + content[text:], "other.ply")
    assert read(other).equals(read(tmp_path / name))


def test_map_coordinates_keep_their_precision(tmp_path):
    las(tmp_path / "a.las", offset=5e7)
    dataset = load(tmp_path / "a.las")
    np.testing.assert_array_equal(dataset.positions(dataset.axes()) - 5e7, POINTS)


@pytest.mark.parametrize("name", ["a.las", "a.laz", "layered.laz", "little.ply", "packed.pcd"])
def test_a_download_that_broke_off_is_not_read_in_part(tmp_path, loaded, name):
    with pytest.raises(MotesError, match=r"cut short|damaged"):
        loaded(write(tmp_path, name).read_bytes()[:-40], name)


@pytest.mark.parametrize(
    ("columns", "names"),
    [
        ([range(-12, 0)], "intensity"),
        ([*RGB.T, range(-12, 0)], "red green blue intensity"),
        ([range(12), *RGB.T], "intensity red green blue"),
        ([*RGB.T, [255] * 12], "red green blue alpha"),
        ([*RGB.T / 255, [0.5] * 12], "red green blue alpha"),
        ([*NORMALS.T], "nx ny nz"),
        ([*RGB.T, *NORMALS.T], "red green blue nx ny nz"),
        ([*NORMALS.T, *RGB.T / 255], "nx ny nz red green blue"),
    ],
)
def test_bare_columns_are_named_by_their_values(loaded, columns, names):
    dataset = loaded(rows(*POINTS.T, *columns), "a.xyz")
    assert (dataset.kind, list(dataset.table)) == ("scan", ["x", "y", "z", *names.split()])


def test_the_scans_of_one_pts_file_are_joined(loaded):
    table = loaded(f"5\n{rows(*POINTS[:5].T)}7\n{rows(*POINTS[5:].T)}", "a.pts").table
    np.testing.assert_array_equal(table, POINTS)
