"""VTK's files, and snapshots of Gadget, AREPO and SWIFT."""

import warnings

import h5py
import numpy as np
import pytest
from field_files import snapshot, vtk_file
from point_files import POINTS, RGB, rows

import motes
from motes import MotesError, MotesWarning
from motes.data.sources.tiles import as_one_source
from motes.readers import frames, load

IDS = np.arange(12)
MODES = [
    ("a.vtk", "SetFileTypeToASCII"),
    ("a.vtk", "SetFileTypeToBinary"),
    ("a.vtp", "SetDataModeToAscii"),
    ("a.vtp", "SetDataModeToBinary"),
    ("a.vtu", "EncodeAppendedDataOff"),
]


def positions(dataset):
    return dataset.positions(dataset.axes())


@pytest.mark.parametrize(("name", "mode"), MODES)
def test_vtk_points_have_their_arrays(tmp_path, name, mode):
    arrays = {"id": IDS, "velocity": -POINTS, "radius": IDS + 1.0}
    dataset = load(vtk_file(tmp_path / name, mode=mode, **arrays))
    np.testing.assert_array_equal(positions(dataset), POINTS)
    np.testing.assert_array_equal(dataset.table.filter(like="velocity"), -POINTS)
    assert (dataset.column("id").tolist(), dataset.radii.tolist()) == ([*IDS], [*IDS + 1])


@pytest.mark.parametrize(("name", "mode"), MODES)
def test_no_cut_of_a_vtk_file_gives_other_values(tmp_path, name, mode):
    path = vtk_file(tmp_path / name, mode=mode, heat=POINTS[:, 0] / 4)
    content, whole = path.read_bytes(), load(path).table
    for end in range(1, len(content), 7):
        path.write_bytes(content[:end])
        try:
            with warnings.catch_warnings(record=True, action="always") as notices:
                table = load(path).table
        except MotesError as error:
            assert str(error).startswith(f"{path}: ") and len(str(error)) < len(str(path)) + 250
        else:  # Nothing marks the end of a legacy file, so a cut between arrays cannot show.
            sure = len(table) - len(notices)  # The last number may have lost digits.
            assert table[:sure].equals(whole[table.columns][:sure]), end


def test_a_false_count_in_a_vtk_file_is_refused_and_the_next_file_is_read(tmp_path, saved):
    path = vtk_file(tmp_path / "a.vtp")
    false = path.read_bytes().replace(b'Points="12"', b'Points="900000000"')
    with pytest.raises(MotesError, match=r"b\.vtp: It is damaged"):
        load(saved(false, "b.vtp"))
    assert len(load(path).table) == 12


def test_every_array_of_a_legacy_file_is_read_with_its_meaning(loaded):
    head = "# vtk DataFile Version 2.0\na\nASCII\nDATASET POLYDATA\n"
    head += f"POINTS 12 float\n{rows(*POINTS.T)}"
    data = f"POINT_DATA 12\nCOLOR_SCALARS paint 3\n{rows(*RGB.T / 255)}"
    data += f"NORMALS n float\n{rows(*POINTS.T)}"
    data += "".join(f"SCALARS {name} int\nLOOKUP_TABLE default\n{rows(IDS)}" for name in "ab")
    dataset = loaded(head + data, "a.vtk")
    np.testing.assert_allclose(dataset.rgb(), RGB / 255, atol=1e-6)
    np.testing.assert_allclose(dataset.normals * np.linalg.norm(POINTS, axis=1)[:, None], POINTS)
    assert dataset.column("b").tolist() == [*IDS] and dataset.kind == "particles"
    assert loaded(f"{head}POLYGONS 1 4\n3 0 1 2\n", "a.vtk").kind == "scan"


def test_a_pool_lies_on_its_floor_whichever_axis_is_up(tmp_path):
    block = np.random.default_rng(0).random((2000, 3))
    for points, up in (block, None), (block ** [1, 4, 1], "y"), (block ** [1, 1, 4], None):
        assert load(vtk_file(tmp_path / "a.vtp", points)).up == up


def test_numbered_vtk_files_are_a_trajectory_in_which_ids_keep_their_rows(tmp_path):
    for step in (0, 200, 1000):
        order = np.random.default_rng(step).permutation(12) if step else IDS
        vtk_file(tmp_path / f"run3_{step}.vtp", (POINTS + step)[order], id=order)
    for data in tmp_path, tmp_path / "*.vtp", sorted(tmp_path.iterdir()):
        steps = [positions(dataset) for dataset in frames(as_one_source(data))]
        np.testing.assert_array_equal(steps, [POINTS, POINTS + 200, POINTS + 1000])
    spheres = motes.scatter(tmp_path, frame=-1, radius=IDS + 1.0).scene.spheres
    np.testing.assert_array_equal(
        np.c_[spheres.centers, spheres.radii], np.c_[POINTS + 1000, IDS + 1]
    )
    unlike = [vtk_file(tmp_path / name) for name in ("fluid_1.vtp", "wall_2.vtp")]
    assert as_one_source(unlike) == unlike


