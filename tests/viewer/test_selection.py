"""The lasso and the box, and the rows that they select."""

import csv

import anndata
import numpy as np
import pandas as pd
import pytest
from matplotlib.path import Path
from viewer import clusters
from viewer.browsing import pixels, targets, until

import motes

# It crosses itself, and has a notch.
OUTLINE = [(20, 60), (180, 20), (185, 130), (150, 70), (100, 150), (30, 110), (60, 40)]


def rows_within(fig, data, corners, size):
    rows = np.flatnonzero(data["x"].notna())
    spots = fig.camera.project(data[list("xyz")].iloc[rows], *size)
    return rows[Path(corners).contains_points(spots)].tolist()


@pytest.mark.parametrize("each", [150, 2000], ids=["listed", "as bits"])
def test_a_lasso_selects_the_rows_that_matplotlib_finds_in_it(view, each):
    data = clusters.table(each)
    data.loc[5:300:7, "x"] = np.nan
    with pytest.warns(motes.MotesWarning):
        fig = clusters.figure(data, shadows="off", radius=0.05)
    tab = view(fig)
    tab.press("Lasso")
    tab.outline(OUTLINE)
    expected = rows_within(fig, data, OUTLINE, tab.size)
    assert each < len(expected) < 3.8 * each
    assert until(lambda: fig.selection) == expected
    assert fig.camera == clusters.CAMERA
    tab.page.reload()
    tab.root.get_by_text(f"{len(expected):,} selected").wait_for()


def test_a_box_adds_with_shift_and_passes_hidden_points_by(view):
    fig, names = clusters.figure(shadows="off"), clusters.table()["name"]
    tab = view(fig)
    tab.toggle("behind")
    tab.stage.press("b")
    tab.outline([(2, 2), (100, 158)])
    assert set(names[until(lambda: fig.selection)]) == {"left"}
    tab.outline([(198, 2), (100, 158)], shift=True)
    until(lambda: fig.selection == np.flatnonzero(names != "behind").tolist())
    tab.press("Clear")
    until(lambda: fig.selection == [])


def test_more_points_than_one_message_holds(view):
    points = np.random.default_rng(0).uniform(-1, 1, (2**20 + 999, 3)).astype(np.float32)
    fig = motes.scatter(points, color="red", shadows="off", radius=0.002)
    tab = view(fig, size=(40, 32))
    tab.stage.press("a")
    until(lambda: len(fig.selection) == len(points))
    assert fig.selection[-1] == len(points) - 1


TEXTS = ["=1+1", "+SUM(A1)", "-2", "@a", 'say "a, b"\nc', "Zürich", "x" * 300, None]


@pytest.mark.parametrize("host", ["file", "server"])
def test_the_rows_are_saved_as_csv_and_text_stays_text(view, host):
    data = clusters.table(6).assign(**{"=note": TEXTS * 3, "tenth": np.arange(24) / -10})
    data.loc[0, "x"] = np.nan
    with pytest.warns(motes.MotesWarning):
        fig = clusters.figure(data, shadows="off", hover=["=note", "tenth"])
    tab = view(fig, host)
    tab.stage.press("a")
    with tab.page.expect_download() as download:
        tab.press("CSV")
    saved, expected = pd.read_csv(download.value.path()), data.iloc[1:]
    assert saved["row"].tolist() == expected.index.tolist()
    assert saved["name"].tolist() == expected["name"].tolist()
    assert saved["tenth"].tolist() == expected["tenth"].tolist()
    np.testing.assert_allclose(saved[list("xyz")], expected[list("xyz")], atol=1e-5)
    with download.value.path().open(encoding="utf-8-sig", newline="") as file:
        notes = [row["'=note"] for row in csv.DictReader(file)]
    assert notes[7:15] == [*(f"'{text}" for text in TEXTS[:4]), *TEXTS[4:7], ""]


