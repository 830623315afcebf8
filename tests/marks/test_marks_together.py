"""Marks beside other features: supercells, panels, overlays, trajectories and flat figures."""

import numpy as np
import pandas as pd
import pytest
from plotted import blob, panel_scenes, quietly, texts_of
from point_files import dump

import motes
from motes.figure.figure import plot_of

BOX = "pp pp pp\n0 10\n0 10\n0 10"
THREE = np.array([[1.0, 5, 5], [3, 6, 5], [9, 5, 5]])


def length_of(segments):
    return np.linalg.norm(segments.ends - segments.starts, axis=1).sum()


def run(path, speeds):
    """Eight atoms that move along x by 0.5 in each step, and state that step's speed."""
    spots = np.indices((2, 2, 2)).reshape(3, -1).T * 4 + 2
    bodies = (
        "".join(f"{n} 1 {x + t / 2} {y} {z} {v} 0 0\n" for n, (x, y, z) in enumerate(spots, 1))
        for t, v in enumerate(speeds)
    )
    path.write_text("".join(dump("id type x y z vx vy vz", body, BOX) for body in bodies))
    return path


@pytest.mark.parametrize(
    ("draw", "options", "once"),
    [
        (motes.scatter, {"edges": [[0, 1], [0, 2]]}, 5**0.5 + 2),
        (motes.lines, {}, 5**0.5 + 37**0.5),
        (motes.lines, {"group": "z"}, 5**0.5 + 37**0.5),
    ],
)
def test_edges_and_lines_are_in_every_cell(draw, options, once):
    table = pd.DataFrame(THREE, columns=list("xyz"))
    figure = draw(table, cell=np.eye(3) * 10, repeat=(3, 2, 1), **options)
    assert length_of(figure.scene.segments) == pytest.approx(6 * once + 4 * (30 + 20 + 10))


def test_each_copy_of_an_atom_has_its_name(tmp_path):
    path = tmp_path / "a.lammpstrj"
    path.write_text(dump("id type x y z", "71 1 2 5 5\n72 1 7 5 5\n", BOX))
    figure = motes.scatter(path, repeat=(1, 1, 2), text="id")
    figure.save(svg := tmp_path / "a.svg", 600, 600, samples=1)
    assert [svg.read_text("utf-8").count(f">{name}<") for name in (71, 72)] == [2, 2]


def test_the_frame_holds_the_envelopes_of_every_panel():
    corners = np.indices((2, 2, 2)).reshape(3, -1).T
    points = 0.01 * blob(400) + np.tile(corners, (50, 1))
    table = pd.DataFrame(points, columns=list("xyz"))
    table = table.assign(cluster=list("abcdefgh") * 50, batch=["p"] * 200 + ["q"] * 200)
    figure = motes.scatter(table, panels=["cluster", "batch"], envelope="ellipsoid")
    shells = panel_scenes(figure)[1].ellipsoids
    up = figure.camera.axes[1] * shells.semiaxes.min()
    rims = figure.camera.project(np.vstack([shells.centers + up, shells.centers - up]), 400, 400)
    assert rims.min() >= 0 and rims.max() <= 400


@pytest.mark.parametrize("up", ["z", "-z"])
def test_in_a_flat_figure_arrows_lie_over_the_points_and_envelopes_under(up):
    figure = motes.scatter(blob(60)[:, :2], arrows=(1, 0), envelope="ellipsoid", up=up)
    scene, side = figure.scene, np.sign(figure.camera.position[2])
    assert (side * scene.cones.starts[:, 2] > 0).all()
    assert (side * scene.ellipsoids.centers[:, 2] < 0).all()


def test_panels_of_steps_keep_their_trails_in_an_overlay(tmp_path):
    strip = motes.scatter(run(tmp_path / "a.dump", [1] * 4), frame=[2, 3], trails=2, cell=False)
    both = quietly(motes.overlay, strip, motes.scatter(3 * blob(20) + 5))
    assert [length_of(each.segments) for each in panel_scenes(both)] == pytest.approx([8, 8])


@pytest.mark.parametrize(("draw", "option"), [(motes.scatter, "arrows"), (motes.arrows, "vectors")])
def test_automatic_arrows_suit_all_the_steps_of_a_run_that_starts_at_rest(draw, option, tmp_path):
    path = run(tmp_path / "a.dump", [0, 400, 800])
    options = {option: "v"} | ({"scale": "auto"} if draw is motes.arrows else {})
    _, slow, fast = (each.cones for each in panel_scenes(draw(path, frame=[0, 1, 2], **options)))
    alone = draw(path, frame=2, **options).scene.cones
    assert length_of(fast) == pytest.approx(length_of(alone), rel=1e-4)
    assert length_of(fast) == pytest.approx(2 * length_of(slow), rel=1e-4)
    assert fast.start_radii.max() == pytest.approx(alone.start_radii.max(), rel=1e-4)


def test_arrows_with_no_data_take_their_vectors_as_columns():
    vectors = blob(7)
    figure = motes.arrows(vectors=tuple(map(pd.Series, vectors.T)))
    assert np.allclose(figure.scene.cones.ends[7:], vectors, atol=1e-6)


def test_row_titles_may_be_an_array(tmp_path):
    figure = motes.grid([motes.scatter(blob(9))] * 2, row_titles=np.array(["up", "down"]))
    assert {"up", "down"} <= set(texts_of(figure, tmp_path))


def test_a_cell_s_tripod_follows_axes_that_change_places(tmp_path):
    path = tmp_path / "a.xyz"
    path.write_text('2\nLattice="4 0 0 0 5 0 0 0 6"\nNa 1 1 1\nCl 3 3 3\n')
    tripod = plot_of(motes.scatter(path, "z", "y", "x", axes="corner")).page.tripod
    assert tripod.names == tuple("abc") and np.allclose(tripod.directions, np.eye(3)[::-1])
