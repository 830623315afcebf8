"""Pages of panels: views of their own, letters, rows, keys, and strips of steps."""

import numpy as np
import pytest
from filmed import difference, filmed, xyz
from matplotlib.transforms import Bbox
from plotted import (
    blob,
    drawn_by_matplotlib,
    panel_scenes,
    quietly,
    saved,
    table,
    texts_of,
    word_boxes,
)

import motes
from motes.figure.figure import plot_of
from motes.page.page_layout import PageLayout
from motes.page.size import PageSize

QUICK = {"shadows": "hard"}
KINDS = [f"CD{number}+ cytotoxic T cell" for number in range(10)]
DATA = table(
    kind=KINDS, few=["p", "q"], u=[0.0, 0.5, np.nan], v=[1e3, 3e3], w=[2.5, 7], m=[1.0, 9.5]
)


def picture_boxes(figure, *size):
    layout = PageLayout.lay_out(plot_of(figure), PageSize.checked(*size))
    return [Bbox.from_bounds(*each.corner, *each.picture.pixels) for each in layout.windows]


def unlike():
    flat = motes.scatter(
        DATA[DATA.few == "q"].assign(x=DATA.x * 900, y=DATA.y * 900), "x", "y", color="few", **QUICK
    )
    return [motes.scatter(DATA, color="few", azim=10, **QUICK), flat]


def test_with_their_own_views_panels_are_their_figures_and_agree_in_colour(tmp_path):
    parts = [
        motes.scatter(blob(), azim=10, **QUICK),
        motes.scatter(blob()[:, :2] * 900, color="red", **QUICK),
    ]
    page = motes.grid(parts, 2, share_view=False).render(160, 60, samples=1)
    for half, part in zip(np.hsplit(page.rgba, 2), parts, strict=True):
        assert np.array_equal(half, part.render(80, 60, samples=1).rgba)
    figure = motes.grid(unlike(), share_view=False)
    first, second = (part.whole_scene().spheres.colors for part in plot_of(figure).parts)
    assert np.array_equal(first[1], second[0]) and texts_of(figure, tmp_path) == ["few", "p", "q"]


def test_in_a_movie_each_turns_about_its_own_middle_and_only_those_with_steps_play(tmp_path):
    parts = [
        motes.scatter(table(40, t=[0, 1]), legend=False, **QUICK),
        motes.scatter(blob(40) + 500, **QUICK),
    ]
    figure, size = motes.grid(parts, 2, share_view=False), {"width": 200, "height": 80}
    one, other = filmed(figure, tmp_path / "steps", time="t", **size)
    assert difference(one[:, :100], other[:, :100]) > 1 and np.array_equal(
        one[:, 100:], other[:, 100:]
    )
    for frame in filmed(figure, tmp_path / "turn", frames=3, **size):
        assert all((half[..., 0] < 150).mean() > 0.01 for half in np.hsplit(frame, 2))


def test_letters_stand_at_the_top_left_of_their_panels_and_titles_beside_their_rows():
    parts = [motes.scatter(blob(20), title=f"Panel {n}") for n in range(6)]
    figure = motes.grid(parts, letters="A", row_titles=["Control", "Treated"])
    words, boxes = (
        dict(word_boxes(figure, "183mm", "110mm")),
        picture_boxes(figure, "183mm", "110mm"),
    )
    for letter, box in zip("ABCDEF", boxes, strict=True):
        assert np.hypot(*(words[letter].min - box.min)) < 50 and words[letter].ymax <= box.y0 + 1
    for title, box in [("Control", boxes[0]), ("Treated", boxes[3])]:
        assert words[title].x1 <= box.x0 and -words[title].height > words[title].width
        assert words[title].intervaly.mean() == pytest.approx(box.intervaly.mean(), abs=3)


PAGES = {
    "five": lambda: motes.scatter(DATA, panels=["kind", "u", "v", "w", "m"]),
    "sizes": lambda: motes.scatter(DATA, panels=["u", "few", "v"], size="m", scalebar=True),
    "below": lambda: motes.scatter(DATA, panels=["u", "few", "kind", "v"], legend="bottom"),
    "unlike": lambda: motes.grid(
        [
            *unlike(),
            motes.scatter(
                DATA, color="u", size="m", axes=True, title="A title that is rather long"
            ),
            motes.overlay(motes.scatter(DATA, color="kind"), motes.scatter(DATA, color="v")),
            motes.scatter(DATA, color="w", axes="corner", scalebar=1),
        ],
        share_view=False,
        letters=True,
    ),
}


