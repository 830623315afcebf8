"""The files of simulations and scans that each field's own library opens."""

import random
import subprocess
import sys

import ase.io
import ase.spacegroup
import laspy
import numpy as np
import pyproj
import pytest
from field_files import (
    BONDS,
    BOX,
    FIELD_WRITERS,
    by_chemfiles,
    hoomd,
    lammps_data,
    water,
    write_field_file,
)
from laspy.vlrs.known import GeoKeyDirectoryVlr, GeoKeyEntryStruct, WktCoordinateSystemVlr
from laspy.vlrs.vlrlist import VLRList
from point_files import ELEMENTS, POINTS, RGB, dump, pdb_atoms, rows

from motes import MotesError, MotesWarning, read
from motes.data.sources.tiles import as_one_source
from motes.readers import frames, is_trajectory, load

pytestmark = pytest.mark.filterwarnings("ignore:run.* does not name its atoms")


def positions(dataset):
    return dataset.positions(dataset.axes())


@pytest.mark.parametrize("name", FIELD_WRITERS)
def test_every_format_gives_the_same_points(tmp_path, name):
    dataset = load(write_field_file(tmp_path, name))
    coarse = name.endswith((".gro", ".xtc"))  # These keep a hundredth of an ångström.
    np.testing.assert_allclose(positions(dataset), POINTS, atol=0.0051 if coarse else 1e-5)
    if name.startswith(("points3D", "a.e57")):
        np.testing.assert_allclose(dataset.rgb(), RGB / 255, rtol=1e-6)


@pytest.mark.parametrize(
    ("name", "has"),
    [
        ("a.gro", "cell"),
        ("a.sdf", "bonds"),
        ("a.mol2", "cell bonds"),
        ("data.water", "cell bonds"),
        ("POSCAR", "cell"),
    ],
)
def test_a_simulation_gives_its_elements_unit_cell_and_bonds(tmp_path, name, has):
    dataset = load(write_field_file(tmp_path, name))
    assert (dataset.column(dataset.element).tolist(), dataset.unit) == (ELEMENTS, "Å")
    assert dataset.radii[0] == 1.52
    if "cell" in has:
        np.testing.assert_allclose(dataset.cell.vectors, BOX, atol=1e-3)
    assert dataset.bonds.tolist() == BONDS if "bonds" in has else dataset.bonds is None


@pytest.mark.parametrize("name", ["a.gro", "a.sdf", "a.mol2", "a.gsd", "XDATCAR"])
def test_every_frame_is_read(tmp_path, name):
    if name == "XDATCAR":
        steps = [water()[np.argsort(ELEMENTS, kind="stable")] for _ in range(3)]
        for step, system in enumerate(steps):
            system.positions = POINTS / 10 + 40 + step
        ase.io.write(tmp_path / name, steps, "vasp-xdatcar")
    else:
        (hoomd if name == "a.gsd" else by_chemfiles)(tmp_path / name, steps=3)
    first, _, last = map(positions, frames(tmp_path / name))
    np.testing.assert_allclose(last - first, 2, atol=0.011)


@pytest.mark.parametrize("suffix", [".xtc", ".trr", ".dcd"])
def test_a_topology_names_the_atoms_of_its_trajectory(tmp_path, suffix):
    run, topology = tmp_path / f"b{suffix}", write_field_file(tmp_path, "a.mol2")
    by_chemfiles(run, steps=3)
    with pytest.warns(MotesWarning, match="does not name its atoms"):
        assert load(run).element is None
    dataset = load(as_one_source([topology, run]), frame=-1)
    np.testing.assert_allclose(positions(dataset), POINTS + 2, atol=0.0051)
    np.testing.assert_allclose(dataset.cell.vectors, BOX, atol=1e-3)
    assert (dataset.column("element").tolist(), dataset.bonds.tolist()) == (ELEMENTS, BONDS)
    by_chemfiles(tmp_path / "b.gro")
    assert load(run).column("element").tolist() == ELEMENTS
    (tmp_path / "c.xyz").write_text("1\n\nO 0 0 0\n")
    with pytest.raises(MotesError, match="12 atoms, and its topology has 1"):
        load(as_one_source([tmp_path / "c.xyz", run]))


