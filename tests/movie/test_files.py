import io
import sys
import tracemalloc
from pathlib import Path

import numpy as np
import pytest
from filmed import SMALL, decoded, difference, filmed
from PIL import Image
from plotted import blob, table

import motes
from motes import progress
from motes.cli import main
from motes.movie.frame_renderer import FrameRenderer
from motes.scene.model import LUMINANCE

QUICK = {"shadows": "hard", "radius": 0.25}


@pytest.fixture(scope="module")
def figure():
    return motes.scatter(blob(40), color="tomato", **QUICK)


@pytest.mark.parametrize("name", ["a.mp4", "a.gif", "-é 100%: [a].WEBP"])
def test_a_video_holds_the_frames_at_the_rate_asked_for(figure, name, tmp_path):
    expected = filmed(figure, tmp_path / "png", frames=6)[..., :3]
    figure.save(tmp_path / name, frames=6, fps=5, **SMALL)
    frames, seconds = decoded(tmp_path / name)
    assert seconds == pytest.approx(1.2)
    errors = np.array([[difference(frame, other) for other in expected] for frame in frames])
    assert errors.argmin(axis=1).tolist() == list(range(6))
    assert errors.diagonal().max() < 4
    is_clear = (expected[:, :16, :16] == 255).all(axis=(1, 2, 3))  # a codec's whole block
    assert is_clear.sum() >= 3 and (frames[is_clear, :2, :8] == 255).all()
    assert {file.name for file in tmp_path.iterdir()} == {"png", name}


@pytest.fixture
def rays(monkeypatch):
    """The camera rays of each frame that is traced."""
    counts = []

    def render(self, state, render=FrameRenderer.render):
        counts.append((frames := render(self, state))[0].stats.camera_rays)
        return frames

    monkeypatch.setattr(FrameRenderer, "render", render)
    return counts


@pytest.mark.parametrize(("motion", "radius"), [("light", 0.1), ("turntable", 0.7)])
def test_an_mp4_that_the_encoder_keeps_well_takes_every_sample(motion, radius, tmp_path, rays):
    figure = motes.scatter(blob(4), radius=radius)
    for name in ("a.mp4", "a.webp"):
        figure.save(tmp_path / name, 200, 150, frames=2, motion=motion)
    assert rays[0] == rays[2] > 0


def test_an_mp4_of_a_turn_spares_samples_and_is_no_worse_for_it(tmp_path, rays):
    figure = motes.scatter(blob(2000), color=np.arange(2000) % 5, legend=False)
    film = {"width": 200, "height": 150, "frames": 4}
    converged = filmed(figure, tmp_path / "png", **film, samples=512, seed=1)[..., :3]
    rays.clear()
    errors = []
    for samples in (None, 64):  # which a still of this size takes
        figure.save(tmp_path / "a.mp4", **film, samples=samples)
        errors.append(
            np.std((decoded(tmp_path / "a.mp4")[0] - converged.astype(float)) @ LUMINANCE)
        )
    assert errors[0] < errors[1] and rays[0] < 0.7 * rays[4]


def test_an_mp4_gets_even_sides(figure, tmp_path):
    with pytest.warns(motes.MotesWarning, match="so it is 34 x 22"):
        figure.save(tmp_path / "a.mp4", 33, 21, frames=2, samples=1)
    assert decoded(tmp_path / "a.mp4")[0].shape == (2, 22, 34, 3)


def test_a_transparent_background(tmp_path):
    figure = motes.scatter(blob(40), background="transparent", **QUICK)
    expected = filmed(figure, tmp_path, frames=3)
    figure.save(tmp_path / "a.webp", frames=3, **SMALL)
    with Image.open(tmp_path / "a.webp") as movie:
        movie.seek(2)
        np.testing.assert_array_equal(movie.getchannel("A"), expected[2, ..., 3])
    with pytest.warns(motes.MotesWarning, match="the movie is on white"):
        figure.save(tmp_path / "a.gif", frames=3, **SMALL)
    assert (decoded(tmp_path / "a.gif")[0][:, 0, 0] == 255).all()


@pytest.mark.parametrize("name", ["a.mp4", "a.gif"])
def test_memory_does_not_grow_with_the_frames(name, tmp_path):
    figure = motes.scatter(blob(3), shadows="off", floor=False)

    def peak(frames):
        tracemalloc.start()
        try:
            figure.save(tmp_path / name, 160, 120, frames=frames, samples=1, threads=1)
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    peak(1)
    assert peak(30) - peak(4) < 4 * (160 * 120 * 4)


@pytest.mark.parametrize("name", ["a.mp4", "a.gif", "a.webp"])
def test_ctrl_c_leaves_the_earlier_movie(figure, name, traced, tmp_path):
    (tmp_path / name).write_text("earlier")
    traced.stop = 2
    with pytest.raises(KeyboardInterrupt):
        figure.save(tmp_path / name, **SMALL)
    assert {file.name: file.read_text() for file in tmp_path.iterdir()} == {name: "earlier"}


def test_an_encoder_that_fails_is_quoted(figure, tmp_path, monkeypatch):
    encoder = tmp_path / "ffmpeg"
    encoder.write_text("#!/bin/sh\necho No space left on device >&2\nexit 1\n")
    encoder.chmod(0o700)
    monkeypatch.setenv("IMAGEIO_FFMPEG_EXE", str(encoder))
    with pytest.raises(motes.MotesError, match="No space left"):
        figure.save(tmp_path / "a.mp4", **SMALL)
    assert list(tmp_path.iterdir()) == [encoder]


