"""Threads, forks, signals, memory and the kernel cache."""

import gc
import os
import signal
import subprocess
import sys
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from scenes import ROOT, random_scene, showcase

import motes
from motes.kernels.bvh.build import write_records
from motes.kernels.loader.arguments import flatten

ENVIRONMENT = os.environ | {"PYTHONPATH": os.pathsep.join([str(ROOT / "tests"), *sys.path])}
PREAMBLE = "import os, motes, numpy as np; from scenes import *\n"


def python(code, **environment):
    return subprocess.run(
        [sys.executable, "-c", PREAMBLE + code],
        env=ENVIRONMENT | environment,
        capture_output=True,
        text=True,
        timeout=300,
    )


@pytest.mark.parametrize("shadows", ["hard", "soft", "volume"])
def test_any_thread_count_gives_the_same_bytes(shadows):
    one, *others = (
        motes.render(random_scene(3, 5000), 150, 110, shadows, 3, threads=threads)
        for threads in (1, 2, 7)
    )
    for other in others:
        assert np.array_equal(one.rgba, other.rgba) and one.stats == other.stats


def test_a_seed_picks_the_noise():
    first, again, other = (motes.render(showcase(), 60, 40, "soft", 1, seed) for seed in (1, 1, 2))
    assert np.array_equal(first.rgba, again.rgba)
    assert not np.array_equal(first.rgba, other.rgba)


def test_renders_from_several_threads_at_once():
    scenes = [random_scene(seed % 3, 3000) for seed in range(4)] * 2
    with ThreadPoolExecutor(8) as pool:
        frames = list(pool.map(lambda scene: motes.render(scene, 90, 70, "soft", 2), scenes))
    for seed, frame in enumerate(frames):
        alone = motes.render(random_scene(seed % 4 % 3, 3000), 90, 70, "soft", 2)
        assert np.array_equal(frame.rgba, alone.rgba)


def test_a_forked_child_renders_the_same():
    result = python(
        "draw = lambda: motes.render(random_scene(3, 500), 90, 70, threads=2).rgba\n"
        "before = draw()\n"
        "if not os.fork(): os._exit(7 if np.array_equal(draw(), before) else 1)\n"
        "print(os.waitstatus_to_exitcode(os.wait()[1]))"
    )
    assert result.stdout == "7\n", result.stderr


def test_ctrl_c_ends_a_render_that_would_take_hours():
    code = (
        "import threading, time\n"
        "scene = random_scene(1, 5000); motes.render(scene, 8, 8, 'soft')\n"
        "def announce():\n"
        "    tracing = time.process_time() + 1\n"
        "    while time.process_time() < tracing:\n"
        "        time.sleep(0.01)\n"
        "    print(flush=True)\n"
        "threading.Thread(target=announce).start()\n"
        "motes.render(scene, 30_000, 4 * 8, 'soft', 65_536)"
    )
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(
        [sys.executable, "-c", PREAMBLE + code], env=ENVIRONMENT, **pipes
    ) as child:
        try:
            child.stdout.readline()
            child.send_signal(signal.SIGINT)
            assert "KeyboardInterrupt" in child.communicate(timeout=60)[1]
        finally:
            child.kill()


def test_a_thousand_renders_do_not_grow_memory():
    def draw(times):
        for _ in range(times):
            spheres = motes.Spheres(np.eye(3).repeat(9, axis=0), 0.5)
            motes.render(motes.Scene(spheres, motes.Camera((4, 4, 4))), 8, 4)
        gc.collect()
        return sys.getallocatedblocks()

    before = draw(20)
    assert draw(1000) - before < 500


def test_a_render_takes_under_64_bytes_a_point():
    centers = np.random.default_rng(0).random((1_000_000, 3), np.float32)
    motes.render(motes.Scene(motes.Spheres(centers[:99], 1), motes.Camera((4, 4, 4))), 4, 4)
    tracemalloc.start()
    motes.render(
        motes.Scene(motes.Spheres(centers, 0.002, centers), motes.Camera((4, 4, 4))), 64, 48
    )
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert 16 < peak / len(centers) < 64


NEIGHBOURS = (
    "from motes.kernels.neighbours import nearest_distances\n"
    "print(nearest_distances(np.zeros((1, 3)), np.eye(3) * 2, 1).item())"
)


def test_only_the_first_run_compiles_and_a_damaged_cache_costs_only_time(tmp_path):
    def compiles():
        result = python(NEIGHBOURS, MOTES_CACHE_DIR=str(tmp_path))
        assert result.stdout == "2.0\n", result.stderr
        return "compiling" in result.stderr

    assert compiles()
    assert not compiles()
    (machine_code,), (portable,) = tmp_path.glob("*.o"), tmp_path.glob("*.bc")
    sound = machine_code.read_bytes()
    for damaged in (sound[:100], sound[:-99] + bytes(99), portable.read_bytes()):
        machine_code.write_bytes(damaged)
        assert compiles() and machine_code.read_bytes() == sound
    machine_code.write_bytes(b"")
    portable.write_bytes(portable.read_bytes()[::-1])
    assert compiles()
    assert not compiles()


def test_kernels_run_where_no_cache_can_be_written():
    assert python(NEIGHBOURS, MOTES_CACHE_DIR=f"{os.devnull}/cache").stdout == "2.0\n"


def test_kernels_stay_in_bounds(tmp_path):
    """Compiled afresh with every index checked, and for a processor without AVX-512 or FMA."""
    result = python(
        "from motes.kernels.film.resolve import read_hits\n"
        "for count in (1, 17, 300):\n"
        "  for seed, shadows in enumerate(['hard', 'soft', 'volume', 'volume', 'off'], 9):\n"
        "    scene = random_scene(seed, count)\n"
        "    list(motes.render_progressive(scene, 37, 21, shadows, 2))\n"
        "  tree, rays = motes.SphereTree(scene.spheres.centers, 0.1), scene.spheres.centers\n"
        "  tree.closest_hit(rays * 2, -rays), tree.any_hit(rays * 2, -rays)\n"
        "assert_same_picture(motes.render(scene, 80, 60), motes.reference.render(scene, 80, 60))\n"
        "film, out = np.zeros((1, 11, 16), 'f4'), np.zeros((1, 1))\n"
        "try: read_hits(film, np.zeros(1, 'i4'), 1.0, (0, 1), out.astype(int), out)\n"
        "except IndexError: print('checked')",
        NUMBA_BOUNDSCHECK="1",
        MOTES_CACHE_DIR=str(tmp_path),
        NUMBA_CPU_NAME="generic",
    )
    assert result.stdout == "checked\n", result.stderr


def test_equal_dtypes_ask_for_one_file_of_code():
    """A binary PLY's floats state their byte order, and so print otherwise than NumPy's own."""
    plain = np.zeros(3, np.float32)
    stated = plain.view(plain.dtype.newbyteorder("<"))
    names = {write_records.file_names(flatten((each,))[0]) for each in (plain, stated)}
    assert repr(stated.dtype) != repr(plain.dtype) and len(names) == 1
