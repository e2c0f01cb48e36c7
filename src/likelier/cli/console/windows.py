"""Makes the standard streams and the arguments of Windows behave as they do elsewhere."""

import errno
import glob
import io
import os
import stat
import sys
from collections.abc import Iterator, Sequence
from typing import Any, NoReturn

import click

OUTPUT_HANDLE, ERROR_HANDLE = -11, -12
# Processed output, wrapping, and escape sequences, which the old console host would print.
CONSOLE_MODE = 0x1 | 0x2 | 0x4


class Pipe(io.FileIO):
    """Windows lets a pipe seek, to no effect, so what was read ahead would be lost.

    See github.com/python/cpython/issues/86768.
    """

    def seekable(self) -> bool:
        return False

    def tell(self) -> NoReturn:
        raise io.UnsupportedOperation("A pipe has no position.")

    def write(self, data: Any, /) -> int:
        try:
            return super().write(data)
        except OSError as error:
            if error.errno == errno.EINVAL:  # how Windows says that the reader has gone
                raise BrokenPipeError from error
            raise


def prepare_streams() -> None:
    """Make pipes plain, and redirected text UTF-8 in place of the system's code page."""
    for name in "stdin", "stdout", "stderr":
        old = getattr(sys, name)
        buffer = getattr(old, "buffer", None)
        if type(raw := getattr(buffer, "raw", buffer)) is not io.FileIO:
            continue  # a console, which takes any character, or a stream that a caller has set
        kind = Pipe if stat.S_ISFIFO(os.fstat(raw.fileno()).st_mode) else io.FileIO
        raw = kind(raw.fileno(), raw.mode, closefd=False)
        new = io.TextIOWrapper(
            io.BufferedReader(raw) if raw.readable() else io.BufferedWriter(raw),
            old.encoding if os.environ.get("PYTHONIOENCODING") else "utf-8",
            old.errors,
            line_buffering=old.line_buffering or old.write_through,
        )
        setattr(sys, name, new)


def allow_colour() -> None:
    """Have the console obey escape sequences. A handle that is no console refuses, harmlessly."""
    if sys.platform == "win32":
        from ctypes import windll

        for handle in map(windll.kernel32.GetStdHandle, (OUTPUT_HANDLE, ERROR_HANDLE)):
            windll.kernel32.SetConsoleMode(handle, CONSOLE_MODE)


def with_wildcards(command: click.Command, args: Sequence[str]) -> Iterator[str]:
    """The arguments of a command, with those that are paths expanded, as no shell there does.

    Click would expand them all, and so turn `--exclude *.md` into a list of files to rewrite.
    """
    if isinstance(command, click.Group) and args and args[0] in command.commands:
        yield args[0]
        yield from with_wildcards(command.commands[args[0]], args[1:])
        return
    options = [p for p in command.params if isinstance(p, click.Option) and not p.is_flag]
    types = {name: option.type for option in options for name in option.opts}
    takes_paths = any(isinstance(p.type, click.Path) for p in command.params if p not in options)
    for before, arg in zip(["", *args], args, strict=False):
        path = os.path.expanduser(arg)  # noqa: PTH111 (Path would drop a final slash)
        if before in types:
            yield path if isinstance(types[before], click.Path) else arg
        elif not takes_paths or arg.startswith("-"):
            yield arg
        elif os.path.lexists(path):  # such as [id].md
            yield path
        else:
            yield from sorted(glob.glob(path, recursive=True)) or [path]  # noqa: PTH207