def test_an_interrupted_sequence_resumes(figure, traced, tmp_path):
    expected = filmed(figure, tmp_path / "whole", frames=6)
    traced.stop = 6 + 4
    with pytest.raises(KeyboardInterrupt):
        filmed(figure, tmp_path / "cut", frames=6)
    damaged = tmp_path / "cut" / "001.png"
    damaged.write_bytes(damaged.read_bytes()[:-30])
    traced.stop = None
    again = motes.scatter(blob(40), color="tomato", **QUICK)
    with pytest.warns(motes.MotesWarning, match="Kept 3 of 6 frames"):
        np.testing.assert_array_equal(
            filmed(again, tmp_path / "cut", frames=6, threads=1), expected
        )
    assert len(traced) == 6 + 4 + 3


@pytest.mark.parametrize(
    "change",
    [
        *({"samples": 3}, {"seed": 1}, {"width": 98}, {"title": "B"}, {"shadows": "off"}),
        *({"radius": 0.2}, {"palette": "Set2"}, {"finish": "glossy"}, {"background": "black"}),
        *({"light": (1, 1, 1)}, {"elev": 30}, {"floor": False}, {"axes": True}),
        {"data": table(40, kind=["a", "b", "b"])},
        {"data": table(40, kind=["a", "c"])},
    ],
    ids=lambda change: next(iter(change)),
)
def test_a_frame_made_with_other_settings_is_not_kept(change, traced, tmp_path):
    for changed in ({}, change):
        options = {"data": table(40, kind=["a", "b"]), "color": "kind", "title": "A", **QUICK}
        saving = {name: changed[name] for name in changed.keys() & {"samples", "seed", "width"}}
        options |= {name: changed[name] for name in changed.keys() - saving.keys()}
        filmed(motes.scatter(**options), tmp_path, frames=1, **saving)
    assert len(traced) == 2


def test_a_movie_that_would_run_on_into_a_longer_one_is_refused(figure, traced, tmp_path):
    filmed(figure, tmp_path, frames=5)
    (tmp_path / "002.png").unlink()
    (tmp_path / "0009.png").touch()  # no frame of this pattern
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}
    with pytest.raises(motes.MotesError, match=r"ends at 001\.png.*003\.png to 004\.png of"):
        filmed(figure, tmp_path, frames=2)
    (tmp_path / "003.png").chmod(0o444)
    with pytest.raises(motes.MotesError, match=r"003\.png: it is write-protected"):
        filmed(figure, tmp_path, frames=6)
    assert len(traced) == 5 and before == {file: file.read_bytes() for file in tmp_path.iterdir()}


@pytest.mark.parametrize(
    ("name", "options", "reason"),
    [
        ("a.mp4", {"frames": 0}, "frames must be"),
        ("a.mp4", {"frames": 2.5}, "frames must be"),
        ("a.mp4", {"frames": 10**9}, "frames must be"),
        ("a.mp4", {"fps": float("nan")}, "fps must be"),
        ("a.gif", {"fps": 60}, "fps must be"),
        ("a.mp4", {"motion": "turntabel"}, "Did you mean 'turntable'"),
        ("a.mp4", {"motion": 3}, "motion must be"),
        ("a.mp4", {"time": np.arange(40)}, "the name of a column"),
        ("a.webp", {"width": 20_000}, "at most 16,383"),
        ("a.jpg", {"frames": 2}, "frames is for a movie"),
        ("no/a.mp4", {}, "does not exist"),
        ("no/such/%d.png", {}, "does not exist"),
    ],
)
def test_bad_options_are_refused_before_any_tracing(
    figure, name, options, reason, traced, tmp_path
):
    with pytest.raises(motes.MotesError, match=reason):
        figure.save(tmp_path / name, **options)
    assert not traced
    assert not list(tmp_path.iterdir())


def test_only_videos_need_the_extra(figure, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "imageio_ffmpeg", None)
    with pytest.raises(motes.MotesError, match=r'pip install "\.\[movie\]"'):
        figure.save(tmp_path / "a.mp4")
    assert len(filmed(figure, tmp_path, frames=2)) == 2


def test_a_terminal_shows_one_bar_for_the_frames(figure, tmp_path, monkeypatch):
    monkeypatch.setattr(progress, "PATIENCE", 0)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys, "stderr", terminal := io.StringIO())
    terminal.isatty = lambda: True
    filmed(figure, tmp_path, frames=3)
    assert "Frames" in terminal.getvalue()
    assert "Tracing" not in terminal.getvalue()


def test_the_command_has_the_same_words(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    table(40, t=[0, 1, 2]).to_csv("a.csv", index=False)
    command = ["render", "a.csv", *(f"--{name}={value}" for name, value in SMALL.items())]
    assert main([*command, "-o", "a.gif", "--time", "t", "--motion", "light", "--fps", "10"]) == 0
    motes.scatter("a.csv").save("b.gif", time="t", motion="light", fps=10, **SMALL)
    assert Path("a.gif").read_bytes() == Path("b.gif").read_bytes()
    assert main([*command, "-o", "spin.png", "--frames", "2"]) == 0
    assert sorted(file.name for file in tmp_path.glob("*.png")) == [
        "spin_0000.png",
        "spin_0001.png",
    ]
    assert "Wrote spin_%04d.png" in capsys.readouterr().out


def test_pages_and_pngs_take_the_threads_that_were_asked_for(tmp_path, monkeypatch):
    asked = set()

    def run_jobs(work, jobs, threads):
        asked.add(threads)
        return list(map(work, jobs))

    monkeypatch.setattr("motes.images.run_jobs", run_jobs)
    filmed(motes.scatter(blob(40), title="T", **QUICK), tmp_path, frames=2, threads=1)
    assert asked == {1}
