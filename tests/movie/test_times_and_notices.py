"""What a strip or a movie says of its steps: their times, and what none of them has."""

import chemfiles
import pytest
from filmed import xyz
from plotted import texts_of

import motes
from motes import MotesError, MotesWarning
from motes.cli.inputs import open_plot
from motes.movie.plan import MoviePlan

DUMP = (
    "ITEM: TIME\n{}\nITEM: TIMESTEP\n7\nITEM: NUMBER OF ATOMS\n1\nITEM: ATOMS type x y z\n1 0 0 0\n"
)
GRO = "Water t= {} step= 7\n1\n    1SOL     OW    1   0.100   0.200   0.300\n1 1 1\n"


def titles(file):
    texts = texts_of(motes.scatter(file, frame=[0, 1], legend=False), file.parent)
    return [text for text in texts if text]


@pytest.mark.parametrize(
    ("name", "head", "frame", "unit"),
    [
        ("a.xyz", "", "1\nwall_time=9 Time={} ps=3\nO 0 0 0\n", ""),
        ("a.xyz", "", "1\n i = 7, time =   {}, E = -1.5\nO 0 0 0\n", ""),
        ("a.xyz", "", "1\ntime = {} fs\nO 0 0 0\n", " fs"),
        ("a.dump", "", DUMP, ""),
        ("a.dump", "ITEM: UNITS\nmetal\n", DUMP, " ps"),
        ("a.gro", "", GRO, " ps"),
    ],
)
def test_a_step_is_called_by_the_time_that_its_file_states(name, head, frame, unit, tmp_path):
    (file := tmp_path / name).write_text(head + frame.format(0.0) + frame.format(0.1 + 0.2))
    assert titles(file) == [f"t = 0{unit}", f"t = 0.3{unit}"]


@pytest.mark.parametrize("name", ["a.xtc", "a.trr"])
def test_gromacs_times_are_picoseconds_and_pass_through_a_topology(name, tmp_path):
    with chemfiles.Trajectory(str(tmp_path / name), "w") as trajectory:
        for time in (0.2, 2500.1):
            frame = chemfiles.Frame()
            frame.add_atom(chemfiles.Atom("O"), (1, 2, 3))
            frame["time"] = time
            trajectory.write(frame)
    (tmp_path / "a.gro").write_text(GRO.format(0))
    assert titles(tmp_path / name) == ["t = 0.2 ps", "t = 2,500.1 ps"]


@pytest.mark.parametrize("time", ["0.0", "noon", "nan"])
def test_a_time_that_tells_no_steps_apart_is_not_used(time, tmp_path):
    (file := tmp_path / "a.xyz").write_text(f"1\nTime={time}\nO 0 0 0\n" * 2)
    assert titles(file) == ["frame 0", "frame 1"]


@pytest.fixture
def deposit(tmp_path):
    """Oxygen and carbon, which hydrogen joins in the third step of four and in the last."""
    early = [("O", 0, 0, 0), ("C", 5, 0, 0)]
    late = [*early, ("H", 1, 0, 0)]
    (file := tmp_path / "a.xyz").write_text(xyz(early, early, late, late))
    return file


ABOUT_HYDROGEN = [
    ({"where": "element in ['O', 'H']"}, "no row has 'H'"),
    ({"radius": {"O": 1, "H": 0.2}}, "no row has 'H'"),
    ({"opacity": {"O": 1, "H": 0.2}}, "no row has 'H'"),
    ({"order": ["H", "O"]}, "no category 'H'"),
    ({"bonds": True}, "No atoms are near"),
]


@pytest.mark.parametrize(("options", "message"), ABOUT_HYDROGEN)
def test_an_absence_is_mentioned_only_if_it_holds_in_every_panel(options, message, deposit):
    motes.scatter(deposit, frame=[0, 2], **options)
    with pytest.warns(MotesWarning, match=message) as given:
        motes.scatter(deposit, frame=[0, 1], **options)
    assert len(given) == 1


def test_an_absence_is_mentioned_only_if_it_holds_in_every_step_of_a_movie(deposit, tmp_path):
    def opened(frames):
        plan = MoviePlan.of(tmp_path / "%d.png", frames, None, "trajectory", None, None)
        return open_plot([deposit], {"where": "element in ['O', 'H']"}, movie=plan)

    opened(None)
    with pytest.warns(MotesWarning, match="no row has 'H'"):
        opened(range(2))


@pytest.mark.parametrize("options", [{"where": "element == 'H'"}, {"highlight": "H"}])
def test_what_only_later_steps_have_is_no_error(options, deposit, tmp_path):
    assert {"frame 0", "frame 3", "H"} <= set(
        texts_of(motes.scatter(deposit, frame=[0, 3], color="element", **options), tmp_path)
    )
    with pytest.raises(MotesError, match=r"No row is left|no category 'H'"):
        motes.scatter(deposit, frame=[0, 1], **options)
