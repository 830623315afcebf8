"""Where work that comes in many pieces is done: in this process, or wherever a subclass says."""

from collections.abc import Callable, Generator, Iterable, Sized
from typing import Any, TypeVar

from motes import progress

R = TypeVar("R")
Merge = Callable[[list[R]], R]

FAN_IN = 8


class Executor:
    """Does one task after another, here. `threads_per_task` of None stands for every core."""

    threads_per_task: int | None = None

    def fold(
        self, label: str, task: Callable[[int, Any], R], items: Iterable[Any], merge: Merge[R]
    ) -> R:
        """`merge([task(number, item), ...])`, merged a few neighbours at a time, in order."""
        held: list[R] = []
        with progress.bar(label, len(items) if isinstance(items, Sized) else None) as step:
            for number, item in enumerate(items):
                held.append(task(number, item))
                step()
                if len(held) == FAN_IN:
                    held = [merge(held)]
            return merge(held) if len(held) > 1 else held[0]

    def map(self, task: Callable[[Any], R], items: Iterable[Any]) -> Generator[R, None, None]:
        """Each item's result, in order."""
        yield from map(task, items)


LOCAL = Executor()
