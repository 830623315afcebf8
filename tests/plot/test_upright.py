"""Which way is up in a scan, on scenes whose true vertical is known."""

import re

import numpy as np
import plyfile
import pypcd4
import pytest
import trimesh
from scipy.spatial.transform import Rotation

import motes
from motes.cli import main

pytestmark = pytest.mark.filterwarnings("ignore:.*far point")
Z = np.array([0, 0, 1.0])


@pytest.fixture
def rng():
    return np.random.default_rng(1)


def sheet(rng, count, corner, first, second):
    return corner + rng.random((count, 2)) @ np.array([first, second], float)


def tube(rng, count, foot, radius, height):
    turn = rng.uniform(0, 2 * np.pi, count)
    offsets = [radius * np.cos(turn), radius * np.sin(turn), height * rng.random(count)]
    return foot + np.column_stack(offsets)


def table_top(rng):
    top = sheet(rng, 4000, [-0.5, -0.4, 0], [1, 0, 0], [0, 0.8, 0])
    things = [tube(rng, 500, [0.1, 0, 0], 0.05, 0.12), tube(rng, 500, [-0.2, 0.1, 0], 0.04, 0.25)]
    return np.vstack([top, *things]) + rng.normal(0, 0.001, (5000, 3))


def room(rng):
    floor = sheet(rng, 3000, [-2, -2, 0], [4, 0, 0], [0, 4, 0])
    walls = [sheet(rng, 1500, [-2, -2, 0], way, [0, 0, 2]) for way in ([4, 0, 0], [0, 4, 0])]
    return np.vstack([floor, *walls, tube(rng, 600, [0.5, 0.3, 0], 0.3, 0.9)])


def facade(rng, has_pavement=False):
    parts = [sheet(rng, 5000, [0, 0, 0], [20, 0, 0], [0, 0, 12])]
    parts += [sheet(rng, 150, [x, 0.8, 5], [2, 0, 0], [0, 0, 1]) for x in (3, 9, 15)]
    parts += [sheet(rng, 1000, [0, 0, 0], [20, 0, 0], [0, 3, 0])] * has_pavement
    return np.vstack(parts)


def hillside(rng, trees=12):
    land = sheet(rng, 5000, [0, 0, 0], [100, 0, 35], [0, 100, 10])
    return np.vstack([land, *(tube(rng, 100, foot, 1, 15) for foot in land[:trees])])


def ridge(rng, slope=-0.3):
    x, y = rng.uniform(-1, 2, (2, 5000))
    return np.column_stack([x, y, slope * abs(x)])


def house(rng):
    roofs = [sheet(rng, 2000, [0, 0, 5], [10, 0, 0], [0, y, -2]) for y in (-3, 3)]
    walls = [sheet(rng, 1300, [0, y, 0], [10, 0, 0], [0, 0, 3]) for y in (-3, 3)]
    return np.vstack([*roofs, *walls])


def depth_image(pitch):
    """A ball on a floor, pixel by pixel from a camera that looks down at it, and the true up."""
    u, v = np.meshgrid(np.linspace(-0.4, 0.4, 80), np.linspace(-0.25, 0.25, 60))
    rays = np.column_stack([u.ravel(), v.ravel(), np.ones(u.size)])
    up = np.array([0, -np.cos(np.radians(pitch)), -np.sin(np.radians(pitch))])
    up = Rotation.from_euler("z", 6, degrees=True).apply(up)
    centre, lengths = np.array([0, 0, 1.5]), (rays**2).sum(axis=1)
    along = rays @ centre / lengths
    with np.errstate(invalid="ignore"):
        ball = along - np.sqrt(along**2 - (centre @ centre - 0.15**2) / lengths)
    return rays * np.fmin(ball, (centre @ up - 0.15) / (rays @ up))[:, None], up


def save(path, points):
    if path.suffix == ".pcd":
        pypcd4.PointCloud.from_xyz_points(points.astype("f4")).save(path)
    else:
        vertices = np.rec.fromarrays(points.T.astype("f4"), names="x,y,z")
        plyfile.PlyData([plyfile.PlyElement.describe(vertices, "vertex")]).write(path)
    return path


def camera_of(data, **options):
    data = trimesh.PointCloud(data) if isinstance(data, np.ndarray) else data
    return motes.scatter(data, **options).camera


def degrees_off(data, up):
    found = np.array(camera_of(data).up)
    return np.degrees(np.arccos(min(found @ up / np.linalg.norm(found), 1)))


