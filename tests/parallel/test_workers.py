"""On a real cluster of processes, which listens on loopback alone."""

import os
import runpy
import signal
import socket
from functools import partial, wraps
from pathlib import Path

import dask
import numpy as np
import pytest
from distributed import Client
from PIL import Image
from split import assert_same_frame, clusters, partitioned, write_tiles

import motes
from motes.cli import main
from motes.movie.sequence import PngSequence
from motes.parallel.workers import local_cluster

SIZE = 160, 120, 3
MOVIE = {"width": 96, "height": 72, "samples": 2, "frames": 10}
SMALL = ["--width", "96", "--height", "72", "--samples", "2", "--no-floor"]
scatter = partial(motes.scatter, floor=False)


@pytest.fixture(scope="module")
def cluster():
    with local_cluster(2) as client:
        yield client


@pytest.fixture
def client(cluster):
    cluster.wait_for_workers(2, timeout=120)
    return cluster


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


def test_partitions_give_the_local_picture(client):
    table = clusters()
    look = {"color": "heat", "shadows": "volume"}  # given to both, for it turns even light off
    expected = scatter(table, **look).render(*SIZE)
    for data in (partitioned(table, 1), partitioned(table, 2), client.persist(partitioned(table))):
        assert_same_frame(scatter(data, client=client, **look).render(*SIZE), expected)


def test_ctrl_c_is_left_to_the_client(client):
    pids = client.run(os.getpid)
    for pid in pids.values():
        os.kill(pid, signal.SIGINT)
    assert client.run(signal.getsignal, signal.SIGINT) == dict.fromkeys(pids, signal.SIG_IGN)


def test_the_benchmark_measures_and_scales_up(client, tmp_path):
    script = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks" / "cluster.py"))
    frame = script["generated"](2500, 1000)
    assert len(frame.compute().drop_duplicates()) == 2500
    figures = script["measure"](frame, client, (64, 48), tmp_path / "a.png")
    assert figures.moved > 2500 * 12  # at this size, every point is in the sample
    assert len(figures.worker_peaks) == 2
    known = script["Figures"](60, 120, 0, 10**9, 1, [1, 1], 0)
    report = script["report"](known, 200_000_000, 2_000_000, 2)
    assert "2.5 h on 2 workers; 4.7 min on 64 workers" in report
    assert "50.0 GB" in report


def test_a_worker_is_killed_in_mid_render(client, tmp_path):
    table, trigger, here = clusters(), tmp_path / "trigger", os.getpid()

    def read(part):
        assert os.getpid() != here
        if len(part) == 1 and trigger.exists():
            trigger.unlink()
            os.kill(os.getpid(), signal.SIGKILL)
        return part

    frame = partitioned(table).map_partitions(read, meta=table.iloc[:0])
    figure, before = scatter(frame, client=client), set(client.nthreads())
    trigger.touch()
    frame = figure.render(*SIZE)
    assert len(before - set(client.nthreads())) == 1
    assert_same_frame(frame, scatter(table, shadows="volume").render(*SIZE))


def test_frames_are_spread_and_the_scene_is_sent_once(client, tmp_path, monkeypatch):
    def spy():
        from motes.kernels.bvh import build
        from motes.movie.frame_renderer import FrameRenderer

        sort, render, build.calls = build.sort_into_leaves, FrameRenderer.render, []
        build.sort_into_leaves = lambda *given: build.calls.append("tree") or sort(*given)

        @wraps(render)
        def counted(*given):
            return build.calls.append("frame") or render(*given)

        FrameRenderer.render = counted

    def calls(dask_worker):
        from motes.kernels.bvh import build

        return build.calls, [name for name in dask_worker.plugins if "motes" in name]

    figure, sent = scatter(clusters(2000), color="kind", axes=True), []
    figure.save(tmp_path / "here.mp4", **MOVIE)
    state = motes.Spheres.__getstate__
    monkeypatch.setattr(motes.Spheres, "__getstate__", lambda self: sent.append(1) or state(self))
    client.run(spy)
    figure.save(tmp_path / "there.mp4", **MOVIE, client=client)
    assert (tmp_path / "there.mp4").read_bytes() == (tmp_path / "here.mp4").read_bytes()
    assert len(sent) == 1
    for made, left_behind in client.run(calls).values():
        assert made.count("tree") == 1
        assert 0 < made.count("frame") < MOVIE["frames"]
        assert not left_behind


def test_a_worker_is_killed_in_mid_movie(client, tmp_path, monkeypatch):
    table = clusters(2000).assign(step=np.arange(2000) % 10)
    figure = scatter(table, color="kind", shadows="volume")
    options = {**MOVIE, "motion": "turntable", "time": "step"}
    figure.save(tmp_path / "here" / "%d.png", **options)
    address, pid = client.run(os.getpid).popitem()
    write = PngSequence.write

    def kill_and_write(self, number, *rest):
        if number == 2:
            os.kill(pid, signal.SIGKILL)
        write(self, number, *rest)

    monkeypatch.setattr(PngSequence, "write", kill_and_write)
    figure.save(tmp_path / "there" / "%d.png", **options, client=client)
    assert address not in client.nthreads()
    assert contents(tmp_path / "there") == contents(tmp_path / "here")


def test_a_workers_error_reaches_the_user(cluster, tmp_path):
    tiles = write_tiles(clusters(500), tmp_path / "tiles")
    (tiles / "part.9.parquet").write_bytes(b"PAR1 and no more")
    with pytest.raises(motes.MotesError, match=r"part\.9\.parquet: "):
        scatter(tiles, client=cluster)


def test_a_client_that_cannot_help(cluster, tmp_path):
    figure = scatter(clusters(500))
    with pytest.warns(motes.MotesWarning, match="the workers are idle"):
        figure.save(tmp_path / "a.png", 96, 72, samples=1, client=cluster)
    with Client(cluster.scheduler.address, set_as_default=False) as closed:
        pass
    with pytest.raises(motes.MotesError, match="client is closed"):
        figure.save(tmp_path / "a.mp4", client=closed)


def test_the_command_reaches_a_scheduler_or_starts_workers(client, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_tiles(clusters(500), tmp_path / "tiles")
    ways = {"a": [], "b": ["--scheduler", client.scheduler.address], "c": ["--workers", "1"]}
    for name, flags in ways.items():
        assert main(["render", "tiles", "-o", f"{name}.png", *SMALL, *flags]) == 0
        np.testing.assert_array_equal(Image.open(f"{name}.png"), Image.open("a.png"))


def test_the_command_explains_a_scheduler_that_is_not_there(tmp_path, capsys):
    command = ["render", str(tmp_path), "-o", str(tmp_path / "a.png")]
    with socket.socket() as silent, dask.config.set({"distributed.comm.timeouts.connect": "0.2s"}):
        silent.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        assert main([*command, "--scheduler", address]) == 1
        assert f"Cannot reach a Dask scheduler at {address}" in capsys.readouterr().err
        assert main([*command, "--scheduler", address, "--workers", "2"]) == 1
        assert "not both" in capsys.readouterr().err
    assert main([*command, "--workers", "0"]) == 1
