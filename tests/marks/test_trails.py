"""Trails: each particle's earlier places, from a file's frames and from a table's rows."""

import numpy as np
import pandas as pd
import pytest
from filmed import filmed, xyz
from point_files import dump

import motes
from motes import MotesError


def trajectory(path, steps):
    """A dump in a box of 10, from steps of {id: position}. Each lists its atoms in a new order."""
    rng = np.random.default_rng(0)
    bodies = (
        "".join("{} 1 {} {} {}\n".format(n, *step[n]) for n in rng.permutation(list(step)))
        for step in steps
    )
    box = "pp pp pp\n0 10\n0 10\n0 10"
    path.write_text("".join(dump("id type x y z", body, box) for body in bodies))
    return path


def marching(path):
    """Atom n is at y = n, and moves along x by 1 in each of six steps."""
    return trajectory(path, [{n: (1 + t, n, 5) for n in (1, 2, 3)} for t in range(6)])


def spans(segments):
    """The least and the greatest x of the trail at each y, which has no gap and no overlap."""
    assert np.array_equal(segments.starts[:, 1:], segments.ends[:, 1:])
    found = {}
    for y in np.unique(segments.starts[:, 1]):
        xs = np.array([each[each[:, 1] == y, 0] for each in (segments.starts, segments.ends)])
        assert np.ptp(xs, axis=0).sum() == pytest.approx(np.ptp(xs))
        found[y] = round(xs.min(), 6), round(xs.max(), 6)
    return found


@pytest.mark.parametrize(("frame", "span"), [(4, (2, 5)), (-1, (3, 6)), (1, (1, 2))])
def test_a_trail_follows_its_id_and_fades_with_age(tmp_path, frame, span):
    figure = motes.scatter(marching(tmp_path / "a.dump"), frame=frame, trails=3, cell=False)
    trails = figure.scene.segments
    assert spans(trails) == dict.fromkeys((1, 2, 3), span)
    own = trails.take(np.flatnonzero(trails.starts[:, 1] == 1))
    order = np.argsort(own.starts[:, 0])
    assert (np.diff(own.radii[order]) > 0).all()
    assert (np.diff(own.colors[order].sum(axis=1)) < 0).all()
    assert own.radii.max() < figure.scene.spheres.radii.min()
    seen = figure.camera.project(trails.ends, 400, 300)
    assert ((seen > 0) & (seen < (400, 300))).all()


def test_a_trail_stops_at_a_wall_and_goes_on_from_the_other(tmp_path):
    file = trajectory(tmp_path / "a.dump", [{1: (x, 5, 5)} for x in (8, 9.5, 1)])
    trails = motes.scatter(file, frame=2, trails=9, cell=False).scene.segments
    pieces = sorted(zip(trails.starts[:, 0], trails.ends[:, 0], strict=True))
    assert np.array(pieces) == pytest.approx(np.array([(1, 0), (9.5, 8), (10, 9.5)]))
    twice = motes.scatter(file, frame=2, trails=9, cell=False, repeat=(1, 2, 1)).scene.segments
    assert sorted(twice.starts[:, 1]) == [5] * 3 + [15] * 3


def test_no_trail_crosses_a_box_that_the_file_does_not_state(tmp_path):
    start = np.random.default_rng(0).random((200, 3)) * 20
    steps = ([("Ar", *atom) for atom in (start + (t, 0, 0)) % 20] for t in range(4))  # noqa: RUF005
    (tmp_path / "a.xyz").write_text(xyz(*steps))
    trails = motes.scatter(tmp_path / "a.xyz", frame=3, trails=12).scene.segments
    assert np.abs(trails.ends - trails.starts).max() == pytest.approx(1)
    assert len(trails) == 600 - np.count_nonzero(start[:, 0] >= 17)


def test_a_trail_begins_where_its_atom_came_and_goes_with_it(tmp_path):
    steps = [{n: (1 + t, n, 5) for n in ids} for t, ids in enumerate([(1, 3), (1, 2, 3), (1, 2)])]
    options = {"frame": 2, "trails": 5, "cell": False}
    file = trajectory(tmp_path / "a.dump", steps)
    assert spans(motes.scatter(file, **options).scene.segments) == {1: (1, 3), 2: (2, 3)}
    assert spans(motes.scatter(file, where="id == 2", **options).scene.segments) == {2: (2, 3)}


def test_each_step_of_a_movie_has_its_own_trails(tmp_path, traced):
    figure = motes.scatter(marching(tmp_path / "a.dump"), trails=2, cell=False)
    assert len(figure.scene.segments) == 0
    filmed(figure, tmp_path / "movie", motion="trajectory")
    found = [spans(state.shapes[0].segments).get(2) for state in traced]
    assert found == [None, (1, 2), (1, 3), (2, 4), (3, 5), (4, 6)]


def test_a_strip_holds_its_trails(tmp_path):
    figure = motes.scatter(marching(tmp_path / "a.dump"), frame=[4, 5], trails=4, cell=False)
    trails = figure.scene.segments
    assert spans(trails)[1] == (1, 5)
    seen = figure.camera.project(trails.ends, 400, 300)
    assert ((seen > 0) & (seen < (400, 300))).all()


def tracks(time):
    rows = [(f"cell {n}", 5 * t, 1 + t, n, n % 2) for t in range(4) for n in (1, 2, 3)]
    table = pd.DataFrame(rows, columns=["Track ID", time, *"xyz"])
    return table.sample(frac=1, random_state=0)


@pytest.mark.parametrize("time", ["time", "hour"])
def test_a_table_has_trails_by_the_column_that_it_is_played_by(tmp_path, traced, time):
    figure = motes.scatter(tracks(time), trails=2, aspect="equal")
    filmed(figure, tmp_path / "movie", time=time)
    found = [spans(state.shapes[0].segments).get(3) for state in traced]
    assert found == [None, (1, 2), (1, 3), (2, 4)]


def test_a_still_of_one_time_has_the_rows_before_it():
    figure = motes.scatter(tracks("t"), trails=2, where="t == 15", aspect="equal")
    assert spans(figure.scene.segments) == dict.fromkeys((1, 2, 3), (2, 4))
    faceted = motes.scatter(tracks("t").query("t > 0"), trails=2, facet="t", aspect="equal")
    assert len(faceted.scene.segments) == 0


def test_trails_need_ids_that_tell_rows_apart():
    with pytest.raises(MotesError, match="a column called id"):
        motes.scatter(np.eye(3), trails=2)
    with pytest.raises(MotesError, match="cell 1 has more at t 0"):
        motes.scatter(tracks("t").assign(**{"Track ID": "cell 1"}), trails=2)
    with pytest.raises(MotesError, match="trails must be"):
        motes.scatter(tracks("t"), trails=-1)
