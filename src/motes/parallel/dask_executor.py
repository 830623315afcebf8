"""Tasks run by Dask."""

import operator
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, TypeVar

from motes import progress
from motes.errors import MotesError
from motes.executor import FAN_IN, Executor, Merge
from motes.parallel.workers import (
    Client,
    check_client,
    explained_failures,
    local_cluster,
    reach_scheduler,
)
from motes.threads import thread_count

R = TypeVar("R")
Task = Callable[[int, Any], R]


@dataclass(frozen=True, eq=False)
class DaskExecutor(Executor):
    """On a client's workers. Dask has a task for each of their threads, so a task takes one."""

    client: Client
    threads_per_task: int | None = 1

    def fold(self, label: str, task: Task[R], items: Iterable[Any], merge: Merge[R]) -> R:
        client = self.client
        check_client(client)
        from dask.delayed import delayed
        from distributed import as_completed

        leaves, root = _graph(task, items, merge)
        # To watch the leaves themselves would keep their results in memory.
        receipts = [delayed(_receipt)(leaf) for leaf in leaves]
        total, *receipts = client.compute([root, *receipts])
        try:
            with explained_failures(), progress.bar(label, len(leaves)) as step:
                for receipt in as_completed(receipts, loop=client.loop):
                    if receipt.status != "finished":
                        receipt.result()  # raises now, not after all the other partitions
                    receipt.release()
                    step()
                result: R = total.result()
                return result
        finally:
            for future in (total, *receipts):
                future.release()

    def map(self, task: Callable[[Any], R], items: Iterable[Any]) -> Generator[R, None, None]:
        check_client(self.client)
        from motes.parallel.spreading import spread

        yield from spread(self.client, task, items)


class GraphExecutor(Executor):
    """In this process, for items that only Dask can compute."""

    def fold(self, label: str, task: Task[R], items: Iterable[Any], merge: Merge[R]) -> R:
        items = list(items)
        with progress.bar(label, len(items)) as step:

            def counted(number: int, item: Any) -> R:
                result = task(number, item)
                step()
                return result

            result: R = _graph(counted, items, merge)[1].compute(scheduler="synchronous")
            return result


@contextmanager
def connect(scheduler: str | None, workers: int | None) -> Iterator[Executor | None]:
    """The scheduler at an address, or new processes that share this machine's cores, or None."""
    if scheduler is not None and workers is not None:
        raise MotesError("Give --scheduler or --workers, not both.")
    if workers is not None:
        with local_cluster(workers) as client:
            yield DaskExecutor(client, max(1, thread_count(None) // workers))
    elif scheduler is not None:
        with reach_scheduler(scheduler) as client:
            yield DaskExecutor(client)
    else:
        yield None


def _graph(task: Task[R], items: Iterable[Any], merge: Merge[R]) -> tuple[list[Any], Any]:
    """The leaves and the root of a tree of tasks."""
    from dask.delayed import delayed

    # As values in the graph, these are sent once and not with each task.
    work, join = (delayed(f, pure=False, traverse=False) for f in (task, merge))
    read = delayed(operator.call, name="motes-part", pure=False)
    combine = delayed(operator.call, name="motes-merge", pure=False)
    level = leaves = [read(work, number, item) for number, item in enumerate(items)]
    while len(level) > 1:
        level = [combine(join, level[i : i + FAN_IN]) for i in range(0, len(level), FAN_IN)]
    return leaves, level[0]


def _receipt(result: object) -> None:
    pass
