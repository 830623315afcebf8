"""Users' text, made safe to show."""

import unicodedata


def printable(text: str) -> str:
    """Spell out control characters, which no font draws and which XML and terminals obey."""
    if text.isprintable():
        return str.__str__(text)
    return "".join(
        repr(c)[1:-1] if unicodedata.category(c) in ("Cc", "Cs") or c in "\ufffe\uffff" else c
        for c in text
    )
