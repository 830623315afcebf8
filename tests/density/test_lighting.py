"""`shadows="volume"`, against traced soft shadows and against closed forms."""

import warnings

import numpy as np
import pytest
from cloud import cloud
from grids import extinction_grid

import motes
from motes import Camera, Light, Scene, Spheres
from motes.kernels.density.march import in_cone
from motes.kernels.jit import kernel
from motes.kernels.simd.lanes import floats
from motes.kernels.simd.memory import store
from motes.kernels.simd.vectors import splat
from motes.renderers.density.lighting import light_plane, light_spheres
from motes.scene.color import to_linear

REAL_FILES = """
mnist_umap3d.csv mnist_tsne3d_pandas.csv genes_umap3d.parquet genomes_pca.csv pbmc68k_current.h5ad
bunny_ascii.ply horse_be.ply pond_le_diffuse_rgb.ply mug_compressed.pcd train_3dgs.ply
colored_binary.pcd agisoft_xyzrgb.xyz scan_xyzirgb.pts
autzen_110k.laz lonestar_519k.copc.laz aerial_14.las
"""


def sheet(side=200):
    """Tilted a little, so that it passes slowly through every height within a cell."""
    x, y = (each.ravel() for each in np.meshgrid(*[np.linspace(-1, 1, side)] * 2))
    return np.column_stack([x, y, 0.06 * x + 0.03 * y])


def ball(count=20_000):
    points = np.random.default_rng(0).normal(size=(count, 3))
    return points / np.linalg.norm(points, axis=1, keepdims=True)


def lit_by(*lights):
    return Scene(Spheres([], 1), Camera((0, -9, 9)), lights=lights)


def assert_as_bright_as_soft(data):
    with warnings.catch_warnings(action="ignore", category=motes.MotesWarning):
        scene = motes.scatter(data, floor=False).scene
    soft, volume = (motes.render(scene, 240, 180, each, 4) for each in ("soft", "volume"))
    # In linear light, which is the stricter measure.
    traced, marched = (to_linear(each.rgba[soft.index >= 0, :3] / 255) for each in (soft, volume))
    assert marched.mean() == pytest.approx(traced.mean(), rel=0.15)


@pytest.mark.parametrize("name", REAL_FILES.split())
def test_real_files_are_as_bright_as_with_soft_shadows(real_data, name):
    assert_as_bright_as_soft(real_data / name)


@pytest.mark.parametrize("make", [sheet, ball, lambda: cloud(20_000)[0]])
def test_surfaces_and_clusters_are_as_bright_as_with_soft_shadows(make):
    assert_as_bright_as_soft(make())


@pytest.mark.parametrize("radius", [0.005, 0.008, 0.013])
def test_a_smooth_sheet_has_no_bands(radius):
    points = sheet()
    inner = points[np.abs(points).max(axis=1) < 0.5][::7]
    lights = [Light(direction=(-1, 0, rise), size=12) for rise in (0.3, 0.5, 1, 2)]
    grid = extinction_grid(points, radius)
    light = light_spheres(grid, lit_by(*lights), Spheres(inner, radius))
    grazing, *others = light.std(axis=0)
    assert grazing < 0.07 and max(others) < 0.045
    assert light[:, 3].mean() > 0.85


def test_there_is_no_noise():
    scene = motes.scatter(cloud(2_000)[0]).scene
    first, second = (motes.render(scene, 80, 60, "volume", 1, seed).rgba for seed in (0, 1))
    assert (first == second).all()


def test_a_moving_light_does_not_flicker():
    points, _, radius = cloud(5_000)
    lights = [Light(direction=(turn, 0.2, 1), size=15) for turn in np.linspace(-0.008, 0.008, 16)]
    grid = extinction_grid(points, radius)
    light = light_spheres(grid, lit_by(*lights), Spheres(points[:500], radius))[:, :-1]
    assert 0 < np.abs(np.diff(light)).max() < 0.01


def test_the_floor_has_the_shadow_of_a_ball_where_the_sun_puts_it():
    grid = extinction_grid(ball(), 0.03)
    suns = (
        Light(direction=(1, 0, 1)),
        Light(direction=(1, 0, 1), size=15),
        Light(direction=(0, 0, -1)),
    )
    baked = light_plane(grid, lit_by(*suns), (0, 0, -2), (0, 0, 1))

    def at(x, y):
        place = baked.axes @ ((x, y, -2) - baked.origin)
        u, v = (len(baked.texture) * (0.5 + 0.5 * place / np.hypot(1, place))).astype(int)
        return baked.texture[v, u]

    assert at(-2, 0)[0] < 0.01 and at(-2, 0.9)[0] < 0.01 and at(-2, 1.2)[0] == at(2, 0)[0] == 1
    assert 0.1 < at(-2, 0.9)[1] < at(-2, 1.2)[1] < 0.9, "a wide light has a penumbra"
    assert (baked.texture[..., 2] == 1).all(), "a light from behind casts nothing"
    assert (baked.texture[[0, -1]] == 1).all() and (baked.texture[:, [0, -1]] == 1).all()


@kernel
def fill_cone(axis, widest_cosine, directions) -> None:
    for number in range(len(directions)):
        direction = in_cone(splat(axis), floats(widest_cosine), number, len(directions))
        store(directions[number, 0], 0, direction.x)
        store(directions[number, 1], 0, direction.y)
        store(directions[number, 2], 0, direction.z)


@pytest.mark.parametrize("axis", [(0, 0, 1), (0, 0, -1), (1, 0, 0), motes.scene.model.CONE_POLE])
@pytest.mark.parametrize("degrees", [10, 90, 180])
def test_directions_fill_a_cone_evenly(axis, degrees):
    widest, lanes = np.cos(np.radians(degrees)), np.empty((64, 3, 16), np.float32)
    fill_cone(tuple(map(float, axis)), widest, lanes)
    directions = lanes[..., 0]
    np.testing.assert_allclose(np.linalg.norm(directions, axis=1), 1, atol=1e-5)
    assert (directions @ axis >= widest).all()
    np.testing.assert_allclose(
        directions.mean(axis=0), np.multiply(axis, 1 + widest) / 2, atol=0.01
    )
    apart = np.linalg.norm(directions[:, None] - directions, axis=2) + 9 * np.eye(64)
    assert apart.min() > 0.7 * np.sqrt(2 * np.pi * (1 - widest) / 64)
