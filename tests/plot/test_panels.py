"""Panels, facets, grids and overlays."""

import numpy as np
import pytest
from matplotlib.figure import Figure
from plotted import SVG, blob, colors_of, panel_scenes, quietly, saved, svg_of, table, texts_of

import motes

DATA = table(kind=["ant", "bee", "cat"], u=np.linspace(0, 1, 50), v=np.linspace(5, 9, 30))


def test_each_panel_is_the_figure_of_its_column():
    frame = motes.scatter(DATA, panels=["u", "kind"], ncols=2).render(160, 60, samples=1)
    for half, column in zip(np.hsplit(frame.rgba, 2), ["u", "kind"], strict=True):
        alone = motes.scatter(DATA, color=column).render(80, 60, samples=1).rgba
        assert np.abs(half - alone.astype(int)).mean() < 0.5


def test_panels_of_the_same_points_share_one_bvh(bvh_builds, tmp_path):
    data = DATA.assign(gaps=DATA.u.where(DATA.u > 0.5))
    saved(motes.scatter(data, panels=["u", "v", "gaps", "kind"]), tmp_path)
    assert len(bvh_builds) == 1


@pytest.mark.parametrize(("ends", "bars"), [({}, 2), ({"vmin": 0, "vmax": 10}, 1)])
def test_a_shared_scale_has_one_key(ends, bars, tmp_path):
    root = svg_of(motes.scatter(DATA, panels=["u", "v"], **ends), tmp_path)
    assert len(list(root.iter(f"{SVG}image"))) == 2 + bars


def test_facets_split_the_rows_and_share_the_view_the_colours_and_the_key(tmp_path):
    figure, whole = motes.scatter(DATA, color="u", facet="kind"), motes.scatter(DATA, color="u")
    for number, scene in enumerate(panel_scenes(figure)):
        assert scene.spheres.rows.tolist() == list(range(number, 300, 3))
        assert np.array_equal(scene.spheres.colors, whole.scene.spheres.colors[number::3])
        assert scene.camera == figure.camera
    texts = texts_of(figure, tmp_path)
    assert [texts.count(word) for word in ("ant", "bee", "cat", "u")] == [1] * 4


def test_rows_with_no_value_get_a_facet_of_their_own(tmp_path):
    figure = motes.scatter(table(kind=["a", None]), color="red", facet="kind")
    assert texts_of(figure, tmp_path) == ["a", "missing"]


def test_under_each_facet_lies_the_outline_of_all_the_points(tmp_path):
    data = {"x": [0, 1], "y": [0, 1], "kind": ["a", "b"]}
    figure = motes.scatter(data, "x", "y", color="red", facet="kind", floor=False)
    page = saved(figure, tmp_path, 1200, 600)
    own, other = (
        page[y, x, :3] for x, y in figure.project([(0, 0), (1, 1)], 1200, 600).astype(int)
    )
    assert own[0] > 2 * int(own[1]) and 215 < other.min() <= other.max() < 245


@pytest.mark.parametrize("ncols", [1, 2, 3])
def test_ncols_sets_how_many_stand_side_by_side(ncols, tmp_path):
    root = svg_of(motes.scatter(DATA, color="red", facet="kind", ncols=ncols), tmp_path)
    assert len({text.get("x") for text in root.iter(f"{SVG}text")}) == ncols


def test_a_grid_holds_every_figure_in_one_view_with_colours_that_agree(tmp_path):
    some = DATA[DATA.kind != "ant"].assign(x=DATA.x + 5)
    parts = [motes.scatter(d, color="kind", title=t) for d, t in [(DATA, "All"), (some, "Some")]]
    figure = motes.grid(parts)
    first, second = panel_scenes(figure)
    assert np.array_equal(first.spheres.colors[1], second.spheres.colors[0])
    spots = figure.camera.project(
        np.vstack([first.spheres.centers, second.spheres.centers]), 80, 60
    )
    assert ((spots > 0) & (spots < (80, 60))).all()
    assert sorted(texts_of(figure, tmp_path)) == ["All", "Some", "ant", "bee", "cat", "kind"]


def test_an_overlay_names_the_layer_and_the_row_that_is_seen():
    clouds = blob(40), blob(5, seed=1)
    figure = motes.overlay(*(motes.scatter(each, radius=0.1) for each in clouds))
    frame = figure.render(160, 120, samples=1)
    assert set(frame.layer.ravel()) == {-1, 0, 1}
    for layer, points in enumerate(clouds):
        down, across = np.nonzero(frame.layer == layer)
        spots = figure.camera.project(points[frame.index[down, across]], 160, 120)
        assert np.hypot(*(spots - np.column_stack([across, down]) - 0.5).T).max() < 7
    assert np.abs(colors_of(figure)[0] - colors_of(figure)[-1]).max() > 60


