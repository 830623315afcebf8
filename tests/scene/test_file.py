from dataclasses import replace
from pathlib import Path

import pytest
from scenes import random_scene, showcase, with_kinds, with_opacity, with_segments

import motes
from motes import Camera, Floor, Light, Material, Plane, Scene, Segments, Sky, Spheres
from motes.scene import Shapes

VERSION_1 = Path(__file__).parent / "files" / "version-1.toml"
VERSION_2 = VERSION_1.with_name("version-2.toml")
VERSION_3 = VERSION_1.with_name("version-3.toml")
HEAD = "version = 2\n[camera]\nposition = [0, -5, 0]\n"
SPHERE = "[[spheres]]\ncenter = [0, 0, 0]\nradius = 1\n"
SEGMENT = "[[segments]]\nstart = [0, 0, 0]\nradius = 1\n"


def test_a_version_1_file_opens_whole():
    brass = Material(diffuse=0.5, specular=2, shininess=9, reflectance=0.7, metal=True, flat=True)
    colors = [(1, 0, 0), (0.25, 0.5, 0.75), (0.8, 0.8, 0.8)]
    centers, materials = [(1, 2, 3), (0, 0, 1), (4, 4, 4)], ["glossy", brass, "matte"]
    assert motes.load_scene(VERSION_1) == Scene(
        Spheres(centers, [0.5, 1, 2], colors, materials, rows=[40, 1, 2]),
        Camera((0, -9, 2), (0, 0, 1), (0, 1, 1), 25, projection="orthographic", min_aspect=1.5),
        [Plane((0, 0, 0), (0, 0, 1), "white", material="mirror", checker="black", checker_size=2)],
        [
            Light(position=(3, 3, 9), color="yellow", intensity=0.5, size=1, falloff=20),
            Light(direction=(0, 0, 1), size=10),
        ],
        Sky("white", "blue", ground="black", up=(0, 0, 1)),
        floor=Floor((0, 0, -1), (0, 0, 1)),
        environment=Sky("red", "lime"),
        ambient=0.25,
        max_bounces=3,
        tone_map="clamp",
    )


def test_a_version_2_file_opens_whole():
    before = motes.load_scene(VERSION_1)
    kept = (getattr(before.spheres, name) for name in ("centers", "radii", "colors", "materials"))
    starts, ends, colors = [(1, 2, 3), (4, 4, 4)], [(0, 0, 1), (4, 4, 4)], ["blue", (0.8, 0.8, 0.8)]
    assert motes.load_scene(VERSION_2) == replace(
        before,
        spheres=Spheres(*kept, rows=[40, 1, 2], opacity=[0.15, 1, 1]),
        segments=Segments(starts, ends, [0.1, 3], colors, ["metallic", "matte"], opacity=[0.5, 1]),
        camera=replace(before.camera, aperture=0.02),
    )


def test_a_version_3_file_opens_whole(tmp_path):
    semiaxes, turns = [(1, 0.5, 0), (1, 2, 3)], [(0, 1, 0, 1), (1, 0, 0, 0)]
    looks = ["red", (0.8, 0.8, 0.8)], ["glossy", "matte"]
    expected = Scene(
        camera=Camera((0, -9, 2)),
        ellipsoids=motes.Ellipsoids(
            [(1, 2, 3), (0, 0, 0)], semiaxes, turns, *looks, opacity=[0.5, 1]
        ).with_rows([7, 1]),
        cones=motes.Cones([(0, 0, 0)], [(0, 0, 2)], 0.5, 0, "blue"),
        triangles=motes.Triangles(
            [(0, 0, 0), (1, 0, 0), (0, 1, 0), (1, 1, 1)],
            [(0, 1, 2), (1, 3, 2)],
            ["red", "lime", "blue", "white"],
            ["flat", Material(specular=2)],
            normals=[(0, 0, 1), (0, 1, 1), (1, 0, 1), (1, 1, 1)],
            opacity=[1, 0.25],
        ).with_rows([10, 11, 12, 13]),
    )
    motes.save_scene(expected, tmp_path / "a.toml")
    assert motes.load_scene(VERSION_3) == motes.load_scene(tmp_path / "a.toml") == expected


