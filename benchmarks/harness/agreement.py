"""Whether two renderers did the same work. Pictures are (H, W, 3 or 4) uint8 sRGB."""

import math
from typing import NamedTuple

import numpy as np
from PIL import Image

from harness.workload import to_linear

_LUMA = np.array([0.2126, 0.7152, 0.0722])

Hits = tuple[np.ndarray, np.ndarray]  # distances, and rows with -1 for a miss


class Check(NamedTuple):
    passed: bool
    finding: str


def same_hits(ours: Hits, theirs: Hits, radius: float, tie: float = 0) -> Check:
    """Rays that hit anything hit it at the same distance, but for a few that graze.

    Shapes that are within `tie` of each other along a ray may be seen in either order.
    """
    hit = (ours[1] >= 0) | (theirs[1] >= 0)
    gap = np.abs(ours[0][hit] - theirs[0][hit])
    # Two spheres can be equally near, but then the distances agree far more closely.
    allowed = np.where(ours[1][hit] == theirs[1][hit], 0.1 * radius, max(0.001 * radius, tie))
    return _few(~(gap < allowed), "of hits differ")


def same_blocked(ours: np.ndarray, theirs: np.ndarray) -> Check:
    return _few(ours != theirs, "of rays differ")


def same_light(ours: np.ndarray, theirs: np.ndarray) -> Check:
    """For one light model: equal light in patches large enough to average the noise away."""
    first, second = _patches(ours, 40), _patches(theirs, 40)
    error = np.abs(first - second).sum() / max(second.sum(), 1e-9)
    return Check(bool(error < 0.05 and second.any()), f"light differs by {error:.1%}")


def same_colors(ours: np.ndarray, theirs: np.ndarray) -> Check:
    """For different light models: the same hues in the same places."""
    patches = (_patches(picture, math.ceil(len(picture) / 36)) for picture in (ours, theirs))
    first, second = (light - light.mean(axis=2, keepdims=True) for light in patches)
    likeness = _correlation(first, second)
    return Check(likeness > 0.9, f"colours correlate at {likeness:.3f}")


def same_outline(ours: np.ndarray, theirs: np.ndarray) -> Check:
    """For different page layouts: the coloured pixels make one shape, at any place and size."""
    likeness = _correlation(_outline(ours), _outline(theirs))
    return Check(likeness > 0.85, f"outlines correlate at {likeness:.3f}")


def noise(picture: np.ndarray, converged: np.ndarray) -> float:
    """The RMS error in 8-bit levels, over the pixels where the cloud covers a black background."""
    covered = converged[..., :3].any(axis=2)
    error = picture[covered][:, :3].astype(float) - converged[covered][:, :3]
    return float(np.sqrt(np.mean(error**2)))


class MovieError(NamedTuple):
    """How a movie differs from its converged self, in the pixels that ever show colour.

    It goes by luma, for an MP4's coarse colour would swamp all else.
    """

    error: float  # RMS, in 8-bit levels
    flicker: float  # the RMS of how that error changes from one frame to the next
    smear: float  # how far it lags behind, in frames

    @classmethod
    def of(cls, frames: np.ndarray, converged: np.ndarray) -> "MovieError":
        """Both are (frames, H, W, 3)."""
        covered = (np.ptp(converged, axis=3) > 24).any(axis=0)
        exact = converged[:, covered] @ _LUMA
        error, back = frames[:, covered] @ _LUMA - exact, -np.diff(exact, axis=0)
        rms = (float(np.sqrt(np.mean(each**2))) for each in (error, np.diff(error, axis=0)))
        # Blur leans towards the next frame as much as towards the last. Only a lag does not.
        lag = (error[1:] + error[:-1]) / 2 * back
        return cls(*rms, float(lag.sum() / max((back**2).sum(), 1e-9)))


def _few(differs: np.ndarray, what: str) -> Check:
    share = float(differs.mean()) if len(differs) else 1.0
    return Check(share < 0.001, f"{share:.3%} {what}")


def _patches(picture: np.ndarray, side: int) -> np.ndarray:
    """Linear light, averaged over squares of `side` pixels."""
    planes = to_linear(picture[..., :3].transpose(2, 0, 1) / np.float32(255))
    return np.dstack([Image.fromarray(plane).reduce(side) for plane in planes])


def _outline(picture: np.ndarray) -> np.ndarray:
    places = np.argwhere(np.ptp(picture[..., :3], axis=2) > 24).astype(float)
    if len(places) > 1:
        # A legend's dots lie far out, so the size is a median.
        places -= places.mean(axis=0)
        places /= np.median(np.linalg.norm(places, axis=1))
    return np.histogramdd(places, bins=12, range=[(-2, 2)] * 2)[0]


def _correlation(first: np.ndarray, second: np.ndarray) -> float:
    if np.ptp(first) < 1e-6 or np.ptp(second) < 1e-6:
        return 0.0
    return float(np.corrcoef(first.ravel(), second.ravel())[0, 1])
