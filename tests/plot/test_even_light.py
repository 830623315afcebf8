"""Light does not change what a colour says."""

from dataclasses import replace

import matplotlib as mpl
import numpy as np
import pandas as pd
import pytest
from PIL import Image
from plotted import quietly, saved
from scenes import assert_same_picture, both, random_scene
from split import assert_same_frame, partitioned

import motes
from motes.scene.color import to_linear

SIZE = 640, 480


def lab(srgb):
    """CIE 15:2004, from the primaries of IEC 61966-2-1."""
    linear = np.where(srgb <= 0.04045, srgb / 12.92, ((srgb + 0.055) / 1.055) ** 2.4)
    primaries = [[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]]
    xyz = linear @ np.transpose(primaries) / (0.95047, 1, 1.08883)
    x, y, z = np.where(xyz > 0.008856, np.cbrt(xyz), 7.787 * xyz + 16 / 116).T
    return np.c_[116 * y - 16, 500 * (x - y), 200 * (y - z)]


def worst_error(frame, values, cmap, regions):
    """The largest of the regions' median errors. Pixels that blend with the page are left out."""
    index = frame.index
    beside = [np.roll(index, step, axis) for step in (-1, 1) for axis in (0, 1)]
    inside = np.min([index, *beside], axis=0) >= 0
    points = pd.DataFrame(frame.rgba[inside][:, :3] / 255).groupby(index[inside])
    means = points.mean()[points.size() >= 4]
    key, seen = lab(mpl.colormaps[cmap](np.arange(256))[:, :3]), lab(means.to_numpy())
    read = (np.argmin((key**2).sum(axis=1) - 2 * seen @ key.T, axis=1) + 0.5) / 256
    errors = pd.Series(np.abs(read - values[means.index])).groupby(regions[means.index])
    assert errors.ngroups == len(set(regions)) and errors.size().min() >= 20
    return errors.median().max()


def sections():
    level = np.arange(8000) % 4
    return np.c_[np.random.default_rng(0).uniform(0, 1, (8000, 2)), 0.15 * level], level


def dense_blob():
    points = np.random.default_rng(0).normal(size=(12_000, 3))
    return points, np.digitize(np.linalg.norm(points, axis=1), [1.6, 2.6])


def embedding():
    points = np.random.default_rng(0).normal(size=(3000, 2))
    return points, np.digitize(np.linalg.norm(points, axis=1), [1])


def wave(points):
    x, y = ((points - points.mean(axis=0)) / points.std(axis=0)).T[:2]
    return 0.5 + 0.45 * np.sin(x) * np.cos(0.7 * y)


def table_of(points, values):
    return pd.DataFrame(points, columns=list("xyz")).assign(
        value=values, kind=np.where(points[:, 0] > 0.5, "a", "b")
    )


def drawn(data, color, cmap="Reds", **options):
    return motes.scatter(data, color=color, cmap=cmap, vmin=0, vmax=1, **options)


@pytest.mark.parametrize("cloud", [sections, dense_blob, embedding])
@pytest.mark.parametrize("cmap", ["Reds", "Greys", "viridis", "magma", "RdBu_r", "coolwarm"])
def test_colours_read_true_in_every_region(cloud, cmap):
    points, regions = cloud()
    for values in (wave(points), *(np.full(len(points), level) for level in (0.1, 0.5, 0.9))):
        frame = drawn(points, values, cmap).render(*SIZE, samples=4)
        assert worst_error(frame, values, cmap, regions) < 0.03


def test_shadows_that_the_caller_gives_are_of_full_depth():
    points, regions = sections()
    values = np.full(len(points), 0.2)
    frame = drawn(points, values, shadows="soft").render(*SIZE, samples=4)
    assert worst_error(frame, values, "Reds", regions) > 0.06


@pytest.mark.parametrize("name", ["mnist_umap3d.csv", "protein_5l73.pdb", "bunny_ascii.ply"])
@pytest.mark.parametrize("cmap", ["Reds", "viridis"])
def test_real_files_read_true(real_data, name, cmap):
    points = quietly(motes.scatter, real_data / name).scene.spheres.centers
    values, heights = wave(points), points[:, 2]
    frame = quietly(drawn, real_data / name, values, cmap).render(1200, 900, samples=4)
    assert worst_error(frame, values, cmap, heights > np.median(heights)) < 0.03
    assert worst_error(frame, values, cmap, np.digitize(values, [0.3, 0.7])) < 0.03


@pytest.mark.parametrize("way", ["partitions", "gl", "overlay", "light"])
def test_every_way_of_drawing_reads_true(way):
    points, regions = sections()
    values = wave(points)
    table = table_of(points, values)
    figure = drawn(partitioned(table) if way == "partitions" else table, "value")
    if way == "overlay":
        figure = motes.overlay(motes.lines(points[:2], color="black"), figure)
    if way == "light":
        figure.light = (1, 0.3, 0.4)
    frame = figure.render(*SIZE, samples=4, backend="gl" if way == "gl" else "cpu")
    assert worst_error(frame, values, "Reds", regions) < 0.03


