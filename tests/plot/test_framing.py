import numpy as np
import pytest
from plotted import blob, layout_of, table
from scipy.spatial import KDTree

import motes
from motes.kernels.neighbours import nearest_distances
from motes.plot.view.pose import standing_axis


def seen(figure, points, width=400, height=300):
    """Where points fall, as shares of the picture."""
    return figure.camera.project(points, width, height) / (width, height)


def globe(count):
    """An even covering of the unit sphere."""
    z, turn = np.linspace(-1, 1, count), np.arange(count) * np.pi * (3 - 5**0.5)
    return np.c_[np.sqrt(1 - z**2) * np.cos(turn), np.sqrt(1 - z**2) * np.sin(turn), z]


@pytest.mark.parametrize("seed", range(24))
def test_any_cloud_from_any_side_fills_the_frame(seed):
    random = np.random.default_rng(seed)
    scale = 10 ** random.uniform(-9, 9)
    shape = blob(int(10 ** random.uniform(2, 4.7)), seed) @ random.normal(size=(3, 3))
    points = (shape + random.normal(size=3) * 1e5) * scale
    figure = motes.scatter(
        points,
        elev=random.choice([-90, 0, 90, random.uniform(-90, 90)]),
        azim=random.uniform(-360, 360),
        up=random.normal(size=3) if seed % 2 else random.choice(["x", "-y", "z"]).item(),
        projection=random.choice(["perspective", "orthographic"]).item(),
    )
    for size in ((400, 300), (300, 400), (800, 300)):
        spots = seen(figure, points, *size)
        assert spots.min() > 0.02 and spots.max() < 0.98
    assert np.ptp(seen(figure, points), axis=0).max() > 0.7


@pytest.mark.parametrize(
    "points",
    [[[1, 2, 3]], [[1e7, 0, 0]] * 50, blob() * (1, 0, 0), blob() * (1, 1, 0), blob(2)],
    ids=["one", "duplicates", "line", "plane", "two"],
)
@pytest.mark.parametrize("view", [{}, {"elev": 0, "azim": 0}, {"elev": 90, "axes": True}])
def test_degenerate_clouds_are_seen_whole(points, view):
    index = motes.scatter(points, **view).render(80, 60, samples=1).index
    assert (index >= 0).any()
    assert (index[[0, -1]] < 0).all() and (index[:, [0, -1]] < 0).all()


@pytest.mark.parametrize(("count", "far"), [(300, 1), (50_000, 40), (1000, 30)])
def test_far_outliers_are_left_out_and_counted(count, far):
    points = np.vstack([blob(count), blob(far) + np.array([1e3, 500, 0])])
    with pytest.warns(motes.MotesWarning, match=f"^{far} far point"):
        figure = motes.scatter(points)
    assert np.ptp(seen(figure, points[:count]), axis=0).max() > 0.7
    assert len(figure.scene.spheres) == count + far


def test_a_gaussians_tail_is_no_outlier():
    points = np.random.default_rng(0).normal(size=(300_000, 3))
    spots = seen(motes.scatter(points), points)
    assert spots.min() > 0 and spots.max() < 1


def test_the_angles_are_matplotlibs():
    camera = motes.scatter(blob(), elev=30, azim=40).camera
    x, y, z = np.subtract(camera.position, camera.look_at)
    assert np.degrees([np.arctan2(z, np.hypot(x, y)), np.arctan2(y, x)]) == pytest.approx([30, 40])


def test_straight_down_is_a_map():
    figure = motes.scatter(blob(), elev=90, azim=-90, projection="orthographic")
    origin, east, north = figure.camera.project([[0, 0, 0], [1, 0, 5e-1], [0, 1, 0]], 400, 300)
    step = east[0] - origin[0]
    assert step > 0
    np.testing.assert_allclose([east - origin, north - origin], [[step, 0], [0, -step]], atol=1e-6)


@pytest.mark.parametrize("projection", ["perspective", "orthographic"])
def test_zoom_magnifies_about_the_centre(projection):
    near, far = (seen(motes.scatter(blob(), projection=projection, zoom=z), blob()) for z in (3, 1))
    np.testing.assert_allclose(near - 0.5, 3 * (far - 0.5), atol=1e-9)


def test_the_framing_is_the_same_at_any_resolution():
    figure = motes.scatter(blob())
    small, large = (figure.render(40 * k, 30 * k, samples=1).index for k in (1, 3))
    assert (small == large[1::3, 1::3]).mean() > 0.995


def test_light_floor_and_shadows_never_move_the_camera():
    other = motes.scatter(blob(), floor=False, shadows="off", light=(1, 0, 0))
    assert other.camera == motes.scatter(blob()).camera


def test_the_floor_touches_the_lowest_point():
    figure = motes.scatter(blob(40_000), up="-y", radius=0.01)
    assert figure.scene.floor.point[1] == pytest.approx(blob(40_000)[:, 1].max() + 0.01)


@pytest.mark.parametrize("count", [3000, 200_000])
def test_a_surface_closes(count):
    figure = motes.scatter(globe(count))
    directions = globe(1500)[1:-1] @ np.linalg.qr(blob(3))[0]
    spheres = figure.scene.spheres
    blocked = motes.SphereTree(spheres.centers, spheres.radii).any_hit((0, 0, 0), directions)
    assert blocked.mean() > 0.99


def test_points_in_a_volume_stay_apart():
    points = blob(2000)
    gaps = np.sort(np.linalg.norm(points[:200, None] - points, axis=2), axis=1)[:, 1]
    assert 0.2 < motes.scatter(points).scene.spheres.radii[0] / np.median(gaps) < 0.65


