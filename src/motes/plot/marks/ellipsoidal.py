"""Ellipsoids: particles, Gaussian splats or uncertainties, each of its own shape."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from motes.checks import Array
from motes.data.cloud import Cloud
from motes.errors import MotesError, notice
from motes.plot.extent import Extent
from motes.plot.marks.mark import MarkContext
from motes.plot.marks.oriented import Oriented, ellipsoids_at
from motes.plot.presets import Preset
from motes.plot.scales.sizing import Sizing
from motes.plot.style import StyledPoints
from motes.scene.rotations import quaternions_of, turned_axes
from motes.scene.shapes import ShapeArrays
from motes.scene.shapes.arrays import Balls

# A row with no shape is a ball, of this share of the usual ellipsoid's radius.
_POINT = 0.25


@dataclass(frozen=True, eq=False)
class Ellipsoidal(Oriented):
    """An ellipsoid for each row, which `sizing` scales as it would the row's sphere.

    A `radius` that the caller gave is that of the ball of the same volume.
    """

    has_true_sizes = True

    sizing: Sizing = Sizing(1.0)  # noqa: RUF009 (it is frozen)
    usual: float = 1.0  # the median ball's radius, in data space
    extent: Extent | None = None

    def fit(self, context: MarkContext) -> tuple[Self, Sizing]:
        cloud, sizing = context.cloud, context.style.sizing
        semiaxes = self.stated.semiaxes(cloud)
        if semiaxes is None or not (usable := _are_usable(semiaxes)).any():
            raise MotesError(
                "Ellipsoids need semiaxes, and no row has three lengths with at most one 0.\n"
                "Pass semiaxes: three columns, an (N, 3) array, or three numbers for all."
            )
        if not usable.all():
            notice("Some rows have missing or negative semiaxes, and are drawn as small balls.")
        sample = cloud.canonical_sample[usable[cloud.canonical_sample]]
        sample = sample if len(sample) else np.flatnonzero(usable)
        balls = _ball_radii(semiaxes[sample])
        if sizing.radius is None and self.stated.given_semiaxes is None:
            _, sizing = super().fit(context)
        elif not sizing.is_given:
            slopes = abs(cloud.transform.slopes(cloud.positions[sample]))
            stretch = _ball_radii(np.broadcast_to(slopes, (len(sample), 3)))
            sizing = replace(sizing, radius=float(np.median(balls * stretch)))
        return replace(
            self, sizing=sizing, usual=float(np.median(balls)), extent=context.extent
        ), sizing

    def shapes(self, points: StyledPoints) -> list[ShapeArrays]:
        cloud = points.cloud
        return [ellipsoids_at(points, cloud.centers, *self._in_world(cloud, points.radii))]

    @property
    def reaches_out(self) -> bool:
        return True

    def reach(self, cloud: Cloud, sizing: Sizing) -> list[Balls]:
        if not Preset.of(cloud).frames_ellipsoids:
            return []
        assert self.extent
        longest = self._in_world(cloud, sizing.radii(cloud))[0].max(axis=1)
        framed = np.linalg.norm(cloud.centers - self.extent.middle, axis=1) <= self.extent.radius
        return [Balls(cloud.centers[framed], longest[framed])]

    def _in_world(self, cloud: Cloud, radii: Array) -> tuple[Array, Array]:
        """The semiaxes and the orientations, for points whose spheres would have these radii."""
        sizing, own = self.sizing, self.stated.semiaxes(cloud)
        own = np.zeros((len(cloud), 3)) if own is None else own
        own = np.where(_are_usable(own)[:, None], own, _POINT * self.usual)
        semiaxes, turns = _stretched(own, self.stated.orientations(cloud), cloud)
        if sizing.is_given:
            plain = _ball_radii(semiaxes)
        elif sizing.radius is None:
            plain = cloud.kept(np.asarray(cloud.dataset.radii)).clip(sizing.least)
            semiaxes = semiaxes.clip(sizing.least)
        else:
            plain = sizing.radius
        return semiaxes * (radii / plain)[:, None], turns


def _are_usable(semiaxes: Array) -> Array:
    is_length = (semiaxes >= 0) & (semiaxes < np.inf)
    return np.asarray(is_length.all(axis=1) & (np.count_nonzero(semiaxes, axis=1) >= 2))


def _ball_radii(semiaxes: Array) -> Array:
    """Of a ball of each ellipsoid's volume, or of a disc of each flat one's area."""
    logarithms = np.log(np.where(semiaxes > 0, semiaxes, 1))
    return np.asarray(np.exp(logarithms.sum(axis=1) / np.count_nonzero(semiaxes, axis=1)))


def _stretched(semiaxes: Array, turns: Array, cloud: Cloud) -> tuple[Array, Array]:
    """From data space to world space, by the axes' slopes at each centre.

    The image of an ellipsoid has the singular values of its stretched axes as its semiaxes.
    """
    if cloud.transform.is_identity:
        return semiaxes, turns
    slopes = np.broadcast_to(cloud.transform.slopes(cloud.positions), semiaxes.shape)
    images = turned_axes(turns).T * semiaxes[:, None, :] * slopes[:, :, None]
    directions, lengths, _ = np.linalg.svd(images)
    lengths[(semiaxes == 0).any(axis=1), 2] = 0
    return lengths, quaternions_of(directions)
