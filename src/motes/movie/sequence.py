"""Numbered PNGs. Each one records what it was made from, so that a later run can keep it."""

import hashlib
from dataclasses import dataclass
from importlib.metadata import version
from itertools import count, takewhile
from pathlib import Path

from PIL import Image

from motes.checks import Array
from motes.errors import MotesError, notice
from motes.images import encode_png
from motes.movie.plan import numbered
from motes.output import replacing

_KEY, _FORMAT = "motes frame", 1


@dataclass(frozen=True)
class PngSequence:
    """`shared` is a hash of what is drawn round every frame."""

    pattern: Path
    shared: bytes

    @classmethod
    def open(cls, pattern: Path, page: Array) -> "PngSequence":
        """`page` is a frame with no points in it."""
        try:
            pattern.parent.mkdir(exist_ok=True)
        except OSError as error:
            raise MotesError(f"Cannot make {pattern.parent}: {error.strerror}.") from error
        facts = f"{version('motes')} {page.shape}".encode()
        return cls(pattern, hashlib.sha256(facts + page.tobytes()).digest())

    def stamp(self, fingerprint: bytes) -> str:
        return f"{_FORMAT}:{hashlib.sha256(self.shared + fingerprint).hexdigest()}"

    def has(self, number: int, stamp: str) -> bool:
        """Whether the frame is there, undamaged, and would be made the same again."""
        try:
            with Image.open(numbered(self.pattern, number), formats=["PNG"]) as image:
                found = image.info.get(_KEY)
                image.verify()
        except (OSError, SyntaxError, ValueError, Image.DecompressionBombError):
            return False
        return bool(found == stamp)

    def write(self, number: int, stamp: str, rgba: Array, threads: int | None) -> None:
        with replacing(numbered(self.pattern, number)) as draft:
            draft.write_bytes(encode_png(rgba, {_KEY: stamp}, threads=threads))

    def mention_leftovers(self, frames: int) -> None:
        """A player would run on into them, but they are not ours to delete."""
        later = list(takewhile(Path.exists, (numbered(self.pattern, n) for n in count(frames))))
        if later:
            names = " to ".join(dict.fromkeys([later[0].name, later[-1].name]))
            notice(f"Left from an earlier movie, and no part of this one: {names}.")
