"""A simulation's atom types: which elements their masses show them to be, and their colours."""

import colorsys
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from motes.checks import Array
from motes.readers.atoms.particles import atoms, particles
from motes.readers.dataset import Dataset
from motes.readers.elements import RADII, SYMBOLS, UNKNOWN, color_of, symbol_of

# How far apart the shades of one element's types lie, from first to last.
_LIGHTNESS_RANGE, _HUE_RANGE = 0.36, 0.06
_LIGHTEST = 0.93  # What is lighter vanishes on a white page.


@dataclass(frozen=True)
class AtomTypes:
    """A simulation's atom types: their known `elements` and `labels`, by a type's number.

    With `by_label`, a table's `type` column holds the labels. `comments` name types only in a key.
    """

    elements: Mapping[int, str] = field(default_factory=dict)
    labels: Mapping[int, str] = field(default_factory=dict)
    by_label: bool = False
    comments: Mapping[int, str] = field(default_factory=dict)

    def numbers(self, types: pd.Series) -> Array:
        """Each atom's type as a number, from numbers or labels. An unknown label gets 0."""
        known = {label: number for number, label in self.labels.items()}
        codes, found = pd.factorize(types)
        numbers = [int(kind) if str(kind).isdecimal() else known.get(kind, 0) for kind in found]
        return np.asarray(np.array(numbers, np.int64)[codes])

    def dataset(self, table: pd.DataFrame, **facts: Any) -> Dataset:
        """A table as atoms, coloured by element if that tells all types apart, else by type."""
        numbers, codes = np.unique(self.numbers(table["type"]), return_inverse=True)
        kinds = {n: self.labels.get(n, n) if self.by_label else n for n in numbers.tolist()}
        table = table.assign(type=pd.Categorical.from_codes(codes, pd.Index(kinds.values())))
        names: dict[Any, str] = {} if self.by_label else {**self.comments, **self.labels}
        if self.elements:
            symbols = np.array([self.elements.get(number, UNKNOWN) for number in kinds], object)
            dataset = atoms(table.assign(element=symbols[codes]), **facts)
            found = set(self.elements.values())
            if len(found) == len(self.elements) and not (names and UNKNOWN in found):
                return dataset
            colors, usual_names = self._shades()
            keys = {n: self.labels.get(n, n) if self.by_label else n for n in colors}
            return replace(
                dataset,
                color="type",
                palettes={**dataset.palettes, "type": {keys[n]: colors[n] for n in colors}},
                value_names={} if self.by_label else {"type": usual_names | names},
            )
        return particles(table, "type", value_names={"type": names} if names else {}, **facts)

    def _shades(self) -> tuple[dict[int, str], dict[Any, str]]:
        """Each type's shade of its element's colour, and its name in a legend."""
        colors, names = {}, {}
        for symbol in set(self.elements.values()):
            numbers = [number for number, own in self.elements.items() if own == symbol]
            usual = color_of(symbol_of(symbol))
            hue, light, strength = colorsys.rgb_to_hls(*(b / 255 for b in bytes.fromhex(usual[1:])))
            spread = min(_LIGHTNESS_RANGE, 2 * (_LIGHTEST - light))
            for number, step in zip(numbers, np.linspace(0.5, -0.5, len(numbers)), strict=True):
                shade = (hue + _HUE_RANGE * step) % 1, light + spread * step, strength
                rgb = bytes(round(255 * channel) for channel in colorsys.hls_to_rgb(*shade))
                colors[number] = f"#{rgb.hex()}" if len(numbers) > 1 else usual
                if symbol != UNKNOWN:
                    names[number] = f"{symbol} ({number})" if len(numbers) > 1 else symbol
        return colors, names


def elements_by_mass(
    masses: Mapping[int, float], labels: Mapping[int, str], weights: Array, in_daltons: bool
) -> dict[int, str]:
    """Each type's element, or `UNKNOWN`. `weights` are the atomic weights, from hydrogen on.

    A round mass may be in reduced units, so it needs a label that agrees, a file that is known to
    be `in_daltons`, or another type's exact mass. A label never outweighs a mass.
    """
    if not masses:
        return {number: label if label in RADII else UNKNOWN for number, label in labels.items()}
    exact, rounded = {}, {}
    for number, mass in masses.items():
        gaps, label = abs(weights - mass), labels.get(number, "")
        nearest = int(gaps.argmin())
        digits = 0 if mass.is_integer() else 1
        # Tight, for nitrogen is 14.007 and a united CH2 only 0.02 more.
        if gaps[nearest] < 0.006 + 5e-4 * mass and mass != round(mass, 1):
            exact[number] = SYMBOLS[nearest]
        elif mass == round(mass, 1):
            fitting = [SYMBOLS[place] for place in np.flatnonzero(gaps <= 0.505 / 10**digits)]
            # A label starts with its element, as CT and Na+ do.
            named = [each for each in fitting if label.upper().startswith(each.upper())]
            if named and len(set(masses.values()) - {1}):
                exact[number] = named[0]
            elif len(fitting) == 1 and not (label[:1].isalpha() and label[:1].upper() in RADII):
                rounded[number] = fitting[0]
            if digits and gaps[nearest] < 1e-6:  # as lead's 207.2 is
                exact[number] = SYMBOLS[nearest]
    is_plain = (exact or in_daltons) and exact.keys() | rounded.keys() == masses.keys()
    found = rounded | exact if is_plain else exact
    return {number: found.get(number, UNKNOWN) for number in masses}
