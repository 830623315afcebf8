import contextlib

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scenes import showcase

import motes
from motes import limits


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"scene": "spheres.toml"}, "motes.Scene"),
        ({"width": 0}, "width"),
        ({"width": 2.5}, "width"),
        ({"height": limits.MAX_SIDE + 1}, "height"),
        ({"width": limits.MAX_SIDE, "height": limits.MAX_SIDE}, "limit"),
        ({"shadows": "sfot"}, "Did you mean 'soft'"),
        ({"samples": 0}, "samples"),
        ({"samples": 10**9}, "samples"),
        ({"seed": -1}, "seed"),
        ({"threads": 0}, "threads"),
    ],
)
@pytest.mark.parametrize("render", [motes.render, motes.render_progressive])
def test_bad_settings_are_named(render, arguments, message):
    with pytest.raises(motes.MotesError, match=message):
        render(**{"scene": showcase(), "width": 8, "height": 8} | arguments)


extreme = st.sampled_from([0, 1, -1, 0.3, 1e-100, 1e-30, 1e-7, 1e7, 1e30, -1e30, 1e100])
vectors = st.tuples(extreme, extreme, extreme)
lengths = extreme.map(abs).filter(bool)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(
    spheres=st.lists(st.tuples(vectors, lengths), min_size=1, max_size=4),
    copies=st.sampled_from([1, 9]),
    eye=vectors,
    normal=vectors.filter(any),
    place=vectors,
    length=lengths,
    projection=st.sampled_from(["perspective", "orthographic"]),
    shadows=st.sampled_from(["hard", "soft", "volume", "bounce"]),
)
def test_extreme_scenes_give_a_frame_or_a_refusal(
    spheres, copies, eye, normal, place, length, projection, shadows
):
    centers, radii = zip(*spheres * copies, strict=True)
    with contextlib.suppress(motes.MotesError):
        scene = motes.Scene(
            motes.Spheres(centers, radii, materials="glossy"),
            motes.Camera(eye, projection=projection),
            [motes.Plane(place, normal, checker="red", checker_size=length)] * (copies == 1),
            [motes.Light(position=place, size=length, falloff=length)],
            floor=motes.Floor(place, normal),
        )
        frame = motes.render(scene, 9, 5, shadows)
        assert frame.index.min() >= -1 and frame.index.max() < len(centers)
        assert (frame.depth > 0).all() and (frame.rgba[..., 3] == 255).all()
        assert np.isfinite(frame.depth[frame.index >= 0]).all()
