"""The chart: a group of bars for each piece of work, and a bar for each cloud."""

from itertools import groupby
from pathlib import Path

from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator

from harness.results import Result

_COLORS = {"benchmark": "#3585dc", "scan": "#ff9326", "embedding": "#36b358"}
_COLORS |= {"small": "#a3d977", "bonds": "#d9485f", "graph": "#e893c2"}
_COLORS |= {"boulder": "#8c6239", "boulder mesh": "#17a2b0"}
_OTHER, _INK, _FAINT = "#9a6be0", "#30343b", "#e4e6ea"
_GAP = 1.0  # between groups, in bars


def draw_chart(races: list[Result], path: Path) -> None:
    """Bars grow from 1 on a log scale, so that a loss points left. Like work must be adjacent."""
    groups = [list(group) for _, group in groupby(races, lambda race: race.key[:2])]
    height = sum(max(len(group), 2) + _GAP for group in groups)
    figure = Figure(figsize=(8.5, 1.1 + 0.16 * height), dpi=150, layout="constrained")
    axes = figure.add_subplot(xscale="log")

    top, middles, keys = 0.0, [], {}
    for group in groups:
        room = max(len(group), 2)
        middle = top + room / 2
        for place, race in enumerate(group):
            y, color = middle + place - (len(group) - 1) / 2, _COLORS.get(race.cloud, _OTHER)
            keys[race.cloud] = axes.barh(y, race.value - 1, 0.84, left=1, color=color)
            label = f"{race.value:.0f}x" if race.value >= 10 else f"{race.value:.2g}x"
            end = max(race.value, 1)
            axes.text(end * 1.04, y, label, va="center_baseline", fontsize=8, color=_INK)
        middles.append(middle)
        top += room + _GAP

    extent = [1, *(race.value for race in races)]
    axes.set(xlim=(min(extent) / 1.2, max(extent) * 1.6), ylim=(height - _GAP / 2, -_GAP / 2))
    axes.set_yticks(middles, [f"{group[0].work}\nagainst {group[0].peer}" for group in groups])
    axes.set_xlabel("times as fast as the peer", color=_INK, fontsize=9)
    axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    axes.xaxis.set_major_formatter("{x:g}")
    axes.minorticks_off()
    axes.tick_params(length=0, labelsize=8.5, labelcolor=_INK)
    axes.spines[:].set_visible(False)
    axes.grid(axis="x", color=_FAINT)
    axes.set_axisbelow(True)
    axes.axvline(1, color="#8b909a", linewidth=0.8)
    legend = {"loc": "outside upper right", "ncols": 5, "frameon": False, "fontsize": 8.5}
    figure.legend(keys.values(), keys, labelcolor=_INK, **legend)
    figure.savefig(path)
