"""A program written against release 03f0b41. It must run for good, so it is never edited.

It writes into the current folder.
"""

import tomllib
import warnings
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from PIL import Image

import motes
from motes.cli import main

warnings.simplefilter("ignore", motes.MotesWarning)
points = np.random.default_rng(0).uniform(-1, 1, (200, 3))
table = pd.DataFrame(points * (1, 1, 500), columns=["a", "b", "c"])
table = table.assign(kind=["ant", "bee"] * 100, mass=np.linspace(0, 1, 200))
table.to_csv("in.csv", index=False)
assert list(motes.read("in.csv", 0)) == list(table)

# What a caller wrote in data space stays there, however unlike the columns are.
camera = motes.Camera((0, -2000, 0), (0, 0, 0), (0, 0, 1), 30, projection="orthographic")
figure = motes.scatter(
    table, "a", "b", "c", color="kind", palette={"ant": "red", "bee": "blue"}, radius=20,
    camera=camera, light=(0, -1, 0), finish="flat", shadows="off", floor=False, legend=False,
    background="black", hover=["mass"],
)  # fmt: skip
assert figure.camera == camera and figure.selection == []
assert np.array_equal(figure.scene.spheres.centers, table[["a", "b", "c"]])
assert (figure.scene.spheres.radii == 20).all()
frame = figure.render(120, 90, 1, 0, 1, "cpu")
shown = frame.index >= 0
expected = np.where(frame.index[shown, None] % 2, (0, 0, 255), (255, 0, 0))
assert np.array_equal(frame.rgba[shown, :3], expected) and not frame.rgba[~shown, :3].any()
assert np.allclose(figure.project([(0, 0, 0)], 120, 90), (60, 45))

figure = motes.scatter(
    points, color=table.mass, cmap="gray", vmin=0, vmax="p100", na_color="red", size=2, elev=90,
    azim=-90, up="z", projection="orthographic", zoom=0.9, axes=True, title="$5 or $6",
)  # fmt: skip
assert np.allclose(figure.scene.spheres.colors[:, 0], table.mass, atol=0.01)
figure.light = motes.Light(position=(0, 0, 9), size=1)
figure.camera = motes.Camera((0, -6, 3))
for name in ("a.png", "a.jpg", "a.pdf", "a.svg", "a.toml", "a.html", "a.sb3"):
    figure.save(name, 160, 120, samples=1, seed=1, threads=1)
assert Image.open("a.png").size == (160, 120) and "$5 or $6" in Path("a.svg").read_text("utf-8")
assert "project.json" in zipfile.ZipFile("a.sb3").namelist()
assert tomllib.loads(Path("a.toml").read_text("utf-8"))["version"] >= 1
assert motes.load_scene("a.toml").camera == figure.camera
figure.save("%02d.png", 32, 24, samples=1, frames=2, motion="light")
assert Path("01.png").exists()
assert figure.to_matplotlib(Figure().add_subplot(), 40, 30, samples=1).get_xlim() == (0, 40)

spheres = motes.Spheres([(0, 0, 1)], 1, (0.8, 0.2, 0.2), motes.Material(reflectance=0.3), rows=[7])
plane = motes.Plane((0, 0, 0), (0, 0, 1), checker="black")
lights = [motes.Light(direction=(1, -1, 2))]
scene = motes.Scene(spheres, motes.Camera((0, -6, 3), (0, 0, 1)), [plane], lights, motes.Sky())
frame = motes.render(scene, 48, 36, "hard", 1, 0, 1)
slow = motes.reference.render(scene, 48, 36, "hard", 1, 0)
assert frame.index[18, 24] == 7 and np.abs(frame.rgba - slow.rgba.astype(int)).mean() < 0.5
assert abs(frame.depth[18, 24] - (40**0.5 - 1)) < 0.01 and frame.stats.rays > frame.stats.pixels
passes = list(motes.render_progressive(scene, 48, 36, blocks=(6, 3)))
assert [each.block for each in passes[:2]] == [6, 3]
assert np.array_equal(passes[-1].rgba, frame.rgba)
assert np.array_equal(motes.Figure(scene, "hard").render(48, 36, 1).rgba, frame.rgba)
motes.Frame(frame.rgba, frame.index, frame.depth, frame.stats).save("frame.png")
motes.save_scene(scene, "scene.toml")

tree = motes.SphereTree([(0, 0, 0)], 1)
assert np.allclose(np.ravel(tree.closest_hit([(0, 0, 5)], [(0, 0, -1)])), (4, 0))
assert not tree.any_hit([(0, 0, 5)], [(0, 0, -1)], 3).any()
grid = motes.DensityGrid.from_points(points, 0.1, 16)
below, above = grid.transmittance([(0, 0, -2), (0, 0, 2)], (0, 0, 9))
assert below < 0.7 and above == 1

flags = "--x a --y b --z c --color kind --highlight bee --order bee --no-floor --axes --elev 10"
small = "-o out.png --width 80 --height 60 --samples 1"
assert main(f"render --legend in.csv {small} {flags}".split()) == 0
assert main(f"render scene.toml {small} --shadows soft --stats".split()) == 0
assert main(["info", "in.csv"]) == 0
assert main(f"render in.csv {small} --x nothing".split()) == 1
assert main(f"render in.csv {small} --nothing".split()) == 2
try:
    motes.scatter(table, "a", "b", "c", color="nothing")
except motes.MotesError as error:
    assert isinstance(error, ValueError)
else:
    raise AssertionError