def test_partitions_are_lit_as_the_whole_is():
    table = table_of(points := sections()[0], wave(points))
    local = drawn(table, "value")
    expected = motes.render(local.scene, 160, 120, "volume", 3)
    assert_same_frame(drawn(partitioned(table), "value").render(160, 120, 3), expected)


def test_only_numbers_that_position_does_not_show_even_the_light():
    table = table_of(points := sections()[0][:200], wave(points))
    for color in ("height", "z", "x", points[:, 1], "kind", "red"):
        assert motes.scatter(table, color=color).scene.shadow_depth is None
    assert motes.scatter(table.assign(height=table.value), color="height").scene.shadow_depth
    lamp = motes.Light(position=(0, 0, 1), falloff=0.5)
    assert drawn(table, "value", light=lamp).scene.shadow_depth is None


def test_each_panel_has_its_own_light_in_stills_and_movies(tmp_path):
    table = table_of(points := sections()[0][:400], wave(points))
    figure, shaded = (
        motes.scatter(table, panels=["kind", "value"], legend=False, **given)
        for given in ({}, {"shadows": "soft"})
    )
    for number, each in enumerate((figure, shaded)):
        each.save(tmp_path / f"{number}-%02d.png", 320, 120, frames=1, samples=1, motion="light")
    frames = [np.asarray(Image.open(path)) for path in sorted(tmp_path.glob("?-*.png"))]
    for ours, theirs in (frames, [saved(each, tmp_path, 320, 120) for each in (figure, shaded)]):
        assert np.array_equal(ours[:, :150], theirs[:, :150])
        assert not np.array_equal(ours[:, 170:], theirs[:, 170:])


@pytest.mark.parametrize("cmap", ["Reds", "Greys", "viridis"])
def test_points_are_round_and_touch_and_the_floor_keeps_its_shadow(cmap):
    points, values = np.array([(0, 0, 0), (2, 0, 0), (1, 1.74, 0)]), np.full(3, 0.5)
    figure = drawn(points, values, cmap, radius=1)
    frame = figure.render(200, 150)
    alone = replace(figure.scene, spheres=figure.scene.spheres.take(np.array([2])))
    lightness, unshadowed = (
        lab(each.rgba[frame.index == 2][:, :3] / 255)[:, 0]
        for each in (frame, motes.render(alone, 200, 150, "soft", 64))
    )
    assert np.ptp(np.percentile(lightness, [5, 95])) > 6
    assert np.percentile(unshadowed - lightness, 98) > 3
    usual = drawn(points, values, cmap, radius=1, shadows="soft").render(200, 150)
    floor = frame.index < 0
    assert np.median(np.abs(frame.rgba[floor].astype(int) - usual.rgba[floor])) == 0
    assert (frame.rgba[floor][:, 1] < 235).mean() > 0.02


def test_a_scene_file_keeps_the_light(tmp_path):
    figure = drawn(points := sections()[0][:50], wave(points), legend=False, axes=False)
    figure.save(tmp_path / "a.toml")
    assert motes.load_scene(tmp_path / "a.toml") == figure.scene
    assert figure.scene.shadow_depth is not None
    with pytest.raises(motes.MotesError, match="shadow_depth"):
        replace(figure.scene, shadow_depth=2)


@pytest.mark.parametrize("seed", range(6))
def test_the_tracer_matches_the_reference(seed):
    scene = replace(random_scene(seed, 20), shadow_depth=seed / 5)
    assert_same_picture(*both(scene, 96, 72))


@pytest.mark.parametrize("depth", [0, 0.6])
def test_contact_shadows_match_within_the_references_own_noise(depth):
    scene = drawn(dense_blob()[0][:150], np.linspace(0, 1, 150), radius=0.4).scene
    scene = replace(scene, shadow_depth=depth, floor=None)

    def light(renderer, seed):
        return to_linear(renderer(scene, 32, 24, "soft", 64, seed).rgba[..., :3] / 255)

    first, second = light(motes.reference.render, 0), light(motes.reference.render, 1)
    error = light(motes.render, 0) - (first + second) / 2
    assert np.sqrt(np.mean(error**2)) < np.sqrt(np.mean((first - second) ** 2))


@pytest.mark.parametrize("finish", ["matte", "flat"])
def test_opengl_matches_the_tracer(finish):
    scene = drawn(points := dense_blob()[0], wave(points), "viridis", finish=finish).scene
    figure = motes.Figure(scene, "volume")
    ours, theirs = (figure.render(160, 120, 4, backend=name).rgba for name in ("gl", "cpu"))
    assert np.abs(ours.astype(int) - theirs).mean() < 0.2
