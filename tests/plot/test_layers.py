"""Layers are sized and keyed together, and defaults are quiet."""

import numpy as np
import pandas as pd
import pytest
from plotted import blob, quietly, table, texts_of

import motes
from motes.figure.figure import plot_of
from motes.plot.guides.anchors import cluster_anchors
from motes.plot.guides.legend import panel_keys

SQUARE = [[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0], [-1, -1, 0]]


@pytest.mark.parametrize("count", [300, 30_000])
@pytest.mark.parametrize("order", [1, -1])
def test_layers_are_sized_by_the_one_with_the_most_points(count, order):
    cloud = motes.scatter(blob(count))
    others = (
        motes.scatter(blob(10, 1), size=2),
        motes.lines(SQUARE),
        motes.boxes([[0, 0, 0]], extents=(1, 1, 1)),
    )
    scene, radius = motes.overlay([cloud, *others][::order]).scene, cloud.scene.spheres.radii[0]
    assert sorted(set(scene.spheres.radii)) == pytest.approx([radius, 2 * radius], rel=0.03)
    assert scene.segments.radii.max() < 0.6 * radius


def test_every_titled_layer_has_a_key_and_a_lines_key_is_a_line(tmp_path):
    figure = motes.overlay(motes.scatter(blob(), title="cells"), motes.lines(SQUARE, title="path"))
    (key,) = panel_keys(plot_of(figure).panels[0])
    assert [(each.label, each.symbol) for each in key.entries] == [
        ("cells", "dot"),
        ("path", "line"),
    ]
    assert sorted(texts_of(figure, tmp_path)) == ["cells", "path"]


def test_an_overlay_of_titled_layers_takes_a_title_of_its_own(tmp_path):
    layers = motes.scatter(blob(), title="cells"), motes.lines(SQUARE, title="path")
    page = motes.grid([motes.overlay(*layers, title=title) for title in ("Before", "After")])
    assert sorted(texts_of(page, tmp_path)) == ["After", "Before", "cells", "path"]


def test_a_later_layers_legend_goes_on_its_own_data(tmp_path):
    first = motes.scatter(table(kind=["p", "q"]), color="kind")
    second = motes.scatter(table(40, site=["r", "s"]), color="site", legend="on data")
    figure = motes.overlay(first, second)
    anchors = cluster_anchors(plot_of(figure).panels[0], figure.camera, 4 / 3)
    assert [anchor.entry.label for anchor in anchors] == ["r", "s"]
    assert sorted(texts_of(figure, tmp_path)) == ["kind", "p", "q", "r", "s"]


def test_a_few_hundred_cells_are_no_ball_pit():
    points = np.random.default_rng(0).normal(size=(400, 3))
    index = motes.scatter(points).render(400, 300, samples=1).index
    assert len(np.unique(index)) > 0.9 * 400


def dump(path, points, types=1):
    head = f"ITEM: TIMESTEP\n0\nITEM: NUMBER OF ATOMS\n{len(points)}\nITEM: BOX BOUNDS pp pp pp\n"
    rows = (f"{n + 1} {n % types + 1} {x} {y} {z}\n" for n, (x, y, z) in enumerate(points))
    path.write_text(head + "-1 1\n" * 3 + "ITEM: ATOMS id type x y z\n" + "".join(rows))
    return path


def test_maps_and_flat_figures_have_no_floor_unless_asked():
    quakes = pd.DataFrame(blob(), columns=["longitude", "latitude", "depth"])
    for data, options in [(blob()[:, :2], {}), (quakes, {}), (blob(), {"elev": 90})]:
        assert quietly(motes.scatter, data, **options).scene.floor is None
        assert quietly(motes.scatter, data, floor=True, **options).scene.floor is not None
    assert motes.scatter(blob()).scene.floor is not None


def test_a_simulation_in_two_dimensions_is_seen_from_above(tmp_path):
    flat, solid = (motes.scatter(dump(tmp_path / "a.dump", blob() * (1, 1, z))) for z in (0, 1))
    np.testing.assert_allclose(flat.camera.axes, [[1, 0, 0], [0, 1, 0], [0, 0, -1]], atol=1e-9)
    assert (flat.camera.projection, flat.scene.floor) == ("orthographic", None)
    assert solid.camera.projection == "perspective"


def test_one_type_needs_no_legend(tmp_path):
    one, two = (dump(tmp_path / f"{types}.dump", blob(), types) for types in (1, 2))
    assert texts_of(motes.scatter(one), tmp_path) == []
    assert texts_of(motes.scatter(one, color="type"), tmp_path) == ["type", "1"]
    assert texts_of(motes.scatter(two), tmp_path) == ["type", "1", "2"]
    parts = (motes.scatter(two, where=f"type == {n}") for n in (1, 2))
    assert texts_of(motes.overlay(*parts), tmp_path) == ["type", "1", "2"]


@pytest.mark.parametrize("options", [{"color": "kind", "facet": "site"}, {"panels": ["x", "kind"]}])
def test_two_categories_at_the_same_places_both_show_in_every_panel(options):
    data = pd.concat(table(200, site=["r", "s"]).assign(kind=kind) for kind in "pq")
    with pytest.warns(motes.MotesWarning, match="200 of 400 rows are hidden"):
        figure = motes.scatter(data, **options)
    index = figure.render(600, 300, samples=1).index[:, 300:]
    assert 0.35 < np.mean(np.unique(index)[1:] >= 200) < 0.65


def test_facets_that_part_the_rows_at_a_place_hide_none():
    data = pd.concat(table(200).assign(kind=kind) for kind in "pq")
    assert np.ptp(motes.scatter(data, color="kind", facet="kind").scene.spheres.radii) == 0
