"""Mathtext in what the caller writes. Text from the data is never read as mathtext."""

import re
import threading
from typing import Any

from motes.errors import notice

# Pandoc's rule, by which "$5 to $10" is money: no space just inside, and no digit just after.
FORMULA = re.compile(r"(?<!\\)\$(?!\s)(?:\\.|[^$\\\n])+(?<!\s)\$(?!\d)")

_per_thread = threading.local()


class MathText(str):
    """Text in which every `FORMULA` is known to be good mathtext."""

    def for_matplotlib(self) -> str:
        """The text with each dollar sign that opens no formula escaped."""
        return re.sub(rf"{FORMULA.pattern}|\\?\$", lambda m: m[0] if len(m[0]) > 2 else r"\$", self)


def text_engine() -> Any:
    """This thread's `TextToPath`, which parses and measures text.

    matplotlib keeps one parser on a class for all threads, and guards it only while it draws.
    """
    if not hasattr(_per_thread, "engine"):
        from matplotlib.mathtext import MathTextParser
        from matplotlib.textpath import TextToPath

        engine: Any = TextToPath()
        engine.mathtext_parser = type("OwnParser", (MathTextParser,), {"_parser": None})("path")
        _per_thread.engine = engine
    return _per_thread.engine


def callers_text(text: str) -> str:
    """`MathText` if it holds formulas, and else the text as it is."""
    if isinstance(text, MathText) or not (formulas := FORMULA.findall(text)):
        return text
    for formula in formulas:
        try:
            text_engine().mathtext_parser.parse(formula)
        except (ValueError, RecursionError):
            notice(f"{formula[:60]} is not mathtext that matplotlib knows, and is drawn as typed.")
            return text
    return MathText(text)


def joined(parts: list[str], separator: str) -> str:
    """Formulas stay formulas, and other text stays text."""
    if not any(isinstance(part, MathText) for part in parts):
        return separator.join(parts)
    return MathText(
        separator.join(p if isinstance(p, MathText) else p.replace("$", r"\$") for p in parts)
    )
