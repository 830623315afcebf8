"""The titles of a page, of its panels and of its rows, and the panels' letters."""

from string import ascii_lowercase

from motes.page.ink import InkGroup, TextLine
from motes.page.theme import Theme
from motes.page.typesetting import LINE_HEIGHT, wrapped


def title_group(
    title: str, theme: Theme, size: float, width: float, height: float, upright: bool = False
) -> InkGroup:
    """A title, centred on x = 0. A long one shrinks to fit the `height`.

    An `upright` one is turned to read upwards, and is centred on y = 0.
    """
    if not title:
        return InkGroup()
    width = max(width - 2 * theme.margin, size)
    while len(lines := wrapped(title, size, width)) * LINE_HEIGHT * size > height and size > 1:
        size *= 0.85
    step = LINE_HEIGHT * size

    def line(row: int, text: str) -> TextLine:
        x, y = ((row + 0.5) * step, 0) if upright else (0, (row + 0.5) * step)
        return TextLine(x, y, text, size, theme.text, "center", angle=90 * upright)

    return InkGroup(tuple(map(line, range(len(lines)), lines)), width, len(lines) * step)


def letter_of(first: str, number: int) -> str:
    """a, b, ... z, aa, ab, in the case of the `first`. With none, there is no letter."""
    lap, place = divmod(number, len(ascii_lowercase))
    text = ascii_lowercase[lap - 1] * bool(lap) + ascii_lowercase[place]
    return first and (text.upper() if first.isupper() else text)


def letter_group(first: str, number: int, theme: Theme) -> InkGroup:
    if not first:
        return InkGroup()
    size = theme.letter_size
    line = TextLine(
        0, LINE_HEIGHT * size / 2, letter_of(first, number), size, theme.text, bold=True
    )
    return InkGroup((line,), line.bounds.right + size / 2, LINE_HEIGHT * size)
