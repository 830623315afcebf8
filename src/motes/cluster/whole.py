"""A plot of a cloud that no process holds."""

from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from motes import limits
from motes.cluster.digest import Digest, Part
from motes.cluster.outline import reframed
from motes.cluster.parts import Partitions
from motes.cluster.setting import Setting
from motes.cluster.tables import Columns, per_row_options
from motes.cluster.workers import Client
from motes.errors import MotesError
from motes.plot.categories import Categories
from motes.plot.checking import checked
from motes.plot.options import Options, UsualMode
from motes.plot.plot import Plot
from motes.plot.style import Style
from motes.renderers.partitioned import PartitionedShapes
from motes.scene import Material, Scene
from motes.scene.materials import FINISHES

_USE_VOLUME = 'Use shadows="volume", which sums a density grid over them.'


@dataclass(frozen=True, eq=False)
class Whole:
    digest: Digest
    setting: Setting
    partitions: Partitions

    @classmethod
    def fit(cls, data: object, options: Options, client: Client | None) -> "Whole":
        options = _splittable(checked(options))
        partitions = Partitions.of(data, Columns.of(options), client)
        digest = Digest.gather(partitions, options)
        style = Style.fit(digest, digest.ledger.axes, options)
        _check_reflections(style.material, options)
        check_labels(style)
        return cls(digest, Setting.of(reframed(style, digest), digest, digest.count), partitions)

    @property
    def scene(self) -> Scene:
        """All but the spheres."""
        return self.setting.bare(self.setting.style.scene(self.setting.style.spheres(self.digest)))

    @property
    def plot(self) -> Plot:
        return Plot(self.digest.dataset, self.setting.style)

    def on(self, client: Client | None) -> "Whole":
        """The same cloud on other workers, if any are given."""
        if client is None:
            return self
        partitions = replace(self.partitions, client=client)
        return replace(self, digest=replace(self.digest, parts=partitions), partitions=partitions)

    @cached_property
    def shapes(self) -> PartitionedShapes:
        return PartitionedShapes([self])

    @property
    def threads_per_task(self) -> int | None:
        return 1 if self.partitions.client else None

    def fold(self, label: str, work: Any, merge: Any) -> Any:
        return self.digest.fold(label, partial(_on_spheres, self.setting, work), merge)


def check_labels(style: Style) -> None:
    """Past the limit, the census has not seen every label."""
    scale = style.coloring.scale
    if isinstance(scale, Categories) and len(scale.present) >= limits.MAX_PARTITIONED_LABELS:
        raise MotesError(
            f"{scale.title!r} has {limits.MAX_PARTITIONED_LABELS:,} labels or more, which is too "
            "many to gather from parts. Colour by another column."
        )


def _splittable(options: Options) -> Options:
    if isinstance(options.shadows, UsualMode):
        options = replace(options, shadows="volume")
    if options.shadows not in ("volume", "off"):
        raise MotesError(
            f'shadows="{options.shadows}" cannot be split over partitions: each shadow ray would '
            f"have to meet the spheres of all the others.\n{_USE_VOLUME}"
        )
    finish: Any = options.finish
    _check_reflections(FINISHES.get(finish, finish), options)
    if names := per_row_options(options):
        raise MotesError(
            f"{names[0]} cannot be a value for each row of a cloud in partitions, for no process "
            "holds all the rows.\nMake the values a column, and give its name."
        )
    if options.frame != 0 or options.basis is not None:
        raise MotesError("frame and basis are for a single file, and not a cloud in partitions.")
    return options


def _check_reflections(finish: object, options: Options) -> None:
    if options.shadows == "off" and isinstance(finish, Material) and finish.reflectance:
        raise MotesError(
            'A shiny finish with shadows="off" cannot be split over partitions: its reflections '
            f"show the spheres of all the others.\n{_USE_VOLUME}"
        )


def _on_spheres(setting: Setting, work: Any, part: Part) -> Any:
    cloud = part.cloud
    rows = part.first_row + (np.arange(len(cloud)) if cloud.rows is None else cloud.rows)
    return work(setting.spheres(cloud.centers, *setting.paint(cloud), rows))
