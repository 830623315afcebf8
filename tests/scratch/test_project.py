"""The exported file: what is in it, and what is refused or named."""

import hashlib
import json
import zipfile
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

import motes
from motes import limits
from motes.scratch import save_project


def read(path):
    return json.loads(zipfile.ZipFile(path).read("project.json"))


@pytest.fixture(scope="module")
def sprite(coarse):
    return read(coarse)["targets"][1]


def crowd(count, radius=0.3):
    centers = np.random.default_rng(0).normal(size=(count, 3))
    return motes.Scene(motes.Spheres(centers, radius), motes.Camera((0, -12, 3)))


def test_no_pixel_is_precomputed(coarse, sprite, tmp_path):
    save_project(crowd(3), tmp_path / "other.sb3")
    assert read(tmp_path / "other.sb3")["targets"][1]["blocks"] == sprite["blocks"]
    lists = dict(sprite["lists"].values())
    assert max(map(len, lists.values())) < 10
    assert lists["sphere radius"] == [1.25, 0.8, 0.75, 0.45, 0.35, 0.3]
    assert dict(sprite["variables"].values())["bound radius"] == 0
    assert sum(entry.file_size for entry in zipfile.ZipFile(coarse).infolist()[1:]) < 100


def test_costumes_are_named_by_their_md5(coarse):
    for target in read(coarse)["targets"]:
        (costume,) = target["costumes"]
        digest = hashlib.md5(zipfile.ZipFile(coarse).read(costume["md5ext"])).hexdigest()
        assert (costume["assetId"], costume["md5ext"]) == (digest, f"{digest}.svg")


def test_ids_are_unique_and_links_go_both_ways(coarse, sprite):
    tables = ("variables", "lists", "broadcasts", "blocks", "comments")
    ids = Counter(key for t in read(coarse)["targets"] for table in tables for key in t[table])
    assert set(ids.values()) == {1}
    parents = {}
    for key, block in sprite["blocks"].items():
        children = [block["next"], *(slot[1] for slot in block["inputs"].values())]
        parents |= {child: key for child in children if isinstance(child, str)}
    for key, block in sprite["blocks"].items():
        assert block["parent"] == parents.get(key)
        assert block["topLevel"] == (key not in parents)
    for key, comment in sprite["comments"].items():
        assert sprite["blocks"][comment["blockId"]]["comment"] == key


def test_only_the_row_loop_refreshes_the_screen(sprite):
    blocks = sprite["blocks"].values()
    labels = [block["mutation"] for block in blocks if block["opcode"] == "procedures_prototype"]
    assert [label["proccode"] for label in labels if label["warp"] == "false"] == [
        "draw pass size: %s"
    ]


def test_custom_blocks_have_short_comments_that_do_not_overlap(sprite):
    definitions = [b for b in sprite["blocks"].values() if b["opcode"] == "procedures_definition"]
    assert all("comment" in block for block in definitions)
    comments = list(sprite["comments"].values())
    assert max(len(comment["text"]) for comment in comments) < 300
    corners = np.array([(comment["x"], comment["y"]) for comment in comments])
    ends = corners + [(comment["width"], comment["height"]) for comment in comments]
    before = (corners[:, None] < ends).all(axis=2)
    assert ((before & before.T) == np.eye(len(comments))).all()


def test_one_scene_gives_the_same_bytes(showcase, coarse, tmp_path):
    save_project(showcase, tmp_path / "a.sb3", block=12)
    assert (tmp_path / "a.sb3").read_bytes() == coarse.read_bytes()


def test_the_thumbnail_is_the_reference_picture(showcase, tmp_path):
    motes.Figure(showcase).save(tmp_path / "a.sb3", samples=2, thumbnail=tmp_path / "a.png")
    expected = motes.reference.render(showcase, 160, 120, samples=2).rgba
    assert np.array_equal(Image.open(tmp_path / "a.png"), expected)


def test_the_largest_project_fits_the_website(tmp_path):
    with pytest.warns(motes.MotesWarning, match="will take about .* minutes"):
        save_project(crowd(limits.MAX_SCRATCH_SPHERES), tmp_path / "a.sb3", block=1)
    assert zipfile.ZipFile(tmp_path / "a.sb3").getinfo("project.json").file_size < 5e6


