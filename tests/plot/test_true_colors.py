"""A colour says one thing, and what the caller meant by it."""

from itertools import combinations

import anndata
import matplotlib as mpl
import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import CenteredNorm, Normalize, TwoSlopeNorm, to_rgba, to_rgba_array
from matplotlib.figure import Figure
from plotted import blob, color_by_label, colors_of, quietly, saved, table, texts_of
from split import partitioned

import motes
from motes.scene.color import to_linear

pytestmark = pytest.mark.filterwarnings("error::motes.MotesWarning")

DIVERGING = "PiYG PRGn BrBG PuOr RdGy RdBu RdYlBu RdYlGn Spectral coolwarm bwr seismic"
DIVERGING += " berlin managua vanimo"
SKEWED = np.linspace(-1, 4, 300)


def assert_painted(figure, rgba):
    assert np.abs(figure.scene.spheres.colors - rgba[:, :3]).max() < 0.04


def count_of(colors):
    return len(np.unique(colors, axis=0))


def labelled(labels, **options):
    return motes.scatter(table(len(labels), kind=list(labels)), color="kind", **options)


@pytest.mark.parametrize("combine", [motes.overlay, lambda *parts: motes.grid(parts)])
@pytest.mark.parametrize("seed", range(4))
def test_a_layers_colours_do_not_depend_on_later_layers(combine, seed):
    parts = [
        labelled("abcdefgh"),
        labelled("ghijk", palette="tab10"),
        labelled("abz", palette={"a": "red", "z": "#3585dc"}),
        motes.scatter(blob(9)),
        motes.scatter(blob(9), color="#6b9ee6"),
        motes.lines(blob(9), color="red"),
        motes.scatter(blob(9), color=np.arange(9.0)),
        motes.scatter(blob(9), color=np.arange(9.0) * 50),
    ]
    parts = [parts[place] for place in np.random.default_rng(seed).permutation(len(parts))]

    def colors(figure):
        layers = motes.figure.figure.plot_of(figure).data_layers
        return [layer.style.coloring.paint(layer.cloud).tolist() for layer in layers]

    whole = colors(quietly(combine, *parts))
    assert whole[:1] == colors(parts[0])
    for count in (3, 6):
        assert whole[:count] == colors(quietly(combine, *parts[:count]))


@pytest.mark.parametrize("palette", [None, "tab10", "viridis", ["red", "blue"]])
def test_layers_with_one_palette_agree_on_each_label(palette):
    figure = motes.overlay(labelled("abc", palette=palette), labelled("bcde", palette=palette))
    colors = colors_of(figure)
    assert np.array_equal(colors[1:3], colors[3:5]) and count_of(colors) == 5


def test_just_the_diverging_maps_are_centred_on_zero():
    centred = set()
    for name in (name for name in mpl.colormaps if not name.endswith("_r")):
        ours = motes.scatter(blob(3), color=[-1.0, 0.01, 4], cmap=name).scene.spheres.colors
        if not np.allclose(ours, mpl.colormaps[name]([0, 51.5 / 256, 1.0])[:, :3], atol=1e-3):
            centred.add(name)
    assert centred == set(DIVERGING.split()) & set(mpl.colormaps)


@pytest.mark.parametrize(
    ("values", "options", "norm"),
    [
        (SKEWED, {}, CenteredNorm(0, 4)),
        (SKEWED, {"vmax": 2}, Normalize(-2, 2)),
        (SKEWED, {"vmin": "p0", "vmax": "p100"}, TwoSlopeNorm(0, -1, 4)),
        (SKEWED, {"vmin": -1, "vmax": 4}, Normalize(-1, 4)),
        (SKEWED, {"vcenter": 1}, CenteredNorm(1, 3)),
        (SKEWED, {"vmin": 0}, Normalize(0, 4)),
        (SKEWED + 2, {}, Normalize(1, 6)),
    ],
)
def test_zero_is_the_middle_unless_the_caller_or_the_data_say_otherwise(values, options, norm):
    figure = motes.scatter(blob(), color=values, cmap="RdBu_r", **options)
    assert_painted(figure, mpl.colormaps["RdBu_r"](norm(values)))


