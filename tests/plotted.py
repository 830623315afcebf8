"""Clouds to plot, and ways to read a figure back."""

import warnings
import xml.etree.ElementTree as ET

import numpy as np
import pandas as pd
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.transforms import Affine2D
from PIL import Image

from motes import MotesWarning
from motes.export.request import ExportRequest
from motes.export.save_options import SaveOptions
from motes.figure.figure import plot_of
from motes.movie.timeline import Timeline
from motes.page.canvas import AxesCanvas
from motes.page.ink import TextLine, draw_groups
from motes.page.page_layout import Footage, PageLayout
from motes.page.size import PageSize

SVG = "{http://www.w3.org/2000/svg}"


def blob(count=300, seed=0):
    return np.random.default_rng(seed).uniform(-1, 1, (count, 3))


def table(count=300, **columns):
    """A cloud whose extra columns repeat the values given."""
    frame = pd.DataFrame(blob(count), columns=list("xyz"))
    for name, values in columns.items():
        frame[name] = pd.Series(values).iloc[np.arange(count) % len(values)].array
    return frame


def colors_of(figure):
    """Each sphere's colour, in 8 bits."""
    return np.round(figure.scene.spheres.colors * 255).astype(int)


def color_by_label(figure, labels):
    return {label: tuple(rgb) for label, rgb in zip(labels, colors_of(figure), strict=True)}


def saved(figure, folder, width=320, height=240, samples=1):
    figure.save(folder / "figure.png", width, height, samples=samples)
    return np.asarray(Image.open(folder / "figure.png"))


def svg_of(figure, folder, width=160, height=120):
    figure.save(folder / "figure.svg", width, height, samples=1)
    return ET.parse(folder / "figure.svg").getroot()


def texts_of(figure, folder):
    return [element.text for element in svg_of(figure, folder).iter(f"{SVG}text")]


def layout_of(figure, width, height):
    return PageLayout.lay_out(plot_of(figure), PageSize.checked(width, height))


def drawn_by_matplotlib(figure, *size, **paper):
    """The page's words and lines on a canvas, on which matplotlib itself can measure them."""
    size = PageSize.checked(*size, **paper)
    layout = PageLayout.lay_out(plot_of(figure), size)
    canvas = FigureCanvasAgg(Figure(size.inches, size.resolution))
    ax = canvas.figure.add_axes((0, 0, 1, 1))
    groups = *layout.under.groups, *layout.over().groups
    draw_groups(AxesCanvas.on(ax, size.units, size.points_per_unit), groups)
    return canvas


def word_boxes(figure, *size, **paper):
    """Each line of text with its box, in pixels from the top left."""
    canvas = drawn_by_matplotlib(figure, *size, **paper)
    flip = Affine2D().scale(1, -1).translate(0, canvas.figure.bbox.height)
    return [
        (text.get_text(), text.get_window_extent(canvas.get_renderer()).transformed(flip))
        for text in canvas.figure.axes[0].texts
    ]


def seen_at(figure, row, width=320, height=240):
    """The middle of the pixels that show a row."""
    down, across = np.nonzero(figure.render(width, height, samples=1).index == row)
    return across.mean() + 0.5, down.mean() + 0.5


def rows_of(figure):
    """The rows that are drawn."""
    spheres = figure.scene.spheres
    return list(range(len(spheres))) if spheres.rows is None else spheres.rows.tolist()


def panel_scenes(figure):
    plot = plot_of(figure)
    return [plot.scene(panel.shapes) for panel in plot.panels]


def quietly(make, *args, **kwargs):
    with warnings.catch_warnings(action="ignore", category=MotesWarning):
        return make(*args, **kwargs)


def movie_words(figure, **movie):
    """Each frame's plot, and the lines of text over its picture, on a page of 576 x 432."""
    plot = plot_of(figure)
    request = ExportRequest.checked("%d.png", [], SaveOptions(576, 432, **movie))
    timeline = Timeline.of(plot, request.movie)
    footage = Footage(timeline.previews(), timeline.flies)
    layout = PageLayout.lay_out(timeline.plot, request.size, footage)

    def words(plot):
        groups = layout.seeing(plot).over().groups
        return [ink for group in groups for ink in group.inks if isinstance(ink, TextLine)]

    return [(plot, words(plot)) for plot in timeline]
