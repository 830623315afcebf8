"""How large a page is: in pixels, on paper and in layout units."""

import re
from dataclasses import dataclass

from motes import checks
from motes.errors import notice

_WIDTH, _HEIGHT = 1600, 1200
BODY_SIZE = 10.0
# With no font size, a page is the smallest of its shape that holds this many units.
LEAST_PAGE = 576.0, 432.0
_PRINT_DPI, _PRINT_FONT_SIZE = 300.0, 7.0
_MOST_MILLIMETRES = 300  # a lone width below this was hardly meant as pixels
_PER_INCH = {"mm": 25.4, "cm": 2.54, "in": 1.0, "pt": 72.0}
_LENGTH = re.compile(r"\s*(\d+\.?\d*|\.\d+)\s*(mm|cm|in|pt|px|)\s*", re.IGNORECASE)


@dataclass(frozen=True)
class PageSize:
    """The size of a page, on paper and in pixels.

    `inches` are exact, and `pixels` are rounded. A page with no `dpi` is for a screen. `font_size`
    is in points. If it is `exact`, no text may shrink to fit.
    """

    pixels: tuple[int, int]
    inches: tuple[float, float]
    dpi: float | None = None
    font_size: float | None = None
    exact: bool = False

    @classmethod
    def checked(
        cls,
        width: int | str | None,
        height: int | str | None,
        dpi: float | None = None,
        font_size: float | None = None,
    ) -> "PageSize":
        """Each side is in pixels, or is a length such as "89mm". None leaves it to motes."""
        dpi = None if dpi is None else checks.number("dpi", dpi, 1, 100_000)
        font = None if font_size is None else checks.number("font_size", font_size, 1, 1000)
        (across, wide), (down, high) = _side("width", width), _side("height", height)
        if wide is high is None:
            pixels = checks.picture_size(
                _WIDTH if across is None else across, _HEIGHT if down is None else down
            )
            if width is not None and height is None and pixels[0] < _MOST_MILLIMETRES:
                notice(
                    f"width is in pixels, so the picture is {pixels[0]} x {pixels[1]}. "
                    f'For print, pass "{pixels[0]}mm".'
                )
            resolution = dpi or 72 * _natural_scale(pixels)
            inches = pixels[0] / resolution, pixels[1] / resolution
            return cls(pixels, inches, dpi, font, font is not None)
        dpi = dpi or _PRINT_DPI
        if wide is None:
            wide = checks.whole("width", across, 1, 10**9) / dpi if width is not None else 0
        if high is None:
            high = checks.whole("height", down, 1, 10**9) / dpi if height is not None else 0
        wide, high = wide or high * 4 / 3, high or wide * 3 / 4
        pixels = checks.picture_size(round(wide * dpi), round(high * dpi))
        return cls(pixels, (wide, high), dpi, font or _PRINT_FONT_SIZE, font is not None)

    @property
    def resolution(self) -> float:
        """Pixels to an inch."""
        return self.dpi or 72 * _natural_scale(self.pixels)

    @property
    def scale(self) -> float:
        """Pixels to a layout unit."""
        if self.font_size is None:
            return _natural_scale(self.pixels)
        return self.font_size / BODY_SIZE * self.resolution / 72

    @property
    def points_per_unit(self) -> float:
        return self.font_size / BODY_SIZE if self.font_size else 72 * self.scale / self.resolution

    @property
    def units(self) -> tuple[float, float]:
        return self.pixels[0] / self.scale, self.pixels[1] / self.scale


def _natural_scale(pixels: tuple[int, int]) -> float:
    return min(pixels[0] / LEAST_PAGE[0], pixels[1] / LEAST_PAGE[1])


def _side(name: str, value: object) -> tuple[object, float | None]:
    """Pixels, or else inches."""
    if not isinstance(value, str):
        return value, None
    match = _LENGTH.fullmatch(value[:40])
    if match and match[2].lower() in _PER_INCH and float(match[1]) > 0:
        return None, float(match[1]) / _PER_INCH[match[2].lower()]
    if match and match[1].isdecimal() and match[2].lower() not in _PER_INCH:
        return int(match[1]), None
    raise checks.refuse(name, 'a number of pixels, or a length such as "89mm" or "3.5in"', value)
