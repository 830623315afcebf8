"""A saved file holds only what is drawn. Each kind is unpacked, and searched for the rest."""

import base64
import io
import json
import re
import subprocess
import zipfile
import zlib

import ipywidgets.embed
import numpy as np
import pandas as pd
import pytest
from filmed import xyz
from IPython.core.formatters import DisplayFormatter
from PIL import Image
from viewer import clusters
from viewer.talking import move, unpacked

import motes
from motes.export.outputs import preview
from motes.figure.figure import link_of, plot_of
from motes.scene.file import load_scene
from motes.viewer import widget

SECRET = re.compile(rb"secret|987\.?654|" + np.float64(987.654).tobytes(), re.IGNORECASE)
LABELS = {
    "secret_kind": "Kind",
    "color": {"secret_a": "Alpha", "secret_b": "Beta"},
    "secret_x": "Across",
    "site": {"secret_north": "North", "secret_south": "South"},
}
pytestmark = pytest.mark.filterwarnings(
    "ignore:.*(holds the scene without|Scratch|own scale|no axes are drawn)"
)


@pytest.fixture(autouse=True)
def small_stills(monkeypatch):
    monkeypatch.setattr("motes.export.outputs.NOTEBOOK_SIZE", (240, 180))


def table():
    """Sixty rows, of which `figure` draws the first twenty."""
    random = np.random.default_rng(0)
    kinds = ["secret_a", "secret_b", "secret_clear", "secret_hidden", "secret_a", "secret_where"]
    data = pd.DataFrame(random.random((60, 3)), columns=["secret_x", "y", "z"])
    data.loc[40:49, "z"] += 1.5
    return data.assign(
        secret_kind=pd.Categorical(np.repeat(kinds, 10), [*dict.fromkeys(kinds), "secret_unused"]),
        site=["secret_north", "secret_south"] * 30,
        secret_column=987.654,
        time=["secret_monday", "secret_friday"] * 30,
        note=np.where(np.arange(60) < 20, "in the open", "secret note"),
    )


def figure(source):
    """Rows are left out in four ways: by opacity, by `where`, and by a viewer's legend and cut."""
    fig = motes.scatter(
        source,
        *("secret_x", "y", "z"),
        color="secret_kind",
        where="secret_kind != 'secret_where' and secret_column == 987.654",
        xlim=(-1, 987.654),
        opacity={"secret_clear": 0},
        hover=["note"],
        labels=LABELS,
        axes=True,
        shadows="off",
    )
    move(fig, hidden=[2], limits=[None, None, [None, 1.2]])
    return fig


def archive(path):
    text = path.read_text(encoding="utf-8")
    return zlib.decompress(base64.b64decode(re.search(r'octet-stream">(.+?)<', text)[1]))


def contents(path):
    """A file's bytes, and all that is packed in them. Base64 and pixels could spell anything."""
    data = path.read_bytes()
    parts = [re.sub(rb"[A-Za-z0-9+/\n]{200,}", b"", data)]
    if path.suffix == ".html":
        parts.append(archive(path))
    elif path.suffix == ".sb3":
        with zipfile.ZipFile(path) as project:
            parts += map(project.read, project.namelist())
    elif path.suffix == ".pdf":
        parts.append(b"".join(subprocess.check_output(["pdftotext", "-raw", path, "-"]).split()))
        streams = re.findall(rb"stream\r?\n(x.*?)endstream", data, re.DOTALL)
        parts += [zlib.decompressobj().decompress(stream) for stream in streams]
    elif path.suffix in (".png", ".jpg", ".tif", ".gif", ".webp"):
        with Image.open(path) as image:
            image.load()
            parts.append(repr((image.info, dict(image.getexif()))).encode())
    return b"\n".join(parts)


@pytest.fixture(scope="module")
def from_a_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("secret_folder") / "secret_file.parquet"
    table().to_parquet(path)
    return figure(path)


STILLS, MOVIES = [".png", ".jpg", ".tif", ".pdf", ".svg"], [".mp4", ".gif", ".webp", "%d.png"]


@pytest.mark.parametrize("suffix", [".html", ".toml", ".sb3", *STILLS, *MOVIES])
def test_no_output_names_what_is_not_drawn(from_a_file, suffix, tmp_path):
    size = {"width": 320, "height": 240, "samples": 1} if suffix in STILLS + MOVIES else {}
    from_a_file.save(tmp_path / f"a{suffix}", **size | ({"frames": 2} if suffix in MOVIES else {}))
    held = b"".join(map(contents, tmp_path.iterdir()))
    assert not SECRET.findall(held)
    if suffix in (".html", ".pdf", ".svg"):  # the search can find words in these
        assert all(word in held for word in (b"Kind", b"Alpha", b"Beta", b"Across"))


