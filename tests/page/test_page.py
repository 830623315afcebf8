import base64
import io
import subprocess

import numpy as np
import pandas as pd
import pytest
from matplotlib import rc_context
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image
from plotted import (
    SVG,
    blob,
    colors_of,
    drawn_by_matplotlib,
    layout_of,
    saved,
    svg_of,
    table,
    texts_of,
)

import motes

AWKWARD = ["$5 to $9", "_hidden", "Zoë Šťastná", "<b>&amp;</b>", r"\frac{", "100%"]
TITLE = "Cost in $, or $ per_µm²"


@pytest.fixture(scope="module")
def awkward():
    return motes.scatter(table(_group=AWKWARD), color="_group", order=AWKWARD, title=TITLE)


def test_svg_text_is_as_written(awkward, tmp_path):
    assert texts_of(awkward, tmp_path) == [TITLE, "_group", *AWKWARD]


def test_pdf_text_is_as_written_and_the_picture_is_not_resampled(awkward, tmp_path):
    awkward.save(tmp_path / "a.pdf", 320, 240, samples=1)

    def poppler(*command):
        return subprocess.check_output(command, cwd=tmp_path, encoding="utf-8")

    assert {TITLE, *AWKWARD} <= set(poppler("pdftotext", "a.pdf", "-").splitlines())
    across, down = poppler("pdfimages", "-list", "a.pdf").splitlines()[2].split()[12:14]
    assert across == down == "40"
    poppler("pdftoppm", "-r", "40", "-png", "-singlefile", "a.pdf", "page")
    page = np.asarray(Image.open(tmp_path / "page.png"))[:240, :320]
    assert np.abs(page - saved(awkward, tmp_path)[..., :3].astype(int)).mean() < 6


def test_control_characters_are_spelt_out(tmp_path):
    assert r"a\x1b[31m" in texts_of(motes.scatter(blob(2), color=["a\x1b[31m", "b"]), tmp_path)


@pytest.mark.parametrize("suffix", [".png", ".jpg", ".pdf", ".svg"])
def test_saving_twice_gives_the_same_bytes(awkward, suffix, tmp_path):
    for name in "ab":
        awkward.save(tmp_path / f"{name}{suffix}", 120, 90, samples=1)
    assert (tmp_path / f"a{suffix}").read_bytes() == (tmp_path / f"b{suffix}").read_bytes()


def test_a_users_matplotlib_settings_do_not_reach_the_page(awkward, tmp_path):
    plain = saved(awkward, tmp_path)
    habits = {"text.usetex": True, "font.size": 30, "figure.constrained_layout.use": True}
    with rc_context(habits | {"image.origin": "lower", "axes.grid": True}):
        assert np.array_equal(saved(awkward, tmp_path), plain)


def test_with_nothing_round_it_the_file_is_the_frame(tmp_path):
    figure = motes.scatter(table(v=["a", "b"]), color="v", legend=False)
    assert np.array_equal(saved(figure, tmp_path), figure.render(320, 240, samples=1).rgba)


LONG = "CD4+/CD45RA+/CD25- naive T cell from the peripheral blood of a healthy donor"
LEGENDS = {
    "few": ["a", "b"],
    "long": [f"{LONG} {n}" for n in range(6)],
    "many": [f"population {n}" for n in range(78)],
    "numbers": np.linspace(1e6, 2e6, 50),
}


@pytest.mark.parametrize("size", [(400, 300), (240, 400), (600, 200)])
@pytest.mark.parametrize("legend", LEGENDS)
def test_text_is_inside_the_page_and_clear_of_the_points_and_of_itself(legend, size):
    figure = motes.scatter(table(v=LEGENDS[legend]), color="v", title=LONG)
    canvas = drawn_by_matplotlib(figure, 2 * size[0], 2 * size[1])
    texts = [text for ax in canvas.figure.axes for text in ax.texts]
    boxes = [text.get_window_extent(canvas.get_renderer()).padded(-1) for text in texts]
    points = figure.project(blob(), 2 * size[0], 2 * size[1]) * (1, -1) + (0, 2 * size[1])
    for place, box in enumerate(boxes):
        assert canvas.figure.bbox.count_contains(box.corners()) == 4
        assert box.count_contains(points) == box.count_overlaps(boxes[:place]) == 0
    if legend != "numbers":
        written = "".join(text.get_text() for text in texts).replace(" ", "")
        assert all(label.replace(" ", "") in written for label in LEGENDS[legend])


