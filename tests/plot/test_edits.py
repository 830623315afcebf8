"""`Figure.edit` changes what is drawn, and fits nothing again."""

import numpy as np
import pandas as pd
import pytest

import motes
from motes.cli import main
from motes.figure.figure import plot_of


def figure(**options):
    points = np.random.default_rng(0).random((60, 3))
    data = pd.DataFrame(points, columns=list("xyz")).assign(kind=list("abc") * 20, day=[1, 2] * 30)
    data.loc[data["kind"] == "c", "z"] += 3
    return data, motes.scatter(data, **{"color": "kind", "axes": True} | options)


def test_hiding_and_cutting_leave_the_view_the_sizes_and_the_colours():
    data, fig = figure()
    before, box = fig.scene, plot_of(fig).view.framing.box
    assert fig.edit(hide="c", xlim=(0.2, None), step={"day": 2}) is fig
    rows, after = data.query("kind != 'c' and x >= 0.2 and day == 2").index, fig.scene
    assert after.spheres.rows.tolist() == rows.tolist()
    assert (after.camera, after.floor) == (before.camera, before.floor)
    np.testing.assert_array_equal(plot_of(fig).view.framing.box, box)
    np.testing.assert_array_equal(after.spheres.colors, before.spheres.colors[rows])
    np.testing.assert_array_equal(after.spheres.radii, before.spheres.radii[rows])


def test_an_edit_takes_the_place_of_the_last_of_its_kind():
    _, fig = figure()
    before = fig.scene.spheres
    fig.edit(size=4, hide=["a"], zlim=(0, 1)).edit(size=2).edit(hide=[], zlim=(None, None))
    np.testing.assert_allclose(fig.scene.spheres.radii, 2 * before.radii)


def test_another_colour_owes_nothing_to_the_first():
    fig = figure(color="z", cmap="Reds", vmin=2)[1].edit(color="x")
    np.testing.assert_array_equal(
        fig.scene.spheres.colors, figure(color="x")[1].scene.spheres.colors
    )


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        ({"hide": "d"}, "no category 'd'"),
        ({"hide": {"day": [1]}}, "categories of 'day'"),
        ({"color": "knid"}, "kind"),
        ({"xlim": (1, 0)}, "low end first"),
        ({"xlim": ("a", 1)}, "two numbers"),
        ({"size": 0}, "size"),
        ({"frame": 1}, "trajectory"),
        ({"step": {"day": 3}}, "no category '3'"),
        ({"step": 1}, "a column and its value"),
    ],
)
def test_a_bad_edit_is_refused_and_changes_nothing(edit, message):
    _, fig = figure()
    with pytest.raises(motes.MotesError, match=message):
        fig.edit(**{"finish": "glossy"} | edit)
    assert fig.scene == figure()[1].scene


@pytest.mark.parametrize(("word", "message"), [("hid=['a']", "'hide'"), ("hide", "write pairs")])
def test_a_bad_flag_is_refused_before_the_file_is_read(word, message, tmp_path, capsys):
    assert main(["render", "absent.csv", "-o", str(tmp_path / "a.png"), "--edit", word]) != 0
    assert message in capsys.readouterr().err
