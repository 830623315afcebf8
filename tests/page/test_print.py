"""Sizes on paper, read back by poppler, Pillow and an XML parser."""

import re
import subprocess
import xml.etree.ElementTree as ET

import numpy as np
import pytest
from PIL import Image
from plotted import SVG, blob, saved, table, word_boxes

import motes

POINTS = 72 / 25.4


@pytest.fixture(scope="module")
def figure():
    return motes.scatter(table(v=["ant", "bee"]), color="v", title="Insects", shadows="hard")


def poppler(*command):
    return subprocess.check_output(list(map(str, command)), encoding="utf-8")


@pytest.mark.parametrize(
    ("sides", "millimetres"),
    [
        ({"width": "89mm"}, (89, 66.75)),
        ({"width": "3.5in", "height": "4cm"}, (88.9, 40)),
        ({"height": "60mm"}, (80, 60)),
    ],
)
def test_a_pdf_has_exactly_its_size_and_its_fonts(figure, sides, millimetres, tmp_path):
    figure.save(file := tmp_path / "a.pdf", **sides, dpi=100, samples=1)
    size = re.search(r"Page size: +(\S+) x (\S+)", poppler("pdfinfo", file)).groups()
    assert np.array(size, float) == pytest.approx(np.multiply(millimetres, POINTS), abs=0.002)
    fonts = poppler("pdffonts", file).splitlines()[2:]
    assert fonts and all("TrueType" in font and font.split()[-5] == "yes" for font in fonts)


@pytest.mark.parametrize("font_size", [6, 9])
def test_all_of_an_svgs_text_has_the_font_size(figure, font_size, tmp_path):
    figure.save(tmp_path / "a.svg", "89mm", dpi=100, font_size=font_size, samples=1)
    root = ET.parse(tmp_path / "a.svg").getroot()
    assert float(root.get("width").removesuffix("pt")) == pytest.approx(89 * POINTS, abs=1e-3)
    assert root.get("viewBox").split()[2] == root.get("width").removesuffix("pt")
    sizes = [re.search(r"([\d.]+)px", text.get("style"))[1] for text in root.iter(f"{SVG}text")]
    assert list(map(float, sizes)) == [font_size] * 4
    assert "@font-face" in next(root.iter(f"{SVG}style")).text


@pytest.mark.parametrize("suffix", [".png", ".tif", ".tiff", ".jpg"])
def test_a_raster_file_has_the_pixels_and_says_its_resolution(figure, suffix, tmp_path):
    figure.save(tmp_path / f"a{suffix}", "89mm", dpi=150, samples=1)
    with Image.open(tmp_path / f"a{suffix}") as image:
        assert image.size == (526, 394)
        assert list(map(float, image.info["dpi"])) == pytest.approx([150, 150], abs=0.02)


@pytest.mark.parametrize(("stretch", "size"), [((6, 1), (1200, 240)), ((1, 5), (200, 900))])
def test_the_fitted_view_fills_a_page_of_any_shape(stretch, size, tmp_path):
    view = {"elev": 90, "azim": -90, "projection": "orthographic", "floor": False}
    figure = motes.scatter(blob(2000) * (*stretch, 0.01), **view)
    down, across = np.nonzero(saved(figure, tmp_path, *size)[..., 0] < 200)
    assert max(np.ptp(across) / size[0], np.ptp(down) / size[1]) > 0.88
    assert min(np.ptp(across) / size[0], np.ptp(down) / size[1]) > 0.7


def test_look_at_aims_the_fitted_view_without_turning_it():
    plain = motes.scatter(blob() * (1, 1, 100), aspect="cube", axes=False)
    aimed = motes.scatter(
        blob() * (1, 1, 100), aspect="cube", axes=False, camera={"look_at": (0.5, 0, 70)}
    )
    assert aimed.project([(0.5, 0, 70)], 400, 300)[0] == pytest.approx((200, 150))
    ways = [np.subtract(each.camera.look_at, each.camera.position) for each in (plain, aimed)]
    assert ways[0] == pytest.approx(ways[1])


@pytest.mark.parametrize(
    "options", [{"width": "89 furlongs"}, {"width": "0mm"}, {"dpi": -1}, {"font_size": "big"}]
)
def test_a_bad_size_is_named_before_any_tracing(options, tmp_path, bvh_builds):
    with pytest.raises(motes.MotesError, match=next(iter(options))):
        motes.scatter(blob()).save(tmp_path / "a.pdf", **options)
    assert not bvh_builds


def test_a_lone_width_that_lacks_its_millimetres_is_mentioned(figure):
    with pytest.warns(motes.MotesWarning, match='For print, pass "89mm"'):
        figure.project([(0, 0, 0)], width=89)


def test_a_short_axis_and_those_of_small_panels_keep_their_names():
    data = table(kind=["ant", "bee", "cat"]).rename(columns=lambda name: f"{name}_of_bill")
    names = ["x_of_bill", "y_of_bill", "z_of_bill"]
    thin = motes.scatter(
        data.assign(y_of_bill=data.y_of_bill / 6), *names, axes=True, aspect="equal"
    )
    panels = motes.scatter(data, *names, aspect="cube", facet="kind_of_bill")

    def counts(figure, *size):
        words = [word for word, _ in word_boxes(figure, *size)]
        return [words.count(name) for name in names]

    assert counts(thin, "89mm", "67mm") == [1, 1, 1]
    assert counts(panels, "89mm", "89mm") == [3, 3, 3]
    with pytest.warns(motes.MotesWarning, match="little room for axes"):
        assert counts(panels, "89mm", "67mm") == [3, 3, 3]