@pytest.mark.parametrize(
    ("scene", "shadows", "message"),
    [
        (crowd(3), "soft", "cannot draw soft shadows"),
        (crowd(3), "volume", "cannot draw volume shadows"),
        (replace(crowd(3), background="transparent"), "hard", "background is white"),
        (crowd(3, [0.3, 0.01, 0.01]), "hard", "2 of 3 spheres are narrower"),
    ],
)
def test_what_scratch_cannot_draw_is_named(scene, shadows, message, tmp_path):
    with pytest.warns(motes.MotesWarning, match=message):
        save_project(scene, tmp_path / "a.sb3", shadows=shadows)


@pytest.mark.parametrize(
    ("count", "options", "message"),
    [
        (401, {}, r"at most 400 spheres, since .* 401 would take about \d+ seconds"),
        (200_000, {}, r"200,000 would take about \d+ hours"),
        (3, {"block": 5}, "one of 1, 2, 3, 4, 6"),
        (3, {"block": 2.5}, "block"),
        (3, {"samples": 0}, "samples"),
        (3, {"shadows": "hrad"}, "Did you mean 'hard'"),
        (3, {"thumbnail": "a.gif"}, "thumbnail's suffix"),
        (3, {"thumbnail": "missing/a.png"}, "does not exist"),
    ],
)
def test_a_refusal_keeps_the_old_file(count, options, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (old := tmp_path / "a.sb3").write_text("old")
    with pytest.raises(motes.MotesError, match=message):
        save_project(crowd(count), old, **options)
    assert list(tmp_path.iterdir()) == [old]
    assert old.read_text() == "old"


@pytest.mark.parametrize(
    "feature", ["segments", "cones", "ellipsoids", "triangles", "opacity", "aperture"]
)
def test_what_scratch_cannot_hold_is_named_and_the_thumbnail_goes_without(feature, tmp_path):
    plain = crowd(4, radius=1)
    unseen = np.vstack([plain.spheres.centers, (0, -3, 0)])
    changes = {
        "segments": {"segments": motes.Segments([(-2, 0, 0)], [(2, 0, 0)], 0.3)},
        "cones": {"cones": motes.Cones([(-2, 0, 0)], [(2, 0, 0)], 0.3, 0)},
        "ellipsoids": {"ellipsoids": motes.Ellipsoids([(0, 0, 0)], (3, 1, 2))},
        "triangles": {"triangles": motes.Triangles(3 * np.eye(3), [(0, 1, 2)])},
        "opacity": {"spheres": motes.Spheres(unseen, 1, opacity=[0.5, 0.2, 1, 1, 0])},
        "aperture": {"camera": replace(plain.camera, aperture=0.2)},
    }
    save_project(plain, tmp_path / "a.sb3", block=12, thumbnail=tmp_path / "a.png")
    with pytest.warns(motes.MotesWarning, match=feature):
        scene = replace(plain, **changes[feature])
        save_project(scene, tmp_path / "b.sb3", block=12, thumbnail=tmp_path / "b.png")
    assert read(tmp_path / "b.sb3") == read(tmp_path / "a.sb3")
    assert (tmp_path / "b.png").read_bytes() == (tmp_path / "a.png").read_bytes()


@pytest.mark.parametrize("shape", [{"normals": (0, 0, 1)}, {"semiaxes": (0.2, 0.1, 0.1)}])
def test_discs_and_ellipsoids_become_the_spheres_of_their_points(shape, tmp_path):
    points, plain = (
        np.random.default_rng(0).normal(size=(12, 3)),
        {"shadows": "hard", "radius": 0.3},
    )
    with pytest.warns(motes.MotesWarning, match="take the place of discs"):
        motes.scatter(points, **shape, **plain).save(tmp_path / "a.sb3")
    targets = read(tmp_path / "a.sb3")["targets"]
    lists = dict(each for target in targets for each in target["lists"].values())
    assert (
        np.allclose(lists["sphere center x"], points[:, 0]) and lists["sphere radius"] == [0.3] * 12
    )
