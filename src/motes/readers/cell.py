"""The box of a simulation, or the unit cell of a crystal."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from motes import checks, limits
from motes.checks import Array
from motes.errors import MotesError


@dataclass(frozen=True, eq=False)
class Cell:
    """A periodic box, whose edges are the rows of `vectors` (3, 3) and start at `origin` (3,).

    The edges span a volume. Space repeats along those that are `periodic`.
    """

    vectors: Array
    origin: Array = (0.0, 0.0, 0.0)  # type: ignore[assignment]
    periodic: tuple[bool, bool, bool] = (True, True, True)

    def __post_init__(self) -> None:
        vectors = np.array(checks.floats("cell", self.vectors), np.float64)
        if vectors.shape != (3, 3) or not _spans_volume(vectors):
            raise MotesError("A cell must be a 3 x 3 array of finite rows that span a volume.")
        object.__setattr__(self, "vectors", vectors)
        object.__setattr__(self, "origin", np.array(checks.vector("A cell's origin", self.origin)))
        object.__setattr__(self, "periodic", tuple(map(bool, self.periodic)))

    @classmethod
    def stored(
        cls, vectors: ArrayLike, origin: Any = (0, 0, 0), periodic: Sequence[bool] = (True,) * 3
    ) -> Self | None:
        """The cell that a file holds, or None if its numbers make none.

        A slab or a wire may have edges of no length. They become short, and not periodic.
        """
        edges = np.array(vectors, np.float64)
        if not checks.within(edges, -limits.MAX_MAGNITUDE, limits.MAX_MAGNITUDE):
            return None
        flat = ~edges.any(axis=1)
        if flat.all():
            return None
        if flat.any():
            normals = np.linalg.svd(edges)[2][-flat.sum() :]
            edges[flat] = normals * np.abs(edges).max() * 1e-6
        a, b, c = np.asarray(periodic, bool) & ~flat
        return cls(edges, origin, (a, b, c)) if _spans_volume(edges) else None

    def fractional(self, positions: Array) -> Array:
        """(N, 3) positions in shares of the edges, which are 0 to 1 inside the cell."""
        shares: Array = (positions - self.origin) @ np.linalg.inv(self.vectors)
        return shares

    def edges(self) -> Array:
        """The twelve edges of the box, as (12, 2, 3) starts and ends."""
        corners = np.array(list(product((0, 1), repeat=3)))
        pairs = [(i, i | bit) for i in range(8) for bit in (1, 2, 4) if not i & bit]
        ends: Array = self.origin + corners[pairs] @ self.vectors
        return ends


def _spans_volume(vectors: Array) -> bool:
    if not checks.within(vectors, -limits.MAX_MAGNITUDE, limits.MAX_MAGNITUDE):
        return False
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    return bool(lengths.all() and abs(np.linalg.det(vectors / lengths)) > 1e-9)
