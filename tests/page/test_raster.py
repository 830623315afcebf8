"""A raster page, against the same inks drawn as matplotlib's own artists."""

import subprocess
import sys

import numpy as np
import pytest
from plotted import drawn_by_matplotlib, layout_of, table

import motes
from motes.page.sheet import Sheet
from motes.page.size import PageSize


@pytest.mark.parametrize(
    "options",
    [
        {
            "color": "value",
            "vmax": 200,
            "axes": True,
            "title": r"$\alpha^2$ at $5",
            "size": "value",
        },
        {"color": "value", "legend": "bottom", "scalebar": True, "axes": "corner"},
        {"color": "kind", "facet": "kind", "palette": ["white", "teal"]},
    ],
)
def test_a_raster_page_is_what_matplotlibs_artists_draw(options):
    figure = motes.scatter(table(kind=["p", "$q"], value=np.arange(300.0)), **options)
    canvas, layout = drawn_by_matplotlib(figure, 640, 480), layout_of(figure, 640, 480)
    canvas.draw()
    theirs = np.asarray(canvas.buffer_rgba())[..., :3].astype(int)
    groups = *layout.under.groups, *layout.over().groups
    ours = Sheet(PageSize.checked(640, 480), groups, (1, 1, 1)).pixels[..., :3]
    assert abs(ours - theirs).sum() < 0.1 * (255 - theirs).sum()


def test_a_png_needs_no_matplotlib_figure(tmp_path):
    script = (
        "import sys, motes\n"
        "figure = motes.scatter([[0, 0, 0], [1, 2, 3]], color=[0.5, 1], axes=True)\n"
        "figure.save(sys.argv[1], 200, 150)\n"
        "assert not {'matplotlib.figure', 'matplotlib.axes'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script, tmp_path / "a.png"], check=True)
    assert (tmp_path / "a.png").stat().st_size > 1000
