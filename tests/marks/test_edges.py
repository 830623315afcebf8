"""Edges: their width, their values and their way through a periodic wall."""

import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from matplotlib import colormaps
from plotted import blob, quietly, table, texts_of

import motes

PAIRS = np.array([[5, 1], [0, 2], [3, 4], [1, 5], [2, 2], [7, 6]])


def by_pair(figure, name):
    """A field of each edge, by its two rows."""
    segments = figure.scene.segments
    pairs = map(frozenset, segments.anchors.tolist())
    return dict(zip(pairs, getattr(segments, name).tolist(), strict=True))


def test_edges_are_even_whatever_the_size_of_their_nodes():
    data = table(mass=np.geomspace(1, 50, 300))
    scene = motes.scatter(data, size="mass", edges=np.arange(300).reshape(-1, 2)).scene
    assert np.ptp(scene.segments.radii) == 0
    assert scene.segments.radii[0] < scene.spheres.radii.min()


@pytest.mark.parametrize("cell", [np.eye(3) * 10, [[10, 0, 0], [4, 10, 0], [0, 3, 10]]])
def test_an_edge_goes_through_a_periodic_wall(cell):
    points = np.array([[0.02, 0.5, 0.5], [0.96, 0.5, 0.5], [0.2, 0.5, 0.5]]) @ cell
    segments = motes.scatter(points, edges=[[0, 1], [0, 2]], cell=cell).scene.segments
    edges = segments.take(np.flatnonzero(segments.anchors[:, 0] >= 0))
    lengths = np.linalg.norm(edges.ends - edges.starts, axis=1)
    np.testing.assert_allclose(sorted(lengths), [0.3, 0.3, 1.8])
    assert edges.ends[:, 0].min() < points[0, 0] < points[1, 0] < edges.ends[:, 0].max()


def test_each_edge_keeps_its_own_radius_and_colour(tmp_path):
    values = pd.Series([0.01, 0.02, 0.03, 0.04, 0.05, 0.06], name="load")
    figure = motes.scatter(
        blob(8), edges=PAIRS, edge_radius=values, edge_color=values, cmap="magma"
    )
    expected = {frozenset(PAIRS[n].tolist()): values[n] for n in (0, 1, 2, 5)}
    assert by_pair(figure, "radii") == pytest.approx(expected)
    for pair, color in by_pair(figure, "colors").items():
        share = (expected[pair] - 0.01) / 0.05
        np.testing.assert_allclose(color, colormaps["magma"](share)[:3], atol=0.02)
    assert texts_of(figure, tmp_path).count("load") == 2


@pytest.mark.parametrize("source", ["matrix", "file"])
def test_weights_scale_the_radius_in_proportion(source, tmp_path):
    edges = scipy.sparse.coo_array(([100, 400, 200], ([5, 0, 3], [1, 2, 4])), shape=(8, 8))
    if source == "file":
        (edges := tmp_path / "e.csv").write_text("a,b,strength\n5,1,100\n0,2,400\n3,4,200\n")
    figure = motes.scatter(blob(8), edges=edges, edge_radius="weight", edge_color="weight")
    radii = by_pair(figure, "radii")
    light, heavy, middle = (radii[frozenset(pair)] for pair in ([1, 5], [0, 2], [3, 4]))
    assert (heavy / light, middle / light) == pytest.approx((4, 2))
    assert heavy < figure.scene.spheres.radii[0]
    assert {"100", "200", "400"} <= set(texts_of(figure, tmp_path))


def test_forces_that_could_be_no_radii_are_scaled():
    with pytest.warns(motes.MotesWarning, match="is scaled"):
        figure = motes.scatter(blob(8), edges=PAIRS[:3], edge_radius=[30, 60, 90])
    radii = np.sort(figure.scene.segments.radii)
    np.testing.assert_allclose(radii / radii[0], [1, 2, 3])


def test_one_colour_named_colours_and_labels(tmp_path):
    def colors(given):
        figure = motes.scatter(
            table(8, kind=["p", "q"]), color="kind", edges=PAIRS[:3], edge_color=given
        )
        found = by_pair(figure, "colors")
        return figure, [tuple(found[frozenset(pair)]) for pair in PAIRS[:3].tolist()]

    assert colors("red")[1] == [(1, 0, 0)] * 3
    assert (
        colors(["red", "lime", "blue"])[1]
        == colors(np.eye(3))[1]
        == [(1, 0, 0), (0, 1, 0), (0, 0, 1)]
    )
    figure, (first, second, third) = colors(["pull", "push", "pull"])
    assert first == third != second
    assert not {first, second} & set(map(tuple, figure.scene.spheres.colors.tolist()))
    assert {"p", "q", "pull", "push"} <= set(texts_of(figure, tmp_path))


def test_a_dense_graph_shows_its_nodes():
    points, edges = blob(500), np.random.default_rng(0).integers(0, 500, (20_000, 2))
    alone, joined = (
        motes.scatter(points, color="red", floor=False, **options).render(400, 300, samples=4).rgba
        for options in ({}, {"edges": edges, "edge_color": "gray"})
    )
    redness = [
        (image[..., 0].astype(int) - image[..., 1]).clip(0).sum() for image in (alone, joined)
    ]
    assert redness[1] > 0.5 * redness[0]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"edge_color": "red"}, "there are none"),
        ({"edges": PAIRS, "edge_color": [1.0, 2.0]}, "2 values for 6 edges"),
        ({"edges": PAIRS, "edge_radius": "weight"}, "needs a sparse matrix"),
        ({"edges": PAIRS, "edge_radius": list("abcdef")}, "needs numbers"),
        ({"edges": PAIRS, "edge_radius": -1}, "edge_radius"),
    ],
)
def test_a_bad_argument_is_named(options, message):
    with pytest.raises(motes.MotesError, match=message):
        quietly(motes.scatter, blob(8), **options)


def test_edges_with_a_key_match_it_among_faded_points():
    def opacity(**options):
        figure = motes.scatter(np.eye(3), edges=[(0, 1), (1, 2)], opacity=0.25, **options)
        return figure.scene.segments.opacity.tolist()

    assert opacity(edge_color=[1.5, 2.5]) == opacity(edge_radius=[0.02, 0.04]) == [1, 1]
    assert opacity() == [0.25, 0.25]
