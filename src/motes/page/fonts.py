"""The fonts that a text is set in: the caller's, and after it any that has the letters it lacks."""

from functools import cache, lru_cache


def families_for(text: str) -> tuple[str, ...]:
    """matplotlib takes each letter from the first of these that has it."""
    from matplotlib import rcParams

    own = tuple(rcParams["font.family"])
    others = () if text.isascii() else (_fallback(letter, own) for letter in text)
    return tuple(dict.fromkeys([*own, *filter(None, others)]))


def has_letter(family: str, letter: str) -> bool:
    return ord(letter) in _letters(family)


@lru_cache(maxsize=65_536)
def _fallback(letter: str, own: tuple[str, ...]) -> str | None:
    if not letter.isprintable() or any(has_letter(family, letter) for family in own):
        return None
    return next((family for family in _installed() if has_letter(family, letter)), None)


@cache
def _installed() -> list[str]:
    """Upright families, those without serifs first.

    Some of matplotlib's own have other glyphs under a letter's code, and are left out.
    """
    from matplotlib.font_manager import fontManager

    names = {font.name for font in fontManager.ttflist if font.style == "normal"}
    usable = (name for name in names if not name.startswith(("cm", "Last Resort", "STIXNonUni")))
    return sorted(usable, key=lambda name: ("Sans" not in name, len(name), name))


@cache
def _letters(family: str) -> frozenset[int]:
    from matplotlib.font_manager import FontProperties, findfont, get_font

    try:
        font = get_font(findfont(FontProperties(family=[family]), fallback_to_default=False))
    except (OSError, RuntimeError, ValueError):
        return frozenset()
    return frozenset(font.get_charmap() if font.scalable else ())
