"""What scans' headers mean: units, ranges of colour, flags, padding and counts."""

import struct

import laspy
import lzf
import numpy as np
import pye57
import pyproj
import pytest
from laspy.vlrs.known import GeoKeyDirectoryVlr, GeoKeyEntryStruct, WktCoordinateSystemVlr
from point_files import POINTS
from pye57 import libe57

import motes
from motes.readers import load

US_FOOT = 1200 / 3937


def wkt(system, version="WKT2_2019"):
    return pyproj.CRS(system).to_wkt(version)


def survey(system, points=POINTS):
    """`system` is WKT, or GeoTIFF's keys."""
    data = laspy.create(point_format=6)
    data.header.scales = np.array([1e-7, 1e-7, 0.125])
    data.x, data.y, data.z = points.T
    if isinstance(system, str):
        record = WktCoordinateSystemVlr(system)
    else:
        record = GeoKeyDirectoryVlr()
        record.geo_keys = [GeoKeyEntryStruct(key, 0, 1, value) for key, value in system.items()]
        record.geo_keys_header.number_of_keys = len(system)
    data.vlrs.append(record)
    return data


@pytest.mark.parametrize(
    ("system", "unit", "step"),
    [
        *(
            (wkt("EPSG:26913+6360", version), "US ft", 1 / US_FOOT)
            for version in ("WKT1_GDAL", "WKT1_ESRI", "WKT2_2015", "WKT2_2019")
        ),
        (f"{wkt(26913, 'WKT1_GDAL')[:-1]},{wkt(6360, 'WKT1_GDAL')}]", "US ft", 1 / US_FOOT),
        (f'COMPD_CS["a",{wkt(2263, "WKT1_GDAL")}]', "US ft", None),
        (wkt("+proj=utm +zone=13 +ellps=GRS80 +towgs84=1,2,3 +units=us-ft"), "US ft", None),
        (wkt(pyproj.CRS(2263).to_3d()), "m", US_FOOT),
        (wkt("EPSG:2992+6360"), "US ft", 0.3048 / US_FOOT),
        (wkt(2314), "Clarke's foot", None),
        ('LOCAL_CS["site",UNIT["Foot_US",0.3048006]]', "US ft", None),
        ({1024: 1, 3072: 26913, 4096: 6360}, "US ft", 1 / US_FOOT),
        ({1024: 1, 3072: 2263}, "US ft", None),
        ({1024: 1, 3072: 27700, 2048: 4277}, "m", None),
        ({1024: 1, 3072: 32104, 3076: 9003, 4096: 5703, 4099: 9003}, "US ft", None),
        ({1024: 1, 3072: 32767, 3076: 9002, 4096: 5103}, "ft", None),
        ({1024: 1, 3072: 32767, 2048: 4269}, None, None),
        ("''", None, None),
    ],
    ids=lambda value: str(value)[:20],
)
def test_the_units_of_a_survey(tmp_path, system, unit, step):
    data = survey(system)
    data.write(tmp_path / "a.las")
    for dataset in map(load, (tmp_path / "a.las", data, motes.read(tmp_path / "a.las"))):
        assert dataset.unit == unit
        assert dataset.axis_lengths == (step and pytest.approx((step, step, 1), rel=1e-9))


@pytest.mark.parametrize(
    ("system", "degrees", "height"),
    [
        (wkt(4326, "WKT2_2015"), 1, 1),
        (wkt(4979), 1, 1),
        (wkt("EPSG:4269+6360"), 1, US_FOOT),
        (wkt(4807), 0.9, 1),
        ({1024: 2, 2048: 4269, 4096: 6360}, 1, US_FOOT),
    ],
    ids=lambda value: str(value)[:20],
)
def test_angles_have_the_lengths_of_geodetic_tables(system, degrees, height):
    dataset = load(survey(system, POINTS * [1e-5, 1e-5, 1] + [10, 60 / degrees, 0]))
    expected = [55_800 * degrees / height, 111_412 * degrees / height, 1]
    np.testing.assert_allclose(dataset.axis_lengths, expected, rtol=1e-4)


def test_tiles_are_in_true_proportion(tmp_path):
    for number in range(2):
        survey(wkt("EPSG:26913+6360"), POINTS + number).write(tmp_path / f"{number}.las")
    figure = motes.scatter(tmp_path, elev=0, azim=-90, projection="orthographic")
    start, end = figure.project([[0, 0, 0], [10, 0, 10]], 400, 300)[:, :2]
    across, up = abs(end - start)
    assert up / across == pytest.approx(US_FOOT)


def test_a_system_that_cannot_be_read_is_mentioned():
    with pytest.warns(motes.MotesWarning, match="no valid WKT"):
        assert load(survey("PROJCS[oops")).unit is None


def integer(top):
    return lambda image, value=0: libe57.IntegerNode(image, value, 0, top)


def scaled(image, value=0):
    return libe57.ScaledIntegerNode(image, value, 0, 1000, 0.5, 0.0)


def real(image):
    return libe57.FloatNode(image, 0.0)


