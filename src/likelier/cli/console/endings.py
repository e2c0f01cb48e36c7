"""How every command ends: with all its output written, or a message and a status that says why."""

import atexit
import errno
import gc
import io
import os
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import NoReturn

from likelier.cli.console.terminal import tell_error
from likelier.errors import LikelierError

FAILED = 2
BY_SIGNAL = 128  # a shell adds the number of the signal that ended a program
INTERRUPTED, PIPE_CLOSED = 130, 141
COLLECT_EVERY = 100_000  # new objects. Few form cycles, so looking more often is wasted.


def run_program(command: Callable[[], object]) -> None:
    """Run a command as the whole process, which then ends without freeing each of its objects."""
    statuses: list[int] = []

    @atexit.register  # first, so that every later handler runs before it
    def leave() -> None:
        with suppress(IndexError, OSError, ValueError):  # which are left to Python's own ending
            sys.stdout.flush()
            sys.stderr.flush()
            os._exit(statuses[0])

    try:
        command()
    except SystemExit as end:
        statuses += [end.code] if isinstance(end.code, int) else []
        raise


def prepare_process() -> None:
    """Make lost output an error, and make a signal unwind the stack, which removes drafts."""
    gc.set_threshold(COLLECT_EVERY)
    atexit.register(gc.freeze)  # which spares a last search of every object
    if sys.platform == "win32":
        from likelier.cli.console import windows

        windows.prepare_streams()
        windows.allow_colour()
        os.environ["NODEFAULTCURRENTDIRECTORYINEXEPATH"] = "1"  # a project could supply git.exe
    if sys.stdout is None:
        # Read-only, so that only a command that prints fails.
        sys.stdout = os.fdopen(os.open(os.devnull, os.O_RDONLY), "w")
    elif isinstance(getattr(sys.stdout, "buffer", None), io.FileIO):
        # Unbuffered, as under PYTHONUNBUFFERED, Python drops what a short write leaves over.
        old = sys.stdout
        sys.stdout = os.fdopen(old.fileno(), "w", 1, old.encoding, old.errors, closefd=False)
    if sys.stderr is None:
        sys.stderr = os.fdopen(os.open(os.devnull, os.O_WRONLY), "w")
    for number in (signal.SIGTERM, getattr(signal, "SIGHUP", signal.SIGTERM)):
        if signal.getsignal(number) == signal.SIG_DFL:
            with suppress(ValueError):  # only the main thread may
                signal.signal(number, lambda number, frame: _abandon(BY_SIGNAL + number))


def collect_seldom() -> None:
    """For a command that holds many lattices until it has judged them."""
    gc.set_threshold(10 * COLLECT_EVERY)


@contextmanager
def ending_cleanly() -> Iterator[None]:
    """Turn what can go wrong in the block into a message and an exit status."""
    try:
        try:
            yield
        finally:
            sys.stdout.flush()
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except BrokenPipeError:
        _abandon(PIPE_CLOSED)
    except (LikelierError, OSError, MemoryError) as error:
        if isinstance(error, MemoryError):
            error = LikelierError("Out of memory.")
        elif isinstance(error, OSError) and error.errno == errno.EBADF and not error.filename:
            error.strerror = "Standard output is closed."
        with suppress(OSError):
            tell_error(error)
        if isinstance(error, OSError) and not error.filename:
            _abandon(FAILED)
        sys.exit(FAILED)


def _abandon(status: int) -> NoReturn:
    """Python flushes both streams again on exit, which could fail again, or wait for ever."""
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError), open(os.devnull, "wb") as nowhere:  # noqa: PTH123
            os.dup2(nowhere.fileno(), stream.fileno())
    sys.exit(status)
