import pickle
from dataclasses import asdict

import numpy as np
import pytest
from scenes import showcase

import motes
from motes import Camera, Light, Material, Plane, Scene, Segments, Spheres

ONE = [(0, 0, 0)]


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Spheres(ONE, 1, (255, 0, 0)), "Divide 8-bit values"),
        (lambda: Spheres(ONE, 1, np.zeros((2, 3))), "2 colors for 1"),
        (lambda: Spheres(ONE, 1, (np.nan, 0, 0)), "colors"),
        (lambda: Spheres(ONE, 1, "bleu"), "a colour such as"),
        (lambda: Spheres(ONE, 1, materials=["matte"] * 2), "2 materials for 1"),
        (lambda: Spheres(ONE, 1, rows=[-1]), "rows"),
        (lambda: Spheres(ONE, 1, opacity=15), "opacity must be from 0 to 1"),
        (lambda: Spheres(ONE, 1, opacity=np.nan), "opacity"),
        (lambda: Spheres(ONE, 1, opacity=[1, 1]), "opacity must be one number or 1"),
        (lambda: Segments(ONE, ONE * 2, 1), "1 starts for 2 ends"),
        (lambda: Segments(ONE, [(0, np.inf, 0)], 1), r"ends\[0\]"),
        (lambda: Segments(ONE, ONE, 0), "radii"),
        (lambda: Segments(ONE, ONE, 1, ["red", "tan"]), "2 colors for 1 segments"),
        (lambda: Scene(None, Camera((1, 0, 0)), segments=Spheres(ONE, 1)), "motes.Segments"),
        (lambda: Camera((1, 0, 0), aperture=-0.1), "aperture"),
        (lambda: Camera((0, 0, 0)), "same point"),
        (lambda: Camera((1, 0, 0), up=(0, 0, 0)), "up"),
        (lambda: Camera((1, 0, 0), fov=180), "fov"),
        (lambda: Camera((1, 0)), "three finite numbers"),
        (lambda: Light(position=(0, 0, 0), direction=(0, 0, 1)), "not both"),
        (lambda: Light(direction=(0, 0, 0)), "direction"),
        (lambda: Light(direction=(0, 0, 1), intensity=-1), "intensity"),
        (lambda: Material(reflectance=2), "reflectance"),
        (lambda: Plane((0, 0, 0), (0, 0, 0)), "normal"),
        (lambda: Scene(ONE, Camera((1, 0, 0))), "motes.Spheres"),
        (lambda: Scene(Spheres(ONE, 1), Camera((1, 0, 0)), showcase().planes * 65), "limit is 64"),
    ],
)
def test_bad_parts_are_named(make, message):
    with pytest.raises(motes.MotesError, match=message):
        make()


def test_spheres_do_not_follow_the_callers_array():
    centers = np.zeros((2, 3))
    spheres = Spheres(centers, 1)
    centers += 1
    assert not spheres.centers.any()
    with pytest.raises(ValueError, match="read-only"):
        spheres.centers[0] = 1


def test_every_field_of_a_segment_counts_and_survives_pickling():
    given = {"starts": ONE, "ends": [(1, 0, 0)], "radii": 1, "colors": "red", "opacity": 0.5}
    others = {"starts": [(0, 1, 0)], "ends": ONE, "radii": 2, "colors": "tan", "opacity": 1}
    segments = Segments(**given)
    assert pickle.loads(pickle.dumps(segments)) == segments
    for name, value in (others | {"materials": "mirror"}).items():
        assert Segments(**given | {name: value}) != segments


def test_a_scene_may_hold_segments_alone():
    scene = Scene(None, Camera((0, -5, 0)), segments=Segments(ONE, [(1, 0, 0)], 0.1))
    assert (len(scene.spheres), len(scene.segments)) == (0, 1)
    assert Scene(Spheres([], 1), scene.camera, segments=scene.segments) == scene


def test_a_camera_is_rebuilt_from_its_fields():
    camera = Camera((0, -5, 0), projection="orthographic", aperture=0.03)
    assert Camera(**asdict(camera)) == camera


def test_a_scene_has_one_light_and_no_plane_by_default():
    scene = Scene(Spheres(ONE, 1), Camera((0, -5, 0)))
    assert (len(scene.lights), scene.planes) == (1, ())


def test_a_pickled_scene_draws_the_same_and_leaves_its_tree_behind():
    scene = showcase()
    size = len(pickle.dumps(scene))
    frame = motes.render(scene, 40, 30)
    assert len(pickle.dumps(scene)) < size + 200
    assert np.array_equal(motes.render(pickle.loads(pickle.dumps(scene)), 40, 30).rgba, frame.rgba)
