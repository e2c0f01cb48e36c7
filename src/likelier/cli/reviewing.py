"""What check and fix share: their options for files, and a run that outlives one bad file."""

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import cache, partial
from io import BufferedReader
from pathlib import Path
from typing import cast

import click

from likelier.checker.reports import printable
from likelier.checker.review import Review, Reviewer
from likelier.checker.settings import Settings
from likelier.checker.triage import STDIN
from likelier.checker.walk import Entry, find_files
from likelier.cli.options import Command, load_corrector
from likelier.errors import LikelierError
from likelier.io.decoding import encoding_name
from likelier.runtime.progress import progress
from likelier.spelling import Corrector

PATH = click.Path(exists=True, readable=False, allow_dash=True, path_type=Path)
DIFF_COLOURS = {"-": "red", "+": "green", "@": "cyan"}


def encoding_option(command: Command) -> Command:
    """Give a command the parameter `encoding`."""
    return click.option(
        "--encoding", metavar="NAME", callback=_text_encoding, help="Do not detect the encoding."
    )(command)


def file_options(command: Command) -> Command:
    """Give a command the parameters `encoding` and `force_exclude`."""
    force_exclude = click.option(
        "--force-exclude",
        is_flag=True,
        help="Skip a named file if the walk of a folder would skip it.",
    )
    return encoding_option(force_exclude(command))


def _text_encoding(ctx: click.Context, param: click.Parameter, name: str | None) -> str | None:
    return None if name is None else encoding_name(name)


def opened(path: Path) -> AbstractContextManager[BufferedReader]:
    """A file or standard input, as bytes."""
    if path != STDIN:
        return path.open("rb")
    if sys.stdin is None:
        raise LikelierError("Standard input is closed. Name a file.")
    return nullcontext(cast(BufferedReader, sys.stdin.buffer))


def in_colour() -> bool:
    """Whether standard output is a terminal whose user has not turned colour off."""
    return sys.stdout.isatty() and not os.environ.get("NO_COLOR")


def show(text: str) -> None:
    """Print text that may hold what the terminal's encoding lacks."""
    sys.stdout.buffer.write(text.encode(sys.stdout.encoding, "replace"))


def show_diff_line(line: str) -> None:
    """Print a line of a diff, with its line end, for a person to read."""
    text = "\n".join(printable(part.rstrip("\r")) for part in line.split("\n")[:-1])
    show((click.style(text, fg=DIFF_COLOURS.get(line[0])) if in_colour() else text) + "\n")


class Run:
    """One command over many files. Failures are told as they come, and remembered."""

    def __init__(self, model: str | None, channel: str | None, words: Sequence[Path]) -> None:
        self.corrector_for: Callable[[Settings], Corrector] = cache(
            partial(load_corrector, model, channel, words)
        )
        self.failed = False

    def fail(self, error: Exception) -> None:
        if isinstance(error, OSError) and error.filename:
            self.tell(f"Error: {error.filename}: {error.strerror}")
        else:
            self.tell(f"Error: {error}")
        self.failed = True

    @contextmanager
    def surviving(self) -> Iterator[None]:
        """A failure in the block concerns one file, and the run goes on."""
        try:
            yield
        except (OSError, LikelierError) as error:
            self.fail(error)

    def tell(self, note: str) -> None:
        click.echo(printable(note), err=True)

    def review(
        self, paths: Sequence[Path], encoding: str | None, force_exclude: bool
    ) -> list[Review]:
        def entries() -> Iterator[Entry]:
            for entry in find_files(paths, self.fail, force_exclude=force_exclude):
                yield entry
                advance(1)

        with progress("Checking", unit="files", show=sys.stderr.isatty()) as advance:
            return Reviewer(self.corrector_for, self.fail, _read, encoding).review(entries())


def _read(path: Path) -> bytes:
    with opened(path) as file:
        return file.read()
