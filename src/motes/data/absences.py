"""Notices that no row has something, which another step of a trajectory may prove wrong."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from motes.errors import notice

_withheld: ContextVar[dict[str, str] | None] = ContextVar("withheld", default=None)


def notice_absence(claim: str, hint: str = "") -> None:
    """Give the notice now, unless such notices are being withheld."""
    if (withheld := _withheld.get()) is None:
        notice(claim + hint)
    else:
        withheld[claim] = claim + hint


@contextmanager
def withholding_absences() -> Iterator[dict[str, str]]:
    """Collect this thread's notices of absence, by their claims, and give none."""
    withheld: dict[str, str] = {}
    token = _withheld.set(withheld)
    try:
        yield withheld
    finally:
        _withheld.reset(token)
