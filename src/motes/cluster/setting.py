"""What a part of a cloud needs from the whole, in order to be drawn as it is in the whole."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from motes.checks import Array
from motes.cluster.digest import Digest
from motes.cluster.tables import join
from motes.plot.cloud import Cloud
from motes.plot.style import Style
from motes.readers import Dataset
from motes.renderers.bvh import Space
from motes.renderers.density.layout import SAMPLE, GridLayout
from motes.renderers.prepared import Domain
from motes.scene import Scene, Spheres
from motes.scene.geometry import BULK_SAMPLE, bulk


@dataclass(frozen=True, eq=False)
class Setting:
    """The whole's style, `bulk` and grid `layout`.

    The bulk fixes the tracer's float32 space. In a space of its own, a part would round differently
    and rays that graze a sphere would go the other way.
    """

    style: Style
    bulk: tuple[Array, float]
    layout: GridLayout
    witnesses: Dataset | None

    @classmethod
    def of(cls, style: Style, whole: Cloud, count: int) -> "Setting":
        """`count` points are drawn at a time."""
        centers, radii = whole.centers, style.spheres(whole).radii
        few, many = whole.sample(BULK_SAMPLE), whole.sample(SAMPLE)
        bounds = centers.min(axis=0), centers.max(axis=0)
        layout = GridLayout.choose(count, centers[many], radii[many], bounds)
        witnesses = whole.witnesses if isinstance(whole, Digest) else None
        return cls(style, bulk(centers[few], radii[few]), layout, witnesses)

    def paint(self, cloud: Cloud) -> tuple[Array, Array]:
        """The radii (N,) and colours (N, 3) of a part's points."""
        count = len(cloud)
        if count == 0:
            return np.empty(0), np.empty((0, 3))
        if self.witnesses and not self.style.coloring.scale:
            # Whether RGB is 8-bit or 16-bit is told from its largest value, which a part may lack.
            cloud = Cloud.finite(join([cloud.dataset, self.witnesses]), self.style.axes)
        spheres = self.style.spheres(cloud)
        return spheres.radii[:count], spheres.colors[:count]

    def spheres(self, centers: Array, radii: Array, colors: Array, rows: Array | None) -> Spheres:
        return Spheres(centers, radii, colors, self.style.material, rows=rows)

    @cached_property
    def domain(self) -> Domain:
        return Domain(Space(*self.bulk), self.layout)

    @property
    def nothing(self) -> Spheres:
        return self.spheres(np.empty((0, 3)), np.empty(0), np.empty((0, 3)), None)

    def bare(self, scene: Scene) -> Scene:
        """The scene without its spheres."""
        return replace(scene, spheres=self.nothing)
