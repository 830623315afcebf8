"""The manual's code runs, its links lead somewhere, and its limits are the real ones."""

import re
import shlex
import shutil
from pathlib import Path

import matplotlib.pyplot as plt
import options_page
import pytest
from scenes import ROOT

import motes
from motes import limits
from motes.cli import main

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
RECIPES = ROOT / "docs" / "recipes.md"
SMALL = ["--width", "160", "--height", "120", "--samples", "1"]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.S | re.M)


def commands(page):
    lines = (line for block in blocks(page, "sh") for line in block.splitlines())
    return [line for line in lines if line.startswith("motes render ")]


def having(language):
    pages = [page for page in PAGES if blocks(page, language) and page != RECIPES]
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    yield tmp_path
    plt.close("all")


@pytest.fixture
def public_folder(folder, public_data):
    for file in (file for each in public_data for file in each.iterdir()):
        if not (folder / file.name).exists():
            (folder / file.name).symlink_to(file)
    return folder


def run_python(page):
    code = "\n".join(blocks(page, "python"))
    exec(compile(code, page.name, "exec"), {})
    return [Path(name) for name in re.findall(r'\.save(?:fig)?\("(.+?)"', code)]


@having("python")
def test_python_blocks_run_and_write_what_they_name(page, folder):
    assert all(file.stat().st_size > 500 for file in run_python(page))


@pytest.mark.filterwarnings("ignore::motes.MotesWarning")
def test_the_recipes_in_python_run(public_folder):
    assert min(file.stat().st_size for file in run_python(RECIPES)) > 10_000


@pytest.mark.parametrize("command", commands(RECIPES), ids=lambda line: line.split()[-1])
def test_the_recipes_commands_run(command, public_folder):
    words = shlex.split(command)[1:]
    assert (
        main([*words, *(["--dpi", "72", "--samples", "1"] if "--width" in words else SMALL)]) == 0
    )
    assert Path(words[-1]).stat().st_size > 2000


@pytest.mark.parametrize(
    "command", [line for page in PAGES for line in commands(page) if " examples/" in line]
)
def test_commands_on_the_examples_run(command, folder):
    words = shlex.split(command, comments=True)[1:]
    output = Path(words[words.index("-o") + 1])
    assert main(words + SMALL + ["--frames", "2"] * (output.suffix == ".mp4")) == 0
    assert output.stat().st_size > 500


@having("toml")
def test_scene_files_load(page, folder):
    for text in blocks(page, "toml"):
        (folder / "scene.toml").write_text(text)
        assert len(motes.load_scene("scene.toml").spheres) > 0


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
            assert anchor in [heading.lower().replace(" ", "-") for heading in headings]


def test_the_reference_has_every_public_name_and_the_true_limits():
    text = (ROOT / "docs" / "reference.md").read_text("utf-8")
    assert [name for name in motes.__all__ if f"`{name}" not in text] == []
    stated = re.findall(r"\| ([\d,e]+) \|$", text, re.M)
    names = "SIDE PIXELS SAMPLES POINTS MAGNITUDE BOUNCES LIGHTS PLANES GRID_RESOLUTION"
    names += " PANELS FRAMES STOPS THREADS WORKERS COPIES TRAIL LIGANDS"
    true = [getattr(limits, f"MAX_{name}") for name in names.split()]
    assert [float(number.replace(",", "")) for number in stated] == true


def test_the_page_of_options_is_what_the_declarations_say():
    assert options_page.PAGE.read_text("utf-8") == options_page.page()
