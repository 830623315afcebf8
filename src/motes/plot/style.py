"""How rows become spheres. It is fitted once, so that every step or partition is drawn alike."""

from dataclasses import dataclass, replace

import numpy as np

from motes import checks
from motes.checks import Array, Vector
from motes.data.cloud import Cloud
from motes.plot.arguments import is_word
from motes.plot.categories import Categories
from motes.plot.coloring import Coloring, fit_coloring
from motes.plot.extent import Extent
from motes.plot.highlight import Highlight
from motes.plot.options import Options
from motes.plot.sizing import Sizing, fit_radius
from motes.scene import Material, Spheres
from motes.scene.frozen import freeze
from motes.scene.materials import as_material


@dataclass(frozen=True, eq=False)
class Style:
    """It holds no rows, and so can be sent to a worker.

    Radii are multiplied by `magnification`. Points whose category is `hidden` are left out, where
    None stands for those that have none.
    """

    options: Options
    up: Vector
    material: Material
    coloring: Coloring
    sizing: Sizing
    highlight: Highlight | None = None
    magnification: float = 1.0
    hidden: frozenset[str | None] = frozenset()

    @classmethod
    def fit(cls, cloud: Cloud, options: Options, up: Vector) -> "Style":
        """`options` have been checked."""
        finish = options.finish
        if is_word(finish, "auto"):
            finish = "glossy" if cloud.dataset.kind == "atoms" else "matte"
        coloring, sizing = fit_coloring(cloud, up, options), Sizing.fit(cloud, options)
        style = cls(options, up, as_material("finish", finish), coloring, sizing)
        return style.highlighting(cloud)

    def sized_for(self, step: Cloud, whole: Cloud) -> "Style":
        """With sizes that suit the points of one `step`, in a picture that holds the `whole`."""
        radius = fit_radius(step, Extent.of(whole), self.options)
        return replace(self, sizing=replace(self.sizing, radius=radius)).highlighting(step)

    def highlighting(self, cloud: Cloud) -> "Style":
        """With the highlight, if any, fitted to how deep this cloud is."""
        if self.options.highlight is None:
            return self
        radii, extent = self.sizing.radii(cloud), Extent.of(cloud)
        highlight = Highlight.fit(cloud, self.coloring, radii, extent, self.options)
        return replace(self, highlight=highlight)

    def recolored(self, cloud: Cloud, column: str) -> "Style":
        """What was asked of the layer's own colours does not carry over to another column."""
        reset = {name: getattr(Options, name) for name in _COLOR_SCALE_OPTIONS}
        highlight = self.highlight
        if highlight and highlight.labels:
            highlight, reset["highlight"] = None, None
        options = replace(self.options, color=column, **reset)
        coloring = fit_coloring(cloud, self.up, options)
        return replace(self, options=options, coloring=coloring, highlight=highlight)

    def spheres(self, cloud: Cloud) -> Spheres:
        if (shown := self._shown(cloud)) is not None:
            cloud = cloud.take(np.flatnonzero(shown))
        if len(cloud) == 0:
            return Spheres([], 1)
        radii, colors = self.sizing.radii(cloud), self.coloring.paint(cloud)
        if self.highlight:
            radii, colors = self.highlight.apply(cloud, self.coloring, radii, colors)
        if self.magnification != 1:
            radii = checks.compact(radii) * self.magnification
        return Spheres(
            cloud.centers, radii, freeze(colors), self.material, rows=cloud.row_numbers()
        )

    def _shown(self, cloud: Cloud) -> Array | None:
        scale = self.coloring.scale
        if not (self.hidden and isinstance(scale, Categories)):
            return None
        shown = np.array([label not in self.hidden for label in (*scale.labels, None)])
        return np.asarray(shown[scale.codes(self.coloring.read(cloud))])


_COLOR_SCALE_OPTIONS = ("palette", "order", "cmap", "vmin", "vmax")
