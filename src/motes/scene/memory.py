"""Refusing a picture that there is no memory for."""

import math
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import numpy as np

from motes.errors import MotesError

FRAME_BYTES = 22  # for each pixel of a `Frame`: its colour, index, depth and layer
_WORTH_A_CHECK = 2**26  # bytes
_ADVICE = "Lower the width and the height, or the dpi of a size in print."


def check_memory(width: int, height: int, pixel_bytes: int) -> None:
    """Refuse a picture whose pixels take so many bytes each, if that is known to be too much."""
    needed = width * height * pixel_bytes
    if needed > _WORTH_A_CHECK and not (needed <= _free_bytes() and _can_reserve(needed)):
        raise MotesError(
            f"A picture of {width} x {height} needs at least {needed / 1e9:.2g} GB of memory, "
            f"which is more than is free.\n{_ADVICE}"
        )


@contextmanager
def memory_for(width: int, height: int, pixel_bytes: int = 0) -> Iterator[None]:
    """Check before the work, and say what to lower if memory runs out all the same."""
    check_memory(width, height, pixel_bytes)
    try:
        yield
    except MemoryError as error:
        raise MotesError(
            f"There is not enough memory for a picture of {width} x {height}.\n"
            f"{_ADVICE} Fewer points take less too."
        ) from error


def _can_reserve(size: int) -> bool:
    """This costs nothing, for no page is touched. It meets any limit on the address space."""
    try:
        np.empty(size, np.uint8)
    except MemoryError:
        return False
    return True


def _free_bytes() -> float:
    """Linux grants more than it has, and kills the process that uses it. Others refuse or swap."""
    free = math.inf
    with suppress(OSError, KeyError):
        machine = _counts(Path("/proc/meminfo"))
        swap, group = 1024 * machine["SwapFree"], Path("/sys/fs/cgroup")
        free = 1024 * machine["MemAvailable"] + swap
        if (limit := (group / "memory.max").read_text().strip()).isdecimal():  # of a container
            free = min(free, int(limit) - _counts(group / "memory.stat")["anon"] + swap)
    return free


def _counts(path: Path) -> dict[str, int]:
    return {name: int(count) for name, count in re.findall(r"(\w+):? +(\d+)", path.read_text())}