def test_a_movie_plays_numbered_files(tmp_path):
    files = [vtk_file(tmp_path / f"{step}.vtp", POINTS + 20 * step) for step in range(3)]
    figure = motes.scatter(files, shadows="off")
    figure.save(tmp_path / "%d.png", 32, 24, samples=1, motion="trajectory")
    assert len({path.read_bytes() for path in tmp_path.glob("*.png")}) == 3


def test_a_collection_lists_times_and_a_parallel_file_pieces(tmp_path, saved):
    for step in range(2):
        for piece, points in enumerate(np.split(POINTS + step, 2)):
            vtk_file(tmp_path / f"p_{step}_{piece}.vtu", points)
        pieces = "".join(f'<Piece Source="p_{step}_{n}.vtu"/>' for n in range(2))
        saved(
            f"<VTKFile><PUnstructuredGrid>{pieces}</PUnstructuredGrid></VTKFile>", f"p_{step}.pvtu"
        )
    times = "".join(f'<DataSet timestep="{t}" file="p_{n}.pvtu"/>' for n, t in [(1, 10), (0, 9.5)])
    collection = saved(f"<VTKFile><Collection>{times}</Collection></VTKFile>", "a.pvd")
    for data in collection, tmp_path, tmp_path / "*.vtu":
        steps = [positions(dataset) for dataset in frames(as_one_source(data))]
        np.testing.assert_array_equal(steps, [POINTS, POINTS + 1])
    (tmp_path / "p_0_1.vtu").unlink()
    with pytest.raises(MotesError, match=r"a\.pvd: It lists 'p_0_1\.vtu'"):
        load(collection)


def test_a_snapshots_types_are_categories_with_their_own_arrays(tmp_path):
    path = snapshot(tmp_path / "a.hdf5")
    table = motes.read(path)
    assert table["type"].tolist() == [0] * 4 + [1] * 8
    assert table["id"].tolist() == [2**60 + n for n in range(12)]
    assert table["Masses"].tolist() == [0, 1, 2, 3] + [2.5] * 8
    assert table["Density"].isna().tolist() == [False] * 4 + [True] * 8
    np.testing.assert_array_equal(table.filter(like="Velocities"), -POINTS)
    spheres = motes.scatter(path, where="type == 'dark matter'").scene.spheres
    np.testing.assert_array_equal(spheres.centers, POINTS[4:])


@pytest.mark.parametrize(
    ("header", "unit"),
    [
        ({}, None),
        ({"UnitLength_in_cm": 3.085678e21, "HubbleParam": 1}, "kpc"),
        ({"UnitLength_in_cm": 3.085678e21, "HubbleParam": 0.7, "Redshift": 2}, "ckpc/h"),
        ({"Unit length in cgs (U_L)": [3.08567758e24], "Redshift": [0.0]}, "Mpc"),
    ],
)
def test_a_snapshots_unit(tmp_path, header, unit):
    assert load(snapshot(tmp_path / "a.hdf5", **header)).unit == unit


def test_a_snapshot_has_a_box_only_if_its_particles_are_in_it(tmp_path):
    assert load(snapshot(tmp_path / "a.hdf5", BoxSize=100)).cell is None
    cell = load(snapshot(tmp_path / "a.hdf5", POINTS + 50, BoxSize=[100, 110, 120])).cell
    np.testing.assert_array_equal(cell.vectors, np.diag([100, 110, 120]))


def test_snapshots_of_different_times_are_a_trajectory_and_those_of_one_are_tiles(tmp_path):
    snapshot(tmp_path / "b.hdf5", Time=0.1)
    snapshot(tmp_path / "a.hdf5", POINTS + 1, slice(None, None, -1), Time=0.9)
    steps = [positions(dataset) for dataset in frames(as_one_source(tmp_path))]
    np.testing.assert_array_equal(steps, [POINTS, POINTS + 1])
    pieces = [snapshot(tmp_path / f"s.{n}.hdf5", NumFilesPerSnapshot=2) for n in range(2)]
    assert as_one_source(pieces) == pieces
    with pytest.warns(MotesWarning, match=r"one of a snapshot's 2 files.*'s\.\*\.hdf5'"):
        as_one_source(pieces[0])


def test_other_hdf5_is_refused(tmp_path):
    with h5py.File(tmp_path / "a.h5", "w") as file:
        file["points"] = POINTS
    with pytest.raises(MotesError, match="no snapshot of Gadget"):
        load(tmp_path / "a.h5")
    with h5py.File(snapshot(tmp_path / "a.h5"), "a") as file:
        file.create_dataset("PartType4/Coordinates", (900_000_000, 3), float)
    with pytest.raises(MotesError, match="would unpack"):
        load(tmp_path / "a.h5")
