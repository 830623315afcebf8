"""An atom is its id: topologies, the order of rows, types, and less usual chemical files."""

import ase.build
import ase.io
import ase.spacegroup
import gsd.hoomd
import numpy as np
import pytest
from field_files import BONDS, BOX, by_chemfiles
from point_files import ELEMENTS, POINTS, rows

from motes import MotesError, read
from motes.data.chemistry.molecules import bonds_of
from motes.data.sources.tiles import as_one_source
from motes.readers import frames, load

TYPES = np.array([1, 2, 2] * 4)


def positions(dataset):
    return dataset.positions(dataset.axes())


def data_file(atoms, masses=(), style="", title="", more="", types=None):
    count = atoms.count("\n")
    listed = f"Masses\n\n{rows(range(1, len(masses) + 1), masses)}\n" if masses else ""
    return (
        f"made {title}\n\n{count} atoms\n{types or len(masses)} atom types\n"
        f"0 9 xlo xhi\n0 9 ylo yhi\n0 9 zlo zhi\n{more}\n{listed}Atoms {style}\n\n{atoms}"
    )


def waters(ids, order):
    atoms = rows(ids[order], order // 3 + 1, TYPES[order], *POINTS[order].T)
    text = data_file(atoms, ["15.999", "1.008"], "# bond", more="8 bonds\n")
    return f"{text}\nBonds\n\n{rows(range(1, 9), [1] * 8, *ids[BONDS].T)}"


def step(number, names, *columns):
    return (
        f"ITEM: TIMESTEP\n{number}\nITEM: NUMBER OF ATOMS\n{len(columns[0])}\n"
        f"ITEM: BOX BOUNDS pp pp pp\n0 9\n0 9\n0 9\nITEM: ATOMS {names}\n{rows(*columns)}"
    )


def dumped(number, ids, order):
    return step(number, "id type x y z", ids[order], TYPES[order], *(POINTS + number)[order].T)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("suffix", ["dcd", "xtc", "trr", "dump"])
def test_a_data_file_in_any_order_pairs_with_any_trajectory(tmp_path, saved, suffix, seed):
    rng = np.random.default_rng(seed)
    ids, order = np.sort(rng.choice(99, 12, replace=False)) + 1, rng.permutation(12)
    topology, run = saved(waters(ids, order), "a.data"), tmp_path / f"b.{suffix}"
    if suffix == "dump":
        run.write_text("".join(dumped(n, ids, rng.permutation(12)) for n in range(3)))
    else:
        by_chemfiles(run, steps=3)
    for files in [topology, run], [run, topology]:
        steps = list(frames(as_one_source(files)))
        assert len(steps) == 3 and read(files, -1).equals(steps[-1].table)
        for number, dataset in enumerate(steps):
            np.testing.assert_allclose(positions(dataset), POINTS[order] + number, atol=0.0051)
            assert dataset.column("id").tolist() == read(topology)["id"].tolist()
            assert dataset.column("element").tolist() == [ELEMENTS[atom] for atom in order]
            assert sorted(np.sort(order[dataset.bonds]).tolist()) == BONDS


def psf():
    atoms = "".join(
        f"{n + 1:8d} W    {n // 3 + 1:<4d} TIP3 {name:<4} {name[0]}T     0.000000       1.0000"
        "           0\n"
        for n, name in enumerate(["OH2", "H1", "H2"] * 4)
    )
    ends = [f"{atom + 1:8d}" for bond in BONDS for atom in bond]
    bonds = f"{''.join(ends[:8])}\n{''.join(ends[8:])}\n"
    head = "PSF\n\n       1 !NTITLE\n REMARKS\n\n      12 !NATOM\n"
    return f"{head}{atoms}\n       8 !NBOND: bonds\n{bonds}\n"


@pytest.mark.parametrize("suffix", ["gro", "pdb", "mol2", "psf"])
def test_a_topology_with_no_ids_counts_a_dumps_atoms_from_one(tmp_path, saved, suffix):
    topology, ids = tmp_path / f"a.{suffix}", np.arange(1, 13)
    topology.write_text(psf()) if suffix == "psf" else by_chemfiles(topology)
    run = saved(dumped(5, ids, np.random.default_rng(0).permutation(12)), "b.dump")
    dataset = load(as_one_source([run, topology]))
    np.testing.assert_allclose(positions(dataset), POINTS + 5)
    assert dataset.column(dataset.element).tolist() == ELEMENTS
    assert suffix == "gro" or dataset.bonds.tolist() == BONDS
    run = saved(dumped(5, ids + 1, np.arange(12)), "b.dump")
    with pytest.raises(MotesError, match="lacks the atom with the id 13"):
        load(as_one_source([run, topology]))


def test_a_psf_gives_a_pdb_its_bonds(tmp_path, saved):
    by_chemfiles(tmp_path / "a.pdb", steps=2)
    dataset = load(as_one_source([tmp_path / "a.pdb", saved(psf(), "a.psf")]), frame=1)
    np.testing.assert_allclose(positions(dataset), POINTS + 1, atol=1e-3)
    assert (dataset.column("residue")[0], dataset.bonds.tolist()) == ("TIP3", BONDS)


def test_a_dump_may_lose_atoms_of_its_topology_and_gain_others(saved):
    topology = saved(waters(np.arange(1, 13), np.arange(12)), "a.data")
    ids = [40, 6, 4, 2, 5]
    run = saved(step(0, "id type x y z radius", ids, [1, 2, 1, 2, 2], *[ids] * 4), "a.dump")
    dataset = load(as_one_source([topology, run]))
    assert dataset.column("x").tolist() == dataset.radii.tolist() == [2, 4, 5, 6, 40]
    assert dataset.column("element").tolist() == list("HOHHO")
    assert dataset.bonds.tolist() == [[1, 2], [1, 3]]


def test_a_dump_with_no_ids_pairs_only_if_its_types_show_it_to_be_sorted(saved):
    topology = saved(waters(np.arange(1, 13), np.arange(12)[::-1]), "a.data")
    run = saved(step(0, "type x y z", TYPES, *POINTS.T), "a.dump")
    np.testing.assert_array_equal(positions(load(as_one_source([topology, run]))), POINTS[::-1])
    saved(step(0, "type x y z", TYPES[::-1], *POINTS.T), "a.dump")
    with pytest.raises(MotesError, match="no id column"):
        load(as_one_source([topology, run]))


@pytest.mark.parametrize("kind", ["dump", "files", "xyz"])
def test_every_step_has_the_first_ones_order_and_then_its_new_atoms(saved, kind):
    listed = [[7, 3, 9, 5], [5, 9, 7, 3], [12, 5, 1, 7]]
    texts = [step(n, "id x y z", *[ids] * 4) for n, ids in enumerate(listed)]
    if kind == "xyz":
        head = "4\nProperties=species:S:1:pos:R:3:id:I:1\n"
        texts = [head + rows(["C"] * 4, *[ids] * 4) for ids in listed]
    if kind == "files":
        path = as_one_source([saved(text, f"{n}.dump") for n, text in enumerate(texts)])
    else:
        path = saved("".join(texts), f"a.{kind}")
    expected = [[7, 3, 9, 5], [7, 3, 9, 5], [7, 5, 1, 12]]
    assert [read(path, frame)["x"].tolist() for frame in range(3)] == expected
    assert [dataset.column("id").tolist() for dataset in frames(path)] == expected


@pytest.mark.parametrize(
    ("masses", "title", "elements"),
    [
        (["1.0", "1.0", "4.0"], "", None),
        (["1", "4", "12"], "", None),
        (["1 # H", "1 # P"], "", None),
        (["13.019 # CA", "12.011 # C"], "", None),
        (["72 # Na", "72 # P"], "", None),
        (["14.0 # CH2", "15.999"], "", None),
        (["39.948", "4.0026"], "units = lj", None),
        (["16", "1"], "units = real", ["O", "H"]),
        (["12.0", "1.008", "35.5"], "", ["C", "H", "Cl"]),
        (["40 # Ca", "207.2"], "", ["Ca", "Pb"]),
        (["12.011 # CA", "58.933", "58.693"], "", ["C", "Co", "Ni"]),
    ],
)
def test_masses_give_elements_only_where_they_plainly_are_theirs(loaded, masses, title, elements):
    numbers = range(1, len(masses) + 1)
    dataset = loaded(data_file(rows(*[numbers] * 5), masses, title=title), "a.data")
    assert (dataset.element and dataset.column("element").tolist()) == elements
    assert dataset.column(dataset.color).nunique() == len(masses)


def test_two_types_of_one_element_keep_two_colours(loaded):
    dataset = loaded(data_file(rows(*[[1, 2, 3]] * 5), ["12.011", "12.011", "15.999"]), "a.data")
    assert dataset.radii.tolist() == [1.7, 1.7, 1.52]
    assert (dataset.color, len(set(dataset.palettes["type"].values()))) == ("type", 3)
    assert dataset.palettes["type"][3] == dataset.palettes["element"]["O"]


def test_labels_stand_for_types_in_a_data_file_and_its_dump(saved):
    more = "\nAtom Type Labels\n\n1 CA\n2 NA\n3 HO\n\nMasses\n\nHO 1.008\n1 12.011\nNA 14.007\n"
    atoms = rows([1, 2, 3], ["CA", "NA", "3"], *POINTS[:3].T)
    topology = saved(data_file(atoms, more=more, types=3), "a.data")
    run = saved(step(0, "id type x y z", *[[3, 1, 2]] * 5), "a.dump")
    for dataset in load(topology), load(as_one_source([topology, run])):
        assert dataset.column("type").tolist() == ["CA", "NA", "HO"]
        assert dataset.column("element").tolist() == ["C", "N", "H"]


def test_six_columns_are_charges_or_molecules_by_which_holds_the_types(loaded):
    def table(second, third):
        text = data_file(rows([1, 2, 3], second, third, *POINTS[:3].T), ["24.305", "15.999"])
        return loaded(text, "a.data").table

    assert table([1, 2, 2], [2, -2, -2])["q"].tolist() == [2, -2, -2]
    assert table([1, 2, 2], [2, 0, 0])["q"].tolist() == [2, 0, 0]
    assert table([1, 2, 3], [1, 2, 2])["mol"].tolist() == [1, 2, 3]
    assert table([1, 1, 1], [1, 2, 2])["type"].tolist() == [1, 2, 2]
    with pytest.raises(MotesError, match="Atoms # charge"):
        table([1, 2, 2], [2, 1, 1])


def test_a_data_file_that_ase_wrote(tmp_path):
    system = ase.Atoms(ELEMENTS, POINTS, cell=BOX, pbc=True)
    ase.io.write(tmp_path / "a.data", system, "lammps-data", masses=True, atom_style="full")
    dataset = load(tmp_path / "a.data")
    np.testing.assert_allclose(positions(dataset), POINTS, atol=1e-9)
    np.testing.assert_allclose(dataset.cell.vectors, BOX, atol=1e-9)
    assert dataset.column("element").tolist() == ELEMENTS


def test_a_general_triclinic_box(loaded):
    box = rows(*BOX[::-1].T, ["avec", "bvec", "cvec"]) + "1 2 3 abc origin\n"
    cell = loaded(f"a\n\n1 atoms\n{box}\nAtoms\n\n1 1 0 0 0\n", "a.data").cell
    assert (cell.vectors.tolist(), cell.origin.tolist()) == (BOX[::-1].tolist(), [1, 2, 3])


@pytest.mark.parametrize("none", [0, -1, "nan"])
def test_a_particle_with_no_radius_is_small_and_leaves_the_others_theirs(loaded, none):
    radii = loaded(step(0, "x y z radius", *POINTS[:3].T, [2, 0.5, none]), "a.dump").radii
    assert radii[:2].tolist() == [2, 0.5]
    assert 0 < radii[2] < 0.25


@pytest.mark.parametrize("count", [1, 2, 3])
def test_a_splats_scales_are_logarithms_however_many(loaded, count):
    names = ["x", "y", "z", "f_dc_0", "f_dc_1", "f_dc_2", *(f"scale_{n}" for n in range(count))]
    header = "".join(f"property double {name}\n" for name in names)
    body = rows(*[[0, 1]] * 6, *[[-3, 1]] * count)
    dataset = loaded(
        f"ply\nformat ascii 1.0\nelement vertex 2\n{header}end_header\n{body}", "a.ply"
    )
    np.testing.assert_allclose(dataset.radii, 2**0.5 * np.exp([-3, 1]))


SPHERES = [{"type": "Sphere", "diameter": 4}, {"type": "Sphere", "diameter": 0.5}]


@pytest.mark.parametrize(
    ("given", "radii"),
    [
        ({"types": ["A", "B"]}, [0.5, 0.5, 0.5]),
        ({"types": ["A", "B"], "type_shapes": SPHERES}, [2, 0.25, 0.25]),
        ({"types": ["A", "B"], "type_shapes": [SPHERES[0], {}]}, [2, 0.5, 0.5]),
        ({"types": ["O", "H"]}, [1.52, 1.2, 1.2]),
        ({"types": ["O", "H"], "type_shapes": SPHERES}, [2, 0.25, 0.25]),
        ({"types": ["O", "H"], "diameter": [1, 2, 3]}, [0.5, 1, 1.5]),
    ],
)
def test_the_sizes_of_a_gsd_file_in_every_frame(tmp_path, given, radii):
    with gsd.hoomd.open(tmp_path / "a.gsd", "w") as trajectory:
        for number in range(2):
            frame = gsd.hoomd.Frame()
            held = {"N": 3, "position": POINTS[:3] + number, "typeid": [0, 1, 1]} | given
            for name, value in held.items():
                setattr(frame.particles, name, value)
            trajectory.append(frame)
    assert [dataset.radii.tolist() for dataset in frames(tmp_path / "a.gsd")] == [radii] * 2


SPINEL = {"Mg": (0.125,) * 3, "Al": (0.5,) * 3, "O": (0.2624,) * 3}


@pytest.mark.parametrize("mark", ["_", "."])
@pytest.mark.parametrize(
    ("number", "setting", "shape", "sites"),
    [
        (225, 1, [5.64] * 3 + [90] * 3, {"Na": (0, 0, 0), "Cl": (0.5, 0.5, 0.5)}),
        (227, 1, [5.43] * 3 + [90] * 3, {"Si": (0, 0, 0)}),
        (227, 2, [5.43] * 3 + [90] * 3, {"Si": (0.125,) * 3}),
        (227, 2, [8.08] * 3 + [90] * 3, SPINEL),
        (166, 1, [4.55, 4.55, 11.86, 90, 90, 120], {"Bi": (0, 0, 0.234)}),
        (166, 2, [4.75] * 3 + [57.2] * 3, {"Bi": (0.234,) * 3}),
        (14, 1, [5.15, 5.2, 5.3, 90, 99.2, 90], {"Zr": (0.275, 0.04, 0.208)}),
    ],
)
def test_a_space_groups_number_is_enough(loaded, mark, number, setting, shape, sites):
    keys = [f"length_{k}" for k in "abc"] + [f"angle_{k}" for k in ("alpha", "beta", "gamma")]
    text = "data_a\n" + rows([f"_cell{mark}{key}" for key in keys], shape)
    text += f"_space_group{mark}IT_number {number}\nloop_\n"
    text += rows([f"_atom_site{mark}{key}" for key in ("label", "fract_x", "fract_y", "fract_z")])
    dataset = loaded(text + rows(sites, *zip(*sites.values(), strict=True)), "a.cif")
    expected = ase.spacegroup.crystal(
        list(sites), list(sites.values()), spacegroup=number, setting=setting, cellpar=shape
    )
    apart = dataset.cell.fractional(positions(dataset))[:, None] - expected.get_scaled_positions()
    gaps = abs(apart - apart.round()).max(axis=2)
    assert gaps.shape == (len(expected),) * 2
    assert gaps.min(axis=0).max() < 1e-6


@pytest.mark.parametrize("side", [5.64, 5.6402, 5.3])
@pytest.mark.parametrize("cubic", [True, False])
def test_every_atom_of_rock_salt_has_a_bond_each_way_along_each_axis(side, cubic):
    dataset = load(ase.build.bulk("NaCl", "rocksalt", side, cubic=cubic))
    pairs, vectors = bonds_of(dataset, dataset.axes())
    ways = np.vstack([vectors, -vectors]) / (side / 2)
    expected = sorted(np.vstack([np.eye(3), -np.eye(3)]).tolist())
    for atom in range(len(dataset.table)):
        assert sorted(ways[pairs.T.ravel() == atom].round(6).tolist()) == expected


@pytest.mark.parametrize("form", ["model_Cartn_{}", "pdbx_model_Cartn_{}_ideal", "{}"])
def test_a_ligand_of_the_component_dictionary(loaded, form):
    keys = ["atom_id", "type_symbol", *map(form.format, "xyz")]
    unknown = [] if form.startswith("model") else [f"model_Cartn_{axis}" for axis in "xyz"]
    text = "data_comp_list\n_chem_comp.id LIG\ndata_LIG\nloop_\n"
    text += rows([f"_chem_comp_atom.{key}" for key in keys + unknown])
    text += rows(['"C1\'"', "CL", "H"], ["C", "CL", "H"], *POINTS[:3].T, *["???"] * len(unknown))
    text += 'loop_\n_chem_comp_bond.atom_id_1\n_chem_comp_bond.atom_id_2\n"C1\'" CL\nH "C1\'"\n'
    dataset = loaded(text, "a.cif")
    np.testing.assert_array_equal(positions(dataset), POINTS[:3])
    assert dataset.column("element").tolist() == ["C", "Cl", "H"]
    assert dataset.bonds.tolist() == [[0, 1], [0, 2]]


SITES = {
    "id": [1, 2, 3],
    "type_symbol": ["N", "C", "C"],
    "label_atom_id": ["N", "CA", "C_LONG_NAME"],
    "label_alt_id": "...",
    "label_comp_id": ["GLY", "GLY", "A_LONG_LIGAND"],
    "label_asym_id": ["A", "A", "A_LONG_CHAIN"],
    "label_entity_id": ["1", "1", "A_LONG_ENTITY"],
    "label_seq_id": [1, 1, "."],
    "occupancy": [1, 1, 1],
    **dict(zip(("Cartn_x", "Cartn_y", "Cartn_z"), POINTS[:3].T, strict=True)),
}


@pytest.mark.parametrize("absent", [None, *list(SITES)[:-3]])
def test_an_mmcif_may_lack_columns_and_have_long_names(loaded, absent):
    columns = {name: cells for name, cells in SITES.items() if name != absent}
    tags = rows([f"_atom_site.{name}" for name in columns])
    dataset = loaded(f"data_a\nloop_\n{tags}{rows(*columns.values())}", "a.cif")
    np.testing.assert_array_equal(positions(dataset), POINTS[:3])
    assert dataset.column("element").tolist() == ["N", "C", "C"]
    for name, key in ("name", "atom"), ("residue", "comp"), ("chain", "asym"):
        if f"label_{key}_id" in columns:
            assert dataset.column(name).tolist() == columns[f"label_{key}_id"]


@pytest.mark.parametrize("end", ["1ABC   5", "1ABC 121", "1ABC1234", "1ABCB 12", "     121"])
def test_an_old_pdb_file_ends_its_lines_with_their_numbers(loaded, end):
    text = "".join(
        f"ATOM  {n:5d}  {name:<3} GLY A   1    {n:8.3f}{0:8.3f}{0:8.3f}  1.00 10.00      {end}\n"
        for n, name in enumerate(["N", "CA", "C", "O"], start=1)
    )
    assert loaded(f"{text}{'END':<72}{end}\n", "a.pdb").column("element").tolist() == list("NCCO")
