"""What is to be saved, and how. All of it is checked before any long work."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from motes import checks
from motes.errors import MotesError
from motes.images import IMAGE_SUFFIXES
from motes.movie.plan import VIDEO_SUFFIXES, Plan, check_numbered, is_numbered
from motes.output import PathLike, check_writable, file_name
from motes.plot.page import VECTOR_SUFFIXES
from motes.scene.settings import RenderOptions

SUFFIXES = (*IMAGE_SUFFIXES, *VECTOR_SUFFIXES, *VIDEO_SUFFIXES, ".html", ".sb3", ".toml")


@dataclass(frozen=True)
class Order:
    path: Path
    size: tuple[int, int]
    effort: RenderOptions
    movie: Plan | None
    block: int
    thumbnail: PathLike | None

    @classmethod
    def checked(
        cls,
        path: PathLike,
        source: Path | None,
        size: tuple[int, int],
        effort: RenderOptions,
        *,
        block: int,
        thumbnail: PathLike | None,
        **filming: Any,
    ) -> "Order":
        """`source` is the figure's input, and `filming` holds the arguments of `Plan.of`."""
        file = _writable(path, source)
        suffix = checks.choice("The output's suffix", file.suffix.lower(), SUFFIXES)
        if thumbnail is not None:
            _writable(thumbnail, source)
            if suffix != ".sb3":
                raise MotesError("thumbnail is for an .sb3 project.")
        movie = Plan.of(path, **filming)
        size = checks.picture_size(*size)
        return cls(movie.path if movie else file, size, effort, movie, block, thumbnail)

    @property
    def suffix(self) -> str:
        return self.path.suffix.lower()


def _writable(path: PathLike, source: Path | None) -> Path:
    file = check_numbered(path) if is_numbered(file_name(path)) else check_writable(path)
    if source and source.exists() and file.exists() and file.samefile(source):
        raise MotesError(f"Cannot write {path}: it is the input. Choose another name.")
    return Path(path)
