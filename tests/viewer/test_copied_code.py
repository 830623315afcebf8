"""The copied command, the copied Python and `fig.save` all draw what is on the screen."""

import html
import re
import shlex

import numpy as np
import pandas as pd
import pytest
from viewer.browsing import pixels
from viewer.talking import asked, move

import motes
from motes.cli import main
from motes.figure.figure import plot_of
from motes.images import on_white
from motes.scene.settings import RenderOptions
from motes.viewer.code import as_command

PAGE = 400, 300
pytestmark = pytest.mark.filterwarnings("ignore:.*(own scale|as the coordinates)")


def birds(folder, **options):
    random, names = np.random.default_rng(0), ["Adélie", 'it\'s, "b"', "7", None]
    kind = np.arange(90) % 4
    table = {
        "bill (mm)": random.normal(40 + 4 * kind, 2),
        "seen": pd.Timestamp("2020-01-01") + pd.to_timedelta(random.integers(0, 400, 90), "D"),
        "mass": random.normal(3000 + 900 * kind, 200),
        "kind": np.take(names, kind),
        "site": random.choice(["north", "south"], 90),
        "time": random.integers(1, 4, 90),
    }
    pd.DataFrame(table).to_csv(folder / "some birds.csv", index=False)
    return motes.scatter(folder / "some birds.csv", "bill (mm)", "seen", "mass", **options)


def polymer(folder):
    random, box = np.random.default_rng(0), "ITEM: BOX BOUNDS pp pp pp\n" + "0 9\n" * 3
    (folder / "a.dump").write_text(
        "".join(
            f"ITEM: TIMESTEP\n{50 * step}\nITEM: NUMBER OF ATOMS\n40\n{box}"
            "ITEM: ATOMS id type x y z\n"
            + "".join(
                f"{n + 1} {1 + (n > 9)} {' '.join(map(str, random.uniform(4 * (n < 10), 9, 3)))}\n"
                for n in random.permutation(40)
            )
            for step in range(3)
        )
    )
    return motes.scatter(folder / "a.dump", radius={1: 0.5}, elev=10, zoom=1.2)


FIGURES = {
    "ramp": lambda at: birds(at, color="mass", cmap="Reds", vmin=3500, size="bill (mm)"),
    "highlight": lambda at: birds(
        at, color="kind", highlight=["7"], labels={"kind": {"7": "Seven"}}, where="mass > 2900"
    ),
    "facets": lambda at: birds(at, color="kind", facet="site", log="z", legend="bottom"),
    "panels": lambda at: birds(at, panels=["kind", "site"], shadows="off"),
    "trajectory": polymer,
}


def run(python, **variables):
    exec(python, variables)
    return variables["fig"]


def saved(fig, path):
    fig.save(path, *PAGE, samples=1)
    return path


def rendered(command, path):
    program, *words = shlex.split(command)
    size = ["--width", str(PAGE[0]), "--height", str(PAGE[1]), "--samples", "1"]
    assert (program, main([*words, *size, "-o", str(path)])) == ("motes", 0)
    return path


def assert_alike(one, other):
    """A camera is written to eight digits, which may move a ray across an edge."""
    one, other = (
        pixels(each.read_bytes()) if hasattr(each, "name") else each for each in (one, other)
    )
    assert (np.abs(one - other).max(axis=2) > 2).mean() < 0.001


def use_a_control(tab, random):
    root, keyboard = tab.root, tab.page.keyboard

    def any_of(locator):
        return locator.nth(int(random.integers(locator.count())))

    def slide(slider, keys):
        slider.focus()
        for _ in range(random.integers(1, 4)):
            keyboard.press(keys[random.integers(len(keys))])

    def choose(menu):
        menu.select_option(index=int(random.integers(1, menu.locator("option").count())))

    def freeze():
        tab.point(*np.multiply(tab.size, random.uniform(0.4, 0.6, 2)).tolist())
        tab.frames(2)
        keyboard.press("f")

    needs = {
        "div.motes-entry > button:first-child": lambda all_: any_of(all_).click(),
        "[aria-label$=' to']": lambda all_: slide(any_of(all_), ["PageDown"]),
        "[aria-label$=' from']": lambda all_: slide(any_of(all_), ["PageUp"]),
        "[aria-label='Colour by']": choose,
        "[aria-label='Finish']": choose,
        ".motes-row > [type=range]": lambda size: slide(size, ["PageUp", "ArrowRight"]),
        "[role=switch]": lambda all_: any_of(all_).click(),
        ".motes-player": lambda _: keyboard.press("."),
        ".motes-stage": lambda _: tab.drag(*random.integers(-30, 30, 2).tolist()),
        ".motes-grid": lambda _: keyboard.press("+"),
        ".motes-pictures": lambda _: freeze(),
    }
    selector = list(needs)[random.integers(len(needs))]
    if root.locator(selector).count():
        needs[selector](root.locator(selector))
        tab.page.wait_for_function("() => !document.querySelector('[aria-busy=true]')")


