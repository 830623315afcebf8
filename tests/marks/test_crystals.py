"""Crystals: whole cells, supercells, their bonds and their polyhedra, against ASE and Qhull."""

from collections import Counter
from itertools import product

import ase
import ase.build
import ase.io
import numpy as np
import pytest
from ase.spacegroup import crystal
from filmed import filmed
from scipy.spatial import ConvexHull, KDTree

import motes
from motes import MotesError
from motes.cli import main
from motes.data.chemistry.hulls import convex_hulls

A = 3.905
SITES = [(0, 0, 0), (0.5, 0.5, 0.5), (0.5, 0.5, 0), (0.5, 0, 0.5), (0, 0.5, 0.5)]
PEROVSKITE = ase.Atoms("SrTiO3", scaled_positions=SITES, cell=[A] * 3, pbc=True)
SALT = ase.build.bulk("NaCl", "rocksalt", 5.64, cubic=True)


def symbols(system, scene):
    return np.array(system.symbols)[scene.spheres.rows]


def bonded(system, **options):
    """How many whole bonds join each pair of elements. Stubs end at no atom, and count as "-"."""
    scene = motes.scatter(system, cell=False, **options).scene
    sticks, tree = scene.segments, KDTree(scene.spheres.centers)
    names = np.append(symbols(system, scene), "-")
    ends = (
        tree.query(each, distance_upper_bound=1e-3)[1]
        for each in (sticks.starts, 2 * sticks.ends - sticks.starts)
    )
    halves = Counter("".join(sorted(pair)) for pair in zip(*(names[e] for e in ends), strict=True))
    return {pair: count if "-" in pair else count / 2 for pair, count in halves.items()}


def spots(points):
    return sorted(map(tuple, np.round(points, 4) + 0.0))


@pytest.mark.parametrize("name", ["a.cif", "POSCAR", "a.xyz"])
def test_a_cell_is_whole_and_its_atoms_stand_apart(tmp_path, name):
    ase.io.write(file := tmp_path / name, PEROVSKITE)
    table = motes.read(file)
    assert len(table) == 5
    for data in file, table, PEROVSKITE:
        scene = motes.scatter(data).scene
        assert Counter(symbols(PEROVSKITE, scene)) == {"Sr": 8, "O": 6, "Ti": 1}
        assert spots(scene.spheres.centers[:8]) == spots(list(product((0, A), repeat=3)))
        assert scene.spheres.radii.max() < A / 5
    assert len(motes.scatter(file, repeat=False).scene.spheres) == 5


def test_every_atom_of_the_cell_is_seen_and_reports_its_row():
    figure = motes.scatter(PEROVSKITE, color=np.arange(5.0), cell=False)
    spheres, index = figure.scene.spheres, figure.render(200, 200, samples=1).index
    x, y = figure.camera.project(spheres.centers, 200, 200).astype(int).T
    assert (index[y, x] == spheres.rows).sum() >= 13
    assert set(index.ravel()) == {-1, 0, 1, 2, 3, 4}
    assert (
        len({(row, *color) for row, color in zip(spheres.rows, spheres.colors, strict=True)}) == 5
    )


@pytest.mark.parametrize("seed", range(6))
def test_a_supercell_has_the_atoms_and_bonds_of_all_its_cells(seed):
    rng = np.random.default_rng(seed)
    cell, repeat = 3 * np.eye(3) + rng.normal(0, 0.4, (3, 3)), rng.integers(1, 4, 3)
    shares = np.where(rng.random((4, 3)) < 0.3, rng.integers(0, 2, (4, 3)), rng.random((4, 3)))
    system = ase.Atoms("Cu4", scaled_positions=shares, cell=cell, pbc=True)
    every = (shares[:, None] + list(product(range(-1, 5), repeat=3))).reshape(-1, 3)
    expected = every[((every >= 0) & (every <= repeat)).all(axis=1)] @ cell
    options = {"repeat": tuple(repeat), "bonds": {("Cu", "Cu"): 3.6}}
    scene = motes.scatter(system, **options).scene
    assert spots(scene.spheres.centers) == spots(expected)
    assert bonded(system, **options) == {"CuCu": len(KDTree(expected).query_pairs(3.6))}
    assert spots(repeat @ cell[None])[0] in spots(scene.segments.ends[:12])


