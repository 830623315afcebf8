"""Slips that a newcomer makes at the public calls."""

import numpy as np
import pytest
from scenes import showcase

import motes

POINTS = np.random.default_rng(0).random((30, 3))
MISTAKES = {
    "path of a file": [
        lambda: motes.read(None),
        lambda: motes.load_scene(None),
        lambda: motes.save_scene(showcase(), None),
        lambda: motes.reference.render(showcase(), 2, 2).save(None),
        lambda: motes.Figure(showcase()).save(None),
    ],
    "null character": [
        lambda: motes.read("a\0.csv"),
        lambda: motes.Figure(showcase()).save("\0.png"),
    ],
    "rows must be": [lambda: motes.Spheres(POINTS[:2], 1, rows=[[1, 2], [3]])],
    "from_points": [lambda: motes.DensityGrid(POINTS), lambda: motes.DensityGrid(POINTS, 0.1)],
    "opaque": [lambda: motes.scatter(POINTS, background="#ffffff00")],
    "client must be": [
        lambda: motes.scatter(POINTS, client="local"),
        lambda: motes.scatter(POINTS).save("a.png", client="local"),
    ],
}


@pytest.mark.parametrize("message", MISTAKES)
def test_a_mistake_is_named(message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for mistake in MISTAKES[message]:
        with pytest.raises(motes.MotesError, match=message):
            mistake()


def test_a_small_transposed_array_is_mentioned():
    with pytest.warns(motes.MotesWarning, match="transpose"):
        motes.scatter(POINTS.T)
