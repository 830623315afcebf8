"""What is particular to the GPU's host. tests/tracer holds its pictures to the reference."""

import os
import pickle
import subprocess
import sys
import warnings
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
import wgpu
from PIL import Image
from scenes import assert_same_picture, errors, random_scene, with_kinds, with_opacity
from tracers import CPU, GPU

import motes
from motes.renderers.gpu import film, program, renderer
from motes.renderers.gpu.renderer import GpuRenderer
from motes.renderers.gpu.self_test import TRIALS, stored_answers, trial_scene
from motes.scene.settings import RenderOptions

SCENE = random_scene(3, 40)
FIELDS = ("rgba", "index", "depth", "layer", "stats")


def start(scene, width, height, shadows, samples, **more):
    tracer = GpuRenderer(RenderOptions(samples, 5), **more)
    return tracer.start(tracer.prepare(scene), width, height, shadows)


def assert_identical(frame, expected):
    for name in FIELDS:
        assert np.array_equal(getattr(frame, name), getattr(expected, name)), name


@pytest.fixture
def new_device(monkeypatch):
    """The next picture opens a device and tests it, and the tests after this one keep theirs."""
    monkeypatch.setattr(renderer, "KEEPER", renderer.DeviceKeeper())


def test_the_stored_answer_is_the_cpus_and_near_the_references():
    """If the light model has changed: python -m motes.renderers.gpu.self_test"""
    for (sampling, _), answer in zip(TRIALS, stored_answers(), strict=True):
        settings = sampling.width, sampling.height, sampling.shadows, sampling.samples
        error = answer.astype(int) - motes.reference.render(trial_scene(), *settings).rgba
        assert abs(error.mean()) < 1.5
        if sampling.shadows == "hard":
            assert np.abs(answer.astype(int) - CPU.render(trial_scene(), *settings).rgba).max() <= 1


def test_it_draws_the_cpus_random_numbers():
    """Few samples of shadows through faint shapes are all noise, which another seed shows."""
    scene = with_opacity(replace(SCENE, camera=replace(SCENE.camera, aperture=0.05)), 0)
    frame = GPU.render(scene, 40, 30, "hard", 2, seed=7)
    same, other = (errors(frame, CPU.render(scene, 40, 30, "hard", 2, seed)) for seed in (7, 8))
    assert same.mean() < other.mean() / 20


def test_even_light_matches_the_reference():
    scene = replace(SCENE, shadow_depth=0.4)
    assert_same_picture(*GPU.both(scene, 60, 45))
    GPU.assert_converges(replace(random_scene(3, 30), shadow_depth=0.9, max_bounces=0), "soft")


@pytest.mark.parametrize("shadows", ["soft", "bounce"])
def test_passes_bands_and_pages_do_not_change_the_bytes(shadows):
    scene = with_opacity(with_kinds(random_scene(3, 150), 1), 0)
    expected = start(scene, 16, 12, shadows, 2).finish()
    session = start(scene, 16, 12, shadows, 2, buffer_bytes=2**13)
    for block, samples in session.passes(coarse=True):
        session.advance(block, samples)
        frame = session.resolve()
        assert (frame.block, frame.samples) == (block, samples)
        assert np.array_equal(frame.index[::block, ::block], expected.index[::block, ::block])
    assert_identical(frame, expected)


def test_bands_do_not_show_in_a_coarse_floor():
    frames = [start(SCENE, 9, 201, "soft", 2, buffer_bytes=n).finish() for n in (2**15, 2**27)]
    assert_identical(*frames)
    assert errors(frames[0], CPU.render(SCENE, 9, 201, "soft", 2, 5)).mean() < 1


def test_no_dispatch_is_long_whatever_a_ray_meets(monkeypatch):
    """One ray tests 20,000 spheres. No invocation may do that in one go."""
    centers = np.random.default_rng(0).normal(0, 1e-3, (20_000, 3))
    scene = motes.Scene(motes.Spheres(centers, 1), motes.Camera((3, 3, 3)), lights=[])
    session, dispatches = start(scene, 1, 1, "off", 1), []
    encoder = type(renderer.KEEPER.device().handle.create_command_encoder().begin_compute_pass())
    dispatch = encoder.dispatch_workgroups
    monkeypatch.setattr(encoder, "dispatch_workgroups", lambda *a: dispatches.append(dispatch(*a)))
    assert session.finish().index.item() == centers.sum(axis=1).argmax()
    assert len(dispatches) > 20_000 / film.MOST_BUDGET


def test_an_abandoned_pass_ends_at_once():
    session = start(SCENE, 24, 18, "bounce", 65_536)
    session.advance(1, 1)
    session.abandon()
    session.advance(1, 65_536)
    assert session.resolve().samples == 1


