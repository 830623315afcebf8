import os
import shutil
import signal
import subprocess
import sys
from dataclasses import fields
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from plotted import blob, table
from zlib_ng import zlib_ng

import motes
from motes.cli import main
from motes.plot.options import Options

ROOT = Path(__file__).parents[2]
SMALL = ["--width", "96", "--height", "72", "--samples", "1"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    table(kind=["a", "b, c", "d"], rank=[1, 2, 10], mass=np.arange(300.0)).to_csv(
        "in.csv", index=False
    )
    shutil.copy(ROOT / "examples" / "spheres.toml", tmp_path)


def picture(path="out.png"):
    return np.asarray(Image.open(path))


@pytest.mark.parametrize(
    ("words", "options"),
    [
        ("--x|z|--y|y|--z|x|--color|teal", {"x": "z", "y": "y", "z": "x", "color": "teal"}),
        ("--color|0,0.5,1|--background|black", {"color": (0, 0.5, 1), "background": "k"}),
        ("--color|kind|--palette|red,blue,#0f0", {"color": "kind", "palette": ["r", "b", "lime"]}),
        ("--color|rank|--palette|10=red,2=blue", {"color": "rank", "palette": {10: "r", 2: "b"}}),
        ('--color|kind|--order|d,"b, c"', {"color": "kind", "order": ["d", "b, c"]}),
        ("--color|rank|--highlight|2,10", {"color": "rank", "highlight": [2, 10]}),
        ("--color|mass|--vmin|-5|--vmax|p90", {"color": "mass", "vmin": -5, "vmax": "p90"}),
        (
            "--size|mass|--radius|0.1|--finish|flat",
            {"size": "mass", "radius": 0.1, "finish": "flat"},
        ),
        ("--up|-y|--elev|-10|--azim|5|--zoom|2", {"up": "-y", "elev": -10, "azim": 5, "zoom": 2}),
        ("--where|rank > 1|--zlim|,0.5", {"where": "rank > 1", "zlim": (None, 0.5)}),
        ("--aspect|1,1,3|--xlim|-1,0", {"aspect": (1, 1, 3), "xlim": (-1, 0)}),
        ("--z|rank|--log|z|--aspect|cube", {"z": "rank", "log": "z", "aspect": "cube"}),
        (
            "--color|rank|--norm|log|--cmap|red,blue",
            {"color": "rank", "norm": "log", "cmap": ["r", "b"]},
        ),
        ("--color|kind|--legend|on data", {"color": "kind", "legend": "on data"}),
        ("--color|kind|--legend|--scalebar", {"color": "kind", "scalebar": True}),
        (
            "--color|rank|--legend=bottom|--labels|color=Rank, in all,rank:2=Two",
            {
                "color": "rank",
                "legend": "bottom",
                "labels": {"color": "Rank, in all", "rank": {2: "Two"}},
            },
        ),
        ("--panels|kind,mass|--ncols|1", {"panels": ["kind", "mass"], "ncols": 1}),
        ("--facet|kind|--opacity|a=0.2", {"facet": "kind", "opacity": {"a": 0.2}}),
        ("--radius|d=0.2|--aperture|0.1", {"radius": {"d": 0.2}, "aperture": 0.1}),
        ("--cell|1,0,0,0,1,0,0,1,1", {"cell": [(1, 0, 0), (0, 1, 0), (0, 1, 1)]}),
        ("--camera|look_at=[0,0,1]", {"camera": {"look_at": (0, 0, 1)}}),
        ("--up|1,1,0|--light|-1,0,2", {"up": (1, 1, 0), "light": (-1, 0, 2)}),
        ("--no-floor|--axes|--title|$T", {"floor": False, "axes": True, "title": "$T"}),
        (
            '--camera|position=[0,-7,2], fov=25, projection="orthographic"'
            "|--light|position=[0,0,9], size=1",
            {
                "camera": motes.Camera((0, -7, 2), fov=25, projection="orthographic"),
                "light": motes.Light(position=(0, 0, 9), size=1),
            },
        ),
    ],
)
def test_flags_mean_what_scatters_arguments_do(words, options):
    assert (
        main(["render", "in.csv", "-o", "out.png", *SMALL, "--seed", "3", *words.split("|")]) == 0
    )
    motes.scatter("in.csv", **options).save("python.png", 96, 72, samples=1, seed=3)
    assert np.array_equal(picture(), picture("python.png"))


def test_lines_edges_and_a_size_on_paper_have_flags():
    Path("edges.csv").write_text("from,to\n0,1\n5,9\n")
    paper = "render in.csv -o out.png --width 30mm --dpi 100 --font-size 5 --samples 1 --color kind"
    for words, figure in [
        ("--lines --group kind", motes.lines("in.csv", color="kind", group="kind")),
        ("--edges edges.csv", motes.scatter("in.csv", color="kind", edges=[(0, 1), (5, 9)])),
    ]:
        assert main(f"{paper} {words}".split()) == 0
        figure.save("python.png", "30mm", dpi=100, font_size=5, samples=1)
        assert np.array_equal(picture(), picture("python.png"))


def test_help_lists_every_option_and_loads_nothing_heavy():
    script = (
        "import sys; from motes.cli import main; main(['render', '--help']); "
        "assert not {'numpy', 'pandas', 'numba', 'matplotlib', 'PIL'} & set(sys.modules)"
    )
    wide = os.environ | {"COLUMNS": "200", "NO_COLOR": "1"}
    text = subprocess.check_output([sys.executable, "-c", script], env=wide, encoding="utf-8")
    assert all(
        f"--{field.name.replace('_', '-')} " in text
        for field in fields(Options)
        if field.name != "client"
    )


def test_a_scene_file_has_hard_shadows_and_its_rays_are_counted(capsys):
    assert main(["render", "spheres.toml", "-o", "out.png", "--stats", *SMALL]) == 0
    frame = motes.render(motes.load_scene("spheres.toml"), 96, 72, shadows="hard", samples=1)
    assert np.array_equal(picture(), frame.rgba)
    assert f"{frame.stats.shadow_rays:,}" in capsys.readouterr().out


def test_choices_are_printed_and_notices_are_plain_lines(capsys):
    data = table(**{"[bold]\x1b[2Jlabel": ["a", "b"]})
    data.loc[0, "x"] = np.nan
    data.rename(columns={"x": "PC1", "y": "PC2", "z": "PC3"}).to_csv("in.csv", index=False)
    assert main(["render", "in.csv", "-o", "out.png", *SMALL]) == 0
    out, err = capsys.readouterr()
    assert "PC1, PC2, PC3" in out and r"[bold]\x1b[2Jlabel" in out and "\x1b" not in out
    assert err == "note: Dropped 1 of 300 rows with no finite position.\n"


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("render in.csv", "--output"),
        ("rendre in.csv", "render"),
        ("render in.csv -o out.png --colr kind", "--color"),
        ("render in.csv -o out.png --width wide", "width must be"),
        ("render in.csv -o out.png --color knid", "Did you mean 'kind'"),
        ("render in.csv -o out.png --camera 1,2,3", "key=value"),
        ("render in.csv -o out.png --light 1,2", "three finite numbers"),
        ("render in.csv -o out.png --frame 4", "no frame 4"),
        ("render ni.csv -o out.png", "no such file"),
        ("render ni.csv -o no/out.png", "does not exist"),
        ("render in.csv -o in.csv", "it is the input"),
        ("render spheres.toml -o ./spheres.toml", "it is the input"),
        ("render spheres.toml -o out.png --color red", "--color is for data"),
        ("info ni.csv", "no such file"),
        ("demo -o in.csv", "in.csv"),
    ],
)
def test_bad_input_ends_in_a_line_or_two(words, message, capsys):
    before = {file: file.read_bytes() for file in Path().iterdir()}
    assert main(words.split()) != 0
    error = capsys.readouterr().err
    assert message in error and len(error.splitlines()) <= 2
    assert {file: file.read_bytes() for file in Path().iterdir()} == before


