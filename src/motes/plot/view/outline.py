"""The few spheres that decide a cloud's framing: a sample, and those that stick out past it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple, TypeVar

import numpy as np

from motes import checks
from motes.checks import Array
from motes.data.cloud import Cloud
from motes.data.sampling import SKEW
from motes.data.sources.stand_in import add
from motes.data.values import chunks
from motes.executor import Merge
from motes.plot.extent import Extent
from motes.plot.marks.mark import Mark
from motes.plot.scales.sizing import Sizing
from motes.scene import Camera, Shapes
from motes.scene.shapes.arrays import Balls

R = TypeVar("R")

_FEW = 4096


class Outline(NamedTuple):
    """Spheres to frame, and how many others stuck out but lay beyond the extent."""

    centers: Array
    radii: Array
    outliers: int = 0


@dataclass(frozen=True)
class CloudBody:
    """What a layer asks the frame to hold: its points, and the `marks` that reach past them."""

    cloud: Cloud
    sizing: Sizing
    marks: tuple[Mark, ...]

    def search(self, directions: Array) -> "OutlineSearch":
        cloud, extent = self.cloud, Extent.of(self.cloud)
        sample = Outline(cloud.centers[extent.sample], self.sizing.radii(cloud)[extent.sample])
        heights = _heights(directions, sample.centers, sample.radii).max(axis=1, keepdims=True)
        return OutlineSearch(extent, self.sizing, self.marks, directions, heights)

    def outline(self, directions: Array) -> Outline:
        cloud, search = self.cloud, self.search(directions)
        places = search.extent.sample
        sample = Outline(cloud.centers[places], self.sizing.radii(cloud)[places])
        centers, radii, outliers = search.fold(cloud, search.fringe, join)
        order = np.lexsort([radii, centers @ SKEW])  # whatever the order of the rows
        return join([sample, Outline(centers[order], radii[order], outliers)])


@dataclass(frozen=True)
class ShapesBody:
    """The shapes of a scene that a caller wrote out, all of which the frame holds."""

    shapes: Shapes

    def outline(self, directions: Array) -> Outline:
        return join([Outline(*balls) for balls in self.shapes.hull()])


@dataclass(frozen=True)
class LimitsBody:
    """The limits that a cloud's axes run to."""

    cloud: Cloud

    def outline(self, directions: Array) -> Outline:
        middle, scales = Extent.of(self.cloud).middle, self.cloud.transform.scales
        ends = [
            np.where(along, end, middle)
            for along, scale in zip(np.eye(3), scales, strict=True)
            for end in scale.to_world(scale.holds)
        ]
        return Outline(np.reshape(ends, (-1, 3)), np.zeros(len(ends)))


Body = CloudBody | ShapesBody | LimitsBody


@dataclass(frozen=True, eq=False)
class OutlineSearch:
    """Finds the spheres that stand higher than `heights` in any of `directions`."""

    extent: Extent
    sizing: Sizing
    marks: tuple[Mark, ...]
    directions: Array
    heights: Array

    def count_outside(self, cloud: Cloud, cameras: Sequence[Camera]) -> Array:
        """How many outliers miss the part of each camera's view that a picture of any shape keeps.

        They may be millions, so they are counted where they are.
        """
        return np.asarray(self.fold(cloud, partial(self._outside, cameras), add))

    def fold(self, cloud: Cloud, work: Callable[[Cloud], R], merge: Merge[R]) -> R:
        """Where all the spheres have one radius, those that lie deep inside can be passed over."""
        radii = checks.compact(self.sizing.radii(cloud))
        radius = float(radii[0]) if len(radii) == 1 and not self.marks else np.inf
        lowest = self.heights[:, 0] - radius
        return cloud.fold_beyond(self.directions, lowest, "Framing", work, merge)

    def fringe(self, cloud: Cloud) -> Outline:
        radii = self.sizing.radii(cloud)
        fringe, outliers = self._sticking_out(cloud.centers, radii)
        reach = (
            self._outer(each) for mark in self.marks for each in mark.reach(cloud, self.sizing)
        )
        points = Outline(cloud.centers[fringe], radii[fringe], len(outliers))
        return join([points, *reach])

    def _outer(self, balls: Balls) -> Outline:
        """Of very many, those that stick out. None is left out for being far."""
        if len(balls.centers) <= _FEW:
            return Outline(*balls)
        places = np.concatenate(self._sticking_out(*balls))
        return Outline(balls.centers[places], balls.radii[places])

    def _outside(self, cameras: Sequence[Camera], cloud: Cloud) -> Array:
        outliers = cloud.centers[self._sticking_out(cloud.centers, self.sizing.radii(cloud))[1]]

        def count(camera: Camera) -> int:
            spots = replace(camera, min_aspect=0).project(outliers, 2, 2) - 1
            return int(np.count_nonzero(~(np.abs(spots) <= (camera.min_aspect, 1)).all(axis=1)))

        return np.array(list(map(count, cameras)))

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
    return Outline(np.concatenate(centers, dtype=np.float64), np.concatenate(radii), sum(outliers))


def _heights(directions: Array, centers: Array, radii: Array) -> Array:
    along = directions @ centers.astype(np.float64).T
    return np.asarray(np.add(along, radii, out=along))
