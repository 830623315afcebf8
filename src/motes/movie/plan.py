"""What kind of movie is asked for, and where it goes. All is checked before any long work."""

import os
import re
from dataclasses import dataclass
from numbers import Integral
from pathlib import Path
from typing import Any

from motes import checks, limits
from motes.errors import MotesError, import_extra, notice
from motes.output import PathLike, check_writable, expanded
from motes.plot.arguments import as_viewpoint
from motes.plot.view.pose import Aim
from motes.scene import Camera

VIDEO_SUFFIXES = (".mp4", ".gif", ".webp")
MOTIONS = ("turntable", "light", "trajectory")
FRAMES, FPS = 120, 25
# A GIF's delays are in hundredths of a second, and browsers slow a delay of one down to ten.
_FASTEST = {".gif": 50, ".mp4": 240, ".webp": 90}
_RANGE = re.compile(r"(-?\d{1,9})?(:(-?\d{1,9})?){1,2}|-?\d{1,9}")
_NUMBER = re.compile(r"%(0[1-9])?d(?![A-Za-z])")


@dataclass(frozen=True)
class MoviePlan:
    """The arguments of a movie, checked. `stops` are the views that a flight goes through."""

    path: Path
    motions: frozenset[str]
    frames: int | slice | None
    fps: float
    time: Any
    motion_is_default: bool
    stops: tuple[Camera | Aim, ...] = ()

    @classmethod
    def of(
        cls, path: PathLike, frames: Any, fps: Any, motion: Any, time: Any, cameras: Any
    ) -> "MoviePlan | None":
        """None if it is a still that is asked for."""
        given = {"frames": frames, "motion": motion, "time": time, "cameras": cameras, "fps": fps}
        asked = [name for name, value in given.items() if value is not None]
        file = expanded(path)
        suffix = file.suffix.lower()
        if suffix in VIDEO_SUFFIXES:
            import_extra("imageio_ffmpeg", "movie", f"Writing {suffix}")
            fps = checks.number("fps", FPS if fps is None else fps, 0.1, _FASTEST[suffix])
        elif is_numbered(file) or (suffix == ".png" and asked not in ([], ["fps"])):
            if fps is not None:
                notice("Numbered PNGs have no rate, so fps has no effect.")
            fps = FPS
            if not is_numbered(file):
                file = file.with_stem(f"{file.stem}_%04d")
        elif asked:
            raise MotesError(
                f"{asked[0]} is for a movie: .mp4, .gif, .webp, or numbered PNGs such as %04d.png."
            )
        else:
            return None
        if not isinstance(time, str | int | None):
            raise checks.refuse("time", "the name of a column", time)
        frames, is_default = _frames(frames), motion is time is None
        is_range = isinstance(frames, slice)
        stops = () if cameras is None else _stops(cameras)
        if is_range and is_default:
            motion = "trajectory"
        motions = frozenset[str]() if stops and motion is time is None else _motions(motion, time)
        if stops and "turntable" in motions:
            raise MotesError("cameras and the motion turntable both move the camera. Give one.")
        if is_range and "trajectory" not in motions:
            raise MotesError("A range of frames picks steps, and is for the motion trajectory.")
        return cls(file, motions, frames, fps, time, is_default and not is_range, stops)


def is_numbered(path: PathLike) -> bool:
    file = Path(path)
    return file.suffix.lower() == ".png" and bool(_NUMBER.search(file.name))


def numbered(pattern: Path, number: int) -> Path:
    return pattern.with_name(_NUMBER.sub(lambda match: match[0] % number, pattern.name))


def numbers_taken(pattern: Path) -> list[int]:
    """The numbers of the files that are there under that pattern, in order."""
    before, *_, after = _NUMBER.split(pattern.name)
    found = re.compile(rf"{re.escape(before)}(\d+).*", re.DOTALL).fullmatch
    names = [each.name for each in pattern.parent.iterdir() if each.name.endswith(after)]
    pairs = ((int(match[1]), match[0]) for match in map(found, names) if match)
    return sorted(number for number, name in pairs if numbered(pattern, number).name == name)


def check_numbered(pattern: PathLike) -> Path:
    """Their folder need not exist yet, but the one above it must."""
    file = numbered(expanded(pattern), 0)
    return check_writable(file if os.path.lexists(file.parent) else file.parent)


def _stops(cameras: Any) -> tuple[Camera | Aim, ...]:
    if not isinstance(cameras, list | tuple) or not 2 <= len(cameras) <= limits.MAX_STOPS:
        raise checks.refuse("cameras", f"a list of 2 to {limits.MAX_STOPS:,} views", cameras)
    return tuple(map(as_viewpoint, cameras))


def _frames(frames: Any) -> int | slice | None:
    """A count, or the steps that a range, a slice or the text "start:stop:stride" picks."""
    if isinstance(frames, str) and _RANGE.fullmatch(frames):
        parts = [int(part) if part else None for part in frames.split(":")]
        frames = slice(*parts) if parts[1:] else parts[0]
    if not isinstance(frames, range | slice):
        return None if frames is None else checks.whole("frames", frames, 1, limits.MAX_FRAMES)
    ends = frames.start, frames.stop, frames.step
    if not all(isinstance(end, Integral | None) for end in ends) or (
        ends[2] is not None and ends[2] < 1
    ):
        raise checks.refuse("frames", "a count, or a rising range of steps", frames)
    return slice(*ends)


def _motions(motion: Any, time: Any) -> frozenset[str]:
    if motion is None:
        motion = "turntable" if time is None else "trajectory"
    names = [name.strip() for name in motion.split(",")] if isinstance(motion, str) else motion
    if not isinstance(names, list | tuple) or not names:
        names = [motion]
    chosen = {checks.choice("motion", name, MOTIONS) for name in names}
    return frozenset(chosen if time is None else {*chosen, "trajectory"})
