"""shape="disc": a scan becomes a closed, smooth surface, and what is no surface stays round."""

import numpy as np
import pandas as pd
import pytest
from plotted import quietly
from plyfile import PlyData, PlyElement
from split import assert_same_frame, partitioned

import motes
from motes import MotesError, MotesWarning
from motes.plot.marks.surfel_fit import Surfels, spacing_among
from motes.scene.rotations import turned_axes

ABOVE = {"elev": 90, "azim": -90, "floor": False, "color": "grey", "aspect": "equal"}


def ball(count, seed=0):
    points = np.random.default_rng(seed).normal(size=(count, 3))
    return points / np.linalg.norm(points, axis=1, keepdims=True)


def sheet(count, noise=0.0, seed=0):
    random = np.random.default_rng(seed)
    return np.c_[random.uniform(-1, 1, (count, 2)), random.normal(0, noise, count)]


def lattice(across, along):
    x, y = np.meshgrid(np.linspace(-1, 1, across), np.linspace(-1, 1, along))
    return np.c_[x.ravel(), y.ravel(), np.zeros(x.size)]


def shapes_of(data, **options):
    return quietly(motes.scatter, data, **{"shape": "disc"} | options).scene.ellipsoids


def normals_of(discs):
    return turned_axes(discs.orientations)[2].T


def agreement(normals, expected):
    return abs((normals * expected).sum(axis=1)) / np.linalg.norm(expected, axis=-1)


def write_ply(path, points, normals):
    names = "".join(f"property float {name}\n" for name in ("x", "y", "z", "nx", "ny", "nz"))
    header = f"ply\nformat ascii 1.0\nelement vertex {len(points)}\n{names}end_header"
    np.savetxt(path, np.c_[points, normals], header=header, comments="")
    return path


@pytest.mark.parametrize("count", [9, 16, 17, 300, 5000])
def test_the_eighth_neighbour_is_the_one_that_brute_force_finds(count):
    random = np.random.default_rng(count)
    points, others = random.random((200, 3)), random.random((count, 3))
    expected = np.sort(np.linalg.norm(points[:, None] - others, axis=2))[:, 7]
    np.testing.assert_allclose(spacing_among(points, others, np.zeros(3), 1.0), expected, 1e-5)


@pytest.mark.parametrize(("scale", "offset"), [(1, 0), (1e-9, 0), (1e9, 0), (10, 5e6)])
def test_estimated_normals_are_those_of_the_surface_at_any_scale(scale, offset):
    points = ball(6000)
    discs = shapes_of(points * scale + offset)
    assert (discs.semiaxes[:, 2] == 0).all()
    assert agreement(normals_of(discs), points).min() > np.cos(np.radians(3))
    spacing = (4 * np.pi / len(points)) ** 0.5
    np.testing.assert_allclose((discs.centers - offset) / scale, points, atol=spacing / 4)


@pytest.mark.parametrize(
    "points",
    [
        sheet(6000),
        sheet(6000, noise=0.004),
        sheet(20_000) * np.hypot(*sheet(20_000).T[:2])[:, None] ** 2,
        lattice(70, 70),
        lattice(200, 40),
        lattice(500, 40),
        np.repeat(sheet(3000), 12, axis=0),
    ],
    ids=["random", "noisy", "thinning", "grid", "rows", "scan lines", "repeated"],
)
def test_the_surface_closes_in_a_close_up_with_no_speckle(points):
    camera = motes.Camera((0.1, 0.1, 2), (0.1, 0.1, 0), up=(0, 1, 0), fov=20)
    look = {"camera": camera, "floor": False, "color": "grey"}
    frame = motes.scatter(points, shape="disc", **look).render(160, 160, samples=8)
    beads = motes.scatter(points, **look).render(160, 160, samples=8)
    assert (frame.index < 0).mean() < 2e-4
    grain, knit = (np.diff(each.rgba[..., 0].astype(int)).std() for each in (frame, beads))
    assert grain < min(1, knit / 4)


