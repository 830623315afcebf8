"""A plot in steps: a file's frames, or the values of a column of times, all in one style."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import repeat
from typing import Any

import numpy as np
import pandas as pd

from motes import limits, readers
from motes.checks import Array
from motes.data.cloud import Cloud
from motes.data.sources.stand_in import PartitionedCloud
from motes.data.values import factorize, label_text, natural_key
from motes.errors import MotesError, notice
from motes.plot import mathtext
from motes.plot.extent import Extent
from motes.plot.filters import HasLabel
from motes.plot.fitting import refit
from motes.plot.layer import DataLayer, Layer
from motes.plot.plot import Plot
from motes.plot.querying import query_of
from motes.plot.shared_scales import with_shared_scales
from motes.plot.trajectory import trajectory_of

_NAME_TIME = "To play the rows of a table, name its column of times: time=, or --time."

# Yields a layer's points at each of the steps that it is given, which are in order.
Player = Callable[[Array], Iterator[Cloud]]


@dataclass(frozen=True, eq=False)
class Steps:
    """`plot` is fitted to all the steps together. Layers with no player are in every step."""

    plot: Plot
    count: int
    players: dict[Layer, Player]
    time: Any

    @classmethod
    def of(cls, plot: Plot, time: Any) -> "Steps":
        if not plot.data_layers:
            raise MotesError("A scene has no steps to play. Its motions are turntable and light.")
        if any(panel.partitioned for panel in plot.panels):
            raise MotesError(
                "A cloud in partitions cannot be played in time: each step would read them all.\n"
                "Its motions are turntable and light."
            )
        played = _files(plot.data_layers) if time is None else _column(plot.data_layers, time)
        layers = {old: played[old].layer if old in played else old for old in plot.data_layers}
        is_overlay = any(len(panel.data_layers) > 1 for panel in plot.panels)
        shared = with_shared_scales(list(layers.values()), is_overlay)
        final: dict[Layer, Layer] = {old: shared[new] for old, new in layers.items()}
        changed = plot.with_layers(lambda old: final.get(old, old))
        fullest = max(max(each.sizes) for each in played.values())
        count = max(len(each.sizes) for each in played.values())
        players = {final[old]: each.player for old, each in played.items()}
        return cls(refit(changed, fullest), count, players, time)

    def pick(self, frames: int | slice | None) -> Array:
        """A step for each frame. A count takes fewer evenly from first to last, or holds each."""
        if not isinstance(frames, int):
            picks = np.arange(self.count)[frames or slice(None)]
            if len(picks) == 0:
                raise MotesError(
                    f"frames picks none of the steps, which are 0 to {self.count - 1}."
                )
            if frames and (frames.stop or 0) > picks[-1] + (frames.step or 1):
                notice(f"frames runs past the last step, which is {self.count - 1}.")
            return picks
        if frames < self.count:
            notice(f"The movie shows {frames:,} of {self.count:,} steps, evenly spaced.")
            return np.linspace(0, self.count - 1, frames).round().astype(int)
        return np.arange(frames) * self.count // frames

    def play(self, picks: Array) -> Iterator[Plot]:
        """The plot as it is at each of the steps, which are in order."""
        steps, times = np.unique(picks, return_counts=True)
        running = {layer: player(steps) for layer, player in self.players.items()}
        for step, held in zip(steps.tolist(), times.tolist(), strict=True):
            yield from repeat(
                self._at(step, {layer: next(each) for layer, each in running.items()}), held
            )

    def _at(self, step: int, clouds: dict[Layer, Cloud]) -> Plot:
        shown = {old: old.showing(clouds[old]) for old in self.plot.data_layers if old in clouds}
        plot = self.plot.with_layers(lambda layer: shown.get(layer, layer))  # type: ignore[arg-type]
        if not plot.page.legend:
            return plot
        layer = max(shown.values(), key=lambda layer: len(layer.cloud))
        return replace(plot, page=replace(plot.page, caption=self._caption(step, layer)))

    def _caption(self, step: int, layer: DataLayer) -> str:
        cloud, labels = layer.cloud, layer.fitted.labels
        if self.time is None:
            own = cloud.dataset.step
            return f"frame {step}" if own is None else f"step {own:,}"
        times = cloud.column("time", self.time)
        column, value = str(times.name), times.iloc[0]
        text = labels.value(column, label_text(value))
        if isinstance(value, float | np.floating) and text == label_text(value):
            text = f"{value:.10g}" if isinstance(value, float) else f"{value:.6g}"
        return mathtext.joined([labels.name(column), text], " = ")


@dataclass(frozen=True, eq=False)
class _PlayedLayer:
    """A layer that is fitted to all its steps, and the number of points in each."""

    layer: DataLayer
    sizes: list[int]
    player: Player


def _files(layers: list[DataLayer]) -> dict[Layer, _PlayedLayer]:
    moving = [layer for layer in layers if layer.path and readers.is_trajectory(layer.path)]
    return {layer: _file(layer) for layer in moving or layers[:1]}


def _file(layer: DataLayer) -> _PlayedLayer:
    """Colours and framing take in every frame. What suits the number of points stays as it is."""
    path, own = layer.path, layer.style
    if path is None or own.options.basis is not None:
        raise MotesError(f"This figure was not made from a trajectory file.\n{_NAME_TIME}")
    query = query_of(replace(own.options, up=own.up))
    source = trajectory_of(layer, query)
    whole: PartitionedCloud = source.gather(query).transformed(layer.cloud.transform)
    sizes = np.diff(whole.reader.points).tolist()
    if len(sizes) < 2:
        raise MotesError(f"{path.name} has only one frame.\n{_NAME_TIME}")

    def player(steps: Array) -> Iterator[Cloud]:
        wanted, nothing = set(steps.tolist()), layer.cloud.take(np.arange(0))
        for number, dataset in enumerate(source):
            if number in wanted:
                cloud = whole.reader.cloud(number, dataset)
                yield cloud or replace(nothing, dataset=dataset)
        yield from repeat(nothing)

    settled = layer.showing(whole)
    return _PlayedLayer(replace(settled, fitted=own.rescaled_for(whole)), sizes, player)


def _column(layers: list[DataLayer], time: Any) -> dict[Layer, _PlayedLayer]:
    """A style has seen all the rows already, but must size the points for one step of them."""
    moving = [layer for layer in layers if layer.cloud.has_column(time)] or layers[:1]
    clouds = list(dict.fromkeys(layer.cloud for layer in moving))
    ranks = _ranks(pd.concat([cloud.column("time", time) for cloud in clouds]), time)
    each_ranks = np.split(ranks, np.cumsum([len(cloud) for cloud in clouds])[:-1])
    groups = {c: _groups(own, ranks.max() + 1) for c, own in zip(clouds, each_ranks, strict=True)}

    def played(layer: DataLayer) -> _PlayedLayer:
        cloud, steps = layer.cloud, groups[layer.cloud]
        extent = replace(Extent.of(cloud), span=layer.fitted.span)
        fitted = replace(layer.fitted, time=time).sized_for(cloud.take(max(steps, key=len)), extent)
        sizes = [len(places) for places in steps]

        def player(picked: Array) -> Iterator[Cloud]:
            return (cloud.take(steps[step]) for step in picked)

        # The step at which a viewer's slider stands gives way to the movie's own.
        cuts = tuple(each for each in layer.adjustments.filters if not isinstance(each, HasLabel))
        changes = replace(layer.adjustments, filters=cuts)
        return _PlayedLayer(replace(layer, fitted=fitted, adjustments=changes), sizes, player)

    return {layer: played(layer) for layer in moving}


def _ranks(times: pd.Series, name: Any) -> Array:
    """Each point's step, or -1. Text goes in natural order, and a categorical in its own."""
    codes, found = factorize(times)
    if isinstance(times.dtype, pd.CategoricalDtype):
        order = np.arange(len(found))
    elif times.dtype.kind == "O":
        order = np.array(sorted(range(len(found)), key=lambda i: natural_key(label_text(found[i]))))
    else:
        order = found.argsort()
    order = order[np.isin(order, codes)].astype(np.intp)
    if not 2 <= len(order) <= limits.MAX_FRAMES:
        raise MotesError(
            f"time needs 2 to {limits.MAX_FRAMES:,} distinct values, "
            f"and {name!r} has {len(order):,}."
        )
    if timeless := np.count_nonzero(codes < 0):
        notice(f"{timeless:,} points have no {name}, and are in no frame.")
    ranks = np.full(len(found) + 1, -1)
    ranks[order] = np.arange(len(order))
    return np.asarray(ranks[codes])


def _groups(ranks: Array, count: int) -> list[Array]:
    """The places of each step's points."""
    ends = np.cumsum(np.bincount(ranks + 1, minlength=count + 1))
    return np.split(np.argsort(ranks, kind="stable"), ends)[1:-1]