@pytest.mark.parametrize("seed", range(12))
def test_a_scene_round_trips(seed, tmp_path):
    scene = random_scene(seed, 9) if seed else motes.load_scene(VERSION_2)
    if seed % 4 > 1:
        scene = with_kinds(scene, seed)
    if seed % 3 == 1:  # joined meshes have a value for each corner
        scene = scene.with_shapes(Shapes.join([scene.shapes, with_kinds(scene, seed + 1).shapes]))
    if seed % 2:
        scene = with_opacity(with_segments(scene, seed, 7), seed)
    motes.save_scene(scene, tmp_path / "a.toml")
    assert motes.load_scene(tmp_path / "a.toml") == scene


def test_no_lights_and_no_spheres_stay_none(tmp_path):
    scene = Scene(Spheres([], 1), Camera((1, 1, 1)), lights=[])
    motes.save_scene(scene, tmp_path / "a.toml")
    assert motes.load_scene(tmp_path / "a.toml") == scene


def test_a_file_saved_by_notepad_reads_the_same(tmp_path):
    motes.save_scene(showcase(), path := tmp_path / "a.toml")
    path.write_text(path.read_text(), encoding="utf-8-sig", newline="\r\n")
    assert motes.load_scene(path) == showcase()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HEAD + SPHERE * 2 + "colour = 'red'", r"\[\[spheres\]\] number 2.*'colour'.*'color'"),
        (HEAD + SPHERE.replace("= 1", "= -1"), r"\[\[spheres\]\] number 1: radius"),
        (HEAD + SPHERE + "material = { shine = 2 }", r"number 1: \[material\].*'shine'"),
        (HEAD + SPHERE + "material = 'glosy'", "Did you mean 'glossy'"),
        (HEAD + SPHERE + "color = [255, 0, 0]", r"color must be sRGB in 0\.\.1"),
        (HEAD + SPHERE + "opacity = 15", r"number 1: opacity must be a number from 0 to 1"),
        (HEAD + SEGMENT, r"\[\[segments\]\] number 1: end is missing"),
        (HEAD + SEGMENT + "end = [1, 1, 1]\ncenter = 3", "unknown key 'center'"),
        (HEAD + "fov = 'wide'", r"\[camera\]: fov"),
        (HEAD + "fov = nan", r"\[camera\]: fov"),
        (HEAD + "[[lights]]\nsize = 1", r"\[\[lights\]\] number 1.*position or a direction"),
        (HEAD + "[[planes]]\npoint = [0, 0, 0]", "normal is missing"),
        (HEAD + "[spheres]\nradius = 1", r"\[\[spheres\]\]"),
        (HEAD + "fov = = 3", "line 4"),
        ("max_bounces = 1000\n" + HEAD, "max_bounces"),
        ("version = 1", "camera is missing"),
        ("version = 4", "newer motes"),
        ("", "version = 3"),
    ],
)
def test_a_mistake_is_named_with_its_place(text, message, tmp_path):
    (path := tmp_path / "bad.toml").write_text(text)
    with pytest.raises(motes.MotesError, match=f"bad.toml.*{message}"):
        motes.load_scene(path)


@pytest.mark.parametrize("wrong", ["true", "'a'", "[]", "[[1]]", "{ a = 1 }", "-inf", "1979-05-27"])
@pytest.mark.parametrize("file", [VERSION_2, VERSION_3])
def test_a_wrong_value_anywhere_is_a_motes_error(file, wrong, tmp_path):
    lines, refused = file.read_text().splitlines(), 0
    keyed = [number for number, line in enumerate(lines) if " = " in line]
    for number in keyed:
        changed = [*lines[:number], f"{lines[number].split()[0]} = {wrong}", *lines[number + 1 :]]
        (path := tmp_path / "a.toml").write_text("\n".join(changed))
        try:
            motes.load_scene(path)
        except motes.MotesError:
            refused += 1
    assert refused == len(keyed) - 2 * (wrong == "true" and file == VERSION_2)  # metal and flat
