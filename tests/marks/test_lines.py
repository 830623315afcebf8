"""Lines, edges, bonds, the box and opacity, as a figure has them."""

import anndata
import numpy as np
import pandas as pd
import pytest
from filmed import filmed, xyz
from plotted import blob, table
from scipy import sparse

import motes

PAIRS = np.array([(0, 1), (1, 2), (2, 5), (4, 5)])


def joined(figure, points):
    """The pairs of rows between which there is a segment."""
    segments = figure.scene.segments
    rows = [
        np.linalg.norm(ends[:, None] - points, axis=2).argmin(axis=1).tolist()
        for ends in (segments.starts, segments.ends)
    ]
    return sorted(tuple(sorted(pair)) for pair in zip(*rows, strict=True))


def atoms(path, *frames):
    """Extended XYZ, from frames of a box's side and (element, x, y, z)."""
    path.write_text(
        "".join(
            f'{len(rows)}\nLattice="{side} 0 0 0 {side} 0 0 0 {side}"\n'
            + "".join("{} {} {} {}\n".format(*row) for row in rows)
            for side, *rows in frames
        )
    )
    return path


def test_rows_are_joined_in_order_within_their_group_and_a_gap_breaks_the_line():
    data = table(8, who=["a", "b"])
    assert joined(motes.lines(data[:3], color="red"), blob(8)) == [(0, 1), (1, 2)]
    data.loc[4, "x"] = np.nan
    with pytest.warns(motes.MotesWarning, match="Dropped 1"):
        figure = motes.lines(data, group="who", color="who")
    assert joined(figure, blob(8)) == [(0, 2), (1, 3), (3, 5), (5, 7), (6, 6)]
    assert len(figure.scene.spheres) == 0


def test_a_line_has_scatters_colours():
    data = table(20, t=np.arange(20.0))
    segments = motes.lines(data, color="t", cmap="magma").scene.segments
    spheres = motes.scatter(data, color="t", cmap="magma").scene.spheres
    rows = np.linalg.norm(segments.starts[:, None] - spheres.centers, axis=2).argmin(axis=1)
    assert np.array_equal(segments.colors, spheres.colors[rows]) and len(set(rows)) == 20


def symmetric():
    one_way = sparse.coo_array((np.ones(4), PAIRS.T), (6, 6))
    return (one_way + one_way.T).tocsr()


@pytest.mark.parametrize("edges", [PAIRS, PAIRS.tolist(), symmetric(), sparse.tril(symmetric())])
def test_each_edge_is_drawn_once(edges):
    assert joined(motes.scatter(blob(6), edges=edges), blob(6)) == list(map(tuple, PAIRS))


def test_an_anndatas_graph_goes_by_its_name():
    cells = anndata.AnnData(np.ones((6, 1)), obsm={"X_pca": blob(6)}, obsp={"knn": symmetric()})
    assert joined(motes.scatter(cells, basis="pca", edges="knn"), blob(6)) == list(
        map(tuple, PAIRS)
    )
    with pytest.raises(motes.MotesError, match="knn"):
        motes.scatter(cells, basis="pca", edges="kmm")


def test_edges_follow_the_callers_rows_through_those_that_are_left_out():
    data = table(6, n=range(6))
    data.loc[0, "y"] = np.nan
    with pytest.warns(motes.MotesWarning, match="Dropped 1"):
        figure = motes.scatter(data, edges=PAIRS, where="n != 4")
    assert joined(figure, blob(6)) == [(1, 2), (2, 5)]


@pytest.mark.parametrize("row", [6, -1])
def test_a_row_out_of_range_is_named(row):
    with pytest.raises(motes.MotesError, match=rf"edges\[1\] names row {row}"):
        motes.scatter(blob(6), edges=[(0, 1), (2, row)])


def test_an_edge_has_a_layer_and_a_depth_but_no_row():
    figure = motes.scatter([(0, 0, 0), (1, 1, 0)], edges=[(0, 1)], radius=0.2)
    x, y = figure.camera.project([(0.5, 0.5, 0)], 320, 240)[0].astype(int)
    frame = figure.render(320, 240, samples=1)
    assert (frame.index[y, x], frame.layer[y, x], np.isfinite(frame.depth[y, x])) == (-1, 0, True)


def test_a_bond_across_the_boundary_is_two_short_halves_in_their_atoms_colours(tmp_path):
    file = atoms(tmp_path / "a.xyz", [10, ("C", 0.3, 5, 5), ("O", 9.1, 5, 5)])
    scene = motes.scatter(file, bonds=True, cell=False).scene
    assert scene.segments.ends[:, 0] == pytest.approx([-0.3, 9.7])
    assert np.array_equal(scene.segments.colors, scene.spheres.colors)
    assert scene.segments.radii.max() < scene.spheres.radii.min() <= scene.spheres.radii.max() < 0.6
    assert len(motes.scatter(file, bonds=True, cell=False, xlim=(0, 5)).scene.segments) == 0
    whole = motes.scatter(file, unwrap=True).scene.spheres.centers
    assert np.linalg.norm(whole[0] - whole[1]) == pytest.approx(1.2)


