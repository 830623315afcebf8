"""A flight: the track of a camera that moves through several views.

The camera is taken as an orbit about what it looks at, so it goes round the data and never rolls.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from motes.checks import Array, Vector
from motes.errors import MotesError
from motes.plot.plot import Plot
from motes.plot.time.tracks import Moment, Track
from motes.plot.view.framing import Framing
from motes.plot.view.pose import Aim, angles_of, facing
from motes.scene import Camera
from motes.scene.geometry import unit

# The parts of an orbit. Angles are in radians. The distance and the slope, which is the tangent of
# half the field of view, are logarithms, so that a zoom has an even pace.
_TARGET, _ELEV, _AZIM, _DISTANCE, _SLOPE, _MIN_ASPECT, _APERTURE = slice(3), *range(3, 9)
_SAMPLES_PER_LEG = 128
_EASING = 0.2  # the share of the time in which it gathers speed, and again in which it stops


@dataclass(frozen=True, eq=False)
class Flight(Track):
    """A spline through `orbits` at `knots`. It has `travelled` so far at each of the `samples`."""

    vertical: Vector
    projection: str
    knots: Array
    orbits: Array
    samples: Array
    travelled: Array

    @classmethod
    def through(cls, plot: Plot, stops: Sequence[Camera | Aim]) -> "Flight":
        cameras = [
            plot.aimed(each).view.camera if isinstance(each, Aim) else each for each in stops
        ]
        if len({camera.projection for camera in cameras}) > 1:
            raise MotesError("A flight keeps one projection, and cameras has both.")
        pose, ups = plot.pose, {camera.up for camera in cameras}
        is_own = len(ups) == 1 and not any(isinstance(each, Aim) for each in stops)
        vertical = cameras[0].up if is_own else pose.up
        box = (plot.view.framing or Framing.fit(plot.bodies, pose)).box
        orbits = np.array([_orbit(_anchored(camera, box), vertical) for camera in cameras])
        orbits[:, _AZIM] = _unwound(orbits[:, _AZIM], stops)
        orbits = _with_detours(orbits, vertical, box)
        orbits = orbits[np.append(True, _distances(orbits) > 1e-9)]
        if len(orbits) < 2:
            raise MotesError("A flight needs views that differ, and cameras has only one.")
        knots = np.append(0, _distances(orbits).cumsum())
        samples = np.unique([np.linspace(*leg, _SAMPLES_PER_LEG) for leg in pairwise(knots)])
        travelled = np.append(0, _distances(_monotone_spline(knots, orbits, samples)).cumsum())
        return cls(vertical, cameras[0].projection, knots, orbits, samples, travelled)

    def apply(self, moment: Moment, frame: int, count: int) -> Moment:
        share = _eased(frame / max(count - 1, 1))
        at = np.interp([share * self.travelled[-1]], self.travelled, self.samples)
        camera = _camera(_monotone_spline(self.knots, self.orbits, at)[0], self.vertical)
        camera = replace(camera, projection=self.projection)
        return moment._replace(view=moment.view.with_camera(camera))


def _anchored(camera: Camera, box: Array) -> Camera:
    """The same picture, with `look_at` slid along the line of sight if it is off the data."""
    middle, forward = box.mean(axis=0), camera.axes[2]
    is_near = math.dist(camera.look_at, middle) <= math.dist(*box) / 2
    depth = (middle - camera.position) @ forward
    if is_near or depth <= 0 or camera.aperture or camera.projection == "orthographic":
        return camera
    return replace(camera, look_at=tuple(camera.position + depth * forward))


def _orbit(camera: Camera, vertical: Vector) -> list[float]:
    angles = np.radians(angles_of(vertical, -camera.axes[2], camera.axes[1]))
    lengths = np.log([camera.distance, math.tan(math.radians(camera.fov) / 2)])
    return [*camera.look_at, *angles, *lengths, camera.min_aspect, camera.aperture]


def _camera(orbit: Array, vertical: Vector) -> Camera:
    turned = facing(vertical, *np.degrees(orbit[[_ELEV, _AZIM]]))
    return replace(
        turned,
        position=tuple(orbit[_TARGET] - math.exp(orbit[_DISTANCE]) * turned.axes[2]),
        look_at=tuple(orbit[_TARGET]),
        fov=float(np.clip(2 * math.degrees(math.atan(math.exp(orbit[_SLOPE]))), 1e-6, 179)),
        min_aspect=float(orbit[_MIN_ASPECT].clip(0, 100)),
        aperture=float(orbit[_APERTURE].clip(0, 1)),
    )


def _unwound(azimuths: Array, stops: Sequence[Camera | Aim]) -> Array:
    """Each leg goes the short way round, unless both its ends state their azimuth: 0 to 270."""
    turns = np.diff(np.unwrap(azimuths))
    for leg, (start, end) in enumerate(pairwise(getattr(each, "azim", None) for each in stops)):
        if start is not None and end is not None:
            turns[leg] = math.radians(end - start)
    return np.asarray(azimuths[0] + np.append(0, turns.cumsum()))


def _with_detours(orbits: Array, vertical: Vector, box: Array) -> Array:
    """A leg whose middle is deeper in the data than its ends gets a stop there, further back."""
    middle, radius = box.mean(axis=0), math.dist(*box) / 2
    stops = [orbits[0]]
    for start, end in pairwise(orbits):
        ends = (math.dist(_camera(each, vertical).position, middle) for each in (start, end))
        clearance, halfway = min(*ends, radius), (start + end) / 2
        camera = _camera(halfway, vertical)
        offset = camera.position - middle
        if np.linalg.norm(offset) < 0.9 * clearance:
            along = offset @ unit(np.subtract(camera.position, camera.look_at))
            back = math.sqrt(along**2 + clearance**2 - offset @ offset) - along
            halfway[_DISTANCE] = math.log(camera.distance + back)
            stops.append(halfway)
        stops.append(end)
    return np.array(stops)


def _distances(orbits: Array) -> Array:
    """How far each picture is from the next: in radians, in e-folds of zoom, and in its heights."""
    steps, zooms = np.diff(orbits, axis=0), orbits[:, _DISTANCE] + orbits[:, _SLOPE]
    heights = 2 * np.exp((zooms[1:] + zooms[:-1]) / 2)
    parts = [steps[:, _TARGET] / heights[:, None], steps[:, [_ELEV, _AZIM, _APERTURE]]]
    # A dolly changes the picture even where the lens makes up for it.
    nearing = np.maximum(np.abs(np.diff(zooms)), np.abs(steps[:, _DISTANCE]))
    return np.asarray(np.linalg.norm(np.column_stack([*parts, nearing]), axis=1))


def _monotone_spline(knots: Array, values: Array, at: Array) -> Array:
    """Cubic Hermite, with Fritsch and Butland's slopes, by which it never overshoots a value."""
    widths = np.diff(knots)[:, None]
    secants = np.diff(values, axis=0) / widths
    before, after = secants[:-1], secants[1:]
    agree = before * after > 0
    inner = 2 * before * after * agree / np.where(agree, before + after, 1)
    slopes = np.vstack([secants[:1], inner, secants[-1:]])
    leg = (np.searchsorted(knots, at, "right") - 1).clip(0, len(widths) - 1)
    t, secant = (at - knots[leg])[:, None] / widths[leg], secants[leg]
    bend = (1 - t) * (slopes[leg] - secant) - t * (slopes[leg + 1] - secant)
    return np.asarray(values[leg] + widths[leg] * t * (secant + (1 - t) * bend))


def _eased(time: float) -> float:
    """The share of the way at that share of the time. The speed rises as a half cosine."""
    if time > 0.5:
        return 1 - _eased(1 - time)
    ramp = min(time, _EASING)
    gathering = (ramp - _EASING / math.pi * math.sin(math.pi * ramp / _EASING)) / 2
    return (gathering + time - ramp) / (1 - _EASING)