def e57(path, fields, limits=None):
    """`fields` gives each name the maker of its node, and its three values."""
    fields = {f"cartesian{axis}": (real, [1, 2, 3]) for axis in "XYZ"} | fields
    with pye57.E57(str(path), "w") as file:
        image = file.image_file
        scan, prototype, bounds = (libe57.StructureNode(image) for _ in range(3))
        for name, (node, _) in fields.items():
            prototype.set(name, node(image))
        if limits:
            for name in colors(None, None):
                bounds.set(f"{name}Minimum", limits[0](image, 0))
                bounds.set(f"{name}Maximum", limits[0](image, limits[1]))
            scan.set("colorLimits", bounds)
        points = libe57.CompressedVectorNode(image, prototype, libe57.VectorNode(image, True))
        scan.set("points", points)
        file.data3d.append(scan)
        arrays = {name: np.array(values, float) for name, (_, values) in fields.items()}
        buffers = libe57.VectorSourceDestBuffer()
        for name, values in arrays.items():
            buffers.append(libe57.SourceDestBuffer(image, name, values, 3, True, True))
        writer = points.writer(buffers)
        writer.write(3)
        writer.close()
    return path


def colors(node, values):
    return {f"color{name}": (node, values) for name in ("Red", "Green", "Blue")}


@pytest.mark.parametrize(
    ("node", "values", "limits", "levels"),
    [
        (integer(4095), [4095, 2048, 0], None, [255, 128, 0]),
        (integer(65_535), [255, 1, 0], None, [1, 0, 0]),
        (integer(255), [1, 1, 0], None, [1, 1, 0]),
        (scaled, [500, 100, 0], None, [255, 51, 0]),
        (real, [1, 0.2, 0], None, [255, 51, 0]),
        (integer(4095), [1000, 200, 0], (integer(4095), 1000), [255, 51, 0]),
        (integer(4095), [200, 40, 0], (scaled, 400), [255, 51, 0]),
    ],
)
def test_the_range_of_e57_colours(tmp_path, node, values, limits, levels):
    table = motes.read(e57(tmp_path / "a.e57", colors(node, values), limits))
    assert table[["red", "green", "blue"]].to_numpy().T.tolist() == [levels] * 3


def test_unbounded_e57_channels_share_one_range(tmp_path):
    fields = colors(real, [255, 9, 0]) | {"colorBlue": (real, [1, 0, 0])}
    assert motes.read(e57(tmp_path / "a.e57", fields))["blue"].tolist() == [1, 0, 0]


def test_what_e57_flags_as_invalid_is_missing(tmp_path):
    fields = colors(integer(255), [255, 51, 7]) | {"intensity": (real, [4, 5, 6])}
    fields["isColorInvalid"] = integer(1), [0, 0, 1]
    fields["isIntensityInvalid"] = integer(1), [1, 0, 0]
    path = e57(tmp_path / "a.e57", fields)
    np.testing.assert_allclose(load(path).rgb()[:, 0], [1, 0.2, np.nan], rtol=1e-6)
    np.testing.assert_array_equal(load(path).column("intensity"), [np.nan, 5, 6])
    drawn = motes.scatter(path).scene.spheres.colors
    assert drawn.shape == (3, 3)
    assert np.isfinite(drawn).all()


@pytest.mark.parametrize("is_written", [False, True])
@pytest.mark.parametrize("encoding", ["ascii", "binary_compressed"])
def test_pcd_padding_is_passed_over(tmp_path, encoding, is_written):
    header = "FIELDS x y z _ intensity _\nSIZE 4 4 4 1 4 1\nTYPE F F F U F U\nCOUNT 1 1 1 4 1 2\n"
    body = b"1 2 3 9 9 9 9 7 9 9\n" if is_written else b"1 2 3 7\n"
    if encoding != "ascii":
        plain = struct.pack("<3f4xf2x" if is_written else "<4f", 1, 2, 3, 7)
        packed = lzf.compress(plain, 100)
        body = struct.pack("<II", len(packed), len(plain)) + packed
    (tmp_path / "a.pcd").write_bytes(f"{header}POINTS 1\nDATA {encoding}\n".encode() + body)
    assert motes.read(tmp_path / "a.pcd").to_dict("records") == [
        {"x": 1, "y": 2, "z": 3, "intensity": 7}
    ]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("points3D.bin", struct.pack("<Q", 10**9 + 1)),
        (
            "points3D.txt",
            b"# 3D point list\n# POINT3D_ID\n# Number of points: 1000000001\n1 0 0 0 0 0 0 0\n",
        ),
        ("a.pts", b"1000000001\n1 2 3\n"),
        ("a.off", b"OFF\n1000000001 0 0\n1 2 3\n"),
        ("a.pcd", b"FIELDS x\nSIZE 4\nTYPE F\nPOINTS 1000000001\nDATA binary\n"),
        ("a.ply", b"ply\nformat ascii 1.0\nelement vertex 1000000001\nend_header\n"),
    ],
)
def test_a_count_past_the_limit_is_refused_as_such(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(motes.MotesError, match="1,000,000,001 points, and the limit"):
        motes.read(tmp_path / name)
