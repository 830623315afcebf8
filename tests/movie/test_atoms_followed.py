"""What a caller gives for each row stays with its atom, in stills, movies and the slider."""

import numpy as np
import pandas as pd
import pytest
from filmed import xyz

import motes
from motes.figure.figure import link_of
from motes.plot.time.playback import Playback

pytestmark = pytest.mark.filterwarnings(
    "ignore:Atoms have gone", "ignore:Some points have no value"
)

# An atom lies at x = its id. The third step loses two and gains one, and the last gets one back.
LISTED = [[4, 2, 6, 1, 5, 3], [1, 2, 3, 4, 5, 6], [6, 9, 4, 3, 1], [3, 2, 1, 6]]
FIRST = np.array(LISTED[0])


def write_dump(path, listed=LISTED):
    path.write_text(
        "".join(
            f"ITEM: TIMESTEP\n{step}\nITEM: NUMBER OF ATOMS\n{len(ids)}\nITEM: ATOMS id x y z\n"
            + "".join(f"{n} {n} {n % 2} {step}\n" for n in ids)
            for step, ids in enumerate(listed)
        )
    )
    return path


def scenes(way, path, count, **options):
    if way == "stills":
        return [motes.scatter(path, frame=n, **options).scene for n in range(count)]
    link = link_of(motes.scatter(path, frame=count - 1 if "last" in way else 0, **options))
    if "movie" in way:
        plots = map(Playback.of(link.read()).at, range(count))
        return [plot.whole_scene() for plot in plots]
    plots = [link.read()]
    for step in range(count):
        plots.append(link.slider.at(plots[-1], step))
    return [plot.whole_scene() for plot in plots[1:]]


def by_atom(spheres, name):
    return dict(zip(spheres.centers[:, 0].round().tolist(), getattr(spheres, name), strict=True))


WAYS = ["stills", "movie", "slider", "movie from the last", "slider from the last"]


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("colors", {"color": FIRST * 0.5, "vmin": 0, "vmax": 3}),
        ("colors", {"color": pd.Series(list("abcabc"), dtype="category")}),
        ("colors", {"color": np.outer(FIRST, [40, 20, 0]).astype(np.uint8)}),
        ("colors", {"highlight": (FIRST > 4).tolist()}),
        ("radii", {"radius": FIRST / 20}),
        ("opacity", {"opacity": FIRST / 10}),
    ],
)
def test_values_stay_with_their_atoms(tmp_path, way, name, options):
    steps = scenes(way, write_dump(tmp_path / "a.dump"), 4, **options)
    first, *others = (by_atom(scene.spheres, name) for scene in steps)
    assert len({tuple(np.ravel(value)) for value in first.values()}) > 1
    for found, ids in zip(others, LISTED[1:], strict=True):
        assert sorted(found) == sorted(ids)
        for atom in found.keys() & first.keys():
            np.testing.assert_allclose(found[atom], first[atom], rtol=1e-6)


@pytest.mark.parametrize("way", WAYS)
def test_edges_and_a_mask_stay_with_their_atoms(tmp_path, way):
    options = {"edges": [[0, 1], [2, 5], [3, 4]], "where": FIRST != 5}
    steps = scenes(way, write_dump(tmp_path / "a.dump"), 4, **options)
    for scene, ids in zip(steps, LISTED, strict=True):
        assert set(scene.spheres.centers[:, 0]) == set(ids) - {5, 9}
        ends = zip(scene.segments.starts[:, 0], scene.segments.ends[:, 0], strict=True)
        expected = [pair for pair in ([2, 4], [3, 6]) if set(pair) <= set(ids)]
        assert sorted(map(sorted, ends)) == expected


@pytest.mark.parametrize("way", WAYS[:3])
def test_a_coordinate_and_sizes_stay_with_their_atoms(tmp_path, way):
    path = write_dump(tmp_path / "a.dump", LISTED[:2])
    for scene in scenes(way, path, 2, y=-1.0 * FIRST, size=FIRST, radius=0.2, aspect="equal"):
        x, y, _ = scene.spheres.centers.T
        np.testing.assert_array_equal(y, -x)
        np.testing.assert_allclose(scene.spheres.radii, 0.2 * np.sqrt(x / 3.5), rtol=1e-6)


@pytest.mark.parametrize("frame", [1, 2, 3])
def test_values_may_be_those_of_the_step_that_is_drawn(tmp_path, frame):
    path = write_dump(tmp_path / "a.dump")
    spheres = motes.scatter(path, frame=frame, radius=motes.read(path, frame).x / 20).scene.spheres
    np.testing.assert_allclose(spheres.radii, spheres.centers[:, 0] / 20, rtol=1e-6)
    with pytest.raises(motes.MotesError, match="radius has 9 values"):
        motes.scatter(path, frame=frame, radius=np.ones(9))


def test_values_that_suit_two_steps_of_different_atoms_must_know_their_own(tmp_path):
    path = write_dump(tmp_path / "a.dump", [[1, 2, 3], [2, 3, 4]])
    for frame, radii in (0, [0.2, 0.3, 0.1]), (1, [0.2, 0.3, 0.4]):
        values = motes.read(path, frame).x / 10
        spheres = motes.scatter(path, frame=1, radius=values).scene.spheres
        assert spheres.radii == pytest.approx(radii)
    with pytest.raises(motes.MotesError, match="could be of either"):
        motes.scatter(path, frame=1, radius=values.to_numpy())


@pytest.mark.parametrize("way", WAYS[1:3])
def test_with_no_ids_an_atom_is_its_place_as_long_as_none_comes_or_goes(tmp_path, way):
    atoms, path = [("C", n, 0, 0) for n in range(3)], tmp_path / "a.xyz"
    path.write_text(xyz(atoms, atoms[::-1]))
    first, second = scenes(way, path, 2, color=[0.1, 0.5, 0.9])
    np.testing.assert_array_equal(first.spheres.colors, second.spheres.colors)
    assert len(np.unique(second.spheres.colors, axis=0)) == 3
    path.write_text(xyz(atoms, atoms[1:]))
    with pytest.raises(motes.MotesError, match="no ids to tell"):
        scenes(way, path, 2, color=[0.1, 0.5, 0.9])