def test_no_output_holds_a_row_that_is_not_drawn(from_a_file, tmp_path):
    drawn = table().iloc[:20, :3].to_numpy()
    for suffix in (".html", ".toml", ".sb3"):
        from_a_file.save(tmp_path / f"a{suffix}")
    np.testing.assert_allclose(load_scene(tmp_path / "a.toml").spheres.centers, drawn)

    scene = unpacked(archive(tmp_path / "a.html"))["parts"][0]["scene"]
    places = scene["centers"].reshape(-1, 3) * scene["world"]["size"] + scene["world"]["middle"]
    np.testing.assert_allclose(places, drawn, atol=1e-6)
    assert scene["bounds"] == [[drawn.min(axis=0).tolist(), drawn.max(axis=0).tolist()]]
    assert {column["name"]: column["labels"][1:] for column in scene["tables"][0][0]} == {
        "Kind": ["Alpha", "Beta"],
        "note": ["in the open"],
    }
    assert scene["time"] is None

    with zipfile.ZipFile(tmp_path / "a.sb3") as project:
        targets = json.loads(project.read("project.json"))["targets"]
    lists = dict(each for target in targets for each in target["lists"].values())
    assert {len(values) for name, values in lists.items() if "sphere" in name} == {20}


def test_a_group_that_cannot_be_seen_is_in_no_picture():
    """Pixels can spell a name too. A notebook saves this still."""

    def still(name):
        data = table().astype({"secret_kind": str}).replace({"secret_clear": name})
        fig = motes.scatter(data, "secret_x", "y", "z", color="secret_kind", opacity={name: 0})
        outputs, _ = DisplayFormatter().format(fig)
        assert name not in outputs["text/plain"]
        return np.asarray(Image.open(io.BytesIO(outputs["image/png"])))

    assert np.array_equal(still("secret_clear"), still("secret_cloudless sky"))


@pytest.mark.parametrize(
    ("options", "controls", "saving"),
    [
        ({"color": "secret_kind", "highlight": "secret_a"}, {}, {}),
        ({"color": "time"}, {"color": "y"}, {}),
        ({"color": "y", "facet": "site"}, {}, {}),
        ({"color": "y", "z": "site"}, {}, {}),
        ({"color": "y", "hover": ["site", "secret_x"]}, {}, {}),
        ({"color": "y"}, {}, {"time": "site"}),
    ],
    ids=["highlight", "recoloured", "facet", "axis", "hover", "slider"],
)
def test_a_column_has_its_new_names_wherever_it_is_used(options, controls, saving, tmp_path):
    fig = motes.scatter(table(), **{"x": "secret_x", "y": "y", "z": "z"} | options, labels=LABELS)
    move(fig, **controls)
    fig.save(tmp_path / "a.html", **saving)
    assert not SECRET.findall(contents(tmp_path / "a.html"))


def test_a_trajectory_holds_no_hidden_atom_and_no_words_of_a_damaged_frame(tmp_path):
    frames = [[("C", 0, 0, step), ("Xe", 2, 0, step)] for step in range(3)]
    frames[1][0] = "C", "secret", 0, 0
    (tmp_path / "secret.xyz").write_text(xyz(*frames))
    fig = motes.scatter(tmp_path / "secret.xyz")
    move(fig, hidden=[1])
    with pytest.warns(motes.MotesWarning, match="Frame 1 cannot be shown"):
        fig.save(tmp_path / "a.html")
    held = archive(tmp_path / "a.html")
    assert not SECRET.findall(held) and b'"Xe"' not in held
    steps = unpacked(held)["parts"][0]["steps"]
    assert [len(step.get("centers", ())) for step in steps] == [3, 0, 3]


def test_the_outline_round_a_facet_leaves_out_what_is_hidden(tmp_path):
    def page(shift):
        data = table()
        data.loc[30:39, "y"] = 0.5 + shift * (data["y"][30:40] - 0.5)  # within the same frame
        look = {"color": "secret_kind", "facet": "site", "radius": 0.03, "floor": False}
        fig = motes.scatter(data, "secret_x", "y", "z", camera=clusters.CAMERA, **look)
        fig.edit(hide="secret_hidden", shadows=False).save(tmp_path / "a.png", 600, 400, samples=1)
        return (tmp_path / "a.png").read_bytes()

    assert page(0.1) == page(0.9)


def test_a_notebook_saves_a_still_and_a_widget_that_holds_no_data(from_a_file, monkeypatch):
    """These are what a kernel displays, and what "save widget state" would add."""
    outputs = []
    monkeypatch.setattr(widget, "display", lambda shown, raw=False: outputs.append(shown))
    widget.show(link_of(from_a_file), preview(plot_of(from_a_file)))
    still, viewer = outputs
    state = ipywidgets.embed.dependency_state([viewer], drop_defaults=False)
    saved = json.dumps([still, DisplayFormatter().format(viewer)[0], state]).encode()
    assert "image/png" in still and b"still_class" in saved
    assert not SECRET.findall(re.sub(rb"[A-Za-z0-9+/]{200,}", b"", saved))