def test_heights_lists_and_overlays_are_centred_too(tmp_path):
    data, look = table().assign(z=SKEWED, v=SKEWED), {"cmap": ["blue", "white", "red"]}
    expected = mpl.colormaps["bwr"](CenteredNorm(0, 4)(SKEWED))
    assert_painted(motes.scatter(data, color="height", **look), expected)
    parts = (
        motes.scatter(part, color="v", aspect="equal", **look) for part in (data[:40], data[40:])
    )
    assert_painted(both := motes.overlay(*parts), expected)
    assert texts_of(both, tmp_path).count("v") == 1


def test_a_maps_under_over_and_bad_colours_are_on_points_and_bars(tmp_path):
    cmap = mpl.colormaps["gray"].with_extremes(under="blue", over="red", bad="lime")
    values, look = np.array([-1, 0, 0.5, 1, 2, np.nan]), {"cmap": cmap, "vmin": 0, "vmax": 1}
    figure = motes.scatter(blob(6), color=values, **look)
    assert_painted(figure, cmap(values))
    for asked in ("lightgray", "gold"):
        drawn = motes.scatter(blob(6), color=values, na_color=asked, **look)
        assert drawn.scene.spheres.colors[-1] == pytest.approx(to_rgba(asked)[:3])
    page = saved(motes.scatter(blob(6), color=values, opacity=0, **look), tmp_path, 600, 450)
    for color in 255 * np.eye(3):
        assert (page[..., :3] == color).all(axis=2).any()
    bar = figure.to_matplotlib(Figure().add_subplot(), 40, 30, samples=1).figure.axes[-1]
    assert np.array_equal(bar.collections[-1].cmap([-1.0, 2.0]), cmap([-1.0, 2.0]))


def test_no_value_of_the_data_is_off_a_map_that_was_fitted_to_it():
    cmap = mpl.colormaps["gray"].with_extremes(under="blue", over="red")
    for values in np.random.default_rng(0).lognormal(size=(10, 5)).astype(np.float32):
        for options in ({}, {"vcenter": 1.1}, {"vcenter": 1.1, "norm": "log"}):
            colors = colors_of(motes.scatter(blob(5), color=values, cmap=cmap, **options))
            assert not np.ptp(colors, axis=1).any()


RGBA = to_rgba_array(["#ff000000", "#00ff0033", "#0000ffff"])
HEX = ["#ff000000", "#0f03", "#0000ff"]


@pytest.mark.parametrize(
    "look",
    [
        {"color": RGBA},
        {"color": np.uint8(RGBA * 255)},
        {"color": RGBA * (255, 255, 255, 1)},
        {"color": HEX},
        {"color": list("abc"), "palette": HEX},
        {"color": list("abc"), "palette": dict(zip("abc", RGBA, strict=True))},
        {"color": [0, 0.5, 1], "cmap": mpl.colors.ListedColormap(RGBA)},
    ],
)
def test_alpha_is_opacity(look):
    for opacity in (1, 0.5):
        figure = motes.scatter(blob(3), opacity=opacity, **look)
        assert figure.scene.spheres.opacity == pytest.approx(opacity * RGBA[1:, 3])
        assert_painted(figure, RGBA[1:])


def test_alpha_of_one_colour_of_cut_rows_and_in_partitions():
    for color in ((1, 0, 0, 0.2), "#ff000033"):
        figure = motes.overlay(motes.scatter(blob(3), color=color), motes.lines(blob(2)))
        assert figure.scene.spheres.opacity == pytest.approx([0.2] * 3)
    cut = motes.scatter(blob(3), color=RGBA, where=np.array([False, True, True]))
    assert cut.scene.spheres.opacity == pytest.approx([0.2, 1])
    with pytest.raises(motes.MotesError, match="alpha below 1"):
        motes.scatter(partitioned(table(v=HEX)), color="v")


@pytest.mark.parametrize("palette", [None, "tab10", "Set2", "viridis", "flag", ["red", "blue"]])
@pytest.mark.parametrize("count", [15, 300, 2000])
def test_no_two_categories_share_a_colour(palette, count):
    colors = colors_of(quietly(labelled, [f"k{n}" for n in range(count)], palette=palette))
    assert count_of(colors) == count
    if palette == "tab10":
        assert np.allclose(colors[:10] / 255, mpl.colormaps["tab10"].colors)


