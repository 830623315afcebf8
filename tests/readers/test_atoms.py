"""XYZ, LAMMPS, PDB and mmCIF: elements, boxes and frames."""

import gemmi
import numpy as np
import pytest
from field_files import lammps_data
from point_files import ELEMENTS, POINTS, dump, pdb_atoms, rows, write

from motes import MotesError, MotesWarning, read
from motes.readers import frames, load
from motes.readers.elements import SYMBOLS

STEPS = [POINTS + step for step in range(3)]
MODELS = "".join(f"MODEL     {i + 1:4d}\n{pdb_atoms(p)}ENDMDL\n" for i, p in enumerate(STEPS))
TRAJECTORIES = {
    "a.xyz": "".join(f" 12\n\n{rows(ELEMENTS, *p.T)}" for p in STEPS),
    "dump.melt": "ITEM: UNITS\nreal\n"
    + "".join("ITEM: TIME\n0.5\n" + dump("xu yu zu", rows(*p.T)) for p in STEPS),
    "models.pdb": MODELS,
    "vmd.pdb": "".join(f"{pdb_atoms(p)}END\n" for p in STEPS),
    "a.cif": gemmi.read_pdb_string(MODELS).make_mmcif_document().as_string(),
}


def positions(dataset):
    return dataset.positions(dataset.axes())


@pytest.mark.parametrize("name", TRAJECTORIES)
def test_frames_count_from_either_end(saved, name):
    path = saved(TRAJECTORIES[name], name)
    np.testing.assert_array_equal([positions(dataset) for dataset in frames(path)], STEPS)
    for frame in (1, -1, -3):
        np.testing.assert_array_equal(positions(load(path, frame=frame)), STEPS[frame])
    for frame in (3, -4):
        with pytest.raises(MotesError, match=f"no frame {frame}: it has frames 0 to 2"):
            read(path, frame)


def test_a_run_that_is_still_being_written_gives_its_whole_frames(saved):
    path = saved(TRAJECTORIES["a.xyz"][:-50], "a.xyz")
    np.testing.assert_array_equal(positions(load(path, frame=1)), STEPS[1])
    with pytest.raises(MotesError, match="cut short"):
        read(path, 2)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.xyz", "1\n\nO 0 0 0\nH 1 1 1\n", "the number of atoms on line 4"),
        ("a.dump", dump("x y z", "1 2 3\n") + "4 5 6\n", "Line 11 has '4 5 6'"),
    ],
)
def test_atoms_past_the_count_are_mentioned(saved, name, content, cause):
    with pytest.warns(MotesWarning, match="More lines follow"):
        assert len(read(saved(content, name))) == 1
        with pytest.raises(MotesError, match=cause):
            read(saved(content, name), frame=1)


@pytest.mark.parametrize("name", ["atoms.xyz", "a.extxyz", "a.pdb", "a.cif"])
def test_atoms_get_the_colors_and_radii_of_their_elements(tmp_path, name):
    dataset = load(write(tmp_path, name))
    assert dataset.column(dataset.color).tolist() == ELEMENTS
    red, green, blue = bytes.fromhex(dataset.palettes[dataset.color]["O"][1:])
    assert red > 2 * max(green, blue)
    np.testing.assert_allclose(dataset.radii, [gemmi.Element(e).vdw_r for e in ELEMENTS], rtol=1e-6)


def test_the_periodic_table_is_in_order():
    assert [gemmi.Element(number + 1).name for number in range(len(SYMBOLS))] == SYMBOLS


@pytest.mark.parametrize(
    ("labels", "radii"),
    [
        ("8 1 1", [1.52, 1.2, 1.2]),
        ("OW HW1 D", [1.52, 1.2, 1.2]),
        ("FE Cl- C12", [1.32, 1.75, 1.7]),
        ("1 2 3", None),
        ("A B C", None),
    ],
)
def test_labels_are_elements_only_if_they_all_read_so(loaded, labels, radii):
    dataset = loaded("3\ncomment\n" + rows(labels.split(), *POINTS[:3].T), "a.xyz")
    np.testing.assert_array_equal(dataset.radii, radii)
    assert dataset.column(dataset.color).nunique() > 1


