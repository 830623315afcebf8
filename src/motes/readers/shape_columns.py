"""Find the normals, semiaxes and orientations that a table states, by their columns' names.

They stay columns, and so follow the rows through every selection, partition and step.
"""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd

from motes.checks import Array

NORMAL = ("nx", "ny", "nz")
DIAMETERS = ("shapex", "shapey", "shapez")
QUATERNION = ("quatw", "quati", "quatj", "quatk")
"""These three are the names that a reader gives where its format has none."""
SPLAT_ROTATION = ("rot_0", "rot_1", "rot_2", "rot_3")


def _names(stem: str, components: str) -> tuple[str, ...]:
    return tuple(stem + component for component in components)


# Names are matched in lower case and by their letters and digits alone: c_q[1] is cq1.
_NORMALS = [
    NORMAL,
    *(_names(stem, order) for stem in ("normal", "normals") for order in ("xyz", "012")),
]
# Each with the share of its value that a semiaxis is. LAMMPS writes diameters, and OVITO halves.
_SEMIAXES = {
    DIAMETERS: 0.5,
    _names("cshape", "123"): 0.5,
    _names("cdiameter", "123"): 0.5,
    _names("asphericalshape", "xyz"): 1.0,
    _names("asphericalshape", "012"): 1.0,
}
# In the order w, x, y, z. OVITO, and the compute that it calls orient, put w last.
_ORIENTATIONS = [
    QUATERNION,
    *(_names(stem, "1234") for stem in ("cq", "cquat", "quat")),
    *(_names(stem, "0123") for stem in ("cq", "quaternion", "quaternions")),
    _names("corient", "4123"),
    _names("orientation", "wxyz"),
    _names("orientation", "3012"),
]
# LIGGGHTS's superquadrics have this column, and semiaxes under LAMMPS's names for diameters.
_BLOCKINESS = "blockiness1"
_ROUNDNESS = ("superquadricroundness0", "superquadricroundnessphi")


class ShapeColumns(NamedTuple):
    """The columns that state each point's shape. Those that a table lacks are empty.

    `semiaxes` are `scale` times their columns, and an `orientation` is in the order w, x, y, z.
    """

    normal: tuple[str, ...] = ()
    semiaxes: tuple[str, ...] = ()
    scale: float = 1.0
    orientation: tuple[str, ...] = ()
    are_superquadrics: bool = False

    @classmethod
    def of(cls, table: pd.DataFrame) -> "ShapeColumns":
        numeric = (str(name) for name, dtype in table.dtypes.items() if dtype.kind in "iuf")
        spelt = {re.sub(r"[\W_]", "", name).lower(): name for name in numeric}
        lengths = _first(_SEMIAXES, spelt)
        normal, semiaxes, orientation = (
            tuple(spelt[name] for name in names)
            for names in (_first(_NORMALS, spelt), lengths, _first(_ORIENTATIONS, spelt))
        )
        scale = _SEMIAXES[lengths] if lengths and _BLOCKINESS not in spelt else 1.0
        is_blocky = any(name in spelt for name in (_BLOCKINESS, *_ROUNDNESS))
        return cls(normal, semiaxes, scale, orientation, is_blocky)

    @staticmethod
    def needed(table: pd.DataFrame) -> list[str]:
        """Every column that the shapes depend on."""
        found = ShapeColumns.of(table)
        return [*found.normal, *found.semiaxes, *found.orientation, _BLOCKINESS]


def vectors(table: pd.DataFrame, names: tuple[str, ...]) -> Array | None:
    """(N, K) from these columns, or None if there are none or the table lacks one."""
    if not names or not all(name in table and table[name].dtype.kind in "iuf" for name in names):
        return None
    return np.column_stack([table[name].to_numpy(np.float64, na_value=np.nan) for name in names])


def normalized(rows: Array) -> Array:
    """Rows of length 1. One that is zero or not finite becomes NaN."""
    with np.errstate(all="ignore"):
        rows = rows / abs(rows).max(axis=1, keepdims=True)  # so that no square overflows
        return np.asarray(rows / np.sqrt(np.einsum("ij,ij->i", rows, rows))[:, None])


def _first(choices: Iterable[tuple[str, ...]], spelt: Mapping[str, str]) -> tuple[str, ...]:
    return next((names for names in choices if all(name in spelt for name in names)), ())