def test_info_shows_columns_types_counts_and_bounds(capsys):
    Path("in.csv").write_text("x,y,z,name\n1,2.5,3,ann\n4,-1,6,\n0,,0,bo\n")
    assert main(["info", "in.csv"]) == 0
    lines = [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()]
    expected = {"rows: 3", "finite points: 2", "bounds: x 1 to 4, y -1 to 2.5, z 3 to 6"}
    assert expected | {"y float64 1 -1 to 2.5", "name text 1 2 distinct: ann, bo"} <= set(lines)


@pytest.mark.parametrize(
    ("name", "line"),
    [("flat.csv", "coordinates: x, y"), ("one.csv", "there are 1"), ("spheres.toml", "spheres: 6")],
)
def test_info_describes_scenes_and_what_cannot_be_drawn(name, line, capsys):
    Path("flat.csv").write_text("x,y\n1,2\n")
    Path("one.csv").write_text("x,name\n1,a\n")
    assert main(["info", name]) == 0
    assert line in capsys.readouterr().out


def run_with_output(stream, *words):
    buffered = {name: value for name, value in os.environ.items() if name != "PYTHONUNBUFFERED"}
    command = [sys.executable, "-m", "motes", *words]
    return subprocess.run(command, stdout=stream, stderr=subprocess.PIPE, text=True, env=buffered)


def test_a_closed_pipe_does_not_stop_a_render():
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "w") as pipe:
        result = run_with_output(pipe, "render", "in.csv", "-o", "out.toml")
    assert (result.returncode, result.stderr) == (0, "")
    assert len(motes.load_scene("out.toml").spheres) == 300


def test_a_full_disk_is_one_line():
    with Path("/dev/full").open("w") as full:
        result = run_with_output(full, "--version")
    assert result.returncode == 1
    assert result.stderr == "error: Cannot write to standard output: No space left on device.\n"


@pytest.mark.parametrize("name", ["out.png", "out.jpg", "out.pdf", "out.svg", "out.toml"])
def test_an_output_that_does_not_fit_keeps_the_old_one(name, capsys, full_disk):
    Path(name).write_text("old")
    with full_disk():
        status = main(["render", "in.csv", "-o", name, *SMALL])
    assert status == 1
    assert capsys.readouterr().err.endswith(f"error: Cannot write {name}: File too large.\n")
    assert Path(name).read_text() == "old"


def test_ctrl_c_ends_quietly_and_keeps_the_old_picture(monkeypatch, capsys):
    Path("out.png").write_text("old")
    monkeypatch.setattr(zlib_ng, "adler32", lambda _: signal.raise_signal(signal.SIGINT))  # mid-PNG
    usual = signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
    assert main(["render", "in.csv", "-o", "out.png", *SMALL]) == 130
    signal.signal(signal.SIGINT, usual)
    assert capsys.readouterr().err.strip() == ""
    assert {file.name for file in Path().iterdir()} == {"in.csv", "spheres.toml", "out.png"}
    assert Path("out.png").read_text() == "old"


def test_a_scans_own_pose_is_printed_as_flags(capsys):
    np.savetxt("scan.pts", blob(900) * (2, 0.3, 2), header="900", comments="")
    assert main(["render", "scan.pts", "-o", "out.png", *SMALL]) == 0
    assert "--up y --elev 40" in capsys.readouterr().out
