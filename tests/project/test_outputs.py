"""No output replaces what is protected, and a bad path is named before anything is drawn."""

import os
from contextlib import contextmanager

import pytest
from plotted import blob

import motes

SUFFIXES = "png", "jpg", "tif", "pdf", "svg", "html", "toml", "sb3", "mp4", "gif", "webp"
NAMES = [*(f"a.{suffix}" for suffix in SUFFIXES), "a%d.png"]
FIGURE = motes.scatter(blob(4), shadows="hard")
FRAME = FIGURE.render(4, 3)
WRITERS = [
    *((name, FIGURE.save) for name in NAMES),
    ("a.png", FRAME.save),
    ("a.toml", lambda path: motes.save_scene(FIGURE.scene, path)),
    ("a.png", lambda path: FIGURE.save("b.sb3", thumbnail=path)),
]
each_writer = pytest.mark.parametrize(("name", "write"), WRITERS)


@pytest.fixture(autouse=True)
def _in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@contextmanager
def without_privileges():
    """Root may enter any folder, so it stands down for a moment."""
    before = os.geteuid()
    os.seteuid(before or 65534)
    try:
        yield
    finally:
        os.seteuid(before)


@each_writer
def test_a_write_protected_file_is_refused(name, write, tmp_path):
    (file := tmp_path / name.replace("%d", "0")).write_text("precious")
    file.chmod(0o444)
    with pytest.raises(motes.MotesError, match="write-protected"):
        write(name)
    assert [each.read_text() for each in tmp_path.iterdir()] == ["precious"]


@each_writer
def test_a_bad_path_is_named(name, write, tmp_path):
    (tmp_path / "loop").symlink_to("loop")
    (tmp_path / f"self{name}".replace("%d", "0")).symlink_to(f"self{name}".replace("%d", "0"))
    (tmp_path / f"lost{name}".replace("%d", "0")).symlink_to("nowhere/at/all")
    (tmp_path / "file").touch()
    for start in (
        "x" * 300,
        "x/" * 3000,
        "loop/",
        "self",
        "lost",
        "file/x/",
        "~no-one/x/",
        "\ud800",
    ):
        with pytest.raises(motes.MotesError, match="Cannot write") as refusal:
            write(start + name)
        assert len(str(refusal.value)) < 500
    assert len(list(tmp_path.iterdir())) == 4


@each_writer
@pytest.mark.parametrize("mode", [0o000, 0o555])
def test_a_folder_without_permission_is_named(name, write, mode, tmp_path):
    tmp_path.chmod(0o777)
    (tmp_path / "closed").mkdir(mode)
    with pytest.raises(motes.MotesError, match="Cannot write"), without_privileges():
        write(f"closed/{name}")
    (tmp_path / "closed").rmdir()
