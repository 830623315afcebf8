"""Pick a file's reader, and a frame of what it reads.

A format is a module with `read(path) -> Dataset`, or with `frames(path) -> Frames` if its files
can hold several. Its messages need not name the file: that is added here.
"""

import zlib
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from importlib import import_module
from itertools import islice
from pathlib import Path
from types import ModuleType

from motes.errors import MotesError, suggestion
from motes.readers.dataset import Dataset
from motes.readers.options import ANNDATA_OPTIONS, ReadOptions
from motes.readers.streams import is_gzipped, open_binary

Frames = Iterator[Callable[[], Dataset]]
"""A frame is parsed only when it is called, so that passing over it costs little."""

_SUFFIXES = {
    "delimited": (".csv", ".tsv", ".tab", ".txt", ".dat"),
    "parquet": (".parquet", ".pq"),
    "npy": (".npy", ".npz"),
    "h5ad": (".h5ad",),
    "ply": (".ply",),
    "las": (".las", ".laz"),
    "pcd": (".pcd",),
    "pts": (".pts", ".asc", ".xyzrgb", ".xyzn"),
    "xyz": (".xyz", ".extxyz"),
    "lammps": (".lammpstrj", ".dump"),
    "pdb": (".pdb", ".ent", ".cif", ".mmcif"),
}
_FORMATS = {suffix: name for name, suffixes in _SUFFIXES.items() for suffix in suffixes}
_NEED_SEEKING = ("parquet", "npy", "h5ad", "las")


def load(path: Path, options: ReadOptions, wanted: Sequence[str] = ()) -> Dataset:
    """Read one frame of a file. A negative `frame` counts from the end."""
    frame = options.frame
    with _named_in_errors(path):
        latest: deque[Callable[[], Dataset]] = deque(maxlen=min(max(1, -int(frame)), 2**31))
        count, remaining = 0, _frames(path.expanduser(), options, wanted)
        for count, parse in enumerate(remaining, start=1):
            latest.append(parse)
            if count == frame + 1:
                break
        if -count <= frame < count:
            dataset = latest[0]()
            if dataset.table.empty:
                others = count > 1 or next(remaining, None)
                raise MotesError(f"{f'Frame {frame}' if others else 'It'} holds no points.")
            return dataset
        held = f"frames 0 to {count - 1}" if count > 1 else "only frame 0"
        raise MotesError(f"There is no frame {frame}: it has {held if count else 'no points'}.")


def tile(path: Path, options: ReadOptions | None = None) -> Dataset:
    """Read a file that is one part of a cloud, and so may be empty."""
    with _named_in_errors(path):
        return next(_frames(path, options or ReadOptions(), ()))()


def frames(path: Path, options: ReadOptions) -> Iterator[Dataset]:
    with _named_in_errors(path):
        for parse in _frames(path.expanduser(), options, ()):
            yield parse()


def is_trajectory(path: Path) -> bool:
    """Whether a second frame can be read."""
    with suppress(MotesError), _named_in_errors(path):
        return len(list(islice(_frames(path, ReadOptions(), ()), 2))) == 2
    return False


def _frames(path: Path, options: ReadOptions, wanted: Sequence[str]) -> Frames:
    name = _format_of(path)
    reader: ModuleType = import_module(f"motes.readers.{name}")
    options.allow(ANNDATA_OPTIONS if name == "h5ad" else ())
    if name == "h5ad":
        yield lambda: reader.read(path, options, wanted)
    elif hasattr(reader, "frames"):
        yield from reader.frames(path)
    else:
        yield lambda: reader.read(path)


def _format_of(path: Path) -> str:
    if path.is_dir():
        raise MotesError("It is a folder, not a file.")
    if not path.is_file():
        neighbours = [p.name for p in path.parent.iterdir()] if path.parent.is_dir() else []
        raise MotesError(f"There is no such file.{suggestion(path.name, neighbours)}")
    with open_binary(path) as stream:
        start = stream.read(5)
    if not start:
        raise MotesError("It is empty.")
    # LAMMPS dumps go by any name, such as dump.melt or run.txt.
    if start == b"ITEM:":
        return "lammps"
    suffix = (Path(path.stem) if is_gzipped(path) else path).suffix.lower()
    if suffix not in _FORMATS:
        raise MotesError(
            f"The suffix {suffix!r} is no format that motes reads.\nIt reads {' '.join(_FORMATS)}."
        )
    if is_gzipped(path) and _FORMATS[suffix] in _NEED_SEEKING:
        raise MotesError(f"A gzipped {suffix} file cannot be read in place. Unpack it first.")
    return _FORMATS[suffix]


@contextmanager
def _named_in_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except MotesError as error:
        raise MotesError(f"{path}: {error}") from error.__cause__
    except UnicodeDecodeError as error:
        raise MotesError(f"{path}: It is not UTF-8 text. Save it again as UTF-8.") from error
    except (EOFError, zlib.error) as error:
        raise MotesError(f"{path}: The gzip data is damaged or cut short.") from error
    except OSError as error:
        raise MotesError(f"{path}: {error.strerror or error}.") from error
    except MemoryError as error:
        raise MotesError(f"{path}: There is not enough memory to read it.") from error
