"""The light and the surroundings that a plot is shot in."""

from typing import Any

import numpy as np

from motes.checks import Vector
from motes.scene import Camera, Light, Sky, model
from motes.scene.color import to_linear
from motes.scene.geometry import unit

_AMBIENT, _BRIGHT_AMBIENT = 0.58, 0.86
DIMMED_AMBIENT = 0.13


def ambient(count: int, photographic: bool) -> float:
    """More for a crowd, whose points shade each other, and for colours that hold shade already."""
    crowding = 1 if photographic else np.clip(np.log10(count / 20_000) / np.log10(50), 0, 1)
    return float(_AMBIENT + crowding * (_BRIGHT_AMBIENT - _AMBIENT))


def interreflection(photographic: bool) -> float:
    """A scan's own colours are often dark, and hold the shade of their crevices already."""
    return 0.4 if photographic else 1.0


def light_towards(direction: Any) -> Light:
    return Light(direction=tuple(direction), intensity=0.92, size=8)


def key_light(camera: Camera, up: Vector) -> Light:
    """Over the left shoulder, and high enough from any view to keep the shadow near the cloud."""
    right, screen_up, forward = camera.axes
    return light_towards(unit(unit(up) + 0.3 * screen_up - 0.55 * right - 0.5 * forward))


def surroundings(up: Vector) -> Sky:
    """What shiny points reflect. A plain background would leave them flat, or black."""
    return Sky((0.62, 0.62, 0.65), (1, 1, 1), ground=(0.2, 0.2, 0.22), up=up)


def page_color(background: Any) -> Vector:
    """What lies behind the points. A transparent picture is taken to go on white paper."""
    red, green, blue = np.ones(3) if isinstance(background, str) else background
    return red, green, blue


def ambient_beside(light: Light, usual: float) -> float:
    """At its `usual` level, ambient light would hide the pool of light round a lamp."""
    return usual if light.falloff is None else DIMMED_AMBIENT


def ink(page: Vector) -> Vector:
    """A neutral colour that stands out on a page."""
    return (0.92, 0.92, 0.94) if is_dark(page) else (0.2, 0.21, 0.25)


def is_dark(color: Vector) -> bool:
    """Whether what is drawn on it must be light."""
    return bool(to_linear(color) @ model.LUMINANCE < 0.19)