@pytest.mark.parametrize("size", [("183mm", "110mm"), ("120mm", "160mm"), (1200, 900)])
@pytest.mark.parametrize("name", PAGES)
def test_keys_collide_with_nothing_and_stay_on_the_page(name, size):
    figure = PAGES[name]()
    canvas = quietly(drawn_by_matplotlib, figure, *size)
    ax, page = canvas.figure.axes[0], canvas.figure.bbox
    boxes = [
        each.get_window_extent(canvas.get_renderer()).padded(-1) for each in (*ax.texts, *ax.images)
    ]
    assert len(ax.images) >= 2
    for place, box in enumerate(boxes):
        assert page.count_contains(box.corners()) == 4 and not box.count_overlaps(boxes[:place])
    pictures = quietly(picture_boxes, figure, *size)
    flipped = [Bbox([(b.x0, page.height - b.y1), (b.x1, page.height - b.y0)]) for b in pictures]
    assert not any(bar.count_overlaps(flipped) for bar in boxes[len(ax.texts) :])
    assert not any(box.padded(-1).count_overlaps(pictures[:n]) for n, box in enumerate(pictures))


def test_five_panels_and_their_keys_fill_the_page():
    boxes = picture_boxes(PAGES["five"](), "183mm", "110mm")
    assert sum(box.width * box.height for box in boxes) > 0.5 * 2161 * 1299


@pytest.fixture
def steps(tmp_path):
    """An atom that flies along x, and in the last step, another."""
    frames = [[("O", 4 * step, 0, 0)] for step in range(6)]
    (file := tmp_path / "a.xyz").write_text(xyz(*frames, [("O", 90, 0, 0), ("H", 0, 0, 0)]))
    return file


def test_a_list_of_frames_is_a_panel_for_each_in_one_view_and_one_scale(steps, tmp_path):
    figure = motes.scatter(steps, frame=[4, 0, -5], color="x", **QUICK)
    scenes = panel_scenes(figure)
    assert [scene.spheres.centers[0, 0] for scene in scenes] == [16, 0, 8]
    assert np.array_equal(
        [scene.spheres.colors[0] for scene in scenes],
        motes.scatter(
            [(16, 0, 0), (0, 0, 0), (8, 0, 0)], color=[16.5, 0.5, 8.5]
        ).scene.spheres.colors,
    )
    spots = figure.camera.project([(0, 0, 0), (16, 0, 0)], 400, 300) / (400, 300)
    assert 0 < spots.min() < spots.max() < 1 and np.ptp(spots[:, 0]) > 0.5
    texts = texts_of(figure, tmp_path)
    assert [text for text in texts if "frame" in text] == ["frame 4", "frame 0", "frame 2"]
    assert {"O", "H"} <= set(texts_of(motes.scatter(steps, frame=range(0, 7, 6)), tmp_path))
    assert saved(motes.scatter(steps, frame=[3], **QUICK), tmp_path).shape == (240, 320, 4)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda file: motes.scatter(file, frame=[0, 7]), "no frame 7: they are 0 to 6"),
        (lambda file: motes.scatter(file, frame=[]), "frame must be"),
        (lambda file: motes.scatter(file, frame=[0, 1.5]), "Each frame must be"),
        (lambda file: motes.scatter(blob(), frame=[0, 1]), "needs a trajectory"),
        (lambda file: motes.read(file, frame=[0, 1]), "frame must be"),
        (lambda file: motes.grid(unlike(), share_view="no"), "share_view must be"),
        (lambda file: motes.grid(unlike(), share_view=False, letters=3), "letters must be"),
        (
            lambda file: motes.grid(unlike(), 2, share_view=False, row_titles=["a", "b"]),
            "make 1 row",
        ),
        (
            lambda file: motes.grid(unlike(), share_view=False, row_titles="ab"),
            "row_titles must be",
        ),
        (lambda file: motes.overlay(motes.grid(unlike(), share_view=False)), "views of their own"),
    ],
)
def test_a_mistake_is_named(make, message, steps):
    with pytest.raises(motes.MotesError, match=message):
        make(steps)
