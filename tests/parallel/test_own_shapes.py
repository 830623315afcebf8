"""The partitioned renderer, with shapes in memory beside those in partitions."""

from dataclasses import replace

import numpy as np
import pytest
from scenes import cloud_scene, with_kinds, with_segments

import motes
from motes.renderers.choice import choose_renderer
from motes.renderers.partitioned import PartitionedShapes
from motes.renderers.prepared import Domain, PreparedScene
from motes.scene.settings import RenderOptions

POINTS, OPTIONS = np.random.default_rng(0).uniform(-1, 1, (600, 3)), RenderOptions(2)


class Pieces(list):
    threads_per_task = 1

    def fold(self, label, work, merge):
        return merge([work(piece) for piece in self])


def draw_split(scene, own, pieces, shadows="volume"):
    prepared = PreparedScene(scene)
    domain = Domain(prepared.space, prepared.grid().layout)
    renderer = choose_renderer(OPTIONS, domain, PartitionedShapes([Pieces(pieces)]))
    return renderer.render(replace(scene, spheres=own), 80, 60, shadows)


@pytest.mark.parametrize("aperture", [0, 0.1])
def test_they_hide_and_shade_each_other_as_in_one_scene(aperture):
    scene = with_kinds(with_segments(cloud_scene(POINTS, 0.07), 0), 0)
    scene = replace(scene, camera=replace(scene.camera, aperture=aperture))
    numbered = scene.spheres.numbered()
    own, *pieces = (numbered.take(rows) for rows in np.split(np.arange(600), 3))
    frame = draw_split(scene, own.changed(rows=None), pieces)
    expected = choose_renderer(OPTIONS).render(scene, 80, 60, "volume")
    for part in ("index", "layer", "rgba"):
        np.testing.assert_array_equal(getattr(frame, part), getattr(expected, part))


def test_ellipsoids_and_discs_in_partitions_look_as_they_do_in_one_scene():
    scene = with_kinds(cloud_scene(POINTS[:50], 0.07), 2, ["ellipsoids"], 300)
    scene = scene.with_shapes(scene.shapes.map(lambda shapes: shapes.scaled(0.5)))
    pieces = [scene.ellipsoids.numbered().take(rows) for rows in np.split(np.arange(300), 3)]
    prepared = PreparedScene(scene)
    domain = Domain(prepared.space, prepared.grid().layout)
    renderer = choose_renderer(OPTIONS, domain, PartitionedShapes([Pieces(pieces)]))
    frame = renderer.render(replace(scene, ellipsoids=None), 80, 60, "volume")
    expected = choose_renderer(OPTIONS).render(scene, 80, 60, "volume")
    assert len(np.unique(expected.index)) > 100
    assert np.array_equal(frame.index, expected.index) and np.array_equal(frame.rgba, expected.rgba)


def test_opacity_and_bounced_light_are_refused_in_words():
    scene, none = cloud_scene(POINTS, 0.07), motes.Spheres([], 1)
    with pytest.raises(motes.MotesError, match="Use opacity=1"):
        draw_split(scene, none, [motes.Spheres(POINTS, 0.07, opacity=0.5)])
    with pytest.raises(motes.MotesError, match='"bounce" cannot be split'):
        draw_split(scene, none, [scene.spheres], "bounce")