def test_dumps_of_different_steps_are_a_trajectory_and_those_of_one_are_tiles(tmp_path, saved):
    for step in (1000, 0, 200):
        for part, points in enumerate((POINTS[:5], POINTS[5:])):
            text = dump("x y z", rows(*(points + step).T)).replace("STEP\n0", f"STEP\n{step}")
            saved(text, f"dump.{step}.{part}")
    for data in (tmp_path / "dump.*", tmp_path, sorted(tmp_path.iterdir())):
        series = as_one_source(data)
        assert is_trajectory(series)
        assert [dataset.step for dataset in frames(series)] == [0, 200, 1000]
        np.testing.assert_array_equal(positions(load(series, frame=1)), POINTS + 200)
    assert as_one_source(tmp_path / "dump.200.*") == tmp_path / "dump.200.*"
    saved("ITEM: TIMESTEP\n1000\nnonsense\n", "dump.1000.1")
    with pytest.raises(MotesError, match=r"^\S*dump.1000.1: Line 3"):
        load(as_one_source(tmp_path), frame=2)


@pytest.mark.parametrize("hint", [True, False])
@pytest.mark.parametrize("flags", [(), (range(12), [0] * 12, [-1] * 12)])
@pytest.mark.parametrize("style", ["atomic", "charge", "molecular", "full"])
def test_each_atom_style_of_a_data_file(loaded, style, hint, flags):
    dataset = loaded(lammps_data(style, hint, flags=flags), "a.data")
    np.testing.assert_array_equal(positions(dataset), POINTS)
    np.testing.assert_array_equal(dataset.cell.origin, [-60, -55, -65])
    assert dataset.column("type").tolist() == [1, 2, 2] * 4
    assert dataset.table["ix"].tolist() == list(range(12)) if flags else "ix" not in dataset.table


@pytest.mark.parametrize(
    ("masses", "elements"),
    [(("1", "1"), None), (("14.027", "15.035"), None), (("12 # C1", "35.45"), {"C", "Cl"})],
)
def test_a_type_is_an_element_only_by_its_mass(loaded, masses, elements):
    dataset = loaded(lammps_data(masses=masses), "a.lmp")
    assert (dataset.element and set(dataset.column("element"))) == elements


def test_a_type_named_as_one_element_with_the_mass_of_another_is_neither(loaded):
    dataset = loaded(lammps_data(masses=("12.011 # Cl", "15.999 # Ow")), "a.lmp")
    assert dataset.column("element").tolist() == ["X", "O", "O"] * 4


def test_gsd_gives_sizes_bonds_and_a_centred_box(tmp_path):
    dataset = load(write_field_file(tmp_path, "a.gsd"))
    assert (dataset.radii.tolist(), dataset.bonds.tolist()) == ([1, 0.5, 0.5] * 4, BONDS)
    np.testing.assert_allclose(dataset.cell.vectors, BOX, rtol=1e-6)
    np.testing.assert_allclose(dataset.cell.fractional(np.zeros(3)), 0.5)


def test_a_small_cif_gives_its_whole_cell(loaded):
    lengths = "".join(
        f"_cell_length_{k} {v}(2)\n" for k, v in zip("abc", (4.76, 4.76, 13), strict=True)
    )
    dataset = loaded(
        f"data_global\n_journal_year 2000\ndata_corundum\n{lengths}_cell_angle_alpha 90\n"
        "_cell_angle_beta 90\n_cell_angle_gamma 120\n_symmetry_space_group_name_H-M 'R -3 c'\n"
        "loop_\n_atom_site_label\n_atom_site_fract_x\n_atom_site_fract_y\n_atom_site_fract_z\n"
        "Al1 0 0 0.352\nO1 0.306 0 0.25\n",
        "a.cif",
    )
    sites, shape = [(0, 0, 0.352), (0.306, 0, 0.25)], [4.76, 4.76, 13, 90, 90, 120]
    expected = ase.spacegroup.crystal(["Al", "O"], sites, spacegroup=167, cellpar=shape)
    gaps = np.linalg.norm(positions(dataset)[:, None] - expected.positions, axis=2)
    assert gaps.shape == (30, 30)
    assert gaps.min(axis=0).max() < 1e-6
    assert dataset.column("element")[gaps.argmin(axis=0)].tolist() == list(expected.symbols)


