"""Opening users' files, and writing them all or nothing."""

import errno
import os
import stat
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from io import BufferedReader
from pathlib import Path
from typing import BinaryIO, cast

from likelier.errors import LikelierError

StrPath = str | os.PathLike[str]

STDIN = Path("-")
POLL_SECONDS = 0.005


class Abandon(Exception):
    """Raised in the block of `replacing`, it drops the draft quietly."""


def opened(path: Path) -> AbstractContextManager[BufferedReader]:
    """A file or standard input, as bytes."""
    if path != STDIN:
        return path.open("rb")
    if sys.stdin is None:
        raise LikelierError("Standard input is closed. Name a file.")
    return nullcontext(cast(BufferedReader, sys.stdin.buffer))


def read_start(path: Path, size: int = -1) -> bytes:
    """All of a file or of standard input, or the first `size` bytes of a regular file."""
    if size < 0:
        with opened(path) as file:
            return file.read()
    with path.open("rb", buffering=0) as raw:  # a buffer of this size is slow to make
        return raw.readall() if os.fstat(raw.fileno()).st_size <= size else raw.read(size)


@contextmanager
def rereadable(path: Path) -> Iterator[BufferedReader]:
    """Like `opened`, but a pipe is copied to a temporary file."""
    from shutil import copyfileobj
    from tempfile import TemporaryFile

    with opened(path) as file, TemporaryFile() as copy:
        if not file.seekable():
            copyfileobj(file, copy)
            copy.seek(0)
        yield file if file.seekable() else cast(BufferedReader, copy)


def is_silent(source: BinaryIO, seconds: float) -> bool:
    """Whether a pipe or a terminal has nothing more for so long. A terminal is not waited for."""
    if source.seekable():
        return False
    if sys.platform == "win32":  # where select takes only sockets
        from _winapi import PeekNamedPipe
        from msvcrt import get_osfhandle

        end = time.monotonic() + seconds
        with suppress(OSError):  # it is a console, or the writer has gone
            while not PeekNamedPipe(get_osfhandle(source.fileno()))[0]:
                if time.monotonic() > end:
                    return True
                time.sleep(POLL_SECONDS)
        return source.isatty()
    from select import select

    return not select([source], [], [], 0 if source.isatty() else seconds)[0]


def version(path: Path) -> tuple[int, int]:
    """What changes when a file does."""
    status = path.stat()
    return status.st_mtime_ns, status.st_size


@contextmanager
def replacing(path: StrPath, expected: tuple[int, int] | None = None) -> Iterator[BinaryIO]:
    """Write a file that takes the place of `path` only if the block ends without an error.

    A symbolic link is followed, and an existing file keeps its permissions and owner. With
    an `expected` version, a file that someone else has changed meanwhile is refused.
    """
    target = Path(os.path.realpath(path))
    old = target.stat() if os.path.lexists(target) else None
    if old and not stat.S_ISREG(old.st_mode):
        raise LikelierError(f"{path} is not a regular file, so it cannot be written.")
    # Renaming needs only a writable folder, and would override a file's own protection.
    if old and not os.access(target, os.W_OK):
        raise PermissionError(errno.EACCES, "The file is read-only", os.fspath(path))
    draft = target.with_name(f".likelier-{os.urandom(6).hex()}.tmp")
    # A private file's new text must never be readable by others, even briefly.
    mode = 0o600 if old else 0o666
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if expected and version(target) != expected:
            raise LikelierError(f"{path} changed while it was being fixed.")
        if old:
            new = draft.stat()
            if (new.st_uid, new.st_gid) != (old.st_uid, old.st_gid):
                os.chown(draft, old.st_uid, old.st_gid)
            from shutil import copystat  # which is slow to import

            copystat(target, draft)  # the mode, and access lists with it
            os.utime(draft)
        draft.replace(target)
    except Abandon:
        pass
    except OSError as error:
        if error.errno and error.filename in (None, str(draft), draft):
            raise OSError(error.errno, error.strerror, os.fspath(path)) from error
        raise
    finally:
        if draft.exists():
            draft.unlink()


def written(path: StrPath | None) -> AbstractContextManager[BinaryIO]:
    """Like `replacing`, but no path, or -, is standard output."""
    return replacing(path) if path and Path(path) != STDIN else nullcontext(sys.stdout.buffer)


def is_among(path: Path, others: Iterable[Path]) -> bool:
    """Whether a file is one of the others, under any name."""
    return path.exists() and any(other.exists() and path.samefile(other) for other in others)


def require_replaceable(path: StrPath) -> None:
    """Fail now, and not after a long job, if `replacing` could not write `path`."""
    with replacing(path) as file:
        file.write(b"\0")  # a full disk refuses even this
        file.flush()
        raise Abandon
