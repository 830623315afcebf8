"""Plots as the panels of one page, in one view or each in its own."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from motes import checks
from motes.errors import MotesError
from motes.plot.combining import in_one_view
from motes.plot.given import has_rows
from motes.plot.mathtext import callers_text, joined
from motes.plot.panels import check_panel_count
from motes.plot.plot import Plot
from motes.plot.shared_scales import with_shared_scales


def gridded(plots: Sequence[Plot], ncols: int | None, share_view: bool) -> Plot:
    """One page of all the plots. Each one's title goes over its own panels."""
    parts = [part for plot in plots for part in _titled(plot).parts]
    check_panel_count(sum(len(part.panels) for part in parts))
    plot = in_one_view(parts) if share_view else _in_own_views(parts)
    ncols = ncols or (plots[0].page.ncols if len(plots) == 1 else None)
    return replace(
        plot, page=replace(plot.page, title=None, ncols=ncols, letters="", row_titles=())
    )


def lettered(plot: Plot, letters: Any, row_titles: Any) -> Plot:
    """The plot with a letter at each panel and a title at each row, as the caller asked."""
    if not isinstance(letters, str) or letters not in ("a", "A"):
        letters = "a" * checks.flag("letters", letters)
    page = replace(plot.page, letters=letters)
    if row_titles is None:
        return replace(plot, page=page)
    if not has_rows(row_titles) or not all(isinstance(each, str) for each in row_titles):
        raise checks.refuse("row_titles", "a list with a text for each row", row_titles)
    count, titles = len(plot.pictures), tuple(map(callers_text, row_titles))
    ncols = min(page.ncols or -(-count // max(len(titles), 1)), count)
    if (rows := -(-count // ncols)) != len(titles):
        raise MotesError(
            f"row_titles has {len(titles)}, and {count} panels in {ncols} columns make {rows} rows."
        )
    return replace(plot, page=replace(page, ncols=ncols, row_titles=titles))


def _titled(plot: Plot) -> Plot:
    def titled(part: Plot) -> Plot:
        titles = (joined([*filter(None, [plot.page.title, p.title])], ": ") for p in part.panels)
        panels = (replace(p, title=title) for p, title in zip(part.panels, titles, strict=True))
        return replace(part, panels=tuple(panels))

    return Plot.of_parts(list(map(titled, plot.parts)))


def _in_own_views(parts: Sequence[Plot]) -> Plot:
    """They share only the colour of the page, and those of a column's categories."""
    layers = list(dict.fromkeys(layer for part in parts for layer in part.data_layers))
    changed = with_shared_scales(layers, in_one_picture=False)
    page = Plot.of_parts([part.with_layers(lambda own: changed.get(own, own)) for part in parts])
    inputs = tuple(path for part in parts for path in part.inputs)
    return replace(page.with_page_color(parts[0].view.background), inputs=inputs)