@pytest.mark.parametrize(("scene", "scale"), [(table_top, 1), (table_top, 1000), (room, 1)])
def test_a_scan_stands_on_its_plane_however_that_is_tilted(rng, scene, scale):
    turns = [Rotation.random(random_state=seed) for seed in range(10)]
    turns += [Rotation.from_euler("x", angle, degrees=True) for angle in (0, 20, 90, 180, 270)]
    for turn in turns:
        assert degrees_off(scale * turn.apply(scene(rng)), turn.apply(Z)) < 0.5, turn.as_rotvec()


@pytest.mark.parametrize("heading", [0, 30, 90, 180])
@pytest.mark.parametrize(
    "scene",
    [
        facade,
        lambda rng: facade(rng, has_pavement=True),
        hillside,
        lambda rng: hillside(rng) / 50,
        lambda rng: hillside(rng, trees=0),
        ridge,
        lambda rng: ridge(rng, slope=0.3),
        house,
    ],
)
def test_walls_roofs_and_slopes_do_not_tip_over(rng, scene, heading):
    points = Rotation.from_euler("z", heading, degrees=True).apply(scene(rng))
    assert camera_of(points).up == (0, 0, 1)


def test_an_up_that_is_stated_holds(tmp_path, rng):
    points = save(tmp_path / "a.ply", Rotation.from_euler("x", 1).apply(table_top(rng)))
    assert camera_of(points, up="y").up == (0, 1, 0)
    table = motes.read(points)
    table.attrs["motes"]["up"] = "z"
    assert camera_of(table).up == (0, 0, 1)


@pytest.mark.parametrize("name", ["a.pcd", "a.ply"])
@pytest.mark.parametrize("pitch", [25, 45, 70])
def test_a_depth_image_stands_on_its_floor_and_is_seen_from_the_cameras_side(tmp_path, name, pitch):
    points, up = depth_image(pitch)
    path = save(tmp_path / name, points)
    assert degrees_off(path, up) < 0.5
    camera = camera_of(path)
    assert camera.position[2] < camera.look_at[2]


def test_a_thing_cut_out_of_a_depth_image_is_upright(tmp_path, rng):
    bottle = tube(rng, 4000, [0, 0, -0.1], 0.05, 0.25)[:, [0, 2, 1]]
    front = bottle[bottle[:, 2] < 0] + [0.1, 0, 0.8]
    assert camera_of(save(tmp_path / "a.pcd", front)).up == (0, -1, 0)


@pytest.mark.parametrize("heading", [30, 45, 60])
def test_a_box_seen_from_above_does_not_lie_on_a_side(tmp_path, rng, heading):
    sides = [sheet(rng, 3000, [0, 0, 0], way, [0, 0.22, 0]) for way in ([0.1, 0, 0], [0, 0, 0.1])]
    turn = Rotation.from_euler("yx", [-heading, 35], degrees=True)
    points = turn.apply(np.vstack(sides)) + np.array([0, -0.2, 0.8])
    assert camera_of(save(tmp_path / "a.pcd", points)).up == (0, -1, 0)


def test_what_only_lies_above_the_origin_is_no_depth_image(tmp_path, rng):
    ball = rng.normal(size=(3000, 3))
    for points in (table_top(rng), 0.3 * ball / np.linalg.norm(ball, axis=1, keepdims=True)):
        assert camera_of(save(tmp_path / "a.pcd", points + 0.9 * Z)).up == (0, 0, 1)


def test_the_order_of_the_rows_changes_nothing(tmp_path, rng):
    points = Rotation.random(random_state=3).apply(np.vstack([room(rng) for _ in range(4)]))
    first, *others = (
        camera_of(save(tmp_path / "a.ply", rows))
        for rows in (points, points[::-1], rng.permutation(points))
    )
    for other in others:
        assert other.up == first.up
        np.testing.assert_allclose(
            *(
                (way := np.subtract(c.look_at, c.position)) / np.linalg.norm(way)
                for c in (first, other)
            )
        )


@pytest.mark.parametrize("is_depth_image", [False, True])
def test_the_printed_flags_give_the_same_picture(tmp_path, rng, capsys, is_depth_image):
    tilted = Rotation.from_euler("xy", [2, -1]).apply(table_top(rng))
    path = save(tmp_path / "a.pcd", depth_image(40)[0] if is_depth_image else tilted)

    def picture(*flags):
        out = tmp_path / f"{len(flags)}.png"
        size = ["--width", "160", "--height", "120"]
        assert not main(["render", str(path), "-o", str(out), *size, *flags])
        return out.read_bytes()

    chosen = picture()
    flags = re.search(r"Seen with (.*), to suit", "".join(capsys.readouterr()))[1].split()
    assert flags[1].count(",") == 2
    assert picture(*flags) == chosen
