"""Stream frames to FFmpeg."""

import subprocess
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path

import numpy as np

from motes.checks import Array
from motes.errors import MotesError, import_extra, notice
from motes.images import on_white
from motes.output import replacing

_WEBP_SIDE = 16_383
# Players take untagged video for BT.709, and FFmpeg would convert with BT.601.
# At the same error, the default preset takes twice as long, for a file a sixth smaller.
_MP4 = (
    "-vf scale=out_color_matrix=bt709:flags=accurate_rnd+full_chroma_int,format=yuv420p,"
    "setparams=colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1 "
    "-c:v libx264 -preset veryfast -crf {crf} -movflags +faststart -f mp4"
)
# x264's rate factors. It drags slow changes out, which a brisk turn has none of, and a finer one
# makes up for samples that were spared.
CRF, TURNING_CRF, SPARING_CRF = 12, 13.5, 10.5
_WEBP = "-pix_fmt bgra -quality 85 -loop 0 -f webp"
# One palette for all frames. Error diffusion would crawl, and an ordered dither chequers the page.
_PALETTE = "-vf palettegen=reserve_transparent=0 -c:v png -f image2pipe"
_GIF = "-lavfi paletteuse=dither=none -loop 0 -f gif"


def check_size(path: Path, width: int, height: int) -> None:
    if path.suffix.lower() == ".webp" and max(width, height) > _WEBP_SIDE:
        raise MotesError(f"A WebP is at most {_WEBP_SIDE:,} pixels a side.")


def write_video(
    path: Path, pictures: Iterator[Array], fps: float, transparent: bool, crf: float
) -> None:
    """Encode RGBA `pictures` as they come. The lower `crf` is, the finer is an MP4."""
    suffix = path.suffix.lower()
    if transparent and suffix != ".webp":
        notice(f"{suffix} has no soft transparency, so the movie is on white. WebP and PNG do.")
        pictures = (np.asarray(on_white(picture).convert("RGBA")) for picture in pictures)
    if suffix == ".mp4":
        pictures = _with_even_sides(pictures)
    first = next(pictures)
    height, width = first.shape[:2]
    raw = f"-f rawvideo -pix_fmt rgba -s {width}x{height} -framerate {fps} -i pipe:0".split()
    pictures = chain([first], pictures)
    with replacing(path) as draft:
        if suffix == ".mp4":
            _ffmpeg([*raw, *_MP4.format(crf=crf).split(), draft], pictures)
        elif suffix == ".webp":
            # libwebp streams, but lays each frame over the last. libwebp_anim keeps its output.
            codec = "libwebp_anim" if transparent else "libwebp"
            _ffmpeg([*raw, "-c:v", codec, *_WEBP.split(), draft], pictures)
        else:
            _write_gif(raw, pictures, draft)


def _write_gif(raw: list[str], pictures: Iterator[Array], draft: Path) -> None:
    """The palette needs every frame. They wait on disk beside the output, as /tmp may be memory."""
    with tempfile.TemporaryDirectory(prefix=".motes-", dir=draft.parent) as folder:
        frames, palette = Path(folder, "frames.nut"), Path(folder, "palette")
        _ffmpeg([*raw, "-c:v", "ffv1", "-pix_fmt", "bgr0", frames], pictures)
        _ffmpeg(["-i", frames, *_PALETTE.split(), palette])
        _ffmpeg(["-i", frames, "-f", "png_pipe", "-i", palette, *_GIF.split(), draft])


def _with_even_sides(pictures: Iterator[Array]) -> Iterator[Array]:
    for number, picture in enumerate(pictures):
        rows, columns = np.array(picture.shape[:2]) % 2
        sides = (0, rows), (0, columns), (0, 0)
        padded = np.pad(picture, sides, "edge") if rows or columns else picture
        if number == 0 and (rows or columns):
            notice(f"An .mp4 has even sides, so it is {padded.shape[1]} x {padded.shape[0]}.")
        yield padded


def _ffmpeg(arguments: list[str | Path], pictures: Iterable[Array] = ()) -> None:
    try:
        program = import_extra("imageio_ffmpeg", "movie", "Writing a movie").get_ffmpeg_exe()
    except RuntimeError as error:
        raise MotesError(str(error)) from error
    command = [program, "-loglevel", "error", "-y", *arguments]
    with tempfile.TemporaryFile() as log:
        process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=log, stderr=log)
        try:
            assert process.stdin is not None
            with suppress(BrokenPipeError), process.stdin as pipe:  # its log will say why
                for picture in pictures:
                    pipe.write(np.ascontiguousarray(picture).data)
                    pipe.flush()
            process.wait()
        finally:
            process.kill()
            process.wait()
        if process.returncode:
            log.seek(0)
            reason = log.readline().decode(errors="replace").strip()
            raise MotesError(f"FFmpeg could not write the movie.\n{reason}")
