"""Which rows are drawn: those with a place on the axes that `where` and the limits leave."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from motes import checks, limits
from motes.checks import Array
from motes.data.absences import notice_absence
from motes.data.chemistry.copies import Copies
from motes.data.chemistry.molecules import has_own_axes, space_of
from motes.data.cloud import Cloud
from motes.data.condition import Condition
from motes.data.longitudes import TURN, holds_longitudes
from motes.data.roster import per_row
from motes.data.transform import AxisScale, Transform
from motes.data.values import as_series, distinct
from motes.errors import MotesError, notice, suggestion
from motes.readers import Dataset
from motes.readers.axes import Axes
from motes.readers.units import in_unit
from motes.scene.frozen import freeze, frozen_copy

AXIS_NAMES = ("x", "y", "z")
Limits = tuple[Any, Any]

# Why a row is left out. Each completes "Dropped 12 of 100 rows ...", the first with an option.
_CUT, _MISSING = "cut away by", "with no finite position"
_NOT_POSITIVE = "that are 0 or less on a log axis"


@dataclass(frozen=True, eq=False)
class Selection:
    """Which of a table's rows to draw.

    `where` is a `Condition`, or a boolean for each row. `log` holds the names of axes.

    A scan's noise and withheld points are left out, unless the column that marks them is `asked`
    about.
    """

    where: Any = None
    limits: tuple[Limits | None, ...] = (None, None, None)
    log: str = ""
    asked: tuple[Any, ...] = ()

    def cloud(self, dataset: Dataset, axes: Axes, transform: Transform | None = None) -> Cloud:
        """Select the rows, of which none may be left.

        With no `transform`, columns set their own.
        """
        columns = [dataset.column(name) for name in axes]
        encoding = transform or Transform.of(dataset, axes)
        self._check_axes(axes, encoding)
        positions = encoding.positions(dataset, axes)
        kept, omitted = np.ones(len(positions), bool), Counter[str]()
        for reason, unfit in self._unfit_rows(dataset, axes, positions, encoding):
            omitted[reason] += int(np.count_nonzero(kept & unfit))
            kept &= ~unfit
        if not omitted.total():
            positions = checks.points("The positions", positions)
            return Cloud(dataset, axes, frozen_copy(positions), None, encoding)
        rows = np.flatnonzero(kept)
        positions = freeze(checks.points("The positions", positions[rows]))
        cloud = Cloud(dataset, axes, positions, rows, encoding, +omitted)
        # A category that was cut away leaves no gap on its axis.
        return (
            cloud if transform else cloud.transformed(encoding.relabelled(map(cloud.kept, columns)))
        )

    def among_copies(
        self, copies: Copies, dataset: Dataset, axes: Axes, transform: Transform | None
    ) -> Cloud:
        """Select copies of the rows. Each has its own position, and its row's other values."""
        rest, omitted = self, Counter[str]()
        if not isinstance(self.where, Condition | None):
            masked = ~self._where(dataset, axes)
            rest, omitted[f"{_CUT} where"] = replace(self, where=None), int(masked.sum())
            copies = copies.take(np.flatnonzero(~masked[copies.rows]))
        cloud = rest.cloud(copies.moved(dataset, space_of(dataset, axes)), axes, transform)
        copies = copies if cloud.rows is None else copies.take(cloud.rows)
        # A row is omitted once it has no copy left.
        lost = len(dataset.table) - len(pd.unique(copies.rows)) - omitted.total()
        for reason, count in reversed(cloud.omitted.items()):
            omitted[reason], lost = min(count, lost), max(lost - count, 0)
        return replace(cloud, dataset=dataset, rows=copies.rows, copies=copies, omitted=+omitted)

    def mention_unknown_labels(self, dataset: Dataset, axes: Axes) -> None:
        """Give a notice for a label in `where` that no row has, as if mistyped."""
        for name, label in self.where.literals() if isinstance(self.where, Condition) else ():
            column = _column(dataset, axes, name)
            if AxisScale.of(column).kind == "categories" and label not in (
                known := distinct(column)[0]
            ):
                notice_absence(f"where: no row has {label!r} in {name}.", suggestion(label, known))

    def _check_axes(self, axes: Axes, transform: Transform) -> None:
        for place, (axis, scale) in enumerate(zip(AXIS_NAMES, transform.scales, strict=True)):
            for option, is_asked, kinds in (
                ("log", axis in self.log, ("numbers",)),
                (f"{axis}lim", self.limits[place], ("numbers", "dates", "durations")),
            ):
                if is_asked and place >= len(axes):
                    raise MotesError(f"{option} is for the z axis, and this figure has only two.")
                if is_asked and scale.kind not in kinds:
                    raise MotesError(
                        f"{option} does not suit {axes[place]!r}: it holds {scale.kind}."
                    )

    def _unfit_rows(
        self, dataset: Dataset, axes: Axes, positions: Array, transform: Transform
    ) -> Iterator[tuple[str, Array]]:
        """Masks with their reasons. The caller's own cuts come first, and need no notice."""
        is_length = dataset.unit and not dataset.axis_lengths and has_own_axes(dataset, axes)
        unit = f", which is in {dataset.unit}" if is_length else ""
        if self.where is not None:
            yield f"{_CUT} where", ~self._where(dataset, axes)
        if any(ends is not None for ends in self.limits):
            # Limits are in the rows' own terms, whatever they share an axis with.
            own = Transform.of(dataset, axes)
            encoded = positions if own.encodes_like(transform) else own.positions(dataset, axes)
            for place, (axis, ends) in enumerate(zip(AXIS_NAMES, self.limits, strict=True)):
                if ends is not None:
                    low, high = sorted(encoded_limits(f"{axis}lim", ends, own.scales[place]))
                    is_circle = holds_longitudes(dataset, axes[place])
                    yield (
                        f"{_CUT} {axis}lim{unit}",
                        _outside(encoded[:, place], (low, high), is_circle),
                    )
        if not checks.within(positions, -limits.MAX_MAGNITUDE, limits.MAX_MAGNITUDE):
            yield _MISSING, np.asarray(~np.isfinite(positions).all(axis=1))
        yield from ((each.reason, each.mask) for each in dataset.unusable(self.asked))
        sides = zip(AXIS_NAMES, positions.T, strict=True)
        yield from ((_NOT_POSITIVE, values <= 0) for axis, values in sides if axis in self.log)

    def _where(self, dataset: Dataset, axes: Axes) -> Array:
        if isinstance(self.where, Condition):
            return self.where.evaluate(dataset, partial(_column, dataset, axes))
        mask = as_series("where", self.where)
        if pd.api.types.infer_dtype(mask) != "boolean":
            raise checks.refuse("where", "a condition, or True or False for each row", self.where)
        return per_row(dataset, "where", mask.astype("boolean")).to_numpy(bool, na_value=False)


