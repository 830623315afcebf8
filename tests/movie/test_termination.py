import signal
import subprocess
import sys
import time
from functools import partial

import pytest
from plotted import table

import motes

SIZE = "--width 96 --height 72 --samples 1 --shadows hard"
SCRIPT = "import motes; motes.scatter('in.csv', shadows='hard').save({!r}, 96, 72, frames=90000)"


def terminate(command, folder, has_begun, number=signal.SIGTERM):
    table().to_csv(folder / "in.csv", index=False)
    heed = partial(signal.signal, number, signal.SIG_DFL)  # under nohup, SIGHUP would be ignored
    with subprocess.Popen([sys.executable, *command], cwd=folder, preexec_fn=heed) as process:
        while process.poll() is None and not has_begun():
            time.sleep(0.05)
        process.send_signal(number)
    assert process.returncode == -number


@pytest.mark.parametrize(
    ("name", "command", "number"),
    [
        ("a.mp4", f"-m motes render in.csv -o a.mp4 --frames 90000 {SIZE}".split(), signal.SIGTERM),
        ("a.gif", ["-c", SCRIPT.format("a.gif")], signal.SIGHUP),
    ],
)
def test_a_terminated_movie_leaves_only_what_was_there(name, command, number, tmp_path):
    (tmp_path / name).write_text("an earlier movie")
    terminate(command, tmp_path, lambda: any(tmp_path.glob(".motes-*")), number)
    assert {file.name for file in tmp_path.iterdir()} == {"in.csv", name}
    assert (tmp_path / name).read_text() == "an earlier movie"


def test_terminated_numbered_frames_are_kept_by_the_next_run(tmp_path):
    command = f"-m motes render in.csv -o %03d.png --frames 400 {SIZE}".split()
    terminate(command, tmp_path, (tmp_path / "003.png").exists)
    assert not any(tmp_path.glob(".*"))
    made = len(list(tmp_path.glob("*.png")))
    with pytest.warns(motes.MotesWarning, match=f"Kept {made} of 400"):
        figure = motes.scatter(tmp_path / "in.csv", shadows="hard")
        figure.save(tmp_path / "%03d.png", 96, 72, samples=1, frames=400)


def test_a_programs_own_handler_is_left_alone(tmp_path):
    def own(number, frame):
        raise AssertionError

    before = signal.signal(signal.SIGTERM, own)
    try:
        motes.scatter(table(), shadows="hard").save(tmp_path / "%d.png", 16, 12, frames=1)
        assert signal.getsignal(signal.SIGTERM) is own
        assert signal.getsignal(signal.SIGHUP) in (signal.SIG_DFL, signal.SIG_IGN)
    finally:
        signal.signal(signal.SIGTERM, before)