def test_overlaid_figures_shade_each_other():
    look = {"radius": 1, "light": (0, 0, 1), "shadows": "hard", "floor": False, "color": "white"}

    def brightness(x):
        both = motes.overlay(motes.scatter([[0, 0, 0]], **look), motes.scatter([[x, 0, 3]], **look))
        frame = both.render(80, 60, samples=1)
        return frame.rgba[frame.layer == 0, 0].mean()

    assert brightness(0) < brightness(3) - 10


def test_cells_and_their_centroids_have_one_legend_and_one_transform(tmp_path):
    data = DATA.assign(z=DATA.z * 1e4)
    means = data.groupby("kind", as_index=False)[["x", "y", "z"]].mean()[::-1]
    figure = motes.overlay(*(quietly(motes.scatter, d, color="kind") for d in (data, means)))
    centers = figure.scene.spheres.centers
    assert centers[-1] == pytest.approx(centers[:300:3].mean(axis=0))
    assert np.array_equal(colors_of(figure)[-1], colors_of(figure)[0])
    assert texts_of(figure, tmp_path).count("ant") == 1


def test_panels_go_into_matplotlib_whole():
    ax = motes.scatter(DATA, facet="kind").to_matplotlib(
        Figure().add_subplot(), 300, 200, samples=1
    )
    assert len(ax.child_axes[0].images) == 3


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: motes.scatter(DATA, panels=["u", "w"]), "no column 'w'"),
        (lambda: motes.scatter(DATA, panels=["u"], color="v"), "takes the place of color"),
        (lambda: motes.scatter(DATA, facet="x"), "at most"),
        (lambda: motes.scatter(DATA, ncols=2), "only one"),
        (lambda: motes.grid([]), "at least one"),
        (lambda: motes.overlay(motes.scatter(DATA), DATA), "must be a motes.Figure"),
    ],
)
def test_a_mistake_is_named(make, message):
    with pytest.raises(motes.MotesError, match=message):
        make()


def test_each_figure_of_a_grid_keeps_its_axes_names_its_title_and_its_key(tmp_path):
    first = motes.scatter(DATA, "x", "y", "z", axes=True, legend=False, color="v", title="One")
    other = motes.scatter(DATA, "u", "x", "y", color="kind", facet=DATA.x > 0, title="Two")
    texts = texts_of(motes.grid([first, other]), tmp_path)
    assert [texts.count(word) for word in ("z", "u", "ant", "v")] == [1, 2, 2, 0]
    assert {"One", "Two: False", "Two: True"} <= set(texts)


def test_an_overlay_keeps_the_first_figures_choice_of_scales_and_says_what_misfits():
    tall = DATA.assign(z=DATA.z * 1e4)
    cube, marks = quietly(motes.scatter, tall), quietly(motes.scatter, tall[:3], radius=0.3)
    equal = motes.overlay(motes.scatter(tall, aspect="equal"), cube)
    assert np.array_equal(equal.scene.spheres.centers[300:], tall[["x", "y", "z"]])
    for figures, message in [
        ((cube, marks), "radius in data units no longer fits"),
        ((cube, motes.Figure(marks.scene)), "a scene's shapes do not follow"),
        ((motes.scatter(blob()[:, :2]), motes.scatter(blob())), "all are seen from above"),
    ]:
        with pytest.warns(motes.MotesWarning, match=message):
            motes.overlay(*figures)


def test_in_an_overlay_a_value_has_one_size_and_one_opacity(tmp_path):
    parts = DATA[DATA.v < 7], DATA
    figure = motes.overlay(*(quietly(motes.scatter, d, size="v", opacity="v") for d in parts))
    spheres, first = figure.scene.spheres, len(parts[0])
    assert np.array_equal(spheres.radii[:first], spheres.radii[first:][DATA.v < 7])
    assert np.array_equal(spheres.opacity[:first], spheres.opacity[first:][DATA.v < 7])
    assert texts_of(figure, tmp_path).count("v") == 1


def test_a_key_that_panels_share_takes_the_name_given_for_the_colours(tmp_path):
    figure = motes.scatter(DATA, panels=["u", "v"], vmin=0, vmax=10, labels={"color": "Level"})
    assert texts_of(figure, tmp_path).count("Level") == 1


def test_a_grid_mentions_a_view_that_it_drops_and_a_panel_that_it_dwarfs():
    with pytest.warns(motes.MotesWarning, match="another's azim has no effect"):
        motes.grid([motes.scatter(DATA), motes.scatter(DATA, azim=10)])
    with pytest.warns(motes.MotesWarning, match="some are tiny"):
        motes.grid([motes.scatter(blob()), motes.scatter(blob() * 50)])
    motes.grid([motes.scatter(blob(), azim=10), motes.scatter(blob() * 2, azim=10)])
