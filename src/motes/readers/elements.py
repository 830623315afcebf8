"""The chemical elements: symbols, the colours that chemists expect, and radii for drawing."""

import colorsys
import re

# Angstroms, by atomic number. Non-metals have their van der Waals radius. Metals have their
# covalent radius, at which they about touch in a crystal and do not swallow their neighbours.
_TABLE = """
H 1.20 He 1.40
Li 1.28 Be 0.96 B 1.92 C 1.70 N 1.55 O 1.52 F 1.47 Ne 1.54
Na 1.66 Mg 1.41 Al 1.21 Si 2.10 P 1.80 S 1.80 Cl 1.75 Ar 1.88
K 2.03 Ca 1.76 Sc 1.70 Ti 1.60 V 1.53 Cr 1.39 Mn 1.39 Fe 1.32 Co 1.26 Ni 1.24 Cu 1.32 Zn 1.22
Ga 1.22 Ge 2.11 As 1.85 Se 1.90 Br 1.85 Kr 2.02
Rb 2.20 Sr 1.95 Y 1.90 Zr 1.75 Nb 1.64 Mo 1.54 Tc 1.47 Ru 1.46 Rh 1.42 Pd 1.39 Ag 1.45 Cd 1.44
In 1.42 Sn 1.39 Sb 1.39 Te 2.06 I 1.98 Xe 2.16
Cs 2.44 Ba 2.15 La 2.07 Ce 2.04 Pr 2.03 Nd 2.01 Pm 1.99 Sm 1.98 Eu 1.98 Gd 1.96 Tb 1.94 Dy 1.92
Ho 1.92 Er 1.89 Tm 1.90 Yb 1.87 Lu 1.87 Hf 1.75 Ta 1.70 W 1.62 Re 1.51 Os 1.44 Ir 1.41 Pt 1.36
Au 1.36 Hg 1.32 Tl 1.45 Pb 1.46 Bi 1.48 Po 1.40 At 2.02 Rn 2.20
Fr 2.60 Ra 2.21 Ac 2.15 Th 2.06 Pa 2.00 U 1.96 Np 1.90 Pu 1.87 Am 1.80 Cm 1.69
""".split()  # noqa: SIM905
SYMBOLS = _TABLE[::2]
RADII = dict(zip(SYMBOLS, map(float, _TABLE[1::2]), strict=True))
# From Cordero and others, Dalton Transactions (2008) 2832, as the metals' above are.
_NON_METALS = {
    "H": 0.31, "He": 0.28, "B": 0.84, "C": 0.76, "N": 0.71, "O": 0.66, "F": 0.57, "Ne": 0.58,
    "Si": 1.11, "P": 1.07, "S": 1.05, "Cl": 1.02, "Ar": 1.06, "Ge": 1.20, "As": 1.19, "Se": 1.20,
    "Br": 1.20, "Kr": 1.16, "Te": 1.38, "I": 1.39, "Xe": 1.40, "At": 1.50, "Rn": 1.50,
}  # fmt: skip
COVALENT_RADII = RADII | _NON_METALS
METALS = frozenset(RADII) - set(_NON_METALS)
UNKNOWN, VIRTUAL = "X", "virtual"
"""The labels of an atom of no known element, and of a force field's massless site."""
_UNKNOWN_RADIUS, _VIRTUAL_RADIUS = 1.5, 0.3
# Hydrogen is a cool grey in place of the usual white, which would vanish on a white page.
_COLORS = {
    "H": "#cdd5df", "C": "#8b9199", "N": "#3d6be0", "O": "#e23d35", "S": "#ecc52e",
    "P": "#f08a24", "F": "#9bd55a", "Cl": "#3dba4e", "Br": "#a03a2c", "I": "#8a3399",
    "B": "#eda5a0", "Si": "#dbb584", "Li": "#bd8cf0", "Na": "#9a62dc", "K": "#7a45bf",
    "Mg": "#86c936", "Ca": "#2f9e6e", "Al": "#b5a3a8", "Ti": "#6fb0e6", "Fe": "#cf6a35",
    "Ni": "#5cb873", "Cu": "#c47f45", "Zn": "#7f86b8", "Ag": "#b4b9c2", "Au": "#e6b531",
    "He": "#8fdde0", "Ne": "#7cc8e8", "Ar": "#5fb6d4", "Pt": "#a9a9c4", "Se": "#e89c1c",
    "Sr": "#72c47f",
}  # fmt: skip
_GOLDEN_RATIO = (1 + 5**0.5) / 2


def symbol_of(label: str) -> str:
    """Read "FE", "C12", "Na+", the "OW" and "HW1" of water models, and D for deuterium."""
    letters = re.split("[^A-Za-z]", label, maxsplit=1)[0].capitalize()
    symbol = {"Ow": "O", "Hw": "H", "D": "H"}.get(letters, letters)
    return symbol if symbol in RADII else ""


def radius_of(label: str) -> float:
    return _VIRTUAL_RADIUS if label == VIRTUAL else RADII.get(symbol_of(label), _UNKNOWN_RADIUS)


def color_of(symbol: str) -> str:
    if not symbol:
        return "#e873c0"
    # Steps of the golden ratio give neighbours in the periodic table far-apart hues.
    rgb = colorsys.hls_to_rgb(SYMBOLS.index(symbol) * _GOLDEN_RATIO % 1, 0.55, 0.45)
    return _COLORS.get(symbol, "#" + bytes(round(255 * channel) for channel in rgb).hex())
