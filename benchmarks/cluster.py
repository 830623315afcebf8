"""A cloud that no process holds: python benchmarks/cluster.py [--points N] [--workers W]

Workers generate the cloud's partitions anew in each pass, as they would read tiles anew. The
picture has the default options. Kernels are compiled, and workers started, before the clock is.
"""

import argparse
import math
import resource
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import dask.dataframe as dd
import pandas as pd
import psutil
from cloud import cloud

import motes
from motes.parallel.workers import local_cluster

TEN_BILLION = 10_000_000_000
MANY_WORKERS = 64


class Figures(NamedTuple):
    """Seconds and bytes. `shade` is the client's share, which does not grow with the cloud."""

    fit: float
    trace: float
    shade: float
    moved: int
    client_peak: int
    worker_peaks: list[int]
    restarts: int


def generated(points, each):
    def partition(number):
        centres, label, _ = cloud(min(each, points - number * each), part=number)
        return pd.DataFrame(centres, columns=list("xyz")).assign(cluster=label.astype("int8"))

    meta = pd.DataFrame(columns=[*"xyz", "cluster"]).astype("float32").astype({"cluster": "int8"})
    return dd.from_map(partition, range(math.ceil(points / each)), meta=meta)


def peak_memory():
    """On Linux a new process starts with its parent's ru_maxrss, but with a VmHWM of its own."""
    if sys.platform != "linux":
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return 1024 * int(Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0])


def loopback_bytes():
    """Counted by the system: results, task graphs and heartbeats, and any other program's too."""
    interfaces = psutil.net_io_counters(pernic=True)
    return sum(counts.bytes_sent for name, counts in interfaces.items() if name in ("lo", "lo0"))


def measure(frame, client, size, output):
    workers, sent, started = set(client.nthreads()), loopback_bytes(), time.perf_counter()
    figure = motes.scatter(frame, color="cluster", legend=False, client=client)
    fitted = time.perf_counter()
    shade = figure.render(*size).stats.seconds
    trace = time.perf_counter() - fitted - shade
    moved, restarts = loopback_bytes() - sent, len(workers - set(client.nthreads()))
    peaks = peak_memory(), sorted(client.run(peak_memory).values())
    figure.save(output, *size)  # from what the figure has kept, with no further pass
    return Figures(fitted - started, trace, shade, moved, *peaks, restarts)


def duration(seconds):
    for unit, length in (("h", 3600), ("min", 60)):
        if seconds >= 2 * length:
            return f"{seconds / length:,.1f} {unit}"
    return f"{seconds:,.1f} s"


def report(figures, points, each, workers):
    """The measurements, and what they imply for ten billion points in partitions of this size."""
    fit, trace, shade, moved, client_peak, worker_peaks, restarts = figures
    scale = TEN_BILLION / points
    work = (fit + trace) * workers * scale

    def on(count):
        return f"{duration(work / count + shade)} on {count} worker{'s' * (count != 1)}"

    measured = {
        "Style and framing": duration(fit),
        "Tracing the partitions and summing the grid": duration(trace),
        "Shading, in the client": duration(shade),
        "Total": duration(fit + trace + shade),
        "Peak memory of each worker": ", ".join(f"{peak / 1e6:,.0f} MB" for peak in worker_peaks),
        "Peak memory of the client and scheduler": f"{client_peak / 1e6:,.0f} MB",
        "Workers restarted": str(restarts),
        "Bytes moved between processes": f"{moved / 1e6:,.0f} MB",
    }
    estimated = {
        "Partitions": f"{math.ceil(TEN_BILLION / each):,}",
        "Time": f"{on(workers)}; {on(MANY_WORKERS)} if they scale evenly",
        "Memory of a worker, which a partition's size sets": f"{worker_peaks[-1] / 1e6:,.0f} MB",
        "Bytes moved": f"{moved * scale / 1e9:,.1f} GB",
    }
    tables = {
        f"{points:,} points, measured": measured,
        f"Ten billion, estimated as {scale:,.4g} times the work": estimated,
    }
    return "\n\n".join(
        "\n".join([f"| {title} | |", "|---|---|", *(f"| {k} | {v} |" for k, v in rows.items())])
        for title, rows in tables.items()
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--points", type=int, default=200_000_000)
    parser.add_argument("--partition", type=int, default=2_000_000, help="points in each")
    parser.add_argument("--workers", type=int, default=2, help="of one thread each")
    parser.add_argument("--memory", default="2GB", help="each worker's limit")
    parser.add_argument("--size", type=int, nargs=2, default=(1600, 1200))
    parser.add_argument("--output", type=Path, help="where to keep the picture")
    asked = parser.parse_args()

    each = min(asked.partition, asked.points)
    frame, small = generated(asked.points, each), generated(4000 * asked.workers, 1000)
    with (
        local_cluster(asked.workers, asked.memory) as client,
        tempfile.TemporaryDirectory() as folder,
    ):
        motes.scatter(small, color="cluster", client=client).render(64, 48)
        figures = measure(frame, client, asked.size, asked.output or Path(folder, "cloud.png"))
    print(
        f"{frame.npartitions:,} partitions of up to {each:,} points, {asked.workers} workers of "
        f"one thread and {asked.memory}, {asked.size[0]} x {asked.size[1]} pixels\n"
    )
    print(report(figures, asked.points, each, asked.workers))


if __name__ == "__main__":
    main()
