"""What the marks that are made of segments share."""

from typing import Any

import numpy as np

from motes.checks import Array
from motes.data.cloud import Cloud
from motes.plot.extent import Extent
from motes.plot.marks.mark import take
from motes.plot.style import StyledPoints
from motes.scene import Segments
from motes.scene.frozen import freeze
from motes.scene.geometry import even_sample

SAMPLE = 4096
# The thinnest line that is still seen, as a share of a picture's height.
THINNEST = 1 / 1100
# The share of a picture that lines of an automatic radius cover.
_INK = 0.5


def tubes(points: StyledPoints, starts: Array, ends: Array, radii: Any, owners: Array) -> Segments:
    """Segments, each with the colour and opacity of the point at its place among `owners`."""
    colors, opacity = (take(each, owners) for each in (points.colors, points.opacity))
    return Segments(freeze(starts), freeze(ends), radii, colors, points.material, opacity=opacity)


def inked_radius(cloud: Cloud, places: Array, extent: Extent) -> float:
    """The radius, in spans, at which segments between these points cover `_INK` of a picture."""
    first, second = even_sample(places, SAMPLE).T
    lengths = np.linalg.norm(cloud.centers[first] - cloud.centers[second].astype(float), axis=1)
    total = lengths.clip(max=extent.span).sum() / extent.span * len(places) / max(len(first), 1)
    return float(_INK / (2 * total)) if total else np.inf