def test_only_the_caller_can_name_one_colour_for_two():
    for palette in (["red", "red", "blue"], {"a": "red", "b": "red"}):
        assert count_of(colors_of(labelled("abc", palette=palette))) == 2
    cells = anndata.AnnData(obs=pd.DataFrame({"kind": pd.Categorical(list("abcd"))}, list("0123")))
    cells.obsm["X_pca"], cells.uns["kind_colors"] = blob(4), ["#808080"] * 3 + ["#ff0000"]
    figure = motes.scatter(cells, basis="pca", color="kind", palette={"c": "red"})
    colors = color_by_label(figure, "abcd")
    assert len(set(colors.values())) == 4
    assert (colors["a"], colors["c"]) == ((128, 128, 128), (255, 0, 0))


@pytest.mark.parametrize(("count", "least"), [(4, 35), (10, 24), (20, 16)])
def test_all_pairs_of_the_default_palette_are_apart(count, least):
    to_xyz = [[0.4339, 0.3762, 0.1899], [0.2126, 0.7152, 0.0722], [0.0177, 0.1095, 0.8728]]
    linear = to_linear(labelled(range(count)).scene.spheres.colors)
    x, y, z = np.cbrt(linear @ np.transpose(to_xyz)).T

    def cie94(one, other):
        first, second = np.hypot(*one[1:]), np.hypot(*other[1:])
        mean, hue = np.sqrt(first * second), ((one - other)[1:] ** 2).sum() - (first - second) ** 2
        chroma = (first - second) / (1 + 0.045 * mean)
        return np.sqrt((one[0] - other[0]) ** 2 + chroma**2 + hue / (1 + 0.015 * mean) ** 2)

    pairs = combinations(np.c_[116 * y, 500 * (x - y), 200 * (y - z)], 2)
    assert min(cie94(*pair) for pair in pairs) > least


@pytest.mark.parametrize("values", [[0, 0.9], [0, 0, 4.0], [-2, 3.0], [0] * 30 + [200], ["a", "b"]])
def test_three_genes_or_measurements_are_pointed_to_panels(values):
    data = table(CD4=values, LYZ=values, MS4A1=values)
    if values[1] == 0.9:  # they would pass for colours, were they not genes
        data = anndata.AnnData(data.iloc[:, 3:].rename(index=str), obsm={"X_pca": blob()})
    for color in (["CD4", "LYZ", "MS4A1"], "CD4,LYZ,MS4A1"):
        with pytest.raises(motes.MotesError, match=r"panels=\['CD4', 'LYZ', 'MS4A1'\]"):
            motes.scatter(data, color=color)


@pytest.mark.parametrize("names", ["R G B", "red green blue", "color_r color_g color_b"])
def test_dark_channels_are_colours_if_they_are_named_so(names):
    data = table(**dict(zip(names.split(), ([3], [9], [20]), strict=True)))
    assert (colors_of(motes.scatter(data, color=names.split())) == (3, 9, 20)).all()


def gene_in(points, expressed):
    cells = anndata.AnnData(1.0 * expressed[:, None], obsm={"X_umap": points})
    cells.var_names = ["gene"]
    return motes.scatter(cells, basis="umap", color="gene")


@pytest.mark.parametrize("shape", [(300, 3), (700, 2), (30_000, 2), "sheet"])
def test_a_gene_takes_its_share_of_the_pixels_where_nothing_is_buried(shape):
    random = np.random.default_rng(0)
    points = blob(30_000) * (1, 1, 0.001) if shape == "sheet" else random.normal(size=shape)
    figure = gene_in(points, expressed := random.random(len(points)) < 0.23)
    index = figure.render(400, 300, samples=1).index
    assert np.ptp(figure.scene.spheres.radii) == 0
    assert expressed[index[index >= 0]].mean() == pytest.approx(expressed.mean(), abs=0.04)


def test_zeros_shrink_until_a_buried_group_shows():
    points = np.random.default_rng(0).normal(size=(60_000, 3))
    core = np.linalg.norm(points, axis=1) < 0.5
    figure = gene_in(points, core)
    spheres = figure.scene.spheres
    alone = motes.Scene(motes.Spheres(spheres.centers[core], spheres.radii[core]), figure.camera)
    index = figure.render(400, 300, samples=1).index[motes.render(alone, 400, 300).index >= 0]
    assert 0.15 < core[index[index >= 0]].mean() < 0.5
