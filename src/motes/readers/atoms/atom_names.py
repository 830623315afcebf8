"""Tell an atom's element from its name and its residue's, where a file states none."""

import re

import numpy as np
import pandas as pd

from motes.checks import Array
from motes.readers.elements import RADII, UNKNOWN, VIRTUAL

_CHARMM_IONS = {
    "SOD": "Na", "CLA": "Cl", "POT": "K", "CAL": "Ca", "LIT": "Li", "RUB": "Rb", "CES": "Cs",
    "BAR": "Ba",
}  # fmt: skip
# Amino acids and their protonation states, with AMBER's N and C for the ends of a chain.
_AMINO_ACID = re.compile(
    r"[NC]?(ALA|ARG|AS[NPH]|CY[SXM]|GL[NUYH]|HI[SDEP]|HS[DEP]|ILE|LEU|LY[SN]|MET|PHE|PRO|SER|THR"
    r"|TRP|TYR|VAL)H?"
)
_VIRTUAL_SITE = re.compile(r"M|MW|OM|EPW?|LP|MN|MC[A-Z]?|MCH|MNZ|DUM")
# The letter after C, H, N, O, P or S is mostly a place in the molecule: CA, HG, NE, OS, PB, SG.
_ORGANIC, _SELDOM_PLACES = "CHNOPS", ("Cl", "Cu", "Ni", "Pt", "Se", "Si")
_MARTINI_BEADS = ("BB", "BB1", "GL1", "NC3")


def elements_of(names: pd.Series, residues: pd.Series) -> Array | None:
    """A symbol for each atom, or None if they are the beads of a coarse-grained model."""
    name_codes, name_labels = pd.factorize(names, use_na_sentinel=False)
    residue_codes, residue_labels = pd.factorize(residues, use_na_sentinel=False)
    codes, kinds = pd.factorize(name_codes * len(residue_labels) + residue_codes)
    places = zip(*np.divmod(kinds, max(len(residue_labels), 1)), strict=True)
    pairs = [(str(name_labels[name]), str(residue_labels[residue])) for name, residue in places]
    if any(name in _MARTINI_BEADS or name == residue == "W" for name, residue in pairs):
        return None
    symbols = np.array([_element(*pair) for pair in pairs], object)[codes]
    return None if 10 * np.count_nonzero(symbols == UNKNOWN) > len(symbols) else symbols


def _element(name: str, residue: str) -> str:
    letters, group = _letters(name), _letters(residue).upper()
    whole = _CHARMM_IONS.get(letters.upper(), letters.capitalize())
    if whole in RADII and (group == "ION" or _CHARMM_IONS.get(group, group.capitalize()) == whole):
        return whole
    in_protein = _AMINO_ACID.fullmatch(group) is not None
    if _VIRTUAL_SITE.fullmatch(letters) and (in_protein or letters != "MN"):
        return VIRTUAL
    first, two = letters[:1].upper(), letters[:2].capitalize()
    if two in RADII and not in_protein:
        is_spelt_so = letters == two
        if is_spelt_so or first not in _ORGANIC or two in _SELDOM_PLACES:
            return two
    return "H" if first == "D" else first if first in RADII else UNKNOWN


def _letters(name: str) -> str:
    """The first run of letters, as in "1HG2", "C5'" and "Na+"."""
    match = re.search("[A-Za-z]+", name)
    return match[0] if match else ""