def small_cif(sites, bonds, side=8):
    shape = [f"_cell_length_{k} {side}" for k in "abc"]
    shape += [f"_cell_angle_{k} 90" for k in ("alpha", "beta", "gamma")]
    keys = ["label", "fract_x", "fract_y", "fract_z"]
    ends = ["atom_site_label_1", "atom_site_label_2", "distance"]
    return "\n".join(
        [
            *("data_a", *shape, "_symmetry_space_group_name_H-M 'P -1'"),
            *("loop_", *(f"_atom_site_{key}" for key in keys), *sites),
            *("loop_", *(f"_geom_bond_{key}" for key in ends), *bonds, ""),
        ]
    )


def test_a_cifs_listed_bonds_make_its_molecules_whole(loaded):
    # Half of an acetylene about a corner, and a carbon monoxide that pokes through a face.
    sites = ["C1 0.075 0 0", "H1 0.2 0 0", "C2 0.3 0.3 0.95", "O2 0.3 0.3 1.09"]
    dataset = loaded(small_cif(sites, ["C1 C1 1.200(2)", "C2 O2 1.12", "O2 C2 1.12"]), "a.cif")
    ends = positions(dataset)[dataset.bonds]
    lengths = np.sort(np.linalg.norm(ends[:, 0] - ends[:, 1], axis=1))
    np.testing.assert_allclose(lengths, [1, 1, 1.12, 1.12, 1.2])
    selected = loaded(small_cif(sites, ["C2 O2 1.12"]), "a.cif")
    assert selected.bonds is None
    assert ((positions(selected) >= 0) & (positions(selected) < 8)).all()


def test_a_cifs_endless_network_stays_in_its_cell(loaded):
    dataset = loaded(small_cif(["Ti1 0 0 0", "O1 0.5 0 0"], ["Ti1 O1 2.0"], side=4), "a.cif")
    assert dataset.bonds.tolist() == [[0, 1], [0, 1]]
    assert positions(dataset).tolist() == [[0, 0, 0], [2, 0, 0]]


NAMED = (
    "ALA N N,ALA CA C,SER HG H,ARG NE N,ARG CD C,ARG 1HH1 H,HSD ND1 N,CYS SG S,MSE SE Se,"
    "CA CA Ca,SOD SOD Na,CLA CLA Cl,K K K,Na+ Na+ Na,ZN2 ZN Zn,HEM FE Fe,HEM NA N,LIG CL1 Cl,"
    "LIG BR Br,ATP PB P,DA C5' C,POPC HS H,TIP3 OH2 O,SOL MW virtual"
)


@pytest.mark.parametrize("name", ["a.pdb", "a.gro"])
def test_the_residue_and_the_name_decide_an_element(loaded, name):
    residues, names, elements = zip(*map(str.split, NAMED.split(",")), strict=True)
    pairs = list(enumerate(zip(residues, names, strict=True)))
    at = f"{1:8.3f}" * 3
    if name == "a.pdb":
        text = "".join(f"ATOM  {i:5d} {n:<4} {r:<4}A{i % 3:4d}    {at}\n" for i, (r, n) in pairs)
    else:
        text = "".join(f"{i % 3:5d}{r:<5}{n:>5}{i:5d}{at}\n" for i, (r, n) in pairs)
        text = f"title\n{len(pairs)}\n{text}1 1 1\n"
    assert loaded(text, name).column("element").tolist() == list(elements)


def test_letters_of_two_bytes_do_not_shift_a_pdb_files_columns(loaded):
    pasted = loaded(pdb_atoms().replace(" ", "\xa0"), "a.pdb")
    assert pasted.table.equals(loaded(pdb_atoms(), "a.pdb").table)


@pytest.mark.parametrize("ending", ["\r", "\r\n"])
@pytest.mark.parametrize(
    "name", ["a.gro", "a.sdf", "a.mol2", "data.water", "POSCAR", "a.obj", "a.off", "text.stl"]
)
def test_any_line_ending_is_the_same(tmp_path, saved, name, ending):
    path = write_field_file(tmp_path, name)
    expected = read(path)
    assert read(saved(path.read_text().replace("\n", ending), name)).equals(expected)


