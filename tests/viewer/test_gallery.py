"""Every figure of the gallery opens, and at rest shows what its still does."""

import os
import runpy
import warnings
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from viewer.browsing import SLOW_CLOCK, Tab
from viewer.jupyter import run_cell

from motes.figure.figure import figure_of, plot_of
from motes.images import on_white
from motes.plot.names import has_names
from motes.plot.plot import Plot
from motes.scene.settings import RenderOptions

SCRIPT = Path(__file__).parents[2] / "examples" / "gallery.py"
GALLERY = runpy.run_path(str(SCRIPT))
DATA = [Path(each) for each in filter(None, [os.environ.get("MOTES_TEST_DATA")])]
DATA += [folder.with_name(name) for folder in DATA for name in ("more-data", "field-data")]
OWN = {make.__name__: make for make in GALLERY["OWN"]}
PUBLIC = {make.__name__: (make, file) for make, file in GALLERY["PUBLIC"].items()}
# A browser with no graphics card leaves more than this to Python, or to a file's still.
MOST_LIVE = 100_000


def made(name):
    make, arguments = OWN.get(name), []
    if name in PUBLIC:
        if not DATA:
            pytest.skip("set MOTES_TEST_DATA to the folder of real files")
        make, file = PUBLIC[name]
        arguments = [folder / file for folder in DATA if (folder / file).exists()]
        assert len(arguments) == 1, f"{file} should be in one of {DATA}"
    with warnings.catch_warnings(action="ignore"):
        return make(*arguments)


def pictures(tab, figure):
    """Each panel as the viewer has it at rest, and as it goes onto a page."""
    for number, (plot, panel) in enumerate(plot_of(figure).pictures):
        shown = tab.panel(number)
        frame = plot.render(panel, shown.size, RenderOptions(), transparent=plot.page.axes)
        yield shown.picture(), np.asarray(on_white(frame.rgba)).astype(int)


def assert_traced(tab, figure):
    """Over axes a picture is partly clear, and a canvas rounds such pixels."""
    for shown, still in pictures(tab, figure):
        assert np.ptp(still) > 50
        assert np.abs(shown - still).max() <= any(n.page.axes for n in plot_of(figure).parts)
    assert_annotated(tab, figure)


def assert_annotated(tab, figure):
    plot, words = plot_of(figure), {text for text, _ in tab.words()}
    page = plot.page
    has_words = page.axes or page.scale_bar or page.tripod or page.legend == "on data"
    assert bool(words) == bool(has_words or has_names(plot.panels[0]))
    captions = sum(bool(panel.title) for _, panel in plot.pictures)
    assert tab.root.locator(".motes-caption").count() == captions


@pytest.mark.parametrize("name", [*OWN, *PUBLIC])
@pytest.mark.filterwarnings("ignore:.*in no molecule")
def test_the_served_page_and_the_file(view, name):
    figure = made(name)
    plot = plot_of(figure)
    size = (200, 150) if plot.page.axes or len(plot.pictures) > 1 else (120, 110)
    # Or each picture would have a few pixels, or its marks be thinner than one.
    if len(plot.panels) > 4 or plot.neighbours or name in ("errors", "genes", "trails"):
        size = 400, 300
    assert_traced(view(figure, size=size), figure)

    # A file has no tracer, so its shadows are others. test_against_opengl.py has those.
    unshadowed = (part.with_view(replace(part.view, shadows_on=False)) for part in plot.parts)
    figure = figure_of(Plot.of_parts([*unshadowed]))
    # Thin shapes need all four samples. A lens or opacity would take 48, and needs few of them.
    is_noisy = plot.view.camera.aperture or not all(p.shapes.opaque for _, p in plot.pictures)
    tab = view(figure, "file", "" if is_noisy else SLOW_CLOCK, size=size, wait=False)
    if plot.count > MOST_LIVE or name == "mesh":  # whose vertices count, and its faces too
        tab.reach("still")
        return
    for shown, still in pictures(tab, figure):
        assert np.abs(shown - still).mean() < 0.4 * np.abs(still - still[0, 0]).mean()
    assert_annotated(tab, figure)


def test_the_notebook(lab, page):
    """It is sent the same bytes as the served page, so the figures with most kinds of them do."""
    names = ["sweep", "octahedra", "page"]
    start = f"""import runpy, motes.export.outputs
motes.export.outputs.NOTEBOOK_SIZE = 64, 48
makers = map(runpy.run_path({str(SCRIPT)!r}).get, {names})"""
    lab([start, "next(makers)().show()"])
    page.add_style_tag(content=".motes-embedded { height: 220px !important; width: 528px }")
    page.add_style_tag(content=".jp-Cell-inputWrapper, .jp-RenderedText { display: none }")
    run_cell(page, 0)
    for name in names:
        run_cell(page, 1)
        tab = Tab(page, traced=True)
        tab.settle()
        assert_traced(tab, made(name))
    page.goto("about:blank")
