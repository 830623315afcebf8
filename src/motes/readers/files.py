"""Read a file, or a trajectory that is spread over several, and pick one of its frames."""

import zlib
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from itertools import chain, islice
from pathlib import Path

from motes.errors import MotesError, notice
from motes.read_arguments import Input
from motes.readers.atoms import lammps_data
from motes.readers.atoms.atom_order import in_first_order
from motes.readers.atoms.topology import Topology
from motes.readers.dataset import Dataset, Frames, concatenate
from motes.readers.formats import POSITIONS_ONLY, WITHOUT_POSITIONS, format_of
from motes.readers.options import ReadOptions
from motes.readers.pipes import PipeCopy
from motes.readers.scans import meshes
from motes.readers.streams import suffix_of

# The suffixes of a topology that lies beside its trajectory. Those with bonds come first.
_TOPOLOGIES = (".psf", ".gro", ".pdb", ".tpr", ".data", ".lmp")


@dataclass(frozen=True)
class FileSeries:
    """One trajectory in several files. The files of one of its `steps` are tiles.

    As a path it stands for its first file.
    """

    steps: tuple[tuple[Path, ...], ...]
    topology: Path | None = None

    def __fspath__(self) -> str:
        return str(self.steps[0][0])

    @property
    def name(self) -> str:
        return self.steps[0][0].name


File = Path | FileSeries | PipeCopy
"""What reads as one file."""


def paths_of(file: File) -> tuple[Path, ...]:
    """Every file on the disk that reading it opens."""
    if isinstance(file, FileSeries):
        return (*chain(*file.steps), *filter(None, [file.topology]))
    return (Path(file),)


def load(path: File, options: ReadOptions, wanted: Sequence[str] = ()) -> Dataset:
    """Read one frame of a file. A negative `frame` counts from the end."""
    frame = options.frame
    with named_in_errors(path):
        latest: deque[Callable[[], Dataset]] = deque(maxlen=min(max(1, -int(frame)), 2**31))
        count, remaining = 0, _frames(path, options, wanted)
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


def load_mesh(path: File) -> Dataset:
    """Read a file with its faces, if it has any."""
    with named_in_errors(path):
        file = Path(path).expanduser()
        if format_of(file).name not in ("ply", "meshes"):
            raise MotesError(
                "It is no mesh. Faces are read from PLY, OBJ, OFF, STL and glTF files."
            )
        return meshes.read(file, with_faces=True)


def first_frame(path: Path, options: ReadOptions | None = None) -> Dataset:
    """Read a file's first frame, even if it is empty."""
    with named_in_errors(path):
        for parse in _frames(path, options or ReadOptions(), ()):
            return parse()
        raise MotesError("It holds no points.")


def frames(path: File, options: ReadOptions) -> Iterator[Dataset]:
    return (parse() for parse in parsers(path, options))


def parsers(path: File, options: ReadOptions) -> Frames:
    with named_in_errors(path):
        for parse in _frames(path, options, ()):
            yield named_in_errors(path)(parse)


def count_frames(path: File, most: int, options: ReadOptions | None = None) -> int:
    """How many frames can be read, up to `most`."""
    count = 0
    with suppress(MotesError), named_in_errors(path):
        for _ in islice(_frames(path, options or ReadOptions(), ()), most):
            count += 1
    return count


def is_trajectory(path: File) -> bool:
    return count_frames(path, 2) == 2


def may_have_ids(path: File) -> bool:
    """Whether the file's format has ids of its own, which are no mere count of the rows."""
    with suppress(MotesError, OSError):  # A file that has gone has no other steps to give.
        return format_of(Path(path).expanduser()).has_ids
    return False


def _frames(path: File, options: ReadOptions, wanted: Sequence[str]) -> Frames:
    if isinstance(path, FileSeries):
        parsers = _series_frames(path, options)
    else:
        parsers = _file_frames(path, options, wanted)
    # A trajectory's own faults are told before its lack of a topology.
    parsers = chain(list(islice(parsers, 1)), parsers)
    if topology := _topology_for(path):
        pair = partial(topology.paired, format_name=format_of(Path(path).expanduser()).name)
        yield from (partial(_paired, pair, parse) for parse in parsers)
    else:
        yield from in_first_order(parsers) if isinstance(path, FileSeries) else parsers


def _topology_for(path: File) -> Topology | None:
    """The topology that was given, or for bare positions, one of the same name."""
    if isinstance(path, FileSeries) and path.topology:
        return _read_topology(path.topology)
    if suffix_of(run := Path(path).expanduser()) not in POSITIONS_ONLY:
        return None
    if beside := next(filter(Path.is_file, map(run.with_suffix, _TOPOLOGIES)), None):
        return _read_topology(beside)
    notice(f"{run.name} does not name its atoms. Give its topology too, in a list of both.")
    return None


def _read_topology(path: Path) -> Topology:
    with named_in_errors(path):
        if suffix_of(path) in WITHOUT_POSITIONS:
            return Topology.without_positions(path)
        if format_of(path).name == "lammps_data":
            system, types = lammps_data.read_with_types(path)
            return Topology.of(system, has_ids=True, types=types)
        return Topology.of(load(path, ReadOptions()), may_have_ids(path))


def _series_frames(series: FileSeries, options: ReadOptions) -> Frames:
    for tiles in series.steps:
        parts = [_file_frames(file, options) for file in tiles]
        yield from (partial(_joined, parsers) for parsers in zip(*parts, strict=False))


def _paired(pair: Callable[[Dataset], Dataset], parse: Callable[[], Dataset]) -> Dataset:
    return pair(parse())


def _joined(parsers: Sequence[Callable[[], Dataset]]) -> Dataset:
    parts = [parse() for parse in parsers]
    if len(parts) == 1:
        return parts[0]
    return concatenate([part for part in parts if len(part.table)] or parts)


def _file_frames(path: Path | PipeCopy, options: ReadOptions, wanted: Sequence[str] = ()) -> Frames:
    with named_in_errors(path):
        file = Path(path).expanduser()
        format = format_of(file)
        options.check_suit(format.input)
        reader = import_module(f"motes.readers.{format.module}")
        arguments: list[object] = [file, options] if format.input else [file]
        arguments += [wanted] if format.input is Input.ANNDATA else []
        several = hasattr(reader, "frames")
        for parse in reader.frames(*arguments) if several else [partial(reader.read, *arguments)]:
            yield named_in_errors(path)(parse)


@contextmanager
def named_in_errors(path: File) -> Iterator[None]:
    """Start an error's message with the file's name. Where this is nested, the innermost wins."""
    try:
        yield
    except (MotesError, EOFError, zlib.error, OSError, MemoryError) as error:
        if isinstance(error, MotesError) and hasattr(error, "filename"):
            raise
        name = path.name if isinstance(path, PipeCopy) else Path(path)
        named = MotesError(f"{name}: {_explained(error)}")
        vars(named)["filename"] = name
        raise named from error.__cause__ if isinstance(error, MotesError) else error


def _explained(error: Exception) -> str:
    match error:
        case EOFError() | zlib.error():
            return "The gzip data is damaged or cut short."
        case OSError():
            return f"{error.strerror or error}."
        case MemoryError():
            return "There is not enough memory to read it."
    return str(error)
