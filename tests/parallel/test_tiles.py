import subprocess
import sys
from functools import partial

import laspy
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from filmed import filmed
from PIL import Image
from plotted import saved
from split import assert_same_frame, clusters, write_tiles

import motes
from motes.cli import main

SIZE = 160, 120, 3
SMALL = ["--width", "160", "--height", "120", "--samples", "1", "--no-floor"]
scatter = partial(motes.scatter, floor=False)


@pytest.fixture
def table(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    table = clusters(2000)
    table.to_parquet("whole.parquet")
    write_tiles(table, tmp_path / "tiles")
    return table


def picture(path):
    return np.asarray(Image.open(path))


@pytest.mark.parametrize("name", ["tiles", "tiles/*.parquet", "**/part.*"])
def test_a_folder_or_a_glob_is_one_cloud(table, name, tmp_path):
    (tmp_path / "tiles" / "_SUCCESS").touch()
    (tmp_path / "tiles" / ".part.8.parquet").touch()
    local = scatter(table, shadows="volume")
    assert_same_frame(scatter(name).render(*SIZE), local.render(*SIZE))


def test_the_command_takes_a_folder_or_what_the_shell_made_of_a_glob(table, capsys):
    assert main(["render", "whole.parquet", "-o", "a.png", "--shadows", "volume", *SMALL]) == 0
    assert main(["render", "tiles", "-o", "b.png", *SMALL]) == 0
    tiles = [f"tiles/part.{number}.parquet" for number in range(7, 14)]
    assert main(["render", *tiles, "-o", "c.png", *SMALL]) == 0
    assert capsys.readouterr().out.count("2,000 points") == 3
    np.testing.assert_array_equal(picture("b.png"), picture("a.png"))
    np.testing.assert_array_equal(picture("c.png"), picture("a.png"))


def test_a_column_that_is_kept_in_the_names_of_folders(table, tmp_path):
    table["site"] = np.repeat([None, "a/b 1", "c"], [500, 500, 1000])
    pq.write_to_dataset(pa.table(table), "sites", partition_cols=["site"])
    np.testing.assert_array_equal(
        saved(scatter("sites", color="site"), tmp_path),
        saved(scatter(table, color="site", shadows="volume"), tmp_path),
    )


def test_a_movie_of_tiles_is_the_local_one_and_notices_a_changed_tile(table, tmp_path):
    movie = {"frames": 2, "motion": "turntable,light"}
    local = filmed(scatter(table, color="teal", shadows="volume"), tmp_path / "a", **movie)
    figure = scatter("tiles", color="teal")
    np.testing.assert_array_equal(filmed(figure, tmp_path / "b", **movie), local)
    with pytest.warns(motes.MotesWarning, match="Kept 2 of 2"):
        filmed(figure, tmp_path / "b", **movie)
    tile = pd.read_parquet("tiles/part.8.parquet")
    tile.assign(x=tile["x"] / 2).to_parquet("tiles/part.8.parquet")
    assert (filmed(figure, tmp_path / "b", **movie) != local).any(axis=(1, 2, 3)).all()


def test_tiles_need_no_dask(table):
    script = f"""
import sys
sys.modules["dask"] = sys.modules["distributed"] = None
from motes.cli import main
assert main(["render", "tiles", "-o", "%d.png", "--frames", "2", *{SMALL}]) == 0
assert main(["render", "tiles", "-o", "a.png", "--workers", "2"]) == 1
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert 'pip install ".[dask]"' in done.stderr
    assert not np.array_equal(picture("0.png"), picture("1.png"))


def split_las(survey, folder):
    """West to east, as LAS and LAZ by turns, with an empty tile among them."""
    survey.points = survey.points[np.argsort(survey.x, kind="stable")]
    survey.write(folder / "whole.las")
    (folder / "tiles").mkdir()
    for number, rows in enumerate(
        np.split(np.arange(len(survey.x)), [300, 300, len(survey.x) // 2])
    ):
        tile = laspy.LasData(survey.header.copy(), survey.points[rows])
        tile.write(
            folder / "tiles" / f"{number}.{'las' if number % 2 else 'laz'}",
            laz_backend=laspy.LazBackend.Lazrs,
        )
    local = scatter(folder / "whole.las", shadows="volume")
    return scatter(folder / "tiles").render(*SIZE), local.render(*SIZE)


def test_a_dark_tile_is_not_taken_for_8_bit_colour(tmp_path):
    survey, rng = laspy.create(point_format=2), np.random.default_rng(0)
    survey.x, survey.y, survey.z = rng.uniform(0, 1, (3, 3000)) * [[300], [200], [10]]
    survey.red = survey.green = survey.blue = np.where(survey.x < 100, 200, 60_000)
    assert_same_frame(*split_las(survey, tmp_path))


@pytest.mark.parametrize("name", ["autzen_110k.laz", "aerial_14.las"])
def test_real_lidar_in_tiles(real_data, name, tmp_path):
    survey = laspy.read(real_data / name, laz_backend=laspy.LazBackend.Lazrs)
    assert_same_frame(*split_las(survey, tmp_path))


def test_a_fault_names_its_tile(table, tmp_path):
    figure = scatter("tiles", color="kind")
    table.head(5).to_parquet("tiles/part.8.parquet")
    with pytest.raises(motes.MotesError, match=r"part\.8\.parquet: It had 400 points before"):
        figure.render(*SIZE)
    table.drop(columns="kind").to_parquet("tiles/part.8.parquet")
    with pytest.raises(motes.MotesError, match=r"part\.8\.parquet: There is no column 'kind'"):
        scatter("tiles", color="kind")
    table.rename(columns=str.upper).to_parquet("tiles/part.8.parquet")
    with pytest.raises(motes.MotesError, match="positions in X, Y, Z, and others in x, y, z"):
        scatter("tiles")
    (tmp_path / "tiles/part.8.parquet").write_bytes(b"PAR1 and no more")
    with pytest.raises(motes.MotesError, match=r"part\.8\.parquet: "):
        scatter("tiles")


def test_nothing_to_draw(tmp_path):
    with pytest.raises(motes.MotesError, match="holds no Parquet, LAS or LAZ file"):
        scatter(tmp_path)
    with pytest.raises(motes.MotesError, match="No file matches"):
        scatter(tmp_path / "*.laz")
