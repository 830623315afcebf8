"""Points: a sphere for each row."""

from dataclasses import dataclass, field, replace
from typing import Self

from motes.plot.marks.mark import Mark, MarkContext
from motes.plot.options import Options, ShapeOptions
from motes.plot.presets import Preset
from motes.plot.scales.sizing import Sizing, automatic_radius, facet_growth
from motes.plot.style import StyledPoints
from motes.scene import Spheres
from motes.scene.shapes import ShapeArrays


@dataclass(frozen=True, eq=False)
class Points(Mark):
    """Spheres, unless `point_shapes.shaped` finds that `shaping` or the source calls for others."""

    draws_spheres = True

    shaping: ShapeOptions = field(default_factory=ShapeOptions)

    @classmethod
    def asked(cls, options: Options) -> Self:
        return cls(ShapeOptions.of(options))

    def fit(self, context: MarkContext) -> tuple[Self, Sizing]:
        cloud, extent, sizing = context.cloud, context.extent, context.style.sizing
        if sizing.is_given:
            return self, sizing
        if sizing.radius is not None and context.beside:
            return self, replace(sizing, radius=context.beside)
        if sizing.radius is not None:
            radius = automatic_radius(cloud, extent) * facet_growth(cloud, context.encodings.facet)
            return self, replace(sizing, radius=radius)
        return self, sizing.for_splats(cloud, extent) if Preset.of(cloud).floors_radii else sizing

    def shapes(self, points: StyledPoints) -> list[ShapeArrays]:
        cloud, look = points.cloud, (points.radii, points.colors, points.material)
        return [Spheres(cloud.centers, *look, rows=cloud.row_numbers(), opacity=points.opacity)]
