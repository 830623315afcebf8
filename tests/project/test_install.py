"""A built wheel and a git URL, each in a clean environment outside the source folder."""

import base64
import json
import os
import re
import subprocess
import sys
import tomllib
import zipfile
import zlib

import field_files
import numpy as np
import point_files
import pytest
from PIL import Image
from scenes import ROOT
from uv import find_uv_bin

SMALL = ["--width", "120", "--height", "90", "--samples", "1"]
BARE = f"""
from motes.cli import main
assert main(["render", "digits.csv", "-o", "a.png", *{SMALL}]) == 0
assert main(["render", "digits.csv", "-o", "a.html", "--shadows", "off"]) == 0
assert main(["render", "spheres.toml", "-o", "a.sb3"]) == 0
assert main(["info", "a.laz"]) == 1
"""
EVERY_MODE = """
import os
os.environ["MOTES_CACHE_DIR"] = "empty cache"
more = {"opacity": 0.5, "edges": [(0, 1)], "aperture": 0.01, "xerr": 1, "envelope": "hull"}
for shadows in ("soft", "volume", "bounce"):
    for options in ({}, more):
        figure = motes.scatter("digits.csv", color="digit", shadows=shadows, **options)
        frame = figure.render(32, 24, 2)
        assert frame.index.max() > 0
        print(frame.rgba.tolist())
"""
# The oldest llvmlite that motes takes comes with this Numba.
BESIDE = "scanpy", "numba==0.61.*", "llvmlite==0.44.*"
PYTHONS = ["3.11", "3.12", "3.13", "3.14"]
MACOS = {"MACOSX_DEPLOYMENT_TARGET": "14.0"}  # the oldest that pyproj has wheels for, on Arm
PLATFORMS = {
    "windows": PYTHONS,
    "aarch64-apple-darwin": PYTHONS,
    "x86_64-apple-darwin": PYTHONS[:-1],  # llvmlite's wheels for it end there
    "aarch64-manylinux_2_28": PYTHONS,
    "x86_64-manylinux_2_28": PYTHONS,
}
DRAW = "motes.scatter('digits.csv', shadows='volume', legend=False)"
USES = {
    "ase": "assert len(motes.read('POSCAR')) == len(motes.read('data.water')) == 12",
    "astro": "assert len(motes.read('a.fits')) == len(motes.read('a.ecsv')) == 12",
    "dask": "import dask.dataframe as dd, distributed\n"
    "table = dd.from_pandas(motes.read('digits.csv'), npartitions=2)\n"
    "assert motes.scatter(table).render(32, 24).index.max() > 0",
    "e57": "assert len(motes.read('a.e57')) == 12",
    "excel": "assert len(motes.read('a.xlsx')) == 12",
    "gl": f"assert {DRAW}.render(32, 24, 1, backend='gl').index.max() > 0",
    "gpu": "assert motes.scatter('digits.csv').render(32, 24, 1, backend='gpu').index.max() > 0",
    "h5ad": "assert len(motes.read('a.h5ad')) == 12",
    "hdf5": "assert len(motes.read('snapshot.hdf5')) == 12",
    "las": "assert len(motes.read('a.laz')) == 12",
    "md": "assert len(motes.read('a.gro')) == len(motes.read('a.gsd')) == 12",
    "mesh": "assert len(motes.read('a.stl')) == len(motes.read('a.off')) == 12",
    "movie": f"{DRAW}.save('a.mp4', 32, 24, frames=2, samples=1)",
    "notebook": "import motes.viewer.widget",
    "parquet": "assert len(motes.read('a.parquet')) == 12",
    "pcd": "assert len(motes.read('packed.pcd')) == 12",
    "pdb": "assert len(motes.read('a.pdb')) == 12",
    "vtk": "assert len(motes.read('a.vtk')) == len(motes.read('a.vtp')) == 12",
    "zarr": "assert len(motes.read('a.zarr.zip')) == 12",
}


class Installation:
    def __init__(self, folder):
        self.folder, self.programs = folder, folder / "env" / "bin"
        self.run(find_uv_bin(), "venv", "--python", sys.executable, "env")

    def run(self, *words, cwd=None):
        environment = {k: v for k, v in os.environ.items() if not k.startswith("PYTHON")}
        ended = subprocess.run(
            words, cwd=cwd or self.folder, env=environment, capture_output=True, text=True
        )
        assert ended.returncode == 0, ended.stderr
        return ended

    def install(self, *extras):
        """motes with these extras, and nothing else."""
        wheel = f"motes[{','.join(extras)}] @ {next(self.folder.glob('*.whl')).as_uri()}"
        self.run(find_uv_bin(), "pip", "install", "--exact", "--python", "env", wheel)

    def python(self, code):
        strict = "import motes, warnings; warnings.simplefilter('error', motes.MotesWarning)"
        return self.run(self.programs / "python", "-c", f"{strict}\n{code}")

    def versions(self):
        listed = self.run(
            find_uv_bin(), "pip", "list", "--format", "json", "--python", "env"
        ).stdout
        return {each["name"]: each["version"] for each in json.loads(listed)}

    def files(self):
        return contents(next(self.folder.glob("env/lib/*/site-packages/motes")))


