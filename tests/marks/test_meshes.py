"""`mesh` and `surface`."""

import matplotlib
import numpy as np
import pandas as pd
import pytest
import trimesh
from plotted import quietly

import motes
from motes import MotesError
from motes.cli.inputs import open_plot

SQUARE = np.array([[0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 1, 0.0]])
ABOVE = {"elev": 90, "azim": -90, "floor": False, "projection": "orthographic"}


def area(figure):
    mesh = figure.scene.triangles
    return trimesh.Trimesh(mesh.vertices, mesh.faces, process=False).area


def pixels(figure, points, size=200):
    across, down = np.asarray(figure.project(points, size, size)).T[:2].astype(int)
    return down, across


@pytest.mark.parametrize("suffix", ["ply", "obj", "off", "stl", "glb"])
def test_a_files_faces_are_drawn_by_the_function_and_by_the_flag(tmp_path, suffix):
    solid = trimesh.creation.icosphere(1)
    solid.export(path := tmp_path / f"solid.{suffix}")
    figure = motes.mesh(path)
    assert area(figure) == pytest.approx(solid.area)
    assert area(motes.mesh(solid)) == pytest.approx(solid.area)
    assert open_plot([path], {}, as_mesh=True).whole_scene().triangles == figure.scene.triangles


@pytest.mark.parametrize("is_welded", [True, False])
def test_a_cylinder_is_smooth_round_its_side_and_sharp_at_its_rims(is_welded):
    solid = trimesh.creation.cylinder(1, 2, sections=16)
    if not is_welded:
        solid.unmerge_vertices()
    mesh = motes.mesh(solid.vertices, solid.faces).scene.triangles
    corners, is_cap = mesh.vertices[mesh.faces], abs(solid.face_normals[:, 2]) > 0.9
    np.testing.assert_allclose(mesh.normals[is_cap], corners[is_cap] * (0, 0, 1), atol=1e-6)
    np.testing.assert_allclose(mesh.normals[~is_cap], corners[~is_cap] * (1, 1, 0), atol=1e-6)


def test_normals_are_those_of_the_stretched_surface():
    solid, factors = trimesh.creation.icosphere(4), np.array([1, 2, 0.5])
    expected = solid.vertices / factors
    expected = (expected / np.linalg.norm(expected, axis=1, keepdims=True))[solid.faces]
    for normals in (None, solid.vertices):
        figure = motes.mesh(solid, aspect=tuple(factors), normals=normals)
        np.testing.assert_allclose(figure.scene.triangles.normals, expected, atol=0.03)


def test_values_across_a_large_face_follow_the_colour_map_and_the_index_is_the_nearest_vertex():
    figure = motes.mesh(SQUARE, [[0, 1, 2, 3]], color=[0.0, 0.5, 0.5, 0.0], finish="flat", **ABOVE)
    mesh = figure.scene.triangles
    shares = mesh.vertices[mesh.faces][..., 0]
    assert np.ptp(shares, axis=1).max() < 0.1
    expected = matplotlib.colormaps["viridis"](shares)[..., :3]
    np.testing.assert_allclose(mesh.corner_colors, expected, atol=0.015)
    index = figure.render(200, 200, samples=1).index
    assert index[pixels(figure, 0.7 * SQUARE + (0.15, 0.15, 0))].tolist() == [0, 1, 2, 3]
    assert (
        index[pixels(figure, np.random.default_rng(0).uniform(0.02, 0.98, (999, 3)))] >= 0
    ).all()


def test_a_meshs_own_colours_are_at_its_corners():
    solid = trimesh.creation.box()
    solid.visual.vertex_colors = (255 * (solid.vertices + 0.5)).astype(np.uint8)
    mesh = motes.mesh(solid).scene.triangles
    np.testing.assert_allclose(mesh.corner_colors, mesh.vertices[mesh.faces] + 0.5)


def test_where_keeps_whole_faces_and_their_rows():
    table = pd.DataFrame(np.vstack([SQUARE, SQUARE + 2]), columns=list("xyz"))
    figure = motes.mesh(table, [[0, 1, 2], [4, 5, 6, 7]], where="z > 1", opacity=0.9)
    assert area(figure) == pytest.approx(1)
    assert set(np.unique(figure.render(80, 80, samples=1).index)) == {-1, 4, 5, 6, 7}


def test_a_far_vertex_is_in_the_frame():
    solid = trimesh.creation.icosphere(4)
    solid.vertices[0] *= 30
    down, across = pixels(motes.mesh(solid, aspect="equal"), solid.vertices[:1])
    assert 0 < down[0] < 200
    assert 0 < across[0] < 200


@pytest.mark.parametrize(
    ("faces", "options", "message"),
    [
        (None, {}, "vertices and faces"),
        ([[1, 2, 4]], {}, "Subtract 1"),
        ([[0, 1, -1]], {}, "count from 0"),
        ([[0, 1]], {}, "three or more"),
        ([[0, 1, 2.5]], {}, "three or more"),
        ("abc", {}, "three or more"),
        ([], {}, "three or more"),
        ([[0, 1, 2]], {"where": "x < 0.5"}, "No face is left"),
        ([[0, 1, 2]], {"alpha": 0.5}, "calls it opacity"),
    ],
)
def test_bad_faces_are_refused(faces, options, message):
    with pytest.raises(MotesError, match=message):
        motes.mesh(SQUARE, faces, **options)


def test_every_way_to_give_a_grid_draws_the_same_heights():
    x, y = np.arange(5.0), np.arange(3.0)
    z = 0.5 * x - 0.25 * y[:, None]
    forms = [(x, y, z), (*np.meshgrid(x, y), z), (*np.meshgrid(x, y, sparse=True), z.tolist())]
    for form in [*forms, (z,), (pd.DataFrame(z, y, x),)]:
        figure = motes.surface(*form)
        vertices = figure.scene.triangles.vertices
        np.testing.assert_allclose(vertices[:, 2], vertices[:, :2] @ (0.5, -0.25), atol=1e-12)
        assert area(figure) == pytest.approx(8 * np.linalg.norm([0.5, 0.25, 1]))


def test_a_missing_height_leaves_a_hole_round_itself_alone():
    z = np.zeros((5, 5))
    z[2, 2] = np.nan
    for heights in (z, np.ma.masked_invalid(z)):
        figure = quietly(motes.surface, heights, color="tan", **ABOVE)
        assert area(figure) == pytest.approx(16 - 2)
        index = figure.render(200, 200, samples=1).index
        assert index[pixels(figure, [(2, 2, 0), (3, 1, 0)])].tolist() == [-1, 8]


def test_colours_and_masks_may_have_the_grids_shape():
    rgb, z = np.random.default_rng(0).random((3, 4, 3)), np.zeros((3, 4))
    mesh = motes.surface(z, color=rgb, where=np.indices(z.shape)[1] < 3).scene.triangles
    column, row, _ = mesh.vertices[mesh.faces].astype(int).transpose(2, 0, 1)
    assert column.max() == 2
    np.testing.assert_allclose(mesh.corner_colors, rgb[row, column], atol=1e-6)


@pytest.mark.parametrize(
    ("form", "message"),
    [
        ((range(4), range(4), range(4)), "use scatter"),
        ((range(3), range(4), np.zeros((3, 4))), "x has the shape"),
        (([[1, 2], [3]],), "different lengths"),
        ((), "grid of heights"),
    ],
)
def test_what_is_no_grid_is_refused(form, message):
    with pytest.raises(MotesError, match=message):
        motes.surface(*form)
