"""What a command takes as its INPUT: pipes, several files, and the flags for reading."""

import gzip
import io
import os
import subprocess
import sys
import tempfile
import threading
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from field_files import by_chemfiles, write_field_file
from PIL import Image
from point_files import POINTS, WRITERS, dump, rows, table, write

import motes
from motes.cli import main

ROOT = Path(__file__).parents[2]
SMALL = ["--width", "64", "--height", "48", "--samples", "1"]
SEEKING = (".parquet", ".npy", ".npz", ".h5ad", ".las", ".laz")
FIELD_TEXTS = "a.gro a.sdf a.mol2 data.water POSCAR a.obj a.off text.stl points3D.txt a.jsonl"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "tmp").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "tmp"))


@pytest.fixture
def piped(monkeypatch):
    return lambda content: monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content)))


def written(folder, name):
    return (write if name in WRITERS else write_field_file)(folder, name)


@pytest.mark.parametrize(
    "name", [*(name for name in WRITERS if not name.endswith(SEEKING)), *FIELD_TEXTS.split()]
)
def test_a_pipe_is_told_by_what_it_holds(tmp_path, piped, name):
    path = written(tmp_path, name)
    plain = gzip.decompress(path.read_bytes()) if name.endswith(".gz") else path.read_bytes()
    for content in (plain, gzip.compress(plain)):
        piped(content)
        np.testing.assert_array_equal(motes.read("-").iloc[:, :3], motes.read(path).iloc[:, :3])
    assert list((tmp_path / "tmp").iterdir()) == []


@pytest.mark.parametrize(
    "name",
    [
        *(name for name in WRITERS if name.endswith(SEEKING)),
        *("a.xlsx", "a.feather", "a.e57", "a.gsd", "run.xtc", "run.trr", "run.dcd"),
    ],
)
def test_a_format_that_must_seek_says_so(tmp_path, piped, name):
    piped(written(tmp_path, name).read_bytes())
    with pytest.raises(motes.MotesError, match=r"^standard input: .* must seek"):
        motes.read("-")


@pytest.mark.parametrize("name", ["-", "/dev/stdin"])
def test_a_real_pipe(name):
    command = [sys.executable, "-m", "motes", "info", name, "--sep", "~"]
    text = table().to_csv(sep="~", index=False)
    ended = subprocess.run(command, input=text, capture_output=True, text=True)
    assert "rows: 12" in ended.stdout, ended.stderr


def test_a_named_pipe_keeps_its_suffix_and_is_no_tile(capsys):
    os.mkfifo("a.xyzrgb")
    writer = threading.Thread(target=Path("a.xyzrgb").write_text, args=["1 2 3 1 0 0\n"])
    writer.start()
    assert motes.read("a.xyzrgb")["red"].tolist() == [1]
    writer.join()
    assert main(["render", "a.xyzrgb", "a.xyzrgb", "-o", "a.png"]) == 1
    assert "a.xyzrgb: It is a pipe" in capsys.readouterr().err


def test_a_pipes_errors_name_the_pipe(piped, capsys):
    for content, cause in ((b"", "It is empty"), (b"3\n\nO 0 0 0\n", "It is cut short")):
        piped(content)
        assert main(["info", "-"]) == 1
        assert f"standard input: {cause}" in capsys.readouterr().err


@pytest.mark.parametrize("name", ["digits.csv", "spheres.toml"])
def test_a_pipe_gives_the_picture_that_its_file_does(piped, name):
    piped((ROOT / "examples" / name).read_bytes())
    assert main(["render", "-", "-o", "pipe.png", *SMALL]) == 0
    assert main(["render", str(ROOT / "examples" / name), "-o", "file.png", *SMALL]) == 0
    np.testing.assert_array_equal(Image.open("pipe.png"), Image.open("file.png"))


@pytest.mark.parametrize("inputs", [["-"], ["dump.*"], ["a.gro", "b.xtc"]])
def test_a_trajectory_plays_from_a_pipe_or_from_several_files(tmp_path, piped, capsys, inputs):
    steps = [dump("x y z", rows(*(POINTS + 9 * step).T)) for step in range(3)]
    steps = [text.replace("STEP\n0", f"STEP\n{step}") for step, text in enumerate(steps)]
    for step, text in enumerate(steps):
        Path(f"dump.{step}").write_text(text)
    write_field_file(tmp_path, "a.gro")
    by_chemfiles("b.xtc", steps=3)
    piped("".join(steps).encode())
    assert main(["info", *inputs]) == 0
    assert {"rows: 12", "frames: 3"} <= set(capsys.readouterr().out.splitlines())
    piped("".join(steps).encode())
    assert main(["render", *inputs, "--motion", "trajectory", "-o", "%d.png", *SMALL]) == 0
    assert len({path.read_bytes() for path in tmp_path.glob("*.png")}) == 3


def test_info_takes_the_flags_for_reading(tmp_path, capsys):
    with pd.ExcelWriter("a.xlsx") as book:
        table().to_excel(book, sheet_name="all")
        table().head(5).to_excel(book, sheet_name="few")
    Path("a.csv").write_bytes("9~9~9~9\nx~y~z~é\n1,500~2~3~4\n".encode("cp850"))
    text = "a.csv --sep ~ --decimal , --header 1 --encoding cp850"
    for words, line in (("a.xlsx --sheet few", "rows: 5"), (text, "bounds: x 1.5 to 1.5,")):
        assert main(["info", *words.split()]) == 0
        assert line in capsys.readouterr().out
    assert main(["info", str(write_field_file(tmp_path, "data.water"))]) == 0
    assert "unit: Å\nbonds: 8\ncell: 120 x " in capsys.readouterr().out


def test_tiles_take_the_options_of_text():
    for part in range(2):
        Path(f"{part}.csv").write_text(f"x~y~z\n{part}~2~3\n4~{part}~6\n")
    assert main(["render", "0.csv", "1.csv", "--sep", "~", "-o", "a.png", *SMALL]) == 0