def test_a_tilted_cell_is_its_twelve_edges_all_in_the_picture():
    cell = np.array([(4, 0, 0), (1, 3, 0), (1, 1, 5)])
    figure = motes.scatter(blob() + 2, cell=cell)
    segments = figure.scene.segments
    edges = np.abs(segments.ends - segments.starts)
    assert sorted(edges.tolist()) == sorted(cell.tolist() * 4)
    spots = figure.project(np.vstack([segments.starts, segments.ends]), 400, 300)
    assert ((spots > 0) & (spots < (400, 300))).all()


def test_bonds_and_the_box_follow_each_step(tmp_path, traced):
    near, far = ([side, ("C", 1, 1, 1), ("O", x, 1, 1)] for side, x in [(6, 2.2), (9, 5)])
    figure = motes.scatter(atoms(tmp_path / "a.xyz", near, far), bonds=True)
    filmed(figure, tmp_path / "movie", motion="trajectory")
    steps = [state.shapes[0].segments for state in traced]
    assert [(len(each), each.ends.max()) for each in steps] == [(14, 6), (12, 9)]


def test_particles_that_left_the_box_are_no_larger_than_would_fit_in_it():
    radius = motes.scatter(blob(1000) * 100, cell=np.eye(3) * 10).scene.spheres.radii[0]
    assert 1000 * 4 / 3 * np.pi * radius**3 < 0.74 * 10**3


@pytest.mark.parametrize(
    ("opacity", "expected"),
    [
        (0.3, [0.3, 0.3]),
        ("share", [0.25, 0.75]),
        ([0.5, 1] * 150, [0.5, 1]),
        ({"HOH": 0.1}, [1, 0.1]),
    ],
)
def test_opacity_is_a_number_a_column_values_or_by_label(opacity, expected):
    data = table(share=[0.25, 0.75], residue=["ALA", "HOH"])
    spheres = motes.scatter(data, color="x", opacity=opacity).scene.spheres
    assert spheres.opacity[:2] == pytest.approx(expected)


def test_a_radius_for_each_label():
    spheres = motes.scatter(table(type=[1, 2]), radius={1: 0.5, 2: 0.1}).scene.spheres
    assert spheres.radii[:2] == pytest.approx([0.5, 0.1])


def test_coincident_points_cover_as_the_closed_form_says():
    options = {"radius": 1, "background": "transparent", "floor": False}
    frame = motes.scatter(np.zeros((3, 3)), opacity=0.5, **options).render(40, 30, samples=256)
    assert frame.rgba[12:18, 17:23, 3].mean() / 255 == pytest.approx(1 - 0.5**3, abs=0.01)


def test_rows_that_hide_others_at_the_same_place_are_counted():
    data = pd.concat([table(100, v=["a"]), table(100, v=["b"])], ignore_index=True)
    with pytest.warns(motes.MotesWarning, match="100 of 200 rows are hidden"):
        index = motes.scatter(data, color="v").render(320, 240, samples=1).index
    assert (index[index >= 0] < 100).mean() == pytest.approx(0.5, abs=0.15)


@pytest.mark.parametrize("opacity", [1.5, -0.1, {"a": 2}, np.full(300, 7.0)])
def test_an_opacity_out_of_range_is_refused(opacity):
    with pytest.raises(motes.MotesError, match="opacity"):
        motes.scatter(table(v=["a"]), opacity=opacity)


@pytest.mark.parametrize("seed", range(6))
def test_a_flat_molecule_is_not_seen_edge_on(seed, tmp_path):
    across, along, normal = np.linalg.qr(np.random.default_rng(seed).normal(size=(3, 3)))[0].T
    turns = np.arange(6)[:, None] * np.pi / 3
    ring = 1.4 * (np.cos(turns) * across + np.sin(turns) * along)
    (tmp_path / "a.xyz").write_text(xyz([("C", *atom) for atom in ring]))
    camera = motes.scatter(tmp_path / "a.xyz").camera
    way = np.subtract(camera.look_at, camera.position)
    assert abs(way @ normal) > 0.7 * np.linalg.norm(way)


def test_a_polymer_is_made_whole_and_its_solvent_stays_in_the_box(real_data):
    with pytest.warns(motes.MotesWarning, match="1,674 atoms .* in no molecule"):
        figure = motes.scatter(real_data / "polymer.lammpstrj", unwrap=True, bonds=True)
    data, scene = motes.read(real_data / "polymer.lammpstrj"), figure.scene
    is_chain, written = data.mol == 1, data[["x", "y", "z"]].to_numpy()
    assert scene.spheres.centers[~is_chain] == pytest.approx(written[~is_chain])
    assert np.ptp(scene.spheres.centers[is_chain], axis=0).max() < 13
    assert len(scene.segments) == 12 + 2 * 39


def test_each_facet_and_each_step_has_lines_of_its_own(tmp_path, traced):
    data = table(6, who=["a", "b"])
    assert joined(motes.lines(data, facet="who", color="red"), blob(6)) == [(0, 2), (2, 4)]
    filmed(motes.lines(data, color="red"), tmp_path, time="who")
    assert np.array_equal(traced[1].shapes[0].segments.ends, blob(6)[[3, 5]])
    with pytest.warns(motes.MotesWarning, match="the lines are dots"):
        motes.lines(data, where="who == 'a'")


def test_a_matrix_of_edges_is_not_watched():
    matrix = symmetric()
    figure = motes.scatter(blob(6), edges=matrix)
    matrix.indices[0] = 3
    wider = motes.overlay(figure, motes.scatter(blob(6) * 9))
    assert joined(wider, blob(6)) == list(map(tuple, PAIRS))
