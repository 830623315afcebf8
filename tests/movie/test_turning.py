from dataclasses import replace

import numpy as np
import pytest
from filmed import SMALL, difference, drawn, filmed
from plotted import blob, table

import motes

POINTS = blob(200) * (1, 0.6, 0.4)


def scene(position, direction):
    spheres = motes.Spheres(POINTS, 0.1, np.abs(POINTS))
    camera = motes.Camera(position, (0, 0, 0), up=(0, 0, 1))
    return motes.Scene(spheres, camera, lights=[motes.Light(direction=direction)])


def quarter_turns(x, y, z):
    return [(x, y, z), (-y, x, z), (-x, -y, z), (y, -x, z)]


@pytest.mark.parametrize("motion", ["turntable", "light", "turntable, light"])
def test_frames_are_equal_steps_round_a_circle(motion, tmp_path):
    position, direction = (3, 1, 2), (1, -2, 3)
    frames = filmed(motes.Figure(scene(position, direction)), tmp_path, frames=4, motion=motion)
    positions = quarter_turns(*position) if "turntable" in motion else [position] * 4
    directions = quarter_turns(*direction) if "light" in motion else [direction] * 4
    for frame, *pose in zip(frames, positions, directions, strict=True):
        assert difference(frame, motes.render(scene(*pose), **SMALL).rgba) < 0.01
    assert difference(frames[0], frames[1]) > 1


def test_a_plots_light_turns_with_the_camera_until_it_is_set(tmp_path):
    square = np.vstack([np.transpose(turned) for turned in quarter_turns(*POINTS.T)])
    options = {"shadows": "hard", "radius": 0.08, "color": "teal"}
    following = filmed(motes.scatter(square, **options), tmp_path, frames=4)
    assert max(difference(frame, following[0]) for frame in following) < 0.05
    fixed = filmed(motes.scatter(square, light=(1, 0, 1), **options), tmp_path, frames=4)
    assert difference(fixed[2], fixed[0]) > 1


@pytest.mark.parametrize(
    "options", [{}, {"up": "x", "projection": "orthographic"}, {"elev": 90}, {"azim": 0, "elev": 0}]
)
def test_a_long_cloud_fills_the_frame_and_never_leaves_it(options, tmp_path):
    rod = blob(400) * (0.3, 0.1, 0.1) + np.linspace((0, -4, 0), (0, 4, 1), 400) + 100
    figure = motes.scatter(rod, floor=False, shadows="off", radius=0.15, **options)
    swept = drawn(filmed(figure, tmp_path, frames=16)).any(axis=0)
    assert not swept[[0, -1]].any()
    assert not swept[:, [0, -1]].any()
    assert max(swept.any(axis=0).mean(), swept.any(axis=1).mean()) > 0.8


def test_a_camera_that_was_placed_is_the_first_frames(tmp_path):
    figure = motes.scatter(POINTS, shadows="hard")
    figure.camera = replace(figure.camera, fov=12)
    assert difference(filmed(figure, tmp_path, frames=2)[0], figure.render(**SMALL).rgba) < 0.01


def test_the_legend_and_the_title_hold_still_and_the_axes_turn(tmp_path):
    data, size = table(kind=["a", "b"]), {"width": 320, "height": 240, "frames": 3}
    options = {"color": "kind", "title": "Title", "axes": True, "floor": False, "radius": 1e-6}
    first, second, _ = filmed(motes.scatter(data, **options), tmp_path, **size)
    for margin in (np.s_[:18], np.s_[:, -28:]):
        assert drawn(first[margin]).any()
        np.testing.assert_array_equal(first[margin], second[margin])
    assert (drawn(first) != drawn(second)).mean() > 0.01


@pytest.mark.parametrize("shadows", ["soft", "volume"])
def test_the_bvh_is_built_once(shadows, tmp_path, bvh_builds):
    figure = motes.scatter(POINTS, shadows=shadows)
    filmed(figure, tmp_path, frames=3, motion="turntable,light")
    assert len(bvh_builds) == 1
