"""astropy's tables: in memory, or from FITS and ECSV files. Their columns keep their units."""

import io
from pathlib import Path
from typing import Any

import numpy as np

from motes.errors import MotesError, ignoring, import_extra, notice, suggestion
from motes.readers.columns import listing
from motes.readers.dataset import Dataset
from motes.readers.options import ReadOptions
from motes.readers.streams import check_count, is_gzipped, library_errors, open_binary, read_text
from motes.readers.tables.containers import from_mapping

_WIDEST = 32  # components of a vector


def read(path: Path, options: ReadOptions | None = None) -> Dataset:
    """Only a FITS file has `options`."""
    tables = import_extra("astropy.table", "astro", "Reading FITS and ECSV")
    from astropy.utils.exceptions import AstropyWarning

    with library_errors("FITS" if options else "ECSV"), ignoring(AstropyWarning):
        return from_astropy(_fits(tables, path, options.sheet) if options else _ecsv(tables, path))


def from_astropy(table: Any) -> Dataset:
    """Wrap a table. A column that holds a spectrum or an image for each row is left out."""
    columns: dict[str, Any] = {}
    for name, column in table.columns.items():
        if hasattr(column, "icrs"):
            columns |= {k: v for k, v in _sky_columns(column).items() if k not in table.colnames}
        elif hasattr(column, "jd1"):  # a Time
            columns[name] = column.datetime64
        elif getattr(column, "dtype", np.dtype("O")).kind == "S" and column.ndim == 1:
            text = np.strings.strip(np.strings.decode(np.asarray(column), errors="replace"))
            columns[name] = np.where(np.ma.getmaskarray(column), None, text.astype(object))  # type: ignore[call-overload]
        elif hasattr(column, "dtype") and column.shape[1:] <= (_WIDEST,) and column.ndim <= 2:
            columns[name] = column
        else:
            notice(f"Left out {name!r}, which holds more than a value or a vector for each row.")
    return from_mapping(columns)


def from_sky_coordinates(coordinates: Any) -> Dataset:
    return from_mapping(_sky_columns(coordinates.reshape(-1)))


def _sky_columns(coordinates: Any) -> dict[str, Any]:
    sky = coordinates.icrs.spherical
    distance = {"distance": sky.distance} if sky.distance.unit.physical_type == "length" else {}
    return {"ra": sky.lon, "dec": sky.lat, **distance}


def _ecsv(tables: Any, path: Path) -> Any:
    if not (text := read_text(path)).endswith("\n"):
        raise MotesError("It is cut short, in the middle of a line.")
    return tables.Table.read(text.split("\n"), format="ascii.ecsv")


def _fits(tables: Any, path: Path, asked: str | int | None) -> Any:
    from astropy.io import fits

    with open_binary(path) as stream:
        seekable = io.BytesIO(stream.read()) if is_gzipped(path) else stream
        size = seekable.seek(0, io.SEEK_END)
        seekable.seek(0)
        with fits.open(seekable, memmap=False, character_as_bytes=True) as units:
            unit = _table_among(units, fits.BinTableHDU | fits.TableHDU, asked)
            check_count(unit.header["NAXIS2"])
            if unit.fileinfo()["datLoc"] + unit.size > size:
                raise MotesError(
                    f"It is cut short of the {unit.header['NAXIS2']:,} rows it counts."
                )
            return tables.Table.read(unit, unit_parse_strict="silent")


def _table_among(units: Any, kinds: Any, asked: str | int | None) -> Any:
    """The table that was asked for by its name or its place in the file, or else the longest."""
    found = {place: unit for place, unit in enumerate(units) if isinstance(unit, kinds)}
    names = [unit.name or str(place) for place, unit in found.items()]
    if not found:
        raise MotesError("It holds no table. It is an image, or is cut short.")
    if asked is None:
        longest = max(found.values(), key=lambda unit: unit.header["NAXIS2"])
        if len(found) > 1:
            notice(f"Read the longest of its tables. sheet= picks one of {listing(names)}.")
        return longest
    for place, unit in found.items():
        if str(asked).upper() in (str(place), unit.name.upper()):
            return unit
    hint = suggestion(asked, names) or f" The tables are {listing(names)}."
    raise MotesError(f"There is no table {asked!r}.{hint}")