def test_coarse_beads_are_no_elements_and_a_gro_may_have_more_decimals(loaded):
    beads = "".join(
        f"    1LYS  {n:>5}    1{-1.25:10.5f}{20.5:10.5f}{3:10.5f}\n" for n in ("BB", "SC1")
    )
    dataset = loaded(f"\n2\n{beads}0 0 0\n", "a.gro")
    assert (dataset.element, dataset.radii, dataset.cell) == (None, None, None)
    np.testing.assert_allclose(positions(dataset), [[-12.5, 205, 30]] * 2)


def test_conect_records_are_a_full_list_only_if_they_leave_out_no_atom(loaded):
    links = [f"CONECT{first + 1:5d}{second + 1:5d}\n" for first, second in BONDS]
    assert loaded(pdb_atoms() + "".join(links), "a.pdb").bonds.tolist() == BONDS
    dataset = loaded(pdb_atoms() + links[0], "a.pdb")
    assert (dataset.bonds, dataset.partial_bonds.tolist()) == (None, BONDS[:1])


@pytest.mark.parametrize(
    ("side", "group", "periodic"), [(1, "P 1", None), (50, "P 1", True), (50, "P 21 21 21", False)]
)
def test_the_cell_of_a_pdb_file(loaded, side, group, periodic):
    box = f"CRYST1{f'{side:9.3f}' * 3}  90.00  90.00  90.00 {group}\n"
    cell = loaded(box + pdb_atoms().replace("HETATM", "ATOM  "), "a.pdb").cell
    assert (cell and any(cell.periodic)) == periodic


def test_what_lammps_says_of_types_units_and_scaling(loaded):
    types = loaded("2\nAtoms. Timestep: 40\n2 0 0 0\n3 1 0 0\n", "a.xyz")
    assert (types.column("type").tolist(), types.radii, types.step) == ([2, 3], None, 40)
    argon = dump("element x y z", "Ar 0 0 0\n")
    assert loaded(f"ITEM: UNITS\nnano\n{argon}", "a.dump").radii == pytest.approx([0.188])
    assert loaded(f"ITEM: UNITS\nlj\n{argon}", "a.dump").radii is None
    box = "abc origin pp ff pp\n" + rows(*BOX.T, [1, 2, 3]).strip()
    shares = (POINTS - [1, 2, 3]) @ np.linalg.inv(BOX)
    mixed = loaded(dump("xs yu zs", rows(shares[:, 0], POINTS[:, 1], shares[:, 2]), box), "a.dump")
    np.testing.assert_allclose(positions(mixed), POINTS, atol=1e-12)
    assert mixed.cell.periodic == (True, False, True)


@pytest.mark.parametrize("count", [1, 2, 5])
def test_a_comment_of_numbers_is_told_from_a_scans_first_row(loaded, count):
    body = "8 0 0 0\n" * count
    for repeats in (1, 2):
        dataset = loaded(f"{count}\n10.0 10.0 10.0 90.0\n{body}" * repeats, "a.xyz")
        assert dataset.column("element").tolist() == ["O"] * count
        assert loaded(f"{count}\n{body}" * repeats, "a.xyz").kind == "scan"


def las_with(records=(), extended=(), points=POINTS, scale=0.125):
    data = laspy.create(point_format=6)
    data.header.scales = np.array([scale, scale, 0.125])
    data.x, data.y, data.z = points.T
    data.vlrs.extend(records)
    data.evlrs = VLRList(extended)
    return data


def geo_keys(keys):
    record = GeoKeyDirectoryVlr()
    record.geo_keys = [GeoKeyEntryStruct(key, 0, 1, value) for key, value in keys.items()]
    record.geo_keys_header.number_of_keys = len(keys)
    return record


GEOGRAPHIC, FEET = (pyproj.CRS(code).to_wkt("WKT1_GDAL") for code in (4326, 2263))


