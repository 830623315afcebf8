"""Measure text and break it into lines, on the font's outlines and so at any resolution alike."""

import re
import textwrap
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from motes.page.fonts import families_for
from motes.plot.mathtext import FORMULA, MathText, text_engine
from motes.text import printable

LINE_HEIGHT = 1.25
_WORD = re.compile(rf"(?:{FORMULA.pattern}|\S)+")


def for_matplotlib(text: str, key: str = "text") -> dict[str, Any]:
    """The properties that show `text` as it is. Only in `MathText` is a "$" more than itself."""
    lines = "\n".join(map(printable, text.splitlines()))
    look = {"parse_math": False, "usetex": False, "fontfamily": list(families_for(lines))}
    if isinstance(text, MathText):
        return look | {key: MathText(lines).for_matplotlib(), "parse_math": True}
    return look | {key: lines}


def text_width(text: str, size: float, bold: bool = False) -> float:
    is_math = isinstance(text, MathText) and bool(FORMULA.search(text))
    shown = for_matplotlib(text)
    return size * _width_at_one_point(shown["text"], is_math, bold, tuple(shown["fontfamily"]))


def unkerned_width(text: str, size: float) -> float | None:
    """The width of plain ASCII by its letters' advances, which is far quicker, or else None."""
    if isinstance(text, MathText) or not (text.isascii() and text.isprintable()):
        return None
    family = families_for("")
    return size * sum(_advance(letter, family) for letter in text)


def widest(texts: Iterable[str], size: float, bold: bool = False) -> float:
    return max((text_width(text, size, bold) for text in texts), default=0.0)


def wrapped(text: str, size: float, width: float, bold: bool = False) -> list[str]:
    """Printable lines no wider than `width`, broken between words where that can be done."""
    wrap = _wrapped_formulas if isinstance(text, MathText) else _wrapped_words
    lines = map(printable, text.splitlines() or [""])
    return [piece for line in lines for piece in wrap(line, size, width, bold)]


def clipped(text: str, size: float, width: float) -> str:
    """One printable line of about that width at most. An ellipsis stands for the rest."""
    line, *rest = wrapped(text, size, width)
    if rest and not isinstance(text, MathText):
        line = printable(text)[: len(line) + 3]
    return type(line)(f"{line}\N{HORIZONTAL ELLIPSIS}") if rest else line


def _wrapped_words(line: str, size: float, width: float, bold: bool) -> list[str]:
    pieces, letters = [line], len(line)
    while letters > 1 and (taken := widest(pieces, size, bold)) > width:
        letters = max(1, min(letters - 1, int(letters * width / taken) + 1))
        pieces = textwrap.wrap(line, letters)
    return pieces


def _wrapped_formulas(line: str, size: float, width: float, bold: bool) -> list[str]:
    """A formula is never broken."""
    pieces: list[str] = []
    for word in _WORD.findall(line):
        if pieces and text_width(longer := MathText(f"{pieces[-1]} {word}"), size, bold) <= width:
            pieces[-1] = longer
        else:
            pieces.append(MathText(word))
    return pieces or [""]


@lru_cache(maxsize=16_384)
def _width_at_one_point(text: str, is_math: bool, bold: bool, family: tuple[str, ...]) -> float:
    from matplotlib.font_manager import FontProperties

    font = FontProperties(family=list(family), size=1, weight="bold" if bold else "normal")
    return float(text_engine().get_text_width_height_descent(text, font, ismath=is_math)[0])


@lru_cache(maxsize=1024)
def _advance(letter: str, family: tuple[str, ...]) -> float:
    between, without = (_width_at_one_point(n, False, False, family) for n in (f"|{letter}|", "||"))
    return between - without
