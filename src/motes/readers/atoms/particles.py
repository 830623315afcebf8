"""Make a table atoms or simulated particles, with their colours and radii."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from motes.errors import notice
from motes.readers.columns import XYZ
from motes.readers.dataset import Dataset
from motes.readers.elements import VIRTUAL, color_of, symbol_of
from motes.readers.radii import RadiusRule
from motes.readers.shape_columns import ShapeColumns

ANGSTROM = "Å"
ANGSTROM_IN = {None: 1.0, ANGSTROM: 1.0, "nm": 0.1, "µm": 1e-4, "cm": 1e-8, "m": 1e-10}
ANGSTROM_IN["bohr"] = 1.889726
"""The length of an ångström in each unit. Atoms of no stated unit are taken to be in ångströms."""


def atoms(table: pd.DataFrame, column: str = "element", **facts: Any) -> Dataset:
    """A table as atoms, coloured and sized by element. Labels that name none stay categories.

    `facts` are further fields of the `Dataset`.
    """
    codes, labels = pd.factorize(table[column], use_na_sentinel=False)
    symbols = [symbol_of(str(label)) for label in labels]
    plain = particles(table, column, **facts)
    # Beads called A, B and C are no boron and carbon.
    known = [
        bool(symbol) or label == VIRTUAL for label, symbol in zip(labels, symbols, strict=True)
    ]
    if not all(known) and np.array(known)[codes].mean() < 0.9:
        return plain
    palette = {label: color_of(symbol) for label, symbol in zip(labels, symbols, strict=True)}
    colored = replace(plain, palettes={column: palette})
    if plain.unit not in ANGSTROM_IN:
        return colored
    rule = plain.radius_rule or RadiusRule("element", (column,), ANGSTROM_IN[plain.unit])
    return replace(colored, element=column, radius_rule=rule)


def particles(table: pd.DataFrame, color: str | None, **facts: Any) -> Dataset:
    """Particles of no element, with the radii that granular simulations write, if there are any."""
    rules = [RadiusRule("length", ("radius",)), RadiusRule("length", ("diameter",), 0.5)]
    if (shapes := ShapeColumns.of(table)).semiaxes:
        rules.append(RadiusRule("length", shapes.semiaxes, shapes.scale))
        if shapes.are_superquadrics:
            notice("The file's particles are superquadrics, which motes draws as ellipsoids.")
    rule = next((rule for rule in rules if rule.apply(table) is not None), None)
    facts.setdefault("coordinates", XYZ if all(name in table for name in XYZ) else None)
    facts.setdefault("kind", "atoms")
    return Dataset(table, color=color, radius_rule=rule, **facts)