def test_a_million_points_in_tight_clusters_do_not_turn_to_grain():
    points = (blob(1_000_000) * 0.01 + np.tile(blob(10, seed=1), (100_000, 1))).astype(np.float32)
    figure = motes.scatter(points)
    centre, radius = np.array(figure.camera.look_at), figure.scene.spheres.radii[0]
    middle, top = figure.camera.project([centre, np.add(centre, (0, 0, radius))], 1600, 1200)
    assert middle[1] - top[1] > 1


def test_size_scales_the_radius_or_sets_the_area():
    data = table(mass=[1.0, 4.0])
    assert motes.scatter(data, radius=0.05, size=2).scene.spheres.radii[0] == 0.1
    light, heavy = motes.scatter(data, size="mass").scene.spheres.radii[:2]
    assert heavy / light == pytest.approx(2)
    assert np.array_equal(motes.scatter(data, radius="mass").scene.spheres.radii, data.mass)


def test_a_missing_size_is_drawn_smallest_and_counted():
    with pytest.warns(motes.MotesWarning, match="100 points have no value for size"):
        radii = motes.scatter(table(s=[1, 2, np.nan]), size="s").scene.spheres.radii
    assert 0 < radii[2] < radii[0]


@pytest.mark.parametrize("up", ["y", "z"])
def test_a_scan_stands_on_its_widest_base(up):
    across, _, height = blob(5000).T
    cone = np.c_[(1 - height) * np.cos(40 * across), (1 - height) * np.sin(40 * across), 3 * height]
    assert standing_axis(cone if up == "z" else cone[:, [0, 2, 1]]) == up


@pytest.mark.parametrize("count", [3, 16, 1001])
def test_nearest_distances_match_a_full_sort(count):
    points = np.repeat(blob(count).astype(np.float32), 2, axis=0)[:-1]
    distances = np.linalg.norm(points[:5, None] - points, axis=2)
    distances = np.pad(np.where(distances > 0, distances, np.inf), [(0, 0), (0, 8)], "maximum")
    expected = np.sort(distances, axis=1)[:, :8]
    np.testing.assert_allclose(nearest_distances(points[:5], points, 8), expected, rtol=1e-5)


@pytest.mark.parametrize("stretch", [(1, 1, 1), (1, 50, 1), (0, 1, 1)])
def test_nearest_distances_match_a_kd_tree_in_any_shape_of_cloud(stretch):
    points = (blob(20_000) * stretch).astype(np.float32)
    expected = KDTree(points).query(points[::50], 17)[0][:, 1:]
    np.testing.assert_allclose(nearest_distances(points[::50], points, 16), expected, rtol=1e-4)


def pose(figure):
    camera = figure.camera
    x, y, z = np.subtract(camera.position, camera.look_at)
    return camera.up, *np.degrees([np.arctan2(z, np.hypot(x, y)), np.arctan2(y, x)]).round(6)


@pytest.mark.parametrize(
    ("shape", "angles"), [((1, 1, 1), (25, -60)), ((1, 3, 2), (25, 30)), ((4, 3, 0.2), (40, -60))]
)
def test_only_a_scan_is_turned_and_only_when_no_angle_is_given(shape, angles, tmp_path):
    points, scan = blob(400) * shape, tmp_path / "scan.pts"
    np.savetxt(scan, points, header="400", comments="")
    assert pose(motes.scatter(scan)) == ((0, 0, 1), *angles)
    for usual in (
        motes.scatter(points),
        motes.scatter(scan, elev=25),
        motes.scatter(scan, azim=-60),
    ):
        assert pose(usual) == ((0, 0, 1), 25, -60)


def test_an_up_that_is_given_is_obeyed(tmp_path):
    points, scan = blob(900) * (2, 0.3, 2), tmp_path / "scan.pts"
    np.savetxt(scan, points, header="900", comments="")
    assert motes.scatter(scan).camera.up == (0, 1, 0)
    assert motes.scatter(scan, up="z").camera.up == motes.scatter(points).camera.up == (0, 0, 1)


def test_columns_in_different_units_are_mentioned():
    with pytest.warns(motes.MotesWarning, match=r"'y' spans [\d,]+ times as far"):
        motes.scatter(table() * (1, 1000, 0.1))


def test_a_legend_does_not_crop_far_points_that_the_frame_holds():
    column, view = blob(3000) * (0.05, 0.05, 1), {"elev": 0, "azim": -90}
    camera = motes.scatter(column, **view).camera
    edge = np.tan(np.radians(camera.fov / 2)) * 4 / 3
    points = np.r_[column, [camera.position + 100 * np.array([0.9 * edge, 1, 0])]]
    with pytest.warns(motes.MotesWarning, match="1 far point is"):
        labels = ["a long name for a label"] * 3002
        figure = motes.scatter(np.r_[points, [(1000, 0, 0)]], color=labels, **view)
    assert 0.9 < seen(figure, points[-1])[0, 0] < 1
    assert (
        0 < figure.project(points[-1], 400, 300)[0, 0] < layout_of(figure, 400, 300).picture_size[0]
    )


@pytest.mark.parametrize("option", [{"zoom": 2}, {"elev": 25}, {"projection": "orthographic"}])
def test_a_view_that_a_camera_replaces_is_mentioned(option):
    with pytest.warns(motes.MotesWarning, match="has no effect"):
        motes.scatter(blob(9), camera={"position": (0, -9, 0)}, **option)


def test_from_straight_above_x_runs_to_the_right_and_y_up():
    origin, east, north = seen(motes.scatter(blob(), elev=90), [(0, 0, 0), (1, 0, 0), (0, 1, 0)])
    assert np.sign(np.round([east - origin, north - origin], 6)).tolist() == [[1, 0], [0, -1]]
