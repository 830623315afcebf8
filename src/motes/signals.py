"""Let a request to terminate, as a batch system sends, clean up as Ctrl-C does."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_TERMINATING = [each for each in signal.Signals if each.name in ("SIGTERM", "SIGHUP")]


@contextmanager
def unwinding_on_termination() -> Iterator[None]:
    """The signal raises `KeyboardInterrupt`, and ends the process once the block has been left.

    A handler that the program has set is left alone. Only the main thread can have one.
    """
    is_main = threading.current_thread() is threading.main_thread()
    unhandled = [each for each in _TERMINATING if signal.getsignal(each) is signal.SIG_DFL]
    taken, received = unhandled if is_main else [], list[int]()

    def interrupt(number: int, frame: object) -> None:
        received.append(number)
        if len(received) == 1:  # a second must not cut the cleaning short
            raise KeyboardInterrupt

    for each in taken:
        signal.signal(each, interrupt)
    try:
        yield
    finally:
        for each in taken:
            signal.signal(each, signal.SIG_DFL)
        if received:
            signal.raise_signal(received[0])