def test_cuts_go_by_a_copys_own_place_and_masks_by_its_row():
    def left(**cut):
        return Counter(symbols(PEROVSKITE, motes.scatter(PEROVSKITE, repeat=2, **cut).scene))

    assert left(zlim=(5, 7)) == left(where="5 < z < 7") == {"Ti": 4, "O": 12}
    assert left(where="element != 'O'") == left(where=np.arange(5) < 2) == {"Sr": 27, "Ti": 8}
    assert bonded(SALT, bonds=True, zlim=(1, 4)) == {"ClNa": 12, "-Na": 4, "-Cl": 8}
    heights = motes.scatter(PEROVSKITE, repeat=(1, 1, 3), color="z").scene.spheres
    assert len(np.unique(heights.colors, axis=0)) == 7
    with pytest.raises(MotesError, match="No row is left to draw: there are 5 cut"):
        left(zlim=(20, 30))


def test_swapped_axes_take_the_cell_along():
    options = {"repeat": (3, 1, 1), "polyhedra": "Ti"}
    own, swapped = (motes.scatter(PEROVSKITE, *axes, **options).scene for axes in ("xyz", "zyx"))
    assert np.array_equal(swapped.spheres.centers, own.spheres.centers[:, ::-1])
    assert spots(swapped.segments.ends) == spots(own.segments.ends[:, ::-1])
    assert spots(swapped.triangles.vertices) == spots(own.triangles.vertices[:, ::-1])


def test_a_simulations_box_stays_as_it_is(tmp_path):
    ase.io.write(tmp_path / "run.xyz", [SALT, SALT])
    ase.io.write(tmp_path / "many.xyz", SALT.repeat(3))
    run, many = tmp_path / "run.xyz", tmp_path / "many.xyz"
    for data, count in (run, 8), (motes.read(run), 8), (many, 216), (motes.read(many)[:50], 50):
        scene = motes.scatter(data).scene
        assert (len(scene.spheres), len(scene.segments)) == (count, 12)
        assert scene.spheres.radii.max() == pytest.approx(1.75)
    ase.io.write(tmp_path / "a.data", SALT, format="lammps-data", masses=True)
    assert len(motes.scatter(tmp_path / "a.data").scene.spheres) == 8
    assert bonded(SALT.repeat(3), repeat=(2, 1, 1), bonds=True)["ClNa"] == 11 * 36 + 2 * 5 * 72


def test_each_step_of_a_movie_is_repeated_and_framed(tmp_path, traced):
    ase.io.write(file := tmp_path / "run.xyz", [SALT, SALT])
    filmed(motes.scatter(file, repeat=(4, 1, 1), cell=False), tmp_path / "m", motion="trajectory")
    strip = motes.scatter(file, repeat=(4, 1, 1), frame=[0, 1], cell=False)
    for state in traced:
        assert spots(state.shapes[0].spheres.centers) == spots(SALT.repeat((4, 1, 1)).positions)
    seen = strip.camera.project(traced[1].shapes[0].spheres.centers, 400, 300)
    assert ((seen > 0) & (seen < (400, 300))).all()


def test_a_molecule_on_a_wall_is_copied_whole_or_not_at_all():
    def count(positions):
        system = ase.Atoms("N2", positions, cell=[6] * 3, pbc=True)
        return len(motes.scatter(system).scene.spheres), bonded(system)

    assert count([(-0.55, 3, 3), (0.55, 3, 3)]) == (4, {"NN": 2})
    assert count([(0, 3, 3), (1.1, 3, 3)]) == (2, {"NN": 1})
    assert count([(5.5, 3, 3), (0.6, 3, 3)]) == (2, {"-N": 2})


