import json
import warnings

import numpy as np
import pytest

import motes


def test_every_real_file_gives_a_framed_and_lit_picture(real_data):
    for name, facts in json.loads((real_data / "manifest.json").read_text()).items():
        with warnings.catch_warnings(action="ignore", category=motes.MotesWarning):
            figure = motes.scatter(real_data / name)
        frame = figure.render(200, 150, samples=2)
        down, across = np.nonzero(frame.index >= 0)
        shapes = figure.scene.shapes
        assert len(shapes.spheres) + len(shapes.ellipsoids) == facts["finite_points"], name
        assert max(np.ptp(down) / 150, np.ptp(across) / 200) > 0.7, name
        swatches = (
            np.vstack([shapes.spheres.colors, shapes.ellipsoids.colors]).max(axis=1).mean() * 255
        )
        assert frame.rgba[down, across, :3].max(axis=1).mean() > 0.7 * swatches, name


@pytest.mark.parametrize(
    ("name", "axis"), [("bunny_ascii.ply", 1), ("pond_le_diffuse_rgb.ply", 1), ("horse_be.ply", 2)]
)
@pytest.mark.filterwarnings("ignore:.*far points")
def test_scans_stand_upright(real_data, name, axis):
    assert motes.scatter(real_data / name).camera.up[axis] == 1
