"""How much shadow a picture can take before its colours say other numbers than they should."""

import numpy as np

from motes.checks import Array
from motes.data.cloud import Cloud
from motes.data.values import as_numbers
from motes.plot.scales.ramp import Ramp
from motes.plot.style import Style
from motes.scene.color import to_linear

# As a share of the map: how far the deepest shadow may move a colour along it.
_TOLERANCE = 0.019
# The shading that makes a point look round moves it as much as this `shadow_depth` would.
_ROUNDNESS = 0.04
# Factors on the light of a buried point and of an exposed one, with a `shadow_depth` of 1.
_EXTREMES = np.array([0.7, 1.35])
_STEPS = 32
# From linear sRGB to CIE XYZ over the white point, and from its cube roots to CIELAB.
_TO_XYZ = np.array([[0.4339, 0.3762, 0.1899], [0.2126, 0.7152, 0.0722], [0.0178, 0.1095, 0.8727]])
_TO_LAB = np.array([[0, 116, 0], [500, -500, 0], [0, 200, -200]])


def bearable_shadow(cloud: Cloud, style: Style) -> float | None:
    """The `Scene.shadow_depth` that a layer's colours need, or None if any light will do.

    A map that turns through many hues, as viridis does, bears more than one that only darkens.
    """
    ramp = style.coloring.scale
    if not isinstance(ramp, Ramp) or _repeats_position(cloud, style):
        return None
    places = np.linspace(0, len(ramp.colors) - 1, _STEPS + 1).round().astype(int)
    colors = to_linear(ramp.colors[places, :3])
    along = np.diff(_lab(colors), axis=0) * _STEPS
    moved = _lab(np.multiply.outer(_EXTREMES, colors[1:]).clip(max=1)) - _lab(colors[1:])
    shifts = np.abs((moved * along).sum(axis=2)).max(axis=0) / (along**2).sum(axis=1).clip(1e-9)
    borne = _TOLERANCE / max(float(np.quantile(shifts, 0.9)), 1e-9) - _ROUNDNESS
    return round(min(max(borne, 0.0), 1.0), 2)


def _repeats_position(cloud: Cloud, style: Style) -> bool:
    """Whether the colours show the height or one of the axes, under whatever name."""
    sample = cloud.take(cloud.sample(1024))
    values = as_numbers(style.coloring.read(sample))
    columns = (sample.column("axis", name) for name in cloud.axes)
    axes = (as_numbers(column) for column in columns if column.dtype.kind in "biufMm")
    heights = as_numbers(sample.heights(style.up))
    return any(np.array_equal(values, each) for each in (heights, *axes))


def _lab(linear: Array) -> Array:
    """CIELAB, but for a constant in L*."""
    xyz = linear @ _TO_XYZ.T
    roots = np.where(xyz > (6 / 29) ** 3, np.cbrt(xyz), xyz * (29 / 6) ** 2 / 3 + 4 / 29)
    return np.asarray(roots @ _TO_LAB.T)