def test_which_bonds_a_crystal_has():
    assert bonded(PEROVSKITE) == bonded(PEROVSKITE, bonds={("O", "Ti"): 2.2}) == {"OTi": 6}
    assert bonded(PEROVSKITE, bonds=True) == {"OTi": 6, "OSr": 24}
    assert bonded(PEROVSKITE, bonds={"Sr-Ti": 3.4}, repeat=(2, 1, 1)) == {"SrTi": 16}
    assert bonded(SALT) == {"ClNa": 54}
    assert bonded(SALT, bonds=False) == bonded(ase.build.bulk("Cu", cubic=True)) == {}


def test_every_atom_of_a_salt_has_six_thin_bonds_inside_the_frame():
    figure = motes.scatter(SALT, bonds=True, cell=False)
    atoms, sticks = figure.scene.spheres, figure.scene.segments
    for center in atoms.centers:
        ways = (sticks.ends - center)[np.isclose(sticks.starts, center).all(axis=1)]
        assert spots(ways) == spots(1.41 * np.vstack([np.eye(3), -np.eye(3)]))
    assert sticks.radii.max() < atoms.radii.min() / 4
    seen = figure.camera.project(sticks.ends, 400, 300)
    assert ((seen > 4) & (seen < (396, 296))).all()


def test_no_cation_bonds_to_a_cation_and_a_carbonyl_keeps_its_bond():
    sites = [(0, 0, 0), (0.9915, 0.2774, 0.25), (0.4262, 0.094, 0.25), (0.7657, 0.0913, 0.25)]
    sites += [(0.2215, 0.4474, 0.25), (0.2777, 0.1628, 0.0331)]
    shape = {"spacegroup": 62, "cellpar": [10.207, 5.98, 4.756, 90, 90, 90]}
    forsterite = crystal("Mg2SiO3", np.roll(sites, -1, axis=1), **shape)
    assert {pair for pair in bonded(forsterite, bonds=True) if "-" not in pair} == {"MgO", "OSi"}
    carbonyl = ase.Atoms("ClRuCO", [(x, 0, 0) for x in (-2.3, 0, 1.85, 3)])
    assert bonded(carbonyl, bonds=True) == {"ClRu": 1, "CRu": 1, "CO": 1}


def area(vertices, faces):
    a, b, c = vertices[faces.T]
    return np.linalg.norm(np.cross(b - a, c - a), axis=1).sum() / 2


@pytest.mark.parametrize(("system", "center", "count"), [(PEROVSKITE, "Ti", 8), (SALT, "Na", 63)])
def test_polyhedra_are_translucent_octahedra_that_are_whole_at_the_walls(system, center, count):
    figure = motes.scatter(system, polyhedra=center, repeat=(2, 2, 2))
    scene, skin, bond = figure.scene, figure.scene.triangles, system.cell[0, 0] / 2
    assert (len(skin), len(scene.cones)) == (8 * count, 12 * count)
    assert area(skin.vertices, skin.faces) == pytest.approx(count * 4 * 3**0.5 * bond**2)
    assert 0.2 < skin.opacity.min() <= skin.opacity.max() < 0.8
    assert KDTree(scene.spheres.centers).query(skin.vertices)[0].max() < 1e-6
    alone = motes.scatter(system, polyhedra=center, where=f"element == '{center}'", cell=False)
    seen = alone.camera.project(alone.scene.triangles.vertices, 400, 300)
    assert ((seen > 0) & (seen < (400, 300))).all()


def test_polyhedra_of_two_kinds_follow_their_own_lengths():
    scene = motes.scatter(PEROVSKITE, polyhedra=["Ti", "Sr"], bonds={("Ti", "O"): 2.2}).scene
    assert (len(scene.triangles), len(scene.cones)) == (8 + 8 * 20, 12 + 8 * 24)
    with pytest.warns(UserWarning, match="No Ti has the three bonds"):
        motes.scatter(PEROVSKITE, polyhedra="Ti", bonds={("Ti", "O"): 1, ("Sr", "O"): 3})


