"""shape="ellipsoid", and envelopes: checked as quadrics, against SciPy's rotations and laws."""

import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import rgb_to_hsv
from plotted import blob, panel_scenes, quietly
from scipy import stats
from scipy.spatial.transform import Rotation
from split import assert_same_frame, partitioned

import motes
from motes import MotesError, MotesWarning

TURNS = Rotation.random(40, 0)
QUATERNIONS = np.roll(TURNS.as_quat(), 1, axis=1)
SEMIAXES = np.random.default_rng(0).uniform(0.03, 0.2, (40, 3))
COLUMNS = ["x", "y", "z", "shapex", "shapey", "shapez", "quatw", "quati", "quatj", "quatk"]
PARTICLES = pd.DataFrame(np.c_[blob(40), 2 * SEMIAXES, QUATERNIONS], columns=COLUMNS)


def quadrics(semiaxes, quaternions):
    """Matrices that are the same for any two ways to write one ellipsoid."""
    axes = Rotation.from_quat(np.roll(quaternions, -1, axis=1)).as_matrix() * semiaxes[:, None]
    return axes @ axes.transpose(0, 2, 1)


def drawn(figure):
    shapes = figure.scene.ellipsoids
    return quadrics(shapes.semiaxes, shapes.orientations)


def write_dump(path, *steps):
    with path.open("w") as file:
        for number, step in enumerate(steps):
            file.write(f"ITEM: TIMESTEP\n{number}\nITEM: NUMBER OF ATOMS\n{len(step)}\n")
            file.write("ITEM: BOX BOUNDS pp pp pp\n" + "-1 1\n" * 3)
            file.write(f"ITEM: ATOMS id type {' '.join(COLUMNS)}\n")
            rows = np.c_[np.arange(len(step)) + 1, np.ones(len(step)), step]
            np.savetxt(file, rows, ["%d"] * 2 + ["%.17g"] * 10)
    return path


def groups(count=600):
    random = np.random.default_rng(3)
    kinds = np.arange(count) % 2
    points = random.normal(size=(count, 3)) @ random.normal(size=(3, 3)) + 12 * kinds[:, None]
    return pd.DataFrame(points, columns=list("xyz")).assign(kind=np.array(["a", "b"])[kinds])


def test_a_dumps_shapes_are_drawn_unasked_in_each_step(tmp_path):
    later = PARTICLES.assign(quatw=1.0, quati=0.0, quatj=0.0, quatk=0.0)
    path = write_dump(tmp_path / "run.dump", PARTICLES, later)
    first, second = (scene.ellipsoids for scene in panel_scenes(motes.scatter(path, frame=[0, 1])))
    np.testing.assert_allclose(
        quadrics(first.semiaxes, first.orientations), quadrics(SEMIAXES, QUATERNIONS), atol=1e-9
    )
    np.testing.assert_allclose(second.orientations, [[1, 0, 0, 0]] * 40)
    assert len(motes.scatter(path, shape="sphere").scene.spheres) == 40


def test_given_shapes_follow_their_rows_and_are_scaled_by_size_and_radius():
    kept = np.arange(40) % 3 > 0
    given = {"semiaxes": SEMIAXES, "orientation": 5 * QUATERNIONS, "where": kept}
    expected = quadrics(SEMIAXES, QUATERNIONS)[kept]
    figure = motes.scatter(blob(40), **given)
    np.testing.assert_allclose(drawn(figure), expected, atol=1e-12)
    assert set(np.unique(figure.render(200, 150, samples=1).index)) <= {-1, *np.flatnonzero(kept)}
    np.testing.assert_allclose(drawn(motes.scatter(blob(40), size=2, **given)), 4 * expected)
    semiaxes = motes.scatter(blob(40), radius=0.1, **given).scene.ellipsoids.semiaxes
    np.testing.assert_allclose(semiaxes.prod(axis=1), 0.1**3)