def account_for(rows: int, omitted: Counter[str]) -> None:
    """Say how many rows have no place in the picture, and refuse data in which none has."""
    if rows == 0:
        raise MotesError("There are no points to draw.")
    if omitted[_MISSING] == rows:
        raise MotesError(f"None of the {rows:,} rows has a finite position.")
    if omitted.total() == rows:
        reasons = " and ".join(f"{count:,} {reason}" for reason, count in omitted.items())
        raise MotesError(f"No row is left to draw: there are {reasons}.")
    for reason, count in omitted.items():
        if not reason.startswith(_CUT):
            notice(f"Dropped {count:,} of {rows:,} rows {reason}.")


def _column(dataset: Dataset, axes: Axes, name: str) -> pd.Series:
    """A column for `where`. x, y and z stand for the axes, unless columns have those names."""
    if name in AXIS_NAMES[: len(axes)] and name not in dataset.table:
        name = axes[AXIS_NAMES.index(name)]
    try:
        return dataset.column(name)
    except MotesError as error:
        raise MotesError(f"where: {error}\nText goes in quotes, as in name == 'text'.") from None


def _outside(values: Array, span: tuple[float, float], is_circle: bool) -> Array:
    with np.errstate(over="ignore"):  # the ends are rounded as the positions are
        low, high = np.array(span, values.dtype)
    turns = (-TURN, 0, TURN) if is_circle and np.isfinite(span).all() else (0,)
    beyond = ((values < low + turn) | (values > high + turn) for turn in turns)
    return np.asarray(np.logical_and.reduce(list(beyond)))


def encoded_limits(option: str, ends: Limits, scale: AxisScale) -> tuple[float, float]:
    """The ends as numbers on that scale, in the order in which they were given."""

    def number(end: Any, otherwise: float) -> float:
        if end is None:
            return otherwise
        if scale.kind == "numbers":
            end = in_unit(end, scale.unit, option)
            return otherwise if end == otherwise else checks.number(f"Each end of {option}", end)
        if np.isnan(encoded := scale.encode_one(end, option)):
            raise checks.refuse(option, f"two {scale.kind}", ends)
        return float(encoded)

    return number(ends[0], -np.inf), number(ends[1], np.inf)
