"""Cones, ellipsoids and triangles in the SIMD tracer, against the float64 reference."""

from dataclasses import replace

import numpy as np
import pytest
from scenes import (
    OTHER_KINDS,
    assert_same_rays,
    cloud_scene,
    errors,
    random_scene,
    sheet,
    with_kinds,
    with_opacity,
    with_segments,
)
from tracers import on_each_tracer, on_each_tracer_with

import motes
from motes import Camera, Cones, Ellipsoids, Scene, Triangles
from motes.renderers.forest import trees_of
from motes.renderers.prepared import PreparedScene
from motes.scene import Shapes

CAMERA = Camera((2, -4, 2))


def alone(shapes, camera=CAMERA, **more):
    return Scene(camera=camera, **{shapes.name(): shapes}, **more)


@on_each_tracer_with("seed", range(6), gpu=np.s_[2::3])
@pytest.mark.parametrize("kind", OTHER_KINDS)
def test_random_scenes_match_ray_by_ray(tracer, kind, seed):
    scene = random_scene(seed, 5)
    frame, expected = tracer.both(with_kinds(scene, seed, [kind], 20), 110, 82)
    assert_same_rays(frame, expected)
    assert (frame.depth != tracer.render(scene, 110, 82).depth).sum() > 200
    for rays in ("shadow_rays", "reflection_rays"):
        assert getattr(frame.stats, rays) == pytest.approx(getattr(expected.stats, rays), 2e-3, 3)


@on_each_tracer_with(
    ("scale", "shift"), [(1e-9, 0), (1e-3, 1e3), (1e9, 0), (1, 1e9), (1e9, 1e9)], gpu=np.s_[-1:]
)
def test_units_and_place_do_not_matter(tracer, scale, shift):
    scene = with_kinds(with_segments(random_scene(7, 10, scale, shift), 1, 5), 1)
    assert_same_rays(*tracer.both(scene, 120, 90))


@on_each_tracer_with(
    ("shadows", "faint"), [("soft", False), ("soft", True), ("bounce", True)], gpu=np.s_[:1]
)
def test_sampled_light_converges_to_the_reference(tracer, shadows, faint):
    scene = replace(with_kinds(random_scene(3, 1), 4, count=4), max_bounces=1)
    tracer.assert_converges(with_opacity(scene, 1) if faint else scene, shadows)


def test_the_bytes_do_not_depend_on_threads_or_passes():
    scene = with_opacity(with_kinds(random_scene(1, 30), 1, count=60), 0)
    *_, last = motes.render_progressive(scene, 70, 50, "soft", 4, threads=3)
    whole = motes.render(scene, 70, 50, "soft", 4, threads=1)
    assert np.array_equal(last.rgba, whole.rgba) and np.array_equal(last.index, whole.index)


RNG = np.random.default_rng(1)
P, WAYS, TURNS = RNG.uniform(-1, 1, (40, 3)), RNG.normal(size=(40, 3)), RNG.normal(size=(40, 4))
COLORS, THREES = RNG.uniform(0.2, 1, (40, 3)), np.arange(120).reshape(40, 3)
SOUP = (P[:, None] + 0.3 * RNG.normal(size=(40, 3, 3))).reshape(-1, 3)
AWKWARD = {
    "flat cones": Cones(P, P + 1e-9 * WAYS, 0.2, np.resize([0, 0.1, 0.2], 40), COLORS),
    "needle cones": Cones(P, P + WAYS, 0.006, 0, COLORS),
    "unseen cones": Cones(
        P, np.r_[P[:10], P[10:] + WAYS[10:] / 3], [0.1] * 30 + [0] * 10, 0, COLORS
    ),
    "a cone to an outlier": Cones(P, np.r_[P[1:] + 0.2, [(-1e9, 3e8, 2e8)]], 0.03, 0.04, COLORS),
    "a cone round the camera": Cones(
        np.r_[P[1:], [(-20, 0, 0)]],
        np.r_[P[1:] + 0.3, [(20, 0, 0)]],
        [0.05] * 39 + [9],
        [0] * 39 + [7],
        COLORS,
    ),
    "nearly flat ellipsoids": Ellipsoids(
        P, np.c_[[0.3] * 40, [0.2] * 40, np.logspace(-12, -3, 40)], TURNS, COLORS
    ),
    "needle ellipsoids": Ellipsoids(P, (0.005, 1, 0.003), TURNS, COLORS),
    "needle discs": Ellipsoids(P, (0, 1, 0.005), TURNS, COLORS),
    "round discs": Ellipsoids(P, (0.2, 0.2, 0), TURNS, COLORS),
    "an ellipsoid round the camera": Ellipsoids(
        P, [(0.1, 0.2, 0.05)] * 39 + [(9, 8, 7)], TURNS, COLORS
    ),
    "the same ellipsoids": Ellipsoids(P[:2].repeat(20, axis=0), (0.5, 0.2, 0.3), TURNS[0], COLORS),
    "slivers": Triangles(
        np.stack([P, P + WAYS, P + WAYS + 0.01 * P], 1).reshape(-1, 3), THREES, COLORS
    ),
    "no area": Triangles(SOUP, np.r_[THREES[:20], THREES[20:, [0, 0, 1]]], COLORS),
    "a huge triangle": Triangles(
        np.r_[SOUP[3:], [(1e6, 0, -1), (-1e6, 1e6, -1), (-1e6, -1e6, -1)]], THREES, COLORS
    ),
}


