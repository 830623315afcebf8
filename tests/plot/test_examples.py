import re
import runpy
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

ROOT = Path(__file__).parents[2]


def script(name):
    return runpy.run_path(ROOT / "examples" / name)["main"]


@pytest.mark.filterwarnings("ignore:Each arrow is the mean")
def test_the_gallery_script_needs_no_public_files():
    figures = runpy.run_path(ROOT / "examples" / "gallery.py")["figures"]
    assert {"digits", "line", "overlay"} <= dict(figures()).keys()


@pytest.mark.filterwarnings("ignore::motes.MotesWarning")
def test_the_gallery_script_makes_each_picture_that_the_gallery_shows(tmp_path, public_data):
    script("gallery.py")(tmp_path, 96, *public_data)
    shown = re.findall(r"images/(gallery-\w+\.\w+)", (ROOT / "docs" / "gallery.md").read_text())
    assert {file.name for file in tmp_path.iterdir()} == set(shown)
    for name in shown:
        assert np.asarray(Image.open(tmp_path / name)).std(axis=(0, 1)).max() > 10, name


def test_the_hero_script_makes_a_wide_and_colourful_picture(tmp_path):
    script("hero.py")(tmp_path / "hero.webp", 100)
    picture = np.asarray(Image.open(tmp_path / "hero.webp"))
    assert picture.shape == (40, 100, 3)
    assert (np.ptp(picture, axis=2) > 60).mean() > 0.1


def test_the_contact_sheet_draws_what_it_can_and_names_the_rest(tmp_path, capsys):
    script("contact_sheet.py")(ROOT / "examples", tmp_path / "sheet.png", 80)
    assert np.asarray(Image.open(tmp_path / "sheet.png"))[:, :80].std() > 10
    assert "Left out gallery.py" in capsys.readouterr().err
