import numpy as np
import pandas as pd
import pytest
from filmed import SMALL, difference, drawn, filmed, xyz
from PIL import Image
from plotted import blob, panel_scenes, table

import motes
from motes.figure.figure import plot_of
from motes.viewer.slider import ColumnSlider

PLAIN = {"floor": False, "shadows": "off", "finish": "flat", "legend": False}
SIDE_ON = {"elev": 0, "azim": -90, "projection": "orthographic", **PLAIN}


def places(frames):
    """How far to the right each frame's points are."""
    return np.array([np.nonzero(mask)[1].mean() for mask in drawn(frames)])


def dump(*frames):
    return "".join(
        f"ITEM: TIMESTEP\n0\nITEM: NUMBER OF ATOMS\n{len(atoms)}\nITEM: ATOMS type x y z q\n"
        + "".join(" ".join(map(str, atom)) + "\n" for atom in atoms)
        for atoms in frames
    )


@pytest.fixture
def flight(tmp_path):
    """One atom, flying along x in six equal steps."""
    (tmp_path / "a.xyz").write_text(xyz(*([("O", 4 * step, 0, 0)] for step in range(6))))
    return motes.scatter(tmp_path / "a.xyz", **SIDE_ON)


def test_one_framing_holds_every_frame_of_a_file(flight, tmp_path):
    frames = filmed(flight, tmp_path, motion="trajectory")
    steps, areas = np.diff(places(frames)), drawn(frames).sum(axis=(1, 2))
    assert len(frames) == 6
    np.testing.assert_allclose(steps, 0.92 * SMALL["width"] * 4 / (20 + 2 * 1.52), atol=0.5)
    np.testing.assert_allclose(areas, areas[0], rtol=0.1)


def test_steps_are_held_or_passed_over_to_make_the_frames_asked_for(flight, tmp_path):
    every = filmed(flight, tmp_path / "all", motion="trajectory")
    held = filmed(flight, tmp_path / "held", motion="trajectory", frames=12)
    np.testing.assert_array_equal(held, every.repeat(2, axis=0))
    with pytest.warns(motes.MotesWarning, match="shows 2 of 6 steps"):
        ends = filmed(flight, tmp_path / "ends", motion="trajectory", frames=2)
    np.testing.assert_array_equal(ends, every[[0, -1]])


def test_a_turntable_says_that_it_shows_one_frame(flight, tmp_path):
    with pytest.warns(motes.MotesWarning, match="turns one frame of a.xyz"):
        filmed(flight, tmp_path / "a", frames=1)
    filmed(flight, tmp_path / "b", frames=1, motion="turntable")


def test_the_colour_range_is_that_of_all_frames(tmp_path):
    (tmp_path / "a.dump").write_text(dump(*([(1, 0, 0, 0, q)] for q in (0.5, 1.5, 4.5))))
    figure = motes.scatter(tmp_path / "a.dump", color="q", cmap="gray", radius=1, **PLAIN)
    greys = filmed(figure, tmp_path, motion="trajectory")[:, 36, 48, 0]
    np.testing.assert_allclose(greys, [0, 64, 255], atol=1)


def test_atoms_that_come_later_are_in_the_legend_from_the_start(tmp_path):
    one, both = [(1, 0, 0, 0, 0)], [(1, 0, 0, 0, 0), (2, 3, 0, 0, 0)]
    (tmp_path / "a.dump").write_text(dump([], one, both))
    with pytest.raises(motes.MotesError, match="Frame 0 holds no points"):
        motes.scatter(tmp_path / "a.dump")
    size, options = {"width": 320, "height": 240}, {"radius": 1, "shadows": "volume"}
    figure = motes.scatter(tmp_path / "a.dump", frame=1, **options)
    frames = filmed(figure, tmp_path / "movie", motion="trajectory", **size)
    motes.scatter(tmp_path / "a.dump", frame=2, **options).save(tmp_path / "last.png", **size)
    legends = frames[:, :, -24:]
    assert (legends == np.asarray(Image.open(tmp_path / "last.png"))[:, -24:]).all()
    none, some, more = drawn(frames[:, 24:, :-40]).sum(axis=(1, 2))
    assert 0 == none < some < more


@pytest.mark.parametrize(
    "times",
    [
        [-1.5, 2, 10],
        ["t1", "t2", "t10"],
        pd.Categorical(["dawn", "noon", "dusk"], ["night", "dawn", "noon", "dusk"]),
        pd.to_datetime(["1999-12-31", "2000-01-02", "2000-02-01"]),
        [1e-05, 0.0001, 0.001],
        ["1e-05", "0.0001", "1e3"],
        pd.to_timedelta([-90, 50, 100_000], "s"),
        pd.date_range("2021-10-31 00:30", periods=3, freq="40min", tz="UTC").tz_convert("CET"),
        ["2021-05-01T09:00+09:00", "2021-05-01T03:00+00:00", "2021-04-30T23:00-08:00"],
        ["30 Nov 2020", "2 Feb 2021", "1 Apr 2021"],
    ],
)
def test_a_column_of_times_is_played_in_order(times, tmp_path):
    data = pd.DataFrame({"x": [0, 1, 2], "y": 0, "z": 0, "when": times}).iloc[[2, 0, 1]]
    figure = motes.scatter(data, radius=0.2, **SIDE_ON)
    plot, slider = plot_of(figure), ColumnSlider(plot_of(figure), "when")
    slid = [slider.at(plot, step).panels[0].shapes.spheres.centers[0, 0] for step in range(3)]
    facets = panel_scenes(motes.scatter(data, radius=0.2, facet="when"))
    assert slid == [scene.spheres.centers[0, 0] for scene in facets] == [0, 1, 2]
    frames = filmed(figure, tmp_path, time="when")
    assert len(frames) == 3
    assert (np.diff(places(frames)) > 30).all()


