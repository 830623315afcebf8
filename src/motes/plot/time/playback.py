"""A plot with one style and one view that are fitted to all its steps."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from motes.checks import Array
from motes.data.cloud import Cloud
from motes.errors import MotesError, notice
from motes.plot.extent import Extent
from motes.plot.fitting import refit
from motes.plot.layer import DataLayer, Layer
from motes.plot.plot import Plot
from motes.plot.shared_scales import with_shared_scales
from motes.plot.time.steps import ColumnSteps, FileSteps, Steps, trajectory_of

_NAME_TIME = "To play the rows of a table, name its column of times: time=, or --time."


@dataclass(frozen=True, eq=False)
class Playback:
    """A plot that can be shown at any of its steps, in one style and one view.

    `plot` is fitted to all the `steps`. `clouds` give a moving layer's points at one of them.
    """

    plot: Plot
    steps: Steps
    count: int
    clouds: dict[Layer, Callable[[int], Cloud]]

    @classmethod
    def of(cls, plot: Plot, time: Any = None, only: Sequence[int] = ()) -> "Playback":
        """Fit a plot to the values of the column `time`, or its files' frames, or `only` some."""
        if not plot.data_layers:
            raise MotesError("A scene has no steps to play. Its motions are turntable and light.")
        if any(panel.partitioned for panel in plot.panels):
            raise MotesError(
                "A cloud in partitions cannot be played in time: each step would read them all.\n"
                "Its motions are turntable and light."
            )
        steps: Steps
        if time is None:
            played = _fit_to_files(plot, steps := FileSteps(plot), only)
        else:
            steps = ColumnSteps(plot, time)
            played = _fit_to_column(plot := steps.at(plot, None), steps)
        layers = {old: played[old].layer if old in played else old for old in plot.data_layers}
        is_overlay = any(len(panel.data_layers) > 1 for panel in plot.panels)
        shared = with_shared_scales(list(layers.values()), is_overlay)
        final: dict[Layer, Layer] = {old: shared[new] for old, new in layers.items()}
        changed = plot.with_layers(lambda old: final.get(old, old))
        fullest = max(max(each.sizes) for each in played.values())
        count = max(len(each.sizes) for each in played.values())
        clouds = {final[old]: each.cloud for old, each in played.items()}
        return cls(refit(changed, fullest), steps, count, clouds)

    def at(self, step: int) -> Plot:
        """The plot at a step, with its caption. Files are read fastest in order."""
        moving = (layer for layer in self.plot.data_layers if layer in self.clouds)
        shown: dict[Layer, DataLayer] = {
            layer: layer.showing(self.clouds[layer](step)) for layer in dict.fromkeys(moving)
        }
        plot = self.plot.with_layers(lambda layer: shown.get(layer, layer))
        fullest = max(shown.values(), key=lambda layer: len(layer.cloud))
        return replace(plot, page=replace(plot.page, caption=self.steps.caption(step, fullest)))


class _Played(NamedTuple):
    """A layer that is fitted to all its steps, the number of points in each, and those points."""

    layer: DataLayer
    sizes: list[int]
    cloud: Callable[[int], Cloud]


def _fit_to_files(plot: Plot, steps: FileSteps, only: Sequence[int]) -> dict[Layer, _Played]:
    """Colours and framing take in every frame. What suits the number of points stays as it is."""

    def played(layer: DataLayer) -> _Played:
        if (path := layer.path) is None or "basis" in layer.query.reading:
            raise MotesError(f"This figure was not made from a trajectory file.\n{_NAME_TIME}")
        query = replace(layer.query, up=layer.style.up)
        source = replace(trajectory_of(layer, query), only=tuple(only) or None)
        whole = source.gather(query).transformed(layer.cloud.transform)
        sizes = np.diff(whole.reader.points).tolist()
        if len(sizes) < 2 and not only and (len(steps.files) < 2 or steps.count < 2):
            raise MotesError(f"{path.name} has only one frame.\n{_NAME_TIME}")

        def cloud(step: int) -> Cloud:
            """As on the slider, a file that is shorter than the others keeps its last frame."""
            return steps.cloud(layer, step if only else min(step, len(sizes) - 1))

        return _Played(layer.rescaled_for(whole), sizes, cloud)

    moving = list(filter(steps.moves, plot.data_layers)) or plot.data_layers[:1]
    return {layer: played(layer) for layer in moving}


def _fit_to_column(plot: Plot, steps: ColumnSteps) -> dict[Layer, _Played]:
    """A style has seen all the rows already, but must size the points for one step of them."""
    moving = list(filter(steps.moves, plot.data_layers))
    codes = {cloud: steps.codes(cloud) for cloud in dict.fromkeys(each.cloud for each in moving)}
    if timeless := sum(np.count_nonzero(each < 0) for each in codes.values()):
        notice(f"{timeless:,} points have no {steps.column}, and are in no frame.")
    groups = {cloud: _groups(each, steps.count) for cloud, each in codes.items()}

    def played(layer: DataLayer) -> _Played:
        cloud, places = layer.cloud, groups[layer.cloud]
        extent = replace(Extent.of(cloud), span=layer.style.span)
        fullest = cloud.take(max(places, key=len))
        style = replace(layer.style, splits=(*layer.style.splits, steps.column))
        fitted = layer.played_by(steps.column).styled(style).sized_for(fullest, extent)
        sizes = list(map(len, places))
        return _Played(fitted, sizes, lambda step: cloud.take(places[step]))

    return {layer: played(layer) for layer in moving}


def _groups(codes: Array, count: int) -> list[Array]:
    """The places of each step's points."""
    ends = np.cumsum(np.bincount(codes + 1, minlength=count + 1))
    return np.split(np.argsort(codes, kind="stable"), ends)[1:-1]
