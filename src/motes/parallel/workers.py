"""Reaching Dask workers, and telling the user when they fail."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from typing import Any

from motes import checks, limits
from motes.errors import MotesError, import_extra, notice

Client = Any  # a dask.distributed.Client

# A terminal sends it to the workers too, and each would print a traceback. The client stops them.
_IGNORE_CTRL_C = "import signal\nsignal.signal(signal.SIGINT, signal.SIG_IGN)"


def _distributed() -> Any:
    return import_extra("distributed", "dask", "Working on a cluster")


def reach_scheduler(address: str) -> Client:
    distributed = _distributed()
    try:
        return distributed.Client(address)
    except (OSError, ValueError) as error:
        reason = str(error).partition("\n")[0]
        raise MotesError(f"Cannot reach a Dask scheduler at {address}.\n{reason}") from error


@contextmanager
def local_cluster(workers: int, memory_limit: str = "auto") -> Iterator[Client]:
    """A client of processes that each take one task at a time, and listen on loopback alone."""
    count, distributed = checks.whole("workers", workers, 1, limits.MAX_WORKERS), _distributed()
    import dask

    with (
        # Dask gives up on a worker that takes 15 s to restart, and then waits for ever for one.
        dask.config.set({"distributed.deploy.lost-worker-timeout": "1h"}),
        distributed.LocalCluster(
            n_workers=count,
            threads_per_worker=1,
            memory_limit=memory_limit,
            host="127.0.0.1",
            dashboard_address="127.0.0.1:0",  # None would still take port 8787, on the same host
            scheduler_kwargs={"dashboard": False},
            silence_logs=logging.CRITICAL,
            preload=[_IGNORE_CTRL_C],
        ) as cluster,
        distributed.Client(cluster, set_as_default=False) as client,
    ):
        yield client


def default_client() -> Client | None:
    """The client that Dask would compute a data frame on."""
    try:
        return _distributed().default_client()
    except ValueError:
        return None


def check_is_client(client: Client) -> None:
    if not isinstance(client, _distributed().Client) or client.asynchronous:
        raise checks.refuse("client", "a blocking dask.distributed.Client", client)


def check_client(client: Client) -> None:
    """Refuse what would otherwise hang, or draw something else than this process would."""
    check_is_client(client)
    if client.status != "running":
        raise MotesError("The Dask client is closed.")
    versions = client.run(version, "motes", on_error="return")
    for worker, found in versions.items():
        # A worker that has just died answers with an OSError, and Dask does without it.
        if found != version("motes") and not isinstance(found, OSError):
            has = f"motes {found}" if isinstance(found, str) else "no motes"
            raise MotesError(f"The worker at {worker} has {has}. Install {version('motes')} there.")
    if not versions:
        notice("The Dask scheduler has no workers yet. Waiting for one.")


@contextmanager
def explained_failures() -> Iterator[None]:
    distributed = _distributed()
    try:
        yield
    except distributed.KilledWorker as error:
        raise MotesError(
            "Workers died again and again on the same task, most likely for lack of memory.\n"
            "Give them more, or use smaller partitions."
        ) from error
    except distributed.client.FutureCancelledError as error:
        raise MotesError(f"The Dask scheduler gave the work up: {error.reason}.") from error
