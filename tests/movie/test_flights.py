from dataclasses import replace

import numpy as np
import pytest
from filmed import SMALL, difference, filmed
from plotted import blob, movie_words, table

import motes
from motes.cli import main

QUICK = {"shadows": "hard", "radius": 0.12}


def cameras(figure, stops, frames=81):
    return [plot.view.camera for plot, _ in movie_words(figure, cameras=stops, frames=frames)]


def azimuths(path):
    ways = np.array([np.subtract(camera.position, camera.look_at) for camera in path])
    return np.degrees(np.unwrap(np.arctan2(ways[:, 1], ways[:, 0])))


def test_a_flight_starts_and_ends_on_the_stills_of_its_views(tmp_path):
    last = motes.Camera((0, 5, 1), (0.2, -30, -5), fov=20)
    frames = filmed(
        motes.scatter(blob(60), **QUICK),
        tmp_path,
        cameras=[{"azim": 30, "zoom": 2}, last],
        frames=3,
    )
    for frame, view in [(frames[0], {"azim": 30, "zoom": 2}), (frames[-1], {"camera": last})]:
        assert (
            difference(frame, motes.scatter(blob(60), **QUICK, **view).render(**SMALL).rgba) < 0.01
        )
    assert min(difference(frames[1], frames[0]), difference(frames[1], frames[2])) > 3


def test_it_has_an_even_speed_through_uneven_stops_and_eases_in_and_out():
    stops = [{"azim": azim, "look_at": (0, 0, 0)} for azim in (0, 20, 270)]
    turned = azimuths(cameras(motes.scatter(blob(2000) * (0.1, 0.1, 1)), stops))
    speeds = np.diff(turned)
    assert (turned[0], turned[-1]) == pytest.approx((0, 270))
    assert speeds[17:-17] == pytest.approx(270 / 0.8 / 80, rel=0.03)
    assert max(speeds[0], speeds[-1]) < 0.02 * speeds.max()
    assert np.abs(np.diff(speeds)).max() < 0.12 * speeds.max()


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("up", [(0, 0, 1), (0, -1, 0)])
def test_it_passes_each_stop_goes_round_the_data_and_never_rolls(up, seed):
    random = np.random.default_rng(seed)
    eyes = random.normal(size=(4, 3))
    eyes[1] = -eyes[0]  # straight across
    eyes *= random.uniform(2.5, 6, (4, 1)) / np.linalg.norm(eyes, axis=1, keepdims=True)
    # look_at may lie anywhere along the line of sight.
    stops = [
        motes.Camera(eye, eye * ahead, up)
        for eye, ahead in zip(eyes, (0.9, 0.9, -3, 0), strict=True)
    ]
    path = cameras(motes.scatter(blob(), up=up), stops, 301)
    positions = np.array([camera.position for camera in path])
    longest = np.linalg.norm(np.diff(positions, axis=0), axis=1).max()
    assert np.linalg.norm(positions[:, None] - eyes, axis=2).min(axis=0).max() < longest < 0.3
    assert np.abs(positions).max(axis=1).min() > 1.2
    assert max(abs(camera.axes[0] @ up) for camera in path) < 1e-9


def test_a_hop_between_two_close_ups_of_a_sheet_rises_over_it():
    stops = [motes.Camera((x, -0.5, 0.5), (x, 0, 0)) for x in (-9, 9)]
    heights = [
        camera.position[2]
        for camera in cameras(motes.scatter(blob() * (10, 10, 0.1), aspect="equal"), stops)
    ]
    assert max(heights) > 5 and min(heights) == pytest.approx(0.5)


def test_a_map_flies_down_into_the_oblique_view_with_no_spin():
    path = cameras(motes.scatter(blob()), [{"elev": 90, "azim": -90}, {"elev": 20, "azim": -90}])
    assert np.array([camera.axes[0] for camera in path]) == pytest.approx(
        np.tile((1, 0, 0), (81, 1)), abs=1e-9
    )


def test_it_combines_with_steps_while_sizes_and_keys_hold_still(traced, tmp_path):
    figure = motes.scatter(
        table(60, t=[0, 1, 2], m=[1.0, 4.5]), size="m", color="m", shadows="hard"
    )
    frames = filmed(
        figure, tmp_path, time="t", frames=6, cameras=[{}, {"zoom": 3}], width=320, height=240
    )
    assert len({frame[:, -30:].tobytes() for frame in frames}) == 1
    assert len({state.cameras[0].fov for state in traced}) == 6
    assert len({state.shapes[0].spheres.centers.tobytes() for state in traced}) == 3
    assert len(np.unique([state.shapes[0].spheres.radii for state in traced])) == 2


def test_a_scale_bar_follows_a_zoom_and_holds_still_on_a_turntable():
    figure = motes.scatter(blob() * 100, scalebar=True)
    flown = [
        words[0].text for _, words in movie_words(figure, cameras=[{}, {"zoom": 10}], frames=9)
    ]
    assert float(flown[0]) >= 5 * float(flown[-1])
    assert len({words[0] for _, words in movie_words(figure, frames=9)}) == 1


def test_a_scene_flies_too(tmp_path):
    scene = motes.Scene(motes.Spheres(blob(9), 0.2), motes.Camera((5, 0, 0)))
    assert azimuths(cameras(motes.Figure(scene), [scene.camera, {"azim": 90}], 3)) == pytest.approx(
        [0, 45, 90], abs=3
    )


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"cameras": [{}]}, "a list of 2 to"),
        ({"cameras": {"azim": 3}}, "a list of 2 to"),
        ({"cameras": [{}, {}]}, "views that differ"),
        ({"cameras": [{}, {"azmi": 3}]}, "Did you mean 'azim'"),
        ({"cameras": [{}, {"elev": 100}]}, "elev must be"),
        ({"cameras": [{}, 3]}, "must be a motes.Camera"),
        (
            {"cameras": [{}, replace(motes.Camera((9, 0, 0)), projection="orthographic")]},
            "one projection",
        ),
        ({"cameras": [{}, {"azim": 3}], "motion": "turntable"}, "both move the camera"),
    ],
)
def test_a_mistake_is_named_before_any_tracing(options, reason, traced, tmp_path):
    with pytest.raises(motes.MotesError, match=reason):
        motes.scatter(blob()).save(tmp_path / "a.mp4", **options)
    assert not traced and not list(tmp_path.iterdir())


def test_the_command_has_the_same_words(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    table(40).to_csv("a.csv", index=False)
    flags = ["--frames=3", *(f"--{name}={value}" for name, value in SMALL.items())]
    views = "azim=0, zoom=2; position=[4,0,1], look_at=[0,0,0]"
    assert main(["render", "a.csv", "-o", "a.gif", "--cameras", views, *flags]) == 0
    stops = [{"azim": 0, "zoom": 2}, motes.Camera((4, 0, 1))]
    motes.scatter("a.csv").save("b.gif", cameras=stops, frames=3, **SMALL)
    assert (tmp_path / "a.gif").read_bytes() == (tmp_path / "b.gif").read_bytes()
