"""What all kinds of shape do alike, and what each refuses."""

import pickle

import numpy as np
import pytest
from scenes import random_scene, with_kinds, with_opacity, with_segments
from scipy.spatial.transform import Rotation

import motes
from motes import Cones, Ellipsoids, Triangles
from motes.scene import Shapes
from motes.scene.rotations import facing, quaternions_of, turned_axes

SCENE = with_opacity(with_kinds(with_segments(random_scene(0, 12), 0, 12), 2), 0)
P, FACE = np.eye(3), [(0, 1, 2)]


def test_shapes_that_are_split_and_joined_again_look_the_same():
    parts = [
        each.numbered().take(rows) for rows in np.split(np.arange(12), 3) for each in SCENE.shapes
    ]
    whole, joined = (
        motes.render(s, 60, 45) for s in (SCENE, SCENE.with_shapes(Shapes.join(parts)))
    )
    assert np.array_equal(whole.rgba, joined.rgba) and np.array_equal(whole.index, joined.index)


@pytest.mark.parametrize("shapes", list(SCENE.shapes), ids=lambda shapes: shapes.name())
def test_every_array_is_pickled_compared_and_hashed(shapes):
    copy = pickle.loads(pickle.dumps(shapes))
    assert copy == shapes and copy.checksum() == shapes.checksum()
    for name, array in shapes.arrays().items():
        other = shapes.changed(**{name: array + 1})
        assert other.checksum() != shapes.checksum()
        assert (other == shapes) == (name in ("layers", "anchors"))


def test_the_hull_holds_every_hit():
    frame = motes.render(SCENE, 80, 60)
    down, across = np.nonzero(frame.layer == 0)
    hits = SCENE.camera.unproject(np.c_[across, down] + 0.5, frame.depth[down, across], 80, 60)
    ways = np.random.default_rng(0).normal(size=(3, 200))
    ways /= np.linalg.norm(ways, axis=0)
    reach = np.vstack([centers @ ways + radii[:, None] for centers, radii in SCENE.shapes.hull()])
    assert len(hits) > 500 and (hits @ ways <= reach.max(axis=0) + 1e-5).all()


def test_a_few_ellipsoids_are_held_closely():
    shapes = Ellipsoids([(1, 2, 3)], (0.1, 4, 1), (1, 2, 3, 4))
    ways = np.random.default_rng(0).normal(size=(3, 500))
    ways /= np.linalg.norm(ways, axis=0)
    ((centers, radii),) = shapes.hull()
    reach = ((centers - (1, 2, 3)) @ ways + radii[:, None]).max(axis=0)
    axes = Rotation.from_quat((2, 3, 4, 1)).as_matrix() * (0.1, 4, 1)
    exact = np.linalg.norm(axes.T @ ways, axis=0)
    assert (exact <= reach).all() and (reach < exact + 0.2).all()


def test_rotations_agree_with_scipy():
    turns = Rotation.random(200, random_state=0)
    matrices, mirror = turns.as_matrix(), np.diag([1, 1, -1])
    for quaternions in (
        3 * turns.as_quat()[:, [3, 0, 1, 2]],
        quaternions_of(matrices),
        quaternions_of(matrices @ mirror),
    ):
        np.testing.assert_allclose(turned_axes(quaternions).T, matrices, atol=1e-12)
    normals = np.r_[matrices[:, 0], P, -P]
    np.testing.assert_allclose(np.abs((turned_axes(facing(normals))[2].T * normals).sum(axis=1)), 1)


def test_a_colour_for_each_vertex_wins_where_there_are_as_many_faces():
    corners, colors = np.r_[P, [(0, 0, 0)]], ["red", "lime", "blue", "black"]
    solid = Triangles(corners, [(0, 1, 2), (0, 1, 3), (0, 2, 3), (1, 2, 3)], colors)
    assert np.array_equal(solid.corner_colors[0], P)
    assert np.array_equal(Triangles(corners, solid.faces[:3], P).colors, P)
    assert Triangles(corners, solid.faces[:3], (1, 0, 0)).colors.tolist() == [[1, 0, 0]] * 3
    assert Triangles(P, FACE, (1, 0, 0)).corner_colors is None


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Cones(P, P[:2], 1, 1), "3 starts for 2 ends"),
        (lambda: Cones(P, P, -1, 1), "start_radii must be finite, and 0 or more"),
        (lambda: Cones(P, P, 1, [1, 2]), "end_radii must be one number or 3"),
        (lambda: Ellipsoids(P, (1, 0, 0)), r"semiaxes\[0\] must be lengths with at most one 0"),
        (lambda: Ellipsoids(P, [(1, 1, 1), (1, 1, 1), (1, -1, 1)]), r"semiaxes\[2\]"),
        (lambda: Ellipsoids(P, P[:2] + 1), "2 semiaxes for 3 ellipsoids"),
        (
            lambda: Ellipsoids(P, (1, 1, 1), (0, 0, 0, 0)),
            r"orientations\[0\] must be finite and not all 0",
        ),
        (lambda: Ellipsoids(P, (1, 1, 1), (1, 0, np.nan, 0)), r"orientations\[0\]"),
        (lambda: Ellipsoids(P, (1, 1, 1), P), r"quaternions, shaped \(N, 4\)"),
        (
            lambda: Triangles(P, [(1, 2, 3)]),
            r"faces\[0\] must be among the 3 vertices, counted from 0",
        ),
        (lambda: Triangles(P, [(0, 1, -1)]), r"faces\[0\]"),
        (lambda: Triangles(P, [(0, 1, 1.5)]), "faces must be whole numbers"),
        (lambda: Triangles(P, [(0, 1, 2, 0)]), r"shape \(F, 3\)"),
        (lambda: Triangles(P, FACE, P[:2]), "2 colors for 3 vertices and 1 faces"),
        (lambda: Triangles(P, FACE, normals=P[:2]), r"normals must have the shape \(3, 3\)"),
        (lambda: Triangles(P, FACE, normals=P * np.nan), "normals"),
        (
            lambda: motes.Scene(camera=SCENE.camera, cones=SCENE.segments),
            "cones must be a motes.Cones",
        ),
        (lambda: motes.Scene(SCENE.spheres), "camera must be a motes.Camera"),
    ],
)
def test_a_mistake_is_named(make, message):
    with pytest.raises(motes.MotesError, match=message):
        make()
