import numpy as np
import pytest
from PIL import Image
from scenes import random_scene, showcase

import motes
from motes.output import replacing


@pytest.fixture
def earlier(tmp_path):
    (path := tmp_path / "a.png").write_text("earlier")
    yield path
    assert [file.read_text() for file in tmp_path.iterdir()] == ["earlier"]


def test_png_is_exact_and_jpeg_goes_on_white(tmp_path):
    frame = motes.render(random_scene(4, 5), 64, 48, samples=4)
    frame.save(tmp_path / "a.png")
    frame.save(tmp_path / "a.JPG")
    assert np.array_equal(Image.open(tmp_path / "a.png"), frame.rgba)
    alpha = frame.rgba[..., 3:] / 255
    assert alpha.min() == 0
    expected = frame.rgba[..., :3] * alpha + 255 * (1 - alpha)
    assert np.abs(np.asarray(Image.open(tmp_path / "a.JPG")) - expected).mean() < 1


def test_a_disk_that_fills_leaves_the_earlier_file(earlier, full_disk):
    frame = motes.render(showcase(), 160, 120)
    refusal = pytest.raises(motes.MotesError, match=r"Cannot write .*a\.png: File too large")
    with full_disk(), refusal:
        frame.save(earlier)


def test_ctrl_c_leaves_the_earlier_file(earlier):
    with pytest.raises(KeyboardInterrupt), replacing(earlier) as draft:
        draft.write_text("half")
        raise KeyboardInterrupt


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(motes.MotesError, match="nowhere does not exist"):
        motes.save_scene(showcase(), tmp_path / "nowhere" / "a.toml")


def test_a_link_and_its_targets_permissions_survive(tmp_path):
    (target := tmp_path / "a.toml").touch(0o640)
    (link := tmp_path / "link.toml").symlink_to(target)
    motes.save_scene(showcase(), link)
    assert link.is_symlink() and target.stat().st_mode & 0o777 == 0o640
    assert motes.load_scene(target) == showcase()
