import pickle
import weakref
from dataclasses import replace

import numpy as np
import pytest
from scenes import cloud_scene

import motes
from motes.kernels.bvh import build
from motes.renderers.bvh import Space
from motes.renderers.cpu.renderer import CpuRenderer
from motes.renderers.prepared import Domain, PreparedScene
from motes.scene.settings import RenderOptions


@pytest.mark.parametrize("count", [9, 3000])
def test_panels_of_one_cloud_sort_it_once_and_keep_their_bytes(count, monkeypatch):
    rng = np.random.default_rng(count)
    centers = rng.uniform(-1, 1, (count, 3))
    centers[count // 2 :] = centers[0]  # duplicates, which hide each other at some radii only
    scene = cloud_scene(centers, 0.05)
    layout = PreparedScene(scene).grid().layout
    renderer = CpuRenderer(RenderOptions(samples=2), Domain(Space(np.zeros(3), 2.0), layout))
    radii = [0.05, rng.choice([0.02, 0.2], count), rng.uniform(0.01, 0.1, count), 0.08]

    def panels(chained):
        prepared = None
        for each in radii:
            spheres = motes.Spheres(centers, each, scene.spheres.colors, "flat")
            like = prepared if chained else None
            prepared = renderer.prepare(replace(scene, spheres=spheres), like)
            yield renderer.start(prepared, 90, 70, "soft").finish()

    sorts, sort = [], build.sort_into_leaves
    monkeypatch.setattr(build, "sort_into_leaves", lambda *given: sorts.append(sort(*given)))
    refitted = list(panels(chained=True))
    assert len(sorts) == 1
    for frame, fresh in zip(refitted, panels(chained=False), strict=True):
        assert np.array_equal(frame.rgba, fresh.rgba) and np.array_equal(frame.index, fresh.index)
        assert frame.stats == fresh.stats
    assert len(sorts) == 1 + len(radii)


def test_scenes_that_share_their_shapes_share_a_bvh_which_goes_with_them(bvh_builds):
    scene = cloud_scene(np.random.default_rng(0).uniform(-1, 1, (50, 3)), 0.1)
    leaves = weakref.ref(PreparedScene(scene).bvh(1).leaves)
    motes.render(replace(scene, camera=motes.Camera((5, 5, 5)), lights=[]), 8, 8)
    assert len(bvh_builds) == 1 and leaves() is not None
    assert len(pickle.dumps(scene.spheres)) < 4000
    del scene
    assert leaves() is None
