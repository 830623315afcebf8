"""What each kind of data gets by default. No other part of a plot asks what kind it is."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from motes.data.chemistry.molecules import has_own_axes
from motes.data.cloud import Cloud
from motes.readers import Dataset
from motes.readers.axes import is_geographic, usual_axes
from motes.readers.dataset import Kind


@dataclass(frozen=True)
class Preset:
    """The defaults for a table, an embedding, a scan or a simulation, along the drawn axes."""

    is_one_space: bool = False
    """The axes are lengths of one space, however much their ranges differ."""
    is_measured: bool = False
    """The axes are a table's quantities, not coordinates, and say nothing without their names."""
    is_chart: bool = False
    """It has two such axes, and its extremes are what it is read for, as in a volcano plot."""
    leads_units: bool = False
    """Other layers are converted to its unit, for its bonds and its box are in that."""
    is_surface: bool = False
    """The points lie on surfaces, which they should close."""
    floors_radii: bool = False
    """Its own radii may be too small to see."""
    largest_radius: float = 1 / 60
    """The bound on an automatic radius, as a share of the picture's height."""
    most_arrows: float = math.inf
    """Arrows from more points than this are averaged."""
    is_lattice: bool = False
    """A crystal: it has bonds unasked, and they end at its walls."""
    ball: float = 1.0
    """The most that an atom's ball is of its element's radius."""
    stick: float = 0.5
    """The thickest bond, as a share of the smallest ball's radius."""
    finish: str = "matte"
    is_photographic: bool = False
    """Its own colours hold light and shade already."""
    holds_light: bool = False
    """Those colours were fitted to look right with no other light on them."""
    colors_by_height: bool = False
    tail: float | None = None
    """How many radii of its core a thinning tail is framed for. None frames all but strays."""
    dense_share: float = 1.0
    """The share of the points to frame, where they thin out without end."""
    frames_ellipsoids: bool = True
    """Whether the frame holds each whole ellipsoid. A few splats are as wide as the sky."""
    has_floor: bool = True
    finds_up: bool = False
    may_be_planar: bool = False
    """If all its points have one z, it is a simulation in two dimensions."""
    angles: Literal["usual", "above", "scan", "molecule", "crystal"] = "usual"
    """How the camera's elevation and azimuth are chosen."""
    tripod: Literal["axes", "cell", "compass"] = "axes"
    """What the arrows of a tripod in the corner point along."""

    has_particles: bool = False
    """Rows are particles, which keep their ids from step to step, and may go round a box."""

    @classmethod
    def of(cls, cloud: Cloud) -> "Preset":
        return cls.along(cloud.dataset, cloud.axes)

    @classmethod
    def along(cls, dataset: Dataset, axes: Sequence[str]) -> "Preset":
        preset = _PRESETS[kind := dataset.kind_along(axes)]
        if kind not in ("table", "embedding"):
            preset = replace(preset, is_one_space=has_own_axes(dataset, tuple(axes)))
        if kind == "table" and not _are_coordinates(dataset, axes):
            preset = replace(preset, is_measured=True, is_chart=len(axes) == 2)
        if kind == "atoms" and dataset.cell:
            preset = replace(preset, angles="usual")
        if dataset.faces is not None:  # light shows a mesh's form, and none of it is stray
            preset = replace(preset, colors_by_height=False, tail=None)
        if dataset.is_crystal and preset.is_one_space:
            preset = replace(
                preset, is_lattice=True, ball=0.34, stick=0.24, tail=None, angles="crystal"
            )
        if len(axes) == 2:
            preset = replace(preset, angles="above", finds_up=False)
        if dataset.thins_out or dataset.in_degrees or is_geographic(axes):
            preset = replace(preset, has_floor=False)  # its shadow would pass for more data
        if dataset.is_simulated and preset.angles == "usual":
            preset = replace(preset, may_be_planar=True)
        share = _SWEEP_SHARE if dataset.thins_out else 1.0
        return replace(
            preset,
            floors_radii=dataset.are_splats,
            holds_light=dataset.are_splats,
            frames_ellipsoids=not dataset.are_splats,
            tripod=_tripod(dataset, tuple(axes)),
            has_particles=dataset.is_simulated,
            dense_share=share,
        )


def _are_coordinates(dataset: Dataset, axes: Sequence[str]) -> bool:
    """By what the source says, or by their names. An array's columns have none."""
    runs = [*usual_axes(axes), dataset.coordinates or ()]
    is_usual = any(set(axes) <= set(run) for run in runs) or set(axes) <= set("xyzXYZ")
    return is_usual or is_geographic(axes) or all(name.isdecimal() for name in axes)


def _tripod(dataset: Dataset, axes: tuple[str, ...]) -> Literal["axes", "cell", "compass"]:
    """A simulation's box has steps and goes by x, y and z. A survey's x is east."""
    if not has_own_axes(dataset, axes):
        return "axes"
    if dataset.kind == "atoms" and dataset.cell and dataset.step is None and len(axes) == 3:
        return "cell"
    return "compass" if dataset.kind == "scan" and dataset.up == "z" and dataset.unit else "axes"


_SWEEP_SHARE = 0.93
_PRESETS: dict[Kind, Preset] = {
    "table": Preset(largest_radius=1 / 85, most_arrows=2000),
    "embedding": Preset(is_one_space=True, largest_radius=1 / 85, most_arrows=400),
    "scan": Preset(
        is_surface=True,
        is_photographic=True,
        colors_by_height=True,
        tail=1.25,  # the rest is stray returns
        finds_up=True,
        angles="scan",
    ),
    "atoms": Preset(leads_units=True, finish="glossy", tail=2.4, angles="molecule"),
    "particles": Preset(leads_units=True),
}
