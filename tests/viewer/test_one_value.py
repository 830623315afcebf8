"""A figure is one value: whatever changes it reaches stills, movies and viewers alike."""

import numpy as np
import pandas as pd
import pytest
from filmed import filmed, xyz
from plotted import blob, table
from viewer.talking import move

import motes

LAMP = motes.Light(position=(0, -3, 2), size=0.1)


def in_steps(kind, tmp_path, **options):
    """A figure of two steps with carbon and oxygen in each, and the arguments that play it."""
    atoms = [("CO"[n % 2], *place) for n, place in enumerate(6 * blob(40))]
    if kind == "trajectory":
        (tmp_path / "a.xyz").write_text(xyz(atoms, atoms))
        return motes.scatter(tmp_path / "a.xyz", legend=False, **options), {"motion": kind}
    step = pd.DataFrame(atoms, columns=["element", *"xyz"])
    data = pd.concat([step.assign(t=0), step.assign(t=1)])
    return motes.scatter(data, color="element", legend=False, **options), {"time": "t"}


@pytest.mark.parametrize("kind", ["time", "trajectory"])
def test_size_finish_and_hidden_groups_reach_a_movie(kind, traced, tmp_path):
    figure, playing = in_steps(kind, tmp_path, radius=0.5)
    move(figure, size=2, finish="metallic", hidden=[0])
    filmed(figure, tmp_path, **playing)
    oxygen = figure.scene.spheres
    assert len(traced) == 2
    for state in traced:
        spheres = state.shapes[0].spheres
        np.testing.assert_array_equal(spheres.centers, 6 * blob(40)[1::2])
        assert set(spheres.radii) == {1}
        assert set(spheres.materials) == set(oxygen.materials) == {motes.scene.FINISHES["metallic"]}


@pytest.mark.parametrize("kind", ["time", "trajectory"])
def test_colouring_by_another_column_reaches_a_movie(kind, traced, tmp_path):
    figure, playing = in_steps(kind, tmp_path)
    move(figure, color="z")
    filmed(figure, tmp_path, **playing)
    np.testing.assert_array_equal(
        traced[1].shapes[0].spheres.colors, figure.scene.spheres.colors[:40]
    )


@pytest.mark.parametrize("when", ["before", "after"])
def test_a_light_that_was_set_is_the_studios(when):
    figure = motes.scatter(blob())
    if when == "after":
        move(figure)
    figure.light = LAMP
    scene = move(figure, light=None)
    assert figure.light == LAMP
    assert (scene["lighting"]["lights"][0]["position"], scene["lighting"]["key"]) == (
        [0, -3, 2],
        None,
    )


@pytest.mark.parametrize("wrap", [np.array, list, pd.Series])
def test_changing_what_was_passed_changes_no_movie(wrap, tmp_path):
    data, color, size = table(60, t=[0, 1]), wrap(np.linspace(0, 1, 60)), wrap(np.arange(60.0))
    figure = motes.scatter(data, color=color, size=size, legend=False)
    before = filmed(figure, tmp_path / "a", time="t")
    color[:30], size[:30] = [1.0] * 30, [0.0] * 30
    data.loc[:30, ["x", "t"]] = 0
    np.testing.assert_array_equal(filmed(figure, tmp_path / "b", time="t"), before)


def test_a_gl_movie_keeps_its_shadows_where_nothing_moves(tmp_path):
    """A far point in one step would move the cells of a grid that was laid out for that step."""
    still = table(400, t=[0])
    data = pd.concat([still, still.assign(t=1), still.head(1).assign(t=1, z=1.6)])
    camera = motes.Camera((0, -3, -0.2), (0, 0, -0.6), fov=12)
    look = {"color": "red", "radius": 0.05, "light": (0, -1, 0), "legend": False}
    figure = motes.scatter(data, camera=camera, **look)
    first, second = filmed(figure, tmp_path, time="t", backend="gl").astype(int)
    assert np.abs(first - second).max() <= 1