def test_rows_with_no_time_or_no_position_are_counted(tmp_path):
    data = {"x": [np.nan, 0, 1, 2], "y": [0] * 4, "z": [0] * 4, "t": [0, 1, np.nan, 2]}
    with pytest.warns(motes.MotesWarning, match="Dropped 1 of 4"):
        figure = motes.scatter(data, radius=0.2, **SIDE_ON)
    with pytest.warns(motes.MotesWarning, match="1 points have no t"):
        first, last = places(filmed(figure, tmp_path, time="t"))
    assert first + last == pytest.approx(SMALL["width"] - 1, abs=1)


@pytest.mark.parametrize("shadows", ["soft", "volume"])
def test_where_nothing_moves_no_noise_does(shadows, tmp_path):
    steps = [table(150, t=[t]) for t in range(3)]
    figure = motes.scatter(pd.concat(steps), shadows=shadows, legend=False)
    first, *others = filmed(figure, tmp_path / "a", time="t")
    assert (others == first).all()
    if shadows == "soft":
        assert difference(filmed(figure, tmp_path / "b", time="t", seed=1)[0], first) > 0.1


def test_the_automatic_radius_suits_one_step_and_not_their_sum(traced, tmp_path):
    steps = pd.DataFrame(blob(8000), columns=list("xyz")).assign(t=np.arange(8000) // 1000)
    filmed(motes.scatter(steps, **PLAIN), tmp_path, time="t")
    (radius,) = np.unique([state.shapes[0].spheres.radii for state in traced])
    one, every = (motes.scatter(data).scene.spheres.radii[0] for data in (steps[:1000], steps))
    assert radius == pytest.approx(one, rel=0.05)
    assert radius > 1.2 * every


def test_a_range_picks_steps_and_each_frame_names_its_own(tmp_path):
    figure = motes.scatter(pd.concat([table(20, day=[day]) for day in range(6)]), shadows="hard")
    size = {"width": 320, "height": 240}
    every = filmed(figure, tmp_path / "every", time="day", **size)
    some = filmed(figure, tmp_path / "some", time="day", frames=range(1, 6, 2), **size)
    assert np.array_equal(some, every[1::2])
    assert len({frame[:24].tobytes() for frame in every}) == 6
    assert len({frame[24:].tobytes() for frame in every}) == 1


def test_a_movie_has_the_stills_scales_panels_and_words(tmp_path):
    data = table(kind=["a", "b"], mass=[1.0, 10.0, 100.0])
    options = {"z": "mass", "log": "z", "aspect": "cube", "facet": "kind", "where": "x > 0"}
    figure, size = motes.scatter(data, color="mass", **options), {"width": 400, "height": 200}
    first = filmed(figure, tmp_path / "movie", motion="light", frames=2, **size)[0]
    figure.save(tmp_path / "still.png", samples=2, **size)
    assert difference(first, np.asarray(Image.open(tmp_path / "still.png"))) < 0.01


def test_overlaid_trajectories_share_one_colour_scale(tmp_path, traced):
    for name, values in [("a", (1.5, 4.5)), ("b", (4.5, 8.5))]:
        (tmp_path / f"{name}.dump").write_text(dump(*([(1, 0, 0, 0, value)] for value in values)))
    figures = (motes.scatter(tmp_path / f"{name}.dump", color="q") for name in "ab")
    filmed(motes.overlay(*figures), tmp_path / "movie", motion="trajectory")
    first, second = (state.shapes[0].spheres.colors for state in traced)
    assert np.array_equal(first[1], second[0]) and not np.array_equal(*first)


@pytest.mark.parametrize("length", [1, 2])
def test_a_shorter_file_in_an_overlay_keeps_its_last_frame(length, tmp_path, traced):
    for name, count in ("long", 3), ("short", length):
        (tmp_path / f"{name}.xyz").write_text(xyz(*([("O", n, count, 0)] for n in range(count))))
    figures = (motes.scatter(tmp_path / f"{name}.xyz") for name in ("long", "short"))
    filmed(motes.overlay(*figures), tmp_path / "movie", motion="trajectory")
    along = [state.shapes[0].spheres.centers[:, 0].tolist() for state in traced]
    assert along == [[n, min(n, length - 1)] for n in range(3)]


def test_what_has_no_steps_is_refused(flight, tmp_path):
    (tmp_path / "one.xyz").write_text(xyz([("O", 0, 0, 0)]))
    (tmp_path / "cut.xyz").write_text(xyz(*[[("O", 0, 0, 0)] * 2] * 3)[:-8])
    plot = motes.scatter(table(same=[1]))
    for figure, options, reason in [
        (motes.scatter(tmp_path / "one.xyz"), {}, "only one frame"),
        (motes.scatter(tmp_path / "cut.xyz"), {}, "cut short"),
        (motes.Figure(plot.scene), {}, "A scene has no steps"),
        (plot, {}, "name its column of times"),
        (plot, {"time": "same"}, "'same' has 1"),
        (plot, {"time": "sane"}, "Did you mean 'same'"),
    ]:
        with pytest.raises(motes.MotesError, match=reason):
            figure.save(tmp_path / "a.mp4", motion="trajectory", **options, **SMALL)
    assert not (tmp_path / "a.mp4").exists()


@pytest.mark.parametrize(("name", "count"), [("mace_md_ext.xyz", 20), ("polymer.lammpstrj", 42)])
def test_real_trajectories(real_data, name, count, tmp_path):
    frames = filmed(motes.scatter(real_data / name, **PLAIN), tmp_path, motion="trajectory")
    assert len({frame.tobytes() for frame in frames}) == count
    assert not drawn(frames)[:, [0, -1]].any()
