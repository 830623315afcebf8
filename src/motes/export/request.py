"""What is to be saved, and how. All of it is checked before any long work."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from motes import checks
from motes.errors import MotesError
from motes.export.save_options import SaveOptions
from motes.images import IMAGE_SUFFIXES
from motes.movie.plan import VIDEO_SUFFIXES, MoviePlan, check_numbered, is_numbered
from motes.output import PathLike, check_writable, file_name
from motes.page.size import PageSize
from motes.scene.settings import RenderOptions

VECTOR_SUFFIXES = (".pdf", ".svg")
SUFFIXES = (*IMAGE_SUFFIXES, *VECTOR_SUFFIXES, *VIDEO_SUFFIXES, ".html", ".sb3", ".toml")


@dataclass(frozen=True)
class ExportRequest:
    """The arguments of `save`, checked. `time` is the column of an HTML file's slider."""

    path: Path
    size: PageSize
    options: RenderOptions
    movie: MoviePlan | None
    block: int
    thumbnail: PathLike | None
    time: Any = None

    @classmethod
    def checked(cls, path: PathLike, inputs: Sequence[Path], given: SaveOptions) -> "ExportRequest":
        """Check what was given. `inputs` are the figure's files, which no output may replace."""
        size = PageSize.checked(given.width, given.height, given.dpi, given.font_size)
        options = RenderOptions(given.samples, given.seed, given.threads, given.backend)
        file = _writable(path, inputs)
        suffix = checks.choice("The output's suffix", file.suffix.lower(), SUFFIXES)
        if given.thumbnail is not None:
            _writable(given.thumbnail, inputs)
            if suffix != ".sb3":
                raise MotesError("thumbnail is for an .sb3 project.")
        slid, played = (given.time, None) if suffix == ".html" else (None, given.time)
        movie = MoviePlan.of(path, given.frames, given.fps, given.motion, played, given.cameras)
        target = movie.path if movie else file
        return cls(target, size, options, movie, given.block, given.thumbnail, slid)

    @property
    def suffix(self) -> str:
        return self.path.suffix.lower()


def _writable(path: PathLike, inputs: Sequence[Path]) -> Path:
    file = check_numbered(path) if is_numbered(file_name(path)) else check_writable(path)
    if file.exists() and any(os.path.exists(each) and file.samefile(each) for each in inputs):  # noqa: PTH110
        raise MotesError(f"Cannot write {path}: it is the input. Choose another name.")
    return Path(path)