@pytest.mark.parametrize(
    ("records", "unit", "ratio"),
    [
        ({}, None, None),
        ({"records": [geo_keys({3076: 9002})]}, "ft", None),
        ({"records": [geo_keys({3072: 32633})]}, "m", None),
        ({"records": [WktCoordinateSystemVlr(FEET)]}, "US ft", None),
        ({"extended": [WktCoordinateSystemVlr(FEET)]}, "US ft", None),
        ({"records": [geo_keys({3076: 9002, 4099: 9001})]}, "m", 0.3048),
    ],
)
def test_the_unit_of_a_las_file(tmp_path, records, unit, ratio):
    las_with(**records).write(tmp_path / "a.las")
    dataset = load(tmp_path / "a.las")
    assert (dataset.unit, dataset.axis_lengths) == (unit, ratio and (ratio, ratio, 1))


@pytest.mark.parametrize(
    "records", [[], [geo_keys({1024: 2})], [WktCoordinateSystemVlr(GEOGRAPHIC)]]
)
def test_degrees_have_their_true_lengths(tmp_path, records):
    las_with(records, points=POINTS * [1e-5, 1e-5, 1] + [10, 60, 0], scale=1e-7).write(
        tmp_path / "a.las"
    )
    # The lengths of a degree at 60 degrees north, as geodetic tables give them.
    np.testing.assert_allclose(
        load(tmp_path / "a.las").axis_lengths, [55_800, 111_412, 1], rtol=1e-4
    )


def test_las_classes_flags_and_missing_values(tmp_path):
    data = las_with()
    data.add_extra_dim(
        laspy.ExtraBytesParams("hag", "i2", scales=[0.5], offsets=[0], no_data=[-99])
    )
    data.hag, data.classification = [-49.5, *range(11)], [2] * 8 + [5, 7, 7, 18]
    data.withheld, data.z = np.arange(12) < 3, [*range(9), 4, -50, 900]
    data.write(tmp_path / "a.las")
    for dataset in map(load, (tmp_path / "a.las", data, read(tmp_path / "a.las"))):
        np.testing.assert_array_equal(dataset.column("hag"), [np.nan, *range(11)])
        assert [np.flatnonzero(r.mask).tolist() for r in dataset.unusable()] == [
            [0, 1, 2],
            [10, 11],
        ]
        assert [rows.column for rows in dataset.unusable(["classification"])] == ["withheld"]
        assert dataset.code("classification", "high_vegetation") == 5
        ground, trees = (bytes.fromhex(dataset.palettes["classification"][c][1:]) for c in (2, 5))
        assert ground[0] > ground[1] > ground[2]
        assert trees[1] > max(trees[0], trees[2])


def test_a_sweep_has_z_up_and_its_misses_are_unusable(loaded):
    rng = np.random.default_rng(0)
    turn, reach = rng.uniform(0, 2 * np.pi, 500), rng.uniform(3, 40, 500)
    sweep = (
        np.column_stack([np.cos(turn), np.sin(turn), rng.uniform(-0.4, 0.1, 500)]) * reach[:, None]
    )
    dataset = loaded(rows(*sweep.T) + "0 0 0\n" * 50, "a.xyz")
    assert (dataset.up, dataset.unusable()[0].mask.sum()) == ("z", 50)
    ball = loaded(rows(*rng.normal(size=(3, 500))) + "0 0 0\n", "a.xyz")
    assert (ball.up, ball.unusable()) == (None, [])


def test_splats_bring_their_size_and_opacity(loaded):
    names = [
        "x",
        "y",
        "z",
        "f_dc_0",
        "f_dc_1",
        "f_dc_2",
        "opacity",
        "scale_0",
        "scale_1",
        "scale_2",
    ]
    header = "ply\nformat ascii 1.0\nelement vertex 1\n" + "".join(
        f"property float {n}\n" for n in names
    )
    dataset = loaded(f"{header}end_header\n0 0 0 0 0 0 {np.log(3)} -9 {np.log(2)} 1\n", "a.ply")
    kept = dataset.keep_columns("xyz")
    np.testing.assert_allclose([kept.opacity, kept.radii], [[0.75], [2 * 2**0.5]], rtol=1e-6)


