"""The few spheres that decide a cloud's framing: a sample, and those that stick out past it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from motes.checks import Array
from motes.data.cloud import Cloud
from motes.data.partitioned import add
from motes.data.values import chunks
from motes.plot.extent import Extent
from motes.plot.sizing import Sizing
from motes.scene import Camera


class Outline(NamedTuple):
    """Spheres to frame, and how many others stuck out but lay beyond the extent."""

    centers: Array
    radii: Array
    outliers: int = 0


@dataclass(frozen=True, eq=False)
class OutlineSearch:
    """Finds the spheres that stand higher than `heights` in any of `directions`."""

    extent: Extent
    sizing: Sizing
    sample: Outline
    directions: Array
    heights: Array

    @classmethod
    def of(cls, cloud: Cloud, sizing: Sizing, directions: Array) -> "OutlineSearch":
        extent = Extent.of(cloud)
        sample = Outline(cloud.centers[extent.sample], sizing.radii(cloud)[extent.sample])
        heights = _heights(directions, sample.centers, sample.radii).max(axis=1, keepdims=True)
        return cls(extent, sizing, sample, directions, heights)

    def outline(self, cloud: Cloud) -> Outline:
        return join([self.sample, cloud.fold("Framing", self._fringe, join)])

    def count_outside(self, cloud: Cloud, camera: Camera, aspect: float) -> Array:
        """How many outliers miss a frame of that `aspect`, and how many miss the part of it that
        a picture of any shape keeps. They may be millions, so they are counted where they are.
        """
        return np.asarray(cloud.fold("Framing", partial(self._outside, camera, aspect), add))

    def _fringe(self, cloud: Cloud) -> Outline:
        radii = self.sizing.radii(cloud)
        fringe, outliers = self._sticking_out(cloud.centers, radii)
        return Outline(cloud.centers[fringe], radii[fringe], len(outliers))

    def _outside(self, camera: Camera, aspect: float, cloud: Cloud) -> Array:
        outliers = cloud.centers[self._sticking_out(cloud.centers, self.sizing.radii(cloud))[1]]
        width, height = round(300 * aspect), 300
        x, y = np.abs(camera.project(outliers, width, height) - (width / 2, height / 2)).T
        halves = np.array([[width], [camera.min_aspect * height]]) / 2
        return np.asarray((~((x <= halves) & (y <= height / 2))).sum(axis=1))

    def _sticking_out(self, centers: Array, radii: Array) -> tuple[Array, Array]:
        """The places of those within the extent, and of the rest."""

        def among(part: slice) -> Array:
            higher = _heights(self.directions, centers[part], radii[part]) > self.heights
            return np.asarray(part.start + np.flatnonzero(higher.any(axis=0)))

        past = np.concatenate([among(part) for part in chunks(len(centers))])
        within = np.linalg.norm(centers[past] - self.extent.middle, axis=1) <= self.extent.radius
        return past[within], past[~within]


def join(outlines: Sequence[Outline]) -> Outline:
    centers, radii, outliers = zip(*outlines, strict=True)
    return Outline(np.concatenate(centers), np.concatenate(radii), sum(outliers))


def _heights(directions: Array, centers: Array, radii: Array) -> Array:
    along = directions @ centers.astype(np.float64).T
    return np.asarray(np.add(along, radii, out=along))