def test_a_normal_turns_the_third_semiaxis():
    directors = TURNS.apply((0, 0, 1))
    figure = motes.scatter(blob(40), semiaxes=(0.1, 0.1, 0.3), normals=directors)
    expected = quadrics(np.tile((0.1, 0.1, 0.3), (40, 1)), QUATERNIONS)
    np.testing.assert_allclose(drawn(figure), expected, atol=1e-12)


def test_two_semiaxes_make_ellipses_in_a_flat_figure():
    figure = motes.scatter(blob(9)[:, :2], semiaxes=(0.2, 0.1))
    assert figure.scene.ellipsoids.semiaxes.tolist() == [[0.2, 0.1, 0]] * 9


def test_listed_bonds_are_drawn_between_ellipsoids(tmp_path):
    atoms = "".join(f"{n} 1 1 {2 * n} 1 1\n" for n in (1, 2))
    box = "".join(f"0 9 {axis}lo {axis}hi\n" for axis in "xyz")
    counts = "2 atoms\n1 bonds\n1 atom types\n1 bond types\n"
    text = f"Two\n\n{counts}{box}\nAtoms # bond\n\n{atoms}\nBonds\n\n1 1 1 2\n"
    (path := tmp_path / "pair.data").write_text(text)
    scene = quietly(motes.scatter, path, semiaxes=(0.3, 0.3, 0.6), cell=False).scene
    assert len(scene.segments) == 2
    np.testing.assert_allclose(scene.ellipsoids.semiaxes, [[0.3, 0.3, 0.6]] * 2)


def test_shapes_stretch_as_the_data_do():
    factors, expected = np.array([1, 3, 0.5]), quadrics(SEMIAXES, QUATERNIONS)
    figure = motes.scatter(PARTICLES, aspect=tuple(factors))
    np.testing.assert_allclose(drawn(figure), expected * np.outer(factors, factors), atol=1e-12)
    raised = PARTICLES.assign(z=PARTICLES.z + 2)
    logged = drawn(motes.scatter(raised, log="z", aspect="equal"))
    np.testing.assert_allclose(logged[:, 2, 2], expected[:, 2, 2] / (raised.z * np.log(10)) ** 2)


def test_long_ellipsoids_are_framed_whole():
    figure = motes.scatter(blob(5), semiaxes=(0.05, 0.05, 4), floor=False)
    seen = figure.render(120, 90, samples=1).index >= 0
    assert seen.any()
    assert not (seen[[0, -1]].any() or seen[:, [0, -1]].any())


def test_a_row_with_no_shape_is_a_small_ball():
    semiaxes = np.array([[1, 1, 1], [1, np.nan, 1], [1, -1, 1], [0, 0, 1], [1, 1, 0]])
    with pytest.warns(MotesWarning, match="small balls"):
        figure = motes.scatter(9 * blob(5), semiaxes=semiaxes, aspect="equal")
    assert figure.scene.ellipsoids.semiaxes.tolist() == [[1, 1, 1], *[[0.25] * 3] * 3, [1, 1, 0]]


def test_splats_have_their_own_shape_and_opacity(tmp_path):
    names = ["x", "y", "z", "opacity", *(f"f_dc_{n}" for n in range(3))]
    names += [*(f"scale_{n}" for n in range(3)), *(f"rot_{n}" for n in range(4))]
    header = "ply\nformat ascii 1.0\nelement vertex 40\n"
    header += "".join(f"property double {name}\n" for name in names) + "end_header"
    rows = np.c_[blob(40), np.zeros(40), blob(40, 1), np.log(SEMIAXES), QUATERNIONS]
    np.savetxt(tmp_path / "splats.ply", rows, header=header, comments="")
    figure = motes.scatter(tmp_path / "splats.ply")
    np.testing.assert_allclose(drawn(figure), 2 * quadrics(SEMIAXES, QUATERNIONS), atol=1e-7)
    np.testing.assert_allclose(figure.scene.ellipsoids.opacity, 0.5)
    assert figure.scene.ellipsoids.palette[0].flat
    assert figure.render(40, 30).stats.shadow_rays == 0
    assert not motes.scatter(tmp_path / "splats.ply", color="x").scene.ellipsoids.palette[0].flat