def contents(package):
    files = [file for file in package.rglob("*") if file.is_file() and file.suffix != ".pyc"]
    return {file.relative_to(package) for file in files}


def test_the_wheel_works_bare_with_each_extra_alone_and_beside_scanpy(tmp_path):
    installation = Installation(tmp_path)
    installation.run(
        sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path, cwd=ROOT
    )
    installation.install()
    shipped = installation.files()
    assert contents(ROOT / "src" / "motes") <= shipped
    for name in ("digits.csv", "spheres.toml"):
        (tmp_path / name).write_bytes((ROOT / "examples" / name).read_bytes())
    for name in ("a.h5ad", "a.laz", "a.parquet", "packed.pcd", "a.pdb"):
        point_files.write(tmp_path, name)
    for name in field_files.FIELD_WRITERS:
        field_files.write_field_file(tmp_path, name)

    newest = installation.python(EVERY_MODE).stdout
    assert "numba" not in installation.versions()
    installation.run(installation.programs / "motes", "demo", *SMALL)
    errors = installation.python(BARE).stderr
    for picture in ("motes-demo/spheres.png", "motes-demo/digits.png", "a.png"):
        assert np.asarray(Image.open(tmp_path / picture)).std() > 10
    modules = re.search(r'load\("host-file.js", "(.+?)"', (tmp_path / "a.html").read_text("utf-8"))
    assert b"webgl2" in zlib.decompress(base64.b64decode(modules[1]))
    assert "project.json" in zipfile.ZipFile(tmp_path / "a.sb3").namelist()
    assert 'pip install ".[las]"' in errors
    assert installation.files() == shipped  # so the install may be read-only

    for extra, use in USES.items():
        installation.install(extra)
        installation.python(use)

    installation.run(find_uv_bin(), "pip", "install", "--exact", "--python", "env", *BESIDE)
    before = installation.versions()
    installation.run(find_uv_bin(), "pip", "install", "--python", "env", *tmp_path.glob("*.whl"))
    assert before.items() < installation.versions().items()
    oldest = installation.python(f"import scanpy\n{EVERY_MODE}").stdout
    pictures = (np.array(list(map(json.loads, each.splitlines()))) for each in (oldest, newest))
    assert abs(np.subtract(*pictures)).max() <= 1


def test_from_a_git_url_the_main_job_runs_without_numba(tmp_path):
    installation, repository = Installation(tmp_path), tmp_path / "repository"
    tracked = "src", "tools/wheel", "examples", "pyproject.toml", "README.md", "LICENSE"
    git = "git", "-c", "user.name=motes", "-c", "user.email=", "-C", repository
    installation.run("git", "init", repository)
    installation.run(*git, "--work-tree", ROOT, "add", *(ROOT / name for name in tracked))
    installation.run(*git, "commit", "--message", "The sources as they are")
    url = f"motes @ git+{repository.as_uri()}"
    installation.run(find_uv_bin(), "pip", "install", "--python", "env", url)
    (tmp_path / "digits.csv").write_bytes((ROOT / "examples" / "digits.csv").read_bytes())
    assert "numba" not in installation.versions()
    command = "render", "digits.csv", "--color", "digit", "-o", "a.png", *SMALL
    installation.run(installation.programs / "motes", *command)
    assert np.asarray(Image.open(tmp_path / "a.png")).std() > 10


def test_every_extra_is_tried():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    assert {*USES, "all"} == set(project["optional-dependencies"])


@pytest.mark.parametrize("platform", PLATFORMS)
def test_wheels_alone_are_enough_on_each_platform_and_python(platform):
    for version in PLATFORMS[platform]:
        target = "--python-platform", platform, "--python-version", version
        command = find_uv_bin(), "pip", "compile", "--only-binary", ":all:", "--extra", "all"
        ended = subprocess.run(
            [*command, *target, "--no-python-downloads", "pyproject.toml"],
            cwd=ROOT,
            env=os.environ | MACOS,
            capture_output=True,
            text=True,
        )
        assert "llvmlite==" in ended.stdout and "laspy==" in ended.stdout, ended.stderr
