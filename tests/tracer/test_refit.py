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

    def panels(centers_of):
        for each in radii:
            spheres = motes.Spheres(centers_of(), each, scene.spheres.colors, "flat")
            yield renderer.render(replace(scene, spheres=spheres), 90, 70, "soft")

    sorts, sort = [], build.sort_into_leaves
    monkeypatch.setattr(build, "sort_into_leaves", lambda *given: sorts.append(sort(*given)))
    refitted = list(panels(lambda: scene.spheres.centers))
    assert len(sorts) == 1
    for frame, fresh in zip(refitted, panels(centers.copy), strict=True):
        assert np.array_equal(frame.rgba, fresh.rgba) and np.array_equal(frame.index, fresh.index)
        assert frame.stats == fresh.stats
    assert len(sorts) == 1 + len(radii)