def test_stills_and_movies_of_a_figure(tmp_path):
    points = np.random.default_rng(0).normal(size=(60, 3))
    figure = motes.scatter(points, color=points[:, 0], legend=False, shadows="hard")
    for backend in ("cpu", "gpu"):
        figure.save(tmp_path / f"{backend}.png", 48, 36, samples=2, backend=backend)
        figure.save(tmp_path / f"{backend}%d.png", 48, 36, samples=2, frames=2, backend=backend)
    for name in (path.name[3:] for path in tmp_path.glob("cpu*.png")):
        ours, theirs = (
            np.asarray(Image.open(tmp_path / f"{b}{name}"), int) for b in ("gpu", "cpu")
        )
        assert np.abs(ours - theirs).mean() < 0.1 < theirs.std()


def test_it_is_pickled_and_used_from_several_threads():
    tracer = pickle.loads(pickle.dumps(GpuRenderer(RenderOptions(1))))
    scenes = [SCENE, replace(SCENE, spheres=SCENE.spheres.changed(colors=SCENE.spheres.colors / 2))]
    with ThreadPoolExecutor(4) as pool:
        frames = list(pool.map(lambda scene: tracer.render(scene, 40, 30, "hard"), scenes * 2))
    for frame, scene in zip(frames, scenes * 2, strict=True):
        assert_same_picture(frame, CPU.render(scene, 40, 30))


def no_wgpu(patch):
    patch.setitem(sys.modules, "wgpu", None)
    return r'pip install "\.\[gpu\]"'


def bad_shader(patch):
    source = program.source()
    patch.setattr(program, "source", lambda: source + "fn broken() { undeclared(); }")
    return "rejected the tracer: .*undeclared"


def wrong_arithmetic(patch):
    """Its pictures are 2% too dark."""
    source = program.source().replace("* 255 + 0.5", "* 250 + 0.5")
    patch.setattr(program, "source", lambda: source)
    return "drew a test picture wrongly"


@pytest.mark.parametrize("fault", [no_wgpu, bad_shader, wrong_arithmetic])
def test_a_device_that_fails_its_start_leaves_a_movie_to_the_cpu(
    fault, new_device, monkeypatch, tmp_path
):
    figure = motes.Figure(SCENE)
    with pytest.warns(motes.MotesWarning, match=fault(monkeypatch)) as said:
        figure.save(tmp_path / "gpu.gif", 24, 18, samples=2, frames=3, backend="gpu")
    assert len(said) == 1 and said[0].filename == __file__
    figure.save(tmp_path / "cpu.gif", 24, 18, samples=2, frames=3)
    assert (tmp_path / "gpu.gif").read_bytes() == (tmp_path / "cpu.gif").read_bytes()


def lost(patch):
    renderer.KEEPER.device().handle.destroy()
    return "the driver failed"


def out_of_memory(patch):
    def refuse(*_, **__):
        raise wgpu.GPUOutOfMemoryError("Not enough memory left")

    patch.setattr(type(renderer.KEEPER.device().handle.queue), "read_buffer", refuse)
    return "too little memory"


@pytest.mark.parametrize(("fault", "step"), [(lost, "finish"), (out_of_memory, "resolve")])
def test_the_cpu_finishes_what_a_failing_device_began(fault, step, monkeypatch):
    session = start(SCENE, 24, 18, "soft", 4)
    session.advance(1, 2)
    with (
        monkeypatch.context() as patch,
        pytest.warns(motes.MotesWarning, match=fault(patch)) as said,
    ):
        getattr(session, step)()
        frame = session.finish()
    assert len(said) == 1
    assert_identical(frame, CPU.render(SCENE, 24, 18, "soft", 4, 5))
    GPU.render(SCENE, 4, 4)  # on another device, or it would warn


@pytest.mark.parametrize(
    ("shadows", "buffer_bytes", "reason"), [("volume", 2**27, "volume"), ("hard", 2**8, "MiB")]
)
def test_what_it_cannot_trace_goes_to_the_cpu(shadows, buffer_bytes, reason):
    with pytest.warns(motes.MotesWarning, match=reason):
        frame = start(SCENE, 24, 18, shadows, 1, buffer_bytes=buffer_bytes).finish()
    assert_identical(frame, CPU.render(SCENE, 24, 18, shadows, 1, 5))


def test_a_machine_without_a_driver():
    script = (
        "import motes; print(motes.scatter([(0, 0, 0)]).render(9, 9, backend='gpu').index.max())"
    )
    hidden = dict.fromkeys(["VK_ICD_FILENAMES", "__EGL_VENDOR_LIBRARY_FILENAMES"], os.devnull)
    ran = subprocess.run(
        [sys.executable, "-c", script], env=os.environ | hidden, capture_output=True, text=True
    )
    assert (ran.returncode, ran.stdout) == (0, "0\n")
    assert ran.stderr.count("Using the CPU, not the GPU: no adapter could be had") == 1


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_child_uses_the_cpu():
    GPU.render(SCENE, 4, 4)
    expected = CPU.render(SCENE, 24, 18).rgba
    if (child := os.fork()) == 0:
        right = False
        try:
            with warnings.catch_warnings(record=True, action="always") as said:
                same = (GPU.render(SCENE, 24, 18).rgba == expected).all()
                right = same and "fork" in str(said[0].message)
        finally:
            os._exit(0 if right else 1)
    assert os.waitpid(child, 0)[1] == 0
