"""What is to be saved, and how. All of it is checked before any long work."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from motes import checks
from motes.errors import MotesError
from motes.images import IMAGE_SUFFIXES
from motes.layout.size import PageSize
from motes.movie.plan import VIDEO_SUFFIXES, MoviePlan, check_numbered, is_numbered
from motes.output import PathLike, check_writable, file_name
from motes.scene.settings import RenderOptions

VECTOR_SUFFIXES = (".pdf", ".svg")
SUFFIXES = (*IMAGE_SUFFIXES, *VECTOR_SUFFIXES, *VIDEO_SUFFIXES, ".html", ".sb3", ".toml")


@dataclass(frozen=True)
class ExportRequest:
    path: Path
    size: PageSize
    options: RenderOptions
    movie: MoviePlan | None
    block: int
    thumbnail: PathLike | None
    time: Any = None  # the column that an HTML file's slider goes through

    @classmethod
    def checked(
        cls,
        path: PathLike,
        inputs: Sequence[Path],
        size: PageSize,
        options: RenderOptions,
        *,
        block: int,
        thumbnail: PathLike | None,
        **filming: Any,
    ) -> "ExportRequest":
        """`inputs` are the figure's files, and `filming` holds the arguments of `MoviePlan.of`."""
        file = _writable(path, inputs)
        suffix = checks.choice("The output's suffix", file.suffix.lower(), SUFFIXES)
        if thumbnail is not None:
            _writable(thumbnail, inputs)
            if suffix != ".sb3":
                raise MotesError("thumbnail is for an .sb3 project.")
        time = filming["time"] if suffix == ".html" else None
        movie = MoviePlan.of(path, **filming | ({} if time is None else {"time": None}))
        return cls(movie.path if movie else file, size, options, movie, block, thumbnail, time)

    @property
    def suffix(self) -> str:
        return self.path.suffix.lower()


def _writable(path: PathLike, inputs: Sequence[Path]) -> Path:
    file = check_numbered(path) if is_numbered(file_name(path)) else check_writable(path)
    if file.exists() and any(os.path.exists(each) and file.samefile(each) for each in inputs):  # noqa: PTH110
        raise MotesError(f"Cannot write {path}: it is the input. Choose another name.")
    return Path(path)