def test_partitions_draw_the_same_ellipsoids():
    frames = (
        motes.scatter(data, shadows="volume", color="x").render(120, 90, samples=1)
        for data in (partitioned(PARTICLES), PARTICLES)
    )
    assert_same_frame(*frames)


@pytest.mark.parametrize("axes", ["xyz", "xy"])
def test_an_envelope_is_the_95_percent_region_of_each_category_in_its_colour(axes):
    table, count = groups(), len(axes)
    figure = motes.scatter(table, *[*axes, "none"][:3], color="kind", envelope="ellipsoid")
    shells = figure.scene.ellipsoids
    for number, (_, group) in enumerate(table.groupby("kind")):
        expected = stats.chi2.ppf(0.95, count) * group[list(axes)].cov()
        np.testing.assert_allclose(drawn(figure)[number, :count, :count], expected)
        np.testing.assert_allclose(shells.centers[number, :count], group[list(axes)].mean())
        assert (shells.colors[number] == figure.scene.spheres.colors[number]).all()


def test_a_hull_is_closed_and_holds_its_points():
    table = groups()
    hull = motes.scatter(table[table.kind == "a"], envelope="hull").scene.triangles
    a, b, c = hull.vertices[hull.faces].transpose(1, 0, 2)
    heights = ((table[table.kind == "a"].to_numpy()[:, None, :3] - a) * np.cross(b - a, c - a)).sum(
        2
    )
    assert ((heights.max(axis=0) < 1e-9) | (heights.min(axis=0) > -1e-9)).all()
    edges = np.sort(hull.faces[:, [(0, 1), (1, 2), (2, 0)]].reshape(-1, 2))
    assert (np.unique(edges, axis=0, return_counts=True)[1] == 2).all()


@pytest.mark.parametrize("kind", ["ellipsoid", "hull"])
def test_points_in_a_shell_keep_their_colours_and_the_shell_is_in_the_frame(kind):
    look = {"color": "kind", "floor": False, "radius": 0.4}
    figure = motes.scatter(groups(40), envelope=kind, **look)
    frame = figure.render(200, 150)
    bare = motes.scatter(groups(40), camera=figure.camera, **look).render(200, 150)
    on_points = bare.index >= 0
    seen, own = (rgb_to_hsv(each.rgba[on_points][:, :3] / 255) for each in (frame, bare))
    assert (np.median(abs(seen - own), axis=0) < (0.01, 0.1, 0.1)).all()
    assert ((frame.index == bare.index) | (frame.index == -1)).all()
    assert (frame.rgba != bare.rgba).any(axis=2).sum() > 1.5 * on_points.sum()
    assert (frame.rgba[[0, -1]] == 255).all()
    assert (frame.rgba[:, [0, -1]] == 255).all()


def test_each_facet_has_envelopes_of_its_own_rows():
    table = groups().assign(half=np.arange(600) < 100)
    figure = motes.scatter(table, color="kind", facet="half", envelope="ellipsoid")
    centers = np.vstack([scene.ellipsoids.centers for scene in panel_scenes(figure)])
    np.testing.assert_allclose(centers, table.groupby(["half", "kind"]).mean())


@pytest.mark.parametrize("kind", ["ellipsoid", "hull"])
def test_groups_that_are_too_small_are_counted_and_flat_ones_are_drawn(kind):
    table = groups(60)
    table.loc[table.kind == "b", "z"] = 1.0
    table.loc[:1, "kind"], table.loc[2, "kind"] = "pair", None
    with pytest.warns(MotesWarning, match="1 of 3 groups"):
        scene = motes.scatter(table, color="kind", envelope=kind, aspect="equal").scene
    shells = scene.ellipsoids if kind == "ellipsoid" else scene.triangles
    assert len(np.unique(shells.colors, axis=0)) == 2
    with pytest.raises(MotesError, match="cannot have an envelope"):
        quietly(motes.scatter, partitioned(table), envelope=kind)
