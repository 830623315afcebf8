"""Frames share the light that does not change, and still depend on nothing but their own view."""

import numpy as np
import pytest
from cloud import cloud
from filmed import filmed

import motes
from motes.renderers.renderer import RenderSession

DEFAULTS = {"width": 48, "height": 36, "samples": None, "frames": 36}


@pytest.fixture
def occlusion_rays(monkeypatch):
    """Of each frame that is traced."""
    counts, finish = [], RenderSession.finish

    def counted(session):
        frame = finish(session)
        counts.append(frame.stats.occlusion_rays)
        return frame

    monkeypatch.setattr(RenderSession, "finish", counted)
    return counts


@pytest.mark.parametrize(
    "motion", [{"motion": "light"}, {}, {"cameras": [{"azim": 0}, {"azim": 90}]}], ids=str
)
def test_frames_cast_few_occlusion_rays_and_resume_to_the_same_bytes(
    motion, occlusion_rays, tmp_path
):
    figure = motes.scatter(cloud(2000)[0], floor=False, legend=False)
    whole = filmed(figure, tmp_path, threads=1, **DEFAULTS, **motion)
    shared = np.mean(occlusion_rays)
    assert shared < figure.render(48, 36).stats.occlusion_rays / 4

    (tmp_path / "020.png").unlink()
    with pytest.warns(motes.MotesWarning, match="Kept 35"):
        assert np.array_equal(filmed(figure, tmp_path, threads=3, **DEFAULTS, **motion), whole)