def test_hulls_are_those_of_qhull_and_a_polygon_has_one_side():
    rng = np.random.default_rng(0)
    solids = [rng.normal(size=(count, 3)) for count in rng.integers(7, 15, 30)]
    for points in [*solids, np.array(list(product((0.0, 1), repeat=3)))]:
        triangles, edges = convex_hulls(points, np.array([len(points)]))
        assert area(points, triangles) == pytest.approx(ConvexHull(points).area)
    assert len(edges) == 12
    square = np.array([(0.0, 0, 0), (1, 1, 0), (1, 0, 0), (0, 1, 0)])
    triangles, edges = convex_hulls(
        np.vstack([square[:2], square, square[:3]]), np.array([2, 4, 3])
    )
    assert area(np.vstack([square[:2], square, square[:3]]), triangles) == pytest.approx(1.5)
    assert len(edges) == 7


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        (PEROVSKITE, {"repeat": (2, 2)}, "three counts"),
        (PEROVSKITE, {"repeat": (2, 0, 2)}, "Each of repeat"),
        (PEROVSKITE, {"repeat": 10_000}, "would make 5,000,000,000,000 atoms"),
        (ase.build.graphene(vacuum=5), {"repeat": (2, 2, 2)}, "1 along c"),
        (np.eye(3), {"repeat": 2}, "needs a periodic box"),
        (np.eye(3), {"polyhedra": "Ti"}, "column called element"),
        (PEROVSKITE, {"polyhedra": "Zr"}, "polyhedra names 'Zr'"),
        (PEROVSKITE, {"polyhedra": "Ti", "bonds": {"Ti-O": 8}}, "corners"),
        (PEROVSKITE, {"bonds": {("Ti", "F"): 2}}, "bonds names 'F'"),
        (PEROVSKITE, {"bonds": {"Ti": 2}}, "a pair such as"),
        (PEROVSKITE, {"bonds": {"Ti-O": -1}}, "length of Ti-O"),
    ],
)
def test_what_cannot_be_drawn_is_named(data, options, message):
    with pytest.raises(MotesError, match=message):
        motes.scatter(data, **options)


def test_the_flags_draw_what_the_arguments_do(tmp_path):
    ase.io.write(file := tmp_path / "a.cif", PEROVSKITE)
    flags = "--repeat 2,1,1 --bonds Ti-O=2.2,Sr-O=3 --polyhedra Ti --width 90 --height 70"
    assert main(["render", str(file), *flags.split(), "-o", str(tmp_path / "a.png")]) == 0
    bonds = {("Ti", "O"): 2.2, ("Sr", "O"): 3}
    motes.scatter(file, repeat=(2, 1, 1), bonds=bonds, polyhedra="Ti").save(
        tmp_path / "b.png", 90, 70
    )
    assert (tmp_path / "a.png").read_bytes() == (tmp_path / "b.png").read_bytes()


def test_beads_are_bonded_by_their_types():
    beads = {"x": [0.0, 1, 2, 4], "y": [0] * 4, "z": [0, 0, 0, 0.1], "type": [1, 2, 2, 1]}
    sticks = motes.scatter(beads, bonds={(2, 1): 1.5}, aspect="equal").scene.segments
    assert sorted(sticks.starts[:, 0]) == [0, 1]


def test_a_long_box_has_edges_no_thicker_on_the_page_than_a_cubes():
    def pixels(length):
        figure = motes.scatter(np.eye(3), cell=np.diag([length, 4, 4]), elev=0, azim=-90)
        edge = np.array([(0, 0, 0), (0, 0, 2 * figure.scene.segments.radii[0])])
        return np.ptp(figure.camera.project(edge, 1600, 1200)[:, 1])

    assert 1 < pixels(20) < pixels(4)
