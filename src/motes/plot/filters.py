"""Ways to show only some of a layer's points, which leave its scales and its framing alone."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from motes.checks import Array
from motes.data.cloud import Cloud
from motes.data.values import label_codes, ordered_labels


@dataclass(frozen=True, eq=False)
class HasLabel:
    """Points with this `label` in a column, as a facet has. None stands for a missing one."""

    source: Any
    label: str | None

    def shown(self, cloud: Cloud) -> Array:
        values = cloud.column("facet", self.source)
        if self.label is None:
            return label_codes(values, ordered_labels(values)) < 0
        return label_codes(values, [self.label]) >= 0


class AtStep(HasLabel):
    """Points at one step of a column of times."""


@dataclass(frozen=True)
class Between:
    """Points whose encoded position along an `axis` is from `low` to `high`."""

    axis: int
    low: float
    high: float

    def shown(self, cloud: Cloud) -> Array:
        values = cloud.positions[:, self.axis]
        return np.asarray((self.low <= values) & (values <= self.high))


Filter = HasLabel | Between