def test_a_box_is_closed_along_its_edges():
    points = ball(30_000)
    points /= abs(points).max(axis=1, keepdims=True)
    figure = motes.scatter(points, shape="disc", floor=False, elev=35, azim=45)
    assert (figure.scene.ellipsoids.semiaxes[:, 2] == 0).mean() > 0.995
    index = figure.render(300, 300, samples=1).index
    is_inside = points[index[index >= 0]].max(axis=1) < 0.85
    assert is_inside.mean() < 0.002


def test_a_disc_shows_its_own_row_and_hardly_passes_the_rim():
    points = lattice(30, 30)
    figure = motes.scatter(points, shape="disc", where=points[:, 0] > 0, **ABOVE)
    rows = np.flatnonzero(points[:, 0] > 0)
    index = figure.render(200, 200, samples=1).index
    assert set(np.unique(index)) == {-1, *rows}
    assert figure.scene.ellipsoids.semiaxes.max() < 1.8 * 2 / 29


def test_foliage_wires_and_strays_stay_round_where_they_are():
    random = np.random.default_rng(1)
    crown = random.normal(0, 0.12, (3000, 3)) + np.array([0, 0, 0.8])
    wire = np.c_[np.linspace(-1, 1, 300), np.full(300, 0.8), np.full(300, 0.5)]
    strays = np.array([[0.7, -0.7, 0.05], [-0.7, -0.7, 0.2], [300, 0, 0]])
    points = np.vstack([sheet(20_000, noise=0.001), crown, wire, strays])
    shapes = shapes_of(points)
    is_round = shapes.semiaxes[:, 2] == shapes.semiaxes[:, 0]
    assert is_round[:20_000].mean() < 0.001
    assert is_round[20_000:23_000].mean() > 0.99
    assert is_round[23_000:-3].all()
    assert is_round[-3:].tolist() == [True] * 3
    np.testing.assert_array_equal(shapes.centers[is_round], points[is_round])


@pytest.mark.parametrize(
    "points", [np.zeros((1, 3)), np.zeros((500, 3)), np.eye(3), np.outer(range(50), (1, 2, 3))]
)
def test_points_that_make_no_surface_are_drawn_with_a_word(points):
    with pytest.warns(MotesWarning, match="no surface"):
        figure = motes.scatter(points, shape="disc", aspect="equal")
    assert (figure.render(80, 80, samples=1).index >= 0).any()


def test_a_crowd_at_one_place_does_not_disturb_the_rest():
    points = np.vstack([ball(60_000), np.zeros((40_000, 3))])
    fitted = Surfels.fit(points, np.zeros(3), 1.0)
    assert agreement(fitted.normals[:60_000], points[:60_000]).min() > 0.999
    assert not fitted.radii[60_000:].any()


def test_auto_takes_a_scans_own_normals_and_estimates_those_that_it_lacks(tmp_path):
    points, normals = sheet(2000), np.tile([0.0, 0.6, 0.8], (2000, 1))
    normals[::2] = 0
    path = write_ply(tmp_path / "scan.ply", points, normals)
    found = normals_of(motes.scatter(path).scene.ellipsoids)
    np.testing.assert_allclose(found[1::2], normals[1::2], atol=1e-6)
    np.testing.assert_allclose(abs(found[::2, 2]), 1, atol=1e-6)
    assert len(motes.scatter(path, shape="sphere").scene.spheres) == 2000
    corners = write_ply(tmp_path / "mesh.ply", np.repeat(points[:500], 4, axis=0), ball(2000))
    assert len(quietly(motes.scatter, corners).scene.spheres) == 2000


def test_a_files_noisy_normals_lie_flush_and_a_callers_do_not(tmp_path):
    normals = np.array([0, 0, 1]) + 0.2 * ball(2000)
    path = write_ply(tmp_path / "scan.ply", sheet(2000), normals)
    np.testing.assert_allclose(abs(normals_of(shapes_of(path))[:, 2]), 1, atol=1e-6)
    np.testing.assert_allclose(agreement(normals_of(shapes_of(path, normals=normals)), normals), 1)


