"""Open files, gzipped or not, and hold what they claim against what they can contain."""

import gzip
import io
import os
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO, TextIO

from motes.errors import MotesError, notice
from motes.limits import FREELY_UNPACKED_BYTES, MAX_COLUMNS, MAX_COMPRESSION_RATIO, MAX_POINTS

ZARR_GROUP_FILES = (".zgroup", "zarr.json")
# A table has too few letters to tell more apart: with 1251 as well, Å and é often become Cyrillic.
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "cp1252")
# Another code page's words come out as accented letters alone, or as long runs of odd signs.
_OTHER_ALPHABET = re.compile(
    r"[À-ÿ](?<![A-Za-zÀ-ÿ].)[À-ÿ]++(?![A-Za-z])|([^\0-\x7f])(?!\1\1)[^\0-\x7f]{3}"
)


def is_zarr_folder(path: Path) -> bool:
    return suffix_of(path) == ".zarr" or any(os.path.isfile(path / n) for n in ZARR_GROUP_FILES)  # noqa: PTH113


def is_gzipped(path: Path) -> bool:
    return path.suffix.lower() == ".gz"


def suffix_of(path: Path) -> str:
    """The suffix that tells a file's format, in lower case and before any .gz."""
    return (Path(path.stem) if is_gzipped(path) else path).suffix.lower()


def open_binary(path: Path) -> BinaryIO:
    """Open a file's content, unpacking it on the way if it is gzipped."""
    return io.BufferedReader(_BoundedGzip(path)) if is_gzipped(path) else path.open("rb")


def open_text(path: Path) -> TextIO:
    return as_text(open_binary(path))


def as_text(stream: BinaryIO) -> TextIO:
    """Decode a format that is ASCII but for its comments, which may be in any encoding."""
    return io.TextIOWrapper(stream, encoding="utf-8-sig", errors="replace")


def read_text(path: Path, encoding: str | None = None) -> str:
    """A file's text, with each line ending in a line feed."""
    with open_binary(path) as stream:
        content = stream.read()
    name = encoding or ("utf-8" if content.isascii() else _detected_encoding(content))
    try:
        text = content.decode(name) if name else None
    except UnicodeError:
        text = None
    is_guess = encoding is None and name == "Windows-1252"
    # The C parsers take a NUL for the end of a cell, or of the file.
    if text is None or "\0" in text or (is_guess and _OTHER_ALPHABET.search(text)):
        tried = encoding or "UTF-8, UTF-16 or Windows-1252"
        raise MotesError(f"It is not {tried} text. For a table, pass encoding= to name its own.")
    if is_guess:
        notice(f"Read {path.name} as {name}. If its letters look wrong, pass encoding=.")
    text = text.removeprefix("\ufeff")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def _detected_encoding(content: bytes) -> str | None:
    import chardet

    return chardet.detect(content, max_bytes=len(content), include_encodings=_ENCODINGS)["encoding"]


def check_count(points: int) -> None:
    """Refuse a number of points that is past the limit."""
    if not 0 <= points <= MAX_POINTS:
        raise MotesError(f"It claims {points:,} points, and the limit is {MAX_POINTS:,}.")


def check_width(columns: int) -> None:
    """Refuse a number of columns that is past the limit."""
    if columns > MAX_COLUMNS:
        raise MotesError(f"{columns:,} columns are more than the limit of {MAX_COLUMNS:,}.")


def check_unpacked(path: Path, size: int) -> None:
    """Refuse compressed content that would unpack to far more than real data does."""
    if size > FREELY_UNPACKED_BYTES and size > (allowed := most_unpacked(path)):
        raise MotesError(
            f"It would unpack to more than {allowed:,} bytes, the limit for a file of its size."
        )


def most_unpacked(path: Path) -> int:
    """The limit in bytes on what a file, or all in a folder, may unpack to."""
    size = sum(each.stat().st_size for each in (path.rglob("*") if path.is_dir() else [path]))
    return max(FREELY_UNPACKED_BYTES, MAX_COMPRESSION_RATIO * size)


def check_archive(path: Path) -> None:
    """Refuse a zip archive that would unpack to far too much. Any other file passes."""
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            check_unpacked(path, sum(member.file_size for member in archive.infolist()))


def read_exactly(stream: BinaryIO, size: int) -> bytearray:
    """Read `size` bytes in pieces, so that a false size takes no more than the file holds."""
    content = bytearray()
    while len(content) < size and (piece := stream.read(min(size - len(content), 2**24))):
        content += piece
    if len(content) < size:
        raise MotesError(f"It is cut short: {size:,} bytes are promised and {len(content):,} left.")
    return content


@contextmanager
def library_errors(format_name: str) -> Iterator[None]:
    """Report whatever a format's library raises on a bad file, which none of them documents."""
    try:
        yield
    except (MotesError, MemoryError):
        raise
    except BaseException as error:
        # A panic in Rust is no Exception, and neither is chemfiles' error.
        foreign = type(error).__name__ in ("PanicException", "ChemfilesError")
        if not (isinstance(error, Exception) or foreign):
            raise
        reason = str(error).strip().partition("\n")[0][:160] or type(error).__name__
        raise MotesError(f"It is damaged, or is no {format_name} file ({reason}).") from error


class _BoundedGzip(io.RawIOBase):
    """A gzip stream that stops at the limit on unpacked size."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._file = gzip.GzipFile(path)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        count = self._file.readinto(buffer)
        check_unpacked(self._path, self._file.tell())
        return count

    def close(self) -> None:
        self._file.close()
        super().close()
