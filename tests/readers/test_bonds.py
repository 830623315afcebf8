"""Bonds, their images and whole molecules, against ASE's neighbour list and known shapes."""

import ase.build
import ase.data
import ase.io
import numpy as np
import pandas as pd
import pytest
from ase.neighborlist import neighbor_list
from point_files import dump, rows

from motes import MotesError
from motes.data.chemistry.bond_search import find_bonds, unwrap
from motes.readers import Cell, load
from motes.readers.atoms.particles import atoms, particles
from motes.readers.atoms.periodic import bond_vectors
from motes.readers.elements import COVALENT_RADII, SYMBOLS

TILTED = np.array([[9.0, 0, 0], [13, 8, 0], [-3, 5, 7]])


def parts(system):
    table = pd.DataFrame(system.positions, columns=list("xyz")).assign(element=system.symbols)
    cell = Cell.stored(system.cell[:], periodic=system.pbc)
    return atoms(table.astype({"element": str})), system.positions, cell


def halves(first, vectors):
    return sorted(map(tuple, np.column_stack([first, vectors]).round(6) + 0.0))


@pytest.mark.parametrize("seed", range(24))
def test_bonds_and_their_images_are_those_of_ase(seed):
    rng = np.random.default_rng(seed)
    scale, count = [(0.22, 2), (0.4, 7), (1, 90)][seed % 3]
    symbols = rng.choice(["C", "H", "O", "S"], count)
    periodic = [bool(seed // 3 & bit) for bit in (1, 2, 4)]
    shares = rng.random((count, 3)) + rng.integers(-2, 3, (count, 3)) * periodic
    system = ase.Atoms(symbols, scaled_positions=shares, cell=TILTED * scale, pbc=periodic)
    reach = ase.data.covalent_radii[system.numbers] + 0.2
    first, distance, expected = neighbor_list("idD", system, reach.tolist())
    dataset, positions, cell = parts(system)
    bonds = find_bonds(dataset, positions, cell)
    vectors = bond_vectors(positions, bonds, cell)
    found = halves(bonds.T.ravel(), np.vstack([vectors, -vectors]))
    assert found == halves(first[distance > 0.4], expected[distance > 0.4])


@pytest.mark.parametrize(
    ("system", "count"),
    [
        (ase.build.molecule("C6H6"), 12),
        (ase.build.molecule("C60"), 90),
        (ase.build.molecule("H2"), 1),
        (ase.build.bulk("Si"), 4),
        (ase.build.bulk("Cu"), 6),
        (ase.build.bulk("MgO", "rocksalt", 4.21, cubic=True), 24),
        (ase.build.graphene(), 3),
    ],
)
def test_known_structures_have_their_bonds(system, count):
    assert len(find_bonds(*parts(system))) == count


def test_covalent_radii_are_corderos():
    expected = ase.data.covalent_radii[1 : len(SYMBOLS) + 1]
    np.testing.assert_allclose([COVALENT_RADII[symbol] for symbol in SYMBOLS], expected)


def test_a_missing_position_and_a_far_one_have_no_bonds():
    dataset, positions, _ = parts(ase.build.molecule("CH4"))
    positions[1], positions[2] = np.nan, 1e40
    assert find_bonds(dataset, positions, None).tolist() == [[0, 3], [0, 4]]


def test_atoms_in_the_wrong_unit_are_refused_and_not_searched_for_ever():
    system = ase.build.bulk("Cu", cubic=True).repeat(12)
    dataset, positions, _ = parts(system)
    with pytest.raises(MotesError, match="too crowded"):
        find_bonds(dataset, positions / 100, None)


def chains(count=6, length=30):
    """Random walks of unit steps, with their middles in the tilted cell."""
    rng = np.random.default_rng(3)
    steps = rng.normal(size=(count, length, 3)) + np.array([0, 0, 1])
    walks = np.cumsum(steps / np.linalg.norm(steps, axis=2, keepdims=True), axis=1)
    walks += rng.uniform(0.1, 0.9, (count, 1, 3)) @ TILTED - walks.mean(axis=1, keepdims=True)
    return walks.reshape(-1, 3), np.repeat(np.arange(count) + 1, length)


@pytest.mark.parametrize("with_flags", [True, False])
def test_chains_of_beads_are_bonded_in_order_and_made_whole(loaded, with_flags):
    whole, molecules = chains()
    flags = np.floor(whole @ np.linalg.inv(TILTED)).astype(int)
    order = np.random.default_rng(0).permutation(len(whole))
    columns = [np.arange(len(whole)), molecules, *(whole - flags @ TILTED).T]
    columns += list((flags + molecules[:, None]).T * with_flags)
    box = "abc origin pp pp pp\n" + rows(*TILTED.T, [0] * 3).strip()
    text = dump("id mol x y z ix iy iz", rows(*(column[order] for column in columns)), box)
    dataset = loaded(text, "a.dump")
    positions = dataset.positions(dataset.axes())
    bonds = order[find_bonds(dataset, positions, dataset.cell)]
    assert len(bonds) == 6 * 29
    assert (abs(np.diff(bonds)) == 1).all()
    np.testing.assert_allclose(unwrap(dataset, positions, dataset.cell), whole[order], atol=1e-9)


def test_beads_of_no_molecule_bond_to_those_they_touch():
    grid = np.indices((4, 4, 4)).reshape(3, -1).T * 0.01
    dataset = particles(pd.DataFrame(grid, columns=list("xyz")), None)
    assert len(find_bonds(dataset, grid, None)) == 3 * 48
    assert len(find_bonds(dataset, grid, Cell(np.eye(3) * 0.04))) == 3 * 64


def test_a_molecule_is_made_whole_and_a_crystal_is_left_alone():
    ball = ase.build.molecule("C60", cell=TILTED * 2, pbc=True)
    ball.translate([0.5, 0.5, 0.5] - ball.positions.mean(axis=0) + [1, 0.5, 0])
    whole = ball.positions.copy()
    ball.wrap()
    np.testing.assert_allclose(unwrap(*parts(ball)), whole, atol=1e-9)
    crystal = ase.build.bulk("Si").repeat(3)
    np.testing.assert_array_equal(unwrap(*parts(crystal)), crystal.positions)


@pytest.mark.parametrize("name", ["a.extxyz", "a.pdb", "a.lammpstrj"])
def test_each_frame_has_its_own_cell(tmp_path, name):
    systems = [ase.build.bulk("Si", a=a) for a in (5.4, 6.0)]
    for system in systems:
        system.set_cell(system.cell.standard_form()[0], scale_atoms=True)
    if name == "a.lammpstrj":
        boxes = ["abc origin pp pp pp\n" + rows(*s.cell[:].T, [0] * 3).strip() for s in systems]
        (tmp_path / name).write_text("".join(dump("x y z", "0 0 0\n", box) for box in boxes))
    else:
        ase.io.write(tmp_path / name, systems, "proteindatabank" if name == "a.pdb" else None)
    for frame, system in enumerate(systems):
        cell = load(tmp_path / name, frame=frame).cell
        np.testing.assert_allclose(cell.vectors, system.cell[:], atol=1e-3)
        assert cell.periodic == (True, True, True)
