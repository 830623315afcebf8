"""RGBA arrays to image files."""

import io
import struct
from typing import TYPE_CHECKING, Any

import numpy as np
from zlib_ng import zlib_ng as zlib

from motes import checks
from motes.checks import Array
from motes.output import PathLike, file_name, replacing
from motes.threads import run_jobs, spans

if TYPE_CHECKING:
    from PIL.Image import Image

IMAGE_SUFFIXES = (".png", ".jpg", ".jpeg", ".tif", ".tiff")

_PNG_SIGNATURE, _ZLIB_HEADER = b"\x89PNG\r\n\x1a\n", b"\x78\x01"
_SUB_FILTER = 1  # each pixel less the one to its left
_BAND_BYTES = 2**19


def encode_png(
    rgba: Array,
    texts: dict[str, str] | None = None,
    dpi: float | None = None,
    threads: int | None = None,
) -> bytes:
    """Bands of rows are deflated side by side, which Pillow cannot do, and then joined."""
    height, width, _ = rgba.shape
    rows = np.empty((height, 1 + 4 * width), np.uint8)

    def deflate(span: tuple[int, int]) -> bytes:
        band, pixels = rows[slice(*span)], rgba[slice(*span)].reshape(-1, 4 * width)
        band[:, 0], band[:, 1:5] = _SUB_FILTER, pixels[:, :4]
        np.subtract(pixels[:, 4:], pixels[:, :-4], out=band[:, 5:])
        # After that filter, runs alone give a smaller file than a search for matches does.
        packer = zlib.compressobj(wbits=-zlib.MAX_WBITS, strategy=zlib.Z_RLE)
        ending = zlib.Z_FINISH if span[1] == height else zlib.Z_SYNC_FLUSH
        return _chunk(b"IDAT", packer.compress(band.data) + packer.flush(ending))

    bands = run_jobs(deflate, spans(height, 1 + _BAND_BYTES // rows.shape[1]), threads)
    chunks = [_chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 6, 0, 0, 0))]
    if dpi:
        chunks.append(_chunk(b"pHYs", struct.pack(">IIB", *[round(dpi / 0.0254)] * 2, 1)))
    for key, text in (texts or {}).items():
        chunks.append(_chunk(b"iTXt", key.encode("latin-1") + bytes(5) + text.encode()))
    checksum = _chunk(b"IDAT", struct.pack(">I", zlib.adler32(rows.data)))
    chunks += [_chunk(b"IDAT", _ZLIB_HEADER), *bands, checksum, _chunk(b"IEND", b"")]
    return b"".join([_PNG_SIGNATURE, *chunks])


def _chunk(kind: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


def on_white(rgba: Array) -> "Image":
    """An RGB image, for formats that have no alpha."""
    from PIL import Image

    picture = Image.fromarray(rgba)
    return Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture).convert("RGB")


def lay_over(page: Array, rgba: Array, corner: tuple[int, int], threads: int | None = None) -> None:
    """In place, in bands that stay in the cache."""
    (left, top), (height, width, _) = corner, rgba.shape
    under = page[top : top + height, left : left + width].view("<u4")[..., 0]
    over = rgba.view("<u4")[: under.shape[0], : under.shape[1], 0]
    bands = [slice(*span) for span in spans(len(over), 1 + _BAND_BYTES // (4 * width))]
    run_jobs(lambda band: _blend(under[band], over[band]), bands, threads)


def _blend(under: Array, over: Array) -> None:
    """Most pixels are clear or are what the page has, so only the rest are blended."""
    from PIL import Image

    np.copyto(under, over, where=over >= 0xFF000000)
    partial = (over - 0x01000000 < 0xFE000000) & (over | 0xFF000000 != under)
    if partial.any():
        strips = (
            Image.fromarray(each[partial][None, :, None].view(np.uint8)) for each in (under, over)
        )
        under[partial] = np.asarray(Image.alpha_composite(*strips)).view("<u4").ravel()


def save_image(
    rgba: Array, path: PathLike, dpi: float | None = None, threads: int | None = None
) -> None:
    suffix = checks.choice("The suffix", file_name(path).suffix.lower(), IMAGE_SUFFIXES)
    with replacing(path) as draft:  # Pillow does not notice when a full disk cuts its write short
        draft.write_bytes(
            encode_png(rgba, dpi=dpi, threads=threads)
            if suffix == ".png"
            else _encode(rgba, suffix, dpi)
        )


def _encode(rgba: Array, suffix: str, dpi: float | None) -> bytes:
    from PIL import Image

    buffer = io.BytesIO()
    if suffix.startswith(".tif"):  # journals ask for LZW, and for no alpha where none is needed
        image = Image.fromarray(rgba if rgba[..., 3].min() < 255 else rgba[..., :3])
        image.save(buffer, "TIFF", compression="tiff_lzw", **_resolution(dpi))
    else:
        on_white(rgba).save(buffer, "JPEG", quality=95, subsampling=0, **_resolution(dpi))
    return buffer.getvalue()


def _resolution(dpi: float | None) -> dict[str, Any]:
    return {"dpi": (dpi, dpi)} if dpi else {}