@pytest.mark.parametrize(("name", "seed"), [("ramp", 1), ("facets", 2), ("trajectory", 3)])
def test_after_random_controls_the_code_draws_the_screen(view, name, seed, tmp_path):
    fig, random = FIGURES[name](tmp_path), np.random.default_rng(seed)
    first = saved(fig, tmp_path / "first.png")
    tab = view(fig, size=(300, 240))
    tab.page.add_style_tag(content=".motes-panel * { flex-shrink: 0 }")
    for _ in range(12):
        use_a_control(tab, random)
    tab.leave()
    tab.settle()
    again, command = run(tab.copied("Python")), tab.copied("CLI")
    assert tab.notice() == f"Copied.{command}"

    plot = plot_of(again)
    for number, panel in enumerate(plot.panels):
        shown = tab.panel(number)
        frame = plot.render(panel, shown.size, RenderOptions(), transparent=plot.page.axes)
        assert_alike(shown.picture(), np.asarray(on_white(frame.rgba)).astype(int))
    page = saved(fig, tmp_path / "saved.png")
    assert page.read_bytes() != first.read_bytes()
    assert_alike(saved(again, tmp_path / "python.png"), page)
    assert_alike(rendered(command, tmp_path / "command.png"), page)

    words = re.findall(r"<text[^>]*>([^<]*)<", rendered(command, tmp_path / "a.svg").read_text())
    listed = tab.root.locator("[aria-pressed=true] > .motes-label").all_text_contents()
    hidden = tab.root.locator("[aria-pressed=false] > .motes-label").all_text_contents()
    words = set(map(html.unescape, words))
    assert set(listed) <= words and words.isdisjoint(hidden)
    assert {text for text, _ in tab.words() if not text[0].isdecimal()} & {
        "bill (mm)",
        "seen",
        "mass",
    } <= words
    assert np.array_equal(plot.view.framing.box, plot_of(FIGURES[name](tmp_path)).view.framing.box)


def random_controls(scene, random):
    """What a browser might send. Each control is left alone half of the time."""
    (low, high), *_ = np.array(scene["bounds"])
    cuts = low + np.sort(random.uniform(-0.2, 1.2, (2, 3)), axis=0) * (high - low)
    camera, groups = scene["view"]["camera"], len(scene["paint"]["keys"][0]["entries"])
    moved = np.add(camera["position"], random.normal(size=3) * scene["world"]["size"]).tolist()
    controls = {
        "camera": camera | {"position": moved},
        "light": {"position": moved, "falloff": 9 * scene["world"]["size"]},
        "shadows": not scene["view"]["shadows"],
        "finish": "metallic",
        "size": 1.62,
        "color": str(random.choice(scene["colors"])) if scene["colors"] else None,
        "hidden": random.choice(groups + 2, 2).tolist(),
        "theme": "dark",
        "limits": [[None, cuts[1, 0].round(1)], [cuts[0, 1].round(), None], None],
        "step": 2,
    }
    return {name: value for name, value in controls.items() if random.random() < 0.5}


@pytest.mark.parametrize("name", FIGURES)
@pytest.mark.parametrize("seed", range(2))
def test_the_code_draws_what_the_figure_saves(name, seed, tmp_path):
    fig, random = FIGURES[name](tmp_path), np.random.default_rng([seed, len(name)])
    for _ in range(3):
        move(fig, **random_controls(move(fig), random))
    page, python, command = saved(fig, tmp_path / "a.png"), asked(fig, True), asked(fig, False)
    assert python["note"] == command["note"] == ""
    assert_alike(saved(run(python["text"]), tmp_path / "b.png"), page)
    assert_alike(rendered(command["text"], tmp_path / "c.png"), page)


def test_every_form_of_argument_reaches_the_command(tmp_path):
    options = {
        "color": "kind",
        "palette": {"7": (1, 0, 0), 'it\'s, "b"': "teal"},
        "order": ['it\'s, "b"', "7"],
        "opacity": {"7": 0.5},
        "na_color": (0, 0, 1),
        "xlim": (None, 55),
        "ylim": (pd.Timestamp("2020-02-01"), None),
        "aspect": (20, 1, 0.1),
        "camera": {"look_at": [45, "2020-06-01", 4000]},
        "light": (1, -1, 2),
        "azim": -20,
        "floor": False,
        "axes": True,
        "legend": "on data",
        "title": "-$HOME & `more`",
        "labels": {"mass": "Mass, in g=1", "kind": {"7": "Seven"}},
        "hover": ["site", "time"],
    }
    fig = birds(tmp_path, **options).annotate("a=b", (45, "2020-06-01", 4000))
    page = saved(fig, tmp_path / "a.png")
    assert_alike(rendered(asked(fig, False)["text"], tmp_path / "b.png"), page)
    assert_alike(saved(run(asked(fig, True)["text"]), tmp_path / "c.png"), page)