@pytest.mark.parametrize("name", FIELD_WRITERS)
def test_a_file_that_is_cut_short_is_refused_by_its_name(tmp_path, saved, name):
    content = write_field_file(tmp_path, name).read_bytes()
    # An OBJ file counts nothing, so a cut shows only within a row.
    end = content.rindex(b"\nv ") + 6 if name == "a.obj" else len(content) * 6 // 10
    with pytest.raises(MotesError, match=f"{name}: ") as error:
        read(saved(content[:end], name))
    assert len(str(error.value)) < len(str(tmp_path)) + 250


@pytest.mark.parametrize("name", ["run.xtc", "run.trr", "run.dcd", "a.gro", "a.mol2"])
def test_a_cut_trajectory_gives_its_whole_frames_and_then_says_so(tmp_path, name):
    by_chemfiles(path := tmp_path / name, steps=3)
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 9 // 10])
    np.testing.assert_allclose(positions(load(path, frame=1)), POINTS + 1, atol=0.0051)
    with pytest.raises(MotesError, match=f"{name}: It is cut short"):
        list(frames(path))


def test_a_damaged_xtc_frame_cannot_reach_this_process(tmp_path):
    content = bytearray(write_field_file(tmp_path, "run.xtc").read_bytes())
    # The last atom claims that a run of others follows it.
    content[70], content[154] = 255, 57
    (tmp_path / "run.xtc").write_bytes(content)
    with pytest.raises(MotesError, match=r"run\.xtc: It is damaged"):
        list(frames(tmp_path / "run.xtc"))


def test_a_mol2_may_number_its_atoms_freely_and_leave_out_columns(loaded):
    head = "# a comment\n@<TRIPOS>MOLECULE\nwater\n3 1\nSMALL\nNO_CHARGES\n\n@<TRIPOS>ATOM\n"
    body = "7 O 0 0 0 O.3\n# another\n3 H1 1 0 0 H\n\n1 H2 0 1 0 H\n@<TRIPOS>BOND\n1 7 1 1\n"
    dataset = loaded(head + body, "a.mol2")
    assert (dataset.bonds.tolist(), list(dataset.column("element"))) == ([[0, 2]], list("OHH"))
    for end in range(len(head + body) - 2):
        with pytest.raises(MotesError):
            loaded((head + body)[:end], "a.mol2")


def test_a_cut_shows_in_the_formats_that_count_nothing(tmp_path, loaded):
    vertices = "".join(f"v {x:.4f} {y:.4f} {z:.4f}\n" for x, y, z in POINTS)
    assert len(loaded(vertices[:-1], "a.obj").table) == 12
    with pytest.raises(MotesError, match="cut short"):
        loaded(vertices[:-3], "a.obj")
    with pytest.warns(MotesWarning, match="may be cut short"):
        loaded(vertices[:-3].replace("v ", ""), "a.txt")
    with pytest.raises(MotesError, match="cut short"):
        loaded(pdb_atoms()[:-20], "a.pdb")
    with pytest.warns(MotesWarning, match="no END record"):
        loaded("HEADER    WATER\n" + pdb_atoms(), "a.pdb")


_SURVIVOR = """
import resource, sys, warnings
resource.setrlimit(resource.RLIMIT_DATA, (2**31, 2**31))
resource.setrlimit(resource.RLIMIT_CPU, (90, 90))
warnings.simplefilter("ignore")
from motes import MotesError
from motes.readers import frames
for path in sys.argv[1:]:
    print(path, flush=True)
    try:
        list(frames(path))
    except MotesError as error:
        assert path in str(error)
"""


def test_no_damage_crashes_the_process(tmp_path):
    rng, paths = random.Random(0), []
    for name in FIELD_WRITERS:
        content = write_field_file(tmp_path, name).read_bytes()
        for trial in range(12):
            damaged = bytearray(content)
            for _ in range(rng.choice([1, 3])):
                damaged[int(len(content) * rng.random() ** 2)] = rng.choice(b"\0\x7f\xff9- \n")
            (tmp_path / str(trial)).mkdir(exist_ok=True)
            paths.append(tmp_path / str(trial) / name)
            paths[-1].write_bytes(damaged)
    ended = subprocess.run(
        [sys.executable, "-c", _SURVIVOR, *paths], capture_output=True, text=True
    )
    assert ended.returncode == 0, (ended.stdout.splitlines()[-1], ended.stderr[-2000:])
