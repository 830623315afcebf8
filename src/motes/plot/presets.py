"""What each kind of data gets by default. No other part of a plot asks what kind it is."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from motes.data.chemistry.molecules import has_own_axes
from motes.data.cloud import Cloud
from motes.readers import Dataset
from motes.readers.dataset import Kind


@dataclass(frozen=True)
class Preset:
    """The defaults for a table, an embedding, a scan or a simulation, along the drawn axes."""

    is_one_space: bool = False
    """The axes are lengths of one space, however much their ranges differ."""
    leads_units: bool = False
    """Other layers are converted to its unit, for its bonds and its box are in that."""
    is_surface: bool = False
    """The points lie on surfaces, which they should close."""
    floors_radii: bool = False
    """Its own radii may be too small to see."""
    finish: str = "matte"
    is_photographic: bool = False
    """Its own colours hold light and shade already."""
    colors_by_height: bool = False
    tail: float | None = None
    """How many radii of its core a thinning tail is framed for. None frames all but strays."""
    dense_share: float = 1.0
    """The share of the points to frame, where they thin out without end."""
    finds_up: bool = False
    angles: Literal["usual", "above", "scan", "molecule"] = "usual"
    """How the camera's elevation and azimuth are chosen."""

    @classmethod
    def of(cls, cloud: Cloud) -> "Preset":
        return cls.along(cloud.dataset, cloud.axes)

    @classmethod
    def along(cls, dataset: Dataset, axes: Sequence[str]) -> "Preset":
        preset = _PRESETS[kind := dataset.kind_along(axes)]
        if kind not in ("table", "embedding"):
            preset = replace(preset, is_one_space=has_own_axes(dataset, tuple(axes)))
        if kind == "atoms" and dataset.cell:
            preset = replace(preset, angles="usual")
        if len(axes) == 2:
            preset = replace(preset, angles="above", finds_up=False)
        share = _SWEEP_SHARE if dataset.thins_out else 1.0
        return replace(preset, floors_radii=dataset.are_splats, dense_share=share)


_SWEEP_SHARE = 0.93
_PRESETS: dict[Kind, Preset] = {
    "table": Preset(),
    "embedding": Preset(is_one_space=True),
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
