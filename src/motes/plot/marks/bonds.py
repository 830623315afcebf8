"""Bonds: sticks between atoms, each half in its own atom's colour."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from motes import checks
from motes.data.chemistry.molecules import bonds_of, has_own_axes
from motes.data.cloud import Cloud
from motes.errors import notice
from motes.plot.marks.mark import Mark, MarkContext, take
from motes.plot.marks.tubes import tubes
from motes.plot.options import PlotOptions
from motes.plot.scales.sizing import Sizing
from motes.plot.style import StyledPoints
from motes.scene.shapes import ShapeArrays

# The radii of a ball and of a stick, as shares of a bond's length.
_BALL, _STICK = 0.3, 0.11
# The thickest stick, as a share of the smallest ball's radius.
_STICK_IN_BALL = 0.5


@dataclass(frozen=True, eq=False)
class Bonds(Mark):
    """Sticks of one `radius`, or none where there are no bonds.

    Unless they are `wanted`, they are drawn only if the source lists them.
    """

    wanted: bool = False
    radius: float | None = None

    @classmethod
    def asked(cls, options: PlotOptions) -> Self | None:
        given = getattr(options, "bonds", False)
        return None if given is False else cls(given is True)

    @property
    def arguments(self) -> dict[str, Any]:
        return {"bonds": True} if self.wanted else {}

    @property
    def needs_all_rows(self) -> str | None:
        return "bonds" if self.wanted else None

    def fit(self, context: MarkContext) -> tuple[Self, Sizing]:
        """Balls of an automatic size shrink, to show the sticks between them."""
        cloud, sizing = context.cloud, context.style.sizing
        dataset = cloud.dataset
        is_listed = dataset.bonds is not None and has_own_axes(dataset, cloud.axes)
        is_usual = is_listed and cloud.in_memory and context.main.draws_spheres
        length = _usual_length(cloud) if self.wanted or is_usual else None
        if length is None:
            return replace(self, radius=None), sizing
        if sizing.radius is None:
            usual = np.median(cloud.kept(np.asarray(dataset.radii))[cloud.canonical_sample])
            sizing = replace(sizing, ball=min(1.0, _BALL * length / float(usual)))
        elif not sizing.is_given:
            sizing = replace(sizing, radius=_BALL * length)
        smallest = float(checks.compact(sizing.unscaled_radii(cloud)).min())
        return replace(self, radius=min(_STICK * length, _STICK_IN_BALL * smallest)), sizing

    def shapes(self, points: StyledPoints) -> list[ShapeArrays]:
        """Across a periodic boundary, the halves point out of the box on opposite sides."""
        if self.radius is None:
            return []
        cloud = points.cloud
        rows, vectors = bonds_of(cloud.dataset, cloud.axes)
        whole, pairs = points.places(rows)
        owners, halves = pairs.T.ravel(), np.vstack([vectors[whole], -vectors[whole]]) / 2
        middles = cloud.transform.to_world(cloud.positions[owners] + halves)
        radii = self.radius * take(points.factors, owners)
        sticks = tubes(points, cloud.centers[owners], middles, radii, owners)
        return [sticks.anchored(np.vstack([rows[whole], rows[whole, ::-1]]))]


def _usual_length(cloud: Cloud) -> float | None:
    """The median bond's length in world units, or None if the points have no bonds between them."""
    rows, vectors = bonds_of(cloud.dataset, cloud.axes)
    places = cloud.places_of(rows)
    whole = (places >= 0).all(axis=1)
    starts = cloud.positions[places[whole, 0]]
    spans = cloud.transform.to_world(starts + vectors[whole]) - cloud.centers[places[whole, 0]]
    lengths = np.linalg.norm(spans, axis=1)
    if (lengths > 0).any():
        return float(np.median(lengths[lengths > 0]))
    if cloud.dataset.bonds is None and len(rows) == 0:
        notice("No atoms are near enough to each other to be bonded.")
    return None