def test_extended_xyz_as_its_specification_allows(loaded):
    comment = 'a="b c" Properties = "id:I:1:pos:R:3:Z:I:1:fixed:L:2:tag:S:1:radius:R:1" pbc=[T,T,F]'
    dataset = loaded(f"1\n{comment}\n+7\t1.5D-1 .5 2. 29 T false a#b 0.25\n", "a.xyz")
    assert dataset.table.iloc[0].to_dict() == {
        "id": 7,
        "x": 0.15,
        "y": 0.5,
        "z": 2,
        "Z": 29,
        "element": "Cu",
        "fixed_0": True,
        "fixed_1": False,
        "tag": "a#b",
        "radius": 0.25,
    }
    assert dataset.radii.tolist() == [0.25]


@pytest.mark.parametrize(
    ("box", "edges"),
    [
        ("pp pp pp\n1 11\n2 10\n3 9", np.diag([10, 8, 6])),
        # The bounds of a tilted box take in its tilts: 1 - 2, 11 + 3 and 2 - 1.
        ("xy xz yz pp pp pp\n-1 14 -2\n1 10 3\n3 9 -1", [[10, 0, 0], [-2, 8, 0], [3, -1, 6]]),
        ("abc origin pp pp pp\n9 1 2 1\n3 8 4 2\n5 6 7 3", [[9, 1, 2], [3, 8, 4], [5, 6, 7]]),
    ],
)
@pytest.mark.parametrize("names", ["xs ys zs", "xsu ysu zsu"])
def test_scaled_lammps_coordinates_fill_their_box(loaded, box, edges, names):
    corners = positions(loaded(dump(names, "0 0 0\n1 0 0\n0 1 0\n0 0 1\n", box), "a.dump"))
    np.testing.assert_allclose(corners, np.vstack([np.zeros(3), edges]) + np.array([1, 2, 3]))


def test_lammps_types_are_categories_and_no_elements(loaded):
    body = "1 C 0 0 0 0.5\n2 C 1 1 1 3\n"
    dataset = loaded(dump("type element x y z c_pe[1]", body), "a.dump")
    assert (dataset.color, dataset.radii) == ("type", None)
    assert dataset.column("type").cat.categories.tolist() == [1, 2]
    assert loaded(dump("type element x y z diameter", body), "a.dump").radii.tolist() == [0.25, 1.5]
    assert (
        loaded(dump("type element x y z q", body.replace("2 C", "2 O")), "a.dump").radii[1] == 1.52
    )


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.xyz", "2\n\nO 0 0 0\nH 1 1\n", "Line 4 has 3 cell"),
        ("a.xyz", "1\n\nO 0 0 0,5\n", "Line 3 has '0,5' where 'z'"),
        ("a.xyz", "0\n\n", "no points"),
        ("a.xyz", "1\nProperties=pos:R\n0 0 0\n", "not name:type:count"),
        ("a.dump", dump("x y z", "1 2 3\n").replace("OF ATOMS", "OF ENTRIES"), "dump of atoms"),
        ("a.pdb", pdb_atoms().replace("HOH", "WATER"), "Line 1 has no x, y and z"),
        ("a.pdb", "HEADER\n", "no points"),
        ("a.cif", "data_a\nloop_\n_atom_site_fract_x\n0.5\n", "cell|CIF"),
    ],
)
def test_a_refusal_names_the_cause(saved, name, content, cause):
    with pytest.raises(MotesError, match=cause):
        read(saved(content, name))


@pytest.mark.parametrize(("count", "is_periodic"), [(2, False), (8, True)])
def test_a_pdb_files_box_is_periodic_only_if_its_atoms_fill_it(loaded, count, is_periodic):
    """Rock salt has four formula units in its cell."""
    faces = [(0, 0, 0), (0, 1, 1), (1, 0, 1), (1, 1, 0)]
    sites = [(n, np.add(at, (n == "CL", 0, 0)) % 2 * 2.82) for at in faces for n in ("NA", "CL")]
    text = "CRYST1    5.640    5.640    5.640  90.00  90.00  90.00 F m -3 m\n" + "".join(
        f"HETATM    1 {n:<4} LIG     1    {x:8.3f}{y:8.3f}{z:8.3f}  1.00  0.00          {n}\n"
        for n, (x, y, z) in sites[:count]
    )
    assert list(loaded(text, "a.pdb").cell.periodic) == [is_periodic] * 3


@pytest.mark.parametrize(
    ("comments", "names"), [(("Ow", "Li"), ["Ow", "Li"]), (("C", "C"), ["C (1)", "C (2)"])]
)
def test_a_data_files_comments_name_its_types(loaded, comments, names):
    text = lammps_data(masses=[f"12.011 # {comment}" for comment in comments])
    assert [loaded(text, "a.data").value_names["type"][number] for number in (1, 2)] == names