@on_each_tracer
@pytest.mark.parametrize("name", AWKWARD)
def test_awkward_shapes_alone_match(tracer, name):
    assert_same_rays(
        *tracer.both(alone(AWKWARD[name], floor=motes.Floor((0, 0, -1.2), (0, 0, 1))), 110, 82)
    )


@on_each_tracer_with("shadows", ["soft", "volume", "bounce"], gpu=np.s_[::2])
def test_shapes_that_cannot_be_seen_leave_the_background(tracer, shadows):
    line = Triangles([(0, 0, 0), (1, 0, 0), (2, 0, 0)], [(0, 1, 2), (1, 1, 1)])
    scene = alone(line, Camera((0, -5, 0)), cones=Cones(P, P, 1, 1))
    assert (tracer.render(scene, 21, 21, shadows, 2).rgba == 255).all()


@on_each_tracer_with("radii", [(0.1, 0.1), (0.15, 0), (0, 0.15)], gpu=np.s_[1:2])
@pytest.mark.parametrize("axis", [(0, 0, 1), (0.6, 0.48, 0.64)])
def test_rays_along_a_cone_and_across_it(tracer, axis, radii):
    middles = np.r_[np.cross(P[:9], axis), [(0, 0, 0)]]
    cones = Cones(middles - np.array(axis), middles + axis, *radii)
    for place in (5 * np.array(axis), np.cross(axis, (5, 0, 0))):
        camera = Camera(place, projection="orthographic")
        assert_same_rays(*tracer.both(alone(cones, camera, lights=[]), 81, 81))


CONVEX = {
    "cone": lambda at, s, rng: Cones([at], [at + s * rng.normal(size=3)], 0.4 * s, 0),
    "flat cone": lambda at, s, rng: Cones([at], [at + 1e-8 * s * rng.normal(size=3)], s, 0.5 * s),
    "long cylinder": lambda at, s, rng: Cones([at - s], [at + s], 0.03 * s, 0.03 * s),
    "ellipsoid": lambda at, s, rng: Ellipsoids([at], (s, 0.3 * s, 0.6 * s), rng.normal(size=4)),
    "lens": lambda at, s, rng: Ellipsoids([at], (s, 1e-6 * s, 0.6 * s), rng.normal(size=4)),
    "needle": lambda at, s, rng: Ellipsoids([at], (s, 0.02 * s, 0.02 * s), rng.normal(size=4)),
    "disc": lambda at, s, rng: Ellipsoids([at], (s, 0.7 * s, 0), rng.normal(size=4)),
    "sheet": lambda at, s, rng: Triangles(
        at + s * sheet(9)[0] @ rng.normal(0, 0.6, (3, 3)), sheet(9)[1]
    ),
}


