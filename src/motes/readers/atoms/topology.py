"""A topology: the file that gives a trajectory's atoms their names, types, elements and bonds."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from motes.checks import Array
from motes.errors import MotesError, notice
from motes.readers import graphs
from motes.readers.atoms.atom_order import ID, ids_of, in_order
from motes.readers.atoms.atom_types import AtomTypes
from motes.readers.atoms.by_chemfiles import named_atoms, topology_of, using_chemfiles
from motes.readers.columns import XYZ
from motes.readers.dataset import Dataset
from motes.readers.radii import RadiusRule
from motes.readers.shape_columns import DIAMETERS, QUATERNION
from motes.readers.streams import suffix_of

# What a topology says of the moment at which it was written, and so of no other.
_FORMS = ("{}", "{}u", "{}s", "{}su", "i{}", "v{}", "f{}", "mu{}")
_OF_ONE_STEP = {*(form.format(axis) for axis in XYZ for form in _FORMS), *QUATERNION}


@dataclass(frozen=True, eq=False)
class Topology:
    """The atoms of a topology file, as a `system` whose rows have the `ids`."""

    system: Dataset
    ids: pd.Index
    types: AtomTypes | None = None

    @classmethod
    def of(cls, system: Dataset, has_ids: bool, types: AtomTypes | None = None) -> "Topology":
        """Wrap a file's atoms. Unless it `has_ids`, they count from 1."""
        ids = ids_of(system) if has_ids else None
        return cls(system, pd.RangeIndex(1, len(system.table) + 1) if ids is None else ids, types)

    @classmethod
    def without_positions(cls, path: Path) -> "Topology":
        """Read a PSF or a TPR file."""
        name = suffix_of(path)[1:].upper()
        with using_chemfiles(name) as chemfiles:
            table, bonds = topology_of(chemfiles.Trajectory(str(path), "r", name).read())
            return cls.of(named_atoms(table, bonds=bonds), has_ids=False)

    def paired(self, frame: Dataset, format_name: str) -> Dataset:
        """A step of a trajectory, with what the topology knows of its atoms."""
        has_ids = format_name == "lammps" or (format_name == "xyz" and ID in frame.table)
        step = self.by_id(frame) if has_ids else self.by_place(frame)
        is_turned = self.system.semiaxes is not None and self.system.orientations is not None
        if not is_turned or step.orientations is not None or step.radii is None:
            return step
        notice("The trajectory holds no orientations, so its ellipsoids are drawn as balls.")
        balls = step.table.drop(columns=list(DIAMETERS), errors="ignore").assign(radius=step.radii)
        return replace(step, table=balls, radius_rule=RadiusRule("length", ("radius",)))

    def by_id(self, frame: Dataset) -> Dataset:
        """Pair a dump's step by id. It may lack some atoms, or have new ones of known types."""
        if frame.table.empty:
            return frame
        if ID not in frame.table:
            return self._without_ids(frame)
        frame = in_order(frame, lambda: self.ids)
        if (ids := ids_of(frame)) is None:
            raise MotesError("Its ids repeat, so its atoms cannot be paired with its topology's.")
        rows = self.ids.get_indexer(ids)
        can_grow = self.types and "type" in frame.table and (rows >= 0).any()
        if (rows < 0).any() and not can_grow:
            raise MotesError(f"Its topology lacks the atom with the id {ids[rows < 0][0]}.")
        return self._joined(frame, rows)

    def by_place(self, frame: Dataset) -> Dataset:
        """Pair a step that lists all atoms in the order of their ids, as DCD and XTC do."""
        if len(frame.table) != len(self.ids):
            raise MotesError(
                f"It has {len(frame.table):,} atoms, and its topology has {len(self.ids):,}."
            )
        axes = frame.coordinates or XYZ
        own = frame.table[[name for name in frame.table if name in _OF_ONE_STEP]]
        if not self.ids.is_monotonic_increasing:
            own = own.take(self._ranks).reset_index(drop=True)
        others = [name for name in frame.table if name not in own and name not in self.system.table]
        columns = dict(own.items()) | self._lasting
        for name in others:
            columns[name] = frame.table[name].take(self._ranks).reset_index(drop=True)
        cell, usual = frame.cell, self.system.cell
        if cell and usual and not cell.origin.any():  # These formats keep no origin.
            cell = replace(cell, origin=usual.origin)
        table = pd.DataFrame(columns, copy=False)
        return replace(
            self.system, table=table, coordinates=axes, cell=cell, step=frame.step, time=frame.time
        )

    @cached_property
    def _ranks(self) -> Array:
        return np.argsort(np.argsort(self.ids))

    @cached_property
    def _lasting(self) -> dict[str, pd.Series]:
        table = self.system.table
        return {name: table[name] for name in table.columns if name not in _OF_ONE_STEP}

    def _without_ids(self, frame: Dataset) -> Dataset:
        """Pair a dump with no ids, if its types show that it was sorted."""
        own, usual = frame.table.get("type"), self.system.table.get("type")
        if self.types and own is not None and usual is not None and len(own) == len(usual):
            numbers = self.types.numbers(usual)
            if np.ptp(numbers) and (self.types.numbers(own)[self._ranks] == numbers).all():
                return self.by_place(frame)
        raise MotesError(
            "It has no id column, so its atoms cannot be paired with its topology's. "
            "Add id to the dump command."
        )

    def _joined(self, frame: Dataset, rows: Array) -> Dataset:
        """Add the topology's columns and bonds. `rows` are its own for each atom, or -1 if new."""
        system, table = self.system, frame.table
        # A dump's elements are all C until it is told them. Only LAMMPS's own types are its types.
        stale = ["element"] * (frame.element is None or system.element is not None)
        stale += ["type"] * (self.types is None and "type" in system.table)
        table = table.drop(columns=stale, errors="ignore")
        for name, column in self._lasting.items():
            if name not in table:
                table[name] = pd.api.extensions.take(column.values, rows, allow_fill=True)
        bonds, partial_bonds = (
            None if pairs is None else graphs.among(pairs, rows[rows >= 0], len(self.ids))
            for pairs in (system.bonds, system.partial_bonds)
        )
        unit = frame.unit or system.unit
        if self.types and (self.types.elements or not frame.element):
            system = self.types.dataset(table, unit=unit)
        elif frame.element and not system.element:
            system = replace(frame, table=table)
        else:
            system = replace(system, table=table, unit=unit)
        own_radii = frame.radius_rule and frame.radius_rule.meaning == "length"
        return replace(
            system,
            coordinates=frame.coordinates,
            radius_rule=frame.radius_rule if own_radii else system.radius_rule,
            bonds=bonds,
            partial_bonds=partial_bonds,
            cell=frame.cell or self.system.cell,
            step=frame.step,
            time=frame.time,
        )
