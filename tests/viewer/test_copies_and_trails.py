"""A crystal's copies and a table's trails, in a real browser."""

import re

import numpy as np
import pandas as pd
import pytest
from scenes import ROOT
from scipy.ndimage import minimum_filter
from viewer.browsing import until
from viewer.clusters import render

import motes

PEROVSKITE = ROOT / "examples" / "perovskite.xyz"
PLAIN = {"shadows": "off", "floor": False, "legend": False}


def strays(tab, fig):
    """How many pixels are inked in just one of the browser's own picture and the figure's.

    The first has one sample for each pixel, so an outline may be a pixel off.
    """
    tab.settle()
    live, still = (each.min(axis=2) for each in (tab.canvas("live"), render(fig, tab.size)))
    assert (live < 150).sum() > 100
    pairs = (live, still), (still, live)
    return sum(((one < 150) & (minimum_filter(other, 3) > 250)).sum() for one, other in pairs)


def test_a_click_on_a_copy_selects_its_row_and_rings_all_its_copies(view):
    fig = motes.scatter(PEROVSKITE, color=np.arange(5.0), **PLAIN)
    tab = view(fig)
    tab.click(*fig.project([(3.905, 0, 3.905)], *tab.size)[0])
    assert until(lambda: fig.selection) == [0]
    until(lambda: tab.root.locator(".motes-selected").count() == 8)
    tab.stage.press("a")
    tab.root.get_by_text("5 selected").wait_for()


def test_a_cut_takes_the_bonds_and_polyhedra_of_just_the_copies_that_it_hides(view):
    fig = motes.scatter(PEROVSKITE, repeat=(3, 1, 1), polyhedra="Ti", cell=False, **PLAIN)
    tab = view(fig)
    tab.root.get_by_role("slider", name=re.compile("^x.* from")).fill("60")
    until(lambda: len(fig.scene.triangles) == 16)
    assert strays(tab, fig) == 0


@pytest.mark.parametrize("host", ["server", "file"])
def test_trails_follow_the_column_that_is_played(view, host):
    rows = [(n, hour, hour, n, hour % 2) for hour in (2, 0, 3, 1) for n in range(3)]
    table = pd.DataFrame(rows, columns=["id", "hour", *"xyz"])
    fig = motes.scatter(table, trails=1, size=4, aspect="equal", color="navy", **PLAIN)
    fig.edit(step={"hour": 2})
    trails = fig.scene.segments
    assert (trails.ends[:, 0].min(), trails.starts[:, 0].max()) == (1, 2)
    assert strays(view(fig, host), fig) == 0