def test_data_from_python_goes_by_its_callers_names(tmp_path):
    table = pd.DataFrame(np.random.default_rng(0).random((30, 4)), columns=[*"xyz", "w"])
    names = ["a", "b", "c"] * 10
    points = motes.scatter(table, color=names, size=table["w"]).edit(hide="a", size=2)
    fig = motes.overlay(points, motes.lines(table, color="black").edit(xlim=(None, 0.5)))
    move(fig, hidden=[0], size=0.5)
    python = asked(fig, True)
    assert python["note"] == ""
    again = run(python["text"], table=table)
    assert_alike(saved(again, tmp_path / "a.png"), saved(fig, tmp_path / "b.png"))
    assert len(again.scene.spheres) == 10
    assert asked(fig, False)["text"] == "" and "Python" in asked(fig, False)["note"]

    unnamed = motes.scatter(table * 2, color=table["w"] + 1)
    assert asked(unnamed, True)["note"].endswith("in place of: data, color.")
    assert re.search("FILE.* carry the color,", asked(unnamed, False)["note"])


def test_a_file_copies_the_view_by_the_names_that_it_shows(view, tmp_path):
    def figure():
        labels = {"kind": {"7": "Seven"}, "time": "Day"}
        return birds(tmp_path, color="kind", labels=labels, shadows="off")

    tab = view(figure(), "file", size=(200, 600), time="time")
    tab.toggle("Seven")
    tab.toggle("missing")
    tab.slider("seen to").fill("120")
    tab.page.keyboard.press(".")
    tab.drag(20, 5)
    count, python, flags = int(tab.counts()[0].split()[0]), tab.copied("Python"), tab.copied("CLI")
    fig = run(python, fig=figure(), motes=motes)
    assert 0 < len(fig.scene.spheres) == count < 15
    command = f"{asked(figure(), False)['text']} {flags}"
    assert_alike(rendered(command, tmp_path / "a.png"), saved(fig, tmp_path / "b.png"))


def test_a_flat_figure_that_is_zoomed_in_on_is_saved_with_the_ticks_of_the_screen(view, tmp_path):
    data = pd.DataFrame(
        np.random.default_rng(0).uniform((0, 1000), (100, 2000), (200, 2)), columns=["a", "b"]
    )
    fig = motes.scatter(data, "a", "b", aspect="cube", shadows="off")
    tab = view(fig, size=PAGE)
    for _ in range(8):
        tab.page.keyboard.press("+")
    tab.settle()
    shown = np.array([float(text) for text, _ in tab.words() if text[0].isdecimal()])
    words = re.findall(r"<text[^>]*>([^<]*)<", saved(fig, tmp_path / "a.svg").read_text())
    ticks = np.array([float(text) for text in words if text[0].isdecimal()])
    assert {"a", "b"} <= set(words)
    for each in shown, ticks:
        across, up = each[each < 1000], each[each >= 1000]
        assert min(len(across), len(up)) >= 2
        assert np.abs(across - 50).max() < 25 and np.abs(up - 1500).max() < 200


def test_the_command_for_a_mesh_draws_its_faces(tmp_path):
    (path := tmp_path / "a.obj").write_text(
        "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 2 3\nf 1 2 4\n"
    )
    figure = motes.mesh(path)
    command = as_command(plot_of(figure))
    rendered(command.text, tmp_path / "command.png")
    assert (tmp_path / "command.png").read_bytes() == saved(figure, tmp_path / "a.png").read_bytes()


@pytest.mark.parametrize(
    "options",
    [
        {"arrows": np.eye(3)},
        {"edges": [[0, 1], [0, 2]]},
        {"xerr": ([1, 1, 1], [2, 2, 2])},
        {"where": [True, True, False]},
    ],
)
def test_a_command_owns_up_to_the_few_values_that_no_flag_carries(options, tmp_path):
    (path := tmp_path / "a.csv").write_text("x,y,z\n0,0,0\n1,0,1\n0,1,1\n")
    text, note = as_command(plot_of(motes.scatter(path, **options)))
    (name,) = options
    assert f"--{name}" not in text and name in note
