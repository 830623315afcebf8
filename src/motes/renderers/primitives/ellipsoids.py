"""Ellipsoids: the solid ones, and the discs, which are much faster to trace."""

from abc import abstractmethod
from typing import Any, NamedTuple

import numpy as np

from motes import checks
from motes.checks import Array
from motes.kernels.shapes import disc, kinds
from motes.kernels.shapes.ellipsoid import ELLIPSOID_FIELDS
from motes.renderers.binning import add_spheres
from motes.renderers.bvh import Space
from motes.renderers.grid_layout import GridLayout
from motes.renderers.primitives.primitive import Attributes, LightProbes, Pieces, Primitive
from motes.scene import Ellipsoids, model
from motes.scene.rotations import turned_axes

_THINNEST = 1e-9  # a semiaxis as a share of the longest, so that float32 can square their products
_THOMSEN = 1.6075  # the exponent of Thomsen's formula for an ellipsoid's area


class _Frames(NamedTuple):
    """Ellipsoids in BVH space, with a column for each."""

    centers: Array
    radii: Array  # the longest semiaxes
    axes: Array  # (3 axes, 3 coordinates, N)
    shares: Array  # the semiaxes over the longest

    @property
    def box(self) -> Array:
        """Half the sides of each one's box."""
        return np.asarray(
            self.radii * np.sqrt(np.square(self.axes * self.shares[:, None]).sum(axis=0))
        )


class _PointLike(Primitive):
    """In the density grid, each is a sphere that casts as much shadow."""

    KIND = Ellipsoids

    @abstractmethod
    def girths(self) -> Array: ...

    def deposit(self, sums: Array, layout: GridLayout) -> None:
        radii = self.girths() * self.shapes.longest * self.probe_sides(layout)
        add_spheres(sums, layout, self.shapes.centers, radii, self.shapes.opacity)

    def probe_sides(self, layout: GridLayout) -> Array:
        wide = self.girths() * self.shapes.longest > model.WIDEST_SHELL * layout.cell
        return np.asarray(~(wide & (self.shapes.opacity < 1)), np.int32)

    def probes(self, layout: GridLayout, sides: Array) -> LightProbes:
        own = layout.cross_section(self.girths() * self.shapes.longest) * self.shapes.opacity
        return LightProbes(self.shapes.centers[sides > 0], own[sides > 0])

    def _frames(self, part: slice, space: Space) -> _Frames:
        shapes = self.shapes
        shares = np.array(shapes.semiaxes[part].T, np.float64, order="C") / shapes.longest[part]
        centers, radii = (
            space.coordinates(shapes.centers[part]),
            space.lengths(shapes.longest[part]),
        )
        return _Frames(centers, radii, turned_axes(shapes.orientations[part]), shares)


class EllipsoidPrimitive(_PointLike):
    CODE, PROGRAM = kinds.ELLIPSOID, "ellipsoid"

    @classmethod
    def chosen(cls, whole: Ellipsoids) -> Array | None:
        return _places(~whole.is_disc)

    def pieces(self, space: Space, threads: int | None) -> Pieces:
        def make(part: slice) -> list[Any]:
            each = self._frames(part, space)
            shares = np.maximum(each.shares, _THINNEST)
            return [*each.centers, each.radii, *each.box, *each.axes.reshape(9, -1), *shares]

        return self._whole_pieces(ELLIPSOID_FIELDS, make, threads)

    def attributes(self, space: Space) -> Attributes:
        each = self._frames(slice(None), space)
        return {
            "a_radius": each.radii,
            "a_center": each.centers.T,
            "a_first_axis": each.axes[0].T,
            "a_second_axis": each.axes[1].T,
            "a_shares": np.maximum(each.shares, _THINNEST).T,
        }

    def girths(self) -> Array:
        """Averaged over all directions, a convex body's shadow is a quarter of its area."""
        semiaxes, longest = (
            checks.compact(self.shapes.semiaxes),
            checks.compact(self.shapes.longest),
        )
        a, b, c = (semiaxes.T / longest.astype(np.float64)) ** _THOMSEN
        return np.broadcast_to(((a * b + b * c + c * a) / 3) ** (0.5 / _THOMSEN), len(self.shapes))


class DiscPrimitive(_PointLike):
    CODE, PROGRAM = kinds.DISC, "disc"

    @classmethod
    def chosen(cls, whole: Ellipsoids) -> Array | None:
        return _places(whole.is_disc)

    def pieces(self, space: Space, threads: int | None) -> Pieces:
        round_ = self._all_round()

        def make(part: slice) -> list[Any]:
            each = self._frames(part, space)
            centers, plane = _snapped(each)
            # Snapping tilts a disc, and so moves its rim by up to this share of its radius.
            box = each.box + each.radii * disc.PLANE_STEP
            return [*centers, each.radii, *box, *plane, *([] if round_ else _squeezes(each))]

        return self._whole_pieces(disc.SQUEEZE if round_ else disc.DISC_FIELDS, make, threads)

    def attributes(self, space: Space) -> Attributes:
        each = self._frames(slice(None), space)
        centers, plane = _snapped(each)
        return {
            "a_radius": each.radii,
            "a_center": centers.T,
            "a_plane": plane.T,
            "a_squeeze": None if self._all_round() else _squeezes(each).T,
        }

    def girths(self) -> Array:
        """Discs mostly tile a surface, so each counts with its whole area."""
        short, long = checks.compact(self.shapes.radii), checks.compact(self.shapes.longest)
        return np.broadcast_to(np.sqrt(short / long.astype(np.float64)), len(self.shapes))

    def _all_round(self) -> bool:
        return np.array_equal(
            checks.compact(self.shapes.radii), checks.compact(self.shapes.longest)
        )


def _places(chosen: Array) -> Array | None:
    return None if chosen.all() else np.flatnonzero(chosen)


def _axis(discs: _Frames, which: Array) -> Array:
    x, y, z = discs.axes
    return np.asarray(np.where(which == 0, x, np.where(which == 1, y, z)))


def _snapped(discs: _Frames) -> tuple[Array, Array]:
    """The centres, moved into planes (4, N) whose numbers are whole steps.

    Discs that lie in one plane but for rounding then have exactly the same one.
    """
    normals = _axis(discs, discs.shares.argmin(axis=0))
    fine = np.ldexp(0.5, np.frexp(discs.radii * disc.PLANE_STEP_IN_RADII)[1])
    step = np.minimum(fine, disc.PLANE_STEP)
    plane = np.round(np.array([*normals, (normals * discs.centers).sum(axis=0)]) / step) * step
    return discs.centers + plane[:3] * (plane[3] - (plane[:3] * discs.centers).sum(axis=0)), plane


def _squeezes(discs: _Frames) -> Array:
    """With s along the short axis, a disc holds the offsets p with |p|^2 + (p . s)^2 <= r^2."""
    short = np.argsort(discs.shares, axis=0)[1]
    share = np.maximum(np.take_along_axis(discs.shares, short[None], axis=0), _THINNEST)
    return np.asarray(_axis(discs, short) * np.sqrt(1 / share**2 - 1))