def test_a_legend_with_too_many_entries_says_how_many_it_left_out(tmp_path):
    figure = motes.scatter(blob(500), color=[f"cell {n}" for n in range(500)])
    with pytest.warns(motes.MotesWarning, match="room for .* of 500"):
        *shown, last = texts_of(figure, tmp_path)
    assert last == f"and {500 - len(shown)} more"


def test_twice_the_size_is_the_same_layout(tmp_path):
    figure = motes.scatter(table(v=LEGENDS["long"]), color="v", title=TITLE, axes=True)
    small, large = (
        Image.fromarray(saved(figure, tmp_path, 400 * k, 300 * k)).reduce(10 * k) for k in (1, 2)
    )
    assert np.abs(np.asarray(small, int) - np.asarray(large)).max() < 32


@pytest.mark.parametrize("background", ["white", "#101418", "transparent"])
def test_swatches_are_the_points_colours_and_text_can_be_read(background, tmp_path):
    figure = motes.scatter(
        table(v=["a", "b", "c"]), color="v", background=background, title="W" * 9
    )
    page = saved(figure, tmp_path, 640, 480).astype(int)
    for color in colors_of(figure)[:3]:
        assert (page[:, 590:] == (*color, 255)).all(axis=2).sum() > 20
    corner, title = page[0, 0], page[:36]
    assert (corner[3] == 0) == (background == "transparent")
    assert np.abs(title - corner).max() > 200


def test_the_shadow_does_not_end_in_a_line_beside_the_legend(tmp_path):
    options = {"color": "v", "light": (-1, -0.6, 0.3), "shadows": "hard", "radius": 0.2}
    figure = motes.scatter(table(v=["a", "b"]), **options)
    width = layout_of(figure, 320, 240).picture_size[0]
    assert figure.render(width, 240, samples=1).rgba[:, -1, 0].min() < 230
    assert saved(figure, tmp_path)[:, width - 1, 0].min() == 255


def test_project_finds_a_point_on_the_saved_page(tmp_path):
    figure = motes.scatter(blob(6), color=["red"] + ["gray"] * 5, title="T", finish="flat")
    page = saved(figure, tmp_path)[:, :270].astype(int)
    down, across = np.nonzero(page[..., 0] - page[..., 1] > 100)
    expected = across.mean() + 0.5, down.mean() + 0.5
    assert figure.project(blob(6)[0], 320, 240)[0] == pytest.approx(expected, abs=0.5)


def test_a_colour_bar_runs_from_low_to_high(tmp_path):
    figure = motes.scatter(table(v=[0.0, 0.55, 1.0, np.nan]), color="v", cmap="gray")
    root = svg_of(figure, tmp_path)
    heights = {text.text: float(text.get("y")) for text in root.iter(f"{SVG}text")}
    assert heights["1.0"] < heights["0.4"] < heights["0.0"] < heights["missing"]
    bar = saved(figure, tmp_path, 576, 432)[:, layout_of(figure, 576, 432).picture_size[0] + 10, 0]
    assert bar[round(heights["0.4"] - 3.3)] == pytest.approx(0.4 * 255, abs=3)


@pytest.mark.parametrize(
    ("values", "label"),
    [
        (np.linspace(4_918_340, 4_918_341, 9), "4918340.4"),
        (np.linspace(0, 1e-9, 9), "4.0e\N{MINUS SIGN}10"),
        (pd.date_range("2020-03-01", "2024-03-01", 9), "2022"),
        (pd.date_range("2020-03-01", "2020-03-09", 9), "2020-03-05"),
    ],
)
def test_ticks_are_whole_values(values, label, tmp_path):
    assert label in texts_of(motes.scatter(table(v=values), color="v"), tmp_path)


def test_axes_label_each_coordinate_where_it_lies(tmp_path):
    data = dict(zip(["east", "north", "deep"], (blob() * 10 + (110, 210, 310)).T, strict=True))
    figure = motes.scatter(data, *data, axes=True, elev=90, azim=-90, projection="orthographic")
    texts = {text.text: text for text in svg_of(figure, tmp_path).iter(f"{SVG}text")}
    assert {"east", "north"} <= set(texts) and "deep" not in texts
    x, y = figure.project([105, 215, 310], 576, 432)[0]
    assert float(texts["105"].get("x")) == pytest.approx(x, abs=0.5)
    assert float(texts["215"].get("y")) == pytest.approx(y + 3, abs=0.5)


def test_axes_pass_behind_the_points(tmp_path):
    options = {"radius": 0.4, "color": "red", "shadows": "off", "finish": "flat"}
    figure = motes.scatter(blob(), axes=True, **options)
    covered = figure.render(320, 240, samples=1).index >= 0
    assert (saved(figure, tmp_path)[covered] == (255, 0, 0, 255)).all()


