"""The `motes` command. Commands import what they need when they run, so that --help is quick."""

import gc
import sys
import threading
import warnings

from motes.cli.terminal import complain, show_notice
from motes.errors import MotesError, MotesWarning, each_notice_once

__all__ = ["main", "program"]

_INTERRUPTED = 130
_STARTUP = 2.0  # seconds


def program() -> int:
    """`main` as a whole process, in which collecting what the imports made would be time lost."""
    gc.disable()
    resuming = threading.Timer(_STARTUP, gc.enable)  # or a movie's spent pages would pile up
    resuming.daemon = True
    resuming.start()
    try:
        return main()
    finally:
        gc.freeze()


def main(arguments: list[str] | None = None) -> int:
    """Run a command and return its exit status."""
    try:
        return _run(arguments)
    except KeyboardInterrupt:
        return _INTERRUPTED


def _run(arguments: list[str] | None) -> int:
    import typer

    from motes.cli.commands import app
    from motes.cli.words import with_flag_values
    from motes.plot.options import instead_of

    words = with_flag_values(sys.argv[1:] if arguments is None else list(map(str, arguments)))
    with warnings.catch_warnings(), each_notice_once():
        warnings.simplefilter("default", MotesWarning)
        warnings.showwarning = show_notice
        try:
            return int(app(words, prog_name="motes", standalone_mode=False) or 0)
        except typer.TyperException as error:
            unknown = getattr(error, "option_name", "").lstrip("-").replace("-", "_")
            complain(f"{error.format_message()}\nTry 'motes --help'.{instead_of(unknown, ())}")
            return 2
        except (MotesError, OSError) as error:
            complain(str(error))
        except MemoryError:
            complain("There is not enough memory. Try a smaller picture or fewer points.")
        return 1
