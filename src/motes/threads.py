"""Running kernels on all cores.

Threads wait between calls, and a forked child starts its own. Numba's `prange` is of no use here:
it aborts when two threads call it at once.
"""

import os
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from contextvars import copy_context
from functools import cache
from queue import SimpleQueue
from typing import TypeVar

from motes import checks, limits

Job = TypeVar("Job")
Result = TypeVar("Result")


@cache
def _pool(process: int) -> ThreadPoolExecutor:
    """It starts a thread whenever none is idle, so jobs may run jobs of their own."""
    return ThreadPoolExecutor(sys.maxsize, "motes")


def thread_count(threads: int | None) -> int:
    """The number asked for, or else the cores that this process may use."""
    if threads is not None:
        return checks.whole("threads", threads, 1, limits.MAX_THREADS)
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def spans(count: int, size: int) -> list[tuple[int, int]]:
    """Cut 0..count into (start, stop) pieces of at most `size`."""
    return [(start, min(start + size, count)) for start in range(0, count, size)]


@contextmanager
def aside(work: Callable[[], object], threads: int | None) -> Iterator[None]:
    """Do some work on another thread while the block runs, or with one thread, after it."""
    if thread_count(threads) == 1:
        yield
        work()
        return
    running = _pool(os.getpid()).submit(copy_context().run, work)
    try:
        yield
    finally:
        wait([running])
    running.result()


def run_jobs(
    work: Callable[[Job], Result],
    jobs: Iterable[Job],
    threads: int | None,
    *,
    after_each: Callable[[], None] = lambda: None,
    abandon: Callable[[], None] = lambda: None,
) -> list[Result]:
    """Return `work(job)` for each job, in order.

    On Ctrl-C or an error, jobs that have not begun are dropped, and `abandon` is called to cut
    the running ones short.
    """
    jobs, count = list(jobs), thread_count(threads)
    if len(jobs) <= 1:
        return [work(job) for job in jobs]
    waiting, results = deque(enumerate(jobs)), dict[int, Result]()
    endings: SimpleQueue[BaseException | None] = SimpleQueue()

    def take_jobs() -> None:
        while True:
            try:
                number, job = waiting.popleft()
            except IndexError:
                return
            try:
                results[number] = work(job)
                endings.put(None)
            except BaseException as error:
                waiting.clear()
                endings.put(error)

    workers = []
    try:
        for _ in range(min(count, len(jobs))):
            workers.append(_pool(os.getpid()).submit(take_jobs))
        for _ in jobs:
            if error := endings.get():
                raise error
            after_each()
    except BaseException:
        waiting.clear()
        abandon()
        raise
    finally:
        wait(workers)
    return [results[number] for number in range(len(jobs))]
