"""How deeply spheres overlap. A ray must test all those that hold the place where it ends."""

import numpy as np

from motes.checks import Array
from motes.errors import notice
from motes.scene.shapes.spheres import Spheres

# Past this many, those tests are the main cost of a picture.
_MOST_OVERLAPPING = 500
_PROBES = 256
_FEWEST_PAIRS = 8  # fewer could be chance


def heavy_overlap(centers: Array, radii: Array, count: int) -> str | None:
    """The start of a notice, if `count` spheres, of which these are a sample, are slow to trace."""
    if count <= _MOST_OVERLAPPING:
        return None
    random = np.random.default_rng(0)
    probes = random.integers(len(centers), size=_PROBES)
    others = random.integers(len(centers), size=np.clip(count // 1000, 1024, 16_384))
    pairs = zip(centers[probes].T.astype(float), centers[others].T.astype(float), strict=True)
    squares = sum(np.subtract.outer(*pair) ** 2 for pair in pairs)
    # No radius would part rows that are at the very same place.
    held = (squares > 0) & (squares < radii[probes, None].astype(float) ** 2)
    if held.sum() < _FEWEST_PAIRS or (depth := held.mean() * count) <= _MOST_OVERLAPPING:
        return None
    return (
        f"The spheres are so large that on average each holds about {float(f'{depth:.2g}'):,.0f} "
        "other points, which is slow to trace."
    )


def mention_overlapping(spheres: Spheres) -> None:
    """Say so before the wait."""
    if problem := heavy_overlap(spheres.centers, spheres.radii, len(spheres)):
        notice(f"{problem} Try smaller radii.")
