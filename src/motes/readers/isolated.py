"""Run a native library in a process of its own, where a damaged file can crash nothing of ours."""

import os
import pickle
import subprocess
import sys
import threading
import weakref
from contextlib import suppress
from typing import Any

_PIPE_BYTES = 2**18


class IsolatedScript:
    """A script that answers each pickled request on its standard input with a pickled reply.

    Its process starts with the first request, and ends with this object.
    """

    def __init__(self, script: str) -> None:
        self._script, self._lock = script, threading.Lock()
        self._idle: dict[int, Any] = {}  # By its parent's id, for a fork must not share it.

    def ask(self, *request: object) -> Any:
        with self._lock:
            process = self._idle.pop(os.getpid(), None)
            if process is None or process.poll() is not None:
                process = self._start()
            try:
                pickle.dump(request, process.stdin)
                process.stdin.flush()
                reply = pickle.load(process.stdout)
            except BaseException as error:  # One that failed or was interrupted is not asked again.
                _stop(process, os.getpid())
                if isinstance(error, EOFError | OSError | pickle.UnpicklingError):
                    raise ValueError("its data cannot be decoded") from None
                raise
            self._idle[os.getpid()] = process
        return reply

    def _start(self) -> Any:
        process = subprocess.Popen(
            [sys.executable, "-P", self._script],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
            pipesize=_PIPE_BYTES,
        )
        weakref.finalize(self, _stop, process, os.getpid())
        return process


def _stop(process: Any, parent: int) -> None:
    if os.getpid() == parent:
        with suppress(OSError), process:
            process.kill()