def test_a_selection_holds_only_what_is_shown_and_outlasts_a_double_click(view):
    data, fig = clusters.table(), clusters.figure(shadows="off")
    tab = view(fig)
    tab.page.keyboard.press("a")
    until(lambda: len(fig.selection) == 600)
    tab.toggle("left")
    tab.slider("z to").fill("100")
    cut = float(tab.slider("z to").get_attribute("aria-valuetext"))
    expected = data.query(f"name != 'left' and z <= {cut}").index.tolist()
    tab.root.get_by_text(f"{len(expected)} selected").wait_for()
    tab.toggle("left")
    tab.slider("z to").fill("200")
    tab.settle()
    assert fig.selection == expected

    x, y, row = targets(fig.render(*tab.size, samples=1).index)[0].tolist()
    tab.page.mouse.dblclick(*tab.on_page(x, y))
    tab.settle()
    assert fig.camera.look_at == pytest.approx(data.loc[row, list("xyz")].tolist(), abs=1e-5)
    assert fig.selection == expected


def test_shift_adds_across_facets_and_the_csv_has_every_column(view):
    data = clusters.table(10).assign(**{f"c{n}": np.arange(40) / 7 + n for n in range(15)})
    data = data.assign(row=np.arange(40)[::-1], big=2**60 + np.arange(40))
    data = data.set_axis(pd.Index([f"cell {n}" for n in range(40)], name="cell"))
    fig = clusters.figure(data, facet="name", order=list(clusters.MIDDLES), shadows="off")
    tab = view(fig, size=(320, 260))
    tab.page.keyboard.press("b")
    for panel in map(tab.panel, (0, 3)):
        panel.outline([(1, 1), np.subtract(panel.size, 1).tolist()], shift=True)
    expected = np.flatnonzero(data["name"].isin(["above", "right"]))
    until(lambda: fig.selection == expected.tolist())
    saved = pd.read_csv(tab.download("CSV").path(), float_precision="round_trip")
    assert saved.pop("row_number").tolist() == expected.tolist()
    pd.testing.assert_frame_equal(saved, data.iloc[expected].reset_index(), check_exact=True)

    tab.servers.close()
    tab.root.get_by_text("Python has stopped").wait_for()
    saved = pd.read_csv(tab.download("CSV").path()).sort_values("row")
    assert tab.notice().endswith("row numbers, name, x, y, z.")
    assert saved["name"].tolist() == data["name"].iloc[expected].tolist()
    np.testing.assert_allclose(saved[list("xyz")], data[list("xyz")].iloc[expected], atol=1e-4)


def test_the_csv_has_the_genes_of_every_panel(view):
    data, genes = clusters.table(5), ["CD3", "CD4"]
    cells = anndata.AnnData(np.arange(40.0).reshape(20, 2), var=pd.DataFrame(index=genes))
    cells.obsm["X_umap"] = data[list("xyz")].to_numpy()
    tab = view(motes.scatter(cells, basis="umap", panels=genes, shadows="off"), size=(320, 160))
    tab.page.keyboard.press("a")
    np.testing.assert_array_equal(pd.read_csv(tab.download("CSV").path())[genes], cells.X)


def test_what_a_lasso_goes_round_stays_lit_and_the_axes_do_not_fade(view):
    tab = view(clusters.figure(axes=True, camera=None), "file", size=(420, 300))
    before, width = pixels(tab.stage.screenshot()), tab.size[0]
    tab.point(width * 0.75, 130)
    tab.page.keyboard.press("b")
    tab.outline([(width * 0.5, 1), (1, tab.size[1] - 1)])
    tab.settle()
    after, empty = pixels(tab.stage.screenshot()), tab.canvas("live").min(axis=2) == 255
    left, right = np.s_[:, : int(width * 0.45)], np.s_[:, int(width * 0.55) :]
    assert after[left][~empty[left]].mean() == pytest.approx(
        before[left][~empty[left]].mean(), abs=12
    )
    assert (255 - after)[right][~empty[right]].mean() < 0.4 * (255 - before)[right][
        ~empty[right]
    ].mean()
    assert (255 - after)[empty].sum() > 0.85 * (255 - before)[empty].sum() > 0