def test_a_vector_file_embeds_the_frame(tmp_path):
    figure = motes.scatter(blob())
    (image,) = svg_of(figure, tmp_path).iter(f"{SVG}image")
    data = base64.b64decode(image.get("{http://www.w3.org/1999/xlink}href").split(",")[1])
    assert np.array_equal(Image.open(io.BytesIO(data)), figure.render(160, 120, samples=1).rgba)


@pytest.mark.parametrize("size", [(64, 48), (101, 77), (2000, 50), (60, 900)])
def test_the_page_has_the_size_asked_for(size, tmp_path):
    figure = motes.scatter(table(v=["a", "b"]), color="v", title="T", axes=True)
    assert saved(figure, tmp_path, *size).shape == (size[1], size[0], 4)


def test_a_picture_too_small_for_text_says_so(awkward, tmp_path):
    with pytest.warns(motes.MotesWarning, match="too small for the legend and title"):
        assert saved(awkward, tmp_path, 8, 6).shape == (6, 8, 4)


def test_a_panel_has_the_frame_in_pixel_coordinates_and_a_native_legend(awkward):
    canvas = FigureCanvasAgg(Figure())
    ax = awkward.to_matplotlib(canvas.figure.add_subplot(), 80, 60, samples=1)
    canvas.draw()
    shown, frame = ax.images[0].get_array(), awkward.render(80, 60, samples=1)
    assert np.array_equal(shown[..., :3], frame.rgba[..., :3])
    assert (shown[frame.index >= 0, 3] == 255).all() and not shown[-1, :, 3].any()
    assert (ax.get_xlim(), ax.get_ylim(), ax.get_title()) == ((0, 80), (60, 0), TITLE)
    assert [text.get_text() for text in ax.get_legend().get_texts()] == AWKWARD


def test_a_panel_has_a_colour_bar_and_axes():
    sheet = Figure()
    figure = motes.scatter(blob(), color=np.linspace(2, 7, 300), axes=True)
    ax = figure.to_matplotlib(sheet.add_subplot(), 80, 60, samples=1)
    assert sheet.axes[1].get_ylim() == (2, 7)
    assert {"0", "x", "y", "z"} <= {text.get_text() for text in ax.child_axes[0].texts}


def test_a_figure_shows_itself_in_a_notebook():
    picture = Image.open(
        io.BytesIO(motes.scatter(blob(9), color="red", shadows="off")._repr_png_())
    )
    assert picture.format == "PNG"
    assert np.asarray(picture)[..., 1].min() < 60


def test_sizes_get_a_key_whose_areas_follow_the_values(tmp_path):
    figure = motes.scatter(table(mass=[5.0, 40.0]), size="mass", color="red")
    assert texts_of(figure, tmp_path) == ["mass", "10", "20", "40"]
    key = saved(figure, tmp_path, 1152, 864)[:, 1040:, :3]
    widths = (key == (140, 145, 153)).all(axis=2).sum(axis=1)
    discs = [run.sum() for run in np.split(widths, np.flatnonzero(widths == 0)) if run.sum() > 50]
    assert np.divide(discs, discs[-1]) == pytest.approx([0.25, 0.5, 1], abs=0.03)


@pytest.mark.parametrize("panels", [None, ["u", "u2"]])
@pytest.mark.parametrize("scales", [{"aspect": "equal"}, {"aspect": "cube", "log": "z"}])
def test_an_annotation_after_to_matplotlib_lands_on_its_point(scales, panels):
    data = table(8, u=["a"] + ["b"] * 7).assign(u2=lambda d: d.u, z=lambda d: 10**d.z)
    look = {"palette": {"a": "red", "b": "gray"}, "finish": "flat", "legend": False, "axes": False}
    figure = motes.scatter(data, color=None if panels else "u", panels=panels, **scales, **look)
    canvas = FigureCanvasAgg(Figure())
    ax = figure.to_matplotlib(canvas.figure.add_subplot(), 400, 300, samples=1)
    canvas.draw()
    x, y = ax.transData.transform(figure.project(data[["x", "y", "z"]][:1], ax=ax))[0]
    red, green = np.asarray(canvas.buffer_rgba())[::-1][int(y), int(x), :2]
    assert red > 150 and green < 60
    with pytest.raises(motes.MotesError, match="to_matplotlib has drawn into"):
        figure.project([(0, 0, 1)], ax=Figure().add_subplot())
