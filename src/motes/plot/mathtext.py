"""Mathtext in what the caller writes. Text from the data is never read as mathtext."""

import re

from motes.errors import notice

# Pandoc's rule, by which "$5 to $10" is money: no space just inside, and no digit just after.
FORMULA = re.compile(r"(?<!\\)\$(?!\s)(?:\\.|[^$\\\n])+(?<!\s)\$(?!\d)")


class MathText(str):
    """Text in which every `FORMULA` is known to be good mathtext."""

    def for_matplotlib(self) -> str:
        """With each dollar sign that opens no formula escaped."""
        return re.sub(rf"{FORMULA.pattern}|\\?\$", lambda m: m[0] if len(m[0]) > 2 else r"\$", self)


def callers_text(text: str) -> str:
    """`MathText` if it holds formulas, and else the text as it is."""
    if isinstance(text, MathText) or not (formulas := FORMULA.findall(text)):
        return text
    from matplotlib.mathtext import MathTextParser

    for formula in formulas:
        try:
            MathTextParser("path").parse(formula)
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
