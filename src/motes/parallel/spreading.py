"""Spread jobs that share much data over Dask workers. Import this only once there is a client."""

import secrets
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import Any, TypeVar

from distributed import WorkerPlugin, get_worker

from motes.parallel.workers import Client, explained_failures

Job = TypeVar("Job")
Result = TypeVar("Result")


class _Resident(WorkerPlugin):
    """The scheduler hands a plugin once to each worker, late ones too, and never takes it back.

    Scattered data would die with its worker, and Dask drops the copies of it that stand idle.
    """

    def __init__(self, work: Callable[[Any], Any]) -> None:
        self.work = work


def spread(client: Client, work: Callable[[Job], Result], jobs: Iterable[Job]) -> Iterator[Result]:
    """`map(work, jobs)`, with `work` sent once, and at most two jobs a thread under way."""
    name = f"motes-{secrets.token_hex(8)}"
    pending: deque[Any] = deque()
    client.register_plugin(_Resident(work), name=name)
    try:
        with explained_failures():
            for job in jobs:
                pending.append(client.submit(_run, name, job, pure=False))
                while len(pending) >= 2 * max(1, sum(client.nthreads().values())):
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()
    finally:
        if client.status == "running":
            client.cancel(list(pending))
            with suppress(OSError, ValueError):  # a worker may be dying, or just starting
                client.unregister_worker_plugin(name)


def _run(name: str, job: Any) -> Any:
    resident: Any = get_worker().plugins[name]
    return resident.work(job)
