"""Numbered PNGs. Each one records what it was made from, so that a later run can keep it."""

import hashlib
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

from PIL import Image

from motes.checks import Array
from motes.errors import MotesError
from motes.images import encode_png
from motes.movie.plan import numbered, numbers_taken
from motes.output import check_writable, refusing_bad_path, replacing

_KEY, _FORMAT = "motes frame", 1


@dataclass(frozen=True)
class PngSequence:
    """`shared` is a hash of what is drawn round every frame."""

    pattern: Path
    shared: bytes

    @classmethod
    def open(cls, pattern: Path, count: int, page: Array) -> "PngSequence":
        """A sequence of `count` frames. `page` is a frame with no points in it."""
        _check_room(pattern, count)
        with refusing_bad_path(pattern):
            pattern.parent.mkdir(exist_ok=True)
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


def _check_room(pattern: Path, count: int) -> None:
    """Refuse files in the way of `count` frames: protected ones, and any past the last.

    An encoder would run on into those, and they are not ours to delete.
    """
    with refusing_bad_path(pattern):
        taken = numbers_taken(pattern) if pattern.parent.is_dir() else []
    if later := [numbered(pattern, number).name for number in taken if number >= count]:
        names = " to ".join(dict.fromkeys([later[0], later[-1]]))
        raise MotesError(
            f"This movie ends at {numbered(pattern, count - 1).name}, and would run on into "
            f"{names} of an earlier one.\nRemove those, or choose another name."
        )
    for number in taken:
        check_writable(numbered(pattern, number))