def test_given_normals_radius_and_size_are_kept():
    table = pd.DataFrame(np.c_[sheet(50), ball(50)], columns=["x", "y", "z", "d_x", "d_y", "d_z"])
    for normals in ("d", ["d_x", "d_y", "d_z"], 3 * ball(50)):
        discs = motes.scatter(table, "x", "y", "z", normals=normals, radius=0.1, size=2)
        discs = discs.scene.ellipsoids
        np.testing.assert_allclose(agreement(normals_of(discs), ball(50)), 1)
        np.testing.assert_allclose(discs.semiaxes, [[0.2, 0.2, 0]] * 50)
        np.testing.assert_array_equal(discs.centers, sheet(50))
    plain, doubled = (shapes_of(ball(500), size=size).semiaxes for size in (1, 2))
    np.testing.assert_allclose(doubled, 2 * plain)


@pytest.mark.parametrize("scales", [{"aspect": (1, 3, 0.5)}, {"log": "z", "aspect": "cube"}])
def test_given_normals_stay_square_to_the_surface_through_the_scales(scales):
    points = ball(8000) + np.array([0, 0, 1.5])
    given, estimated = (shapes_of(points, normals=n, **scales) for n in (ball(8000), None))
    assert np.quantile(agreement(normals_of(given), normals_of(estimated)), 0.05) > 0.995


def test_partitions_draw_the_same_closed_surface_however_they_are_cut():
    table = pd.DataFrame(np.c_[ball(4000), ball(4000)], columns=["x", "y", "z", "nx", "ny", "nz"])

    def frame(data, **options):
        figure = motes.scatter(data, shape="disc", shadows="volume", color="z", **options)
        return figure.render(120, 90, samples=1)

    whole = frame(partitioned(table, 1), elev=90)
    assert_same_frame(frame(partitioned(table, 7), elev=90), whole)
    assert (table.z.to_numpy()[whole.index[whole.index >= 0]] < 0).mean() < 0.003
    assert_same_frame(frame(partitioned(table), radius=0.05), frame(table, radius=0.05))
    with pytest.raises(MotesError, match="needs normals"):
        frame(partitioned(table[["x", "y", "z"]]))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"shape": "disk"}, "disc"),
        ({"shape": "sphere", "normals": (0, 0, 1)}, "no use for normals"),
        ({"shape": "disc", "semiaxes": (1, 1, 0)}, "no use for semiaxes"),
        ({"normals": np.ones((7, 3))}, "7 values for 50 rows"),
        ({"orientation": np.ones((50, 3))}, "needs 4 numbers"),
        ({"shape": "ellipsoid"}, "need semiaxes"),
    ],
)
def test_what_cannot_be_drawn_is_refused(options, message):
    with pytest.raises(MotesError, match=message):
        motes.scatter(ball(50), **options)


def rims_of(discs):
    across, along, _ = turned_axes(discs.orientations)
    turns = np.linspace(0, 2 * np.pi, 16)[:, None, None]
    ways = np.cos(turns) * across.T + np.sin(turns) * along.T
    return discs.centers + discs.semiaxes[:, :1] * ways


def test_the_rims_of_a_sparse_spheres_discs_lie_on_it():
    """As tangents, they would stand off by half the square of their radius."""
    discs = shapes_of(ball(1000))
    heights = np.linalg.norm(rims_of(discs), axis=2) - 1
    assert abs(heights).max() < np.median(discs.semiaxes[:, 0]) ** 2 / 2 / 4


def test_a_scan_of_one_line_stays_round_though_it_has_normals(tmp_path):
    turns = np.random.default_rng(0).uniform(0, 6, 500)
    ring = np.column_stack([np.cos(turns), np.sin(turns), 0 * turns])
    for points, is_round in ((ring, True), (ball(500), False)):
        rows = np.rec.fromarrays([*points.T, *points.T], names="x,y,z,nx,ny,nz")
        PlyData([PlyElement.describe(rows, "vertex")]).write(tmp_path / "scan.ply")
        assert len(motes.scatter(tmp_path / "scan.ply").scene.spheres) == 500 * is_round
