"""Discs: a scan's points as a closed surface."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from motes import checks
from motes.checks import Array
from motes.data.absences import notice_absence
from motes.data.cloud import Cloud
from motes.errors import MotesError
from motes.plot.extent import Extent
from motes.plot.marks.mark import MarkContext
from motes.plot.marks.oriented import UNTURNED, Oriented, ellipsoids_at
from motes.plot.marks.surfel_fit import Surfels, spacing_among
from motes.plot.scales.sizing import Sizing
from motes.plot.style import StyledPoints
from motes.scene.geometry import even_sample
from motes.scene.rotations import facing
from motes.scene.shapes import ShapeArrays

# As shares of the distance to the eighth neighbour: the radius of a point that stays round, and
# that of a disc which closes a surface wherever its neighbours lie.
_ROUND, _CLOSING = 0.4, 1.05
# No disc is wider than both this share of the picture's height and this many usual discs.
_WIDEST, _MOST_USUAL = 1 / 40, 3.0
# Cosines of the angle between a source's normal and the surface's.
_NOISY, _NEAR = np.cos(np.radians([3, 30]))
_SAMPLE = 4096


@dataclass(frozen=True, eq=False)
class Discs(Oriented):
    """A disc across each point's normal, or a ball where it has none and lies on no surface.

    Where a sphere would have the automatic radius `usual`, a disc follows the spacing round it. In
    partitions that is the spacing of a `sample` of the whole, so that it is the same however the
    rows are split. Otherwise `usual` is None, and a disc has the sphere's radius.
    """

    usual: float | None = None
    extent: Extent | None = None
    sample: Array | None = None
    sampled: float = 1.0  # the share of the points

    def fit(self, context: MarkContext) -> tuple[Self, Sizing]:
        cloud = context.cloud
        _, sizing = super().fit(context)
        fitted = replace(
            self, usual=sizing.radius if sizing.is_free else None, extent=context.extent
        )
        has_normals = self.stated.normals(cloud) is not None
        if not cloud.in_memory:
            if not has_normals:
                raise MotesError(
                    "A cloud in partitions needs normals for its discs, for a point's neighbours "
                    "may be in another part.\nName them with normals, or pass a part that fits in "
                    "memory."
                )
            sample = cloud.centers[cloud.canonical_sample]
            return replace(fitted, sample=sample, sampled=len(sample) / cloud.count), sizing
        if not (has_normals or context.style.splits or fitted._surfels(cloud).radii.any()):
            notice_absence(
                "The points lie on no surface, so they stay round. Give their normals for discs."
            )
        return fitted, sizing

    def shapes(self, points: StyledPoints) -> list[ShapeArrays]:
        cloud, radii = points.cloud, points.radii
        centers, normals = cloud.centers, self._normals(cloud)
        is_flat = np.zeros(1, bool) if normals is None else np.isfinite(normals[:, 0])
        if self.usual is not None or normals is None:
            surfels = self._surfels(cloud)
            normals = surfels.normals if normals is None else self._flush(normals, surfels)
            is_flat = is_flat | (surfels.radii > 0)
            if self.usual is not None:
                radii = self._radii(surfels, self.usual) * (checks.compact(radii) / self.usual)
                centers = centers + surfels.normals * surfels.shifts.astype(centers.dtype)[:, None]
        semiaxes, turns = np.stack([radii, radii, radii * ~is_flat], axis=1), facing(normals)
        turns[np.flatnonzero(~is_flat)] = UNTURNED
        return [ellipsoids_at(points, centers, semiaxes, turns)]

    def _flush(self, normals: Array, surfels: Surfels) -> Array:
        """The stated normals, with the fitted ones where there are none.

        A source's may be so noisy that its discs would stand out like scales. Then those that are
        near the surface's own give way to them.
        """
        cosines = abs(np.einsum("ij,ij->i", normals, surfels.normals))
        gives_way, on_surface = np.isnan(cosines), surfels.radii > 0
        if not self.shaping.given().keys() & {"normals", "orientation"}:
            is_near = on_surface & (cosines > _NEAR)
            if is_near.any() and np.median(even_sample(cosines[is_near], _SAMPLE)) < _NOISY:
                gives_way |= is_near
        return np.where(gives_way[:, None], surfels.normals, normals)

    def _radii(self, surfels: Surfels, usual: float) -> Array:
        assert self.extent
        some = even_sample(surfels.radii, _SAMPLE)
        typical = np.median(some[some > 0]) if some.any() and self.sample is None else usual
        widest = max(_WIDEST * self.extent.span, _MOST_USUAL * typical)
        balls = (_ROUND * surfels.spacing).clip(1e-3 * usual, usual)
        return np.where(surfels.radii > 0, surfels.radii.clip(max=widest), balls)

    def _normals(self, cloud: Cloud) -> Array | None:
        """A step or a partition may have none where the whole has some."""
        normals = self.stated.normals(cloud)
        is_needed = normals is None and self.sample is not None
        return np.full((len(cloud), 3), np.nan) if is_needed else normals

    def _surfels(self, cloud: Cloud) -> Surfels:
        assert self.extent
        space = self.extent.middle, self.extent.span
        if self.sample is not None and (normals := self._normals(cloud)) is not None:
            spacing = spacing_among(cloud.centers, self.sample, *space) * self.sampled**0.5
            radii = np.where(np.isfinite(normals[:, 0]), _CLOSING * spacing, 0)
            return Surfels(np.nan_to_num(normals), np.zeros(len(cloud)), radii, spacing)
        # Panels, and each change of colour in the viewer, ask for them again.
        return cloud.memo.once(Surfels, lambda: Surfels.fit(cloud.centers, *space))
