"""RGBA arrays to image files."""

import io
from typing import TYPE_CHECKING, Any

from motes import checks
from motes.checks import Array
from motes.output import PathLike, file_name, replacing

if TYPE_CHECKING:
    from PIL.Image import Image

IMAGE_SUFFIXES = (".png", ".jpg", ".jpeg", ".tif", ".tiff")


def encode_png(rgba: Array, texts: dict[str, str] | None = None, dpi: float | None = None) -> bytes:
    from PIL import Image, PngImagePlugin

    buffer, info = io.BytesIO(), PngImagePlugin.PngInfo()
    for key, text in (texts or {}).items():
        info.add_text(key, text)
    # Higher levels take three times as long to save a few percent.
    Image.fromarray(rgba).save(buffer, "PNG", compress_level=3, pnginfo=info, **_resolution(dpi))
    return buffer.getvalue()


def on_white(rgba: Array) -> "Image":
    """An RGB image, for formats that have no alpha."""
    from PIL import Image

    picture = Image.fromarray(rgba)
    return Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture).convert("RGB")


def save_image(rgba: Array, path: PathLike, dpi: float | None = None) -> None:
    suffix = checks.choice("The suffix", file_name(path).suffix.lower(), IMAGE_SUFFIXES)
    with replacing(path) as draft:  # Pillow does not notice when a full disk cuts its write short
        draft.write_bytes(
            encode_png(rgba, dpi=dpi) if suffix == ".png" else _encode(rgba, suffix, dpi)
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
