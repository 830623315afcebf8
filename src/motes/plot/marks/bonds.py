"""Bonds: sticks between atoms, each half in its own atom's colour."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from motes import checks
from motes.checks import Array
from motes.data.absences import notice_absence
from motes.data.chemistry.copies import places_among
from motes.data.chemistry.molecules import bonds_of, has_own_axes, space_of
from motes.data.chemistry.neighbors import Neighbors
from motes.data.chemistry.species import BondLengths, as_bond_lengths, check_labels
from motes.data.cloud import Cloud
from motes.plot.marks.mark import Mark, MarkContext, take
from motes.plot.marks.points import Points
from motes.plot.marks.tubes import tubes
from motes.plot.options import Options
from motes.plot.presets import Preset
from motes.plot.scales.sizing import Sizing
from motes.plot.style import StyledPoints
from motes.readers.atoms.periodic import join_molecules
from motes.scene.shapes import ShapeArrays
from motes.scene.shapes.arrays import Balls

# The radii of a ball and of a stick, as shares of a bond's length.
_BALL, _STICK = 0.3, 0.11
# A crystal's atom with more neighbours than this sits in a cage, or in a metal. Its bonds would
# hide the structure, and as stubs they would make it a burr.
_CROWDED = 8
# The frame's margin holds stubs that are shorter than this share of its height.
_WITHIN_MARGIN = 0.02


class _Halves(NamedTuple):
    """Each half goes from the point at one of the places `owners`, along its vector (M, 3).

    It is hidden with that point, and with the one among `partners`.
    """

    owners: Array
    partners: Array
    vectors: Array


@dataclass(frozen=True, eq=False)
class Bonds(Mark):
    """Sticks of one `radius`, or none where there are no bonds.

    Unless they are `wanted`, they are drawn only for a crystal, or if the source lists them. With
    `lengths`, they join just those pairs. A bond through an outer wall is a stub at each of its
    atoms, if it `has_stubs`, and the frame must ask for those that are `protruding`.
    """

    wanted: bool = False
    lengths: BondLengths = ()
    radius: float | None = None
    has_stubs: bool = True
    protruding: bool = False

    @classmethod
    def asked(cls, options: Options) -> Self | None:
        is_wanted = options.bonds != "auto"
        return None if options.bonds is False else cls(is_wanted, bond_lengths(options))

    @property
    def needs_all_rows(self) -> str | None:
        return "bonds" if self.wanted else None

    @property
    def reaches_out(self) -> bool:
        return self.protruding

    def fit(self, context: MarkContext) -> tuple[Self, Sizing]:
        """Balls of an automatic size shrink, to show the sticks between them."""
        cloud, sizing, preset = context.cloud, context.style.sizing, Preset.of(context.cloud)
        dataset = cloud.dataset
        if self.lengths:
            check_labels("bonds", [label for *pair, _ in self.lengths for label in pair], dataset)
        is_listed = dataset.bonds is not None and has_own_axes(dataset, cloud.axes)
        is_usual = (is_listed or preset.is_lattice) and cloud.in_memory
        is_drawn = self.wanted or (is_usual and isinstance(context.main, Points))
        if (length := self._usual_length(cloud) if is_drawn else None) is None:
            return replace(self, radius=None), sizing
        sizing = sizing.with_balls(cloud, _BALL * length, preset.ball)
        smallest = float(checks.compact(sizing.unscaled_radii(cloud)).min())
        radius = min(_STICK * length, preset.stick * smallest)
        has_stubs = not preset.is_lattice or self._shows_all_neighbors(context)
        is_long = length / 2 > _WITHIN_MARGIN * context.extent.span
        protruding = has_stubs and is_long and dataset.cell is not None
        return replace(self, radius=radius, has_stubs=has_stubs, protruding=protruding), sizing

    def shapes(self, points: StyledPoints) -> list[ShapeArrays]:
        if self.radius is None:
            return []
        cloud = points.cloud
        owners, partners, vectors = self._halves(cloud)
        middles = cloud.transform.to_world(cloud.positions.take(owners, axis=0) + vectors)
        radii = self.radius * take(points.factors, owners)
        sticks = tubes(points, cloud.centers.take(owners, axis=0), middles, radii, owners)
        return [sticks.anchored(cloud.anchors[np.column_stack([owners, partners])])]

    def reach(self, cloud: Cloud, sizing: Sizing) -> list[Balls]:
        owners, partners, vectors = self._halves(cloud)
        ends = cloud.positions[owners] + vectors
        is_stub = ~np.isclose(ends + vectors, cloud.positions[partners], atol=1e-3).all(axis=1)
        tips = cloud.transform.to_world(ends[is_stub])
        return [Balls(tips, np.full(len(tips), self.radius))]

    def _shows_all_neighbors(self, context: MarkContext) -> bool:
        """Molecules have stubs. So has a network with all its bonds, if no atom is crowded."""
        dataset, axes = context.cloud.dataset, context.cloud.axes
        if context.query.supercell.centers or dataset.cell is None:
            return False
        rows = bonds_of(dataset, axes, self.lengths).rows
        positions = dataset.positions(space_of(dataset, axes))
        _, _, is_endless = join_molecules(positions, rows, dataset.cell)
        if not is_endless.any():
            return True
        if self.lengths or not self.wanted:
            return False
        return bool(np.bincount(rows.ravel()).max() <= _CROWDED)

    def _halves(self, cloud: Cloud) -> _Halves:
        if cloud.copies:
            return self._halves_of_copies(cloud)
        rows, vectors = bonds_of(cloud.dataset, cloud.axes, self.lengths)
        places = cloud.places_of(rows)
        whole = np.flatnonzero((places >= 0).all(axis=1))
        places, halves = places[whole], vectors[whole] / 2
        return _Halves(places.T.ravel(), places.T[::-1].ravel(), np.vstack([halves, -halves]))

    def _halves_of_copies(self, cloud: Cloud) -> _Halves:
        """The bonds are found once, in the one cell, and each copy takes those of its row."""
        copies, rows = cloud.copies, cloud.rows
        assert copies
        assert rows is not None
        neighbors = Neighbors.of(cloud.dataset, cloud.axes, self.lengths)
        is_shown = np.bincount(rows, minlength=len(neighbors.counts)) > 0
        if not self.wanted and cloud.dataset.bonds is None:
            is_shown &= neighbors.counts <= _CROWDED
        neighbors = neighbors.only(is_shown[neighbors.first] & is_shown[neighbors.second])
        owners, bonds = neighbors.from_rows(rows)
        cells = copies.cells.take(owners, axis=0) + neighbors.shifts.take(bonds, axis=0)
        keys = copies.keys_of(neighbors.second[bonds], cells)
        partners = cloud.places_at(keys)
        if self.has_stubs:  # but not to an atom that was cut away
            loose = np.flatnonzero(partners < 0)
            stubs = loose[places_among(copies.uncut, keys[loose]) < 0]
            partners[stubs] = owners[stubs]
        drawn = np.flatnonzero(partners >= 0)
        halves = (neighbors.vectors / 2).take(bonds[drawn], axis=0)
        return _Halves(owners[drawn], partners[drawn], halves)

    def _usual_length(self, cloud: Cloud) -> float | None:
        """The median bond's length in world units, or None if no bonds join the points."""
        rows, vectors = bonds_of(cloud.dataset, cloud.axes, self.lengths)
        places = rows if cloud.rows is None else places_among(cloud.rows, rows)
        whole = (places >= 0).all(axis=1)
        starts = cloud.positions[places[whole, 0]]
        spans = cloud.transform.to_world(starts + vectors[whole]) - cloud.centers[places[whole, 0]]
        lengths = np.linalg.norm(spans, axis=1)
        if (lengths > 0).any():
            return float(np.median(lengths[lengths > 0]))
        if self.wanted and len(rows) == 0 and (self.lengths or cloud.dataset.bonds is None):
            notice_absence("No atoms are near enough to each other to be bonded.")
        return None


def bond_lengths(options: Options) -> BondLengths:
    """The longest bond for each pair of labels, if `bonds` gives any."""
    return as_bond_lengths(options.bonds) if isinstance(options.bonds, Mapping) else ()
