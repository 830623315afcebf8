"""Coordination polyhedra: the translucent hull of the atoms that are bonded to each centre."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from motes import limits
from motes.checks import Array
from motes.data.absences import notice_absence
from motes.data.chemistry.copies import runs
from motes.data.chemistry.hulls import convex_hulls
from motes.data.chemistry.neighbors import Neighbors
from motes.data.chemistry.species import BondLengths, check_labels, is_among
from motes.data.cloud import Cloud
from motes.errors import MotesError
from motes.plot.marks.bonds import bond_lengths
from motes.plot.marks.mark import Mark, MarkContext, take
from motes.plot.options import Options
from motes.plot.scales.sizing import Sizing
from motes.plot.style import StyledPoints
from motes.scene import Cones, Triangles
from motes.scene.shapes import ShapeArrays
from motes.scene.shapes.arrays import Balls

_OPACITY = 0.6
# An edge's radius as a share of a bond's length, and its brightness beside its faces.
_EDGE, _EDGE_SHADE = 0.014, 0.6
# The radius of an atom of an automatic size, as a share of a bond's length.
_BALL = 0.19


@dataclass(frozen=True, eq=False)
class Polyhedra(Mark):
    """A polyhedron round each atom with a label among `centers`, with edges of one `radius`.

    Its corners lie along the atom's bonds, so it is whole at a wall, and where they are not shown.
    """

    centers: tuple[str, ...]
    lengths: BondLengths = ()
    radius: float = 1.0

    @classmethod
    def asked(cls, options: Options) -> Self | None:
        return cls(options.polyhedra, bond_lengths(options)) if options.polyhedra else None

    @property
    def needs_all_rows(self) -> str:
        return "polyhedra"

    @property
    def reaches_out(self) -> bool:
        return True

    def fit(self, context: MarkContext) -> tuple[Self, Sizing]:
        """Balls of an automatic size shrink, to leave the faces in sight."""
        cloud, sizing = context.cloud, context.style.sizing
        check_labels("polyhedra", self.centers, cloud.dataset)
        ligands = self._ligands(cloud)
        for label in self.centers:
            if not ligands.counts[is_among(cloud.dataset, [label])].any():
                notice_absence(
                    f"No {label} has the three bonds that a polyhedron needs. "
                    "bonds takes a length for each pair."
                )
        _, corners, owners = self._corners(cloud, ligands)
        if len(corners) == 0:
            return self, sizing
        length = float(np.median(np.linalg.norm(corners - cloud.centers[owners], axis=1)))
        sizing = sizing.with_balls(cloud, _BALL * length, sizing.ball)
        return replace(self, radius=_EDGE * length), sizing

    def shapes(self, points: StyledPoints) -> list[ShapeArrays]:
        """A hull is found once for each row, and its copies share it."""
        cloud, ligands = points.cloud, self._ligands(points.cloud)
        bonds, corners, owners = self._corners(cloud, ligands)
        if len(corners) == 0:
            return []
        hulls = convex_hulls(ligands.vectors, ligands.counts)
        faces, edges = (_at_each(each, bonds, len(ligands.first)) for each in hulls)
        of_faces, of_edges = owners[faces[:, 0]], owners[edges[:, 0]]
        colors, opacity = take(points.colors, of_faces), _OPACITY * take(points.opacity, of_faces)
        by_face = np.broadcast_to(colors[:, None], (len(faces), 1, 3))
        skin = Triangles(corners, faces, by_face, "matte", opacity=opacity)
        radii = self.radius * take(points.emphasis, of_edges)
        look = radii, radii, _EDGE_SHADE * take(points.colors, of_edges), "matte"
        starts, ends = corners[edges.T]
        ribs = Cones(starts, ends, *look, opacity=take(points.opacity, of_edges))
        anchors = cloud.anchors
        return [skin.with_rows(-1).anchored(anchors[of_faces]), ribs.anchored(anchors[of_edges])]

    def reach(self, cloud: Cloud, sizing: Sizing) -> list[Balls]:
        corners = self._corners(cloud, self._ligands(cloud))[1]
        return [Balls(corners, np.full(len(corners), self.radius))]

    def _ligands(self, cloud: Cloud) -> Neighbors:
        ligands = Neighbors.round(self.centers, cloud.dataset, cloud.axes, self.lengths)
        if (most := ligands.counts.max(initial=0)) > limits.MAX_LIGANDS:
            raise MotesError(
                f"A polyhedron would have {most:,} corners, and the limit is "
                f"{limits.MAX_LIGANDS}. Give shorter lengths in bonds."
            )
        return ligands.only(ligands.counts[ligands.first] >= 3)

    def _corners(self, cloud: Cloud, ligands: Neighbors) -> tuple[Array, Array, Array]:
        """For every corner: its bond among the `ligands`, its position, and its centre's place."""
        owners, bonds = ligands.from_rows(cloud.kept(np.arange(len(ligands.counts))))
        corners = cloud.transform.to_world(cloud.positions[owners] + ligands.vectors[bonds])
        return bonds, corners, owners


def _at_each(parts: Array, bonds: Array, count: int) -> Array:
    """Triangles or edges among `count` bonds, as places among corners that each end one of those.

    `parts` are in the order of their first bonds, and a polyhedron's corners follow each other.
    """
    counts = np.bincount(parts[:, 0], minlength=count)
    corners, within = runs(counts[bonds])
    own = parts[(np.cumsum(counts) - counts)[bonds[corners]] + within]
    return np.asarray(own - own[:, :1] + corners[:, None])