@on_each_tracer
@pytest.mark.parametrize("name", CONVEX)
def test_a_convex_shape_never_hits_itself(tracer, name):
    for power in tracer.some(range(-9, 10, 3)):
        rng, scale = np.random.default_rng(power + 9), 10.0**power
        middle = rng.normal(size=3) * 1e3 * scale
        camera = Camera(middle + np.multiply((2, -4, 2), scale), middle)
        scene = alone(
            CONVEX[name](middle, scale, rng),
            camera,
            lights=motes.Light(direction=rng.normal(size=3)),
        )
        unshadowed = tracer.render(scene, 120, 90, "off", 2)
        assert (unshadowed.layer == 0).sum() > 20
        for shadows in ("hard", "soft"):
            assert errors(tracer.render(scene, 120, 90, shadows, 2), unshadowed).max() <= 1, power
        # With bounced light and no lamp, the sky lights all of a convex shape alike.
        rgba = tracer.render(
            replace(scene, lights=[], background="transparent"), 120, 90, "bounce", 2
        ).rgba
        assert np.ptp(rgba[rgba[..., 3] == 255], axis=0).max() <= 1, power


@on_each_tracer
@pytest.mark.parametrize("projection", ["perspective", "orthographic"])
@pytest.mark.parametrize("opacity", [1, 0.5])
def test_a_ray_meets_a_mesh_once_even_on_its_edges_and_vertices(tracer, opacity, projection):
    # Every pixel's centre is on a vertex or on an edge, as exactly as floats allow.
    camera = Camera(
        (0, 0, 1), up=(0, 1, 0), fov=2 * np.degrees(np.arctan(65 / 128)), projection=projection
    )
    mesh = Triangles(*sheet(65), "red", "flat", opacity=opacity)
    alpha = tracer.render(alone(mesh, camera, background="transparent"), 65, 65, "off").rgba[..., 3]
    assert (alpha == round(255 * opacity)).all()


@on_each_tracer
def test_no_ray_leaves_a_closed_mesh(tracer):
    from scipy.spatial import ConvexHull

    points = np.random.default_rng(0).normal(size=(20_000, 3))
    points *= (1, 2, 3) / np.linalg.norm(points, axis=1, keepdims=True)
    room = Triangles(points, ConvexHull(points).simplices)
    scene = alone(
        room, Camera((0.1, 0.2, 0.3), fov=120), lights=[], background="transparent", max_bounces=1
    )
    assert (tracer.render(scene, *tracer.size(300, 300), "off", 4).rgba[..., 3] == 255).all()
    assert (tracer.render(scene, *tracer.size(150, 150), "bounce", 4).rgba[..., :3] == 0).all()


@on_each_tracer_with("finish", ["matte", "flat"], gpu=np.s_[1:])
@pytest.mark.parametrize("beside", [Shapes(), Shapes(motes.Spheres([(0, 0, 99)], 1, opacity=0.5))])
def test_discs_in_one_plane_neither_speckle_nor_shade_each_other(tracer, beside, finish):
    from scipy.spatial.transform import Rotation

    rng, tilt = np.random.default_rng(0), Rotation.from_euler("xy", (25, 15), degrees=True)
    spins = tilt * Rotation.from_euler("z", rng.uniform(0, 6, (300, 1)))
    centers = tilt.apply(rng.uniform(-1, 1, (300, 3)) * (1, 1, 0)) + np.array([0.3, 0.1, 0.2])
    discs = Ellipsoids(
        centers, (0.2, 0.15, 0), spins.as_quat()[:, [3, 0, 1, 2]], rng.random((300, 3)), finish
    )
    light = motes.Light(direction=(1, 0, -1 if finish == "flat" else 1), size=5)
    scene = Scene(camera=CAMERA, lights=light).with_shapes(Shapes.join([beside, discs]))
    unshadowed = tracer.render(scene, 120, 90, "off", 1)
    assert (unshadowed.index == motes.reference.render(scene, 120, 90, "off").index).mean() > 0.999
    assert errors(tracer.render(scene, 120, 90, "soft", 1), unshadowed).max() <= 1


@on_each_tracer
def test_a_smooth_mesh_is_lit_as_the_sphere_that_it_stands_for(tracer):
    from scipy.spatial import ConvexHull

    height, turn = np.linspace(-1, 1, 600), 2.399963 * np.arange(600)
    points = np.c_[np.sqrt(1 - height**2)[:, None] * np.c_[np.cos(turn), np.sin(turn)], height]
    mesh = Triangles(points, ConvexHull(points).simplices, normals=points)
    light = motes.Light(direction=(-1, 0, 0.3))
    faceted, round_ = (
        tracer.render(alone(shapes, lights=light), 120, 90, "hard")
        for shapes in (mesh, motes.Spheres([(0, 0, 0)], 1))
    )
    assert errors(faceted, round_)[round_.depth < 4.4].max() <= 3


