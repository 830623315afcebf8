"""A plot in steps: a file's frames, or the values of a column of times, all in one style."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import chain, repeat
from typing import Any

import numpy as np
import pandas as pd

from motes import limits, readers
from motes.checks import Array
from motes.data.cloud import Cloud
from motes.data.partitioned import PartitionedCloud
from motes.data.sources import TrajectorySource
from motes.data.values import factorize, label_text, natural_key
from motes.errors import MotesError, notice
from motes.plot.fitting import refit
from motes.plot.layer import DataLayer, Layer
from motes.plot.plot import Plot, join_layers
from motes.plot.querying import query_of
from motes.plot.style import Style
from motes.scene import Spheres

_NAME_TIME = "To play the rows of a table, name its column of times: time=, or --time."

# Yields a layer's points step by step, and None for a step in which it has none.
Player = Callable[[], Iterator[Cloud | None]]


@dataclass(frozen=True, eq=False)
class Steps:
    """`plot` is fitted to all the steps together. Layers with no player are in every step."""

    plot: Plot
    count: int
    players: dict[Layer, Player]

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
        changed = plot.with_layers(lambda old: played[old].layer if old in played else old)
        fullest = max(max(each.sizes) for each in played.values())
        count = max(len(each.sizes) for each in played.values())
        return cls(refit(changed, fullest), count, {e.layer: e.player for e in played.values()})

    def pick(self, frames: int) -> Array:
        """A step for each frame: fewer, evenly from the first to the last, or each one held."""
        if frames < self.count:
            notice(f"The movie shows {frames:,} of {self.count:,} steps, evenly spaced.")
            return np.linspace(0, self.count - 1, frames).round().astype(int)
        return np.arange(frames) * self.count // frames

    def play(self, picks: Array) -> Iterator[tuple[Spheres, ...]]:
        """Each panel's spheres at each of the steps, which are in order."""
        running = {player: chain(player(), repeat(None)) for player in self.players.values()}
        for times in np.bincount(picks):
            clouds = {player: next(steps) for player, steps in running.items()}
            if times:
                panels = (panel.layers for panel in self.plot.panels)
                shown = [[self._spheres(layer, clouds) for layer in layers] for layers in panels]
                yield from repeat(tuple(map(join_layers, shown)), times)

    def _spheres(self, layer: Layer, clouds: dict[Player, Cloud | None]) -> Spheres:
        if not (isinstance(layer, DataLayer) and layer in self.players):
            return layer.spheres
        cloud = clouds[self.players[layer]]
        return Spheres([], 1) if cloud is None else layer.style.spheres(cloud)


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
    radius = own.sizing.radius if isinstance(own.sizing.radius, float) else own.options.radius
    options, source = replace(own.options, radius=radius, up=own.up), TrajectorySource(path)
    whole: PartitionedCloud = source.gather(query_of(options))
    sizes = np.diff(whole.reader.points).tolist()
    if len(sizes) < 2:
        raise MotesError(f"{path.name} has only one frame.\n{_NAME_TIME}")
    style = replace(Style.fit(whole, options, own.up), highlight=own.highlight)

    def player() -> Iterator[Cloud | None]:
        return (whole.reader.cloud(*numbered) for numbered in enumerate(source))

    adjustments = replace(layer.adjustments, color=None)  # the options hold it now
    played = replace(layer, cloud=whole, fitted=style, adjustments=adjustments)
    return _PlayedLayer(played, sizes, player)


def _column(layers: list[DataLayer], time: Any) -> dict[Layer, _PlayedLayer]:
    """A style has seen all the rows already, but must size the points for one step of them."""
    moving = [layer for layer in layers if layer.cloud.has_column(time)] or layers[:1]
    clouds = list(dict.fromkeys(layer.cloud for layer in moving))
    ranks = _ranks(pd.concat([cloud.column("time", time) for cloud in clouds]), time)
    each_ranks = np.split(ranks, np.cumsum([len(cloud) for cloud in clouds])[:-1])
    groups = {c: _groups(own, ranks.max() + 1) for c, own in zip(clouds, each_ranks, strict=True)}

    def played(layer: DataLayer) -> _PlayedLayer:
        cloud, steps = layer.cloud, groups[layer.cloud]
        fitted = layer.fitted.sized_for(cloud.take(max(steps, key=len)), cloud)
        sizes = [len(places) for places in steps]
        return _PlayedLayer(replace(layer, fitted=fitted), sizes, lambda: map(cloud.take, steps))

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
