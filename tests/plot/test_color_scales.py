"""Logarithms, centres, values that recede, and colours that can be told apart."""

from itertools import combinations

import anndata
import numpy as np
import pandas as pd
import pytest
from matplotlib import colormaps, colors
from plotted import blob, colors_of, quietly, table, texts_of

import motes

# Machado, Oliveira and Fernandes (2009), at full severity, in linear RGB.
DICHROMACY = {
    "protanopia": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deuteranopia": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
}
TO_WHITE_XYZ = [[0.4339, 0.3762, 0.1899], [0.2126, 0.7152, 0.0722], [0.0177, 0.1095, 0.8728]]


def cielab(linear):
    x, y, z = np.cbrt(np.clip(linear, 0, 1) @ np.transpose(TO_WHITE_XYZ)).T
    return np.column_stack([116 * y - 16, 500 * (x - y), 200 * (y - z)])


@pytest.mark.parametrize("kind", DICHROMACY)
def test_the_first_ten_colours_stay_apart_for_dichromats(kind):
    srgb = colors_of(motes.scatter(blob(10), color=list("abcdefghij"))) / 255
    linear = np.where(srgb > 0.04045, ((srgb + 0.055) / 1.055) ** 2.4, srgb / 12.92)
    seen = cielab(linear @ np.transpose(DICHROMACY[kind]))
    assert min(np.linalg.norm(a - b) for a, b in combinations(seen, 2)) > 15


@pytest.mark.parametrize(
    ("options", "norm"),
    [
        ({"norm": "log"}, colors.LogNorm(1, 1000)),
        ({"vcenter": 10, "vmin": 1, "vmax": 1000}, colors.TwoSlopeNorm(10, 1, 1000)),
        ({"vcenter": 10}, colors.CenteredNorm(10, 990)),
    ],
)
def test_norms_colour_as_matplotlibs_do(options, norm):
    values = np.geomspace(1, 1000, 300)
    figure = motes.scatter(blob(), color=values, cmap="magma", **options)
    assert np.abs(colors_of(figure) - 255 * colormaps["magma"](norm(values))[:, :3]).max() < 3


def test_values_with_no_logarithm_are_counted_and_get_the_missing_colour(tmp_path):
    with pytest.warns(motes.MotesWarning, match="150 values of v are 0 or less"):
        figure = motes.scatter(table(v=[0.0, -1, 1, 100]), color="v", norm="log", na_color="red")
    assert (colors_of(figure)[:2] == (255, 0, 0)).all()
    assert {"1", "10", "100", "\N{LESS-THAN OR EQUAL TO} 0"} <= set(texts_of(figure, tmp_path))


def test_a_list_of_colours_is_blended():
    figure = motes.scatter(blob(3), color=[0.0, 0.5, 1.0], cmap=["black", "red", "white"])
    assert np.abs(colors_of(figure) - [(0, 0, 0), (255, 0, 0), (255, 255, 255)]).max() <= 1


def share_seen(figure, rows):
    index = figure.render(400, 300, samples=1).index
    return rows[index[index >= 0]].mean()


def test_missing_values_give_way_to_the_others():
    labels = np.where(np.arange(20_000) % 15, None, "known")
    assert share_seen(motes.scatter(blob(20_000), color=labels), labels == "known") > 6 / 15


def test_on_real_genes_grey_is_no_longer_most_of_the_picture(real_data):
    data = motes.read(real_data / "genes_umap3d.parquet")
    figure = quietly(motes.scatter, data, color="cellcycle_phase")
    assert share_seen(figure, data.cellcycle_phase.isna().to_numpy()) < 0.5


@pytest.fixture
def cells():
    counts = np.where(np.arange(300)[:, None] % 3, 0, np.arange(1.0, 601).reshape(300, 2))
    genes = pd.DataFrame({"symbol": ["CD4", "LYZ"]}, index=["g1", "g2"])
    made = anndata.AnnData(counts, var=genes, obsm={"X_pca": blob()})
    made.layers["flipped"] = counts[::-1]
    return made


def test_a_genes_zeros_are_grey(cells):
    rgb = colors_of(motes.scatter(cells, basis="pca", color="g1"))
    assert np.ptp(rgb[1]) == 0 < np.ptp(rgb[0])


def test_layers_and_symbols_are_as_in_scanpy(cells):
    plain = motes.scatter(cells, basis="pca", color="g2")
    asked = motes.scatter(cells, basis="pca", color="LYZ", gene_symbols="symbol", layer="flipped")
    assert np.array_equal(colors_of(asked), colors_of(plain)[::-1])


def test_a_mistyped_palette_key_is_named_and_its_stand_in_is_unlike_the_given():
    second = colors_of(motes.scatter(table(v=["apple", "pear"]), color="v"))[1]
    palette = {"apple": tuple(second / 255), "paer": "blue"}
    with pytest.warns(motes.MotesWarning, match="no category 'paer'. Did you mean 'pear'"):
        apple, pear = colors_of(
            motes.scatter(table(v=["apple", "pear"]), color="v", palette=palette)
        )[:2]
    assert np.abs(apple - pear).max() > 60


def test_a_series_in_another_order_pairs_by_index():
    data = table(v=range(300))
    figure = motes.scatter(data, color=data.v[::-1])
    assert np.array_equal(colors_of(figure), colors_of(motes.scatter(data, color="v")))


@pytest.mark.parametrize(
    ("options", "word"),
    [
        ({"c": "v"}, "color"),
        ({"hue": "v"}, "color"),
        ({"s": 3}, "size"),
        ({"alpha": 0.5}, "opacity"),
        ({"groups": ["a"]}, "highlight"),
        ({"color": ["v", "x"]}, "panels"),
    ],
)
def test_another_librarys_word_gets_ours(options, word):
    with pytest.raises(motes.MotesError, match=word):
        motes.scatter(table(v=["a", "b"]), **options)


def test_a_label_that_stands_for_none_is_grey_and_sodium_is_not():
    def chroma(label):
        return np.ptp(colors_of(motes.scatter(table(v=[label, "b"]), color="v"))[0])

    assert chroma("NA") == chroma("Unknown") < 20 < chroma("Na")
