"""Standard input and other pipes, which have no suffix and can be read only once."""

import re
import shutil
import sys
import weakref
import zlib
from contextlib import nullcontext
from pathlib import Path
from tempfile import mkdtemp

from motes.errors import MotesError

_STDIN = "-"
_SNIFFED_BYTES = 2**16
_GZIP_START = b"\x1f\x8b"
_SEEKING = {
    b"PAR1": "Parquet",
    b"ARROW1": "Feather",
    b"\x93NUMPY": "NumPy",
    b"PK\x03\x04": "Excel or NumPy",
    b"\xd0\xcf\x11\xe0": "Excel",
    b"\x89HDF": "HDF5",
    b"# vtk DataFile": "VTK",
    b"LASF": "LAS",
    b"ASTM-E57": "E57",
    b"\xdf\x65\xdf\x65": "GSD",
    b"\0\0\x07\xcb": "XTC",
    b"\0\0\x07\xc9": "TRR",
    b"T\0\0\0CORD": "DCD",
}
# The first that matches decides. `formats` knows LAMMPS's and COLMAP's files under any suffix.
_STARTS = {
    ".ply": rb"ply\s",
    ".fits": rb"SIMPLE  =",
    ".ecsv": rb"# %ECSV",
    ".glb": rb"glTF",
    ".pcd": rb"(#.*\n)*(VERSION|FIELDS) ",
    ".toml": rb"(#.*\n|\s)*(\w+ *= *[\d\"\[{]|\[\[?[a-z_.]+\]\]? *\r?\n)",
    ".json": rb"\s*(\{\s*\"|\[\s*[\[{])",
    ".cif": rb"(#.*\n|\s)*data_\S*\s*?\n",
    ".mol2": rb"(#.*\n|\s)*@<TRIPOS>",
    ".sdf": rb"(.*\n){3}.*V[23]000",
    ".pdb": rb"(.*\n)*?(ATOM  |HETATM)[ \w]{5} |HEADER {4}",
    ".off": rb"C?N?OFF\s",
    ".stl": rb"solid\b.*\s+facet ",
    ".obj": rb"((#|mtllib |usemtl |[ogs] ).*\n|\s)*v +[-.\d]",
    ".xyz": rb"\s*\d+\s*?\n",
    ".gro": rb".*\n *\d+\s*?\n[ \d]{4}\d",
    ".vasp": rb".*\n *-?[\d.]+\s*?\n(\s*(\S+ +){2}\S+\s*?\n){3} *[A-Z\d]",
}


class PipeCopy:
    """A temporary copy of all that came through a pipe, which lasts as long as this object.

    As a path it stands for that file, whose suffix suits what it holds.
    """

    def __init__(self, pipe: Path) -> None:
        is_stdin = str(pipe) == _STDIN
        self.name = "standard input" if is_stdin else str(pipe)
        if is_stdin and not hasattr(sys.stdin, "buffer"):
            raise MotesError("There is no standard input to read.")
        folder = Path(mkdtemp(prefix="motes-"))
        weakref.finalize(self, shutil.rmtree, folder, ignore_errors=True)
        try:
            with nullcontext(sys.stdin.buffer) if is_stdin else pipe.open("rb") as stream:
                start = stream.read(_SNIFFED_BYTES)
                self._check_sequential(start)
                stem = "stdin" if is_stdin else pipe.name
                self.file = folder / (stem if pipe.suffix else stem + _suffix(start))
                with self.file.open("wb") as copy:
                    copy.write(start)
                    shutil.copyfileobj(stream, copy)
        except (OSError, zlib.error) as error:
            raise MotesError(f"{self.name}: {getattr(error, 'strerror', error)}.") from error

    def __fspath__(self) -> str:
        return str(self.file)

    def _check_sequential(self, start: bytes) -> None:
        for format in (name for magic, name in _SEEKING.items() if start.startswith(magic)):
            raise MotesError(
                f"{self.name}: It is {format} data, which must seek, and a pipe cannot. "
                "Save it as a file, and give that file's path."
            )


def is_pipe(path: Path) -> bool:
    """Whether a path is a pipe. Standard input always counts, for it has no suffix."""
    is_stream = str(path) in (_STDIN, "/dev/stdin") or path.parent == Path("/dev/fd")
    try:
        return is_stream or path.is_fifo()
    except OSError:  # Reading it will say what is wrong.
        return False


def _suffix(start: bytes) -> str:
    packing = ".gz" if start.startswith(_GZIP_START) else ""
    if packing:
        start = zlib.decompressobj(wbits=31).decompress(start, _SNIFFED_BYTES)
    start = start.removeprefix(b"\xef\xbb\xbf")
    return next((s for s, pattern in _STARTS.items() if re.match(pattern, start)), ".csv") + packing
