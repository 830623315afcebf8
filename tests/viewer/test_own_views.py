"""A page whose figures each have a view of their own."""

import numpy as np
import pandas as pd
from filmed import difference
from plotted import blob, saved
from viewer.browsing import pixels, until

import motes
from motes.figure.figure import plot_of
from motes.images import on_white
from motes.scene.settings import RenderOptions

SIZE = 360, 300
QUICK = {"shadows": "off", "floor": False}


def figures(folder):
    table = pd.DataFrame(blob(60), columns=[*"xyz"]).assign(side=["west", "east"] * 30)
    table.to_csv(file := folder / "a.csv", index=False)
    return [
        motes.scatter(file, color="red", title="Red", **QUICK),
        motes.scatter(file, color="z", axes=True, **QUICK),
        motes.scatter(file, color="side", facet="side", elev=80, **QUICK),
    ]


def page_of(parts):
    return motes.grid(parts, 2, share_view=False, letters=True, row_titles=["Upper", "Lower"])


def assert_shown(tab, page, allowed):
    for number, (part, panel) in enumerate(plot_of(page).pictures):
        shown = tab.panel(number)
        frame = part.render(panel, shown.size, RenderOptions(), transparent=part.page.axes)
        assert np.abs(shown.picture() - on_white(frame.rgba)).mean() < allowed


def test_each_figure_is_posed_by_itself_and_every_output_is_the_screen(view, tmp_path):
    page = page_of(figures(tmp_path))
    before, tab = plot_of(page).parts, view(page, size=SIZE)
    words = tab.root.locator(".motes-letter, .motes-row-title").all_text_contents()
    assert words == ["Upper", "a", "b", "Lower", "c", "d"]
    assert tab.root.locator(".motes-part:visible").all_text_contents() == ["b", "c east"]
    tab.panel(3).drag(30, -20)
    tab.root.get_by_label("Point size").fill("1")
    tab.settle()
    parts = zip(before, plot_of(page).parts, strict=True)
    changes = [(old.view.camera != new.view.camera, new.layers[0].look.size) for old, new in parts]
    assert changes == [(False, 1), (False, 1), (True, 2)]
    assert_shown(tab, page, 0.1)

    png = pixels(tab.download("PNG").path().read_bytes())
    bare = ".motes-hud, .motes-notices, ::after { display: none } * { outline: 0 !important }"
    seen = pixels(tab.root.locator(".motes-grid").screenshot(style=bare))
    assert np.abs(png[:, : SIZE[0]] - seen).mean() < 0.2 * np.abs(255 - seen).mean()
    assert png[:, :20].min() < 100, "The rows have their titles."

    tab.panel(1).stage.press("a")
    until(lambda: len(page.selection) == 60)
    tab.root.get_by_label("Dark").check()
    exec(tab.copied("Python"), names := {})
    assert len({part.view.background for part in plot_of(page).parts}) == 1
    pages = [saved(each, tmp_path, 400, 300) for each in (page, names["fig"])]
    assert pages[0][0, 0, :3].max() < 50 and difference(*pages) < 0.01


def test_a_file_shows_every_figure_and_copies_every_view(view, tmp_path):
    tab = view(page_of(figures(tmp_path)), "file", size=SIZE)
    tab.drag(30, 0)
    tab.panel(2).stage.press("+")
    tab.toggle("west")
    exec(tab.copied("Python"), {"motes": motes, "figures": (parts := figures(tmp_path))})
    assert_shown(tab, page_of(parts), 1.5)