def test_the_index_is_an_ellipsoids_row_a_meshs_nearest_vertex_and_no_cones():
    square = np.array([(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0)])
    scene = Scene(
        motes.Spheres([(0, 0, 1)], 0.1, rows=[70]),
        Camera((0, 0, 9), up=(0, 1, 0)),
        ellipsoids=Ellipsoids([(9, 9, 9), (1.5, 0, 0)], (0.2, 0.1, 0.1)),
        cones=Cones([(-1.5, 0, 0)], [(-1.5, 0, 1)], 0.3, 0),
        triangles=Triangles(square, [(0, 1, 2), (0, 2, 3)]),
    )
    x, y = (
        scene.camera.project([*(0.3 * square), (0, 0, 1), (1.5, 0, 0), (-1.5, 0, 0)], 200, 150)
        .astype(int)
        .T
    )
    frame = motes.render(scene, 200, 150)
    assert frame.index[y, x].tolist() == [0, 1, 2, 3, 70, 1, -1] and (frame.layer[y, x] == 0).all()
    coarse = next(motes.render_progressive(scene, 200, 150, blocks=[3]))
    assert np.array_equal(coarse.index[::3, ::3], frame.index[::3, ::3])


def test_huge_triangles_swell_no_box_of_the_small_ones():
    vertices, faces = sheet(40)
    mesh = Triangles(np.r_[vertices, 1e3 * P[:6]], np.r_[faces, THREES[:2] + len(vertices)])
    spheres, small, huge = trees_of(PreparedScene(cloud_scene(P, 0.1, triangles=mesh)).bvh(1))
    assert (spheres.slots, small.slots, huge.slots) == (40, len(faces), 2)
    assert np.abs(small.nodes[np.isfinite(small.nodes)]).max() < 3


@pytest.mark.parametrize("kind", OTHER_KINDS)
def test_volume_shadows_fall_where_exact_ones_do(kind):
    vertices = sheet(40)[0]
    roof = vertices * (0.5, 0.6, 0) + (-0.6, 0, 1)
    roofs = {
        "cones": Cones(roof, roof + np.array([0, 0, 0.1]), 0.025, 0.015),
        "ellipsoids": Ellipsoids(roof, (0.035, 0.035, 0)),
        "triangles": Triangles(roof[[0, 39, -40, -1]], [(0, 1, 2), (1, 2, 3)]),
    }
    ground = Triangles(1.3 * vertices[[0, 39, -40, -1]], [(0, 1, 2), (1, 2, 3)], "white")
    scene = Scene(camera=Camera((0, -6, 2)), lights=motes.Light(direction=(0, 0, 1)))
    scene = scene.with_shapes(Shapes.join([ground, roofs[kind]]))
    x, y = scene.camera.project([(-0.6, 0, 0), (0.7, 0, 0), (0.7, -0.9, 0)], 120, 90).astype(int).T
    volume, exact = (
        motes.render(scene, 120, 90, mode, 4).rgba[y, x, 2] for mode in ("volume", "soft")
    )
    assert volume[0] < volume[1] - 40
    np.testing.assert_allclose(volume, exact, atol=15)


@pytest.mark.parametrize("shadows", ["soft", "volume"])
def test_a_translucent_shell_is_smooth_and_leaves_the_points_their_colours(shadows):
    points = np.random.default_rng(0).normal(0, 0.25, (150, 3))
    bare = Scene(motes.Spheres(points, 0.04, "tomato"), CAMERA)
    scene = replace(
        bare, ellipsoids=Ellipsoids([(0, 0, 0)], (1.1, 0.9, 0.8), None, "tomato", opacity=0.15)
    )
    before, frame = (motes.render(each, 160, 120, shadows, None) for each in (bare, scene))
    noise = errors(frame, motes.render(scene, 160, 120, shadows, None, seed=1))
    assert noise[frame.layer == 0].mean() < 0.5 and noise[before.layer < 0].max() <= 3
    assert np.median(errors(frame, before)[before.layer == 0]) < 10
