"""Render on Windows' Python under Wine and on aarch64 under qemu, and compare the bytes with ours.

    .venv/bin/python tools/platforms.py [windows] [arm] [oldest-llvmlite]

It needs x86-64 Linux, micromamba, and Debian's wine, wine64 and qemu-user. Each Python comes from
conda-forge, gets the built wheel and nothing but wheels, and is kept under .peers/. The last choice
is this machine's Python with the oldest llvmlite that motes takes. The command line is left
out: typer loads a Rust extension, and those need a newer Wine than Debian 12 has.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from uv import find_uv_bin

ROOT = Path(__file__).resolve().parents[1]
PYTHONS = ROOT / ".peers" / "platforms"
VERSION = "3.11"
OLDEST_LLVMLITE = "llvmlite==0.44.*\n"
WINE = {
    "WINEPREFIX": str(PYTHONS / "wine"),
    "WINEDEBUG": "-all",
    "WINEDLLOVERRIDES": "ucrtbase=n,b",  # Wine's own C library lacks functions that NumPy calls
}
DRAW = """
import hashlib, numpy as np, motes
from pathlib import Path
rng = np.random.default_rng(0)
points, colors = rng.integers(0, 256, (2, 300, 3)) / 256
shapes = {
    "spheres": {"spheres": motes.Spheres(points, 0.04, colors)},
    "every kind": {
        "spheres": motes.Spheres(points, 0.04, colors, opacity=0.5),
        "segments": motes.Segments(points[:20], points[1:21], 0.01),
        "ellipsoids": motes.Ellipsoids(points[20:40], [(0.1, 0.05, 0.02), (0.1, 0.1, 0)] * 10),
        "cones": motes.Cones(points[40:50], points[50:60], 0.05, 0),
        "triangles": motes.Triangles(points[60:69], np.arange(9).reshape(3, 3)),
    },
}
for name, kinds in shapes.items():
    camera = motes.Camera((3, 2, 2), (0.5, 0.5, 0.5), up=(0, 0, 1), fov=30)
    scene = motes.Scene(camera=camera, floor=motes.Floor((0, 0, 0), (0, 0, 1)), **kinds)
    for shadows in ("hard", "soft", "volume", "bounce"):
        rgba = motes.render(scene, 64, 48, shadows, 4).rgba
        print(name, shadows, hashlib.sha256(rgba.tobytes()).hexdigest()[:16])
digits = Path(motes.__file__).parent / "examples" / "digits.csv"
motes.scatter(digits, color="digit").save("digits.pdf", width="30mm")
"""


class Platform(NamedTuple):
    """What conda and uv call it, the packages that it needs, and the way to start its Python."""

    conda: str
    uv: str
    packages: tuple[str, ...]
    command: str


PLATFORMS = {
    "windows": Platform("win-64", "windows", (), "wine {0}/python.exe"),
    "arm": Platform(
        "linux-aarch64",
        "aarch64-manylinux_2_28",
        ("sysroot_linux-aarch64=2.28", "libstdcxx"),
        "qemu-aarch64 -cpu neoverse-n1 -L {0}/aarch64-conda-linux-gnu/sysroot "
        "-E LD_LIBRARY_PATH={0}/lib {0}/bin/python3",
    ),
}


def python_of(name: str) -> list[str]:
    platform, prefix = PLATFORMS[name], PYTHONS / name
    if not prefix.exists():
        source = "--platform", platform.conda, "--override-channels", "--channel", "conda-forge"
        packages = f"python={VERSION}", *platform.packages
        subprocess.run(
            ["micromamba", "create", "-qy", "-p", prefix, *source, *packages], check=True
        )
    return [word.format(prefix) for word in platform.command.split()]


def digests(python: list[str], wheel: Path, target: Path, *options: str) -> list[str]:
    """Install the wheel into `target`, and draw with an empty cache."""
    install = find_uv_bin(), "pip", "install", "--quiet", "--only-binary", ":all:"
    subprocess.run([*install, "--target", target, *options, wheel], check=True)
    environment = os.environ | WINE | {"PYTHONPATH": ".", "MOTES_CACHE_DIR": "cache"}
    (target / "draw.py").write_text(DRAW)
    output = subprocess.check_output(
        [*python, "draw.py"], cwd=target, env=environment, input="", text=True
    )
    return output.splitlines()


def main(names: list[str]) -> int:
    differences = 0
    with tempfile.TemporaryDirectory() as folder:
        build = sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder
        subprocess.run(build, cwd=ROOT, check=True)
        wheel = next(Path(folder).glob("*.whl"))
        ours = digests([sys.executable], wheel, Path(folder, "here"))
        for name in names:
            if name in PLATFORMS:
                python = python_of(name)
                options = "--python-platform", PLATFORMS[name].uv, "--python-version", VERSION
            else:
                (overrides := Path(folder, "overrides.txt")).write_text(OLDEST_LLVMLITE)
                python, options = [sys.executable], ("--overrides", str(overrides))
            theirs = digests(python, wheel, Path(folder, name), *options)
            for our_line, their_line in zip(ours, theirs, strict=True):
                print(name, their_line, "same" if our_line == their_line else "DIFFERS")
                differences += our_line != their_line
    return differences


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:] or [*PLATFORMS, "oldest-llvmlite"]))
